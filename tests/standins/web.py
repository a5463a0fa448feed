"""A web server on loopback that can misbehave in the ways real ones do."""

import json
import selectors
import socket
import struct
import sys
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Seen:
    method: str
    target: str
    headers: dict
    body: bytes
    at: float = field(default_factory=time.monotonic)
    hung_up: threading.Event = field(default_factory=threading.Event)

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def params(self):
        if self.headers.get("content-type") == "application/json":
            return json.loads(self.body)
        return dict(parse_qsl(self.body.decode() or urlsplit(self.target).query, keep_blank_values=True))


@dataclass
class Answer:
    """A dict as `body` is sent as JSON. A `raw` function takes over the socket instead."""

    body: object = b""
    status: int = 200
    content_type: str | None = "text/html; charset=utf-8"
    headers: dict = field(default_factory=dict)
    delay: float = 0
    raw: object = None


HANG = Answer(delay=120)
_NO_LINGERING = struct.pack("HH" if sys.platform == "win32" else "ii", 1, 0)
RESET = Answer(raw=lambda peer: peer.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _NO_LINGERING))


def redirect(location, status=302, **headers):
    return Answer(status=status, headers={"Location": location, **headers})


def endless(opening, piece=b"x", pause=0.05):
    def write(peer):
        peer.sendall(opening)
        while True:
            peer.sendall(piece)
            time.sleep(pause)

    return Answer(raw=write)


def article(title="An article", paragraphs=("Plain words that stand for the content of a page.",)):
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return Answer(
        f"<html><head><title>{title}</title></head><body><article><h1>{title}</h1>{body}</article></body></html>"
    )


def plain(text):
    return Answer(text, content_type="text/plain; charset=utf-8")


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        seen = Seen(self.command, self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        self.server.seen.append(seen)
        answer = self.server.answer(seen)
        try:
            if answer.delay and self._client_leaves_within(answer.delay):
                raise ConnectionResetError
            self._send(answer)
        except OSError:
            seen.hung_up.set()
            self.close_connection = True

    do_POST = do_HEAD = do_GET  # noqa: N815

    def _client_leaves_within(self, seconds):
        with selectors.DefaultSelector() as selector:
            selector.register(self.connection, selectors.EVENT_READ)
            return selector.select(seconds)

    def _send(self, answer):
        if answer.raw:
            self.close_connection = True
            answer.raw(self.connection)
            return
        body = json.dumps(answer.body) if isinstance(answer.body, dict | list) else answer.body
        body = body.encode() if isinstance(body, str) else body
        self.send_response(answer.status)
        for name, value in {"Content-Type": answer.content_type, "Content-Length": len(body), **answer.headers}.items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *_):
        pass


class WebServer(ThreadingHTTPServer):
    request_queue_size = 512
    _is_closing = False

    def __init__(self, tls=None, remembered=None, host="127.0.0.1"):
        super().__init__((host, 0), _Handler, bind_and_activate=False)
        self.socket.bind(self.server_address)
        self.server_activate()
        self.port = self.socket.getsockname()[1]
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.url = f"http{'s' if tls else ''}://{host}:{self.port}"
        self.seen = deque(maxlen=remembered)
        self.routes = {}
        self._accepting = threading.Thread(target=self._accept_until_closed, daemon=True)
        self._accepting.start()

    def _accept_until_closed(self):
        """`serve_forever` would poll, which costs every test the time of its last wait."""
        while not self._is_closing:
            with suppress(OSError):
                self.process_request(*self.get_request())

    def serve(self, path, *answers):
        """Give the answers in turn, and the last one from then on. An answer may be a function of the request."""
        self.routes[path] = list(answers)
        return self.url + path

    def answer(self, seen):
        return next_in(self.routes.get(seen.path, [Answer("Not here", 404)]), seen)

    def requests_for(self, prefix):
        return [seen for seen in list(self.seen) if seen.path.startswith(prefix)]

    def shutdown_request(self, request):
        with suppress(OSError):
            request.close()

    def handle_error(self, request, client_address):
        """Clients here hang up and refuse certificates on purpose."""

    def shutdown(self):
        self._is_closing = True
        with suppress(OSError), socket.socket() as waker:
            waker.connect(self.socket.getsockname())
        self._accepting.join()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


def next_in(answers, seen):
    answer = answers.pop(0) if len(answers) > 1 else answers[0]
    return answer(seen) if callable(answer) else answer


def eventually(condition, seconds=60):
    ends_at = time.monotonic() + seconds
    while not (value := condition()) and time.monotonic() < ends_at:
        time.sleep(0.01)
    return value
