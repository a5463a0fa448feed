"""Pages that their scripts have yet to fill, wholly or in part. Their structure gives them away, in any language."""

import re
from collections.abc import Callable
from functools import cache, partial
from itertools import islice

from turbohtml import Element

from internet_search.core.document import Source
from internet_search.errors import NeedsBrowserError
from internet_search.readers.html.markup.siblings import element_before
from internet_search.readers.html.markup.tags import HEADING_TAGS
from internet_search.readers.html.page import HtmlPage
from internet_search.readers.html.visibility.frames import FRAME_TAGS

UNFILLED_WARNING = 'Part of this page is filled in by its scripts, and is missing here. Use render="always" to get it.'
STILL_LOADING_WARNING = "Part of this page was still loading in the browser, and is missing."
# The browser lists in the body's `data-rendered` what its snapshot lacks.
_OMISSION_WARNINGS = {
    "scrolling": "The page or a list in it goes on when it is scrolled further, so part of it is missing.",
    "stream": "The page asks for live updates, which are not fetched, so some of its text may be missing or old.",
    "canvas": "Much of this page is drawn as a picture, and any text in that is missing.",
}

_SHELL_CHARS = 1800
# The most letters in a placeholder, in a title with a line of introduction, and in a notice that has no button.
_PLACEHOLDER_LETTERS, _INTRODUCTION_LETTERS, _NOTICE_LETTERS = 40, 120, 400
# In a longer text, a gap counts only where the text runs into it. The others are advertisements and widgets.
_THIN_CHARS = 1000
_GAPS_IN_THIN_TEXT = "div, section, main, article, p, span, ul, ol, tbody"
_GAPS_IN_TEXT = ":is(h1, h2, h3, h4) + :is(div, section, p, ul, ol), p + :is(div, section, ul, ol), thead + tbody"
_MAX_GAPS, _MAX_MOUNTS = 200, 10

_APP_ROOTS = (
    "#root, #app, #__next, #__nuxt, #___gatsby, #svelte, #react-root, #q-app, #swagger-ui, #redoc, #redoc-container, "
    "app-root, redoc, rapi-doc, elements-api, [data-reactroot], [data-app], [ng-app], [ng-view], [ui-view]"
)
_CONTAINERS = "main, [role=main], #main, #content, [id$=root i], [id$=app i]"
_BUSY = "[aria-busy=true], [class*=spinner i], [class*=skeleton i], [class*=loading i], [class*=loader i]"
_SITE_FRAME = (
    "header, nav, aside, footer, dialog, [role=banner], [role=navigation], [role=contentinfo], [role=dialog], "
    "#header, #footer, .footer, .navbar, [id*=cookie i], [class*=cookie i]"
)
_CONTENT = "h1, main p, article, pre, table"
_BUTTON = "button, [role=button], [onclick], a[href='#'], a[href^=javascript], a:not([href])"

_LOADING = (
    r"^\W*(?:loading|please wait|lädt|wird geladen|chargement|cargando|carregando|caricamento|загрузка|加载中|正在加载"
    r"|読み込み中)(?:\W*|\b.{0,30}(?:\.\.|…))$"
)
_LOADING_LINE = re.compile(_LOADING, re.IGNORECASE)
_PLACEHOLDER = re.compile(
    _LOADING
    + r"|^(?=.*(?:javascript|\bjs\b))"
    + r".*(?:enable|disabled|requires? java|is required|turn on|aktivier|activ[ea]|启用).*$"
    + r"|\{\{[^{}]{1,80}\}\}",
    re.IGNORECASE | re.MULTILINE,
)
# One pattern for each way to find an element by its id, since a search is quick only if it begins with plain letters.
_LOOKUPS = [
    re.compile(call + rb"""([\w-]{1,60})["'`]\)(\s*\.(?:inner|textC|append|insertAdj|replaceCh|html\(|load\())?""")
    for call in (rb"""getElementById\(["'`]""", rb'\("#', rb"\('#")
]


def refuse_empty_shell(page: HtmlPage, source: Source) -> None:
    if page.has_scripts and page.is_short(_SHELL_CHARS) and _is_shell(page, source):
        raise NeedsBrowserError(
            "The page is an empty shell that needs JavaScript to show its content. Try another source."
        )


