"""Rewrites an .odt or .odp file so that anydoc reads it as it is shown."""

import re
from html import escape, unescape
from itertools import count
from typing import NamedTuple

from internet_search.readers.loose_xml import XmlElement, parse_xml
from internet_search.readers.office.fields import field_text
from internet_search.readers.office.fonts import PLAIN, Font
from internet_search.readers.office.ledger import Ledger, signed
from internet_search.readers.office.package import Package, attribute, part_name
from internet_search.readers.office.slides import SLIDE_MARK, Box, reordered, slide_mark
from internet_search.readers.symbols import symbol_font

_STYLE = re.compile(r"<style:style(\s[^<>]*+)(?<!/)>((?:[^<]++|<(?!/?style:style[\s>]))*+)")
_PROPERTY = re.compile(r'\s(?:style|text|presentation|fo):([\w-]++)="([^"]*+)"')
_TOKEN = re.compile(r"<(?P<closes>/)?(?P<name>[\w:.-]++)(?P<attributes>[^<>]*+)>|(?<=>)(?P<text>[^<]++)")
_MARGIN = re.compile(
    r"<style:((?:header|footer)(?:-left|-first)?)(?:\s[^<>]*+)?(?<!/)>.*?(?:</style:\1>|\Z)", re.DOTALL
)
_FOOTER = re.compile(r"<presentation:(?:header|footer)-decl\s[^<>]*+>([^<]*+)")
_COMMENT = re.compile(r"<(office(?:ooo)?):annotation(?:\s[^<>]*+)?(?<!/)>.*?(?:</\1:annotation>|\Z)", re.DOTALL)
_PAGE = re.compile(r"<draw:page\s[^<>]*+(?<!/)>.*?(?:</draw:page>|\Z)", re.DOTALL)
# A title, because anydoc moves a slide's titles before its other text.
_MARK_FRAME = '<draw:frame presentation:class="title"><draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame>'
# An embedded object, with the picture that stands in for it.
_OBJECT = re.compile(
    r'<draw:object\s[^<>]*?xlink:href="([^"]*+)"[^<>]*+>(?:\s*+(?:<loext:p/>\s*+)?</draw:object>)?'
    r"(?:\s*+<draw:image\s[^<>]*?/>)?"
)
_FORM_FIELD = re.compile(
    r"<field:fieldmark(\s[^<>]*+)(?:(?<=/)>|>(?:\s*+<field:param\s[^<>]*+>)*+\s*+</field:fieldmark>)"
)
_PARAMETER = re.compile(r'field:name="([^"]*+)" field:value="([^"]*+)"')
_DELETION = re.compile(r'text:id="([^"]*+)"\s*+>\s*+<text:deletion')
_PARAGRAPHS = ("text:p", "text:h")
_SPACES = ("text:s", "text:tab", "text:line-break")
# Elements whose text is not shown, or that anydoc writes in its own way.
_UNSHOWN = ("text:tracked-changes", "text:note-citation", "text:ruby-text", "text:number", "text:script")
_UNTRACKED = ("svg:title", "svg:desc", "office:binary-data", "draw:object", "office:forms")
_HIDES = re.compile(r'text:(?:display="none"|is-hidden="true")|presentation:class="(?:page-number|date-time)"')
# anydoc reads the entries of only some kinds of index.
_OTHER_INDEX = re.compile(r"(</?text:)(?:table|object|user)-index(?=[\s>])")
# Text that is moved by only a few hundredths of its size is being lined up.
_SCRIPT = re.compile(r"(?P<subscript>sub|-(?:[89]|\d\d))|(?P<superscript>super|\d\d)")
_POINTS = {"cm": 28.35, "mm": 2.835, "in": 72, "pt": 1, "pc": 12, "px": 0.75}
_MAX_STYLE_DEPTH = 20


