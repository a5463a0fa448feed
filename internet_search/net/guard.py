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

# Proxies such as Clash and Surge answer every name from these ranges, and connect to the real site themselves.
_FAKE_DNS_RANGES = tuple(map(ip_network, ["198.18.0.0/15", "2001:2::/48", "fdfe:dcba:9876::/48"]))
_PUBLIC_NAME = "example.com"
_SETTING = f"{PREFIX}FETCH_ALLOW_PRIVATE"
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
        if host.lower().rstrip(".") in self.allowed or not (refused := self._refused(addresses)):
            return
        if setting := self._setting_for_fake_dns(refused):
            raise InvalidURLError(
                f"{host} resolves to {refused[0]}, which is not public: a VPN or proxy with fake DNS gives such "
                f"answers. If you use one, set {setting}."
            )
        raise _refusal(host)

    def check_for_proxy(self, host: str) -> None:
        """The proxy resolves the name itself, and may know names that this machine does not."""
        try:
            answers = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError):
            name = host.lower().rstrip(".")
            # No public name ends in a number, but a proxy may read `127.0.0.1.` as an address.
            if (_looks_local(name) or name.rpartition(".")[2][:1].isdigit()) and name not in self.allowed:
                raise _refusal(host) from None
        else:
            self.check(host, [str(answer[4][0]) for answer in answers])

    def fake_dns_advice(self) -> str | None:
        """What to do if this machine's resolver would have every page refused. It looks up one public name."""
        try:
            answers = socket.getaddrinfo(_PUBLIC_NAME, None, type=socket.SOCK_STREAM)
        except OSError:
            return None
        setting = self._setting_for_fake_dns(self._refused([str(answer[4][0]) for answer in answers]))
        return setting and f"A VPN or proxy answers with fake addresses, so every page is refused. Set {setting}."

    def _refused(self, addresses: Sequence[str]) -> list[Address]:
        networks = [ip_network(each) for each in self.allowed if "/" in each]
        not_public = [address for address in map(_parsed, addresses) if not _is_public(address)]
        return [address for address in not_public if not any(address in network for network in networks)]

    def _setting_for_fake_dns(self, refused: Sequence[Address]) -> str | None:
        """The whole value, so that it can replace the present one."""
        seen = [str(network) for network in _FAKE_DNS_RANGES if any(address in network for address in refused)]
        return f"{_SETTING}={','.join([*seen, *self.allowed])}" if seen else None


def is_local(host: str, allowed: Sequence[str]) -> bool:
    """Whether a host is on a private network, so that no third party should hear of it. It waits for the resolver."""
    try:
        Guard(public_part_of(allowed)).check_for_proxy(host)
    except InvalidURLError:
        return True
    return host in allowed or _looks_local(host)


def _looks_local(name: str) -> bool:
    return "." not in name or any(is_within(name, suffix) for suffix in _LOCAL_SUFFIXES)


def is_public(address: str) -> bool:
    """An address of fake DNS counts as public here, since it stands for a public site."""
    parsed = _parsed(address)
    return _is_public(parsed) or any(parsed in network for network in _FAKE_DNS_RANGES)


def public_part_of(allowed: Sequence[str]) -> tuple[str, ...]:
    """The exceptions that a machine with fake DNS needs in order to reach public sites."""
    return tuple(each for each in allowed if each in map(str, _FAKE_DNS_RANGES))


def _parsed(text: str) -> Address:
    """An IPv4 address that is wrapped in an IPv6 one is judged as itself."""
    address = ipaddress.ip_address(text.partition("%")[0])
    if isinstance(address, IPv4Address) or address.is_loopback or address.is_unspecified:
        return address
    if any(address in network for network in _EMBEDDING_IPV4):
        return IPv4Address(int(address) & 0xFFFFFFFF)
    return address.sixtofour or address


def _is_public(address: Address) -> bool:
    special = address.is_multicast or address.is_reserved or any(address in network for network in _NOT_PUBLIC)
    return address.is_global and not special


def _refusal(host: str) -> InvalidURLError:
    return PrivateAddressError(f"{host} is not a public address. To read it all the same, add it to {_SETTING}.")
