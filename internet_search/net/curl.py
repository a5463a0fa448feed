"""Transfers through libcurl that keep their connections and stop with their deadline.

curl_cffi's blocking call cannot be interrupted, and its other one needs an event loop, so this drives libcurl's multi
interface itself. That takes the private handle of `Curl`; tests hold it.
"""

import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Any

import curl_cffi
from curl_cffi import Curl, CurlError, CurlOpt
from curl_cffi.curl import CURL_WRITEFUNC_ERROR
from curl_cffi.requests.impersonate import DEFAULT_CHROME

from internet_search.concurrency.deadline import Deadline
from internet_search.errors import ParseError

ffi: Any = curl_cffi.ffi
lib: Any = curl_cffi.lib

_COPY_BLOB = 1
_POLL_MILLISECONDS = 1000


class CurlPool:
    """Connections belong to a multi handle, which serves one thread at a time. So each transfer borrows an idle one."""

    browser = str(DEFAULT_CHROME)

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._lock = threading.Lock()
        self._idle: defaultdict[str, list[Any]] = defaultdict(list)

    def transfer(self, host: str, options: Mapping[str, Any], deadline: Deadline) -> tuple[bytes, bytes]:
        """Every line of the replies' heads and trailers, and the body. It raises `CurlError`."""
        head, body = _CappedBuffer(self._max_bytes), _CappedBuffer(self._max_bytes)
        with closing(Curl()) as curl, self._borrowed(host) as multi:
            curl.impersonate(self.browser, default_headers=False)
            for name, value in {**options, "HEADERFUNCTION": head.append, "WRITEFUNCTION": body.append}.items():
                _set_option(curl, name, value)
            code = _perform(multi, curl._curl, deadline)
        if body.is_full:
            raise ParseError("Its reply was far too large to be a page of results.")
        if code:
            raise CurlError("The transfer failed.", code)
        return bytes(head.data), bytes(body.data)

    def close(self) -> None:
        with self._lock:
            self._idle.clear()

    @contextmanager
    def _borrowed(self, host: str) -> Iterator[Any]:
        """A handle closes its connections once nothing refers to it, so one whose transfer was stopped is dropped."""
        with self._lock:
            idle = self._idle[host]
            multi = idle.pop() if idle else ffi.gc(lib.curl_multi_init(), lib.curl_multi_cleanup)
        yield multi
        idle.append(multi)


class _CappedBuffer:
    def __init__(self, max_bytes: int) -> None:
        self.data = bytearray()
        self._max_bytes = max_bytes

    @property
    def is_full(self) -> bool:
        return len(self.data) > self._max_bytes

    def append(self, chunk: bytes) -> int:
        self.data += chunk
        return CURL_WRITEFUNC_ERROR if self.is_full else len(chunk)


def _set_option(curl: Curl, name: str, value: Any) -> None:
    if not name.endswith("_BLOB"):
        curl.setopt(CurlOpt[name], value)
        return
    # curl_cffi cannot pass a `struct curl_blob`, which is an address, a length and flags.
    data = ffi.from_buffer(value)
    blob = ffi.new("uintptr_t[]", [int(ffi.cast("uintptr_t", data)), len(value), _COPY_BLOB])
    lib._curl_easy_setopt(curl._curl, CurlOpt[name], blob)


def _perform(multi: Any, easy: Any, deadline: Deadline) -> int:
    """Returns curl's error code, which is 0 for success."""

    def wake() -> None:
        lib.curl_multi_wakeup(multi)

    count = ffi.new("int *")
    lib.curl_multi_add_handle(multi, easy)
    deadline.on_stop(wake)
    try:
        while not (code := lib.curl_multi_perform(multi, count)):
            if message := lib.curl_multi_info_read(multi, count):
                return int(message.data.result)
            deadline.check()
            lib.curl_multi_poll(multi, ffi.NULL, 0, _POLL_MILLISECONDS, ffi.NULL)
        raise OSError(f"curl failed with code {code}")
    finally:
        deadline.forget(wake)
        lib.curl_multi_remove_handle(multi, easy)
