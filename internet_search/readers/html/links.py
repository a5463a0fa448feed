"""The links view of an HTML page: every link that a visitor could follow, those in its menus included."""

from turbohtml import Element, Text

from internet_search.core.document import Document, Source
from internet_search.readers.decoding import parse_html
from internet_search.readers.html.markup.classes import ClassIndex
from internet_search.readers.html.markup.tags import BLOCK_TAGS
from internet_search.readers.html.page import HtmlPage
from internet_search.readers.html.visibility.deferred import place_deferred_content
from internet_search.readers.html.visibility.frames import FRAME_TAGS, frame_address, may_hold_content
from internet_search.readers.html.visibility.hidden import closed_elements
from internet_search.readers.links import Link, is_route, link_list

# A menu is often folded away until it is pointed at. A hidden link anywhere else is a trap for robots.
_MENU = "nav, header, [role=navigation], [role=menu], [role=tree], ul:is([class*=menu i], [class*=nav i])"
_BREAKS = BLOCK_TAGS | {"br"}


def read_links(source: Source, page: HtmlPage) -> Document:
    """Parses `source` anew, because `page` has lost its folded menus and the links in its code."""
    tree = parse_html(source)
    root = tree.select_one("body, frameset") or Element("body")
    place_deferred_content(root)
    shown = {link.attr("href") for link in page.body.iter_elements("a")}
    for hidden in closed_elements(root, ClassIndex(root)):
        for link in hidden.iter_elements("a", include_self=True):
            if link.attr("href") not in shown and not link.closest(_MENU):
                link.attrs.pop("href", None)
    root.remove("script, style")
    links = map(_link, root.iter_elements(("a", "area", "frame", *FRAME_TAGS)))
    return link_list((link for link in links if not _is_within(page, link)), page.base_url, title=page.metadata.title)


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
