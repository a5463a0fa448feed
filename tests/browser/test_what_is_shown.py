"""With a real browser: the text is what a visitor would see, once the page has been scrolled and has come to rest."""

import re

import pytest

from internet_search import InternetSearch
from tests.browser.pages import SETTINGS, TEXT
from tests.standins.applications import serve_applications
from tests.standins.web import Answer, plain, redirect

pytestmark = pytest.mark.external

NOTICE = "We and our partners store small files on your device. They help us to count visits and to improve this site."
ANSWER = "Dogs may come aboard the ferry if they are kept on a lead, and they travel free of charge."


@pytest.fixture(scope="module")
def web():
    with InternetSearch(**SETTINGS) as client:
        yield client


@pytest.fixture
def show(web, site):
    """Fetches a shell whose script writes `markup` after a paragraph, and then runs `script`."""

    def show(markup, script="", style="", root='<div id="root"></div>', **arguments):
        html = f"""<!doctype html><meta charset="utf-8"><title>App</title><style>{style}</style>{root}<script>
            root.innerHTML = `<article><h1>Tides</h1><p>{TEXT}</p>{markup}<p>{TEXT[::-1]}</p></article>`;
            {script}</script>"""
        page = web.fetch_page(site.serve("/", Answer(html)), **arguments)
        assert page.error is None
        return page.text.partition(TEXT)[2].removesuffix(TEXT[::-1]).strip(), page.warnings

    return show


@pytest.mark.parametrize(
    "root",
    [
        f'<div id="root"></div><div id="consent-box"><p>{NOTICE}</p><p>{NOTICE}</p><button>Accept</button></div>',
        '<div id="root">正在加载，请稍候…</div>',
    ],
)
def test_a_shell_is_rendered_whatever_it_says(show, root):
    assert show("<p>Berth 4</p>", root=root)[0].startswith("Berth 4")


def test_a_placeholder_in_any_words_is_waited_out(web, site):
    html = f'<div id="root">Hetkinen…</div><script>setTimeout(() => root.innerHTML = "<p>{TEXT}", 3300)</script>'
    assert web.fetch_page(site.serve("/", Answer(html))).text == TEXT


def test_a_rendered_page_may_say_very_little(web, site):
    html = '<div id="root"></div><script>root.textContent = "Closed today"</script>'
    assert web.fetch_page(site.serve("/", Answer(html))).text == "Closed today"


def test_a_body_that_a_script_fills_is_named_and_then_given(web, site):
    html = f"""<h1>Tide mill turns again after forty years</h1><p>By Morag Campbell, harbour correspondent</p>
        <div id="body">Loading...</div><script>document.getElementById("body").textContent = "{TEXT}"</script>"""
    url = site.serve("/", Answer(html))
    assert 'render="always"' in web.fetch_page(url).warnings[0]
    page = web.fetch_page(url, render="always")
    assert (TEXT in page.text, page.warnings) == (True, [])


@pytest.mark.parametrize(
    "script",
    [
        "new IntersectionObserver(([seen]) => seen.isIntersecting && (late.textContent = ANSWER)).observe(late)",
        """let timer; addEventListener("scroll", () => { clearTimeout(timer); timer = setTimeout(async () => {
            if (late.getBoundingClientRect().top < innerHeight && !late.textContent) {
              late.textContent = await (await fetch("/answer")).text() } }, 100) })""",
    ],
    ids=["observer", "debounced handler"],
)
def test_a_section_that_loads_on_scrolling_is_read(show, site, script):
    site.serve("/answer", Answer(ANSWER, delay=0.3))
    markup = '<div style="height: 3000px"></div><p id="late"></p><div style="height: 3000px"></div>'
    assert show(markup, script.replace("ANSWER", repr(ANSWER))) == (ANSWER, [])


def test_an_endless_feed_ends_with_a_warning(show):
    script = """new IntersectionObserver(([seen]) => seen.isIntersecting && more.insertAdjacentHTML("beforebegin",
        `<p style="height: 1500px">One more notice to mariners.</p>`)).observe(more)"""
    text, warnings = show('<div id="more"></div>', script, view="full")
    assert text.count("One more notice") > 3
    assert ["when it is scrolled" in warning for warning in warnings] == [True]


