"""Parses RSS 0.9 to 2.0 and Atom 0.3 and 1.0. Feeds mix their vocabularies, so one parser looks for all of them."""

import base64
import re
from contextlib import suppress

from internet_search.readers.feeds.model import Entry, Feed, Field
from internet_search.readers.links import web_address
from internet_search.readers.loose_xml import XmlElement, as_html, parse_xml

_HTML_TAG = re.compile(r"</\w+>|<(?:p|br|hr|img|div|a)(?:\s[^<>]*)?/?>", re.IGNORECASE)
# RSS does not say whether a field is HTML or text, in which `a<b` and `Vec<T>` are no tags.
_LOOKS_LIKE_HTML = re.compile(rf"{_HTML_TAG.pattern}|&#?\w+;", re.IGNORECASE)
_TAG_PREFIX = re.compile(r"(</?)[\w-]++:")
_DATES = ("published", "pubdate", "issued", "dc:date", "dc:issued", "updated", "modified", "dc:modified", "created")
_SUMMARIES = ("description", "summary", "dc:description", "itunes:summary", "media:description", "itunes:subtitle")
_CONTENTS = ("content:encoded", "content", "xhtml:body", "body", "fullitem")


def parse_xml_feed(text: str, url: str) -> Feed:
    top = parse_xml(text)
    root = next(top.descendants("rss", "feed", "rdf:rdf"), top)
    channel = next(root.descendants("channel"), root)
    is_atom = root.name == "feed"
    base_url = _base_url(channel, _base_url(root, url)) if channel is not root else _base_url(root, url)
    return Feed(
        title=_field(channel.first("title", "dc:title"), is_atom),
        link=web_address(_link(channel), base_url),
        date=channel.text_of("lastbuilddate", "updated", "modified", *_DATES),
        language=channel.text_of("language", "dc:language") or root.attributes.get("xml:lang", ""),
        description=_field(channel.first("subtitle", "tagline", *_SUMMARIES), is_atom),
        entries=[_entry(element, base_url, is_atom) for element in root.descendants("item", "entry")],
    )


def _entry(element: XmlElement, base_url: str, is_atom: bool) -> Entry:
    media = next(element.descendants("media:description"), None)
    return Entry(
        title=_field(element.first("title", "dc:title") or next(element.descendants("media:title"), None), is_atom),
        link=_link(element) or _permalink(element),
        date=element.text_of(*_DATES),
        author=_authors(element),
        summary=_field(element.first(*_SUMMARIES) or media, is_atom),
        content=_field(element.first(*_CONTENTS), is_atom),
        enclosures=(
            *(enclosure.attributes.get("url", "") for enclosure in element.all("enclosure")),
            *(link.attributes.get("href", "") for link in element.all("link") if _relation(link) == "enclosure"),
        ),
        base_url=_base_url(element, base_url),
    )


def _field(element: XmlElement | None, is_atom: bool) -> Field:
    if element is None:
        return Field()
    stated_type = element.attributes.get("type", "text" if is_atom else "").lower()
    if element.children:
        return _inline_markup(element)
    text = element.text
    if element.attributes.get("mode") == "base64":
        with suppress(ValueError):
            text = base64.b64decode(text).decode(errors="replace")
    return Field(text, "html" in stated_type if stated_type else bool(_LOOKS_LIKE_HTML.search(text)))


def _inline_markup(element: XmlElement) -> Field:
    """Reads a field with child elements as XHTML, unless they only look like elements, as in `Vec<T>`."""
    markup = _TAG_PREFIX.sub(r"\1", as_html(element.markup))
    return Field(markup, is_html=True) if _HTML_TAG.search(markup) else Field(element.text)


def _link(element: XmlElement) -> str:
    links = [link for link in element.all("link") if _relation(link) == "alternate"]
    links.sort(key=lambda link: "html" not in link.attributes.get("type", "html"))
    return next(filter(None, (link.attributes.get("href") or link.text for link in links)), "")


def _relation(link: XmlElement) -> str:
    return link.attributes.get("rel", "alternate").lower()


def _permalink(entry: XmlElement) -> str:
    """An entry without a link is often identified by its address."""
    names = [name.text for name in entry.all("guid", "id") if name.attributes.get("ispermalink") != "false"]
    names.append(entry.attributes.get("rdf:about", ""))
    return next((name for name in names if name.startswith(("http://", "https://"))), "")


def _authors(entry: XmlElement) -> str:
    for tag in ("dc:creator", "author", "itunes:author", "dc:author"):
        if names := [name for author in entry.all(tag) if (name := _name(author))]:
            return ", ".join(names)
    return ""


def _name(author: XmlElement) -> str:
    return author.text_of("name", "email") if author.children else author.text


def _base_url(element: XmlElement, inherited: str) -> str:
    return web_address(element.attributes.get("xml:base", ""), inherited) or inherited
