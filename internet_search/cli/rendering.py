"""Renders Markdown on a terminal. Left to itself, rich would drop or change some of what a page says."""

from typing import ClassVar, Self

from markdown_it import MarkdownIt
from markdown_it.token import Token
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import ListItem, Markdown, MarkdownElement, TableElement
from rich.table import Table

from internet_search.core.text import printable


def render_markdown(text: str) -> None:
    Console().print(_WholeMarkdown(text))


class _FoldedTable(TableElement):
    """Breaks a long cell across lines, where rich would cut it."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            for column in table.columns if isinstance(table, Table) else ():
                column.overflow = "fold"
            yield table


class _ItemWithItsOwnNumber(ListItem):
    """rich would count upwards even in a list that counts down."""

    written_number = 0

    @classmethod
    def create(cls, markdown: Markdown, token: Token) -> Self:
        item = cls()
        item.written_number = int(token.info or 0)
        return item

    def render_number(self, console: Console, options: ConsoleOptions, number: int, last_number: int) -> RenderResult:
        return super().render_number(console, options, self.written_number, max(last_number, self.written_number))


class _WholeMarkdown(Markdown):
    elements: ClassVar[dict[str, type[MarkdownElement]]] = Markdown.elements | {
        "table_open": _FoldedTable,
        "list_item_open": _ItemWithItsOwnNumber,
    }

    def __init__(self, text: str) -> None:
        # A link's target is printed beside it, so that its text cannot hide where it leads.
        super().__init__("", hyperlinks=False)
        # rich shows no HTML tags and no link definitions, so the parser must leave them as text.
        parser = MarkdownIt(options_update={"html": False}).enable(["table", "strikethrough"]).disable("reference")
        self.parsed = parser.parse(text)
        for token in (child for block in self.parsed for child in block.children or ()):
            # The parser has decoded character references, which may stand for control characters.
            token.content = printable(token.content)
            if token.type == "softbreak":
                token.type = "hardbreak"