def rewrite_open_document(package: Package, ledger: Ledger) -> dict[str, str]:
    """Returns the parts that have changed."""
    content, common = package.text("content.xml"), package.text("styles.xml")
    styles = _styles(common + content)

    def lines(markup: str, styles: dict[str, dict[str, str]] = styles) -> list[str]:
        own = Ledger()
        _Rewriter(styles, own).rewrite(markup)
        return own.lines()

    def remove_comments(markup: str, place: str = "") -> str:
        """anydoc would put their authors and text in the middle of a sentence."""
        for comment in _COMMENT.finditer(markup):
            author = next(parse_xml(comment[0]).descendants("dc:creator"), None)
            ledger.comments.append(place + signed(author.markup if author else "", " ".join(lines(comment[0]))))
        return _COMMENT.sub("", markup)

    def arranged(found: re.Match[str]) -> str:
        number = next(numbers)
        page = parse_xml(remove_comments(found[0], f"Slide {number}, ")).children[0]
        is_hidden = styles.get(page.attributes.get("draw:style-name", ""), {}).get("visibility") == "hidden"
        mark = _MARK_FRAME.format(slide_mark(number, is_hidden))
        return f"{page.document[: page.start]}{mark}{reordered(page, 'draw:g', _box)}</draw:page>"

    numbers, margin_styles = count(1), _styles(common)
    ledger.margins += [line for margin in _MARGIN.finditer(common) for line in lines(margin[0], margin_styles)]
    ledger.margins += _FOOTER.findall(content)
    content = _FORM_FIELD.sub(_form_text, content)
    content = _OTHER_INDEX.sub(r"\1illustration-index", _with_charts_as_tables(content, package))
    return {"content.xml": _Rewriter(styles, ledger).rewrite(remove_comments(_PAGE.sub(arranged, content)))}


def odf_font(properties: dict[str, str]) -> Font:
    """`properties` are those of a style, without their prefixes."""
    position = _SCRIPT.match(properties.get("text-position", ""))
    return Font(
        symbol_font(re.sub(r"(?<=[a-z])\d+$", "", properties.get("font-name", properties.get("font-family", "")))),
        position.lastgroup or "" if position else "",
        is_struck=any(properties.get(f"text-line-through-{key}", "none") != "none" for key in ("style", "type")),
        is_hidden=properties.get("display") == "none",
    )


def _styles(markup: str) -> dict[str, dict[str, str]]:
    """The properties of each style, with those that it inherits."""
    own = {
        attribute("style:name", tag): dict(_PROPERTY.findall(tag + content)) for tag, content in _STYLE.findall(markup)
    }

    def inherited(name: str, depth: int) -> dict[str, str]:
        parent = own[name].get("parent-style-name", "")
        return (inherited(parent, depth - 1) if depth and parent in own else {}) | own[name]

    return {name: inherited(name, _MAX_STYLE_DEPTH) for name in own}


class _Open(NamedTuple):
    name: str
    font: Font
    # Whether it is inside a paragraph whose text must come out.
    is_tracked: bool


