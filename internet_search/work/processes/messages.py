"""What crosses a worker's pipes: a line of JSON, then blocks of bytes. Nothing is pickled."""

import json
from collections.abc import Sequence
from typing import IO, Any, NamedTuple

from internet_search.core.body import Body


class Message(NamedTuple):
    fields: dict[str, Any]
    # A `Body` goes from its file into the pipe in pieces, and arrives as bytes.
    parts: Sequence[bytes | Body] = ()

    def part(self, index: int) -> bytes:
        part = self.parts[index]
        return part.read() if isinstance(part, Body) else part


def send(message: Message, pipe: IO[bytes]) -> None:
    sizes = [part.size if isinstance(part, Body) else len(part) for part in message.parts]
    pipe.write(json.dumps([message.fields, sizes]).encode() + b"\n")
    for part in message.parts:
        pipe.writelines(part.chunks() if isinstance(part, Body) else [part])
    pipe.flush()


def receive(pipe: IO[bytes]) -> Message:
    """Raises `EOFError` if the other side has gone."""
    line = pipe.readline()
    if not line.endswith(b"\n"):
        raise EOFError
    fields, sizes = json.loads(line)
    parts = [pipe.read(size) for size in sizes]
    if list(map(len, parts)) != sizes:
        raise EOFError
    return Message(fields, parts)
