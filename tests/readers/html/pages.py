"""Small pages written for these tests, and a short way to read them."""

import numpy as np

from internet_search.core.document import Document, Source
from internet_search.readers.html.content.model import Model, shipped_model
from internet_search.readers.html.reader import read_html

URL = "https://harbour.example/news/tide-mill"

STORY = [
    "The tide mill at Eling ground its first flour in forty years on Tuesday, after volunteers rebuilt the wheel.",
    "Work began in 2019, when a survey found that the oak shaft had rotted through. A new one was cut from a single "
    "tree, seasoned for two winters and floated to the site, because no lorry could cross the causeway.",
    "The mill runs for about five hours on each ebb. Its pond fills through a pair of sea gates, which the water "
    "itself closes when the tide turns, and the miller then opens a sluice above the wheel.",
    "Bakers in the town have already ordered the first two tonnes. The trust that owns the building hopes that sales "
    "will pay for its upkeep, and plans to open the upper floor to visitors next spring.",
]
ARTICLE = "<h1>Tide mill turns again</h1>" + "".join(f"<p>{paragraph}</p>" for paragraph in STORY)
FRAME_TEXTS = ("Classifieds", "We use cookies", "Most read", "Ferry fares", "Sign up", "All rights reserved")


def links(*labels: str) -> str:
    return "<ul>" + "".join(f'<li><a href="/{len(label)}">{label}</a></li>' for label in labels) + "</ul>"


def in_site(content: str, head: str = "<title>Tide mill turns again | Harbour Post</title>") -> str:
    """`content` in the frame of an ordinary news site."""
    teasers = "".join(
        f'<div class="card"><h3><a href="/news/{n}">{title}</a></h3><span class="date">{n} May</span></div>'
        for n, title in enumerate(("Ferry fares rise in June", "Lifeboat crew honoured", "New quay approved"), 1)
    )
    return f"""<!doctype html><html lang="en"><head>{head}</head><body>
    <div class="cookie-notice"><p>We use cookies to improve your visit.</p><button>Accept</button></div>
    <header class="masthead"><div class="logo"><a href="/">Harbour Post</a></div>
      <nav>{links("News", "Sport", "Weather", "Classifieds")}</nav><div class="account"><a href="/in">Log in</a></div>
    </header>
    <div class="page"><main><article class="post">{content}</article></main>
      <aside class="sidebar"><h2>Most read</h2><div class="related">{teasers}</div>
        <form class="newsletter"><h3>Newsletter</h3><p>Sign up for our weekly email.</p><button>Go</button></form>
      </aside></div>
    <div class="site-footer"><div class="column"><h4>Company</h4>{links("About us", "Contact", "Privacy")}</div>
      <p class="legal">© Harbour Post. All rights reserved.</p></div></body></html>"""


def read(markup: str, view: str = "main", format: str = "markdown") -> Document:
    return read_html(Source(URL, markup.encode(), charset="utf-8"), view=view, format=format)


def read_believing(markup: str, *phrases: str, doubted: str = "") -> Document:
    """The main view as text, by a model that is sure of the blocks with these phrases and rejects all others."""

    class Believer(Model):
        def probabilities(self, layout, features):
            sure = np.array([float(any(phrase in text for phrase in phrases)) for text in layout.texts])
            return np.where([text == doubted for text in layout.texts], 0.3, sure)

    model = Believer(shipped_model().encoder, {})
    return read_html(Source(URL, markup.encode(), charset="utf-8"), view="main", format="text", model=model)


def written(markup: str, format: str = "markdown") -> str:
    return read(markup, "full", format).text


def between_paragraphs(markup: str) -> str:
    """What the main view makes of `markup` in the middle of an article."""
    text = read(f"<article><p>{STORY[1]}</p>{markup}<p>{STORY[2]}</p></article>").text
    assert text.startswith(STORY[1])
    assert text.endswith(STORY[2])
    return text[len(STORY[1]) : -len(STORY[2])].strip("\n")
