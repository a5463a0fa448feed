"""Settings, from keywords and the environment. Each field says how its value is read."""

import ipaddress
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self, TypeVar
from urllib.parse import urlsplit

from internet_search.config.engine_registry import ENGINES
from internet_search.config.headers import HEADERS_BY_ORIGIN, HeadersByOrigin
from internet_search.config.search_arguments import ENGINE_LIST, REGION
from internet_search.config.site_registry import SITES
from internet_search.config.validation import SECONDS
from internet_search.config.values import Choice, Flag, Integer, IntegerOrOff, Kind, ListOf, Number, Text, read_value
from internet_search.core.regions import NO_REGION
from internet_search.core.urls import host_name, is_web_url
from internet_search.errors import ValidationError

T = TypeVar("T")

PREFIX = "INTERNET_SEARCH_"
LISTED_TOOLS = ("search_internet", "fetch_page", "fetch_pages", "research")
TOOL_NAMES = (*LISTED_TOOLS, "search_duckduckgo", "web_search", "fetch_url")


def key_setting(engine: str) -> str:
    """The name of the variable that holds an engine's key."""
    return f"{PREFIX}{engine.upper()}_API_KEY"


def _base_url(text: str) -> str | None:
    parts = urlsplit(text)
    usable = is_web_url(text) and parts.port != 0 and not parts.query and not parts.fragment and " " not in text
    return text.rstrip("/") if usable else None


def _allowed_host(text: str) -> str | None:
    """A host name, or a range in CIDR form."""
    try:
        return str(ipaddress.ip_network(text.strip("[]"), strict=False))
    except ValueError:
        # Wildcards, spans of addresses and "true" would pass for host names, and then match nothing.
        is_mistake = re.fullmatch(r"(?:https?://)?[*.].*|[\d.-]+|true|false|yes|no|on|off|all", text, re.I)
        return None if is_mistake else host_name(text)


def _cache_location(text: str) -> str | None:
    if scheme := re.match(r"(\w+)://", text):
        is_redis = scheme[1].lower() in ("redis", "rediss") and urlsplit(text).port != 0
        return scheme[0].lower() + text[scheme.end() :] if is_redis else None
    return "memory" if text.lower() == "memory" else text


def _name_or_off(text: str) -> str:
    return "off" if text.lower() in ("off", "false", "no", "none", "0") else text


def _languages(text: str) -> str | None:
    names = re.split(r"[+,\s]+", text.strip("+, "))
    return "+".join(names) if all(re.fullmatch(r"\w[\w/-]*", name, re.ASCII) for name in names) else None


def _matching(pattern: str, accepted: str) -> Text:
    return Text(accepted, lambda text: text if re.fullmatch(pattern, text) else None)


_BASE_URL = Text("an http or https URL without a query, such as http://localhost:8080", _base_url)
_TOKEN = _matching(r"[!-~]+", "printable ASCII without spaces")
_HEADER = _matching(r"[ -~]+", "one line of printable ASCII")
_RATE = Number(100_000, "requests a second")
_BARE_ENGINE_SETTINGS = ("searxng_url", "brave_api_key", "tavily_api_key")


def _setting(kind: Kind, default: Any = None, *, bare: bool = False, secret: bool = False) -> Any:
    """`bare` settings are also read without the prefix. A `secret` one never shows in a message or a repr."""
    return field(default=default, repr=not secret, metadata={"kind": kind, "bare": bare, "secret": secret})


@dataclass(frozen=True)
class _Loadable:
    @classmethod
    def load(cls, keywords: Mapping[str, object], environment: Mapping[str, str]) -> Self:
        """A keyword wins over the prefixed variable, and that over the bare one. Empty means unset."""
        known = {setting.name: setting.metadata for setting in fields(cls)}
        if unknown := [name for name in keywords if name not in known]:
            raise ValidationError(f"Unknown setting {', '.join(unknown)}. The known ones: {', '.join(known)}.")
        values = {}
        for name, rules in known.items():
            variables = [PREFIX + name.upper(), name.upper()] if rules["bare"] else [PREFIX + name.upper()]
            sources = [(name, keywords.get(name)), *((variable, environment.get(variable)) for variable in variables)]
            for source, value in sources:
                if value is not None and str(value).strip():
                    given = os.fspath(value) if isinstance(value, os.PathLike) else value
                    values[name] = read_value(source, rules["kind"], given, secret=rules["secret"])
                    break
        return cls(**values)


