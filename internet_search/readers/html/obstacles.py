"""Pages that stand in the way of the content: bot walls, empty JavaScript shells, sign-in forms and paywalls."""

import re
from collections.abc import Iterator

from internet_search.core.document import Source
from internet_search.errors import HTTPError, NeedsBrowserError
from internet_search.readers.html.limits import within_limits
from internet_search.readers.html.metadata import objects_in
from internet_search.readers.html.page import HtmlPage, open_page
from internet_search.readers.html.visibility.frames import FRAME_TAGS
from internet_search.readers.html.visibility.hidden import prose_length

SIGN_IN_WARNING = "This is a sign-in page. Whatever lies behind it needs an account, and is not in this text."
PAYWALL_WARNING = "The page is behind a paywall or a login, so this may be only its opening."

# A wall has little to say. An article about walls says more, or at least does not address the reader as they do.
_WALL_CHARS = 1000
_TERSE_WALL_CHARS = 400
_WALL_TITLE = re.compile(
    r"(?:^|[|–—] |- )(?:just a moment|attention required|access denied|access to this page has been denied"
    r"|are you (?:a )?(?:robot|human)|robot (?:check|or human)|pardon our interruption|human verification"
    r"|(?:please )?verify(?:ing)? (?:that )?you are (?:a )?human|checking your browser|ddos-guard|client challenge"
    r"|(?:vercel )?security (?:check|checkpoint|verification)|making sure you.re not a bot|bot verification"
    r"|one more step|request rejected|you have been blocked|captcha|nur einen moment|un instant|un momento|请稍候"
    r"|安全验证|人机验证)[ .…!?]*(?:$|[|–—-] )",
    re.IGNORECASE,
)
_WALL_DEMAND = re.compile(
    r"(?:^|[.!?,] )(?:please )?(?:checking (?:your browser before|if the site connection is secure)"
    r"|(?:verify(?:ing)?|confirm|prove) (?:that )?you(?: are|.re) (?:a |not a )?(?:human|robot)"
    r"|enable (?:javascript|js) and (?:cookies|disable)"
    r"|(?:our systems have|we.ve|we have) detected unusual (?:traffic|activity) from|press (?:&|and) hold to confirm"
    r"|(?:complete|solve) the (?:following )?(?:security check|captcha|challenge) (?:below|to (?:con|access))"
    r"|(?:sorry, )?you(?: have|.ve) been blocked|we just need to make sure you.re not a robot"
    r"|request unsuccessful\. incapsula)",
    re.IGNORECASE | re.MULTILINE,
)
# It is matched against lower case, since ignoring case makes the search several times slower.
_WALL_SCRIPTS = re.compile(
    rb"_cf_chl_opt|cf-browser-verification|captcha-delivery\.com|px-captcha|_incapsula_resource\?(?!swj)"
    rb"|anubis_challenge|gokuprops|sec-if-cpt-container|/errors/validatecaptcha"
)
_CHALLENGE = re.compile(r"captcha|turnstile|challenge|reference\s*#|ray id|permission to access", re.IGNORECASE)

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

_SIGN_IN_CHARS = 3000
# How much prose may stand beside a password field: more if the page calls itself a sign-in page.
_PROSE_BESIDE_A_FORM, _PROSE_BESIDE_A_TITLED_FORM = 300, 1500
_SIGN_IN = re.compile(
    r"(?:^|[|·:–—-] )(?:please )?(?:(?:sign|log)[ -]?(?:in|on)|single sign-on|anmelden|anmeldung|connexion|se connecter"
    r"|iniciar sesión|accedi|inloggen|entrar|вход|войти|登录|ログイン|로그인)(?:$| [|·:–—-]| (?:to|with|required)\b)",
    re.IGNORECASE,
)

