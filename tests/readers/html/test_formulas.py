import pytest

from tests.readers.html.pages import between_paragraphs, written

N_OVER_K = "<mi>n</mi><mi>k</mi></mfrac>"


@pytest.mark.parametrize(
    ("mathml", "tex"),
    [
        (f'<mo>(</mo><mfrac linethickness="0">{N_OVER_K}<mo>)</mo>', r"\binom{n}{k}"),
        (f'<mfenced><mrow><mfrac linethickness="0.0pt">{N_OVER_K}</mrow></mfenced>', r"\binom{n}{k}"),
        (f'<mo>{{</mo><mfrac linethickness="0">{N_OVER_K}<mo>}}</mo>', r"\{{n \atop k}\}"),
        (f'<mo>(</mo><mfrac linethickness="0.5px">{N_OVER_K}<mo>)</mo>', r"(\frac{n}{k})"),
        ('<mfenced open="[" close="]"><mn>0</mn><mn>1</mn></mfenced>', "[0, 1]"),
        ('<mfenced open="{" close="" separators="; |"><mi>a</mi><mi>b</mi><mi>c</mi></mfenced>', r"\{a; b| c"),
        ('<menclose notation="updiagonalstrike"><mi>x</mi></menclose>', r"\cancel{x}"),
        ("<menclose><mn>12</mn></menclose>", r"\enclose{longdiv}{12}"),
        ('<mi mathvariant="double-struck">R</mi><mphantom><mn>0</mn></mphantom>', r"\mathbb{R}"),
        ("<mover><mi>x</mi><mo>¯</mo></mover><munder><mi>y</mi><mo>_</mo></munder>", r"\overline{x}\underline{y}"),
        ("<msup><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mn>2</mn></msup>", "{a+b}^{2}"),
        ("<mi>sin</mi><mo>&#x2061;</mo><mi>x</mi><mtext> if </mtext><mi>Re</mi>", r"\sin x\text{ if }\mathrm{Re}"),
        ("<mn>2</mn><mo>&#x2062;</mo><mn>3</mn><mspace/><mroot><mi>x</mi><mn>3</mn></mroot>", r"2 3 \sqrt[3]{x}"),
        ("<mmultiscripts><mi>C</mi><mprescripts/><mn>6</mn><mn>14</mn></mmultiscripts>", "{}_{6}^{14}C"),
        (
            "<mtable><mtr><mtd><mn>1</mn></mtd><mtd><mn>0</mn></mtd></mtr>"
            "<mlabeledtr><mtd><mn>7</mn></mtd><mtd><mi>a</mi></mtd></mlabeledtr></mtable>",
            r"\begin{matrix}1 & 0 \\ a\tag{7}\end{matrix}",
        ),
        ("<maction><mi>x</mi><mtext>a tip</mtext></maction>", "x"),
        ('<semantics><mi>x</mi><annotation encoding="text/plain">ex</annotation></semantics>', "x"),
    ],
)
def test_mathml_keeps_its_meaning(mathml, tex):
    assert written(f"<math>{mathml}</math>") == f"${tex}$"


def stack(*levels, lowered=True):
    inner = "".join(f"<span>{level}</span>" for level in levels)
    return f'<span class="vlist-t {"vlist-t2" * lowered}"><span><span class="vlist">{inner}</span></span></span>'


LINE = '<span class="frac-line"></span>'
FRACTION = f'<span class="mfrac">{stack("b", LINE, "a+1")}</span>'


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        (r'<img src="/eq/1.svg" alt="T = 2\pi\sqrt{l/g}" width="120" height="18">', r"$T = 2\pi\sqrt{l/g}$"),
        ('<img src="https://latex.example/svg?x" alt="E = mc^2" height="18">', "$E = mc^2$"),
        (rf'<span data-math="\frac{{a+1}}{{b}}"><span class="katex">{FRACTION}</span></span>', r"$\frac{a+1}{b}$"),
        (
            '<mjx-container><mjx-math data-latex="x^2"><mjx-mi data-latex="x"></mjx-mi></mjx-math></mjx-container>',
            "$x^2$",
        ),
        (r'<span class="math notranslate">\(a_{*}\)</span>', "$a_{*}$"),
        ('<img src="/i/12.gif" alt="x^2 + y^2">', "$x^2 + y^2$"),
        ("<math-renderer>$a*b*c$</math-renderer>", "$a*b*c$"),
        ('<math alttext="the square root of x"><msqrt><mi>x</mi></msqrt></math>', r"$\sqrt{x}$"),
        ("<m:math><m:msub><m:mi>x</m:mi><m:mn>1</m:mn></m:msub></m:math>", "$x_{1}$"),
        ('<span data-math="true">nine</span>', "nine"),
        ('<span data-formula="SUM(A1)">9</span>', "9"),
        (r'<img src="/a.png" alt="C:\Users\me">', r"![C:\Users\me](https://harbour.example/a.png)"),
    ],
)
def test_a_formula_is_taken_from_its_source(markup, markdown):
    assert between_paragraphs(f"<p>The period is {markup} at most.</p>") == f"The period is {markdown} at most."


@pytest.mark.parametrize(
    ("drawing", "tex"),
    [
        (FRACTION, r"\frac{a+1}{b}"),
        (f'x<span class="msupsub">{stack("i")}</span>', "x_{i}"),
        (f'x<span class="msupsub">{stack("2", lowered=False)}</span>', "x^{2}"),
        (f'x<span class="msupsub">{stack("i", "2")}</span>', "x_{i}^{2}"),
        (f'<span class="sqrt">{stack("x", "<svg></svg>")}</span>', r"\sqrt{x}"),
        (f'<span class="op-limits">{stack("i", "∑", "n")}</span>', "∑_{i}^{n}"),
        (f'<span class="op-limits">{stack("n", "max")}</span>', "max_{n}"),
        (
            f'<span class="accent">{stack("x", "^")}</span>\ue020=<span class="mathbb">R</span>',
            r"\hat{x}\not =\mathbb{R}",
        ),
        (
            f'<span class="mtable"><span class="col-align-c">{stack("a", "c")}</span>'
            f'<span class="col-align-c">{stack("b", "d")}</span></span>',
            r"\begin{matrix}a & b \\ c & d\end{matrix}",
        ),
    ],
)
def test_katex_without_a_source_is_read_from_its_drawing(drawing, tex):
    assert written(f'<span class="katex"><span class="katex-html">{drawing}</span></span>') == f"${tex}$"


def test_a_comment_in_tex_does_not_swallow_the_next_line():
    markup = '<div class="arithmatex">\\[a % the base\n+ 5\\%\\]</div>'
    assert written(markup) == "$$a + 5\\%$$"


def test_a_sign_that_katex_only_draws_leaves_a_mark():
    drawing = '<span class="delimsizing mult"><svg></svg></span><span class="mord">x</span>'
    assert written(f'<span class="katex"><span class="katex-html">{drawing}</span></span>') == r"$\text{[bracket]}x$"
