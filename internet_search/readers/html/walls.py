"""Recognises a bot wall or a consent wall that answered in a page's place.

A known wall is told by its markup, which is the same in every language. Any other is told by several signs on a page
that has little to say.
"""

import re

import turbohtml

from internet_search.core.document import Source
from internet_search.errors import WallError
from internet_search.readers.decoding import parse_html
from internet_search.readers.html.page import HtmlPage, open_page
from internet_search.readers.html.visibility.hidden import prose_length

_MAX_WALL_BYTES = 1_000_000
# The most text on a known wall, on an unknown one, and on one that a single strong sign gives away.
_KNOWN_CHARS, _THIN_CHARS, _TERSE_CHARS = 3000, 1500, 400
# A wall that says much has no menus.
_MAX_LINKS = 20

# Patterns for what `_markup` gives. Each begins with plain letters, which makes the search for it quick.
# Most vendors also put a sensor on the pages that they let through, such as Cloudflare's /scripts/jsd/, Imperva's
# SWJIYLWA with one hash and AWS's challenge.js. Those must not match.
_KNOWN_WALLS = {
    "Akamai": ["id=sec-if-cpt-container", "/_sec/(?:cp_challenge/|verify.provider)", "bm-verify="],
    "Alibaba": ["/_____tmd_____/(?:punish|verify)", "name=aliyun_waf_aa", "setcookie..acw_sc__v2"],
    "Amazon": [r"/errors\w{0,9}/validatecaptcha"],
    "Anubis": ["id=anubis_(?:challenge|version)", "/.within.website/x/cmd/anubis/"],
    "AWS WAF": ["window.gokuprops ?="],
    "Baidu": ["wappass.baidu.com/static/(?:captcha|machine)/"],
    "Cloudflare": [
        "_cf_chl_opt ?=",
        "/orchestrate/(?:chl_page|managed|jsch|captcha)/v1",
        "class=cf-browser-verification",
        "data-translate=block_headline",
    ],
    "DataDome": [r"src=\S{0,30}captcha-delivery.com/", "var dd ?=.{0,600}captcha-delivery"],
    "DDoS-Guard": ["/ddos-guard/js-challenge/", "id=ddg-(?:captcha|l10n-title)"],
    "Fastly": [r"/_fs-ch-\w{1,40}/(?:assets/|script.js)"],
    "go-away": ["/go-away/cmd/go-away/"],
    "Google": ["/recaptcha/challengepage", "/sorry/index.continue", "/httpservice/retry/enablejs"],
    "Imperva": [r"/_incapsula_resource\?(?:cwudnsai|swudnsai|swjiylwa=\w{1,40},)", "distil_r_(?:captcha|blocked)"],
    "Imunify360": ["wsidchk"],
    "Kasada": [r"/ips.js\?\S{0,300}(?:kp_uid|x-kpsdk)"],
    "NCBI": ["const pow_challenge ?=", r"\A(?s:(?=.*id=cookie-required\n).*challengeid)"],
    "PerimeterX": ["id=px-captcha", "captcha.px-c(?:dn|loud).net/", r"/captcha/captcha.js\?a="],
    "Queue-it": [r"url=\S{0,60}\.queue-it\.net/"],
    "Radware": ["validate.perfdrive.com/", "captcha.perfdrive.com/"],
    "Reddit": ["name=(?:js_challenge|jsc_orig_r)\n"],
    "SafeLine": ["/.safeline/(?:challenge|static)/"],
    "SiteGround": ["/.well-known/(?:sg)?captcha/", "sgchallenge ?="],
    "Sucuri": ["sucuri_cloudproxy_js ?=", "sucuri.net/sucuri-firewall-block"],
    "Vercel": ["/.well-known/vercel/security/"],
    "WeChat": ["id=js_verify\n", r"url=\S{0,40}/mp/wappoc_appmsgcaptcha"],
    "Yandex": [r"url=\S{0,40}/showcaptcha", r"action=\S{0,40}/checkcaptcha"],
    "Zhihu": ["id=zh-zse-ck\n"],
}
_TELLING_ATTRIBUTES = ("id", "class", "name", "src", "href", "action", "data-translate")
_TELLING_ELEMENTS = "[id], [name], [src], [action], [data-translate], [class^=cf-], link, base"

