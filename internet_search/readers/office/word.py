"""Rewrites a .docx file so that anydoc reads it as Word shows it."""

import email
import email.policy
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from html import escape, unescape

from internet_search.core.document import Source
from internet_search.readers.decoding import parse_html
from internet_search.readers.office.fields import field_text
from internet_search.readers.office.fonts import PLAIN, Font
from internet_search.readers.office.ledger import Ledger, signed
from internet_search.readers.office.package import Package, Relationship, attribute
from internet_search.readers.plaintext import text_of
from internet_search.readers.symbols import in_unicode, symbol_font

_UNREAD_PART = "A file that was inserted into this document was left out."


def _element(name: str) -> str:
    """A pattern for an element that has content, and that holds no other of its name."""
    return rf"<w:{name}(?:\s[^<>]*+)?(?<!/)>(?:[^<]++|<(?!/?w:{name}[\s>]))*+</w:{name}>"


# What a tracked change replaced, and a content control's frame, in which anydoc finds no table rows.
_UNWANTED = re.compile(
    "|".join([*map(_element, ("rPrChange", "pPrChange", "moveFrom", "sdtPr", "sdtEndPr")), r"</?w:sdt(?:Content)?>"])
)
_SEPARATOR_NOTE = re.compile(r'(<w:(foot|end)note\s[^<>]*?w:type="(?!normal)[^<>]*+(?<!/)>).*?(?=</w:\2note>|\Z)', re.S)
# A word with its pronunciation is a run that holds two lists of runs. Only the word is kept.
_RUBY_START = re.compile(r"<w:ruby>(?:[^<]++|<(?!w:ruby(?:Base)?>))*+<w:rubyBase>")
_RUBY_END = re.compile(r"</w:rubyBase>\s*</w:ruby>")
_WORD_ART = re.compile(r'<v:textpath\s[^<>]*?string="([^"]++)"[^<>]*?/>')
_LINK = re.compile(r"<w:hyperlink(?=[^<>]*?r:id=)(?=[^<>]*?w:anchor=)([^<>]*+)(?<!/)>(.*?)(?:</w:hyperlink>|\Z)", re.S)
_SIMPLE_FIELD = re.compile(r"<w:fldSimple(\s[^<>]*?)(?:/>|>\s*</w:fldSimple>)")
_INSERTED_PART = re.compile(rf"<w:altChunk\s[^<>]*?/>|{_element('altChunk')}")
_TOKEN = re.compile(
    r"<w:t(?:\s[^<>]*+)?(?<!/)>(?P<text>[^<]*+)</w:t>"
    r"|(?P<run><w:r(?:\s[^<>]*+)?(?<!/)>\s*+(?:<w:rPr>(?P<formatting>(?:[^<]++|<(?!/?w:rPr>))*+))?)"
    r"|(?P<paragraph><w:p(?:\s[^<>]*+)?(?<!/)>\s*+(?P<properties><w:pPr>(?:[^<]++|<(?!/?w:pPr>))*+)?)"
    rf"|(?P<field><w:fldChar\s[^<>]*?/>|{_element('fldChar')})"
    r"|<w:instrText[^<>]*+(?<!/)>(?P<instruction>[^<]*+)"
    r"|(?P<character><w:(?:sym|noBreakHyphen)\b[^<>]*?/>)|(?P<space><w:(?:p?tab|br|cr)\b)|(?P<end></w:p>)"
)
_LIST, _DEFINITION, _LEVEL, _STYLE, _COMMENT = (
    re.compile(_element(name)) for name in ("num", "abstractNum", "lvl", "style", "comment")
)
_NUMBERING = re.compile(_element("numPr"))
_SHIFT = re.compile(r'<w:position w:val="(-?\d{1,4})')
_MAX_STYLE_DEPTH = 20
_OFF = ("0", "false", "off")


def rewrite_word(package: Package, ledger: Ledger) -> dict[str, str]:
    """Returns the parts that have changed."""
    main = package.main_part() or "word/document.xml"
    related = [part for part in package.relationships(main).values() if part.target in package]
    by_kind = dict(related)
    styles = _Styles(*(package.text(by_kind.get(kind, f"word/{kind}.xml")) for kind in ("styles", "numbering")))

    def lines(part: str) -> list[str]:
        own = Ledger()
        _Rewriter(styles, own).rewrite(part)
        return own.lines()

    for name in dict.fromkeys(target for kind, target in related if kind in ("header", "footer")):
        ledger.margins += lines(package.text(name))
    for comment in _COMMENT.findall(package.text(by_kind.get("comments", ""))):
        ledger.comments.append(signed(attribute("w:author", comment), " ".join(lines(comment))))
    return {
        name: _Rewriter(styles, ledger).rewrite(_with_references(package, name, ledger))
        for name in (main, by_kind.get("footnotes"), by_kind.get("endnotes"))
        if name
    }


