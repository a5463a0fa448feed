"""What a reply holds, where it ends, and what it says that it did not find: in `research` and in `query` alike."""

import pytest

from tests.excerpts.documents import entries
from tests.research.sites import ANSWER, QUESTION, filler, page, texts
from tests.standins import markup
from tests.standins.web import Answer

PADDING = "".join(f"<h2>Part {number}</h2><p>{filler(str(number))}</p>" for number in range(90))
SETTINGS = {f"COOKIE_{name}": value for name, value in [("PATH", "None"), ("SECRET", "True"), ("SECURE", "False")]}


def article(body):
    return Answer(f"<html lang=en><title>Manual</title><main><h1>Manual</h1>{body}{PADDING}</main>")


def markdown(text):
    padding = "\n\n".join(filler(str(number)) for number in range(90))
    return Answer(f"# Manual\n\n{text}\n\n## Other\n\n{padding}", content_type="text/markdown")


@pytest.fixture(params=["research", "query"])
def ask(request, web, site):
    """Returns the texts of the passages, and the warnings."""

    def ask(answer, question, **arguments):
        url = site.serve("/", answer)
        if request.param == "query":
            reply = web.fetch_page(url, query=question, **arguments)
            return [text for _, text in entries(reply)], reply.warnings
        reply = web.research(question, site=url, max_pages=1, **arguments)
        return texts(reply), reply.warnings

    ask.missing = "No page that was read mentions" if request.param == "research" else "This page does not mention"
    return ask


def definition_list(entry):
    return article(f"<dl>{''.join(entry.format(*setting) for setting in SETTINGS.items())}</dl>")


@pytest.mark.parametrize(
    "answer",
    [
        definition_list("<dt id={0}>{0}</dt><dd><p>Browsers keep to this rule.</p><p>Default: {1}</p></dd>"),
        definition_list("<dt>{0}</dt><dd>{1}</dd>"),
        definition_list("<dt>{0}</dt><dd><p>" + "Browsers keep to this rule. " * 30 + "</p><p>Default: {1}</p></dd>"),
        markdown("\n\n".join(f"`{name}`\n\nBrowsers keep to it.\n\nDefault: {on}" for name, on in SETTINGS.items())),
        markdown("\n\n".join(f"## {name}\n\nBrowsers keep to it.\n\nDefault: {on}" for name, on in SETTINGS.items())),
    ],
    ids=["with ids", "bare values", "long", "markdown", "headings"],
)
def test_a_passage_stays_in_its_definition_and_brings_its_value(ask, answer):
    found, _ = ask(answer, "What does COOKIE_SECRET default to?", max_chars=700)
    text = "\n".join(found)
    assert "True" in text.partition("COOKIE_SECRET")[2].partition("COOKIE_")[0]
    for passage in found:
        assert len([name for name, value in SETTINGS.items() if name in passage or value in passage]) <= 1


def test_a_definition_cites_its_own_place(web, site):
    url = site.serve("/", definition_list("<dt id={0}>{0}</dt><dd><p>Browsers keep to it.</p><p>Default: {1}</p></dd>"))
    [source] = web.research("What does COOKIE_SECRET default to?", site=url).sources
    links = {passage.text.split()[0]: passage.link for passage in source.passages}
    assert links["COOKIE_SECRET"] == f"{url}#COOKIE_SECRET"
    assert all(link.endswith(f"#{name}") for name, link in links.items() if name in SETTINGS)


def test_a_row_of_a_wide_table_comes_with_its_headings(ask):
    title = "Table 4. How many people live in each state, by age, counted at the start of the year"
    states = ["Alabama", *(f"State {number}" for number in range(40)), "Texas", "Utah"]
    lines = [["State", *(f"{title} {age}-year-olds" for age in range(24))], ["---"] * 25]
    lines += [[state, *(str(1000 * row + age) for age in range(24))] for row, state in enumerate(states)]
    found, _ = ask(
        markdown("\n".join(f"| {' | '.join(line)} |" for line in lines)), "How many in Texas?", max_chars=2000
    )
    assert f"| {' | '.join(lines[-2])} |" in "\n".join(found)
    assert (found[0].count(title), found[0].count("-year-olds")) == (1, 24)


TOPICS = {
    "cookies": "Cookies are set on the response. A cookie is then sent back, and so are secure cookies.",
    "uploads": "An upload is kept in a temporary file.",
    "proxy": "Behind a proxy, trust its headers.",
}
THREE_TOPICS = article(
    "".join(f"<h2>Set secure cookies {number}</h2><p>{TOPICS['cookies']} Way {number}.</p>" for number in range(20))
    + f"<h2>Files</h2><p>{TOPICS['uploads']}</p><h2>Servers</h2><p>{TOPICS['proxy']}</p>"
)


@pytest.mark.parametrize(
    "question",
    [
        "How do I set secure cookies on the response, handle uploads and use a proxy?",
        "How are secure cookies set on the response? What about uploads? And a proxy?",
    ],
)
def test_each_part_of_a_question_gets_its_best_passage(ask, question):
    text = " ".join(ask(THREE_TOPICS, question, max_chars=800)[0])
    assert all(part in text for part in ("ookies are set", TOPICS["uploads"], TOPICS["proxy"]))


def test_each_query_gets_its_best_passage(web, site):
    queries = ["set secure cookies on the response", "uploads", "proxy"]
    response = web.research("Setting up", queries=queries, site=site.serve("/", THREE_TOPICS), max_chars=800)
    assert all(part in " ".join(texts(response)) for part in TOPICS.values())


