"""What goes into a reader and what comes out."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Self


@dataclass(frozen=True)
class Source:
    """A downloaded body. `media_type` is lower case, without parameters, and empty if the server named none."""

    url: str
    body: bytes
    media_type: str = "text/html"
    charset: str | None = None
    cut: bool = False


class Heading(NamedTuple):
    level: int
    title: str
    start: int


def section_ends(headings: Sequence[Heading], length: int) -> list[int]:
    """Where each section ends, its subsections included."""
    ends = [length] * len(headings)
    unclosed: list[int] = []
    for index, heading in enumerate(headings):
        while unclosed and headings[unclosed[-1]].level >= heading.level:
            ends[unclosed.pop()] = heading.start
        unclosed.append(index)
    return ends


class Anchor(NamedTuple):
    """A URL fragment, without its "#" and not percent-encoded, and the stretch of the text that it names."""

    name: str
    start: int
    end: int


class Relation(StrEnum):
    """What a page declares a link's target to be. The `text` of a link to a translation is its language."""

    CANONICAL = "canonical"
    TRANSLATION = "translation"
    SITEMAP = "sitemap"
    SEARCH_INDEX = "search index"


class Link(NamedTuple):
    """`context` is the words around the link, which often say more about its target than `text` does."""

    text: str
    url: str
    context: str = ""
    # A `Relation`, or nothing for a link that a visitor could follow.
    relation: str = ""


class Definition(NamedTuple):
    """An entry of a definition list: its terms, and after `term_end` what it says of them. Entries may nest."""

    start: int
    term_end: int
    end: int


@dataclass(frozen=True)
class Document:
    """The whole text of a page in one view and format. Its fields are plain values, for the cache and for pipes."""

    text: str
    title: str = ""
    author: str | None = None
    published: str | None = None
    language: str | None = None
    headings: tuple[Heading, ...] = ()
    anchors: tuple[Anchor, ...] = ()
    # Every link of the page, its menus' too. None unless they were asked for.
    links: tuple[Link, ...] | None = None
    definitions: tuple[Definition, ...] = ()
    warnings: tuple[str, ...] = ()
    # Whether the full view has text that this one lacks.
    omits_text: bool = False
    # Where a page that is only a redirect leads.
    redirect: str | None = None
    # For a PDF that has not been read to its end, the index of the first unread page.
    resume_at: int | None = None
    # For a PDF that is slow to read, its whole outline with page numbers in place of positions.
    contents: str = ""

    def to_bytes(self) -> bytes:
        """A line of JSON, then the text as it is, so that a cache hit does not pay for unescaping megabytes."""
        return b"%b\n%b" % (json.dumps(vars(self) | {"text": ""}).encode(), self.text.encode(errors="replace"))

    @classmethod
    def from_bytes(cls, data: bytes, start: int = 0) -> Self:
        end = data.index(b"\n", start)
        fields = json.loads(data[start:end])
        fields["text"] = str(memoryview(data)[end + 1 :], "utf-8")
        fields["headings"] = tuple(map(Heading._make, fields["headings"]))
        fields["anchors"] = tuple(map(Anchor._make, fields["anchors"]))
        fields["links"] = None if fields["links"] is None else tuple(map(Link._make, fields["links"]))
        fields["definitions"] = tuple(map(Definition._make, fields.get("definitions", ())))
        fields["warnings"] = tuple(fields["warnings"])
        return cls(**fields)


@dataclass(frozen=True)
class Excerpt:
    """The part of a document that one call returns."""

    text: str
    truncated: bool
    next_start_index: int | None = None
    matches: int | None = None
    warnings: tuple[str, ...] = ()
