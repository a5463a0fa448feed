"""The links view, which has a line for each distinct web address, and the links of text and Markdown."""

import re
from collections.abc import Iterable, Iterator
from html import unescape
from urllib.parse import quote, urljoin

from internet_search.core.document import Document, Link
from internet_search.core.markdown import Span, fenced_blocks, plain, with_line_feeds
from internet_search.core.text import one_line
from internet_search.core.urls import MAX_URL_CHARS
from internet_search.readers.headings import MAX_TITLE_CHARS

NO_LINKS_WARNING = "This page has no links."

_WEB_ADDRESS = re.compile(r"https?://[^/?#\s]", re.IGNORECASE)
_UNSAFE_IN_URL = re.compile(r"[\s()<>\\\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_UNSAFE_IN_TEXT = re.compile(r"[\[\]\\]")
_URL_CHARACTER = r"""[^\s<>"`()\[\]{}|\\，。；（）]"""
_BARE = rf"(?i:https?)://(?:{_URL_CHARACTER}++|\({_URL_CHARACTER}*+\)|\[{_URL_CHARACTER}*+\])++"
_IN_TEXT = re.compile(rf"^[ \t]*+(?P<line>(?i:https?)://[^\s\"<>]++)[ \t\r]*$|(?P<bare>{_BARE})", re.MULTILINE)
_LABEL = r"(?:\\.|[^\[\]\\]|\[[^\[\]]{0,300}+\]){0,500}+"
_IN_MARKDOWN = re.compile(
    rf"(?P<code>`[^`\n]{{1,500}}+`)"
    rf"|(?P<image>!)?\[(?P<label>{_LABEL})\]\([ \t]*+(?:<(?P<angled>[^<>\n]*+)>|"
    r"""(?P<target>(?:[^\s()]++|\([^\s()]*+\))*+))(?:\s++["'][^\n]{0,300}?["'])?[ \t]*+\)"""
    r"""|^ {0,3}\[(?P<name>[^\[\]^][^\[\]]{0,300}+)\]:[ \t]*+<?(?P<defined>[^\s<>]++)>?(?=[ \t\r]*+(?:$|["'(]))"""
    r"""|<a\s[^<>]{0,300}?href=["'](?P<href>[^"'<>]*+)["'][^<>]{0,300}+>(?P<anchor_text>[^<]{0,300}(?=</a))?"""
    rf"|(?P<bare>{_BARE})",
    re.MULTILINE,
)
_ROUTE = re.compile(r"#!?/\w")
_CLOSING_PUNCTUATION = ".,;:!?'*"


def link_list(links: Iterable[Link], base_url: str, *, title: str = "") -> Document:
    """A link that appears twice keeps its first text. One without text is named by its address."""
    found, texts = resolved(links, base_url), dict[str, str]()
    for link in found:
        texts[link.url] = texts.get(link.url) or link.text
    lines = [f"- [{_escaped(text or url)}]({url})" for url, text in texts.items()]
    return Document("\n".join(lines), title=title, links=found, warnings=() if lines else (NO_LINKS_WARNING,))


def resolved(links: Iterable[Link], base_url: str) -> tuple[Link, ...]:
    """The distinct links that lead to another web page, with absolute URLs."""
    return tuple(
        link._replace(text=one_line(link.text, MAX_TITLE_CHARS), url=url)
        for link in dict.fromkeys(links)
        if (url := web_address(link.url, base_url))
    )


def web_address(written: str, base_url: str) -> str:
    """The absolute http(s) URL, safe to put in Markdown. Empty for any other link, and for one within the page."""
    url = written.strip()
    if not url or (url.startswith("#") and not is_route(url)):
        return ""
    if not _WEB_ADDRESS.match(url):
        try:
            url = urljoin(base_url, url)
        except ValueError:
            return ""
    if not _WEB_ADDRESS.match(url) or len(url) > MAX_URL_CHARS or url.count("[") > url.count("]"):
        return ""
    return _UNSAFE_IN_URL.sub(lambda unsafe: quote(unsafe[0], errors="replace"), url)


def is_route(url: str) -> bool:
    """Whether the fragment names another page of an application, as `#/guide` and `#!/guide` do."""
    return "#" in url and bool(_ROUTE.match(url, url.index("#")))


def links_in_text(text: str) -> Iterator[Link]:
    """An address that fills a line, as in a plain-text sitemap, keeps any punctuation at its end."""
    for found in _IN_TEXT.finditer(with_line_feeds(text)):
        yield Link("", found["line"] or found["bare"].rstrip(_CLOSING_PUNCTUATION))


def links_in_markdown(text: str) -> Iterator[Link]:
    """In code, only full addresses count, because `handlers[i](event)` is no link there."""
    text, start = with_line_feeds(text), 0
    for block in fenced_blocks(text, Span(0, len(text))):
        yield from _links_in_prose(text[start : block.start])
        yield from links_in_text(text[block.start : block.end])
        start = block.end
    yield from _links_in_prose(text[start:])


def _links_in_prose(text: str) -> Iterator[Link]:
    for found in _IN_MARKDOWN.finditer(text):
        if found["code"] or found["bare"]:
            yield from links_in_text(f"<{found[0]}>")
        elif found["href"]:
            yield Link(unescape(found["anchor_text"] or ""), unescape(found["href"]))
        elif found["defined"]:
            yield Link(found["name"], found["defined"])
        elif not found["image"]:
            yield Link(plain(found["label"] or ""), found["angled"] or found["target"] or "")


def _escaped(text: str) -> str:
    return _UNSAFE_IN_TEXT.sub(r"\\\g<0>", text)
