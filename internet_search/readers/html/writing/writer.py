"""One walk of the tree that writes its text, leaving out the nodes that were not chosen."""

import re
from collections.abc import Callable, Container
from functools import partial

from turbohtml import Element, Node, Text

from internet_search.readers.html.markup.spacing import collapse
from internet_search.readers.html.markup.tables import has_header, holds_data, read_grid
from internet_search.readers.html.markup.tags import BLOCK_TAGS, FORMULA, HEADING_TAGS, MAX_DEPTH
from internet_search.readers.html.writing.addresses import Addresses
from internet_search.readers.html.writing.line import BREAK, SEAM, Line
from internet_search.readers.html.writing.lists import as_list
from internet_search.readers.html.writing.styles import PlainText

_STRESS = {"b": "**", "strong": "**", "i": "*", "em": "*", "del": "~~", "s": "~~", "strike": "~~"}
_PERMALINK = re.compile(r"[\s#¶§🔗⚓↩↑^\ufe0e\ufe0f\u200b]*|\s*(?:permalink|link to this).*", re.IGNORECASE | re.DOTALL)
_EXPONENT = re.compile(r"[-−+]?(?:\d+|[a-z])")
# Each level indents every line inside it, so deeper lists and quotations are written flat.
_MAX_NESTING = 10


