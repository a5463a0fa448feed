"""HTML to a document."""

from internet_search.pages.decoding import parse_html
from internet_search.pages.document import Document, Source
from internet_search.pages.headings import markdown_headings
from internet_search.pages.html.obstacles import refuse_bot_wall
from internet_search.text import one_line


def read_html(source: Source, *, view: str, format: str) -> Document:
    refuse_bot_wall(source)
    tree = parse_html(source)
    title = tree.select_one("title")
    name = one_line(title.text, 200) if title else ""
    refresh = tree.meta_refresh(source.url)
    tree.resolve_links(tree.base_url(source.url))
    tree.remove("head, script, style, [hidden]" + (", nav, footer, aside" if view == "main" else ""))
    text = tree.to_markdown() if format == "markdown" else tree.to_text()
    return Document(
        text=text,
        title=name,
        headings=markdown_headings(text) if format == "markdown" else (),
        redirect=refresh[1] if refresh and refresh[1] != source.url else None,
    )