class _Rewriter:
    def __init__(self, styles: dict[str, dict[str, str]], ledger: Ledger) -> None:
        # anydoc itself knows struck text.
        self._fonts = {name: odf_font(properties)._replace(is_struck=False) for name, properties in styles.items()}
        self._ledger = ledger
        self._stack = [_Open("", PLAIN, is_tracked=False)]
        self._deletions: set[str] = set()
        self._is_deleted = False

    def rewrite(self, part: str) -> str:
        self._deletions = set(_DELETION.findall(part))
        return _TOKEN.sub(self._token, part)

    def _token(self, found: re.Match[str]) -> str:
        name, attributes = found["name"], found["attributes"]
        if not name or name in _SPACES:
            return self._text(found[0]) if not name else found[0] if self._text(" ") else ""
        parent = self._stack[max(len(self._stack) - 2, 0) if found["closes"] else -1].name
        if found["closes"]:
            del self._stack[max(len(self._stack) - 1, 1) :]
        elif not attributes.endswith("/"):
            self._open(name, attributes)
        elif name.startswith("text:change-") and attribute("text:change-id", attributes) in self._deletions:
            self._is_deleted = name == "text:change-start"
        if parent == "office:text" and name.startswith("draw:") and not attributes.endswith("/"):
            # anydoc finds a frame only inside a paragraph, and this one is anchored to the page.
            return f"{found[0]}</text:p>" if found["closes"] else f"<text:p>{found[0]}"
        if name not in _PARAGRAPHS:
            return found[0]
        self._ledger.break_paragraph()
        # anydoc writes a shape's paragraphs into the one that holds the shape.
        return f"{found[0]} " if found["closes"] else f" {found[0]}"

    def _open(self, name: str, attributes: str) -> None:
        _, font, is_tracked = self._stack[-1]
        own = self._fonts.get(attribute("text:style-name", attributes), PLAIN)
        is_hidden = font.is_hidden or own.is_hidden or name in _UNSHOWN or bool(_HIDES.search(attributes))
        outer = PLAIN if name in _PARAGRAPHS else font
        inner = Font(own.symbols or outer.symbols, own.alignment or outer.alignment, is_hidden=is_hidden)
        self._stack.append(_Open(name, inner, name in _PARAGRAPHS or (is_tracked and name not in _UNTRACKED)))

    def _text(self, text: str) -> str:
        _, font, is_tracked = self._stack[-1]
        if self._is_deleted:
            return ""
        if font != PLAIN:
            text = escape(font.marked(unescape(text)))
        return self._ledger.track(text) if is_tracked and not text.startswith(SLIDE_MARK) else text


def _form_text(field: re.Match[str]) -> str:
    parameters = _PARAMETER.findall(field[0])
    values = dict(parameters)
    choice = values.get("Checkbox_Checked") == "true" or int(values.get("Dropdown_Selected") or 0)
    return field_text(field[1], choice, [value for name, value in parameters if name == "Dropdown_ListEntry"])


def _box(shape: XmlElement) -> Box | None:
    """A group has no place of its own, and takes that of its first shape."""
    sizes = [
        re.fullmatch(r"(-?\d*\.?\d+)(\w\w)", shape.attributes.get(f"svg:{n}", ""))
        for n in ("x", "y", "width", "height")
    ]
    if len(points := [float(size[1]) * _POINTS.get(size[2], 1) for size in sizes if size]) == len(sizes):
        return Box(*points)
    return next(filter(None, map(_box, shape.children)), None) if shape.name == "draw:g" else None


def _with_charts_as_tables(part: str, package: Package) -> str:
    """A chart is a document of its own inside the file, with a table of its values. anydoc leaves it out."""

    def as_table(found: re.Match[str]) -> str:
        name = part_name(f"{unescape(found[1])}/content.xml", "")
        if "<chart:chart" not in (embedded := package.text(name)):
            return found[0]
        chart = parse_xml(embedded)
        titles = "".join(title.markup for title in chart.descendants("chart:title", "chart:subtitle"))
        tables = "".join(_chart_table(chart, table) for table in chart.descendants("table:table"))
        return f"<draw:text-box>{titles}{tables}</draw:text-box>"

    return _OBJECT.sub(as_table, part)


def _chart_table(chart: XmlElement, table: XmlElement) -> str:
    """The X values of a scatter chart are a column like any other, under a name that is never shown."""
    addresses = (domain.attributes.get("table:cell-range-address", "") for domain in chart.descendants("chart:domain"))
    x_columns = {ord(found[1]) - ord("A") for address in addresses if (found := re.search(r"\$([A-Z])\$", address))}
    rows = [
        [cell.markup.replace(">NaN<", "><") for cell in row.children] for row in table.descendants("table:table-row")
    ]
    rows[:1] = [["<text:p>X</text:p>" if at in x_columns else cell for at, cell in enumerate(row)] for row in rows[:1]]
    lines = ("".join(f"<table:table-cell>{cell}</table:table-cell>" for cell in row) for row in rows)
    return f"<table:table>{''.join(f'<table:table-row>{line}</table:table-row>' for line in lines)}</table:table>"
