"""Finds where a page mentions other pages: each link's text, and the words around it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from internet_search.core.document import Document
from internet_search.core.markdown import ESCAPE
from internet_search.research.pages import Page
from internet_search.research.quoting import without_links

_LINK = re.compile(r"(?<!!)\[((?:\\.|[^\[\]\\]|\[[^\[\]]{0,300}+\]){0,500}+)\]\((https?://[^\s()]++)\)")
_MARKS = re.compile(r"[*`|]+|^[\s#>-]+")
_LIST_ITEM = re.compile(r"[ \t]*(?=[-*+] |\d+\. )")
_CONTEXT_CHARS = 120
_MAX_PARENT_CHARS = 1000
# A line with no more letters than this besides its links is a term or an entry, and its neighbours describe it.
_BARE_LINE_CHARS = 8


class Mention(NamedTuple):
    url: str
    label: str = ""
    context: str = ""


def mentions_in(page: Page) -> list[Mention]:
    """Links of the main text come with their context. The links view adds those of the menus."""
    in_text = list(_in_text(page.document.text))
    urls = {mention.url for mention in in_text}
    return in_text + [each for each in listed_in(page.links or Document("")) if each.url not in urls]


def listed_in(links_view: Document) -> Iterator[Mention]:
    """The view names a link without text by its address, which is no label."""
    for label, url in _LINK.findall(links_view.text):
        yield Mention(url, "" if "://" in label else _words(label))


def _in_text(markdown: str) -> Iterator[Mention]:
    parents: list[tuple[int, str]] = []
    for line, next_line in pairwise([*filter(str.strip, markdown.split("\n")), ""]):
        item = _LIST_ITEM.match(line)
        while parents and (not item or parents[-1][0] >= item.end()):
            parents.pop()
        if "](" in line:
            yield from _in_line(line, parents[-1][1] if parents else "", next_line)
        if item:
            parents.append((item.end(), line[:_MAX_PARENT_CHARS]))


def _in_line(line: str, parent: str, next_line: str) -> Iterator[Mention]:
    parts = _LINK.split(line)
    urls, labels = parts[2::3], parts[1::3]
    del parts[2::3]
    text = "".join(parts)
    if sum(len(part.strip()) for part in parts[::2]) <= _BARE_LINE_CHARS:
        described = "" if "](" in next_line else next_line[: 2 * _CONTEXT_CHARS]
        around = f"{without_links(parent).strip(' -')[:_CONTEXT_CHARS]} {text[: 2 * _CONTEXT_CHARS]} {described}"
        context = _words(around) if parent or described else ""
        yield from (Mention(url, _words(label), context) for url, label in zip(urls, labels, strict=True))
        return
    position = 0
    for before, label, url in zip(parts[::2], labels, urls, strict=False):
        position += len(before) + len(label)
        around = text[max(0, position - len(label) - _CONTEXT_CHARS) : position + _CONTEXT_CHARS]
        yield Mention(url, _words(label), _words(around))


def _words(markdown: str) -> str:
    return " ".join(_MARKS.sub(" ", ESCAPE.sub(r"\1", markdown)).split())
