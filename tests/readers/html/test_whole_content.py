"""What lies in the content stays, however little the model thinks of it, unless its markup shows it to be clutter."""

import random

import numpy as np
import pytest

from internet_search.core.document import Source
from internet_search.readers.html.content.model import Model, shipped_model
from internet_search.readers.html.reader import read_html
from tests.readers.html.pages import ARTICLE, FRAME_TEXTS, STORY, URL, in_site, links, read, read_believing

WARNING = "Never moor at the fuel berth overnight, since it dries at low water."
NOTE = "Except for lifeboats, which pay nothing."
PORTS = ("Ayr", "Oban", "Wick", "Troon", "Leith", "Largs", "Banff", "Buckie", "Tarbert", "Mallaig", "Ullapool", "Crail")


def amid_the_story(markup):
    return in_site(ARTICLE.replace("<p>The mill runs", f"{markup}<p>The mill runs"))


def missing(parts, text):
    return [part for part in parts if part not in text]


def entry(port):
    return (
        f"book_{port.lower()}(length)",
        f"Reserves the first free berth at {port} that is long enough, and returns its number.",
        f"Raises Full when {port} has no such berth",
        f"berth = book_{port.lower()}(11.4)",
    )


DEFINITIONS = (
    '<dl class="function"><dt id="cookies-{0}">{0}</dt><dd><p>{1}</p><div class="changed"><p>{2}</p></div>'
    '<div class="highlight"><pre>{3}</pre></div></dd></dl>'
)
SECTIONS = (
    '<div class="sect"><div class="titlepage"><h3><code>{0}</code></h3></div><p>{1}</p>'
    '<div class="informaltable"><table><tr><th>Error<th>Level<tr><td>{2}<td>2</table></div><pre>{3}</pre></div>'
)


@pytest.mark.parametrize("form", [DEFINITIONS, SECTIONS], ids=["definitions", "sections"])
@pytest.mark.parametrize("believed", [None, PORTS[:4], PORTS[::5], PORTS[-3:]], ids=["model", "start", "some", "end"])
def test_a_manual_keeps_all_of_its_text(form, believed):
    entries = [entry(port) for port in PORTS]
    page = in_site("<h1>Booking</h1>" + "".join(form.format(*each) for each in entries), head="<title>Booking</title>")
    if believed:
        text = read_believing(page, *believed, *map(str.lower, believed)).text
    else:
        text = read(page, format="text").text
    assert missing([part for each in entries for part in each], text) == []
    assert missing(FRAME_TEXTS, text) == list(FRAME_TEXTS)


def test_a_manual_may_say_the_same_thing_twice():
    remark = "The booking is held for two hours, after which the harbour office gives the berth to another boat."
    listings = "".join(f"<pre>{entry(port)[3]}</pre>" for port in PORTS[:3])
    page = in_site(f"{ARTICLE}<p>{remark}</p>{listings}<dl><dt>rebook()<dd><p>{remark}</p></dl><pre>rebook()</pre>")
    assert read(page).text.count(remark) == 2


@pytest.mark.parametrize(
    ("markup", "part"),
    [
        (f'<div class="x7"><div class="k2">{WARNING}</div></div>', WARNING),
        ('<div class="x7"><span>Depth at the sill: 2.4 m</span></div>', "2.4 m"),
        ("<ul><li>oak shaft<li>elm paddles</ul>", "elm paddles"),
        ('<div class="scroll"><table><tr><th>Tide<th>Hours<tr><td>Ebb<td>5</table></div>', "Ebb\t5"),
        ('<h2><a href="/running">How it runs</a></h2>', "How it runs"),
    ],
    ids=["prose in a box", "a fact in a box", "a list", "a table", "a linked heading"],
)
def test_what_lies_amid_an_article_stays(markup, part):
    assert part in read_believing(amid_the_story(markup), *STORY).text


@pytest.mark.parametrize(
    "markup",
    [
        '<div class="ad-slot"><p>Clutter: insure your boat with us today, and save a third.</p></div>',
        '<div class="newsletterBox"><p>Clutter: have every story sent to you on Friday.</p></div>',
        f"<h3>Clutter to read next</h3>{links('Clutter on the quay', 'Clutter at sea')}",
        '<div class="related"><div class="note">Clutter: these stories are chosen for you.</div></div>',
        '<div class="x7"><span>Clutter continues below</span></div>',
        '<div class="x7">Clutter on the quay in 1920. © The county archive.</div>',
        f"<p>Clutter that you may also like:</p>{links('On the quay', 'At sea')}",
    ],
    ids=[
        "an advertisement",
        "a newsletter",
        "links and their heading",
        "a note in clutter",
        "a label",
        "a credit",
        "a lead-in",
    ],
)
def test_clutter_amid_an_article_goes(markup):
    assert "Clutter" not in read_believing(amid_the_story(markup), *STORY).text


