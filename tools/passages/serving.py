"""Serves pages on loopback, and reads them through the public API."""

import mimetypes
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from internet_search import InternetSearch, PageContent

# Long enough that a busy machine cannot change a ranking.
PATIENT_TIMEOUT = 300


@contextmanager
def serving(pages: Mapping[str, bytes]) -> Iterator[str]:
    """The address under which `pages` are served by name."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Type", mimetypes.guess_type(self.path)[0] or "text/markdown")
            self.end_headers()
            self.wfile.write(pages[self.path[1:]])

        def log_message(self, *arguments: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def client(*, with_model: bool) -> InternetSearch:
    """With the model, it is the one that INTERNET_SEARCH_PASSAGE_MODEL names, or the default."""
    off = {} if with_model else {"passage_model": "off"}
    return InternetSearch(cache_location="memory", cache_ttl=3600, fetch_allow_private="127.0.0.1", **off)


def fetch(web: InternetSearch, url: str, **arguments: object) -> PageContent:
    """Raises if the page failed, or if the model was wanted and not used."""
    page = web.fetch_page(url, **{"timeout": PATIENT_TIMEOUT} | arguments)
    page.raise_for_error()
    if problem := next((warning for warning in page.warnings if "by spelling alone" in warning), None):
        raise SystemExit(problem)
    return page
