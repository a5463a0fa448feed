"""RSS and Atom as a list of entries."""

import html
import re
from contextlib import suppress
from datetime import datetime
from email.utils import parsedate_to_datetime
from urllib.parse import quote, urljoin

import turbohtml
from turbohtml.extract import Entry, feed

from internet_search.core.document import Document, Heading, Source
from internet_search.core.text import one_line, printable
from internet_search.readers.headings import MAX_TITLE_CHARS
from internet_search.readers.plaintext import read_text

MAX_ENTRIES = 10_000
SUMMARY_CHARS = 500

_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_EMPTY_ELEMENT = re.compile(r"<(title|description|summary|content|author|guid|[\w-]++:[\w-]++)(?:\s[^<>]*)?/>")
_RSS_ROOT = re.compile(r"<rss(?=[\s>])([^<>]*)>")
_RSS_VERSION = re.compile(r"""\sversion\s*=\s*["'][^"']*["']""")
# A feed need not say whether a field is HTML or text, in which `a<b` and `Vec<T>` are no tags.
_HTML = re.compile(r"</\w+>|<(?:p|br|hr|img|div|a)(?:\s[^<>]*)?/?>|&#?\w+;", re.IGNORECASE)
_UNSEEN = "script, style, template, iframe, img, svg, [hidden]"
_MARKDOWN_MARKS = re.compile(r"[\\`*\[\]<]|^[#>~]")
_TOO_MANY = f"Only the first {MAX_ENTRIES:,} entries of this feed are listed. view=raw has them all."


def read_feed(source: Source, *, view: str, format: str) -> Document:
    """The main view gives a summary of each entry, and the full view all that the feed holds of it."""
    raw = read_text(source)
    parsed = feed(_evened(raw.text))
    if parsed is None or not (parsed.title or parsed.entries):
        return raw
    writer = _Writer(source.url, whole=view == "full", markdown=format == "markdown")
    title = _line(parsed.title, MAX_TITLE_CHARS)
    writer.heading(1, title)
    writer.summary(parsed.description)
    for entry in parsed.entries[:MAX_ENTRIES]:
        writer.entry(entry)
    return Document(
        "\n\n".join(writer.blocks),
        title=title,
        published=_moment(parsed.updated) or None,
        headings=tuple(writer.headings),
        warnings=(_TOO_MANY,) if len(parsed.entries) > MAX_ENTRIES else (),
    )


def _evened(xml: str) -> str:
    """The same feed in the forms that the parser knows.

    It reads a feed that is cut short or ill-formed as HTML, which has no CDATA and no empty elements, and of
    the RSS versions it takes only 2.0, which includes the earlier ones.
    """
    xml = _EMPTY_ELEMENT.sub("", _CDATA.sub(lambda section: html.escape(section[1], quote=False), printable(xml)))
    return _RSS_ROOT.sub(lambda root: f'<rss version="2.0"{_RSS_VERSION.sub("", root[1])}>', xml.strip(), count=1)


class _Writer:
    def __init__(self, base_url: str, *, whole: bool, markdown: bool) -> None:
        self.blocks: list[str] = []
        self.headings: list[Heading] = []
        self._base_url, self._whole, self._markdown = base_url, whole, markdown
        self._length = 0

    def entry(self, entry: Entry) -> None:
        content = entry.content if isinstance(entry.content, str) else None
        link = self._address(entry.link or "")
        self.heading(2, _line(entry.title, MAX_TITLE_CHARS) or "Untitled")
        facts = (_moment(entry.published or entry.updated), self._escaped(_line(entry.author, MAX_TITLE_CHARS)), link)
        self._add(" | ".join(filter(None, facts)))
        if self._whole:
            self._add(self._body(content or entry.summary or "", link or self._base_url))
        else:
            self.summary(entry.summary or content)

    def heading(self, level: int, title: str) -> None:
        if title:
            self.headings.append(Heading(level, title, self._length))
            self._add(f"{'#' * level} {self._escaped(title)}" if self._markdown else title)

    def summary(self, field: str | None) -> None:
        self._add(self._escaped(_line(field, SUMMARY_CHARS)))

    def _add(self, block: str) -> None:
        if block:
            self.blocks.append(block)
            self._length += len(block) + len("\n\n")

    def _escaped(self, line: str) -> str:
        return _MARKDOWN_MARKS.sub(r"\\\g<0>", line) if self._markdown else line

    def _address(self, link: str) -> str:
        with suppress(ValueError):
            address = urljoin(self._base_url, link.strip()) if link.strip() else ""
            if address.lower().startswith(("http://", "https://")):
                return re.sub(r"\s", lambda space: quote(space[0]), address)
        return ""

    def _body(self, field: str, base_url: str) -> str:
        if not _HTML.search(field):
            return field.strip()
        tree = _tree(field)
        with suppress(ValueError):
            tree.resolve_links(base_url)
        return printable(tree.to_markdown() if self._markdown else tree.to_text()).strip()


def _tree(markup: str) -> turbohtml.Document:
    tree = turbohtml.parse(markup, positions=False)
    tree.remove(_UNSEEN)
    return tree


def _line(field: str | None, limit: int) -> str:
    text = field or ""
    return one_line(_tree(text).to_text() if _HTML.search(text) else text, limit)


def _moment(stamp: str | None) -> str:
    """A date of either standard in ISO 8601. Any other is passed on as it is."""
    written = one_line(stamp or "", 40)
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            moment = parse(written)
            return moment.date().isoformat() if ":" not in written else moment.isoformat(timespec="seconds")
    return written
