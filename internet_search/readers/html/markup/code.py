"""Code in whatever form a highlighter left it, rewritten as `<pre data-language="x">` round plain text."""

import re
from collections.abc import Iterator
from itertools import islice

from turbohtml import Element, Node, Text

from internet_search.readers.html.css.cascade import Styles
from internet_search.readers.html.markup.classes import classes_of
from internet_search.readers.html.markup.superscripts import marked_script

_LINE_TAGS = frozenset({"div", "p", "li", "tr"})
_LINE_CLASS = re.compile(r"(?:^|[\s_-])(?:code)?line(?:$|[\s_])", re.IGNORECASE)
# Noncharacters mark where line elements open and close, until the newlines between them are counted.
_OPENS, _CLOSES = "\ufdd0", "\ufdd1"
_LINE_BOUNDARY = re.compile(f"[\n{_OPENS}{_CLOSES}]+")
_GUTTER_CLASS = re.compile(
    r"line-?_?n(?:o|um|r)|gutter|\b(?:lnt?|lin|nums)\b|ln-n|blob-num|select-none|unselectable|no-?select", re.IGNORECASE
)
_UNSELECTABLE = re.compile(r"user-select\s*:\s*none", re.IGNORECASE)
# A listing with none of these is its plain text, which is far quicker to take than to walk its tokens.
_STRUCTURE = (
    "br, div, p, li, tr, button, [style*=user-select i], [aria-hidden], [data-line], [class*=lin i], "
    "[class*=ln i], [class*=gutter i], [class*=nums i], [class*=select]"
)
_NUMBERS = re.compile(r"[\d\s.:|]*")
_CODE_CLASS = re.compile(r"code|highlight|hljs|syntax|crayon", re.IGNORECASE)
_LANGUAGE_CLASS = re.compile(
    r"(?:^|\s)(?:language-|lang-|highlight-(?:source-)?|brush:\s*|sourceCode\s+(?!sourceCode))([a-z][\w+#-]{0,19})",
    re.IGNORECASE,
)
_LANGUAGE_NAME = re.compile(r"[a-zA-Z][\w+#-]{0,19}")
_NO_LANGUAGE = frozenset({"none", "default", "text", "plain", "plaintext", "txt", "undefined", "auto", "nohighlight"})
_WRAPPERS_ASKED = 3


def rewrite_code(body: Element, styles: Styles) -> None:
    elements = body.select("sup, sub, table, pre")
    for element in elements:
        if element.tag in ("sup", "sub") and element.closest("pre, code, kbd, samp, tt"):
            _write_in_line(element)
    for table in (element for element in elements if element.tag == "table"):
        _drop_gutter_column(table)
    previous = None
    for pre in body.select("pre:not(pre pre)") if elements else ():
        if "\n" not in pre.text.strip():
            for span in pre.select("span:not(span span)"):
                if styles.of(span).is_block:
                    span.attrs["data-line"] = ""
        _drop_unnamed_numbers(pre)
        code, language = _source_text(pre), _language(pre)
        targets = [Element("a", {"id": named.attr("id")}) for named in pre.select("[id]")]
        pre.set_text(code)
        pre.extend(targets)
        pre.attrs["data-language"] = language
        if previous is not None and _numbers_the_lines(previous.text, code):
            previous.extract()
        previous = pre


def _write_in_line(script: Element) -> None:
    """Code is taken as plain text, in which 2<sup>31</sup> would be 231."""
    before, text = script.previous_sibling, script.text.strip()
    if text:
        script.replace_with(Text(marked_script(script, text, before.text[-3:] if before else "")))


def _drop_gutter_column(table: Element) -> None:
    """Turn a table of line numbers beside code into the code alone."""
    gutter = next(table.iter_elements("td"), None)
    code = gutter and next((cell for cell in gutter.next_siblings if isinstance(cell, Element)), None)
    if not gutter or not code or not _NUMBERS.fullmatch(gutter.text):
        return
    is_gutter = gutter.select_one("pre") or _has_class(gutter, _GUTTER_CLASS) or "data-line-number" in gutter.attrs
    if not is_gutter and not _has_class(code, _CODE_CLASS):
        return
    rows = [[cell for cell in row if isinstance(cell, Element)] for row in table.iter_elements("tr")]
    if not all(len(cells) == 2 and cells[0].tag == "td" and _NUMBERS.fullmatch(cells[0].text) for cells in rows):
        return
    language = _language(code.select_one("pre") or code)
    lines = "\n".join(_source_text(cells[1].select_one("pre:only-of-type") or cells[1]) for cells in rows)
    table.replace_with(Element("pre", {"data-language": language}, [Text(lines)]))


