"""Rewrites the parts of a .docx file that anydoc would misread: symbols, hidden text and restarted numbering."""

import re
from html import escape, unescape

from internet_search.readers.symbols import in_unicode

_RUN = re.compile(r"<w:r(?:\s[^<>]*+)?(?<!/)>(?:[^<]++|<(?!/?w:r[\s>]))*+</w:r>")
_HIDDEN = re.compile(r'<w:vanish(?: w:val="(?:1|true|on)")?\s*/>')
# The run's formatting before a tracked change.
_EARLIER_FORMATTING = re.compile(r"<w:rPrChange\s.*", re.S)
_SYMBOL_FONT = re.compile(r'<w:rFonts\s[^<>]*?w:ascii="(Symbol|Wingdings)"')
_TEXT = re.compile(r"(<w:t(?:\s[^<>]*+)?(?<!/)>)([^<]*+)")
_SYMBOL = re.compile(
    r'<w:sym(?=[^<>]*?w:font="([^"]*+)")(?=[^<>]*?w:char="([0-9A-Ca-cE-Fe-f]?[0-9A-Fa-f]{2,3})")[^<>]*+>'
)
_FIXED_HYPHEN = re.compile(r"<w:noBreakHyphen\s*/>")

_LIST = re.compile(r'<w:num\s[^<>]*?w:numId="(\d+)"((?:[^<]++|<(?!/?w:num[\s>]))*+)')
_STYLE = re.compile(r'<w:style\s[^<>]*?w:styleId="([^"]*+)"((?:[^<]++|<(?!/?w:style[\s>]))*+)')
_PARAGRAPH_PROPERTIES = re.compile(r"<w:pPr>(?:[^<]++|<(?!/?w:pPr>|w:rPr>|w:pPrChange))*+")
_NUMBERING = re.compile(r"<w:numPr>(?:[^<]++|<(?!/?w:numPr>))*+</w:numPr>")


def with_runs_as_shown(part: str) -> str:
    """anydoc drops symbols and non-breaking hyphens, so that "10-20" would read "1020", and it keeps hidden text."""
    if "<w:vanish" in part or _SYMBOL_FONT.search(part):
        part = _RUN.sub(lambda run: _run_as_shown(run[0]), part)
    part = _SYMBOL.sub(lambda symbol: f"<w:t>{escape(in_unicode(chr(int(symbol[2], 16)), symbol[1]))}</w:t>", part)
    return _FIXED_HYPHEN.sub("<w:t>-</w:t>", part)


def with_lists_continued(part: str, styles: str, numbering: str) -> str:
    """Makes the items after a restarted one count on from it.

    Word counts all lists that share a definition together, and restarts the count by giving one item a list of its
    own. anydoc counts each list apart, and would number the items 1, 4, 5.
    """
    lists = dict(_LIST.findall(numbering))
    styled = dict(_STYLE.findall(styles))
    # For each definition, the list that its items now count in.
    counting: dict[str, str] = {}

    def continued(found: re.Match[str]) -> str:
        properties = found[0]
        style = styled.get(_value("pStyle", properties), "")
        own_list = _value("numId", properties) or _value("numId", style)
        level = _value("ilvl", properties) or _value("ilvl", style) or "0"
        if own_list not in lists or "<w:lvl " in lists[own_list]:
            return properties
        definition, restarts = _value("abstractNumId", lists[own_list]), "<w:startOverride" in lists[own_list]
        if level == "0" and (restarts or definition not in counting):
            counting[definition] = own_list
        if restarts or (current := counting.get(definition, own_list)) == own_list:
            return properties
        numbered = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{current}"/></w:numPr>'
        return _NUMBERING.sub("", properties) + numbered

    return _PARAGRAPH_PROPERTIES.sub(continued, part) if lists and "</w:t>" in part else part


def _run_as_shown(run: str) -> str:
    formatting = _EARLIER_FORMATTING.sub("", run)
    # The rest of a hidden run stays, since it may open or close a field.
    if _HIDDEN.search(formatting):
        return _TEXT.sub(r"\1", run)
    if font := _SYMBOL_FONT.search(formatting):
        return _TEXT.sub(lambda text: text[1] + escape(in_unicode(unescape(text[2]), font[1])), run)
    return run


def _value(element: str, markup: str) -> str:
    found = re.search(rf'<w:{element} w:val="([^"]*+)"', markup)
    return found[1] if found else ""
