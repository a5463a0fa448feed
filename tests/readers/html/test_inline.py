import pytest

from internet_search.core.folding import fold
from tests.readers.html.pages import between_paragraphs, written


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        (
            "It has 2<sup>n+1</sup> nodes, a gain of 10<sup>0.5</sup>, the mask 1011<sub>2</sub> and up to "
            "<code>2<sup>31</sup>-1</code> rows.",
            "It has 2^(n+1) nodes, a gain of 10^0.5, the mask 1011_2 and up to `2^31-1` rows.",
        ),
        ("e<SUP><i>i</i>π</SUP>, <i>v</i><sub>max</sub>, a<sub><i>n</i>−1</sub>", "e^(iπ), *v*_max, a_(n−1)"),
        ("Na<sup>+</sup>, SO<sub>4</sub><sup>2−</sup>, log<sub>2</sub>8", "Na^+, SO₄^2−, log_(2)8"),
        ("the 2<sup>nd</sup> Tide<sup>®</sup>, Ebb<sup>TM</sup>, $19<sup>.99</sup>", "the 2nd Tide®, EbbTM, $19.99"),
        ('10<span style="vertical-align: super">6</span> and 101<span class="subscript">2</span>', "10^6 and 101_2"),
        ("Posted <sub>by a robot</sub>", "Posted by a robot"),
        ("</p><pre>n = 2<sup>k + 1</sup>\nx<sub>i</sub> = 0</pre><p>", "```\nn = 2^(k + 1)\nx_i = 0\n```"),
    ],
)
def test_raised_and_lowered_text(markup, markdown):
    assert between_paragraphs(f"<p>{markup}</p>") == markdown


def test_a_chemical_formula_can_be_found_as_it_is_typed():
    assert fold(written("CO<sub>2</sub>")) == "co2"


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        ("<span>Java</span><span>Script</span>", "JavaScript"),
        ('<p class=c0><span class="c1">Git</span><span class="c1">Hub</span></p>', "GitHub"),
        ('<p>Use <b class="red">Type</b><b class="blue">Script</b> 5</p>', "Use **TypeScript** 5"),
        ('<div><span class="name">Colour</span><span class="value">Red</span></div>', "Colour Red"),
        ('<div><span class="stars">4.5</span><span class="votes">120</span></div>', "4.5 120"),
        ('<div><span class="whole">19</span><span class="cents">.99</span></div>', "19.99"),
        ('<p><a href="#a">tides</a><a href="#b">moorings</a></p>', "tides moorings"),
        ('<p><span class="red">Java</span><span class="blue">Script</span></p>', "JavaScript"),
        ('<p>Press <img src="gear.png" alt="Settings" width="16"> twice.</p>', "Press Settings twice."),
        ('<div><i class="a">$9</i><s class="b">$14</s><span>35% off</span></div>', "*$9* ~~$14~~ 35% off"),
        ("<span>H</span><sub>2</sub><span>O</span>", "H₂O"),
        ("<span class=a>H</span><sub>2</sub><span class=b>SO</span><sub>4</sub>", "H₂SO₄"),
        ("<span>CO</span><sub>2</sub><span class=label>Emissions</span>", "CO₂ Emissions"),
        ('<code>a.</code><code>b</code><div><code class="v">1.0</code><code>v3</code></div>', "`a.b`\n\n`1.0` `v3`"),
        ("<p>A <button>neap</button> tide.<button>Copy</button></p>", "A neap tide.\n\nCopy"),
    ],
)
def test_elements_that_touch(markup, markdown):
    assert written(markup) == markdown


@pytest.mark.parametrize(
    "term",
    [
        '<dt class="sig sig-object py" id="quay.run"><span class="sig-prename descclassname">quay.</span>'
        '<span class="sig-name descname">run</span><span class="sig-paren">(</span><em class="sig-param">'
        '<span class="o">*</span></em>, <em class="sig-param"><span class="n">stdin</span><span class="o">=</span>'
        '<span class="default_value">None</span></em><span class="sig-paren">)</span><a href="_modules/quay.html">'
        '<span class="viewcode-link">[source]</span></a><a class="headerlink" href="#quay.run">¶</a></dt>',
        '<dt>\n<tt class="descclassname">quay.</tt><tt class="descname">run</tt><big>(</big><em>*</em>,<br>'
        "<em>stdin=None</em><big>)</big></dt>",
    ],
)
def test_a_signature_is_code(term):
    assert written(f"<dl>{term}<dd>Runs it.</dd></dl>") == "`quay.run(*, stdin=None)`\n\nRuns it."


