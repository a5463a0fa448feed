"""URLs and host names as text: their clean forms, their origins, when two are one page, and how to show them safely."""

import re
import unicodedata
from collections.abc import Iterator
from urllib.parse import parse_qsl, unquote, urlsplit

MAX_URL_CHARS = 8192
NO_NUMBER = -1
DEFAULT_PORTS = {"http": 80, "https": 443}

_PAGE = re.compile(r"(?:^|&)\s*+page\s*+=([^&]*)", re.I)
_HOST_NAME = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*")
_TRACKING = re.compile(r"utm_\w+|gclid|dclid|fbclid|msclkid|yclid|igshid|mc_[ce]id|_ga|_gl|ref_src|srsltid|ocid", re.I)
# What follows a colon and is no port is a password, even with an unescaped "/" or "#" in it.
_USER_AND_PASSWORD = r"(?:[^/?#\s:@\[]*+:(?!\d*+(?:[/?#\s]|$)|[^/?#\s]*@)\S{1,200}@|[^/?#\s]*@)"
_CREDENTIALS = re.compile(rf"^([^/?#]*//)?+({_USER_AND_PASSWORD}|[^/?#]*@)")
_ENCODED_CREDENTIALS = re.compile(r"(%(?:25)*2F%(?:25)*2F)(?:(?!%(?:25)*2F)[^/&\s]){1,200}(%(?:25)*40)", re.I)
# A parameter's name, also in a URL that stands percent-encoded in another URL's parameter.
_PARAMETER = re.compile(
    r"(?:[?&#;]|%(?:25)*(?:3F|26|23))((?:[\w.\[\]-]|%(?:25)*(?:5[BDF]|2[DE])){1,60})(=|%(?:25)*3D)", re.I
)
_VALUE = re.compile(r"[^&#\s]+")
_ENCODED_VALUE = re.compile(r"(?:(?!%(?:25)*2[36])[^&#\s])+")
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# Matches a whole name, in lower case with "_" between its words: `api_key` is a secret, `monkey` and `sort_key` not.
_SECRET_NAME = re.compile(
    r"(?!(?:\w+_)?(?:sort|order|group|filter|search|cache|primary|foreign|partition|project|issue|row|lang)_keys?$)"
    r"(?:\w*(?:token|secret|password|passwd|signature|credential|sess(?:ion)?_?id)"
    r"|(?:\w+_)?(?:(?:api|app|access|auth|client|license|private|secret|session|subscription|user)?key"
    r"|pwd|sig|o?auth|session|jwt))s?"
)


def host_of(url: str) -> str:
    """The host in lower-case ASCII, as requests sends it, or "" if there is none."""
    try:
        host = (urlsplit(url).hostname or "").rstrip(".")
        if not host.isascii():
            # Python's own codec follows the older standard, in which "straße" is "strasse".
            import idna

            host = idna.encode(host, uts46=True).decode()
        return host.encode("idna").decode()
    except ValueError:
        return ""


def site_of(url: str) -> str:
    """The host with its port, if one is given."""
    return "".join(re.split(r"[/?#]", without_credentials(url))[2:3]).lower()


def origin_of(url: str) -> str | None:
    """The scheme, host and port in one spelling, or `None` for anything but a well-formed http or https URL."""
    try:
        parts = urlsplit(url)
        # Browsers and urllib3 end the host at a backslash; urlsplit does not.
        if not is_web_url(url) or "\\" in parts.netloc:
            return None
        host = f"[{host_of(url)}]" if ":" in host_of(url) else host_of(url)
        port = "" if parts.port in (None, DEFAULT_PORTS[parts.scheme]) else f":{parts.port}"
        return f"{parts.scheme}://{host}{port}"
    except ValueError:
        return None


def is_web_url(url: str) -> bool:
    return url[:8].lower().startswith(("http://", "https://")) and len(url) <= MAX_URL_CHARS and bool(host_of(url))


def host_name(text: str) -> str | None:
    """The host that someone means by `Example.com`, `*.example.com` or `https://example.com/`."""
    bare = re.sub(r"^(https?://)?(\*?\.)?", "", text, flags=re.I).removesuffix("/")
    host = "" if re.search(r"[/?#@:\s]", bare) else host_of(f"//{bare}")
    return host if _HOST_NAME.fullmatch(host) else None


def is_within(host: str, domain: str) -> bool:
    return host == domain or host.endswith(f".{domain}")


def identity(url: str) -> str:
    """Equal for URLs that differ only in scheme, `www`, a final slash, a place on the page or tracking parameters."""
    parts = urlsplit(url)
    place = parts.netloc.lower().removeprefix("www.").removesuffix(":443").removesuffix(":80")
    parameters = sorted(
        pair for pair in parse_qsl(parts.query, keep_blank_values=True) if not _TRACKING.fullmatch(pair[0])
    )
    # Single-page applications keep their route in the fragment.
    route = parts.fragment if parts.fragment.startswith(("/", "!")) else ""
    return f"{place}{unquote(parts.path).rstrip('/')}?{parameters}#{route}"


def without_credentials(url: str) -> str:
    return _CREDENTIALS.sub(r"\1", url)


def with_credentials_of(earlier: str, url: str) -> str:
    """`url` with the user and password of `earlier`, if both have the same scheme, host and port."""
    origin = "/".join(without_credentials(earlier).split("/")[:3])
    opening = _CREDENTIALS.match(earlier)
    return opening[0] + url.partition("//")[2] if opening and url.startswith(f"{origin}/") else url


def redacted(text: str) -> str:
    """Text fit for a log or an error: URLs in it lose their credentials and the values of secret parameters."""
    if "@" not in text and "=" not in text and "%" not in text:
        return text
    text = _ENCODED_CREDENTIALS.sub(r"\1***\2", re.sub(f"(?<=//){_USER_AND_PASSWORD}", "***@", text))
    bounds = [0, *(bound for value in _secret_values(text) for bound in value.span()), len(text)]
    return "***".join(text[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True))


def secrets_in(url: str) -> list[str]:
    return [value[0] for value in _secret_values(url)]


def _secret_values(text: str) -> Iterator[re.Match[str]]:
    position = 0
    while parameter := _PARAMETER.search(text, position):
        position = parameter.end()
        name = "_".join(_NAME_WORD.findall(re.sub(r"%(?:25)*..", "_", parameter[1]))).lower()
        pattern = _VALUE if parameter[2] == "=" else _ENCODED_VALUE
        if _SECRET_NAME.fullmatch(name) and (value := pattern.match(text, position)):
            position = value.end()
            yield value


def service_address(url: str) -> str:
    """A proxy's or a store's URL, fit to show. Its path has no "@", so everything before the last one is private."""
    return redacted(re.sub(r"(?s)^(\w+://)?.*@", r"\1", url))


def page_named(fragment: str) -> int | None:
    """The page of a PDF that a fragment such as `page=3&zoom=100` names, or `NO_NUMBER` if it has something else."""
    named = _PAGE.search(unicodedata.normalize("NFKC", unquote(fragment)))
    if not named:
        return None
    return int(named[1]) if re.fullmatch(r"\s*+[0-9]{1,9}\s*", named[1]) else NO_NUMBER
