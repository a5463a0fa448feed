"""The half of the writer that walks the tree and writes what lies within a paragraph."""

import re
from collections.abc import Callable, Container
from functools import partial

from turbohtml import Element, Node, Text

from internet_search.readers.html.css.cascade import Styles
from internet_search.readers.html.markup.siblings import has_own_text, is_amid_text
from internet_search.readers.html.markup.spacing import collapse
from internet_search.readers.html.markup.superscripts import marked_script
from internet_search.readers.html.markup.tags import BLOCK_TAGS, FORMULA, MAX_DEPTH
from internet_search.readers.html.writing.addresses import Addresses
from internet_search.readers.html.writing.anchors import AnchorLog
from internet_search.readers.html.writing.line import BREAK, Line
from internet_search.readers.html.writing.seams import gap_by_style, seam_between
from internet_search.readers.html.writing.styles import PlainText
from internet_search.readers.links import is_route

_STRESS = {"b": "**", "strong": "**", "i": "*", "em": "*", "del": "~~", "s": "~~", "strike": "~~"}
_PERMALINK = re.compile(r"[\s#¶§🔗⚓↩↑^\ufe0e\ufe0f\u200b]*|\s*(?:permalink|link to this).*", re.IGNORECASE | re.DOTALL)
_NOTE_MARK = re.compile(r"[^][]{1,20}")