def test_a_label_that_recurs_between_posts_goes():
    post = '<div class="post"><div class="a1">{} likes</div><div class="b2">{}</div></div>'
    page = in_site("".join(post.format(*each) for each in enumerate(STORY)))
    assert read_believing(page, *STORY).text == "\n\n".join(STORY)


def test_questions_in_buttons_stay_and_buttons_that_repeat_go():
    item = "<div><button>Question {}?</button><p>{}</p><button class=vote>Helpful</button><p>{}</p></div>"
    page = in_site("".join(item.format(n, *STORY[n : n + 2]) for n in (0, 2)))
    assert read_believing(page, *STORY).text.split("\n\n") == ["Question 0?", *STORY[:2], "Question 2?", *STORY[2:]]


@pytest.mark.parametrize(
    "menu",
    [
        '<div class="navfooter"><table><tr><td><a href=1>Prev</a><td><a href=2>Up</a><tr><td>A<td>B</table></div>',
        '<div role="navigation"><h4>Previous topic</h4><p><a href=1>Prev</a></p><p><a href=2>Up</a></p></div>',
    ],
)
def test_a_menu_that_says_it_is_one_goes_even_if_the_model_chose_it(menu):
    assert "Prev" not in read_believing(in_site(ARTICLE + menu), *STORY, "Prev").text


def test_a_linked_headline_that_opens_the_text_stays():
    page = in_site(ARTICLE.replace("Tide mill turns again", '<a href="#top">Milling</a>'), head="")
    assert read_believing(page, *STORY).text.startswith("Milling\n")


CHAPTERS = [f"{port} and its approaches" for port in PORTS]
AS_TERMS = "".join(f'<dt><span class="chapter"><a href="{n}.html">{name}</a></span>' for n, name in enumerate(CHAPTERS))


@pytest.mark.parametrize(
    "page",
    [
        '<title>Pilot</title><div class="navheader"><a href="0.html">Next</a></div><div class="book"><h1>Pilot</h1>'
        f'<p class="legal">Copyright the trust</p><div class="toc"><p>Contents</p><dl>{AS_TERMS}</dl></div></div>',
        in_site(
            f"<h1>Pilot</h1><p>{STORY[0]}</p><h2>West</h2>{links(*CHAPTERS[:6])}<h2>East</h2>{links(*CHAPTERS[6:])}"
        ),
        in_site(f'{ARTICLE}<div class="toctree-wrapper">{links(*CHAPTERS)}</div>'),
    ],
    ids=["terms", "lists under headings", "after an introduction"],
)
def test_a_front_page_keeps_its_table_of_contents(page):
    text = read(page).text
    assert missing([f"[{name}](https://" for name in CHAPTERS], text) == []
    assert "Classifieds" not in text


@pytest.mark.parametrize("content", [ARTICLE, "".join(f"<div class=c{n}>{each}</div>" for n, each in enumerate(STORY))])
def test_the_address_does_not_change_the_text(content):
    seen = []

    class Recorder(Model):
        def probabilities(self, layout, features):
            seen.append(shipped_model().probabilities(layout, features))
            return seen[-1]

    paths = ("", "wiki/Tide_Mill", "the-tide-mill-turns-again", "shop/products/flour/1kg?size=2")
    model, page = Recorder(shipped_model().encoder, {}), in_site(content).encode()
    sources = [Source(f"https://harbour.example/{path}", page) for path in paths]
    assert len({read_html(source, view="main", format="text", model=model).text for source in sources}) == 1
    assert len({each.tobytes() for each in seen}) == 1


@pytest.mark.parametrize(
    "callout",
    [
        f'<aside class="callout warning"><p>{WARNING}</p></aside>',
        f'<aside role="note"><strong>Take care</strong> {WARNING}</aside>',
        f'<div class="Alert_caution__x1"><div><svg></svg></div><div>{WARNING}</div></div>',
        f"<aside><p>{WARNING}</p></aside>",
    ],
)
def test_a_warning_stays_in_its_place(callout):
    for text in (read(amid_the_story(callout)).text, read_believing(amid_the_story(callout), *STORY).text):
        assert text.index(STORY[1]) < text.index(WARNING) < text.index(STORY[2])


