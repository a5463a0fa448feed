"""Works out an element's style when it is asked for, which it is for few elements."""

import time
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple, TypeAlias

from turbohtml import Element
from turbohtml.cssom import StyleDeclaration

from internet_search.readers.html.css.selectors import Selector, places_of, read_selectors
from internet_search.readers.html.css.sheets import read_blocks, sheets_in
from internet_search.readers.html.css.style import (
    MAY_ALTER_TEXT,
    PLAIN,
    READ_PROPERTIES,
    Declarations,
    Style,
    style_from,
)
from internet_search.readers.html.markup.classes import ClassIndex, classes_of

_Parsed: TypeAlias = list[tuple[str, str, bool]]

# Real pages need a few milliseconds, but rules times elements has no bound of its own.
_MAX_CPU_SECONDS = 1.0
_SELECTORS_AT_ONCE = 20
_MAX_CLASSES = 100
_LONGHANDS = {"text-decoration": "text-decoration-line", "list-style": "list-style-type"}
_SEEN_THOUGH_EMPTY = frozenset({"img", "br", "hr", "iframe", "embed", "object", "input", "td", "th"})


class _Rule(NamedTuple):
    # Its layer, its specificity and its block's number. The highest wins.
    rank: tuple[int, tuple[int, int, int], int]
    selector: Selector
    # Whether it applies only on some screens or in some state.
    is_conditional: bool


class Styles:
    def __init__(
        self, body: Element, classes: ClassIndex, sheets: list[Element] | None = None, *, every_block: bool = False
    ) -> None:
        """The `sheets` are the page's own, unless they are given."""
        self._body, self._index, root = body, classes, body.parent or body
        self._sheets = sheets_in(root) if sheets is None else sheets
        self._blocks = read_blocks(self._sheets, every_block=every_block)
        # All the selectors as one text, which is searched in place of an index, and where each block's end.
        lists = [f",{block.selectors.lower()}," for block in self._blocks]
        self._lists, self._ends = "".join(lists), list(accumulate(map(len, lists)))
        outer = (each.attr("class") or "" for each in (root, body) if isinstance(each, Element))
        self._classes = classes.names.union(*map(str.split, outer)) if self._blocks else set()
        self._rules_in: dict[int, list[_Rule]] = {}
        self._rules_by_key: dict[str, list[_Rule]] = {}
        self._parsed: dict[str, _Parsed] = {}
        self._resolved: dict[tuple[frozenset[_Rule], str], Style] = {}
        self._spent, self._started = 0.0, time.thread_time() if self._blocks else 0.0
        # Whether the sheets took too long, so that only the `style` attributes count from then on.
        self.gave_up = False

    @cached_property
    def complete(self) -> "Styles":
        """With the rules that only place a box, which are too many to read unless two numbers touch."""
        return Styles(self._body, self._index, self._sheets, every_block=True)

    def altering(self) -> dict[Element, Style]:
        """The styles that hide, strike, raise, lower, number or add to text."""
        selectors = [
            rule.selector.text
            for number, block in enumerate(self._blocks)
            if not block.context.is_conditional and MAY_ALTER_TEXT.search(block.declarations.lower())
            for rule in self._rules(number)
            if not rule.is_conditional
        ]
        inline = {element: element.attr("style") or "" for element in self._body.select("[style]")}
        telling = {style for style in set(inline.values()) if MAY_ALTER_TEXT.search(style.lower()) or "inline" in style}
        elements = [element for element, style in inline.items() if style in telling]
        selectors = list(dict.fromkeys(selectors))
        for start in range(0, len(selectors), _SELECTORS_AT_ONCE):
            if not self.gave_up:
                began = time.monotonic()
                elements += self._body.select(",".join(selectors[start : start + _SELECTORS_AT_ONCE]))
                self._count_time(began)
        return {each: self.of(each) for each in dict.fromkeys(elements) if len(each) or each.tag in _SEEN_THOUGH_EMPTY}

    def of(self, element: Element) -> Style:
        inline = element.attr("style") or ""
        rules = self._matching(element) if self._blocks and not self.gave_up else frozenset()
        if not inline and not rules:
            return PLAIN
        if (rules, inline) not in self._resolved:
            self._resolved[rules, inline] = self._resolve(sorted(rules), self._parse(inline))
        return self._resolved[rules, inline]

    def _matching(self, element: Element) -> frozenset[_Rule]:
        began, name = time.monotonic(), element.attr("id")
        keys = [
            "",
            element.tag,
            *(f".{each}" for each in classes_of(element)[:_MAX_CLASSES]),
            *([f"#{name}"] if name else ()),
        ]
        rules = [rule for key in keys for rule in self._with_key(key) if element.matches(rule.selector.text)]
        self._count_time(began)
        return frozenset(rules)

    def _with_key(self, key: str) -> list[_Rule]:
        if key not in self._rules_by_key:
            numbers = {bisect_right(self._ends, at) for at in places_of(key, self._lists)}
            rules = (rule for number in numbers for rule in self._rules(number))
            self._rules_by_key[key] = [rule for rule in rules if rule.selector.key == key]
        return self._rules_by_key[key]

    def _rules(self, number: int) -> list[_Rule]:
        if number not in self._rules_in:
            selectors, _, context = self._blocks[number]
            self._rules_in[number] = [
                _Rule((context.layer, each.specificity, number), each, context.is_conditional or each.has_state)
                for each in read_selectors(selectors, self._classes)
            ]
        return self._rules_in[number]

    def _resolve(self, rules: list[_Rule], inline: _Parsed) -> Style:
        certain: dict[str, list[_Parsed]] = {"": [], "before": [], "after": []}
        possible: list[Declarations] = []
        for rule in rules:
            declarations = self._parse(self._blocks[rule.rank[-1]].declarations)
            if not rule.is_conditional:
                certain[rule.selector.place].append(declarations)
            elif not rule.selector.place:
                possible.append(_cascade([declarations]))
        certain[""].append(inline)
        return style_from(*map(_cascade, certain.values()), inline=_cascade([inline]), possible=possible)

    def _parse(self, declarations: str) -> _Parsed:
        if declarations not in self._parsed:
            block = StyleDeclaration.parse(declarations)
            names = filter(READ_PROPERTIES.__contains__, block)
            self._parsed[declarations] = [
                (_LONGHANDS.get(name, name), block[name], block.important(name)) for name in names
            ]
        return self._parsed[declarations]

    def _count_time(self, began: float) -> None:
        """The wall clock is cheap to read, and the thread's own clock tells whether the machine is only busy."""
        self._spent += time.monotonic() - began
        self.gave_up = self._spent > _MAX_CPU_SECONDS and time.thread_time() - self._started > _MAX_CPU_SECONDS


def _cascade(blocks: Iterable[_Parsed]) -> dict[str, str]:
    """Later blocks win, except over what is important."""
    normal: dict[str, str] = {}
    important: dict[str, str] = {}
    for block in blocks:
        for name, value, is_important in block:
            (important if is_important else normal)[name] = value if name == "content" else value.lower()
    return normal | important
