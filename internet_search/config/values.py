"""The kinds of value that arguments and settings take, read as people and clients really write them."""

import json
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, Protocol

from internet_search.core.text import encodable, one_line
from internet_search.core.urls import redacted
from internet_search.errors import ValidationError

_QUOTED = r"'([^'\\]*+)'" + r'|"([^"\\]*+)"'
_PYTHON_LIST = re.compile(rf"\[(?:\s*+(?:{_QUOTED})\s*+,?+)++\s*+\]")


class Kind(Protocol):
    @property
    def accepted(self) -> str:
        """What a value must be, worded to follow "must be"."""

    def parse(self, value: object) -> Any:
        """The clean value. Raises `ValueError`, with a message only if it says more than the value itself would."""

    def schema(self) -> dict[str, Any]: ...


def read_value(name: str, kind: Kind, value: object, *, secret: bool = False) -> Any:
    try:
        return kind.parse(value)
    except (ValueError, OverflowError, RecursionError) as error:
        detail = str(error) if isinstance(error, BadValueError) else _shown(value)
        raise ValidationError(f"{name} must be {kind.accepted}" + ("." if secret else f"; got {detail}.")) from None


class BadValueError(ValueError):
    """Says what was given, where showing the whole value would not help."""


def _shown(value: object) -> str:
    small_number = isinstance(value, float) or (isinstance(value, int) and abs(value) < 10**30)
    if isinstance(value, str) or small_number or value is None:
        return one_line(repr(redacted(value[:1000]) if isinstance(value, str) else value), 80)
    return f"a value of type {type(value).__name__}"


def _number(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real | str):
        raise ValueError
    number = float(value)
    if not math.isfinite(number):
        raise ValueError
    return number


@dataclass(frozen=True)
class Integer:
    least: int
    most: int | None = None

    @property
    def accepted(self) -> str:
        return "a whole number " + (f"from {self.least} to {self.most}" if self.most else f"of {self.least} or more")

    def parse(self, value: object) -> int:
        number = _number(value)
        if not number.is_integer() or not self.least <= number <= (self.most or 2**53):
            raise ValueError
        return int(number)

    def schema(self) -> dict[str, Any]:
        return {"type": "integer", "minimum": self.least} | ({"maximum": self.most} if self.most else {})


class IntegerOrAll(Integer):
    """Also takes "all", as a number that no text reaches."""

    @property
    def accepted(self) -> str:
        return f'{super().accepted}, or "all"'

    def parse(self, value: object) -> int:
        return 10**9 if isinstance(value, str) and value.strip().lower() == "all" else super().parse(value)


class IntegerOrOff(Integer):
    """A limit, or 0 for none."""

    @property
    def accepted(self) -> str:
        return f"{super().accepted}, or 0 for no limit"

    def parse(self, value: object) -> int:
        return 0 if str(value).strip().lower() in ("0", "off") else super().parse(value)


@dataclass(frozen=True)
class Number:
    most: float
    unit: str = "seconds"
    zero: bool = True

    @property
    def accepted(self) -> str:
        return f"a number of {self.unit} {'from 0 to' if self.zero else 'above 0 and at most'} {self.most:.0f}"

    def parse(self, value: object) -> float:
        number = _number(value)
        if not 0 <= number <= self.most or not (number or self.zero):
            raise ValueError
        return number

    def schema(self) -> dict[str, Any]:
        return {"type": "number", "minimum": 0, "maximum": self.most}


class Flag:
    accepted = "true or false"

    def parse(self, value: object) -> bool:
        word = str(value).strip().lower()
        if word in ("true", "yes", "on", "1"):
            return True
        if word in ("false", "no", "off", "0"):
            return False
        raise ValueError

    def schema(self) -> dict[str, Any]:
        return {"type": "boolean"}


@dataclass(frozen=True)
class Choice:
    options: Sequence[str]
    aliases: Mapping[str, str] = field(default_factory=dict)

    @property
    def accepted(self) -> str:
        return "one of " + ", ".join([*self.options, *self.aliases])

    def parse(self, value: object) -> str:
        word = value.strip().lower() if isinstance(value, str) else ""
        if word not in self.options and word not in self.aliases:
            raise ValueError
        return self.aliases.get(word, word)

    def schema(self) -> dict[str, Any]:
        return {"type": "string", "enum": list(self.options)}


@dataclass(frozen=True)
class Words:
    """Text on one line. A number is taken as its digits, since clients send a query such as 2024 unquoted."""

    longest: int

    @property
    def accepted(self) -> str:
        return f"text of 1 to {self.longest} characters"

    def parse(self, value: object) -> str:
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            raise ValueError
        text = one_line(str(value))
        if len(text) > self.longest:
            raise BadValueError(f"{len(text)} characters")
        if not text:
            raise ValueError
        return text

    def schema(self) -> dict[str, Any]:
        return {"type": "string", "maxLength": self.longest}


@dataclass(frozen=True)
class Text:
    """A string with a rule of its own: `clean` gives its clean form, or `None` if it breaks the rule."""

    accepted: str
    clean: Callable[[str], Any]

    def parse(self, value: object) -> Any:
        if not isinstance(value, str) or (cleaned := self.clean(encodable(value).strip())) is None:
            raise ValueError
        return cleaned

    def schema(self) -> dict[str, Any]:
        return {"type": "string"}


@dataclass(frozen=True)
class ListOf:
    """A list, a list written as JSON or in Python, or the items in one string. Blank items are passed over."""

    item: Kind
    longest: int | None
    least: int = 0
    separator: str = r"[,\s]+"
    # For a list whose answers come back by position.
    keeps_blanks: bool = False

    @property
    def accepted(self) -> str:
        count = f"{self.least} to {self.longest}" if self.least else f"at most {self.longest}"
        count = count if self.longest else f"{self.least} or more"
        return f"a list of {count} items, each {self.item.accepted}"

    def parse(self, value: object) -> tuple[Any, ...]:
        if isinstance(value, str):
            value = self._split(value.strip())
        if not isinstance(value, Iterable) or isinstance(value, Mapping | bytes):
            raise ValueError
        items = [item for item in value if self.keeps_blanks or not isinstance(item, str) or item.strip()]
        if not self.least <= len(items) <= (self.longest or math.inf):
            raise BadValueError(f"{len(items)} items")
        return tuple(self._parse_item(item) for item in items)

    def _split(self, text: str) -> object:
        if re.match(r'\[\s*["\]]', text):
            return json.loads(text)
        if _PYTHON_LIST.fullmatch(text):
            return [match[1] or match[2] or "" for match in re.finditer(_QUOTED, text)]
        return [part for part in re.split(self.separator, text) if part]

    def _parse_item(self, item: object) -> Any:
        try:
            return self.item.parse(item)
        except ValueError:
            raise BadValueError(_shown(item)) from None

    def schema(self) -> dict[str, Any]:
        bounds = {"minItems": self.least, "maxItems": self.longest} if self.least else {}
        return {"type": "array", "items": self.item.schema(), **bounds}