_TEASER_CHARS = 5000
_DEMAND_CHARS = 150
# Sites declare a paywall on articles that they serve whole, so the declaration alone counts only on a short one.
_DECLARED_TEASER_CHARS = 2500
# Each demand is listed under a word that it must contain, which is much quicker to look for.
_PAYWALL_DEMANDS = {
    "reading": r"(?:subscribe|(?:sign|log) ?(?:in|up)|register|account|member|subscriber)(?: now| today)? to "
    r"(?:continue|keep) reading(?! and get)|to (?:continue|keep) reading,? (?:please )?(?:subscribe|sign|log|register)",
    "subscribe": r"subscribe to (?:read|unlock) (?:the (?:full|rest)|this (?:article|story|post))",
    "subscribers": r"(?:article|story|post|content) is (?:\w+ ){0,2}(?:for|to) (?:paid |paying |our )?subscribers",
    "members": r"(?:article|story|post|content) is (?:\w+ ){0,2}(?:for|to) (?:paid |paying |our )?members",
    "reached": r"reached your (?:\w+ ){0,3}(?:article limit|free articles)",
    "abonn": r"réservée? aux abonnés|exklusiv für abonnenten",
    "weiterlesen": r"weiterlesen mit \w+ ?(?:\+|plus)",
    "exclusivo": r"exclusivo para (?:suscr|assin)",
}


def refuse_bot_wall(source: Source) -> None:
    source = within_limits(source)
    refuse_walled_page(open_page(source), source)


def refuse_walled_page(page: HtmlPage, source: Source) -> None:
    if not _is_short(page, _WALL_CHARS):
        return
    lines = "\n".join(filter(None, (" ".join(line.split()) for line in page.body.to_text().splitlines())))
    titled, demands = bool(_WALL_TITLE.search(page.metadata.title)), bool(_WALL_DEMAND.search(lines))
    is_terse = len(lines) < _TERSE_WALL_CHARS and not page.body.select_one("article, pre")
    signs = titled + demands + bool(_WALL_SCRIPTS.search(source.body.lower()) and not page.body.select_one("pre, code"))
    if signs > 1 or (signs and is_terse) or (demands and _has_challenge(page)):
        raise HTTPError(
            "The site answered with a bot wall (a CAPTCHA or a browser check) instead of the page. Try another source."
        )


def _has_challenge(page: HtmlPage) -> bool:
    return not page.body.select_one("article") and bool(_CHALLENGE.search(page.body.html))


def refuse_empty_shell(page: HtmlPage) -> None:
    if not page.has_scripts or not _is_short(page, _SHELL_CHARS):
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


def is_sign_in_page(page: HtmlPage) -> bool:
    """Some sites ask for the password on a second page, so a form under such a title is enough."""
    if not _is_short(page, _SIGN_IN_CHARS) or not page.body.select_one("form, input"):
        return False
    titles = [page.metadata.title, *(" ".join(heading.text.split()) for heading in page.body.select("h1"))]
    is_titled = any(map(_SIGN_IN.search, titles))
    asks_password = any(not field.closest("header, nav, aside, footer") for field in page.body.select("input"))
    if not is_titled and not asks_password:
        return False
    in_forms = sum(map(prose_length, page.body.select("form:not(form form, :has(article, main))")))
    prose = prose_length(page.body) - min(in_forms, _PROSE_BESIDE_A_FORM)
    if is_titled and asks_password:
        return prose < _PROSE_BESIDE_A_TITLED_FORM
    return prose < _PROSE_BESIDE_A_FORM and not page.body.select_one("article p, pre")


def is_paywalled(page: HtmlPage, text: str) -> bool:
    """Whether `text`, the page's content, looks like the part that a paywall lets through."""
    if len(text) > _TEASER_CHARS or page.is_huge:
        return False
    for entity in page.metadata.entities if len(text) < _DECLARED_TEASER_CHARS else ():
        for part in (entity, *objects_in(entity.get("hasPart"))):
            if str(part.get("isAccessibleForFree")).lower() == "false":
                return True
    shown = page.text.lower()
    return any(
        re.search(demand, near) for clue, demand in _PAYWALL_DEMANDS.items() for near in _surroundings(shown, clue)
    )


def _surroundings(text: str, clue: str) -> Iterator[str]:
    at = text.find(clue)
    while at >= 0:
        yield " ".join(text[max(at - _DEMAND_CHARS, 0) : at + 2 * _DEMAND_CHARS].split())
        at = text.find(clue, at + _DEMAND_CHARS)


def _is_short(page: HtmlPage, limit: int) -> bool:
    """Whether the visible text has at most `limit` characters besides white space. Its opening decides most pages."""
    texts = (page.text[: 8 * limit], page.text)
    return not page.is_huge and all(
        len(text.encode("ascii", "replace").translate(None, b" \t\r\n")) <= limit for text in texts
    )
