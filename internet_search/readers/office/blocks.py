"""Writes anydoc's model of a document as HTML, so that a document reads just as a web page with its content would."""

import re
from collections.abc import Iterator
from html import escape
from itertools import groupby

import anydoc

_LIST_TYPES = {"decimal": "1", "lower_alpha": "a", "upper_alpha": "A", "lower_roman": "i", "upper_roman": "I"}
# The marks around a paragraph's number or bullet, where a file gives it as it is shown.
LABEL_START, LABEL_END = "\ufdda\ufddb"
_LABEL = re.compile(f"{LABEL_START}([^{LABEL_START}{LABEL_END}]*+){LABEL_END}")
TAG = re.compile("<[^<>]*+>")


class HtmlWriter:
    def __init__(self, document: anydoc.Document) -> None:
        self._notes = document.notes
        self._note_numbers: dict[str, int] = {}

    def block(self, block: anydoc.Block) -> str:
        return _with_labels(self._block(block))

    def _block(self, block: anydoc.Block) -> str:
        match block.kind:
            case "heading":
                return f"<h{block.level}>{self.inlines(block.content, is_bold=True)}</h{block.level}>"
            case "list" if items := block.list:
                return self._list(items)
            case "table" if table := block.table:
                return self._table(table)
            case "block_quote":
                return f"<blockquote>{self.blocks(block.blocks or [])}</blockquote>"
            case "code_block":
                return f'<pre><code class="language-{escape(block.lang or "")}">{escape(block.text or "")}</code></pre>'
            case "math":
                return f'<math display="block" alttext="{escape(block.text or "")}"></math>'
        return f"<p>{self.inlines(block.content)}</p>"

    def blocks(self, blocks: list[anydoc.Block]) -> str:
        return "".join(map(self.block, blocks))

    def notes(self) -> Iterator[str]:
        """Writes the footnotes. Call it after the text is written, which numbers them in order of reference."""
        for note in sorted(self._notes, key=lambda note: self._note_number(note.id)):
            body = self.blocks(note.blocks)
            yield f"<p>[^{self._note_number(note.id)}]: {body.removeprefix('<p>')}"

    def inlines(self, inlines: list[anydoc.Inline] | None, *, is_bold: bool = False) -> str:
        """Pass `is_bold` for a heading or a header cell, where bold text needs no mark."""
        return "".join([self._inline(inline, is_bold) for inline in inlines or ()])

    def _inline(self, inline: anydoc.Inline, is_bold: bool) -> str:
        match inline.kind:
            case "link" if (target := inline.target) and target.kind != "anchor":
                return f'<a href="{escape(target.value)}">{self.inlines(inline.content, is_bold=is_bold)}</a>'
            case "link":
                return self.inlines(inline.content, is_bold=is_bold)
            case "image":
                return f" [Image: {escape(inline.alt)}] " if inline.alt else ""
            case "note_ref":
                return f"[^{self._note_number(inline.note_id or '')}]"
            case "line_break":
                return "<br>"
            case "math":
                return f'<math alttext="{escape(inline.text or "")}"></math>'
            case "checkbox":
                return "[x] " if inline.checked else "[ ] "
        return _styled(escape(inline.text or ""), inline.style, is_bold)

    def _list(self, items: anydoc.List) -> str:
        labelled = [self._item(item) for item in items.items]
        if items.marker in _LIST_TYPES and not any(label for label, _ in labelled):
            content = "".join(f"<li>{body}</li>" for _, body in labelled)
            return f'<ol type="{_LIST_TYPES[items.marker]}" start="{items.start}">{content}</ol>'
        html = ""
        for offset, same in groupby(enumerate(labelled), _offset):
            run = list(same)
            if offset is None:
                # A number such as "2.1(a)" fits no Markdown list, so it becomes part of its item's text.
                content = "".join(f"<li><p>{label} {body.removeprefix('<p>')}</li>" for _, (label, body) in run)
                html += f"<ul>{content}</ul>"
            else:
                html += f'<ol start="{run[0][0] + offset}">{"".join(f"<li>{body}</li>" for _, (_, body) in run)}</ol>'
        return html

    def _item(self, item: anydoc.ListItem) -> tuple[str, str]:
        first = "".join(map(self._block, item.blocks[:1]))
        label = _label(found) if (found := _LABEL.search(first)) else escape(item.marker_label or "")
        return label, _LABEL.sub("", first) + self.blocks(item.blocks[1:])

    def _table(self, table: anydoc.Table) -> str:
        rows = [[cell for slot in row if (cell := slot.cell)] for row in table.grid]
        is_frame = max(map(len, rows), default=0) == 1 and any(b.table for row in rows for c in row for b in c.blocks)
        if table.kind == "layout" or is_frame:
            return "".join(self.blocks(cell.blocks) for row in rows for cell in row)
        # Few authors mark the header row as such, so the first row is taken for it.
        header_rows = max(table.header_rows, 1)
        lines = ("".join(self._cell(cell, index < header_rows) for cell in row) for index, row in enumerate(rows))
        return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"

    def _cell(self, cell: anydoc.Cell, is_header: bool) -> str:
        blocks, tag = cell.blocks, "th" if is_header else "td"
        is_one_line = len(blocks) == 1 and blocks[0].kind == "paragraph"
        content = self.inlines(blocks[0].content, is_bold=is_header) if is_one_line else self._in_a_cell(blocks)
        spans = f' colspan="{cell.col_span}" rowspan="{cell.row_span}"' if cell.col_span * cell.row_span > 1 else ""
        return f"<{tag}{spans}>{content}</{tag}>"

    def _in_a_cell(self, blocks: list[anydoc.Block]) -> str:
        """Markdown cannot nest tables, so each row of an inner table becomes a paragraph."""
        return "".join(self._as_paragraphs(block.table) if block.table else self.block(block) for block in blocks)

    def _as_paragraphs(self, table: anydoc.Table) -> str:
        rows = ([self._in_a_cell(slot.cell.blocks) for slot in row if slot.cell] for row in table.grid)
        lines = (" / ".join(cell.removeprefix("<p>").removesuffix("</p>") for cell in row) for row in rows)
        return "".join(f"<p>{line.rstrip(' /') if line.endswith(' / ') else line}</p>" for line in lines)

    def _note_number(self, note_id: str) -> int:
        return self._note_numbers.setdefault(note_id, len(self._note_numbers) + 1)