# A consent wall lists its purposes and partners at any length. Its address holds the way back to the page.
_CONSENT_ADDRESS = re.compile(
    r"https?://(?:(?:consent|guce|myprivacy)\.[^?#]*|[^?#]*/(?:(?:cookie-?)?consent|cookie-?wall|zustimmung)/?)"
    r"\?(?:[^#]*&)?(?:continue|(?:redirect|return|callback)\w*|url|next|from|done|sessionid)=",
    re.IGNORECASE,
)
_CONSENT_FORM = re.compile(r"action=https://consent\.(?:google|youtube|yahoo)\.")

_TITLE = r"(?:^|[|–—:] |- )(?:{})[ .…!?。！？]*(?:$|[|–—-] )"
_WALL_TITLE = re.compile(
    _TITLE.format(
        r"just a moment(?:\.\.\.|…)|attention required!|access to this page has been denied|pardon our interruption"
        r"|are you (?:a )?(?:ro)?(?:bot|human)|robot (?:check|or human|challenge screen)|(?:human|bot) verification"
        r"|ddos-guard|client challenge|vercel security checkpoint|please wait for verification|人机验证"
    ),
    re.MULTILINE,
)
# Honest pages have these titles too.
_VAGUE_TITLE = re.compile(
    _TITLE.format(
        r"(?:just a|one) moment(?:, please)?|please wait|one more step|(?:(?:access|request) )?blocked"
        r"|(?:access|request) (?:denied|restricted|rejected)|(?:security|browser) (?:check|verification)"
        r"|v[ée]rification(?: required)?|bot (?:check|detection|protection)|\w{0,8}安全验证"
        r"|(?:verify|checking|verifying)(?: \w+){0,2}"
        r"|ddos protection|nur einen moment|zugriff verweigert"
        r"|sicherheits(?:über)?prüfung|u[nm] (?:instant|momento)|accès (?:refusé|bloqué)|acceso denegado"
        r"|acesso (?:negado|bloqueado)|v[ée]rifica\w+ de s[ée][cg]\w+|проверка \w+|доступ (?:ограничен|запрещ[её]н)"
        r"|请稍候|(?:安全|访问)(?:验证|检查)|セキュリティ(?:チェック|確認)|보안 (?:확인|검사)"
    ),
    re.MULTILINE,
)
# What a wall says to its visitor. An article about walls quotes these, or has them in the middle of a sentence.
_DEMAND = re.compile(
    r"(?:^|[.!?,] )(?:please |sorry,? )?(?:(?:wait while )?we(?:.re| \w+){0,3} |help us (?:to )?)?(?:"
    r"(?:check|verify)(?:ing)? (?:(?:if|that) the site connection|the security of your connection)"
    r"|(?:checking|verifying) (?:your )?(?:browser|connection|device)(?: before|[.,…]|$)"
    r"|(?:verify|confirm|prove|check|ensure|make sure|making sure)(?:ing)? (?:that |if |whether )?you(?: are|.re) "
    r"(?:not )?(?:an? )?(?:human|(?:ro)?bot|real (?:person|visitor|user))"
    r"|your (?:access to this \w+|request|ip(?: address)?) (?:has been|was) (?:temporarily )?(?:blocked|limited|banned)"
    r"|enable javascript to view the page content|slide to (?:verify|complete the puzzle)"
    r"|(?:enable|turn on) (?:javascript|js) and (?:cookies to continue|disable any ad)|press (?:&|and) hold to confirm"
    r"|(?:our systems|we)(?: have|.ve)? detected (?:unusual|suspicious|automated) (?:traffic|activity|requests) from"
    r"|(?:complete|solve) (?:the|this) (?:following )?(?:security check|captcha|challenge) (?:below|to (?:con|acc|pro))"
    r"|wait while (?:your request is being verified|we (?:verify|check) your (?:browser|connection))"
    r"|you(?: have|.ve) been blocked(?:[.!]|$| by network)|request unsuccessful\. incapsula"
    r"|this (?:web)?site (?:is using|uses) a security service to protect"
    r")|\bto verify your browser"
    r"|dass (?:sie|du) (?:ein mensch|kein (?:ro)?bot\w*) (?:sind|bist)|dat (?:je|u) (?:geen robot|een mens) bent"
    r"|que vous (?:êtes (?:un )?humain|n.êtes pas un robot)|(?:che non sei|di non essere) un robot"
    r"|que (?:usted |você )?(?:(?:no|não) (?:eres|es|é) u[nm] rob[oô]|(?:eres|es|é) (?:u[nm] )?(?:ser )?humano)"
    r"|że nie jesteś (?:ro)?botem|что вы (?:не робот|человек)|robot olmadığınızı"
    r"|完成(?:安全|人机)?验证后|请完成.{0,4}验证|确认您是真人|正在检查您的浏览器"
    r"|(?:ロボットではない|人間である)ことを(?:確認|証明)して|(?:로봇이 아님|사람임)을 (?:확인|증명)",
    re.MULTILINE,
)
_ABOUT_ROBOTS = re.compile(
    r"\b(?:(?:ro)?bots?\b|robot[aeu]|robô|captcha|scrapers|crawlers|(?:automated|suspicious) (?:ac|req|tra|beh))"
    r"|proof.of.work|робот|капч|机器人|機器人|验证码|ロボット|로봇|روبوت|रोबोट"
)
_QUOTATION = re.compile(r"[\"“„«「『][^\"“”»」』\n]{1,200}[\"“”»」』]")
_INCIDENT = re.compile(r"\b(?:(?:ray|incident|support|reference|event|block) id|reference ?#|your ip)\b\D{0,20}\d")