@dataclass(frozen=True)
class EngineSettings:
    """`<ENGINE>_URL`, `<ENGINE>_RATE` and `<ENGINE>_API_KEY` of one engine. A site's API has only a URL."""

    url: str | None = field(default=None, repr=False)
    rate: float | None = None
    api_key: str | None = field(default=None, repr=False)


def _with_engine_settings(cls: type[T]) -> type[T]:
    """Adds the fields of each engine and site in the registries to a class that is about to become a dataclass."""
    kinds: dict[str, Kind] = {}
    for name, engine in ENGINES.items():
        kinds |= {f"{name}_url": _BASE_URL, f"{name}_rate": _RATE}
        kinds |= {f"{name}_api_key": _TOKEN} if engine.takes_key else {}
    kinds |= {f"{site.api}_url": _BASE_URL for site in SITES.values()}
    for setting, kind in kinds.items():
        cls.__annotations__[setting] = Any
        setattr(cls, setting, _setting(kind, bare=setting in _BARE_ENGINE_SETTINGS, secret=kind is not _RATE))
    return cls


@dataclass(frozen=True)
@_with_engine_settings
class Settings(_Loadable):
    search_engines: tuple[str, ...] = _setting(ENGINE_LIST, (), bare=True)
    default_region: str = _setting(REGION, NO_REGION)
    search_timeout: float = _setting(SECONDS, 15.0)
    fetch_timeout: float = _setting(SECONDS, 10.0, bare=True)
    max_retries: int = _setting(Integer(0, 100), 2)
    backoff_base: float = _setting(Number(3600), 1.0)
    hedge_after: float = _setting(Number(3600), 1.5)
    cache_ttl: float = _setting(Number(10**9), 300.0, bare=True)
    cache_max_size: int = _setting(Integer(0), 512, bare=True)
    cache_max_bytes: int = _setting(Integer(0), 200_000_000)
    cache_location: str | None = _setting(Text("a folder, memory, or a redis:// URL", _cache_location), secret=True)
    site_index_max_bytes: int = _setting(Integer(0), 200_000_000)
    fetch_max_bytes: int = _setting(Integer(1), 20_000_000)
    fetch_allow_private: tuple[str, ...] = _setting(
        ListOf(Text("an exact host name, an address or a CIDR range", _allowed_host), longest=1000), ()
    )
    fetch_headers: HeadersByOrigin = _setting(HEADERS_BY_ORIGIN, HeadersByOrigin())  # noqa: RUF009
    fetch_respect_robots: bool = _setting(Flag(), False)
    site_apis: bool = _setting(Flag(), True)
    browser: str | None = _setting(Text("the path of a browser, or off", _name_or_off))
    browser_sandbox: bool = _setting(Flag(), True)
    ocr: str | None = _setting(Text("the path of Tesseract, or off", _name_or_off))
    ocr_languages: str | None = _setting(Text("Tesseract's names of languages, as in eng+chi_sim", _languages))
    passage_model: str | None = _setting(Text("a model's name on the Hugging Face hub, a folder, or off", _name_or_off))
    research_timeout: float = _setting(SECONDS, 40.0)
    max_workers: int = _setting(Integer(1, 1024), 32)
    max_queue: int = _setting(Integer(0, 10_000), 256)
    max_per_host: int = _setting(Integer(1, 1024), 6)
    mcp_max_result_bytes: int | None = _setting(IntegerOrOff(5000))
    user_agent: str | None = _setting(_HEADER)
    contact: str | None = _setting(_matching(r"[ -'*-~]+", "an address or a URL in ASCII, without parentheses"))

    def of_engine(self, name: str) -> EngineSettings:
        values = vars(self)
        return EngineSettings(values[f"{name}_url"], values.get(f"{name}_rate"), values.get(f"{name}_api_key"))


@dataclass(frozen=True)
class CommandSettings(_Loadable):
    """The settings that belong to the command rather than to a client."""

    log_level: str | None = _setting(
        Choice(("debug", "info", "warning", "error", "critical"), {"warn": "warning"}), bare=True
    )
    log_file: str | None = _setting(Text("the path of a file", str), bare=True)
    mcp_tools: tuple[str, ...] = _setting(ListOf(Choice(TOOL_NAMES), longest=20, least=1), LISTED_TOOLS)
    mcp_auth_token: str | None = _setting(_TOKEN, secret=True)
    mcp_allowed_hosts: tuple[str, ...] = _setting(
        ListOf(_matching(r"([\w.-]+|\[[\da-fA-F:]+\])(:(\d+|\*))?", "a host, with or without a port"), longest=100), ()
    )