class Writer:
    def __init__(self, style: PlainText, addresses: Addresses, left_out: Container[Node]) -> None:
        self._style, self._addresses, self._left_out = style, addresses, left_out
        self._line = Line()
        self._blocks: list[str] = []
        self._depth = self._nesting = self._lines_ended = 0
        # True inside a heading or a cell, which must come out as one line.
        self._flat = False
        self._stresses: set[str] = set()
        self._pictures: set[str] = set()
        self._icons: list[str] = []
        # The link that is open and has not been written yet: its address, and where in the line its text starts.
        self._link: tuple[str, int] | None = None
        self._handlers: dict[str, Callable[[Element], None]] = {
            **dict.fromkeys(BLOCK_TAGS, self._block),
            **dict.fromkeys(HEADING_TAGS, self._heading),
            **dict.fromkeys(_STRESS, self._stress),
            **dict.fromkeys(("ul", "ol", "menu"), self._list),
            **dict.fromkeys(("code", "kbd", "samp", "tt"), self._code),
            "a": self._anchor,
            "blockquote": self._quotation,
            "br": self._break,
            "hr": self._block,
            "img": self._picture,
            "pre": self._listing,
            "q": self._quote,
            "sup": self._superscript,
            "table": self._table,
            FORMULA: self._formula,
        }

    def write(self, body: Element) -> str:
        text = "\n\n".join(self._collect(body))
        self._handlers.clear()  # They refer back to the writer, which would keep the tree alive until a collection.
        return text

    def _children(self, element: Element) -> None:
        parts, words, left_out, handlers = self._line.parts, self._style.words, self._left_out, self._handlers
        if self._depth > MAX_DEPTH:
            self._flatten(element)
            return
        self._depth += 1
        after_element = False
        for child in element:
            if type(child) is Text:
                if child not in left_out:
                    parts.append(words(child.data))
                after_element = False
            elif type(child) is Element:
                if child in left_out:
                    if child.tag in BLOCK_TAGS:
                        self._end_paragraph()
                    continue
                if after_element and parts:
                    parts.append(SEAM)
                handlers.get(child.tag, self._children)(child)
                after_element = True
        self._depth -= 1

    def _flatten(self, element: Element) -> None:
        for node in element.descendants:
            if isinstance(node, Text):
                self._line.parts.append(self._style.words(node.data))
            elif isinstance(node, Element) and (node.tag in BLOCK_TAGS or node.tag == "br"):
                self._line.parts.append(BREAK)

    def _collect(self, element: Element) -> list[str]:
        """The blocks inside an element, kept apart from those written so far."""
        self._end_paragraph()
        outer, self._blocks = self._blocks, []
        self._children(element)
        self._end_paragraph()
        inner, self._blocks = self._blocks, outer
        return inner

    def _one_line(self, element: Element, separator: str) -> str:
        if len(element) == 1 and type(only := element[0]) is Text and not self._link:
            return "" if only in self._left_out else collapse(self._style.words(only.data))
        self._end_paragraph()
        was_flat, self._flat = self._flat, True
        blocks = self._collect(element)
        self._flat = was_flat
        ended = [block + (" " if block[-1] in ".,;:!?" else separator) for block in blocks[:-1]]
        return "".join(ended + blocks[-1:]).replace("\n", " ")

    def _end_paragraph(self) -> None:
        if not self._line.parts:
            return
        self._close_link()
        self._lines_ended += 1
        if text := self._line.finish():
            self._blocks.append(text if self._flat else self._style.paragraph(text))

    def _block(self, element: Element) -> None:
        self._end_paragraph()
        self._children(element)
        self._end_paragraph()

    def _break(self, _: Element) -> None:
        if "".join(self._line.parts[-3:]).rstrip().rstrip(SEAM).endswith(BREAK):
            self._end_paragraph()
        else:
            self._line.parts.append(BREAK)

    def _heading(self, element: Element) -> None:
        self._end_paragraph()
        outer, self._stresses = self._stresses, {"**"}
        text = self._one_line(element, " ")
        self._stresses = outer
        if text:
            self._blocks.append(text if self._flat else self._style.heading(int(element.tag[1]), text))

    def _list(self, element: Element) -> None:
        if self._nesting >= _MAX_NESTING:
            self._block(element)
            return
        self._end_paragraph()
        self._nesting += 1
        self._blocks += as_list(element, self._item, flat=self._flat)
        self._nesting -= 1

    def _item(self, node: Node) -> list[str]:
        if node in self._left_out or not isinstance(node, Element | Text):
            return []
        outer, self._blocks = self._blocks, []
        if isinstance(node, Element):
            self._handlers.get(node.tag, self._children)(node)
        elif not node.data.isspace():
            self._line.parts.append(self._style.words(node.data))
        self._end_paragraph()
        inner, self._blocks = self._blocks, outer
        return inner

    def _quotation(self, element: Element) -> None:
        if self._flat or self._nesting >= _MAX_NESTING:
            self._block(element)
            return
        self._nesting += 1
        if inner := self._collect(element):
            self._blocks.append(self._style.quotation("\n\n".join(inner)))
        self._nesting -= 1

    def _table(self, element: Element) -> None:
        if self._flat or not holds_data(element):
            self._block(element)
            return
        self._end_paragraph()
        for caption in element.iter_elements("caption"):
            self._block(caption)
        if rows := read_grid(element, self._cell):
            self._blocks.append(self._style.table(rows, headed=has_header(element, rows)))

    def _cell(self, element: Element) -> str:
        self._icons.clear()
        return self._one_line(element, "; ") or " ".join(self._icons)

    def _listing(self, element: Element) -> None:
        if self._flat:
            self._code(element)
            return
        self._end_paragraph()
        if (text := element.text).strip():
            self._blocks.append(self._style.listing(text, element.attr("data-language") or ""))

    def _code(self, element: Element) -> None:
        if any(map(self._left_out.__contains__, element.descendants)) or element.select_one("a[href], pre"):
            self._children(element)
            return
        text = element.text
        if core := collapse(text):
            self._line.parts.append(" " * text[0].isspace() + self._style.code(core) + " " * text[-1].isspace())
        else:
            self._line.parts.append(" " * bool(text))

    def _formula(self, element: Element) -> None:
        self._line.parts += (self._style.formula(text.text) for text in element if text not in self._left_out)

    def _marked(self, element: Element, mark: Callable[[str], str]) -> None:
        """Marks cannot reach across paragraphs, so an element that holds some goes unmarked."""
        start, lines_ended = len(self._line.parts), self._lines_ended
        self._children(element)
        if self._lines_ended == lines_ended:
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

    def _superscript(self, element: Element) -> None:
        form = "[{}]" if element.select_one("a") else "^{}"
        self._marked(element, lambda text: form.format(text) if _EXPONENT.fullmatch(text) else text)

    def _anchor(self, element: Element) -> None:
        url = self._addresses.of_link(element)
        if url == "" and _PERMALINK.fullmatch(element.text) and not element.select_one("img"):
            return
        if not url or self._link:
            self._children(element)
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
        elif not self._link and (url := self._addresses.of_picture(element)) and url not in self._pictures:
            self._pictures.add(url)
            self._line.parts.append(self._style.picture(description, url))
