"""Writes a feed as a list of entries, or as a list of its links."""

from collections.abc import Iterator
from dataclasses import replace

from internet_search.core.dates import iso_as_written
from internet_search.core.document import Document, Link, Source
from internet_search.core.text import one_line, printable
from internet_search.readers.builder import DocumentBuilder
from internet_search.readers.embedded_html import read_embedded_html
from internet_search.readers.feeds.json_feed import parse_json_feed
from internet_search.readers.feeds.model import Entry, Feed, Field
from internet_search.readers.feeds.xml_feed import parse_xml_feed
from internet_search.readers.headings import MAX_TITLE_CHARS
from internet_search.readers.links import link_list, links_in_markdown, web_address
from internet_search.readers.plaintext import read_text, read_text_links, text_of

MAX_ENTRIES = 10_000
SUMMARY_CHARS = 500

_TOO_MANY = f"Only the first {MAX_ENTRIES:,} entries of this feed are listed. view=raw has them all."


def read_feed(source: Source, *, view: str, format: str) -> Document:
    """The main view has a summary of each entry, and the full view has all of its text."""
    text = printable(text_of(source))
    feed = (parse_json_feed if text.lstrip().startswith("{") else parse_xml_feed)(text, source.url)
    if not (feed.title.text or feed.entries):
        return read_text_links(source) if view == "links" else read_text(source)
    warnings = (_TOO_MANY,) if len(feed.entries) > MAX_ENTRIES else ()
    feed = replace(feed, entries=feed.entries[:MAX_ENTRIES])
    document = link_list(_links(feed), source.url) if view == "links" else _entry_list(feed, view, format)
    return replace(
        document,
        title=one_line(_plain(feed.title), MAX_TITLE_CHARS),
        published=iso_as_written(feed.date),
        language=one_line(feed.language, 35) or None,
        warnings=document.warnings + warnings,
    )


def _entry_list(feed: Feed, view: str, format: str) -> Document:
    builder = DocumentBuilder(format)
    builder.heading(1, _plain(feed.title))
    builder.paragraph(_plain(feed.description))
    omits_text = False
    for entry in feed.entries:
        builder.heading(2, _plain(entry.title) or "Untitled")
        builder.add(_byline(entry, builder))
        if view == "full":
            _add_whole_text(entry, builder)
        else:
            summary = _plain(entry.summary) or _plain(entry.content)
            builder.paragraph(one_line(summary, SUMMARY_CHARS))
            has_more = bool(entry.summary.text and entry.content.text) and entry.content.text != entry.summary.text
            omits_text = omits_text or has_more or len(summary) > SUMMARY_CHARS
    return replace(builder.document(), omits_text=omits_text)


def _byline(entry: Entry, builder: DocumentBuilder) -> str:
    addresses = dict.fromkeys(web_address(url, entry.base_url) for url in (entry.link, *entry.enclosures))
    author = builder.escaped(one_line(entry.author, MAX_TITLE_CHARS))
    date = iso_as_written(entry.date) or one_line(entry.date, 40)
    return " | ".join(filter(None, (date, author, *addresses)))


def _add_whole_text(entry: Entry, builder: DocumentBuilder) -> None:
    """The summary is left out if the content repeats its opening words."""
    opening = _plain(entry.summary)[:40].rstrip(".…") if entry.content.text else ""
    if not entry.content.text or (opening and opening not in _plain(entry.content)):
        builder.add(_written(entry.summary, entry, builder.format))
    builder.add(_written(entry.content, entry, builder.format))


def _links(feed: Feed) -> Iterator[Link]:
    """Lists the entries first, so that each is named by its title."""
    for entry in feed.entries:
        title = _plain(entry.title)
        yield from (Link(title, web_address(url, entry.base_url)) for url in (entry.link, *entry.enclosures))
    yield Link(_plain(feed.title), feed.link)
    for entry in feed.entries:
        for field in (entry.summary, entry.content):
            yield from links_in_markdown(_written(field, entry, "markdown"))


def _written(field: Field, entry: Entry, format: str) -> str:
    if not field.is_html:
        return printable(field.text).strip()
    return read_embedded_html(field.text, web_address(entry.link, entry.base_url) or entry.base_url, format).text


def _plain(field: Field) -> str:
    has_markup = field.is_html and ("<" in field.text or "&" in field.text)
    return one_line(read_embedded_html(field.text, "", "text").text if has_markup else field.text)
