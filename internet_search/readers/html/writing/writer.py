"""The half of the writer that writes blocks: headings, lists, quotations, tables and code."""

from collections.abc import Container
from itertools import zip_longest

from turbohtml import Element, Node, Text

from internet_search.readers.html.css.cascade import Styles
from internet_search.readers.html.markup.spacing import collapse
from internet_search.readers.html.markup.tables import fits_a_grid, has_header, holds_data, read_grid
from internet_search.readers.html.markup.tags import CALLOUT, HEADING_TAGS, ICON_NAME, TAB_NAME
from internet_search.readers.html.visibility.frames import FRAME_TAGS, frame_address, is_video
from internet_search.readers.html.writing.addresses import Addresses
from internet_search.readers.html.writing.anchors import TARGETS, AnchorLog
from internet_search.readers.html.writing.inline import InlineWriter
from internet_search.readers.html.writing.lists import as_list
from internet_search.readers.html.writing.styles import PlainText

# Each level indents every line inside it, so deeper lists and quotations are written flat.
_MAX_NESTING = 10
_MAX_LABEL_CHARS = 100
# In a quotation, code could not be copied as it stands, and a heading would not open its line.
_NOT_QUOTED = ", ".join(("pre", "table:not([role=presentation])", *HEADING_TAGS))


class Writer(InlineWriter):
    """One walk of the tree that writes its text, leaving out the nodes that were not chosen."""

    def __init__(
        self,
        style: PlainText,
        addresses: Addresses,
        styles: Styles,
        left_out: Container[Node],
        noted: set[Element],
        log: AnchorLog,
    ) -> None:
        super().__init__(style, addresses, styles, left_out, noted, log)
        self._nesting = 0
        self._handlers |= {
            **dict.fromkeys(HEADING_TAGS, self._heading),
            **dict.fromkeys(("ul", "ol", "menu"), self._list),
            **dict.fromkeys(FRAME_TAGS, self._frame),
            "blockquote": self._quotation,
            "hr": self._block,
            "pre": self._listing,
            "table": self._table,
        }

    def write(self, body: Element) -> str:
        text = "\n\n".join(self._collect(body))
        self._handlers.clear()  # They refer back to the writer, which would keep the tree alive until a collection.
        return text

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

    def _block(self, element: Element) -> None:
        self._end_paragraph()
        self._children(element)
        self._end_paragraph()

    def _heading(self, element: Element) -> None:
        outer, self._stresses = self._stresses, {"**"}
        text = self._one_line(element, " ")
        self._stresses = outer
        if text and self._flat:
            self._blocks.append(text)
        elif text:
            self._blocks.append(self._style.heading(int(element.tag[1]), text))
            self._log.blocks.append(text)

    def _labelled(self, element: Element) -> None:
        """A tab's panel opens with its name. A callout opens with its title, and is quoted if it is only prose."""
        callout = element.attr(CALLOUT)
        label = self._label(element.attr(TAB_NAME) or callout)
        if not label and callout is None:
            self._element(element)
            return
        self._end_paragraph()
        start, logged = len(self._blocks), len(self._log.blocks)
        if label:
            self._add(self._style.stressed("**", label))
        self._nesting += 1
        self._element(element)
        self._end_paragraph()
        self._nesting -= 1
        inner = self._blocks[start:]
        if len(inner) == bool(label):
            del self._blocks[start:], self._log.blocks[logged:]
        elif callout is not None and self._may_nest() and not element.select_one(_NOT_QUOTED):
            self._blocks[start:] = [self._style.quotation("\n\n".join(inner))]

    def _label(self, written: str | None) -> str:
        return collapse(self._style.words(written[:_MAX_LABEL_CHARS])) if written else ""

    def _may_nest(self) -> bool:
        return not self._flat and self._nesting < _MAX_NESTING

    def _list(self, element: Element) -> None:
        if self._nesting >= _MAX_NESTING:
            self._block(element)
            return
        self._nesting += 1
        self._blocks += as_list(element, self._item, flat=self._flat)
        self._nesting -= 1

    def _item(self, node: Node) -> list[str]:
        if node in self._left_out or (type(node) is Text and node.data.isspace()):
            return []
        if type(node) is Element and (link := self._lone_link(node)):
            self._log.blocks.append(link)
            return [link]
        outer, self._blocks = self._blocks, []
        if type(node) is Text:
            self._line.parts.append(self._style.words(node.data))
        elif type(node) is Element and node in self._noted:
            self._noted_element(node)
        elif type(node) is Element:
            self._element(node)
        self._end_paragraph()
        inner, self._blocks = self._blocks, outer
        return inner

    def _lone_link(self, item: Element) -> str:
        """A short cut for an item that is one plain link, of which an index has thousands. "" for any other."""
        children = item.children
        if len(children) != 1:
            children = tuple([child for child in children if type(child) is not Text or not child.data.isspace()])
        if len(children) != 1 or type(link := children[0]) is not Element or link.tag != "a" or item.tag != "li":
            return ""
        if len(link) != 1 or type(label := link[0]) is not Text or label in self._left_out or self._line.parts:
            return ""
        if self._flat or self._link or item in self._noted or link in self._noted or link in self._left_out:
            return ""
        text, url = self._style.words(label.data).strip(), self._addresses.of_link(link)
        return self._style.link(text, url) if text and url and text.isprintable() and "  " not in text else ""

    def _quotation(self, element: Element) -> None:
        if not self._may_nest():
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
        for caption in element:
            if type(caption) is Element and caption.tag == "caption":
                self._block(caption)
        if fits_a_grid(element):
            self._grid(element)
        else:
            self._records(element)

    def _grid(self, table: Element) -> None:
        grid = read_grid(table, self._cell)
        if not grid:
            return
        rows = [texts for _, texts in grid]
        block = self._style.table(rows, headed=has_header(table, rows))
        self._blocks.append(block)
        self._log.add_table(block, [row for row, _ in grid], table.select(TARGETS))

    def _cell(self, cell: Element) -> str:
        self._icons.clear()
        return self._one_line(cell, "; ") or " ".join(self._icons) or self._label(cell.attr(ICON_NAME))

    def _records(self, table: Element) -> None:
        """A table whose cells need several lines. Each value stands after the heading of its column."""
        first_row = table.select_one("tr")

        def read_cell(cell: Element) -> str:
            if cell.parent == first_row:
                return self._cell(cell).replace("**", "").rstrip(":")
            first = len(self._log.blocks)
            text = "\n\n".join(self._collect(cell)) or self._label(cell.attr(ICON_NAME))
            for target in self._noted.intersection((cell, cell.parent)):
                self._log.extend(target, first)
            return text

        rows = read_grid(table, read_cell)
        headings = rows.pop(0)[1] if rows and rows[0][0] == first_row else []
        for _, values in rows:
            pairs = zip_longest(headings, values, fillvalue="")
            self._blocks += [self._style.labelled(heading, value) for heading, value in pairs if value]

    def _listing(self, element: Element) -> None:
        if self._flat:
            self._code(element)
            self._end_paragraph()
        elif (text := element.text).strip():
            if len(element) > 1:
                self._log.add_targets_in(element)
            self._add(self._style.listing(text, element.attr("data-language") or ""))

    def _frame(self, element: Element) -> None:
        if url := self._addresses.absolute(frame_address(element)):
            self._end_paragraph()
            title = self._label(element.attr("title"))
            label = "Video" if is_video(element) else f"Embedded: {title}" if title else "Embedded page"
            self._add(self._style.frame(label, url))