def _is_shell(page: HtmlPage, source: Source) -> bool:
    body = page.body
    roots = body.select(_APP_ROOTS)
    if any(body.iter_elements(FRAME_TAGS)) and all(map(_letters_in, roots)):
        return False
    if not page.text.strip():
        return True
    frame = {line for part in body.select(_SITE_FRAME) for line in part.stripped_strings}
    own = "\n".join(" ".join(line.split()) for line in body.stripped_strings if line not in frame)
    letters, containers = _letters(own), [*roots, *body.select(_CONTAINERS)[:_MAX_GAPS]]
    # Once its scripts have run, a few words may be all that a page has to say.
    if letters < (1 if _is_rendered(page) else _PLACEHOLDER_LETTERS) and (
        _PLACEHOLDER.search(own) or not all(map(_letters_in, containers))
    ):
        return True
    if _is_rendered(page):
        return not all(map(_letters_in, roots)) and letters < _INTRODUCTION_LETTERS
    has_content = bool(body.select_one(_CONTENT))
    if any(map(_says_little, roots)) and letters < (_INTRODUCTION_LETTERS if has_content else _NOTICE_LETTERS):
        return True
    lookups = _lookups(source)
    named = [div for div in body.select("div[id]")[:_MAX_GAPS] if div.parent == body or div.attr("id") in lookups]
    mounts = (
        mount
        for mount in [*containers, *named]
        if _says_little(mount) and (not _letters_in(mount) or _trails_off(mount) or lookups.get(mount.attr("id") or ""))
    )
    return any(map(_has_only_notices_beside, islice(mounts, _MAX_MOUNTS)))


def _says_little(element: Element) -> bool:
    letters = _letters_in(element)
    return not letters or (letters < 2 * _PLACEHOLDER_LETTERS and not element.select_one("a[href], li, td, h1 ~ p"))


def _trails_off(element: Element) -> bool:
    return element.text.rstrip().endswith(("...", "…"))


def _has_only_notices_beside(mount: Element) -> bool:
    """A notice, whatever it is called, has a button that dismisses it."""
    node = mount
    while isinstance(parent := node.parent, Element) and node.tag != "body":
        for other in parent:
            if other == node or not _letters(other.text):
                continue
            if not isinstance(other, Element) or not (other.matches(_SITE_FRAME) or _is_a_notice(other)):
                return False
        node = parent
    return not mount.closest(_SITE_FRAME)


def _is_a_notice(element: Element) -> bool:
    return bool(element.select_one(_BUTTON)) and not element.select_one(f"{_CONTENT}, input")


def gap_warnings(page: HtmlPage, source: Source, text: str) -> tuple[str, ...]:
    """Says if a part of the page is plainly still to come. `text` is what was read from it."""
    omissions = (page.body.attr("data-rendered") or "").split()
    warnings = tuple(warning for name, warning in _OMISSION_WARNINGS.items() if name in omissions)
    if page.has_scripts and not page.is_huge and _has_a_gap(page, source, text):
        return (*warnings, STILL_LOADING_WARNING if _is_rendered(page) else UNFILLED_WARNING)
    return warnings


def _has_a_gap(page: HtmlPage, source: Source, text: str) -> bool:
    is_thin = len(text) < _THIN_CHARS
    places = page.body.select(_GAPS_IN_THIN_TEXT if is_thin and page.is_short(_SHELL_CHARS) else _GAPS_IN_TEXT)
    lookups = cache(partial(_lookups, source))
    small = islice((place for place in places if len(place.text.strip()) < _PLACEHOLDER_LETTERS), _MAX_GAPS)
    gaps = (gap for gap in small if _awaits_text(gap, lookups) and not gap.closest(f"{_SITE_FRAME}, form, button, a"))
    return any(is_thin or _is_reached_by(text, gap) for gap in gaps)


def _awaits_text(gap: Element, lookups: Callable[[], dict[str, bool]]) -> bool:
    name = gap.attr("id")
    if said := gap.text.strip():
        is_marked = _trails_off(gap) and (gap.matches(_BUSY) or (name is not None and name in lookups()))
        return is_marked or bool(_LOADING_LINE.match(said))
    if gap.select_one("img, iframe"):
        return False
    return gap.matches(f"{_APP_ROOTS}, [aria-busy=true], thead + tbody") or bool(name and lookups().get(name))


def _is_reached_by(text: str, gap: Element) -> bool:
    """The main view drops a heading that has nothing under it, so what stands before the heading counts too."""
    before = element_before(gap)
    earlier = element_before(before) if before and before.tag in HEADING_TAGS else None
    openings = (next(iter(each.stripped_strings), "")[:_PLACEHOLDER_LETTERS] for each in (before, earlier) if each)
    return any(len(opening) > 2 and opening in text for opening in openings)


def _lookups(source: Source) -> dict[str, bool]:
    """The ids that the page's own scripts look for, and whether they plainly write into that element."""
    found = [match for lookup in _LOOKUPS for match in lookup.finditer(source.body)]
    return {match[1].decode(): False for match in found} | {match[1].decode(): True for match in found if match[2]}


def _is_rendered(page: HtmlPage) -> bool:
    return "data-rendered" in page.body.attrs


def _letters_in(element: Element) -> int:
    return _letters("\n".join(element.stripped_strings))


def _letters(text: str) -> int:
    return sum(map(str.isalnum, _PLACEHOLDER.sub("", text)))
