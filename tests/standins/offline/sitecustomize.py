"""Stops any connection or name lookup beyond loopback. Tests load it, and so does every process that they start."""

import ipaddress
import os
import socket
import sys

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


def _audit(event, arguments):
    if event == "socket.connect" and isinstance(arguments[1], tuple):
        host, allowed = arguments[1][0], _is_loopback
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host, allowed = arguments[0], needs_no_lookup
    else:
        return
    host = host.decode() if isinstance(host, bytes) else host
    if not allowed(host) and not os.environ.get("TESTS_MAY_GO_ONLINE"):
        trespasses.append(host)
        raise RuntimeError(f"a test tried to reach {host}")


sys.addaudithook(_audit)
