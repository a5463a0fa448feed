"""The proxies that the environment names or, on Windows and macOS, the system's settings. A PAC file is not read.

requests would read these itself, but with them `.netrc`, whose passwords it sends to any host that is fetched.
"""

import re
from urllib.request import getproxies

import requests.utils

from internet_search.core.urls import host_of
from internet_search.net.failures import unusable_proxy


class Proxies:
    def __init__(self) -> None:
        self.by_scheme = {scheme: url for scheme, url in getproxies().items() if scheme in ("http", "https", "all")}

    def for_url(self, url: str) -> str | None:
        proxy = self.by_scheme.get(url.partition(":")[0]) or self.by_scheme.get("all")
        if not proxy or requests.utils.should_bypass_proxies(url, no_proxy=None):
            return None
        scheme, _, place = proxy.strip().rpartition("://")
        # Desktops write socks:// for a SOCKS5 proxy that also resolves names.
        scheme = {"": "http", "socks": "socks5h"}.get(scheme.lower(), scheme.lower())
        if not re.fullmatch(r"https?|socks4a?|socks5h?", scheme) or not host_of(f"//{place}"):
            raise unusable_proxy()
        return f"{scheme}://{place}"
