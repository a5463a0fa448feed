"""URLs and host names as text: their clean forms, when two are the same page, and how to show them safely."""

import re
from urllib.parse import parse_qsl, unquote, urlsplit

MAX_URL_CHARS = 8192

_HOST_NAME = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*")
_TRACKING = re.compile(r"utm_\w+|gclid|dclid|fbclid|msclkid|yclid|igshid|mc_[ce]id|_ga|_gl|ref_src|srsltid|ocid", re.I)
# What follows a colon and is no port is a password, even with an unescaped "/" or "#" in it.
_USER_AND_PASSWORD = r"(?:[^/?#\s:@\[]*+:(?!\d*+(?:[/?#\s]|$)|[^/?#\s]*@)\S{1,200}@|[^/?#\s]*@)"
_CREDENTIALS = re.compile(rf"^([^/?#]*//)?+({_USER_AND_PASSWORD}|[^/?#]*@)")
_SECRET_PARAMETER = re.compile(
    r"([?&#;][\w.%\[-]{0,40}"
    r"(?:key|token|secret|password|passwd|pwd|signature|sig|auth|credential|session|sess(?:ion)?_?id|jwt)s?"
    r"(?:\]|%5D)?=)([^&#\s]+)",
    re.I,
)


def host_of(url: str) -> str:
    """The host in lower-case ASCII, or "" if there is none."""
    try:
        return (urlsplit(url).hostname or "").rstrip(".").encode("idna").decode()
    except ValueError:
        return ""


def site_of(url: str) -> str:
    """The host with its port, if one is given."""
    return "".join(re.split(r"[/?#]", without_credentials(url))[2:3]).lower()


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
    """Text fit for a log or an error: URLs in it lose their credentials and the values of secret-looking parameters."""
    return _SECRET_PARAMETER.sub(r"\1***", re.sub(f"(?<=//){_USER_AND_PASSWORD}", "***@", text))


def secrets_in(url: str) -> list[str]:
    return [value for _, value in _SECRET_PARAMETER.findall(url)]


def service_address(url: str) -> str:
    """A proxy's or a store's URL, fit to show. Its path has no "@", so everything before the last one is private."""
    return redacted(re.sub(r"(?s)^(\w+://)?.*@", r"\1", url))