@pytest.mark.parametrize(
    ("style", "script"),
    [
        (
            "#box {height: 300px; overflow: auto} #rows {height: 1500px; position: relative}"
            "#rows * {position: absolute}",
            """const draw = () => { const first = Math.min(Math.floor(box.scrollTop / 30), 40);
              rows.innerHTML = Array.from({length: 10}, (_, n) =>
                `<div style="top: ${(first + n) * 30}px; height: 30px">Berth ${first + n + 1} is free</div>`
              ).join("") };
            box.onscroll = draw; draw()""",
        ),
        (
            "#box {height: 310px; overflow-y: scroll} #rows {height: 1550px} ul {position: sticky; top: 0; margin: 0}"
            "li {height: 31px}",
            """rows.innerHTML = `<ul>${"<li><b>Berth</b> <i>0</i> is free</li>".repeat(10)}</ul>`;
            const draw = () => rows.querySelectorAll("i").forEach((number, n) => {
              number.firstChild.data = Math.floor(box.scrollTop / 31) + n + 1 });
            box.addEventListener("scroll", () => requestAnimationFrame(draw)); draw()""",
        ),
        (
            "#rows {height: 10000px; box-sizing: border-box} #rows p {height: 200px; margin: 0}",
            """const draw = () => { const first = Math.min(Math.max(0, Math.floor((scrollY - 200) / 200)), 40);
              rows.style.paddingTop = `${first * 200}px`;
              rows.innerHTML = Array.from({length: 10}, (_, n) => `<p>Berth ${first + n + 1} is free</p>`).join("") };
            onscroll = draw; draw()""",
        ),
        (
            "#box {height: 200px; overflow: auto} #rows {height: 2000px; position: relative}"
            "#rows > * {position: absolute; height: 40px}",
            """const drawn = new Map(); const draw = () => { const first = Math.floor(box.scrollTop / 40);
              for (const [n, row] of drawn) if (n < first || n > first + 12) {
                row.replaceChildren(); row.remove(); drawn.delete(n) }
              for (let n = first; n <= Math.min(first + 12, 49); n++) if (!drawn.has(n)) {
                drawn.set(n, rows.appendChild(document.createElement("div")));
                Object.assign(drawn.get(n), {textContent: `Berth ${n + 1} is free`, style: `top: ${n * 40}px`}) } };
            box.onscroll = draw; draw()""",
        ),
    ],
    ids=["redrawn rows", "reused rows", "in the window", "emptied rows"],
)
def test_a_virtual_list_is_read_whole(show, style, script):
    text, warnings = show('<div id="box"><div id="rows"></div></div>', script, style, format="text")
    assert re.findall(r"Berth (\d+) is free", text) == [str(number) for number in range(1, 51)]
    assert warnings == []


COUNT = """const began = performance.now(); const count = () => {
    const share = Math.min((performance.now() - began) / 1800, 1); boats.textContent = Math.round(4300 * share);
    if (share < 1) requestAnimationFrame(count) }; count()"""


@pytest.mark.parametrize(
    "script",
    [COUNT, "let n = 0, id = setInterval(() => { boats.textContent = n += 430; n < 4300 || clearInterval(id) }, 280)"],
    ids=["frames", "interval"],
)
def test_a_number_that_counts_up_is_waited_for(show, script):
    assert show('<p>Boats last year: <span id="boats">0</span></p>', script) == ("Boats last year: 4300", [])


def test_a_number_that_never_stops_brings_a_warning(show):
    _, warnings = show('<p>Boats: <b id="boats">0</b></p>', "setInterval(() => boats.textContent++, 50)")
    assert "still loading or changing" in warnings[0]


