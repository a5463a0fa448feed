"""Keeps caller-supplied URLs on the public internet."""

import ipaddress
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_network

from internet_search.config.settings import PREFIX
from internet_search.core.urls import is_within
from internet_search.errors import InvalidURLError

Address = IPv4Address | IPv6Address

_FAKE_DNS_RANGE = ip_network("198.18.0.0/15")
# Ranges that `is_global` lets through on some Python versions, and Azure's host service.
_NOT_PUBLIC = tuple(
    map(ip_network, ["192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32", "fec0::/10", "64:ff9b:1::/48", "2001::/32"])
)
_EMBEDDING_IPV4 = tuple(map(ip_network, ["::ffff:0:0/96", "::ffff:0:0:0/96", "64:ff9b::/96", "::/96"]))
_LOCAL_SUFFIXES = ("localhost", "local", "internal", "home.arpa")


class PrivateAddressError(InvalidURLError):
    pass


@dataclass(frozen=True)
class Guard:
    allowed: tuple[str, ...] = ()

    def check(self, host: str, addresses: Sequence[str]) -> None:
        """Refuse `host` if any address that it resolved to is neither public nor allowed."""
        if host.lower().rstrip(".") in self.allowed:
            return
        networks = [ip_network(each) for each in self.allowed if "/" in each]
        for text in addresses:
            address = _unwrapped(ipaddress.ip_address(text.partition("%")[0]))
            if not _is_public(address) and not any(address in network for network in networks):
                raise _refusal(host, address)

    def check_for_proxy(self, host: str) -> None:
        """The proxy resolves the name itself, and may know names that this machine does not."""
        try:
            answers = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError):
            name = host.lower().rstrip(".")
            looks_local = "." not in name or any(is_within(name, suffix) for suffix in _LOCAL_SUFFIXES)
            # No public name ends in a number, but a proxy may read `127.0.0.1.` as an address.
            if (looks_local or name.rpartition(".")[2][:1].isdigit()) and name not in self.allowed:
                raise _refusal(host, None) from None
        else:
            self.check(host, [str(answer[4][0]) for answer in answers])


def is_public(address: str) -> bool:
    """An address of fake DNS counts as public here, since it stands for a public site."""
    parsed = _unwrapped(ipaddress.ip_address(address.partition("%")[0]))
    return _is_public(parsed) or parsed in _FAKE_DNS_RANGE


def public_part_of(allowed: Sequence[str]) -> tuple[str, ...]:
    """The exceptions that a machine with fake DNS needs in order to reach public sites."""
    return tuple(each for each in allowed if each == str(_FAKE_DNS_RANGE))


def _unwrapped(address: Address) -> Address:
    if isinstance(address, IPv4Address) or address.is_loopback or address.is_unspecified:
        return address
    if any(address in network for network in _EMBEDDING_IPV4):
        return IPv4Address(int(address) & 0xFFFFFFFF)
    return address.sixtofour or address


def _is_public(address: Address) -> bool:
    special = address.is_multicast or address.is_reserved or any(address in network for network in _NOT_PUBLIC)
    return address.is_global and not special


def _refusal(host: str, address: Address | None) -> InvalidURLError:
    setting = f"{PREFIX}FETCH_ALLOW_PRIVATE"
    if address and address in _FAKE_DNS_RANGE:
        return InvalidURLError(
            f"{host} resolves to {address}, which is not public: a VPN or proxy with fake DNS gives such answers. "
            f"If you use one, set {setting}={_FAKE_DNS_RANGE}."
        )
    return PrivateAddressError(f"{host} is not a public address. To read it all the same, add it to {setting}.")