class _Styles:
    def __init__(self, styles: str, numbering: str) -> None:
        self._styles = {attribute("w:styleId", style): style for style in _STYLE.findall(styles)}
        self._lists = {attribute("w:numId", found): found for found in _LIST.findall(numbering)}
        levels = [
            (attribute("w:abstractNumId", definition), attribute("w:ilvl", level), level)
            for definition in _DEFINITION.findall(numbering)
            for level in _LEVEL.findall(definition)
        ]
        self._levels = {(definition, _value("pStyle", markup)): level for definition, level, markup in levels}
        # The levels whose number includes those of the levels above, as 2.1.1 does.
        self._compound = {
            (definition, level) for definition, level, markup in levels if _value("lvlText", markup).count("%") > 1
        }
        self._last_levels: dict[str, int] = {}
        # For each definition, the list that its items now count in.
        self._counting: dict[str, str] = {}
        self.font = cache(self._font)
        self._inherited = cache(self._inheritance)

    def _font(self, formatting: str, paragraph_style: str) -> Font:
        own = formatting + self._inherited(_value("rStyle", formatting))
        properties = own + self._inherited(paragraph_style)
        return Font(
            symbol_font(attribute("w:ascii", properties)),
            _value("vertAlign", own).removeprefix("baseline"),
            is_hidden=_is_on("vanish", properties),
            shift=int(found[1]) if (found := _SHIFT.search(own)) else 0,
        )

    def numbered(self, opening: str, properties: str) -> str:
        """Returns the start of a paragraph with its list and level stated, since anydoc would take wrong ones.

        Word counts all lists that share a definition together, and restarts the count by giving one item a list of its
        own. anydoc counts each list apart, and would number the items 1, 4, 5. It also ignores the level that a style
        states, and counts paragraphs that a tracked change has deleted.
        """
        style = _value("pStyle", properties)
        inherited = self._inherited(style)
        own_list = _value("numId", properties + inherited)
        if not (markup := self._lists.get(own_list)):
            return opening + properties
        definition, restarts = _value("abstractNumId", markup), "<w:startOverride" in markup
        bound_level = style and self._levels.get((definition, style))
        level = _value("ilvl", properties) or bound_level or _value("ilvl", inherited) or "0"
        if re.search(r"<w:(?:del|moveFrom)\s", properties):
            own_list = "0"
        elif "<w:lvl " not in markup:
            if level == "0" and (restarts or definition not in self._counting):
                self._counting[definition] = own_list
            own_list = own_list if restarts else self._counting.get(definition, own_list)
        return (
            self._skipped(own_list, definition, level)
            + opening
            + _NUMBERING.sub("", properties)
            + _numbering(own_list, level)
        )

    def _skipped(self, own_list: str, definition: str, level: str) -> str:
        """After 2 and 2.1.1 comes 2.2. An empty heading for each level that was skipped makes anydoc count it."""
        depth = int(level) if re.fullmatch("[0-8]", level) else 0
        last, self._last_levels[own_list] = self._last_levels.get(own_list, -1), depth
        skipped = range(last + 1, depth) if (definition, level) in self._compound else ()
        return "".join(
            f'<w:p><w:pPr><w:outlineLvl w:val="0"/>{_numbering(own_list, str(n))}</w:pPr></w:p>' for n in skipped
        )

    def _inheritance(self, name: str) -> str:
        """The markup of a style, followed by that of the styles that it is based on."""
        chain: list[str] = []
        while name and name in self._styles and len(chain) < _MAX_STYLE_DEPTH:
            chain.append(self._styles[name])
            name = _value("basedOn", chain[-1])
        return "".join(chain)


@dataclass
class _Field:
    settings: str
    instruction: str = ""
    is_in_result: bool = False
    has_result: bool = False