STYLES = """
.g {display: none} .b {display: block} .was {text-decoration: line-through} .row {display: flex; gap: 8px}
.tight {display: flex} .off {position: absolute; left: -9999px} .ghost {opacity: 0} .blank {visibility: hidden}
.fee::before {content: "£"} .cents {font-size: 60%} .fade {opacity: 0; transition: opacity 1s}
.loss::before {content: "−"} .tenths::before {content: "."} .dashed::before {content: "-"; margin-right: 6px}
.greek {font-family: Symbol} .up {position: relative; top: -6px; font-size: 70%} .lift {vertical-align: 5px}
@media (min-width: 800px) {.phone {display: none} .hidden {display: inline}}
"""
SHOWN = {
    '<span>Available</span><span class="g">Sold out</span>': "Available",
    'Open<b class="phone"> now</b><i class="off">, new window</i><u class="ghost"> or not</u>': "Open",
    'Quay<span class="blank"> closed</span> <span class="hidden">west</span>': "Quay west",
    '<span class="b">12</span><span class="b">45</span>': "12 45",
    '<span class="row"><span>get</span><span>/berths</span></span>': "get /berths",
    '<span class="tight"><span>Har</span><span>bour</span></span>': "Harbour",
    '<span class="was">$99</span> <span>$49</span>': "~~$99~~ $49",
    'A night is <span class="fee">24</span>': "A night is £24",
    'Tide <span class="loss">3</span> m or 2<span class="tenths">5</span> m': "Tide −3 m or 2.5 m",
    '<span class="dashed">3 berths</span>': "3 berths",
    'Give 50 <span class="greek">m</span>g': "Give 50 μg",
    '10<span class="up">6</span> and 2<span class="lift">8</span>': "10^6 and 2^8",
    '<span class="fade">Comes in slowly</span>': "Comes in slowly",
}


def test_a_page_is_read_by_its_computed_styles(show):
    text, warnings = show("".join(f"<p>Case: {markup}</p>" for markup in SHOWN), style=STYLES, view="full")
    assert [" ".join(case.split()) for case in text.split("Case:")[1:]] == list(SHOWN.values())
    assert warnings == []


@pytest.mark.parametrize(
    ("markup", "script"),
    [
        (f"<details><summary>Dogs</summary><p>{ANSWER}</p></details>", ""),
        (f'<button aria-controls="rest">Dogs</button><hr><div id="rest" class="g">{ANSWER}</div>', ""),
        (f'<h3 id="q">Dogs?</h3><div class="g">{ANSWER}</div>', 'q.addEventListener("click", () => {})'),
        (
            f'<div id="bar"><b>Cars</b><b>Dogs</b></div><div class="x">No cars.</div><div class="x g">{ANSWER}</div>',
            "for (const tab of bar.children) tab.onclick = () => {}",
        ),
        (f'<div class="slide">No cars.</div><div class="slide g">{ANSWER}</div>', ""),
        ('<div id="host"></div>', f'host.attachShadow({{mode: "closed"}}).innerHTML = "<p>{ANSWER}"'),
    ],
    ids=["details", "named panel", "accordion", "tabs", "slide", "closed shadow root"],
)
def test_text_that_a_visitor_can_open_stays(show, markup, script):
    assert ANSWER in show(markup, script, STYLES)[0]


def test_a_short_answer_stays_and_a_message_that_is_not_true_yet_goes(show):
    markup = '<h3 id="q">Fuel</h3><p class="g">Diesel only.</p><button id="b">Book</button><p class="g">Sold out</p>'
    text, _ = show(markup, "q.onclick = b.onclick = () => {}", STYLES, view="full")
    assert ("Diesel only." in text, "Sold out" in text) == (True, False)


@pytest.mark.parametrize(
    ("markup", "script", "warning"),
    [
        ("", 'new WebSocket("ws://" + location.host)', "live updates"),
        ('<canvas width="1200" height="900"></canvas>', "", "drawn as a picture"),
        ("", 'import("/latest.js").catch(() => {})', "HTTP 404"),
    ],
    ids=["socket", "canvas", "import beside a redirected module"],
)
def test_what_cannot_be_read_brings_a_warning(show, site, markup, script, warning):
    site.serve(
        "/latest.js", redirect(site.serve("/2/main.js", Answer('import "./a.js"', content_type="text/javascript")))
    )
    site.serve("/2/a.js", plain(""))
    assert warning in show(markup, script)[1][0]


@pytest.mark.parametrize(
    ("method", "path", "summary"), [("get", "/berths", "List the free berths"), ("post", "/fees/{id}", "Pay a fee")]
)
def test_redoc_with_one_operation(web, site, method, path, summary):
    url = serve_applications(site)["redoc"]
    operation = {"summary": summary, "responses": {"200": {"description": "Done"}}}
    api = {"openapi": "3.0.3", "info": {"title": "Harbour API", "version": "1.0"}, "paths": {path: {method: operation}}}
    site.serve("/api.json", Answer(api, content_type="application/json"))
    page = web.fetch_page(url, format="text")
    assert summary in page.text
    assert f"{method} {path}" in " ".join(page.text.split())
    assert page.final_url == url
