"""urllib3 connections that obey the address guard and the wall-clock deadline.

Socket timeouts restart with every byte, so a server that drips can outlast them. Shutting a duplicate of the socket
down ends any wait on it, under TLS or a proxy too. The hooks used here are private to urllib3; tests hold them.
"""

import socket
import threading
from contextlib import suppress
from contextvars import ContextVar
from typing import Any, Self

import socks
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.contrib.socks import SOCKSConnection
from urllib3.exceptions import ConnectTimeoutError, NameResolutionError, NewConnectionError, ProxyError

from internet_search.concurrency.deadline import Deadline
from internet_search.net.guard import Guard


class SocketWatch:
    """Shuts down the socket of the request made inside its `with` block, if the deadline is stopped meanwhile."""

    def __init__(self, deadline: Deadline) -> None:
        self.deadline = deadline
        # The adapter sets it, unless the operator chose the address to connect to: an engine or a proxy.
        self.guard: Guard | None = None
        # The address that a guarded request went to.
        self.peer: str | None = None
        self._lock = threading.Lock()
        self._duplicate: socket.socket | None = None

    def __enter__(self) -> Self:
        self._token = current_watch.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        self.release()
        current_watch.reset(self._token)

    def watch(self, watched: socket.socket) -> None:
        self.release()
        with self._lock:
            # Windows cannot tell the family of a socket that is not yet connected, and shutting down needs none.
            self._duplicate = socket.socket(socket.AF_INET, socket.SOCK_STREAM, 0, socket.dup(watched.fileno()))
        self.deadline.on_stop(self._interrupt)
        self.deadline.check()

    def release(self) -> None:
        self.deadline.forget(self._interrupt)
        with self._lock:
            if self._duplicate:
                self._duplicate.close()
            self._duplicate = None

    def _interrupt(self) -> None:
        with self._lock, suppress(OSError):
            if self._duplicate:
                self._duplicate.shutdown(socket.SHUT_RDWR)


# urllib3 gives no way to pass a value from a request down to its connection.
current_watch: ContextVar[SocketWatch] = ContextVar("current_watch")


class _Watched(HTTPConnection):
    _peer: str | None = None

    def connect(self) -> None:
        """Checks the peer again in a public method, so that the guard holds even if urllib3 renames `_new_conn`."""
        super().connect()
        if guard := current_watch.get().guard:
            self._peer = self.sock.getpeername()[0]
            guard.check(self.host, [self._peer])

    def request(self, *args: Any, **kwargs: Any) -> None:
        if self.sock is not None:
            current_watch.get().watch(self.sock)
        super().request(*args, **kwargs)

    def getresponse(self) -> Any:
        current_watch.get().peer = self._peer
        return super().getresponse()

    def _new_conn(self) -> Any:
        """Resolve once, check every answer, and connect to an address that was checked."""
        watch = current_watch.get()
        host, port = self._first_hop()
        try:
            answers = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError) as error:
            raise NameResolutionError(host, self, socket.gaierror(str(error))) from error
        if watch.guard:
            watch.guard.check(host, [str(answer[4][0]) for answer in answers])
        failure: OSError | None = None
        for tried, (family, _, _, _, address) in enumerate(answers):
            # An address that swallows packets, such as IPv6 without a route, leaves time for the next.
            seconds = watch.deadline.remaining / min(len(answers) - tried, 3)
            try:
                return self._connect_to(family, address, seconds)
            except OSError as error:
                failure = error
        if isinstance(failure, TimeoutError):
            raise ConnectTimeoutError(self, "The connection timed out") from failure
        raise self._failure(failure) from failure

    def _connect_to(self, family: socket.AddressFamily, address: Any, seconds: float) -> socket.socket:
        watch = current_watch.get()
        connection, destination = self._socket_for(family, address)
        try:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            connection.settimeout(max(seconds, 0.001))
            watch.watch(connection)
            connection.connect(destination)
            connection.settimeout(max(watch.deadline.remaining, 0.001))
        except BaseException:
            connection.close()
            raise
        return connection

    def _first_hop(self) -> tuple[str, int]:
        return self._dns_host, self.port

    def _socket_for(self, family: socket.AddressFamily, address: Any) -> tuple[socket.socket, Any]:
        return socket.socket(family), address

    def _failure(self, cause: OSError | None) -> Exception:
        return NewConnectionError(self, str(cause))


class _WatchedTLS(_Watched, HTTPSConnection):
    pass


class _WatchedSOCKS(_Watched, SOCKSConnection):
    def _first_hop(self) -> tuple[str, int]:
        return self._socks_options["proxy_host"] or "", int(self._socks_options["proxy_port"] or 1080)

    def _socket_for(self, family: socket.AddressFamily, address: Any) -> tuple[socket.socket, Any]:
        options = self._socks_options
        connection: Any = socks.socksocket(family)
        connection.set_proxy(
            options["socks_version"], *address[:2], options["rdns"], options["username"], options["password"]
        )
        return connection, (self.host.strip("[]"), self.port)

    def _failure(self, cause: OSError | None) -> Exception:
        return ProxyError("The SOCKS proxy failed", cause or OSError())


class _WatchedSOCKSTLS(_WatchedSOCKS, HTTPSConnection):
    pass


class _Pool(HTTPConnectionPool):
    ConnectionCls: Any = _Watched

    def _put_conn(self, conn: Any) -> None:
        """Another request may take the connection from here on, so this one's deadline must let go of it."""
        if watch := current_watch.get(None):
            watch.release()
        super()._put_conn(conn)


class _TLSPool(_Pool, HTTPSConnectionPool):
    ConnectionCls: Any = _WatchedTLS


class _SOCKSPool(_Pool):
    ConnectionCls = _WatchedSOCKS


class _SOCKSTLSPool(_TLSPool):
    ConnectionCls = _WatchedSOCKSTLS


def pool_classes(*, socks_proxy: bool = False) -> dict[str, type[HTTPConnectionPool]]:
    return {"http": _SOCKSPool, "https": _SOCKSTLSPool} if socks_proxy else {"http": _Pool, "https": _TLSPool}
