"""Stops any connection or name lookup beyond loopback. Tests load it, and so does every process that they start.

It wraps the socket functions and adds no audit hook. On Python 3.11 such a hook lets two threads overlap inside
sys.settrace, and the second one then dies as it starts whenever coverage is measured.
"""

import _socket
import ipaddress
import os
import socket

trespasses = []


def _is_loopback(host):
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def needs_no_lookup(host):
    try:
        return host in (None, "localhost") or ":" in host or socket.inet_aton(host)
    except OSError:
        return False


def _check(host, allowed):
    host = host.decode() if isinstance(host, bytes) else host
    if not allowed(host) and not os.environ.get("TESTS_MAY_GO_ONLINE"):
        trespasses.append(host)
        raise RuntimeError(f"a test tried to reach {host}")


def _checked_lookup(look_up):
    def checked(host, *arguments, **options):
        # The doctor looks this name up, to find out whether the resolver's answers are fake.
        if host == "example.com" and not os.environ.get("TESTS_MAY_GO_ONLINE"):
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        _check(host, needs_no_lookup)
        return look_up(host, *arguments, **options)

    return checked


def _checked_connect(connect):
    def checked(self, address):
        if isinstance(address, tuple):
            _check(address[0], _is_loopback)
        return connect(self, address)

    return checked


# socket.getaddrinfo calls this one, so the check also holds for code that has imported that function by name.
_socket.getaddrinfo = _checked_lookup(_socket.getaddrinfo)
socket.gethostbyname = _checked_lookup(socket.gethostbyname)
socket.gethostbyname_ex = _checked_lookup(socket.gethostbyname_ex)
socket.socket.connect = _checked_connect(socket.socket.connect)
socket.socket.connect_ex = _checked_connect(socket.socket.connect_ex)
