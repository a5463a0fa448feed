"""Writes the folder of `doctor --save-replies`, which must be safe to attach to a public bug report."""

import ipaddress
import json
import platform
import re
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path
from urllib.parse import urlsplit

from internet_search.cli.extras import ExtraState
from internet_search.config.engine_registry import ENGINES
from internet_search.config.settings import Settings
from internet_search.core.version import __version__
from internet_search.core.wire import Reply
from internet_search.net.proxies import Proxies
from internet_search.net.secrecy import without_secrets
from internet_search.search.checkup import Finding

_PACKAGES = ("beautifulsoup4", "curl-cffi", "requests", "requests-cache", "urllib3")
# A finding's `detail` is left out, since it can name the user's own hosts.
_FIELDS = ("engine", "search_type", "outcome", "status", "latency_ms")
_REMOVED = "***"
# A shorter value, such as a cookie's "1", identifies nobody, and removing it would ruin the markup.
_SHORTEST_SECRET = 4
# An engine's scripts hold its identifiers for the visitor, and often a position.
_SCRIPT = re.compile(r"(<script\b[^<>]*+>).*?(?=</script|\Z)", re.I | re.S)
# A limit that we failed to recognise can hold a newly made account, in JSON or in a sentence.
_SECRET_NAME = r"password|passwd|secret|token|cookie|api[ _-]?key|user[ _-]?name|\bkey"
_NAMED_SECRET = re.compile(rf"""((?:{_SECRET_NAME})\\?["']?(?:\s?[:=]|\sis)\s?\\?["']?)[^\s"'\\<>&,;]+""", re.I)
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)+")
_POSSIBLE_ADDRESS = re.compile(
    r"(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?!\d)|(?<![\da-f])(?:[\da-f]{0,4}:){2,7}[\da-f]{1,4}", re.I
)


def save_report(folder: Path, findings: list[Finding], extras: list[ExtraState], settings: Settings) -> list[str]:
    """Returns the names of the files that it wrote."""
    report = {
        "versions": _versions(),
        "extras": {each.extra: each.outcome for each in extras},
        "engines": [{name: getattr(each, name) for name in _FIELDS} for each in findings],
    }
    files = {"report.json": json.dumps(report, indent=2)}
    for each in findings:
        if each.unreadable_reply:
            files[f"{each.engine}-{each.search_type}.txt"] = _anonymous_text(each.unreadable_reply, settings)
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
    return list(files)


def _versions() -> dict[str, str]:
    installed = {each.name.replace("_", "-"): each.version for each in distributions()}
    own = {"internet-search": __version__, "python": platform.python_version(), "system": platform.system()}
    return own | {name: installed[name] for name in _PACKAGES if name in installed}


def _anonymous_text(reply: Reply, settings: Settings) -> str:
    text = without_secrets(_SCRIPT.sub(r"\1", reply.body.decode(errors="replace")), [reply])
    private = [value for value in _private_values(reply, settings) if value and len(value) >= _SHORTEST_SECRET]
    for value in sorted(private, key=len, reverse=True):
        text = re.sub(re.escape(value), _REMOVED, text, flags=re.I)
    text = _EMAIL.sub(_REMOVED, _NAMED_SECRET.sub(rf"\1{_REMOVED}", text))
    return _POSSIBLE_ADDRESS.sub(lambda match: _REMOVED if _is_address(match[0]) else match[0], text)


def _private_values(reply: Reply, settings: Settings) -> Iterator[str | None]:
    engines = [settings.of_engine(name) for name in ENGINES]
    yield from (settings.contact, settings.user_agent, *(each.api_key for each in engines))
    yield from (cookie.value for cookie in reply.cookies)
    for url in filter(None, [*(each.url for each in engines), *Proxies().by_scheme.values()]):
        parts = urlsplit(url if "//" in url else f"//{url}")
        yield from (parts.hostname, parts.username, parts.password)


def _is_address(text: str) -> bool:
    try:
        ipaddress.ip_address(text)
    except ValueError:
        return False
    return True