def table_html(rows: list[list[str]]) -> str:
    """The cells are HTML, and the first row is the header."""
    lines = ("".join(f"<td>{cell}" if index else f"<th>{cell}" for cell in row) for index, row in enumerate(rows))
    return f"<table><tr>{'<tr>'.join(lines)}</table>" if rows else ""


def _with_labels(html: str) -> str:
    """Outside a list, as in a heading or a cell, a number is part of the text."""
    return _LABEL.sub(lambda found: f"{_label(found)} ".lstrip(), html)


def _label(found: re.Match[str]) -> str:
    """A bullet is no label."""
    label = TAG.sub("", found[1]).strip()
    return label if label != "o" and any(map(str.isalnum, label)) else ""


def _offset(item: tuple[int, tuple[str, str]]) -> int | None:
    """How far an item's plain number is from its index. It is the same for the items that count on from each other."""
    index, (label, _) = item
    return int(label[:-1]) - index if re.fullmatch(r"[1-9]\d{0,8}\.", label) else None


def _styled(text: str, style: anydoc.Style | None, is_bold: bool) -> str:
    if style:
        for tag, applies in {
            "code": style.code,
            "i": style.italic,
            "b": style.bold and not is_bold,
            "del": style.strike,
        }.items():
            text = f"<{tag}>{text}</{tag}>" if applies else text
    return text