class _Rewriter:
    """Goes through a part once, and knows at each point the paragraph's style, the run's font and the open fields."""

    def __init__(self, styles: _Styles, ledger: Ledger) -> None:
        self._styles, self._ledger = styles, ledger
        self._paragraph_styles, self._font = [""], PLAIN
        self._fields: list[_Field] = []

    def rewrite(self, part: str) -> str:
        part = _SEPARATOR_NOTE.sub(r"\1", _UNWANTED.sub("", part))
        part = _RUBY_END.sub("<w:r>", _RUBY_START.sub("</w:r>", part))
        part = _WORD_ART.sub(r"<w:txbxContent><w:p><w:r><w:t>\1</w:t></w:r></w:p></w:txbxContent>", part)
        part = _SIMPLE_FIELD.sub(lambda field: _run(escape(field_text(unescape(attribute("w:instr", field[1]))))), part)
        return _TOKEN.sub(self._token, part)

    def _token(self, token: re.Match[str]) -> str:
        match token.lastgroup:
            case "text":
                return self._text(token["text"])
            case "run":
                self._font = self._styles.font(token["formatting"] or "", self._paragraph_styles[-1])
            case "paragraph":
                properties = token["properties"] or ""
                self._ledger.break_paragraph()
                self._paragraph_styles.append(_value("pStyle", properties))
                return self._styles.numbered(token[0].removesuffix(properties), properties)
            case "end":
                self._ledger.break_paragraph()
                self._paragraph_styles = self._paragraph_styles[:-1] or [""]
            case "character":
                # anydoc drops these, so that "10-20" would read "1020".
                return self._text(escape(_character(token[0])), self._font._replace(symbols=""))
            case "space":
                self._ledger.track(" ")
            case "field":
                return token[0] + self._field_boundary(token[0])
            case "instruction" if self._fields:
                self._fields[-1].instruction += token["instruction"]
        return token[0]

    def _text(self, text: str, font: Font | None = None) -> str:
        if (font := font or self._font) != PLAIN:
            text = escape(font.marked(unescape(text)))
        if self._fields:
            self._fields[-1].has_result = True
        # The result of a field inside another's instruction is not shown.
        is_shown = all(field.is_in_result for field in self._fields[-_MAX_STYLE_DEPTH:])
        return f"<w:t>{self._ledger.track(text) if is_shown else text}</w:t>"

    def _field_boundary(self, markup: str) -> str:
        kind = attribute("w:fldCharType", markup)
        if kind == "begin":
            self._fields.append(_Field(markup))
        elif kind == "separate" and self._fields:
            self._fields[-1].is_in_result = True
        elif self._fields and not (field := self._fields.pop()).has_result:
            return self._text(escape(field_text(unescape(field.instruction), *_choice(field.settings))))
        return ""


def _choice(settings: str) -> tuple[int, list[str]]:
    """The choice that was made in a check box or a list, and the list's entries."""
    if "<w:checkBox" in settings:
        return _is_on("checked" if "<w:checked" in settings else "default", settings), []
    entries = [unescape(entry) for entry in re.findall(r'<w:listEntry w:val="([^"]*)"', settings)]
    return int(_value("result", settings) or _value("default", settings) or 0) if entries else 0, entries


def _with_references(package: Package, name: str, ledger: Ledger) -> str:
    """Follows the references that anydoc does not: to a place on a web page, and to an inserted file."""
    related = package.relationships(name)

    def target(tag: str) -> str:
        return related.get(attribute("r:id", tag), Relationship("", "")).target

    def as_field(link: re.Match[str]) -> str:
        address = f"{target(link[1]).partition('#')[0]}#{unescape(attribute('w:anchor', link[1]))}"
        instruction = 'HYPERLINK "{}"'.format(address.replace("\\", "/").replace('"', "%22"))
        return f'<w:fldSimple w:instr="{escape(instruction)}">{link[2]}</w:fldSimple>'

    def inserted(reference: re.Match[str]) -> str:
        html = "".join(_inserted_html(package, target(reference[0])))
        if not html:
            ledger.warnings.append(_UNREAD_PART)
        return f"<w:p>{_run(ledger.insert(html))}</w:p>"

    return _INSERTED_PART.sub(inserted, _LINK.sub(as_field, package.text(name)))


def _inserted_html(package: Package, name: str) -> Iterator[str]:
    """Word merges such a part into the document when it opens it. Web pages and plain text are read here."""
    body = package.read(name) if name in package else b""
    if not body or body.startswith((b"PK", b"{\\rtf", b"\xd0\xcf")):
        return
    source = Source("", body)
    if name.lower().endswith(".txt"):
        yield from (f"<p>{escape(line)}</p>" for line in text_of(source).splitlines())
        return
    if re.match(rb"(?:\xef\xbb\xbf)?\s*[\w-]+:", body):
        archive = email.message_from_bytes(body.lstrip(b"\xef\xbb\xbf \r\n"), policy=email.policy.default)
        for page in (part for part in archive.walk() if part.get_content_type() == "text/html"):
            if isinstance(payload := page.get_payload(decode=True), bytes):
                source = Source("", payload, charset=page.get_content_charset())
            break
    yield from (f"<div>{content.inner_html}</div>" for content in parse_html(source).select("body"))


def _numbering(own_list: str, level: str) -> str:
    return f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{own_list}"/></w:numPr>'


def _run(text: str) -> str:
    return f"<w:r><w:t>{text}</w:t></w:r>"


def _character(element: str) -> str:
    if not re.fullmatch(r"(?![dD]...)[0-9A-Fa-f]{2,4}", code := attribute("w:char", element)):
        return "-" if "Hyphen" in element else ""
    return in_unicode(chr(int(code, 16)), attribute("w:font", element))


def _value(element: str, markup: str) -> str:
    found = re.search(rf'<w:{element} w:val="([^"]*+)"', markup)
    return found[1] if found else ""


def _is_on(element: str, markup: str) -> bool:
    found = re.search(rf"<w:{element}\b[^<>]*+", markup)
    return found is not None and attribute("w:val", found[0]) not in _OFF