@pytest.mark.parametrize(
    "form", ["<h1>Tide mill turns again</h1>{}<div>{}</div>", "<h1>Tide mill</h1><div>{1}</div>{0}"]
)
def test_a_warning_beside_the_text_stays(form):
    story = "".join(f"<p>{each}</p>" for each in STORY)
    page = in_site(form.format(f'<aside class="callout warning"><p>{WARNING}</p></aside>', story))
    assert WARNING in read_believing(page, *STORY).text


@pytest.mark.parametrize(
    ("mark", "note"),
    [
        (
            '<a href="#f1" role="doc-noteref">[1]</a>',
            f'<aside class="footnote" id="f1" role="doc-footnote"><span class="label">[1]</span><p>{NOTE}</p></aside>',
        ),
        ('<sup><a href="#n%C3%BC">*</a></sup>', f'<footer><p id="nü">* {NOTE}</p></footer>'),
        ('<a href="#r2">(2)</a>', f'<div class="widget"><a name="r2"></a><p>{NOTE}</p></div>'),
        ('<a href="#d3">3</a>', f'<dl class="meta"><dt id="d3">3</dt><dd>{NOTE}</dd></dl>'),
    ],
    ids=["an aside", "a footer", "after an anchor", "a term"],
)
def test_a_note_stays_if_kept_text_points_to_it(mark, note):
    page = in_site(ARTICLE.replace("the wheel.</p>", f"the wheel.{mark}</p>", 1) + note)
    assert NOTE in read(page).text
    assert NOTE in read_believing(page.replace(note, "").replace("</body>", f"{note}</body>"), *STORY).text


def test_a_note_that_only_clutter_points_to_goes():
    page = in_site(ARTICLE).replace("weekly email.", 'weekly email.<a href="#f1">1</a>')
    assert NOTE not in read(page.replace("</body>", f'<footer><p id="f1">{NOTE}</p></footer></body>')).text


def test_a_frame_stays_only_beside_kept_text():
    page = in_site(f'{ARTICLE}<iframe src="/fees"></iframe>').replace("</nav>", '</nav><iframe src="/webcam"></iframe>')
    text = read(page).text
    assert "/fees" in text
    assert "/webcam" not in text


@pytest.mark.parametrize("price", ["<div class=x1>£4.20</div>", "<p><b>Heute</b> 4,20 €</p>"])
def test_a_price_and_a_table_beside_a_description_stay(price):
    table = "<div><h2>Details</h2><table><tr><th>Weight<td>1 kg<tr><th>Grain<td>Spelt</table></div>"
    story = "".join(f"<p>{each}</p>" for each in STORY)
    text = read_believing(in_site(f"<h1>Tide mill flour</h1>{price}<div>{story}</div>{table}"), *STORY).text
    assert missing(["20", "Details", "Grain\tSpelt"], text.replace("2019", "")) == []


def test_a_bare_page_loses_both_copies_of_its_menu():
    menu = "<p>Next: <a href=2>Sluices and gates</a>, Back: <a href=0>Mill ponds</a>, Up: <a href=/>Tide mills</a></p>"
    assert read(menu + ARTICLE + menu).text == read(ARTICLE).text


@pytest.mark.parametrize(
    "figure", ["<figure><figcaption>{}</figcaption></figure>", '<div class="float-caption"><p>{}</p></div>']
)
def test_a_manual_keeps_its_captions(figure):
    page = in_site(f"{ARTICLE}<pre>plot(ebb)</pre><pre>plot(flood)</pre>{figure.format('Figure 1: a day of tides')}")
    assert "Figure 1" in read_believing(page, *STORY, "plot(").text


@pytest.mark.parametrize("form", ["<p>{}</p>", "<dl><dt>Stage<dd>{}</dl>"])
def test_a_long_text_stays_whole_if_the_model_chose_only_its_start(form):
    paragraphs = [f"In year {n}, this was reported. {STORY[1 + n % 3]}" for n in range(20)]
    page = in_site("<h1>Annals</h1>" + "".join(map(form.format, paragraphs)))
    assert missing(paragraphs, read_believing(page, "Annals", "year 0,", "year 1,").text) == []