class InlineWriter:
    def __init__(
        self,
        style: PlainText,
        addresses: Addresses,
        styles: Styles,
        left_out: Container[Node],
        noted: set[Element],
        log: AnchorLog,
    ) -> None:
        """`noted` holds the few elements that have an anchor or a label, which spares the others a look."""
        self._style, self._addresses, self._left_out, self._noted, self._log = style, addresses, left_out, noted, log
        self._styles = styles
        self._line = Line()
        self._blocks: list[str] = []
        self._depth = self._lines_ended = 0
        # True inside a heading or a cell, which must come out as one line.
        self._flat = False
        self._stresses: set[str] = set()
        self._pictures: set[str] = set()
        self._icons: list[str] = []
        # The link that is open and has not been written yet: its address, and where in the line its text starts.
        self._link: tuple[str, int] | None = None
        self._handlers: dict[str, Callable[[Element], None]] = {
            **dict.fromkeys(_STRESS, self._stress),
            **dict.fromkeys(("code", "kbd", "samp", "tt"), self._code),
            **dict.fromkeys(("sup", "sub"), self._script),
            "a": self._hyperlink,
            "br": self._break,
            "img": self._picture,
            "q": self._quote,
            FORMULA: self._formula,
        }

    def _children(self, element: Element) -> None:  # noqa: C901
        """The writer's hottest loop, so the common cases are written in line."""
        if self._depth > MAX_DEPTH:
            self._flatten(element)
            return
        parts, left_out, handlers = self._line.parts, self._left_out, self._handlers
        self._depth += 1
        touching: Element | Text | None = None
        in_sentence = None
        for child in element:
            if type(child) is Text:
                text = child.data
                if text.isspace():
                    if parts:
                        parts.append(" ")
                    touching = None
                elif text and child not in left_out:
                    if touching is not None and parts and text[0] not in " ,.\n":
                        parts.append(gap_by_style(touching, child, element, self._styles))
                    parts.append(self._style.words(text))
                    touching = None if text[-1] == " " else child
            elif type(child) is Element:
                tag = child.tag
                is_block = tag in BLOCK_TAGS
                if is_block and parts:
                    self._end_paragraph()
                if child in left_out:
                    continue
                if touching is not None and parts:
                    gap = gap_by_style(touching, child, element, self._styles)
                    if not gap and type(touching) is Element:
                        in_sentence = has_own_text(element) if in_sentence is None else in_sentence
                        gap = seam_between(touching, child, element, in_sentence=in_sentence)
                    parts.append(gap)
                if child in self._noted:
                    self._noted_element(child)
                elif tag in handlers:
                    handlers[tag](child)
                else:
                    self._children(child)
                    if is_block and parts:
                        self._end_paragraph()
                touching = child
        self._depth -= 1

    def _noted_element(self, element: Element) -> None:
        first = len(self._log.blocks)
        self._labelled(element)
        last = len(self._log.blocks)
        if last > first or self._line.parts or self._flat or not any(element.stripped_strings):
            self._log.extents[element] = (first, last)

    def _labelled(self, element: Element) -> None:
        self._element(element)

    def _element(self, element: Element) -> None:
        tag = element.tag
        self._handlers.get(tag, self._children)(element)
        if tag in BLOCK_TAGS and self._line.parts:
            self._end_paragraph()

    def _flatten(self, element: Element) -> None:
        for node in element.descendants:
            if isinstance(node, Text):
                self._line.parts.append(self._style.words(node.data))
            elif isinstance(node, Element) and (node.tag in BLOCK_TAGS or node.tag == "br"):
                self._line.parts.append(BREAK)

    def _end_paragraph(self) -> None:
        if not self._line.parts:
            return
        if self._link:
            self._close_link()
        self._lines_ended += 1
        if text := self._line.finish():
            self._add(text if self._flat else self._style.paragraph(text))

    def _add(self, block: str) -> None:
        self._blocks.append(block)
        if not self._flat:
            self._log.blocks.append(block)

    def _break(self, _: Element) -> None:
        if self._line.ends_in_break():
            self._end_paragraph()
        else:
            self._line.parts.append(BREAK)

    def _code(self, element: Element) -> None:
        if len(element) == 1 and type(only := element[0]) is Text:
            if only in self._left_out:
                return
        elif any(map(self._left_out.__contains__, element.descendants)) or self._has_more_than_code(element):
            self._children(element)
            return
        else:
            self._log.add_targets_in(element)
        text = element.text
        if core := collapse(text):
            self._line.parts.append(" " * text[0].isspace() + self._style.code(core) + " " * text[-1].isspace())
        elif text:
            self._line.parts.append(" ")

    def _has_more_than_code(self, element: Element) -> bool:
        inner = element.iter_elements(("a", "pre", "br"))
        if any(each.tag != "a" or self._addresses.of_link(each) for each in inner):
            return True
        return len(element) > 1 and type(first := element[0]) is Element and self._styles.of(first).is_block

    def _formula(self, element: Element) -> None:
        self._line.parts += (self._style.formula(text.text) for text in element if text not in self._left_out)

    def _marked(self, element: Element, mark: Callable[[str], str]) -> None:
        """Marks cannot reach across paragraphs, so an element that holds some goes unmarked."""
        start, lines_ended, blocks = len(self._line.parts), self._lines_ended, len(self._blocks)
        self._children(element)
        if self._lines_ended == lines_ended and len(self._blocks) == blocks:
            self._line.wrap(start, mark)

    def _stress(self, element: Element) -> None:
        mark = _STRESS[element.tag]
        if mark in self._stresses:
            self._children(element)
            return
        self._stresses.add(mark)
        self._marked(element, lambda text: self._style.stressed(mark, text) if any(map(str.isalnum, text)) else text)
        self._stresses.discard(mark)

    def _quote(self, element: Element) -> None:
        self._marked(element, '"{}"'.format)

    def _script(self, element: Element) -> None:
        """A raised link is the mark of a footnote. Anything else is an exponent or an index."""
        outer, self._stresses = self._stresses, {*self._stresses, "*", "**"}
        if element.select_one("a") or element.matches('a[href*="#"] > sup:only-child'):
            self._marked(element, lambda text: f"[{text}]" if _NOTE_MARK.fullmatch(text) else text)
        else:
            before = self._line.ending()
            self._marked(element, lambda text: marked_script(element, Line.without_seams(text), before))
        self._stresses = outer

    def _hyperlink(self, element: Element) -> None:
        url = self._addresses.of_link(element)
        if url == "" and _PERMALINK.fullmatch(element.text) and not element.select_one("img"):
            return
        # An application links each heading to its own place in the route.
        if not url or self._link or (self._flat and "?id=" in url and is_route(url)):
            self._children(element)
            return
        if len(element) == 1 and type(only := element[0]) is Text and only not in self._left_out:
            text = self._style.words(only.data)
            if text and text[0].isalnum() and text[-1].isalnum():
                self._line.parts.append(self._style.link(text, url))
                return
        self._link = (url, len(self._line.parts))
        self._children(element)
        self._close_link()
        self._link = None

    def _close_link(self) -> None:
        """A link round several blocks, such as a card, is written on the first that has text."""
        if self._link:
            url, start = self._link
            written = self._line.wrap(start, partial(self._style.link, url=url))
            self._link = None if written else (url, 0)

    def _picture(self, element: Element) -> None:
        """A picture is worth its address only if it is described. In a cell with no text, the description will do."""
        description = collapse(self._style.words(element.attr("alt") or ""))
        if not description:
            return
        if self._flat:
            self._icons.append(description)
        elif not any(map(str.isalnum, description)):
            self._line.parts.append(description)
        elif (url := self._addresses.of_picture(element)) is None:
            # An icon in the middle of a sentence is one of its words.
            if is_amid_text(element):
                self._line.parts.append(description)
        elif not self._link and url not in self._pictures:
            self._pictures.add(url)
            self._line.parts.append(self._style.picture(description, url))
