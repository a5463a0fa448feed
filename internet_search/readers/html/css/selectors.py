"""Selectors, less the states that they test."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from turbohtml.convert import css_specificity

_BRACKETED = r"\[[^\[\]]*+\]|\((?:[^()]++|\([^()]*+\))*+\)"
_SELECTOR = re.compile(rf"(?:[^,(\[\\]++|\\.|{_BRACKETED})++")
_QUALIFIER = re.compile(rf"(\\.)|{_BRACKETED}|::?[\w-]+")
_CLASS = re.compile(r"\.((?:[\w-]++|\\.)++)")
_GENERATED = re.compile(r"::?(before|after)$")
_STATE_WORDS = (
    *("active", "open", "opened", "closed", "show", "shown", "showing", "visible", "expanded", "collapsed", "in", "on"),
    *("selected", "current", "checked", "toggled", "revealed", "loaded", "loading", "ready", "animated", "hover"),
    *("focus", "js"),
)
_STATE_CLASSES = frozenset(prefix + word for prefix in ("", "is-", "has-", "no-", "js-") for word in _STATE_WORDS)
_STATE = (
    r"(?<!\\):(?:hover|focus[\w-]*|active|checked|target|open|popover-open|defined)(?![\w-])|\.([\w-]++)(?!\\)"
    r"|\[(?:open|aria-(?:expanded|selected|hidden)|data-(?:state|open|active|aos)|[\w-]*cloak)\b[^\]]*\]"
)
_MAYBE_STATE = re.compile(rf":not\((?:{_STATE})\)|{_STATE}")
_ANYTHING = ":is(*)"
_ESCAPED = re.compile(r"(?=[^\w-])")
_END_OF_SELECTOR = re.compile(rf"(?![\w-])(?:[^\s,>+~(\[]++|{_BRACKETED})*+\s*+,")
_KEYLESS = re.compile(rf"[\s,>+~](?:[*:\[]|\.(?:[a-z]+-)?(?:{'|'.join(_STATE_WORDS)})\s*+[,:])")
_COMBINATOR = re.compile(r"[\s>+~]")
_MAX_CHARS, _MAX_TAIL_CHARS = 500, 200


class Selector(NamedTuple):
    text: str
    specificity: tuple[int, int, int]
    # Whether it tested something that comes and goes as a visitor points and clicks, or as scripts start.
    has_state: bool
    # "before" or "after", if it is for text that is added to the element.
    place: str
    # What every match has, for an index: ".class", "#id", a tag, or "" if nothing is known.
    key: str


def read_selectors(written: str, classes: Container[str]) -> Iterator[Selector]:
    """The valid selectors of a list that ask for no class but these."""
    for each in _split(written):
        if len(each) <= _MAX_CHARS:
            names = (name.replace("\\", "") for name in _CLASS.findall(_bare(each)))
            if all(name in classes or name in _STATE_CLASSES for name in names) and (selector := _read(each)):
                yield selector


def places_of(key: str, lists: str) -> Iterator[int]:
    """Where a selector with this key may be, in lower-case lists between commas. It finds too many."""
    if not key:
        yield from (found.end() - 1 for found in _KEYLESS.finditer(lists))
        return
    is_tag = key[0] not in ".#"
    written = key if is_tag else key[0] + _ESCAPED.sub(r"\\", key[1:])
    written = written.lower()
    at = lists.find(written)
    while at >= 0:
        end = at + len(written)
        if _END_OF_SELECTOR.match(lists, end, end + _MAX_TAIL_CHARS) and (not is_tag or lists[at - 1] in ", >+~\n\t"):
            yield at
        at = lists.find(written, at + 1)


def nested(outer: str, inner: str) -> str:
    """The selectors of a rule that is written inside another."""
    if not outer:
        return inner
    parent = f":is({outer})" if "," in outer else outer
    selectors = (each if "&" in each else f"& {each}" for each in _split(inner[:_MAX_CHARS]))
    return ",".join(each.replace("&", parent[:_MAX_CHARS]) for each in selectors)[: 4 * _MAX_CHARS]


def _split(written: str) -> list[str]:
    return _SELECTOR.findall(written) if "(" in written or "[" in written else written.split(",")


def _bare(selector: str) -> str:
    """Only the tags, ids and classes that the selector requires."""
    return _QUALIFIER.sub(r"\1", selector) if ":" in selector or "[" in selector else selector


def _read(written: str) -> Selector | None:
    written, place, *_ = (*_GENERATED.split(written.strip()), "")
    try:
        (specificity,) = css_specificity(written)
    except ValueError:
        return None
    text = _MAYBE_STATE.sub(_without_state, written)
    has_state = text != written
    # Without its state, `.active` would be a rule for every element. `.tabs > .active` is one for every tab.
    if has_state and not _bare(text).rpartition(" ")[2] and not _bare(text).rstrip().endswith(">"):
        text = written
    return Selector(text, specificity, has_state, place, _key(text))


def _key(selector: str) -> str:
    subject = _COMBINATOR.split(_bare(selector))[-1]
    if named := _CLASS.search(subject):
        return named[0].replace("\\", "")
    tag, sign, name = subject.partition("#")
    return sign + name.replace("\\", "") if sign else tag.strip("*").lower()


def _without_state(found: re.Match[str]) -> str:
    name = found[1] or found[2]
    return _ANYTHING if name is None or name in _STATE_CLASSES else found[0]
