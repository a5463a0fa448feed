"""An HTTP proxy and a SOCKS5 proxy on loopback. Whatever host they are asked for, they connect to loopback."""

import re
import select
import socket
import threading
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer


class _Handler(BaseRequestHandler):
    def handle(self):
        with suppress(OSError):
            is_socks = self.request.recv(1, socket.MSG_PEEK) == b"\x05"
            with self._socks() if is_socks else self._http() as upstream:
                self._relay(upstream)

    def _connect(self, host, port):
        self.server.targets.append(host)
        return socket.create_connection(("127.0.0.1", int(port)))

    def _socks(self):
        client = self.request
        client.recv(257)
        client.sendall(b"\x05\x00")
        request = client.recv(262)
        host = request[5:-2].decode() if request[3] == 3 else socket.inet_ntoa(request[4:8])
        upstream = self._connect(host, int.from_bytes(request[-2:]))
        client.sendall(b"\x05\x00\x00\x01" + bytes(6))
        return upstream

    def _http(self):
        head = self.request.recv(65536)
        self.server.heads.append(head)
        method, host, port = re.match(rb"(\w+) (?:http://)?([^:/]+):(\d+)", head).groups()
        upstream = self._connect(host.decode(), port)
        if method == b"CONNECT":
            self.request.sendall(b"HTTP/1.1 200 Connection established\r\n\r\n")
        else:
            upstream.sendall(head.replace(b"\r\n", b"\r\nConnection: close\r\n", 1))
        return upstream

    def _relay(self, upstream):
        other = {self.request: upstream, upstream: self.request}
        while ready := select.select(list(other), [], [], 30)[0]:
            if not (data := ready[0].recv(65536)):
                return
            other[ready[0]].sendall(data)


class Proxy(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.targets, self.heads = [], []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