def _drop_unnamed_numbers(listing: Element) -> None:
    """Remove line numbers that no class gives away: an element that opens each line and counts up from one."""
    openers = listing.select(":is(div, span) > span:first-child")
    numbers = [opener for opener in openers if len(opener) == 1 and opener.text.strip().isdecimal()]
    if len(numbers) < 2 or any(
        each.text.strip() != str(n) or not each.next_sibling for n, each in enumerate(numbers, 1)
    ):
        return
    # A highlighter's token is followed by a space or a sign. Only a line's number can touch a word.
    if any(each.matches("div > *") or _touches_a_word(each) for each in numbers):
        for number in numbers:
            number.extract()


def _touches_a_word(number: Element) -> bool:
    return number.text[-1].isdigit() and number.next_sibling is not None and number.next_sibling.text[:1].isalpha()


def _source_text(listing: Element) -> str:
    """The text of a listing as it is shown: a line for each line element or <br>, and no line numbers."""
    text = _LINE_BOUNDARY.sub(_newlines, "".join(_pieces(listing))) if listing.select_one(_STRUCTURE) else listing.text
    return text.replace("\xa0", " ").strip("\n").rstrip()


def _newlines(boundary: re.Match[str]) -> str:
    """Some highlighters write newlines as well as an element for each line; others leave the breaks to the elements."""
    written, empty_lines = boundary[0].count("\n"), boundary[0].count(_OPENS + _CLOSES)
    lines_of_one_break = boundary[0].count(_OPENS + "\n" + _CLOSES)
    return "\n" * max(written, 1 + empty_lines + lines_of_one_break)


def _pieces(listing: Element) -> Iterator[str]:
    pending: list[Node | str] = list(reversed(listing.children))
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            yield node
        elif isinstance(node, Text):
            yield node.data
        elif isinstance(node, Element) and not _is_button_or_line_number(node):
            if node.tag == "br":
                yield "\n"
            elif node.tag in _LINE_TAGS or _has_class(node, _LINE_CLASS) or "data-line" in node.attrs:
                yield _OPENS
                pending.append(_CLOSES)
            pending.extend(reversed(node.children))


def _is_button_or_line_number(element: Element) -> bool:
    if element.tag == "button":
        return True
    is_set_apart = (
        _has_class(element, _GUTTER_CLASS)
        or _UNSELECTABLE.search(element.attr("style") or "")
        or element.attr("aria-hidden") == "true"
    )
    if not is_set_apart or not _NUMBERS.fullmatch(text := element.text):
        return False
    # A prompt such as "..." cannot be selected either, and a line may carry the class that numbers it.
    return (
        any(map(str.isdigit, text)) and element.tag != "code" and {"line", "code-line"}.isdisjoint(classes_of(element))
    )


def _numbers_the_lines(gutter: str, code: str) -> bool:
    lines = code.count("\n") + 1
    return lines > 1 and gutter.startswith("1\n") and gutter.split() == [str(n + 1) for n in range(lines)]


def _language(listing: Element) -> str:
    wrappers = [node for node in islice(listing.ancestors, _WRAPPERS_ASKED) if isinstance(node, Element)]
    for element in (listing.select_one("code") or listing, listing, *wrappers):
        if element.tag in ("body", "html"):
            break
        named = _LANGUAGE_CLASS.search(element.attr("class") or "")
        name = element.attr("data-language") or element.attr("data-lang") or (named[1] if named else "")
        if _LANGUAGE_NAME.fullmatch(name):
            return "" if name.lower() in _NO_LANGUAGE else name.lower()
    return ""


def _has_class(element: Element, pattern: re.Pattern[str]) -> bool:
    return bool(pattern.search(element.attr("class") or ""))