_CAPTCHA = (
    "[data-sitekey]:not(button), .g-recaptcha:not(button), .h-captcha, .cf-turnstile, altcha-widget, cap-widget, "
    ":is(img, iframe)[src*=captcha i]:not(.grecaptcha-badge *, [src*=invisible], [src*=bframe]), div[id^=captcha i]"
)
# A script, a form or a field that is named for the job. Applications load reCAPTCHA for their forms.
_MACHINERY = re.compile(r"^(?:src|action|name)=.{0,200}(?:challenge|(?<!re)captcha|anti-?bot|bot-?check)", re.MULTILINE)
_OWN_FIELDS = (
    ":is(textarea, input:not([type=hidden i], [type=submit i], [type=button i], [type=checkbox i], [type=search i]))"
    ":not([name*=captcha i], [id*=captcha i], [name*=answer i], header *, nav *, footer *)"
)
_PERSONAL_FIELDS = "textarea:not([name*=captcha i]), input:is([type=email i], [type=password i])"
_SETS_A_COOKIE = re.compile(r"document\.cookie ?=[^=]")
_RELOADS = re.compile(r"location\.reload\(|location(?:\.href ?= ?|\.replace\(| ?= ?)(?:\w+\.)?location\b|slowaes")
_PROOF_OF_WORK = (r"challenge|nonce", r"difficulty|zero|['\"]000", r"sha-?(?:1|256)|worker\(", r"cookie|submit|reload")
_MAX_CHALLENGE_SCRIPT_CHARS = 30_000
_MAX_FALLBACK_CHARS = 10_000


def refuse_bot_wall(source: Source) -> None:
    """For HTML that is not going to be read, such as that of a reply with an error status."""
    if len(source.body) <= _MAX_WALL_BYTES:
        refuse_walled_page(open_page(source), source)


def refuse_walled_page(page: HtmlPage, source: Source) -> None:
    if wall := _wall(page, source):
        raise WallError(f"The site answered with {wall} instead of the page. Try another source.")


def _wall(page: HtmlPage, source: Source) -> str | None:
    consent_wall = "a consent wall (a form about cookies)"
    if _CONSENT_ADDRESS.match(page.url):
        return consent_wall
    if len(source.body) > _MAX_WALL_BYTES or not page.is_short(_KNOWN_CHARS):
        return None
    is_thin = page.is_short(_THIN_CHARS)
    if not is_thin and len(page.body.select("a")) > _MAX_LINKS:
        return None
    # The page's own tree has lost its scripts, its fields and what it hides.
    tree = parse_html(source)
    scripts = [script.text.lower() for script in tree.select('script:not([src], [type*="json" i])')]
    markup = _markup(tree, page.url, scripts)
    if _CONSENT_FORM.search(markup):
        return consent_wall
    for name, patterns in _KNOWN_WALLS.items():
        if any(re.search(pattern, markup) for pattern in patterns):
            return f"a bot wall ({name}'s)"
    if is_thin and _has_signs_of_a_wall(page, tree, markup, scripts):
        return "a bot wall (a CAPTCHA or a browser check)"
    return None


