from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from internet_search.core.document import Source
from internet_search.readers.html.content.model import MODEL_FILE, Model, shipped_model
from internet_search.readers.html.reader import WIDENED_WARNING, read_html
from tests.readers.html.pages import ARTICLE, FRAME_TEXTS, STORY, URL, in_site, links, read, read_believing

WHOLE_STORY = "\n\n".join(["# Tide mill turns again", *STORY])


def test_main_view_is_the_article_alone():
    document = read(in_site(ARTICLE))
    assert (document.text, document.warnings) == (WHOLE_STORY, ())


def test_full_view_has_the_frame_too():
    text = read(in_site(ARTICLE), "full").text
    assert all(part in text for part in (WHOLE_STORY, *FRAME_TEXTS))


@pytest.mark.parametrize(
    "sentence",
    [
        "潮汐磨坊在停工四十年后，于周二重新磨出了第{}批面粉，志愿者修复了水轮。",
        "Мельница снова мелет муку, уже {} день подряд.",
    ],
)
def test_other_scripts(sentence):
    paragraphs = ["".join(sentence.format(10 * n + k) for k in range(3)) for n in range(4)]
    assert read(in_site("".join(f"<p>{each}</p>" for each in paragraphs), head="")).text == "\n\n".join(paragraphs)


def test_structure_inside_an_article_is_kept():
    inside = (
        "<h2>Sums</h2><pre>x = 1</pre><table><tr><th>Tide<th>Hours<tr><td>Ebb<td>5</table>"
        '<p>The flow <math alttext="q"></math> sets the speed of <code>wheel</code>, as the picture below shows.</p>'
        '<img src="/w.jpg" alt="The wheel">'
    )
    text = read(in_site(ARTICLE.replace("<p>Bakers", f"{inside}<p>Bakers"))).text
    parts = ("## Sums", "```\nx = 1\n```", "| Ebb | 5 |", "flow $q$ sets", "`wheel`", "![The wheel]")
    assert [part for part in parts if part not in text] == []


@pytest.mark.parametrize(
    "markup",
    [
        "Hi",
        '<h1>Example</h1><p>For use in examples.</p><p><a href="https://o.example/">More</a></p>',
        "<p>The same line again.</p>" * 300,
        "<h1>Index</h1>" + links(*"abcdefgh"),
        links(*"abcdefgh"),
        "<footer>Only a footer</footer>",
    ],
    ids=lambda markup: markup[:20],
)
def test_a_page_without_a_frame_comes_back_whole(markup):
    assert read(markup) == read(markup, "full")


@pytest.mark.parametrize(
    "content", ["<p>Closed today.</p>", "<p>The same line again.</p>" * 300, f"<p>{STORY[1]}</p>" * 200], ids=len
)
def test_short_or_repetitive_content_in_a_frame_is_kept(content):
    assert read(content).text in read(in_site(content)).text


@pytest.mark.parametrize(
    "menu", [f"<nav>{links('Home')}</nav>", "<header>Site</header>", links("Home", "News", "About", "Shop")]
)
def test_a_bare_page_loses_only_its_frame(menu):
    assert read(f'{menu}{ARTICLE}<div class="ad">Buy now</div><footer>© Site</footer>').text == WHOLE_STORY


def test_a_copy_for_small_screens_is_said_once():
    assert read(in_site(f'{ARTICLE}<div class="narrow"><p>{STORY[3]}</p></div>')).text == WHOLE_STORY


def test_a_dialog_is_left_out():
    dialog = f'<div class="modal"><p>{STORY[1][::-1]}</p></div><p>Bakers'
    assert read(in_site(ARTICLE.replace("<p>Bakers", dialog))).text == WHOLE_STORY


def test_a_thread_keeps_every_post_and_its_speaker():
    posts = [(f"miller{n}", f"{STORY[n % 4]} Reply {n}.") for n in range(8)]
    form = (
        '<div class="post"><div class="meta"><a class="user" href="/u">{}</a></div><div class="body"><p>{}</div></div>'
    )
    text = read(
        in_site("<h1>Why did it stop?</h1>" + "".join(form.format(*post) for post in posts)), format="text"
    ).text
    assert text.split("\n\n")[1:] == [line for post in posts for line in post]


