"""A feed's content, whichever format it came in. Addresses and dates are as the feed wrote them."""

from dataclasses import dataclass
from typing import NamedTuple


class Field(NamedTuple):
    text: str = ""
    is_html: bool = False


@dataclass(frozen=True)
class Entry:
    title: Field
    link: str
    date: str
    author: str
    summary: Field
    content: Field
    # The addresses of attached files, such as a podcast's audio.
    enclosures: tuple[str, ...]
    # What relative addresses in this entry are relative to.
    base_url: str


@dataclass(frozen=True)
class Feed:
    title: Field
    link: str
    date: str
    language: str
    description: Field
    entries: list[Entry]
