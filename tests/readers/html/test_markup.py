import pytest

from tests.readers.html.pages import written

LINES = ["def f():", "    # comment", "", "    return 1"]
CODE = "\n".join(LINES)


def each_line(form):
    return "".join(form.format(number=number, line=line) for number, line in enumerate(LINES, 1))


@pytest.mark.parametrize(
    "markup",
    [
        f"<pre>\n{CODE}\n</pre>",
        f"<pre>{CODE.replace(' ', '&nbsp;')}<button>Copy</button></pre>",
        "<pre>" + each_line("{line}<br>") + "</pre>",
        "<pre><code>" + each_line('<span class="line">{line}</span>') + "</code></pre>",
        "<pre><code>" + each_line('<span class="line">{line}</span>\n') + "</code></pre>",
        "<pre>" + each_line('<div class="token-line">{line}<br></div>') + "</pre>",
        "<pre>" + each_line('<span class="linenos">{number}</span>{line}\n') + "</pre>",
        "<pre>" + each_line('<div><span class="x1">{number}</span><div>{line}</div></div>') + "</pre>",
        "<pre><ol>" + each_line("<li>{line}</li>") + "</ol></pre>",
        f"<table><tr><td><pre>1\n2\n3\n4</pre><td><pre>{CODE}</pre></table>",
        "<table>" + each_line('<tr><td class="blob-num">{number}<td class="blob-code">{line}') + "</table>",
        f"<div><pre>1\n2\n3\n4</pre><pre>{CODE}</pre></div>",
        '<div class="cm-content">' + each_line('<div class="cm-line">{line}</div>') + "</div>",
        f"<div><code>{CODE}</code></div>",
        "<pre><code>"
        + each_line(
            '<span style="display:flex"><span style="user-select:none">{number}</span><span>{line}\n</span></span>'
        )
        + "</code></pre>",
        "<pre>" + each_line('<a style="-webkit-user-select: none" href="#l{number}"> {number} </a>{line}\n') + "</pre>",
        "<pre>" + each_line('<span data-line><span aria-hidden="true">{number}</span>{line}</span>') + "</pre>",
        f'<div style="white-space:pre;font-family:monospace">{CODE}</div>',
        f'<p class="font-mono whitespace-pre-wrap">{CODE}</p>',
        f'<pre>{CODE}</pre><div class="line-numbers-wrapper">' + each_line("<span>{number}</span><br>"),
        "<pre>" + each_line('<span><span class="num">{number}</span>{line}\n</span>') + "</pre>",
        f'<div style="white-space:pre-wrap">{CODE}</div>',
        f'<div class="code">{CODE}</div>',
        f'<table><tr><td style="WHITE-SPACE: PRE">{CODE}</table>',
        '<div style="font-family: Courier New">' + each_line("{line}<br>").replace("  ", "&nbsp; ") + "</div>",
        '<div class="fragment">'
        + each_line('<div class="line"><span class="lineno">{number}</span>{line}</div>')
        + '<div class="ttc">A tooltip</div>',
        "<div><code>" + each_line("{line}<br>") + "</code></div>",
    ],
)
def test_highlighted_code_is_one_block_without_numbers(markup):
    assert written(markup) == f"```\n{CODE}\n```"


@pytest.mark.parametrize(
    ("markup", "language"),
    [
        ('<pre><code class="hljs language-C++">x</code></pre>', "c++"),
        ('<div class="highlight-python"><div><pre>x</pre></div></div>', "python"),
        ('<pre class="brush: js">x</pre>', "js"),
        ('<pre data-lang="Go">x</pre>', "go"),
        ('<pre class="language-none">x</pre>', ""),
        ('<body class="lang-en"><pre>x</pre>', ""),
    ],
)
def test_language_of_code(markup, language):
    assert written(markup) == f"```{language}\nx\n```"


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        ('<pre><span class="code-line line-number">42\n</span></pre>', "```\n42\n```"),
        ("<pre><span><span>1</span> a\n</span><span><span>2</span> b</span></pre>", "```\n1 a\n2 b\n```"),
        ('<pre>x = <span class="hl num">42</span></pre>', "```\nx = 42\n```"),
        ('<pre><span style="user-select:none">... </span>pass</pre>', "```\n... pass\n```"),
        ('<p style="white-space: pre-line">Roses\nare <b>red</b></p>', "Roses\nare **red**"),
        ('<p style="font-family: monospace">Dear\nall</p>', "Dear all"),
        ('<p>See <a href="#x"><code>git\nlog</code></a>.</p>', "See `git log`."),
    ],
)
def test_what_only_resembles_line_numbers_or_a_listing(markup, markdown):
    assert written(markup) == markdown


def test_fence_is_longer_than_any_inside_it():
    assert written("<pre>```\na\n```</pre>") == "````\n```\na\n```\n````"


def test_numbered_table_of_data_is_not_code():
    assert written("<table><tr><td>1<td>Ann<td>9<tr><td>2<td>Bo<td>8</table>").endswith("| 2 | Bo | 8 |")


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        (
            '<span class="katex"><span><math><semantics><mi>x</mi><annotation encoding="application/x-tex">x_1^*'
            '</annotation></semantics></math></span><span aria-hidden="true">x1</span></span>',
            "so $x_1^*$ holds",
        ),
        (
            '<span class="mwe-math-element"><span style="display:none"><math alttext="{\\displaystyle a<b}"></math>'
            '</span><img class="mwe-math-fallback-image-inline" alt="a<b"></span>',
            "so $a<b$ holds",
        ),
        ('<span class="MathJax">y</span><script type="math/tex; mode=display">y</script>', "so\n\n$$y$$\n\nholds"),
        (
            "<math><mfrac><msup><mi>a</mi><mn>2</mn></msup><msqrt><mi>b</mi></msqrt></mfrac></math>",
            "so $\\frac{a^{2}}{\\sqrt{b}}$ holds",
        ),
        ('<img class="latex" alt="\\pi" src="/pi.png">', "so $\\pi$ holds"),
        ("\\(a_{i} * b_{j}\\) and $c_{k}*d$", "so $a_{i} * b_{j}$ and $c_{k}*d$ holds"),
    ],
)
def test_mathematics_is_tex(markup, markdown):
    assert written(f"<div>so {markup} holds</div>") == markdown