class KeepsOneBlock(Model):
    """Believes in nothing but the blocks that start with "Tide"."""

    def probabilities(self, layout, features):
        return np.array([float(text.startswith("Tide")) for text in layout.texts])


@pytest.mark.parametrize("content", [ARTICLE, ARTICLE.replace("Tide", "The")], ids=["thin", "nothing"])
def test_a_thin_choice_is_widened_with_a_warning(content):
    model = KeepsOneBlock(shipped_model().encoder, [])
    document = read_html(Source(URL, in_site(content).encode()), view="main", format="text", model=model)
    assert all(paragraph in document.text for paragraph in STORY)
    assert "Classifieds" not in document.text
    assert document.warnings == (WIDENED_WARNING,)


class KeepsTheStory(Model):
    """Believes in the story and in one heading, and half doubts the links to other chapters."""

    def probabilities(self, layout, features):
        believed = [*STORY, "Tide mill turns again", "Your views"]
        return np.array([(text in believed) + 0.1 * ("Prev" in text) for text in layout.texts])


@pytest.mark.parametrize(
    "ending",
    ["<h2>Your views</h2>", "<table><tr><th>Chapter<th>2<tr><td><a href=1>Previous</a><td><a href=3>Next</a></table>"],
    ids=["a heading over nothing", "a table of links"],
)
def test_what_trails_the_content_is_left_out(ending):
    source = Source(URL, in_site(ARTICLE + ending).encode())
    assert (
        read_html(source, view="main", format="markdown", model=KeepsTheStory(shipped_model().encoder, [])).text
        == WHOLE_STORY
    )


def test_letter_case_and_spacing_of_markup_change_nothing():
    page = in_site(ARTICLE)
    shouted = page.replace("<p", "\r\n\t<P").replace("<div", "<DIV").replace("class=", "CLASS = ")
    assert read(shouted) == read(page)


def test_threads_agree():
    pages = [in_site(f"{ARTICLE}<p>{STORY[1]} {n}</p>") for n in range(24)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(read, pages)) == list(map(read, pages))


def test_frames_are_given_as_links():
    assert read('<frameset><frame src="/menu"></frameset>').text == "[/menu](https://harbour.example/menu)"


def test_model_file_is_small():
    assert MODEL_FILE.stat().st_size < 500_000


@pytest.mark.parametrize(
    "masthead",
    [
        '<div class="tagline">Small. Fast. Reliable.<br>Choose any three.</div><div class="menu">{}</div>',
        "<p>The harbour's own news, since 1902.</p><nav>{}</nav>",
    ],
)
def test_a_motto_above_the_menu_is_left_out(masthead):
    markup = "<title>Tide mill turns again</title>" + masthead.format(links("Home", "About", "Manual", "Download"))
    assert read(markup + ARTICLE).text.startswith("# Tide mill turns again")


def test_a_product_keeps_its_options_and_loses_other_goods_and_reviews():
    goods = "".join(f'<div><a href="/{n}">Another oar</a> for ${n}0</div>' for n in range(4))
    markup = in_site(
        "<h1>Ash oar</h1><form>Size <select><option>Small - $20<option>Large - $35</select></form>"
        f'<p>{STORY[1]}</p><p>{STORY[2]}</p><div class="carousel">{goods}</div>'
        f'<div id="reviews"><p>{STORY[3]}</p></div>',
        head='<title>Ash oar</title><meta property="og:type" content="product">',
    )
    text = read_believing(markup, *STORY, "Another oar").text
    assert text == "\n\n".join(["Ash oar", "Size (Small - $20 / Large - $35)", STORY[1], STORY[2]])


def test_the_line_under_the_headline_is_kept_if_it_is_the_pages_description():
    line = "Volunteers bring a wheel back after forty years"
    head = f'<title>Tide mill</title><meta name="description" content="{line}">'
    markup = in_site(f'<h1>Tide mill</h1><div class="dek">{line}</div><div><p>{"<p>".join(STORY)}</div>', head)
    assert read_believing(markup, *STORY, doubted=line).text.startswith(f"Tide mill\n\n{line}\n\n")
