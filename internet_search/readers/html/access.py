"""Pages that keep their content for those with an account: sign-in forms and paywalls."""

import re
from collections.abc import Iterator

from internet_search.readers.html.json_ld import objects_in
from internet_search.readers.html.page import HtmlPage
from internet_search.readers.html.visibility.hidden import prose_length

SIGN_IN_WARNING = "This is a sign-in page. Whatever lies behind it needs an account, and is not in this text."
PAYWALL_WARNING = "The page is behind a paywall or a login, so this may be only its opening."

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


def is_sign_in_page(page: HtmlPage) -> bool:
    """Some sites ask for the password on a second page, so a form under such a title is enough."""
    if not page.is_short(_SIGN_IN_CHARS) or not page.body.select_one("form, input"):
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
