"""Where a page leads that only passes its visitor on, by a meta refresh or by a script."""

import re

from internet_search.core.document import Source
from internet_search.errors import NeedsBrowserError
from internet_search.readers.decoding import parse_html
from internet_search.readers.html.page import HtmlPage
from internet_search.readers.links import is_route, web_address

# A page that says more than this is content, and what looks like a redirect is a session's time-out or a reload.
_STUB_CHARS = 500
_PROMPT_REFRESH_SECONDS = 1
_MAX_SCRIPT_CHARS = 2000

_SCRIPTS = "script:not([src]):is(:not([type]), [type*=script i], [type=module])"
_COMMENT = re.compile(r"(?:^|(?<=[\s;{}]))//.*|/\*(?s:.*?)\*/|<!--|-->")
_STRING = r"""(?:"(?:[^"\\]|\\/)*"|'(?:[^'\\]|\\/)*'|`[^`$\\]*`)"""
_NAVIGATION = re.compile(
    r"(?<![\w.])(?<!var |let )(?<!const )(?:(?:window|document|self|top)\.)*location"
    r"(?:(?:\.href)? ?=(?!=)|\.(?:replace|assign) ?\()"
)
# Only the fragment may be added to the address, since it is never sent.
_TARGET = re.compile(rf" ?({_STRING}|\w+)(?: ?\+ ?(?:\w+\.)?location\.hash)? ?(?:[;)}},]|$)")
# Code that may not run now: it has a condition, waits for the visitor or for a long time, or must first be called.
_UNCERTAIN = re.compile(
    r"\b(?:if|switch|catch|then|await|cookie|function \w+)\b|&&|\|\||\?|[=:] ?(?:async )?(?:function|[\w(), ]{1,20}=>)"
    r"|addEventListener|\.(?:on|click|submit|change) ?\(|, ?(?:[2-9]\d{4}|\d{6}|\d+ ?[*e])"
)
_ON_LOAD = re.compile(r"\.onload ?=|(?:addEventListener|\.on) ?\( ?.(?:load|DOMContentLoaded).")
_SAYS_IT_MOVES = re.compile(r"(?:\.\.\.|…)\s*$|redirect", re.IGNORECASE)


def redirect_of(page: HtmlPage, source: Source) -> str | None:
    """Raises NeedsBrowserError if only running the page's script would tell."""
    here = page.url.partition("#")[0]
    if page.refresh:
        delay, target = page.refresh
        is_prompt = delay <= _PROMPT_REFRESH_SECONDS
        if target.partition("#")[0] in ("", here):
            # An empty page that reloads itself at once has set a cookie, and wants it back.
            return page.url if is_prompt and not page.text.strip() else None
        return target if is_prompt or page.is_short(_STUB_CHARS) else None
    if not page.is_short(_STUB_CHARS) or b"location" not in source.body:
        return None
    scripts = _navigating_scripts(source)
    address = _certain_target(" ".join(scripts))
    if address and not is_route(address):
        target = web_address(address, page.base_url)
        return target if target.partition("#")[0] not in ("", here) else None
    # Only the browser can open an application at one of its routes.
    if (address or (scripts and _SAYS_IT_MOVES.search(page.text))) and not page.body.select_one("h1 ~ p, article"):
        raise NeedsBrowserError("The page needs JavaScript to say where it leads. Try another source.")
    return None


def _navigating_scripts(source: Source) -> list[str]:
    tree = parse_html(source)
    scripts = [script.text for script in tree.select(_SCRIPTS)]
    scripts += [body.attr("onload") or "" for body in tree.select("body")]
    codes = (" ".join(_COMMENT.sub("", script).split()) for script in scripts if len(script) < _MAX_SCRIPT_CHARS)
    return list(filter(_NAVIGATION.search, codes))


def _certain_target(code: str) -> str | None:
    """The address, if the code always goes there and spells it out."""
    navigations = list(_NAVIGATION.finditer(code))
    if len(navigations) != 1 or not (found := _TARGET.match(code, navigations[0].end())):
        return None
    if _UNCERTAIN.search(re.sub(_STRING, "", _ON_LOAD.sub(" ", code))):
        return None
    written = found[1]
    if written[0] not in "\"'`":
        values = re.findall(rf"\b{written} ?\+?= ?(?:({_STRING}) ?;)?", code)
        written = values[0] if len(values) == 1 else ""
    return written[1:-1].replace("\\/", "/")
