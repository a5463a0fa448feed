"""Reads XML sitemaps and sitemap indexes."""

from internet_search.core.document import Document, Link, Source
from internet_search.core.text import one_line
from internet_search.readers.builder import DocumentBuilder
from internet_search.readers.links import link_list, web_address
from internet_search.readers.loose_xml import XmlElement, parse_xml
from internet_search.readers.plaintext import text_of

# A crawler can tell from the title whether the links lead to pages or to further sitemaps.
SITEMAP_TITLE = "Sitemap"
INDEX_TITLE = "Sitemap index"


def read_sitemap(source: Source, *, view: str, format: str) -> Document:
    text = text_of(source)
    top = parse_xml(text)
    is_index = any(top.all("sitemapindex"))
    title = INDEX_TITLE if is_index else SITEMAP_TITLE
    # An address that runs to the end of the text was cut short.
    entries = [
        entry
        for entry in top.descendants("sitemap" if is_index else "url")
        if (address := entry.first("loc")) and address.end < len(text)
    ]
    if view == "links":
        return link_list((Link(_title(entry), entry.text_of("loc")) for entry in entries), source.url, title=title)
    builder = DocumentBuilder(format)
    builder.heading(1, title)
    lines = [line for entry in entries if (line := _line(entry, source.url, builder))]
    builder.paragraph(f"{'Sitemaps' if is_index else 'Pages'} listed: {len(lines):,}")
    builder.add("\n".join(lines))
    return builder.document()


def _line(entry: XmlElement, base_url: str, builder: DocumentBuilder) -> str:
    url = web_address(entry.text_of("loc"), base_url)
    details = [builder.escaped(detail) for detail in (one_line(entry.text_of("lastmod"), 40), _title(entry)) if detail]
    return " | ".join([f"- {url}", *details]) if url else ""


def _title(entry: XmlElement) -> str:
    """Only news and video sitemaps name their pages."""
    return next((one_line(title.text) for title in entry.descendants("news:title", "video:title")), "")
