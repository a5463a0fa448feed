"""Reads the search indexes that Sphinx, MkDocs and mdBook publish, and llms.txt. Scripts are parsed, and never run.

An index becomes a list of links, each with the words of its page or section as its context.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import quote, urljoin

from internet_search.core.document import Document, Link, Source
from internet_search.core.loose_json import JsonObject, child, items_at, objects, parse_json_object, string
from internet_search.core.text import one_line
from internet_search.errors import UnsupportedContentError
from internet_search.readers.headings import MAX_TITLE_CHARS
from internet_search.readers.links import links_in_markdown, web_address

MAX_BYTES = 12_000_000

_TAG = re.compile(r"<[^<>]*+>")
# Before version 5, Sphinx left the quotation marks off its keys.
_STRING_OR_BARE_KEY = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|(?<=[{,])(\w++)(?=:)')
_QUOTED_ESCAPE = re.compile(r"\\([\\'])")
_MAX_NOTE_CHARS = 1000


def read_search_index(source: Source) -> Document:
    if source.cut or len(source.body) > MAX_BYTES or "html" in source.media_type:
        raise UnsupportedContentError("This is no search index of a size that can be read.")
    links = (
        Link(one_line(_TAG.sub("", link.text), MAX_TITLE_CHARS), url, link.context)
        for link in _entries(source.body.decode("utf-8-sig", "replace"), source.url)
        if (url := web_address(link.url, source.url))
    )
    return Document("", links=tuple(links))


def _entries(text: str, url: str) -> Iterator[Link]:
    if url.partition("?")[0].endswith(".txt"):
        return _llms_txt(text)
    opening, _, rest = text.partition("{")
    data = "{" + rest[: rest.rfind("}") + 1]
    if opening.endswith("JSON.parse('"):
        data = _QUOTED_ESCAPE.sub(r"\1", data)
    index = parse_json_object(data)
    if "setIndex" in opening:
        return _sphinx(index or parse_json_object(_STRING_OR_BARE_KEY.sub(lambda key: key[1] or f'"{key[2]}"', data)))
    return _mdbook(index) if "doc_urls" in index else _mkdocs(index, url)


def _llms_txt(text: str) -> Iterator[Link]:
    for line in text.splitlines():
        if "](" in line and (link := next(links_in_markdown(line), None)):
            yield link._replace(context=line.partition("): ")[2][:_MAX_NOTE_CHARS])


def _sphinx(index: JsonObject) -> Iterator[Link]:
    """It maps each stem to the numbers of its pages, and keeps those of headings apart."""
    in_text, in_headings = _stems_by_page(child(index, "terms")), _stems_by_page(child(index, "titleterms"))
    titles = dict(enumerate(items_at(index, "titles")))
    for number, name in enumerate(items_at(index, "docnames")):
        if isinstance(name, str):
            stems = " ".join([*in_text[number], *in_headings[number] * 3])
            yield Link(str(titles.get(number, "")), f"{quote(name, errors='replace')}.html", stems)


def _stems_by_page(terms: JsonObject) -> defaultdict[int, list[str]]:
    stems = defaultdict[int, list[str]](list)
    for stem, numbers in terms.items():
        # A long stem on many pages would be far more text than the file has.
        if len(stem) < 40:
            for number in numbers if isinstance(numbers, list) else [numbers]:
                if isinstance(number, int):
                    stems[number].append(stem)
    return stems


def _mkdocs(index: JsonObject, url: str) -> Iterator[Link]:
    root = urljoin(url, "..")
    for section in objects(index, "docs"):
        yield Link(string(section, "title"), root + string(section, "location"), _TAG.sub(" ", string(section, "text")))


def _mdbook(index: JsonObject) -> Iterator[Link]:
    sections = child(child(child(index, "index"), "documentStore"), "docs")
    for number, url in enumerate(items_at(index, "doc_urls")):
        if isinstance(url, str):
            section = child(sections, str(number))
            yield Link(string(section, "title"), url, f"{string(section, 'breadcrumbs')} {string(section, 'body')}")
