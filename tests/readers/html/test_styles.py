import random

import pytest

from internet_search.readers.html.css import cascade
from internet_search.readers.html.page import STYLES_WARNING
from tests.readers.html.pages import STORY, between_paragraphs, read, written

BERTH = '<p id="p" class="berth">Berth 4: <span>Available</span> <span id="x" class="gone old">Sold out</span></p>'


def styled(css, markup):
    return between_paragraphs(f"<style>{css}</style>{markup}")


@pytest.mark.parametrize(
    "css",
    [
        ".gone{display:none}",
        "/* } */ P > SPAN.gone , .absent\n{ color: red; DISPLAY : None }",
        "#x{visibility:hidden}",
        "SPAN + SPAN{display:none",
        "span + span{font-size:0}",
        "[class~=gone]{position:absolute;left:-9999px}",
        ".gone{position:absolute;clip:rect(1px, 1px, 1px, 1px)}",
        '@import "a.css"; .a:after{content:"}"} .gone{display:none}',
        "@media print{.a{color:red}} @media screen{.gone{display:none}}",
        "@layer base{.gone{display:none}}",
        ".berth{color:red; .gone{display:none}}",
        ".gone{display:inline} .old{display:none}",
        "#p .gone{display:none} .gone{display:inline}",
        ".gone{display:none!important} #x{display:inline}",
        ".gone{display:none} @layer late{#x{display:inline}}",
        "@layer a,b; @layer b{.gone{display:none}} @layer a{#x{display:inline}}",
        ".gone{display:none} .sale .gone{display:inline}",
        ".gone{display:none} @media print{.gone{display:inline}} @media (max-width:600px){.gone{display:inline}}",
    ],
)
def test_a_rule_hides_text(css):
    assert styled(css, BERTH) == "Berth 4: Available"


@pytest.mark.parametrize(
    "css",
    [
        "@media print{.gone{display:none}}",
        "@media (max-width:600px){.a{color:red}.gone{display:none}}",
        "@media screen and (min-width:600px){.gone{display:none}}",
        "@keyframes x{to{visibility:hidden}} /* .gone{display:none} */",
        ".gone:hover, .berth:not(.open) .gone, .no-js .gone, .gone::before, .gone:unknown{display:none}",
        ".gone{display:none} .old{display:inline}",
        "p span.gone{display:inline} .gone{display:none}",
        ".gone{display:none} #p > span{display:inline}",
        ".gone{display:none} @media (min-width:768px){.gone{display:inline}}",
        ".gone{display:none} .berth.is-open .gone{display:inline}",
        ".gone{display:none} .berth > .active{display:inline}",
        ".gone{display:none} :target .gone{display:inline}",
        ".gone-by, .Gone, div.gone, body{display:none}",
    ],
)
def test_a_rule_that_does_not_hold_or_that_a_visitor_can_undo_hides_nothing(css):
    assert styled(css, BERTH) == "Berth 4: Available Sold out"


@pytest.mark.parametrize(
    "sheet",
    [
        '<style media="print">{}</style>',
        "<noscript><style>{}</style></noscript>",
        "<template><style>{}</style></template>",
    ],
)
def test_a_sheet_that_is_not_in_force(sheet):
    assert "Sold out" in written(sheet.format(".gone{display:none}") + f"<p>{STORY[0]}</p>{BERTH}")


