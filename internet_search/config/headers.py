"""Headers that a caller or the operator has us send to one origin. No message or repr shows their values."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from operator import itemgetter
from typing import Any, TypeVar

from internet_search.config.values import BadValueError
from internet_search.core.urls import origin_of

V = TypeVar("V")

_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9a-z-]+")
_VALUE = re.compile(r"[\t -~]+")
# With any of these a reply could come from another site, or be misread.
_RESERVED_NAMES = ("host", "connection", "content-length", "transfer-encoding", "accept-encoding", "range", "upgrade")
_MAX_HEADERS = 50
_MAX_VALUE_CHARS = 16_000


class _Frozen(Mapping[str, V]):
    def __init__(self, pairs: Iterable[tuple[str, V]] = ()) -> None:
        self._values = dict(sorted(pairs, key=itemgetter(0)))

    def __getitem__(self, key: str) -> V:
        return self._values[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __hash__(self) -> int:
        return hash(tuple(self._values.items()))


class Headers(_Frozen[str]):
    """Names in lower case, with their values."""

    def __repr__(self) -> str:
        return f"Headers({', '.join(f'{name}: ***' for name in self)})"


class HeadersByOrigin(_Frozen[Headers]):
    def __repr__(self) -> str:
        return f"HeadersByOrigin({self._values})"

    @property
    def digest(self) -> str:
        """For cache keys, which cannot use the repr because it hides the values."""
        values = {origin: dict(headers) for origin, headers in self.items()}
        return hashlib.sha256(json.dumps(values).encode()).hexdigest()

    def for_url(self, url: str) -> Headers:
        """The headers of the URL's origin. They are empty, and so false, if it has none."""
        return self.get(origin_of(url) or "", NO_HEADERS) if self else NO_HEADERS

    def adding(self, url: str, headers: Headers) -> "HeadersByOrigin":
        """A copy in which the URL's origin also has `headers`, which replace any of the same name."""
        if not headers or not (origin := origin_of(url)):
            return self
        return HeadersByOrigin({**self, origin: Headers({**self.for_url(url), **headers}.items())}.items())

    def only_for(self, url: str) -> "HeadersByOrigin":
        return HeadersByOrigin().adding(url, self.for_url(url))


NO_HEADERS = Headers()


class _HeadersKind:
    """The kind of `headers=`: a mapping or its JSON, a "Name: value" string, or a list of strings or pairs."""

    accepted = 'header names with their values, such as {"Authorization": "Bearer ..."} or "Name: value"'

    def parse(self, value: object) -> Headers:
        pairs = [_checked(name, text) for name, text in _pairs(_decoded(value))]
        if len(pairs) > _MAX_HEADERS:
            raise BadValueError(f"{len(pairs)} headers, where at most {_MAX_HEADERS} are accepted")
        if len(dict(pairs)) < len(set(pairs)):
            raise BadValueError("two values for one name")
        return Headers(pairs)

    def schema(self) -> dict[str, Any]:
        return {"type": "object", "additionalProperties": {"type": "string"}}


class _HeadersByOriginKind:
    """The kind of `FETCH_HEADERS`: a mapping, or JSON, from each origin to its headers."""

    accepted = 'JSON from origins to their headers, such as {"https://wiki.example": {"Authorization": "Bearer ..."}}'

    def parse(self, value: object) -> HeadersByOrigin:
        if not isinstance(given := _decoded(value), Mapping):
            raise BadValueError("something that is not a JSON object")
        by_origin = {_checked_origin(origin): HEADERS.parse(headers) for origin, headers in given.items()}
        if len(by_origin) < len(given):
            raise BadValueError("the same origin twice")
        return HeadersByOrigin((origin, headers) for origin, headers in by_origin.items() if headers)

    def schema(self) -> dict[str, Any]:
        return {"type": "object", "additionalProperties": HEADERS.schema()}


HEADERS = _HeadersKind()
HEADERS_BY_ORIGIN = _HeadersByOriginKind()


def _decoded(value: object) -> object:
    if not isinstance(value, str) or not value.lstrip().startswith(("{", "[")):
        return value
    try:
        return json.loads(value)
    except json.JSONDecodeError as error:
        raise BadValueError(f"JSON with a mistake at character {error.pos + 1}") from None
    except (ValueError, RecursionError):
        raise BadValueError("JSON that cannot be read") from None


def _pairs(value: object) -> Iterator[tuple[object, object]]:
    items = list(value.items()) if isinstance(value, Mapping) else [value] if isinstance(value, str) else value
    if not isinstance(items, list | tuple):
        raise BadValueError(f"a value of type {type(value).__name__}")
    for item in items:
        pair = item.split(":", 1) if isinstance(item, str) else item
        if not isinstance(pair, list | tuple) or len(pair) != 2:
            raise BadValueError("a header that is not a name with a value")
        yield pair[0], pair[1]


def _checked(name: object, value: object) -> tuple[str, str]:
    """A message quotes no name of the caller's either, since a token put in the wrong place would pass for one."""
    if not isinstance(name, str) or not name.isascii() or not _NAME.fullmatch(name := name.strip().lower()):
        raise BadValueError("a name with characters that a header's name cannot have")
    if name in _RESERVED_NAMES:
        raise BadValueError(f"the header {name}, which cannot be set")
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise BadValueError(f"a header whose value is of type {type(value).__name__}")
    if not (text := str(value).strip()):
        raise BadValueError("a header with an empty value")
    if not _VALUE.fullmatch(text) or len(text) > _MAX_VALUE_CHARS:
        raise BadValueError(f"a value that is not one line of at most {_MAX_VALUE_CHARS} printable ASCII characters")
    return name, text


def _checked_origin(text: object) -> str:
    """A path is refused, because it would suggest that the rest of the site gets no header."""
    is_bare = isinstance(text, str) and re.fullmatch(r"\s*\w+://[^/?#@*\s]+/?\s*", text)
    if not is_bare or not (origin := origin_of(str(text).strip())):
        raise BadValueError(
            "a key that is not an origin: http:// or https://, an exact host and perhaps a port, but no path"
        )
    return origin
