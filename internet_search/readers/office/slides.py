"""Gives each slide a numbered heading, and labels the speaker's notes.

anydoc returns a presentation as one list of blocks, where a slide without a title looks like part of the one before.
So before the conversion we put a mark at the start of each slide.
"""

import re
from collections.abc import Iterator

import anydoc

from internet_search.readers.office.blocks import HtmlWriter

_MARK = "\ufdd3"
_PPTX_SHAPE = f"<p:sp><p:txBody><a:p><a:r><a:t>{_MARK}</a:t></a:r></a:p></p:txBody></p:sp>"
# A title, because anydoc moves a slide's titles before its other text.
_ODP_FRAME = (
    f'<draw:frame presentation:class="title"><draw:text-box><text:p>{_MARK}</text:p></draw:text-box></draw:frame>'
)
_ODP_PAGE = re.compile(r"<draw:page\s[^>]*+(?<!/)>")
_ODP_PAGE_NUMBER = re.compile(r"<text:page-number>&lt;[^<]*+</text:page-number>")


def mark_pptx_slide(part: str) -> str:
    return part.replace("<p:spTree>", f"<p:spTree>{_PPTX_SHAPE}", 1) if "<p:sld " in part else part


def mark_odp_slides(part: str) -> str:
    return _ODP_PAGE.sub(rf"\g<0>{_ODP_FRAME}", _ODP_PAGE_NUMBER.sub("", part))


def slides_as_html(blocks: list[anydoc.Block], writer: HtmlWriter) -> Iterator[str]:
    """The slides of a .ppt file get their titles but no numbers, because that binary format cannot be given marks."""
    slides: list[list[anydoc.Block]] = [[]]
    for block in blocks:
        if any(inline.text == _MARK for inline in block.content or ()):
            slides.append([])
        else:
            slides[-1].append(block)
    yield from (_content(block, writer) for block in slides[0])
    for number, slide in enumerate(slides[1:], start=1):
        title = next((block for block in slide if block.kind == "heading"), None)
        words = writer.inlines(title.content, is_bold=True).replace("<br>", " ") if title else ""
        yield f"<h2>Slide {number}: {words}</h2>" if words else f"<h2>Slide {number}</h2>"
        yield _with_lists_joined("".join(_content(block, writer) for block in slide if block is not title))


def _with_lists_joined(markup: str) -> str:
    """Impress starts a new list for an indented item, inside an item that has no text."""
    return markup.replace("</li></ul><ul><li><p> <ul>", "<ul>")


def _content(block: anydoc.Block, writer: HtmlWriter) -> str:
    if block.kind != "block_quote":
        return writer.block(block)
    # In a .ppt file, the place for the page number holds an asterisk.
    notes = writer.blocks(block.blocks or []).removesuffix("<p>*</p>")
    return f"<blockquote><p>Speaker's notes:</p>{notes}</blockquote>" if notes else ""