@pytest.mark.parametrize(
    ("css", "markup", "text"),
    [
        (
            ".gone{display:none}",
            'Berth 4: <span>Available</span><span class="gone">Sold out</span>',
            "Berth 4: Available",
        ),
        (r".md\:x{display:none}", 'a <b class="md:x">b</b>', "a"),
        (".g{display:none}", 'a <span class="g" style="display:inline">b</span>', "a b"),
        (".g{display:none!important}", 'a <span class="g" style="display:inline">b</span>', "a"),
        ("", 'a <span style="display:none;display:inline">b</span> <i hidden style="display:inline">c</i>', "a b *c*"),
        (
            "",
            'the notice<span style="position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)">'
            ", in a new window</span>",
            "the notice",
        ),
        ("", 'the notice<span style="position: absolute; clip-path: inset(50%)"> (PDF)</span>', "the notice"),
        ("", 'a <span style="visibility:hidden">b <span style="visibility:visible">c</span> d</span>', "a c"),
        (
            ".v{visibility:hidden}",
            "<table><tr><th>a<th>b<tr><td class=v>1<td>2</table>",
            "| a | b |\n|---|---|\n|  | 2 |",
        ),
    ],
)
def test_hidden_text(css, markup, text):
    assert styled(css, f"<div>{markup}</div>") == text


@pytest.mark.parametrize(
    ("css", "markup", "text"),
    [
        (
            "",
            '<span style="display:block">north pier</span><span style="display:block">south pier</span>',
            "north pier\nsouth pier",
        ),
        (
            ".block{display:block}",
            '<h2><span class="block">Moor here</span><span class="block">tonight</span></h2>',
            "## Moor here tonight",
        ),
        (".fee b{display:block}", '<p class="fee">Berth 12<b>45</b>pounds</p>', "Berth 12\n**45**\npounds"),
        ("em{display:block}", "<p>north<span><em>south</em></span></p>", "north\n*south*"),
        (".row{display:flex}", '<p class="row">Berths<span>12</span><span>45</span></p>', "Berths 12 45"),
        (".n{margin-right:.5em}", '<p>See <span class="n">12</span>45 boats</p>', "See 12 45 boats"),
        (".row{display:flex}", '<p class="row"><span>$</span><span>24</span><span>.50</span></p>', "$24.50"),
        (".cap{display:block;float:left}", '<p><span class="cap">T</span>he tide</p>', "The tide"),
        ("span{display:block}", "<span>Berth 12.</span><span>45 boats</span>", "Berth 12.\n45 boats"),
        ("span{display:block}", "<span>A</span><span>berth</span>", "A\nberth"),
        ("span{display:block}", "<pre><span>a = 1</span><span>b = 2</span></pre>", "```\na = 1\nb = 2\n```"),
        ("@media print{span{display:block}}", "<p>In <span>Java</span><span>Script</span></p>", "In JavaScript"),
        ("", 'It costs <div style="display:inline">24</div> pounds.', "It costs 24 pounds."),
    ],
)
def test_text_that_styles_set_apart(css, markup, text):
    assert styled(css, f"<div>{markup}</div>") == text


@pytest.mark.parametrize(
    ("css", "markup", "text"),
    [
        (".was{text-decoration:line-through}", '<span class="was">$99</span> <span>$49</span>', "~~$99~~ $49"),
        (".sale b{text-decoration-line:underline line-through}", '<p class="sale"><b>9</b> 4</p>', "**~~9~~** 4"),
        (".was{text-decoration:line-through} #k{text-decoration:none}", '<span id="k" class="was">$99</span>', "$99"),
        (
            ".was{text-decoration:line-through}",
            '<div class="was"><p>Open.</p><p>Free.</p></div>',
            "~~Open.~~\n\n~~Free.~~",
        ),
        ("", "<del><p>Open.</p><p>Free.</p></del>", "~~Open.~~\n\n~~Free.~~"),
        (".c3{vertical-align:super}", '10<span class="c3">6</span> litres', "10^6 litres"),
        (".terms{list-style:lower-roman}", '<ol class="terms"><li>Slow.<li>Stop.</ol>', "i. Slow.\nii. Stop."),
        ('.eur::after{content:" €"} .n:before{content:"Fee:"}', '<span class="n eur">24</span>', "Fee: 24 €"),
        ('.i::before{content:"e";font-family:icons} .i::after{content:"»"}', '<span class="i">Mail</span>', "Mail"),
    ],
)
def test_text_that_styles_mark(css, markup, text):
    assert styled(css, f"<div>{markup}</div>") == text