@pytest.mark.parametrize("format", ["markdown", "text"])
@pytest.mark.parametrize(
    "old",
    [
        "<del>£14</del>",
        '<span style="text-decoration: line-through">£14</span>',
        '<a class="line-through">£14</a>',
    ],
)
def test_struck_text_is_marked_in_both_formats(old, format):
    assert written(f"<p>{old} £9</p>", format) == "~~£14~~ £9"


def masked(text, key):
    return bytes([key, *(byte ^ key for byte in text.encode())]).hex()


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        (
            '<pre><code>npm install <a href="/cdn-cgi/l/email-protection" class="__cf_email__" '
            f'data-cfemail="{masked("tidekit@4.2.1", 0x5A)}">[email&#160;protected]</a></code></pre>',
            "```\nnpm install tidekit@4.2.1\n```",
        ),
        (
            f'<p>Write to <a href="/cdn-cgi/l/email-protection#{masked("port@quay.example", 7)}"><span '
            f'data-cfemail="{masked("zoë@quay.example", 200).upper()}">[email&#160;protected]</span></a>.</p>',
            "Write to [zoë@quay.example](mailto:port@quay.example).",
        ),
        ('<p>Write to <span data-cfemail="zz">[email protected]</span>.</p>', "Write to [email protected]."),
    ],
)
def test_text_masked_as_an_email_address(markup, markdown):
    assert between_paragraphs(markup) == markdown


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        (
            '<p>Fees rose.<a href="#f1" role="doc-noteref">[1]</a></p><aside class="footnote" id="f1" '
            'role="doc-footnote"><span class="label">[1]</span><p>Except for lifeboats.</p></aside>',
            "Fees rose.[1]\n\n[1] Except for lifeboats.",
        ),
        (
            '<p>In 2019<a class="footnote-reference brackets" href="#f">2</a></p><dl class="footnote"><dt class="label"'
            ' id="f"><span>2</span><span class="fn-backref">(<a href="#a">1</a>)</span></dt><dd><p>Or so.</dd></dl>',
            "In 2019[2]\n\n[2] Or so.",
        ),
        (
            '<p>4,250<a href="#fn1"><sup>1</sup></a></p><ol><li id="fn1">Boats. <a href="#r1">↩︎</a></ol>',
            "4,250[1]\n\n1. Boats.",
        ),
        (
            '<p>Deep<sup class="reference"><a href="#c1">[1]</a></sup></p><ol class="references"><li id="c1">'
            '<span class="mw-cite-backlink">^ <a href="#a">a</a> <a href="#b">b</a></span> Chart 12.</ol>',
            "Deep[1]\n\n1. Chart 12.",
        ),
    ],
)
def test_footnotes(markup, markdown):
    assert written(markup) == markdown


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('It costs <span class="price-whole">24</span><span class="price-cents">50</span> €.', "It costs 24.50 €."),
        ('<b>1.299</b> <span class="priceFraction">00</span>', "**1.299**,00"),
        ("Only $24<sup>50</sup> a night", "Only $24.50 a night"),
        ("Only 24<small>50 €</small>", "Only 24.50 €"),
        ('Only $<span class="a">24</span><span class="b">50</span> a night', "Only $24 50 a night"),
        ('Only €24<span class="c">50</span>, or <b>24</b><i>50</i> €', "Only €24 50, or **24** *50* €"),
        ('In <span class="a">20</span><span class="b">21</span>, 2<sup>10</sup> boats', "In 2021, 2^10 boats"),
        ('It costs $24.50<sup>12</sup> or 3<span class="recent">40</span>', "It costs $24.50^12 or 340"),
    ],
)
def test_cents_in_an_element_of_their_own(markup, text):
    assert written(f"<p>{markup}</p>") == text