def test_the_reply_ends_where_the_passages_get_weak(ask):
    weak = "".join(
        f"<h2>Van {n}</h2><p>Parcels go in van {n}, and some are delayed. {filler('a')}</p>" for n in range(70)
    )
    found, _ = ask(article(f"{weak}<h2>Money</h2><p>{ANSWER}</p>"), QUESTION)
    assert ANSWER in found[-1]
    assert sum(map(len, found)) < 2500


def test_a_page_that_repeats_the_question_does_not_crowd_out_the_answer(ask):
    found, _ = ask(article(f"<h2>Ann asks</h2><p>{QUESTION}</p><h2>Bob</h2><p>My refund took a week.</p>"), QUESTION)
    assert any("took a week" in text for text in found)


HEADPHONES = article(
    "<p>The WH-1000XM5 has a battery life of 30 hours, is quick to charge, and is sold in Brazil for 64,000 cents.</p>"
    "<p>Pelé enables it with the OpenSSL option <code>max_retries</code> of class Queue in module asyncio.</p>"
)


@pytest.mark.parametrize(
    ("question", "named"),
    [
        ("How do I enable QUIC?", '"QUIC"'),
        ("What is the battery life of the WH-1000XM9?", '"WH-1000XM9"'),
        ("battery life of the wh-1000xm9", '"wh-1000xm9"'),
        ("Is it sold in Portugal for 6400 cents?", '"Portugal" or "6400"'),
        ("What does the option min_retries enable?", '"min_retries"'),
        ("Battery life of the WH1000XM5?", None),
        ("Do Brazilians pay 64000 cents, as Pele does?", None),
        ("Does asyncio.Queue have MAX_RETRIES, or an OpenSSL-based option?", None),
        ("Whereabouts is the battery?", None),
        ("WHAT IS THE PRICE OF THE BATTERY?", None),
        ("What Is The Price Of The Battery?", None),
    ],
)
def test_a_name_that_no_page_has_is_named(ask, question, named):
    warnings = [warning for warning in ask(HEADPHONES, question)[1] if warning.startswith(ask.missing)]
    assert [warning.startswith(f"{ask.missing} {named}") for warning in warnings] == [True] * bool(named)


def test_research_gives_a_short_reply_when_a_name_is_missing(web, site):
    url = site.serve("/", article(""))
    present, missing = (web.research(f"Who asks about the writing{name}?", site=url) for name in ("", " on QUIC"))
    assert 0 < sum(map(len, texts(missing))) <= 2000 < sum(map(len, texts(present)))


def test_a_name_that_only_an_index_has_is_not_called_missing(web, site):
    site.serve("/genindex.html", page("Index", links=[(f"QUIC {n}", f"https://other.example/{n}") for n in range(60)]))
    response = web.research("Is there QUIC?", site=site.serve("/", page("Manual", links=[("Index", "/genindex.html")])))
    assert response.pages_read == 2
    assert not any("mentions" in warning for warning in response.warnings)


GERMAN = Answer(
    "<main>" + "<p>Die Gebühr für eine Nacht ist hoch, und sie wird im Hafen mit der Karte bezahlt.</p>" * 3
)


@pytest.mark.parametrize(
    ("answer", "question", "language"),
    [
        (HEADPHONES, "Qual é a duração da bateria do WH-1000XM5?", "English"),
        (HEADPHONES, "Quanto custa uma noite no pontão?", "English"),
        (HEADPHONES, "Wie lange hält der Akku?", "English"),
        (HEADPHONES, "WH-1000XM5 的电池能用多久", "English"),
        (HEADPHONES, "Сколько работает батарея?", "English"),
        (HEADPHONES, "Kuinka kauan akku kestää yhdellä latauksella?", "English"),
        (GERMAN, "What does a night in the harbour cost?", "German"),
        (GERMAN, "Was kostet eine Übernachtung?", None),
        (GERMAN, "asyncio timeout", None),
        (HEADPHONES, "zebra quartz die cast", None),
        (HEADPHONES, "How long can I listen before it goes flat?", None),
    ],
)
def test_a_question_in_another_language_is_told_that_of_the_pages(ask, answer, question, language):
    warnings = [warning for warning in ask(answer, question)[1] if "in that language" in warning]
    assert [f" in {language}," in warning for warning in warnings] == [True] * bool(language)


def test_queries_in_the_pages_language_answer_a_question_in_another(web, site):
    url = site.serve("/", HEADPHONES)
    response = web.research("Quanto tempo dura a bateria?", queries=["battery life"], site=url, max_pages=1)
    assert "30 hours" in texts(response)[0]
    assert response.warnings == []


def test_a_copied_sentence_comes_once_and_without_its_neighbours(make_client, engines, site):
    pages = [page(name, filler(f"{name}1"), ANSWER, filler(f"{name}2")) for name in "AB"]
    results = [(QUESTION, site.serve(f"/{number}", each), "") for number, each in enumerate(pages)]
    engines.script("searxng", lambda seen: markup.searxng(results))
    response = make_client(search_engines="searxng").research(QUESTION)
    assert (" ".join(texts(response)).count(ANSWER), len(response.sources), response.pages_read) == (1, 1, 2)


def test_a_page_of_headings_alone_gives_the_heading(ask):
    headings = [f"News of week {number}" for number in range(500)]
    headings[250] = "Dredger hired for the spring"
    body = f"<main><h1>News</h1>{''.join(f'<h2>{heading}</h2>' for heading in headings)}</main>"
    assert "## Dredger hired for the spring" in ask(Answer(body), "For how long was the dredger hired?")[0]
