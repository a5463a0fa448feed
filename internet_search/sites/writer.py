"""Writes a thread as a document, with a section for each post."""

import re
from dataclasses import replace

from internet_search.core.document import Anchor, Document
from internet_search.core.markdown import Span, fenced_blocks
from internet_search.core.text import one_line, printable
from internet_search.readers.builder import DocumentBuilder
from internet_search.readers.embedded_html import read_embedded_html
from internet_search.readers.headings import markdown_headings
from internet_search.sites.thread import Post, Thread

_HASHES = re.compile(r"[^#\n]{0,16}(#{1,6})[ \t]")
# Only a comment that begins a line is certain not to be inline code.
_HTML_COMMENT = re.compile(r"^ {0,3}<!--(?:(?!<!--).)*?-->[ \t]*\n*", re.MULTILINE | re.DOTALL)
_FENCE = re.compile(r"(?P<margin>[^`~]*+)(?P<marks>`+|~+)")


def write_thread(thread: Thread, format: str) -> Document:
    builder = DocumentBuilder(format)
    builder.heading(1, thread.title)
    starts: list[int] = []
    for post in thread.posts:
        starts.append(builder.length if starts else 0)
        builder.heading(post.level, post.heading)
        builder.paragraph(one_line(post.details))
        builder.code(post.diff, "diff")
        body = read_embedded_html(post.body, thread.url, format) if post.is_html else _markdown(post.body)
        has_hashes = format == "markdown" or not post.is_html
        builder.add_document(_nested(body, post.level if len(thread.posts) > 1 else 0, has_hashes))
    anchors = _post_anchors(thread.posts, starts, builder.length - len("\n\n"))
    builder.paragraph(one_line(thread.credit))
    document = builder.document()
    return replace(
        document,
        author=thread.author and one_line(thread.author),
        published=thread.published,
        anchors=(*anchors, *document.anchors),
        warnings=(*map(one_line, thread.warnings), *document.warnings),
    )


def _markdown(source: str) -> Document:
    """Drops the comments of issue templates, which readers of the page do not see, and closes an open code block."""
    source = printable(re.sub(r"\r\n?", "\n", source)).rstrip()
    text, start = "", 0
    # The line feed lets a block that is closed on the last line end before the text does.
    for block in fenced_blocks(f"{source}\n", Span(0, len(source) + 1)):
        text += _HTML_COMMENT.sub("", source[start : block.start]) + source[block.start : block.end]
        start = block.end
        if block.end > len(source) and (fence := _FENCE.match(source, block.start)):
            text += "\n" + re.sub(r"[^>\t]", " ", fence["margin"]) + fence["marks"]
    text = (text + _HTML_COMMENT.sub("", source[start:])).strip("\n")
    return Document(text, headings=markdown_headings(text))


def _nested(body: Document, post_level: int, has_hashes: bool) -> Document:
    """Moves a post's headings below its own, so that none of them can pass for another post."""
    shift = post_level + 1 - min((heading.level for heading in body.headings), default=post_level + 1)
    if shift <= 0:
        return body
    pieces, headings, position, growth = [], [], 0, 0
    for heading in body.headings:
        level = min(heading.level + shift, 6)
        headings.append(heading._replace(level=level, start=heading.start + growth))
        if has_hashes and (hashes := _HASHES.match(body.text, heading.start)):
            pieces += [body.text[position : hashes.start(1)], "#" * level]
            position = hashes.end(1)
            growth += level - len(hashes[1])
    return replace(body, text="".join([*pieces, body.text[position:]]), headings=tuple(headings))


def _post_anchors(posts: tuple[Post, ...], starts: list[int], end: int) -> list[Anchor]:
    ends = [*starts[1:], end]
    return [Anchor(name, *span) for post, *span in zip(posts, starts, ends, strict=True) for name in post.fragments]
