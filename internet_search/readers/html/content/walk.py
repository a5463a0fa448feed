"""One pass over the tree that cuts its text into blocks: runs that a browser sets apart, such as paragraphs."""

from collections.abc import Sequence

from turbohtml import Element, Node, Text

from internet_search.readers.html.markup.spacing import collapse
from internet_search.readers.html.markup.tables import holds_data
from internet_search.readers.html.markup.tags import BLOCK_TAGS, MAX_DEPTH
from internet_search.readers.html.visibility.frames import FRAME_TAGS

_EMBEDDED_TAGS = frozenset({"img", *FRAME_TAGS})
_MAYBE_WHOLE = frozenset({"pre", "table", "nav", "ul", "header", "aside", "footer"})
_NOTED_TAGS = frozenset({"a", "code", "tt"})
_MENU_LINKS = 4
_MENU_LINK_SHARES = {"nav": 0.7, "header": 0.7, "aside": 0.7, "ul": 0.9, "footer": 0.2}
_NOT_IN_MENUS = ("h1", "main", "article", "pre")


class Walk:
    """This is the reader's hottest loop, so the common cases are written in line."""

    def __init__(self, body: Element) -> None:
        # For each block:
        self.texts: list[str] = []
        self.nodes: list[list[Node]] = []
        self.link_lengths: list[int] = []
        self.link_counts: list[int] = []
        # Each element with its tag and its run of blocks, in closing order. An inline one has the block it opens.
        self.spans: list[tuple[Element, str, int, int]] = []
        # Each picture and each frame, with the index of the block that it lies in or before.
        self.pictures: list[tuple[Element, int]] = []
        self.frames: list[tuple[Element, int]] = []
        # For each piece of inline code, the index of its block.
        self.code_blocks: list[int] = []
        # The links to other places on the page.
        self.fragment_links: list[Element] = []
        self.is_too_deep = False
        self._parts: list[str] = []
        self._nodes: list[Node] = []
        self._link_length = self._link_count = 0
        self._visit(body, "body", body.children, depth=0, linked=False)

    def _visit(self, element: Element, tag: str, children: Sequence[Node], depth: int, linked: bool) -> None:  # noqa: C901
        if depth > MAX_DEPTH:
            self.is_too_deep = True
            return
        parts, is_block = self._parts, tag in BLOCK_TAGS
        if is_block and parts:
            self._end_block()
        start, opens = len(self.texts), not parts
        if tag in _MAYBE_WHOLE and self._take_whole(element, tag):
            children = ()
        for child in children:
            if type(child) is Text:
                text = child.data
                if not text.isspace() and text:
                    parts.append(text)
                    self._nodes.append(child)
                    if linked:
                        self._link_length += len(text.strip())
                        self._link_count += 1
                elif parts:
                    parts.append(text)
            elif type(child) is Element:
                name = child.tag
                if inner := child.children:
                    is_link = name in _NOTED_TAGS and self._note_inline(child, name)
                    self._visit(child, name, inner, depth + 1, linked or is_link)
                elif parts or name in _EMBEDDED_TAGS:
                    self._note_empty(child, name)
        if is_block and parts:
            self._end_block()
        if (end := len(self.texts)) > start or (opens and parts):
            self.spans.append((element, tag, start, end if end > start else start + 1))

    def _note_inline(self, element: Element, tag: str) -> bool:
        """Records inline code and links within the page. Returns whether the element is a link."""
        if tag != "a":
            self.code_blocks.append(len(self.texts))
            return False
        address = element.attr("href")
        if address and address[0] == "#":
            self.fragment_links.append(element)
        return address is not None

    def _end_block(self) -> None:
        self.texts.append(collapse("".join(self._parts)))
        self.nodes.append(self._nodes)
        self.link_lengths.append(self._link_length)
        self.link_counts.append(self._link_count)
        self._parts.clear()
        self._nodes = []
        self._link_length = self._link_count = 0

    def _take_whole(self, element: Element, tag: str) -> bool:
        """Code, a table of data, a menu and a footer are each kept or dropped in one piece."""
        if tag == "table" and not holds_data(element):
            return False
        links = list(element.iter_elements("a"))
        if tag in ("ul", "header", "aside") and len(links) < _MENU_LINKS:
            return False
        if tag in _MENU_LINK_SHARES and any(element.iter_elements(_NOT_IN_MENUS)):
            return False
        text = " ".join(element.stripped_strings)
        link_length = sum([len(" ".join(link.stripped_strings)) for link in links]) + len(links)
        if link_length < _MENU_LINK_SHARES.get(tag, 0) * len(text):
            return False
        if tag == "table":
            self.fragment_links += [link for link in links if (link.attr("href") or "").startswith("#")]
        if text:
            self._parts.append(text)
            self._nodes.append(element)
            self._link_length += link_length
            self._link_count += len(links)
        return True

    def _note_empty(self, element: Element, tag: str) -> None:
        if tag == "img":
            self.pictures.append((element, len(self.texts)))
        elif tag in FRAME_TAGS:
            self.frames.append((element, len(self.texts)))
        if not self._parts:
            return
        if tag == "hr" or tag in BLOCK_TAGS or (tag == "br" and _follows_a_break(element)):
            self._end_block()
        elif tag == "br":
            self._parts.append(" ")


def _follows_a_break(element: Element) -> bool:
    previous = element.previous_sibling
    if type(previous) is Text and previous.data.isspace():
        previous = previous.previous_sibling
    return type(previous) is Element and previous.tag == "br"