def _markup(tree: turbohtml.Document, url: str, scripts: list[str]) -> str:
    """A page's attributes, as lines of `name=value`, and its code. What it says or links to is left out."""
    refreshes = ("".join((meta.attr("content") or "").split()) for meta in tree.select("meta[http-equiv=refresh i]"))
    attributes = (
        f"{name}={value}"
        for element in tree.select(_TELLING_ELEMENTS)
        for name in _TELLING_ATTRIBUTES
        if (value := element.attr(name)) and (element.tag, name) != ("a", "href")
    )
    return "\n".join([f"url={url}", *refreshes, *attributes, *scripts, ""]).lower()


def _has_signs_of_a_wall(page: HtmlPage, tree: turbohtml.Document, markup: str, scripts: list[str]) -> bool:
    """A strong sign counts 2 and a weak one 1. The more a page has of its own, the more signs it takes."""
    headings = [" ".join(heading.text.lower().split()) for heading in page.body.select("h1")]
    titles = "\n".join([page.metadata.title.lower(), *headings])
    said = _QUOTATION.sub("", "\n".join(line for line in _lines(page, tree) if line not in headings))
    fields = tree.select(_OWN_FIELDS)
    # A CAPTCHA that is a picture takes one field for its answer.
    has_fields = len(fields) > bool(tree.select_one("img[src*=captcha i]") and not tree.select_one(_PERSONAL_FIELDS))
    is_written = has_fields or bool(page.body.select_one("article, pre, blockquote, time"))
    is_terse = prose_length(page.body) < _TERSE_CHARS

    titled = 2 if _WALL_TITLE.search(titles) or _DEMAND.search(titles) else bool(_VAGUE_TITLE.search(titles))
    worded = 2 if _DEMAND.search(said) else titled < 2 and bool(_ABOUT_ROBOTS.search(f"{titles}\n{said}"))
    tested = 0 if has_fields else _signs_of_a_test(page, tree, markup, scripts)
    signs = titled + worded + tested + bool(_INCIDENT.search(said))
    return signs >= (4 if is_written else 2 if is_terse else 3)


def _lines(page: HtmlPage, tree: turbohtml.Document) -> list[str]:
    """A wall often speaks only to a visitor without scripts."""
    fallbacks = "<p>".join(noscript.text for noscript in tree.iter_elements("noscript"))[:_MAX_FALLBACK_CHARS]
    text = f"{page.body.to_text()}\n{turbohtml.parse(fallbacks).to_text()}"
    return [" ".join(line.split()) for line in text.lower().splitlines()]


def _signs_of_a_test(page: HtmlPage, tree: turbohtml.Document, markup: str, scripts: list[str]) -> int:
    """For a page with nothing to fill in, where a working CAPTCHA can guard only the page itself."""
    captcha = tree.select_one(_CAPTCHA)
    if captcha and (captcha.closest("form") or captcha.attr("data-sitekey")):
        return 2
    if not page.body.select_one("button") and _prove_themselves(scripts):
        return 2
    if captcha or _MACHINERY.search(markup):
        return 2 if tree.select_one("meta[name=robots i][content*=noindex i]") else 1
    return 0


def _prove_themselves(scripts: list[str]) -> bool:
    """Whether the scripts only prove that they ran: they set a cookie and ask again, or search for a hash."""
    code = "\n".join(script for script in scripts if len(script) < _MAX_CHALLENGE_SCRIPT_CHARS)
    if "addeventlistener('click" in code.replace('"', "'") or "onclick" in code:
        return False
    asks_again = _SETS_A_COOKIE.search(code) and _RELOADS.search(code)
    return bool(asks_again) or all(re.search(part, code) for part in _PROOF_OF_WORK)
