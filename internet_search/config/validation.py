"""How an argument is defined and read. The library, the command and the tools' schemas share each definition."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from internet_search.config.values import Kind, Number, Words, read_value
from internet_search.core.text import one_line
from internet_search.errors import ValidationError

SECONDS = Number(3600, zero=False)


@dataclass(frozen=True)
class Argument:
    name: str
    kind: Kind
    default: Any = None
    required: bool = False

    def read(self, value: object) -> Any:
        if self._is_unset(value):
            if self.required:
                raise ValidationError(f"{self.name} is required, and must be {self.kind.accepted}.")
            return self.default
        return read_value(self.name, self.kind, value)

    def _is_unset(self, value: object) -> bool:
        if isinstance(value, str):
            # Clients write "null" for an argument they do not use, but someone may well search for that word.
            # "none" is no way to ask for a default that is something: safesearch="none" must not mean "moderate".
            words = ("null", "none") if self.default in (None, ()) else ("null",)
            return not value.strip() or (value.strip().lower() in words and not isinstance(self.kind, Words))
        return value is None


TIMEOUT = Argument("timeout", SECONDS)


def read_arguments(arguments: Sequence[Argument], given: Mapping[str, object]) -> dict[str, Any]:
    names = [argument.name for argument in arguments]
    if unknown := [name for name in given if name not in names]:
        raise ValidationError(
            f"Unknown argument {one_line(', '.join(unknown), 80)}. The known ones: {', '.join(names)}."
        )
    return {argument.name: argument.read(given.get(argument.name)) for argument in arguments}
