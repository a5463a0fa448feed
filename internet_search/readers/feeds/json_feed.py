"""Parses JSON Feed 1.0 and 1.1. A value of the wrong type counts as missing."""

from internet_search.core.loose_json import JsonObject, objects, parse_json_object, string
from internet_search.readers.feeds.model import Entry, Feed, Field


def parse_json_feed(text: str, url: str) -> Feed:
    feed = parse_json_object(text)
    return Feed(
        title=Field(string(feed, "title")),
        link=string(feed, "home_page_url"),
        date="",
        language=string(feed, "language"),
        description=Field(string(feed, "description")),
        entries=[_entry(item, url) for item in objects(feed, "items")],
    )


def _entry(item: JsonObject, base_url: str) -> Entry:
    markup = string(item, "content_html")
    authors = objects(item, "authors") or objects(item, "author")
    return Entry(
        title=Field(string(item, "title")),
        link=string(item, "url") or string(item, "external_url"),
        date=string(item, "date_published") or string(item, "date_modified"),
        author=", ".join(filter(None, (string(author, "name") for author in authors))),
        summary=Field(string(item, "summary")),
        content=Field(markup, is_html=True) if markup else Field(string(item, "content_text")),
        enclosures=tuple(string(attachment, "url") for attachment in objects(item, "attachments")),
        base_url=base_url,
    )