def test_a_bare_page_loses_the_name_of_its_site():
    sidebar = f'<aside class="sidebar"><h1><a href="/">Harbour Post</a></h1>{links("Mills")}</aside>'
    assert read(f"{sidebar}<article>{ARTICLE}</article>").text == read(ARTICLE).text


def test_a_button_is_kept_whole_or_not_at_all():
    operation = "<div><button><div>{}</div><div>/sacks</div></button></div>"
    page = in_site(ARTICLE + "".join(map(operation.format, ("GET", "GET", "POST"))))
    assert read_believing(page, *STORY, "/sacks").text.split()[-6:] == ["GET", "/sacks"] * 2 + ["POST", "/sacks"]


@pytest.mark.parametrize("name", ["dialog", "cookies", "navigation", "comments"])
def test_a_section_is_not_clutter_for_its_title(name):
    sections = zip(("ponds", name, "gates", "flour"), STORY, strict=True)
    page = in_site(
        "".join(f'<section id="{title}"><h2>{title}</h2><p>{text}</p></section>' for title, text in sections)
    )
    assert STORY[1] in read_believing(page, STORY[0], *STORY[2:]).text


def random_markup(rng, depth):
    if not depth or rng.random() < 0.2:
        leaves = (
            "{}",
            "<p>{}.</p>",
            "<h1>{}</h1>",
            "<pre>{}</pre>",
            "<a href=x>{}</a>",
            "<code>{}</code><a href=#n>1</a>",
        )
        return rng.choice(leaves).format(" ".join(rng.choices(STORY[1].split(), k=rng.choice((1, 8, 40)))))
    tag = rng.choice(("div", "section", "ul", "li", "aside", "nav", "button", "article", "dl", "footer"))
    name = rng.choice(("", "id=n", "class=note", "class=toc", "class=author", "class=modal", "class=related"))
    return f"<{tag} {name}>{''.join(random_markup(rng, depth - 1) for _ in range(rng.randint(1, 4)))}</{tag}>"


@pytest.mark.parametrize("seed", range(60))
def test_any_page_and_any_model_give_a_part_of_the_full_view(seed):
    class Guesser(Model):
        def probabilities(self, layout, features):
            return np.random.default_rng(seed).random(len(layout.texts)) ** (1 + seed % 9)

    markup = random_markup(random.Random(seed), depth=1 + seed % 5)
    source = Source(URL, (in_site(markup) if seed % 2 else markup).encode())
    main = read_html(source, view="main", format="text", model=Guesser(shipped_model().encoder, {}))
    shown, whole = (
        "".join(filter(str.isalpha, document.text))
        for document in (main, read_html(source, view="full", format="text"))
    )
    remaining = iter(whole)
    assert shown
    assert all(letter in remaining for letter in shown)
    assert main.omits_text or shown == whole


@pytest.mark.parametrize(
    "listing",
    [links(*CHAPTERS), "<table>" + "".join(f"<tr><td>1.<td><a href=x>{name}</a>" for name in CHAPTERS) + "</table>"],
    ids=["a list", "a table"],
)
def test_a_bare_list_of_links_is_no_menu_for_the_few_words_after_it(listing):
    assert missing(CHAPTERS, read_believing(f"{listing}<form>Search:</form>").text) == []


def test_a_long_table_has_no_gaps():
    rows = "".join(f'<tr class="{port}"><td>int<td><a href="x">depth_at_{port}</a>()' for port in PORTS)
    page = amid_the_story(f"<table><tr><td colspan=2><h2>Members</h2>{rows}</table>")
    text = read_believing(page, *STORY, *PORTS[:7]).text
    assert missing([f"depth_at_{port}" for port in PORTS], text) == []


def test_a_series_of_like_sections_keeps_every_heading_and_the_few_words_under_it():
    operation = (
        '<div class="operation"><h2>List the berths of {0}</h2><h3>Responses</h3>'
        '<div class="status"><button>Found at {0}</button></div><div class="path">GET /berths/{0}</div></div>'
    )
    page = in_site("<h1>Harbour API</h1>" + "".join(map(operation.format, PORTS[:4])))
    text = read_believing(page, "Harbour API", "berths of Ayr", "GET /berths").text
    assert missing([f"List the berths of {port}" for port in PORTS[:4]], text) == []
    text = read_believing(page, "Harbour API", "List the berths", "Responses", "GET /berths").text
    assert missing([f"Found at {port}" for port in PORTS[:4]], text) == []