@pytest.mark.parametrize(
    ("css", "markup", "text"),
    [
        (
            "",
            '50 <font face="Symbol">m</font>g, 2 k<span style="font-family:Symbol"><b>W</b></span>',
            "50 μg, 2 k**Ω**",
        ),
        (".s{font-family:'Symbol'}", '5 <span class="s">m</span>m <span class="s">Buy rope</span>', "5 μm Buy rope"),
        (
            ".e{position:relative;top:-.5em}",
            '10<span class="e">6</span> or 10<span class="e">-3</span>',
            "10^6 or 10^-3",
        ),
        ("", '10<span style="vertical-align:top;font-size:smaller">3</span> t', "10^3 t"),
        (".s{font-family:Symbol}", '<span class="s">5 µ ´ <font face="Arial">kg</font></span>', "5 µ × kg"),
        ("", "<sup>1</sup> / <sub>2</sub> m<sup>2</sup>/<sub>day</sub>", "1/2 m^2/_day"),
        ("", 'Only <span>199</span><span class="x">90</span> zł', "Only 199 90 zł"),
        ("span{position:relative;top:-4px}", "In <span>20</span><span>21</span>", "In 2021"),
        (".b{padding:0 8px}", 'Sizes <span class="b">38</span><span class="b">40</span>', "Sizes 38 40"),
        (".b{margin:6px}", 'Sizes 38<span class="b">40</span>, un<span class="b">tied</span>', "Sizes 38 40, untied"),
        (".b{padding:8px 0}", 'In 20<span class="b">21</span>', "In 2021"),
        ("", 'Left: 12<span style="float:right">45</span>', "Left: 12 45"),
        ("", 'Due <span class="hidden md:inline">1200</span><span class="md:hidden">1.2k</span>', "Due 1200 1.2k"),
        ("", 'In Jan<span class="hidden-xs">uary</span>', "In January"),
        ('.n:before{content:"-"}', 'By <span class="n">5%</span><p class="n">5 boats</p>', "By -5%\n\n5 boats"),
        (r'.n:before{content:"\2212"} .n:after{content:"\0020AC"}', 'By <span class="n">30</span>', "By −30€"),
        ('.c::before{content:"."}', 'Today <span class="c">21 replies</span>', "Today 21 replies"),
        ('.c::before{content:"-";margin:0 4px}', 'Today <span class="c">21 replies</span>', "Today 21 replies"),
        ('.c::before{content:"."}', 'Only 24<span class="c">50</span> kr', "Only 24.50 kr"),
        ("", "5<sup>1</sup>/<sub>2</sub> in, 3<small>3/4</small> t, m<sup>3</sup>/s", "5 1/2 in, 3 3/4 t, m^3/s"),
        (
            ".num,.den{display:block}",
            '<span class="frac">2<span class="sr-only">+</span><span class="num">1</span>⁄<span class="den">2</span>'
            '</span> or <span class="num">a + b</span><span class="sr-only">/</span><span class="den">c</span>',
            "2 1/2 or (a + b)/c",
        ),
    ],
)
def test_numbers_and_units_read_as_they_are_shown(css, markup, text):
    assert styled(css, f"<div>{markup}</div>") == text


def test_broken_sheets_never_fail_or_touch_text_that_they_do_not_name():
    pieces = [*"{}{}();:,&\\\"'[]>", "/*", "*/", "@media ", "@layer ", ".gone", "#x", ":not(", "display:none"]
    chance = random.Random(0)
    for _ in range(300):
        css = "".join(chance.choices(pieces, k=30))
        assert "Available" in written(f"<style>{css}</style>{BERTH}"), css


def test_sheets_that_take_too_long_are_given_up_with_a_warning(monkeypatch):
    monkeypatch.setattr(cascade, "_MAX_CPU_SECONDS", -1)
    document = read(f'<style>.gone{{display:none}}</style>{BERTH}<p style="display:none">Closed</p>', "full")
    assert (document.text, document.warnings) == ("Berth 4: Available Sold out", (STYLES_WARNING,))
