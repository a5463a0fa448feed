"""Rewrites a .pptx file so that anydoc reads it as PowerPoint shows it."""

import re
from collections.abc import Iterator
from functools import cache, partial
from html import escape, unescape

from internet_search.readers.loose_xml import XmlElement, parse_xml
from internet_search.readers.office.drawingml import paragraphs
from internet_search.readers.office.fonts import drawingml_font
from internet_search.readers.office.ledger import Ledger, signed
from internet_search.readers.office.package import Package
from internet_search.readers.office.slides import SLIDE_MARK, Box, reordered, slide_mark
from internet_search.readers.symbols import private_use_in_unicode

_MARK_SHAPE = "<p:sp><p:txBody><a:p><a:r><a:t>{}</a:t></a:r></a:p></p:txBody></p:sp>"
_SHAPE = re.compile(r"<p:sp[\s>](?:[^<]++|<(?!/?p:sp[\s>]))*+</p:sp>")
_HIDDEN_SHAPE = re.compile(r'<p:cNvPr\s[^<>]*?hidden="(?:1|true)"')
_MARGIN = re.compile(r'<p:ph\s[^<>]*?type="(?:(ftr|hdr)|dt|sldNum|sldImg)"')
_TOKEN = re.compile(
    r"(?P<run><a:(?:r|fld)[\s>](?:[^<]++|<(?!a:t[\s>]|/a:(?:r|fld)>))*+<a:t(?:\s[^<>]*+)?(?<!/)>)(?P<text>[^<]*+)"
    r"|(?P<end></a:p>)|(?P<space><a:br\b)"
    # Neither what old programs show in place of a formula nor a cell that another covers is read.
    r'|<mc:Fallback\b.*?(?:</mc:Fallback>|\Z)|<a:tc\s[^<>]*?[hv]Merge="(?:1|true)"[^<>]*+(?<!/)>.*?(?:</a:tc>|\Z)',
    re.DOTALL,
)
_RUN_PROPERTIES = re.compile(r'\s(baseline|strike)="([^"]*+)"')
_TYPEFACE = re.compile(r'<a:(latin|sym)\s[^<>]*?typeface="([^"]*+)"')


def rewrite_slides(package: Package, ledger: Ledger) -> dict[str, str]:
    """Returns the parts that have changed."""
    main = package.main_part() or "ppt/presentation.xml"
    related = package.relationships(main)
    authors = {
        author.get("id"): author.get("name", "")
        for kind, target in related.values()
        if kind in ("commentAuthors", "authors")
        for author in package.tree(target)
    }
    places, parts = cache(partial(_read_layout, package, ledger)), {}
    for number, entry in enumerate(package.xml(main).descendants("p:sldid"), start=1):
        if not (slide := related.get(entry.attributes.get("r:id", ""))) or slide.target not in package:
            package.has_damaged_parts = True
            continue
        own = dict(package.relationships(slide.target).values())
        part = _arranged(package.text(slide.target), number, places(own.get("slideLayout", "")))
        parts[slide.target] = _as_shown(part, ledger)
        if notes := own.get("notesSlide"):
            parts[notes] = _as_shown(package.text(notes), ledger)
        for author, text in _comments(package, own.get("comments", "")):
            ledger.comments.append(escape(f"Slide {number}, {signed(authors.get(author, ''), text)}"))
    return parts


def _arranged(part: str, number: int, places: dict[str, Box]) -> str:
    def box_of(shape: XmlElement) -> Box | None:
        return _own_box(shape) or next(filter(None, map(places.get, _placeholder_keys(shape))), None)

    for slide in parse_xml(part).children:
        mark = _MARK_SHAPE.format(slide_mark(number, slide.attributes.get("show") in ("0", "false")))
        for tree in slide.descendants("p:sptree"):
            return part[: tree.start] + mark + reordered(tree, "p:grpsp", box_of) + part[tree.end :]
    return part


def _read_layout(package: Package, ledger: Ledger, name: str) -> dict[str, Box]:
    """Returns where a layout and its master put their placeholders. Their other text counts as a page's margin."""
    places: dict[str, Box] = {}
    for part in (dict(package.relationships(name).values()).get("slideMaster", ""), name) if name else ():
        for shape in package.xml(part).descendants("p:sp"):
            keys = _placeholder_keys(shape)
            if not keys:
                ledger.margins += _lines(shape.markup)
            elif box := _own_box(shape) or places.get(keys[-1]):
                places |= dict.fromkeys(keys, box)
    return places


def _placeholder_keys(shape: XmlElement) -> list[str]:
    """A placeholder is known by its index, or else by its type."""
    for found in shape.children[0].descendants("p:ph") if shape.children else ():
        return [key for key in (found.attributes.get("idx"), found.attributes.get("type", "body")) if key]
    return []


def _own_box(shape: XmlElement) -> Box | None:
    for frame in shape.descendants("a:xfrm", "p:xfrm"):
        values = {name: value for child in frame.all("a:off", "a:ext") for name, value in child.attributes.items()}
        numbers = [values.get(name, "") for name in ("x", "y", "cx", "cy")]
        return Box(*map(float, numbers)) if all(number.lstrip("-").isdecimal() for number in numbers) else None
    return None


def _as_shown(part: str, ledger: Ledger) -> str:
    def shown_shape(shape: re.Match[str]) -> str:
        if (margin := _MARGIN.search(shape[0])) and margin[1]:
            ledger.margins += _lines(shape[0])
        return "" if margin or _HIDDEN_SHAPE.search(shape[0]) else shape[0]

    return _TOKEN.sub(partial(_token, ledger), _SHAPE.sub(shown_shape, part))


def _token(ledger: Ledger, token: re.Match[str]) -> str:
    if token["end"]:
        ledger.break_paragraph()
    elif token["space"]:
        ledger.track(" ")
    elif (run := token["run"]) and not token["text"].startswith(SLIDE_MARK):
        typefaces = dict(_TYPEFACE.findall(run))
        # anydoc itself knows struck text.
        font = drawingml_font(dict(_RUN_PROPERTIES.findall(run)), typefaces.get("latin", ""))._replace(is_struck=False)
        text = private_use_in_unicode(unescape(token["text"]), typefaces.get("sym", ""))
        return run + ledger.track(escape(font.marked(text)))
    return token[0]


def _lines(shape: str) -> list[str]:
    own = Ledger()
    _TOKEN.sub(partial(_token, own), shape)
    return own.lines()


def _comments(package: Package, name: str) -> Iterator[tuple[str | None, str]]:
    """Yields the author's id and the text of each comment and reply, in the old form or the new."""
    for comment in package.tree(name):
        for one in (comment, *comment.iterfind("{*}replyLst/*")):
            rich = (line for body in one.iterfind("{*}txBody") for line in paragraphs(body))
            yield one.get("authorId"), one.findtext("{*}text") or " ".join(rich)
