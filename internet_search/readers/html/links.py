"""Every link of an HTML page that a visitor could follow, those in its menus included, with the words around it."""

from collections.abc import Iterator

import turbohtml
from turbohtml import Element, Text

from internet_search.core.document import Document, Link, Source
from internet_search.readers.decoding import parse_html
from internet_search.readers.html.markup.classes import ClassIndex
from internet_search.readers.html.markup.tags import BLOCK_TAGS
from internet_search.readers.html.page import HtmlPage
from internet_search.readers.html.relations import declared_links
from internet_search.readers.html.visibility.deferred import place_deferred_content
from internet_search.readers.html.visibility.frames import FRAME_TAGS, frame_address, may_hold_content
from internet_search.readers.html.visibility.hidden import closed_elements
from internet_search.readers.links import is_route, link_list, resolved

# A menu is often folded away until it is pointed at. A hidden link anywhere else is a trap for robots.
_MENU = "nav, header, [role=navigation], [role=menu], [role=tree], ul:is([class*=menu i], [class*=nav i])"
_BREAKS = BLOCK_TAGS | {"br"}
# A table's row is one line.
_LINES = BLOCK_TAGS - {"td", "th"}
_CONTEXT_CHARS = 120
# A line with no more letters than this besides a link is a term or an entry, and its neighbours describe it.
_BARE_LINE_CHARS = 8


def read_links(source: Source, page: HtmlPage) -> Document:
    return link_list(_links(parse_html(source), page), page.base_url, title=page.metadata.title)


def links_of(source: Source, page: HtmlPage) -> tuple[Link, ...]:
    tree = parse_html(source)
    return resolved([*declared_links(tree), *_links(tree, page)], page.base_url)


def _links(tree: turbohtml.Document, page: HtmlPage) -> Iterator[Link]:
    """`tree` is parsed anew, because `page` has lost its folded menus and the links in its code."""
    root = tree.select_one("body, frameset") or Element("body")
    place_deferred_content(root)
    shown = {link.attr("href") for link in page.body.iter_elements("a")}
    for hidden in closed_elements(root, ClassIndex(root)):
        for trap in hidden.iter_elements("a", include_self=True):
            if trap.attr("href") not in shown and not trap.closest(_MENU):
                trap.attrs.pop("href", None)
    root.remove("script, style")
    in_menus, lines = set(root.select(f":is({_MENU}) a")), _Lines()
    for element in root.iter_elements(("a", "area", "frame", *FRAME_TAGS)):
        link = _link(element)
        if link.url and not _is_within(page, link):
            yield link if element in in_menus else link._replace(context=lines.around(element, link.text))


class _Lines:
    """The words of each block, less those of the blocks within it. Links must be asked about in the page's order."""

    def __init__(self) -> None:
        self._words: dict[Element, str] = {}
        self._passed: dict[Element, int] = {}

    def around(self, link: Element, text: str) -> str:
        block = next((each for each in link.ancestors if isinstance(each, Element) and each.tag in _LINES), link)
        line, label = self._line(block), " ".join(text.split())
        if len(line) - len(label) <= _BARE_LINE_CHARS:
            above, below = self._entry_above(block), self._description_below(block)
            return f"{above} {label} {below}".strip() if above or below else ""
        passed = self._passed.get(block, 0)
        start = max(line.find(label, passed, passed + 100 * _CONTEXT_CHARS), passed)
        end = self._passed[block] = start + len(label)
        return line[max(0, start - _CONTEXT_CHARS) : end + _CONTEXT_CHARS]

    def _line(self, block: Element) -> str:
        if block not in self._words:
            parts = (" " if isinstance(node, Element) and node.tag in _LINES else node.text for node in block)
            self._words[block] = " ".join((" " * (block.tag == "tr")).join(parts).split())
        return self._words[block]

    def _entry_above(self, block: Element) -> str:
        item = block.closest("li")
        outer = item.parent.closest("li") if item and isinstance(item.parent, Element) else None
        first = next(outer.iter_elements("p"), outer) if outer else None
        return (self._line(outer) or self._line(first))[:_CONTEXT_CHARS] if outer and first else ""

    def _description_below(self, block: Element) -> str:
        following = next((each for each in block.next_siblings if isinstance(each, Element)), None)
        if following is None or following.tag == "li" or any(following.iter_elements("a")):
            return ""
        return " ".join(following.text[: 4 * _CONTEXT_CHARS].split())[: 2 * _CONTEXT_CHARS]


def _link(element: Element) -> Link:
    if element.tag in ("a", "area"):
        return Link(_text(element), element.attr("href") or "")
    name = element.attr("title") or element.attr("name") or ""
    return Link(name, frame_address(element) if may_hold_content(element) else "")


def _is_within(page: HtmlPage, link: Link) -> bool:
    return "#" in link.url and not is_route(link.url) and link.url.partition("#")[0] == page.url.partition("#")[0]


def _text(link: Element) -> str:
    if len(link) == 1 and type(only := link[0]) is Text and not only.data.isspace():
        return only.data
    text = "".join(
        node.data if isinstance(node, Text) else " " * (isinstance(node, Element) and node.tag in _BREAKS)
        for node in link.descendants
    )
    if text.strip():
        return text
    picture = link.select_one("img[alt]") or link
    return link.attr("aria-label") or picture.attr("alt") or link.attr("title") or ""
