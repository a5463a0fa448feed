"""Results written the way each engine writes them. A result is a (title, url, snippet) triple."""

import base64
import json
from html import escape
from urllib.parse import quote

from tests.standins.web import Answer, redirect

DUCKDUCKGO_CHALLENGE = Answer('<form id="challenge-form"><div class="anomaly-modal__title">Bots</div></form>', 202)
BING_CHALLENGE = Answer('<div class="captcha"><div id="turnstile-widget"></div></div>')
SO360_CHALLENGE = redirect("https://qcaptcha.so.com/?ret=search")


def _hidden_inputs(fields):
    return "".join(
        f'<input type="hidden" name="{name}" value="{escape(str(value))}">' for name, value in fields.items()
    )


def duckduckgo_html(results, next_form=None):
    items = "".join(
        f'<div class="result web-result"><a class="result__a" href="//duckduckgo.com/l/?uddg={quote(url, safe="")}">'
        f'{escape(title)}</a><a class="result__snippet">{escape(snippet)}</a></div>'
        for title, url, snippet in results
    )
    nothing = '<div class="result web-result result--no-result"><div class="no-results">No results.</div></div>'
    form = f'<div class="nav-link"><form>{_hidden_inputs(next_form)}</form></div>' if next_form else ""
    return Answer(f'<div id="links">{items or nothing}{form}</div>')


def duckduckgo_lite(results, next_form=None):
    rows = "".join(
        f"<tr><td><a href=\"{escape(url)}\" class='result-link'>{escape(title)}</a></td></tr>"
        + (f"<tr><td class='result-snippet'>{escape(snippet)}</td></tr>" if snippet else "")
        for title, url, snippet in results
    )
    form = f'<form class="next_form">{_hidden_inputs(next_form)}</form>' if next_form else ""
    return Answer(f"<table>{rows or '<tr><td>No more results.</td></tr>'}</table>{form}")


def duckduckgo_json(results, next_page=None):
    entries = [
        {"title": title, "url": url, "excerpt": escape(snippet), "date": 1_790_000_000, "image": f"{url}.png"}
        for title, url, snippet in results
    ]
    return Answer({"results": entries} | ({"next": next_page} if next_page else {}))


def duckduckgo_videos(results, next_page=None):
    entries = [{"title": title, "content": url, "description": snippet} for title, url, snippet in results]
    return Answer({"results": entries} | ({"next": next_page} if next_page else {}))


def bing_web(results):
    items = "".join(
        '<li class="b_algo"><a href="https://badge.example/">badge</a><h2><a href="https://www.bing.com/ck/a?!&amp;&amp;'
        f'p=1&amp;u=a1{base64.urlsafe_b64encode(url.encode()).decode().rstrip("=")}&amp;ntb=1">{escape(title)}</a></h2>'
        f'<div class="b_caption"><p>{escape(snippet)}</p></div></li>'
        for title, url, snippet in results
    )
    nothing = '<li class="b_no">There are no results</li>'
    return Answer(f'<ol id="b_results">{items or nothing}</ol>')


def bing_news(results, label="7/9/2026", age="23d"):
    return Answer(
        "".join(
            f'<div class="newsitem" url="{escape(url)}" data-title="{escape(title)}" data-author="The Paper">'
            f'<div class="source"><span aria-label="{label}">{age}</span></div>'
            f'<div class="snippet">{escape(snippet)}</div></div>'
            for title, url, snippet in results
        )
    )


def bing_images(results):
    details = [json.dumps({"t": title, "purl": url, "murl": f"{url}.png"}) for title, url, _ in results]
    return Answer(
        "".join(f'<li><a class="iusc" m="{escape(m)}" href="/i?expw=700&amp;exph=444"></a></li>' for m in details)
    )


def bing_videos(results):
    details = [escape(json.dumps({"vt": title, "murl": url, "du": "4:01"})) for title, url, _ in results]
    return Answer("".join(f'<div id="mc_vtvc_video_1"><div class="vrhdata" vrhm="{m}"></div></div>' for m in details))


def so360(results):
    items = "".join(
        f'<li class="res-list"><h3 class="res-title"><a href="https://www.so.com/link?m=x" data-mdurl="{escape(url)}">'
        f'{escape(title)}</a></h3><p class="res-desc">{escape(snippet)}</p></li>'
        for title, url, snippet in results
    )
    return Answer(f'<ul class="result">{items}</ul>' if items else "<p>抱歉，未找到相关搜索结果</p>")


def searxng(results, engine="google"):
    entries = [
        {"title": title, "url": url, "content": snippet, "engine": engine, "img_src": f"{url}.png"}
        for title, url, snippet in results
    ]
    return Answer({"results": entries, "unresponsive_engines": []})


def brave(results, kind="web", more=False):
    entries = [
        {"title": title, "url": url, "description": escape(snippet), "properties": {"url": f"{url}.png"}}
        for title, url, snippet in results
    ]
    web = {"type": "search"} | ({"web": {"results": entries}} if entries else {})
    body = web if kind == "web" else {"type": kind, "results": entries}
    return Answer(body | {"query": {"more_results_available": True} if more else {}})


def brave_error(status, code, headers=None, **meta):
    return Answer({"type": "ErrorResponse", "error": {"code": code, "meta": meta}}, status, headers=headers or {})


def tavily(results):
    return Answer({"results": [{"title": title, "url": url, "content": snippet} for title, url, snippet in results]})


def wikipedia(results, more=False):
    entries = [{"title": title, "snippet": escape(snippet)} for title, _, snippet in results]
    return Answer({"query": {"search": entries}} | ({"continue": {"sroffset": 50}} if more else {}))
