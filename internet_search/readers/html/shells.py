"""Pages that their scripts have yet to fill."""

import re

from internet_search.errors import NeedsBrowserError
from internet_search.readers.html.page import HtmlPage
from internet_search.readers.html.visibility.frames import FRAME_TAGS

_SHELL_CHARS = 1800
_SHELL_LETTERS = 40
# Beside the empty root of a known framework, a title and a line of introduction are still no content.
_INTRODUCTION_LETTERS = 120
_APP_ROOTS = (
    "#root, #app, #__next, #__nuxt, #___gatsby, #svelte, #react-root, #q-app, #swagger-ui, #redoc, #redoc-container, "
    "app-root, redoc, rapi-doc, elements-api, [data-reactroot], [data-app], [ng-app], [ng-view], [ui-view]"
)
_CONTAINERS = "main, [role=main], #main, #content, [id$=root i], [id$=app i]"
_SITE_FRAME = (
    "header, nav, aside, footer, dialog, [role=banner], [role=navigation], [role=contentinfo], [role=dialog], "
    "#header, #footer, .footer, .navbar, [id*=cookie i], [class*=cookie i]"
)
_PLACEHOLDER = re.compile(
    r"^\W*(?:loading|please wait|lädt|wird geladen|chargement|cargando|carregando|загрузка|加载中|読み込み中)\b.{0,30}$"
    r"|^(?=.*(?:javascript|\bjs\b)).*(?:enable|disabled|requires? java|is required|turn on|aktivier|activ[ea]|启用).*$"
    r"|\{\{[^{}]{1,80}\}\}",
    re.IGNORECASE | re.MULTILINE,
)


def refuse_empty_shell(page: HtmlPage) -> None:
    if not page.has_scripts or not is_short(page, _SHELL_CHARS):
        return
    if any(page.body.iter_elements(FRAME_TAGS)) and not _has_unfilled(page, _APP_ROOTS):
        return
    frame = {line for part in page.body.select(_SITE_FRAME) for line in part.stripped_strings}
    own = "\n".join(" ".join(line.split()) for line in page.body.stripped_strings if line not in frame)
    letters = _letters(own)
    if (
        not page.text.strip()
        or (letters < _INTRODUCTION_LETTERS and _has_unfilled(page, _APP_ROOTS))
        or (letters < _SHELL_LETTERS and (_PLACEHOLDER.search(own) or _has_unfilled(page, _CONTAINERS)))
    ):
        raise NeedsBrowserError(
            "The page is an empty shell that needs JavaScript to show its content. Try another source."
        )


def _has_unfilled(page: HtmlPage, selector: str) -> bool:
    return any(not _letters("\n".join(element.stripped_strings)) for element in page.body.select(selector))


def _letters(text: str) -> int:
    return sum(map(str.isalnum, _PLACEHOLDER.sub("", text)))


def is_short(page: HtmlPage, limit: int) -> bool:
    """Whether the visible text has at most `limit` characters besides white space. Its opening decides most pages."""
    texts = (page.text[: 8 * limit], page.text)
    return not page.is_huge and all(
        len(text.encode("ascii", "replace").translate(None, b" \t\r\n")) <= limit for text in texts
    )
