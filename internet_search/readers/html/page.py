"""Parses a page and removes what a visitor would not see. Reading and training both start here."""

import re
from dataclasses import dataclass
from functools import cached_property

import turbohtml
from turbohtml import Element

from internet_search.core.document import Source
from internet_search.readers.decoding import parse_html
from internet_search.readers.html.css.cascade import Styles
from internet_search.readers.html.markup.rewrite import rewrite_markup
from internet_search.readers.html.metadata import Metadata, read_metadata

HIDDEN_WARNING = (
    'The page hides some paragraphs amid its text, and they were left out. If its scripts show them, render="always" '
    'gives them; view="raw" has the source.'
)
STYLES_WARNING = (
    "The page's style rules took too long to apply, so text that they hide or strike out may read as plain."
)

# Past either size a page is a manual or a data dump, nearly all content, so the model is not run on it.
HUGE_ELEMENTS = 30_000
HUGE_CHARS = 1_000_000
_SAMPLE_CHARS, _MAX_SAMPLES = 40, 20
_HAS_BLOCKS = re.compile(r"<(?:p|div|article|main)\b", re.IGNORECASE)
_PATH = re.compile(r"\s*(?:(?:https?:)?//[^/?#]*)?([^?#]{0,200})")


@dataclass(frozen=True)
class HtmlPage:
    url: str
    base_url: str
    body: Element
    # The visible text, with white space as in the source.
    text: str
    metadata: Metadata
    # The delay and the target of a meta refresh.
    refresh: tuple[float, str] | None
    # The path of the address that the page gives as its own, or None. It hints at the kind of page.
    canonical_path: str | None
    has_scripts: bool
    is_huge: bool
    styles: Styles
    # Whether paragraphs amid the text are hidden, and are no copy of visible ones.
    hides_prose: bool

    @property
    def warnings(self) -> tuple[str, ...]:
        """Complete once the page has been written, since styles are worked out as they are needed."""
        return (HIDDEN_WARNING,) * self.hides_prose + (STYLES_WARNING,) * self.styles.gave_up

    def is_short(self, limit: int) -> bool:
        """Whether the visible text has at most `limit` characters besides white space."""
        return not self.is_huge and self._visible_chars <= limit

    @cached_property
    def _visible_chars(self) -> int:
        return len(self.text.encode("ascii", "replace").translate(None, b" \t\r\n"))


def open_page(source: Source) -> HtmlPage:
    tree = parse_html(source)
    metadata = read_metadata(tree, source.url)
    base_url, refresh = _addresses(tree, source.url)
    has_scripts = bool(tree.select_one('script:not([type*="json" i])'))
    body = tree.select_one("body") or _list_of_frames(tree)
    head = tree.select_one("head")
    if head:
        # In a page that has no <body> tag, even a <noscript> full of content lands in the head.
        body.extend([noscript for noscript in head.iter_elements("noscript") if _HAS_BLOCKS.search(noscript.text)])
    styles, hidden_prose = rewrite_markup(body)
    text = body.text
    hides_prose = any(sample[:_SAMPLE_CHARS] not in text for sample in hidden_prose[:_MAX_SAMPLES])
    is_huge = len(text) > HUGE_CHARS or body.xpath(f"count(descendant::*) > {HUGE_ELEMENTS}") is True
    return HtmlPage(
        source.url,
        base_url,
        body,
        text,
        metadata,
        refresh,
        _canonical_path(head),
        has_scripts,
        is_huge,
        styles,
        hides_prose,
    )


def _addresses(tree: turbohtml.Document, url: str) -> tuple[str, tuple[float, str] | None]:
    try:
        base_url = tree.base_url(url)
        return base_url if base_url.lower().startswith(("http://", "https://")) else url, tree.meta_refresh(url)
    except ValueError:
        return url, None


def _canonical_path(head: Element | None) -> str | None:
    declared = head and head.select_one('link[rel="canonical" i][href], meta[property="og:url"][content]')
    if not declared:
        return None
    found = _PATH.match(declared.attr("href") or declared.attr("content") or "")
    return found[1].strip("/") if found else None


def _list_of_frames(tree: turbohtml.Document) -> Element:
    """A frameset has no body. Links to its frames let the reader go on."""
    addresses = filter(None, (frame.attr("src") for frame in tree.iter_elements("frame")))
    links = (Element("a", {"href": address}, [turbohtml.Text(address)]) for address in addresses)
    return Element("body", children=[Element("p", children=[link]) for link in links])
