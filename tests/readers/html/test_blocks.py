import pytest

from tests.readers.html.pages import between_paragraphs, read, written

WARNING = "Never moor at the fuel berth overnight, since it dries at low water."


@pytest.mark.parametrize(
    "box",
    [
        '<aside class="callout warning"><p>{}</p></aside>',
        '<div class="admonition warning"><p class="admonition-title">Warning</p><p>{}</p></div>',
        '<details class="warning"><summary>Warning</summary><p>{}</p></details>',
        '<div class="warning"><h3 class="title">Warning</h3><p>{}</p></div>',
        '<div class="alert alert-warning" role="alert">{}</div>',
        '<div class="markdown-alert markdown-alert-warning"><p class="markdown-alert-title"><svg/>Warning<p>{}</div>',
        '<div class="theme-admonition"><div class="admonitionHeading_Gv">Warning</div><div><p>{}</p></div></div>',
        '<div class="admonitionblock"><table><tr><td class="icon"><div class="title">Warning</div><td>{}</table></div>',
        '<div class="warning"><table><tr><td rowspan="2"><img alt="[!]" src="w"><th>Warning<tr><td>{}</table></div>',
    ],
)
def test_a_callout_is_quoted_under_its_title(box):
    assert between_paragraphs(box.format(WARNING)) == f"> **Warning**\n>\n> {WARNING}"


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        ('<div class="note"><p>Tides vary.</p></div>', "> Tides vary."),
        ('<div class="notecard warning"><p><b>Warning:</b> it dries.</p></div>', "> **Warning:** it dries."),
        ('<div class="tip"><p class="title">Try</p><pre>moor</pre></div>', "**Try**\n\n```\nmoor\n```"),
        ('<div class="note"><p class="title">Only a title</p></div>', "> Only a title"),
        ('<div class="alert"><p>Sale</p></div><p class="warning">Mind</p>', "Sale\n\nMind"),
    ],
)
def test_other_boxes(markup, markdown):
    assert written(markup) == markdown


DELETE, KEEP = "Delete the folder named Cache, then restart.", "Keep the folder named Cache, and sign out."


@pytest.mark.parametrize(
    "markup",
    [
        '<div role="tablist"><button role="tab">Windows</button><button role="tab">macOS</button></div>'
        '<div role="tabpanel">{}</div><div role="tabpanel" hidden>{}</div>',
        '<div class="tabs-container"><ul role="tablist"><li role="tab">Windows<li role="tab">macOS</ul>'
        '<div><div role="tabpanel"><p>{}</div><div role="tabpanel" hidden><p>{}</div></div></div>',
        '<ul class="nav"><li><a data-toggle="tab" href="#m">macOS</a><li><a data-bs-toggle="tab" data-bs-target="#w">'
        'Windows</a></ul><div><div id="w">{}</div><div id="m" style="display:none">{}</div></div>',
        '<b role="tab" id="b">macOS</b><b role="tab" id="a"><img alt="Windows"></b>'
        '<div role="tabpanel" aria-labelledby="a">{}</div><div role="tabpanel" aria-labelledby="b">{}</div>',
        '<div class="tabbed-set"><input type="radio"><input type="radio"><div class="tabbed-labels"><label>Windows'
        '</label><label>macOS</label></div><div class="tabbed-content"><div><p>{}</div><div><p>{}</div></div></div>',
        "<div><button>Windows</button><button>macOS</button></div>"
        '<div class="tabcontent">{}</div><div class="tabcontent" style="display:none">{}</div>',
        '<div><input type="radio"><label>Windows</label><div class="sd-tab-content">{}</div>'
        '<input type="radio"><label>macOS</label><div class="sd-tab-content">{}</div></div>',
    ],
)
def test_each_panel_stands_under_the_name_of_its_tab(markup):
    assert between_paragraphs(markup.format(DELETE, KEEP)) == f"**Windows**\n\n{DELETE}\n\n**macOS**\n\n{KEEP}"


def tabs(names, *panels, selected=""):
    row = "".join(f'<li role="tab" aria-selected="{str(name == selected).lower()}">{name}' for name in names)
    boxes = "".join(f'<div role="tabpanel">{panel}</div>' for panel in panels)
    return f'<div><ul role="tablist">{row}</ul><div>{boxes}</div></div>'


@pytest.mark.parametrize(
    ("markup", "lines"),
    [
        (tabs("AB", tabs("CD", "c", "d"), "b"), ["A", "C", "c", "D", "d", "B", "b"]),
        (tabs("AB", "b", selected="B"), ["- A", "B", "b"]),
        (tabs("ABC", "x", "y"), ["- A\n- B\n- C", "x", "y"]),
        (tabs("AB", "<h2>A</h2>a", "b"), ["A", "a", "B", "b"]),
    ],
)
def test_a_panel_never_gets_the_name_of_another_tab(markup, lines):
    assert written(markup, "text").split("\n\n") == lines


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        (
            '<ul><li><input type="checkbox" checked disabled> Dredge the channel</li>'
            '<li><input type="checkbox" disabled> Paint the lighthouse</li></ul>',
            "- [x] Dredge the channel\n- [ ] Paint the lighthouse",
        ),
        (
            '<ul><li class="task-list-item"><p><label><input id="t" type="CHECKBOX"><span></span></label> Dredge</p>'
            '<ul><li><input type="checkbox" checked="">Survey</ul><li>Rest</ul>',
            "- [ ] Dredge\n  - [x] Survey\n- Rest",
        ),
        ('<ul><li><input type="checkbox" id="fold"><label for="fold">Guide</label></ul>', "- Guide"),
        ('<ul><li><i class="fa fa-check"></i>Water<li><svg class="lucide-x"/> Fuel</ul>', "- ✓ Water\n- ✗ Fuel"),
        (
            '<ul><li><b role="checkbox" aria-checked="true"></b>Moor<li data-checked="false">Pay',
            "- [x] Moor\n- [ ] Pay",
        ),
        ('<ol type="a"><li>Slow down<li>Sound the horn</ol>', "a. Slow down\nb. Sound the horn"),
        ('<ol style="list-style-type: upper-roman" start="9"><li>Ayr<li>Oban</ol>', "IX. Ayr\nX. Oban"),
        (
            '<ol class="upperalpha simple" start="26"><li>Ayr<li>Oban<li type="i">Wick</ol>',
            "Z. Ayr\nAA. Oban\nxxviii. Wick",
        ),
        ("<ol reversed><li>Wick<li>Oban<li>Ayr harbour</ol>", "3. Wick\n2. Oban\n1. Ayr harbour"),
        ('<ol reversed="reversed" start=" 0 " type="a"><li>Wick<li>Oban</ol>', "0. Wick\n-1. Oban"),
        ("<ol reversed><li><h3>Wick</h3>Far<li><h3>1. Ayr</h3>Near</ol>", "### 2. Wick\n\nFar\n\n### 1. Ayr\n\nNear"),
        ("<ol><li>Stop</li><p>Wait.</p><li>Go</ol>", "1. Stop\n\n   Wait.\n2. Go"),
    ],
)
def test_the_marks_of_a_list(markup, markdown):
    assert written(markup) == markdown


@pytest.mark.parametrize(
    ("frame", "markdown"),
    [
        (
            '<iframe src="/framed/fees" width="100%" height="900"></iframe>',
            "[Embedded page](https://harbour.example/framed/fees)",
        ),
        (
            '<div><iframe src="about:blank" data-src="//o.example/t" title="Tariff">No frames</iframe></div>',
            "[Embedded: Tariff](https://o.example/t)",
        ),
        ('<iframe src="//video.example/1" title="Player"></iframe>', "[Video](https://video.example/1)"),
        ('<object data="/fees.pdf"></object>', "[Embedded page](https://harbour.example/fees.pdf)"),
        ('<iframe srcdoc="<p>A berth costs &amp;pound;9 a night.</p>"></iframe>', "A berth costs £9 a night."),
    ],
)
def test_a_frame_leaves_its_link_or_its_content(frame, markdown):
    text = read(f"<h1>Mooring fees</h1><p>Our fees are shown below.</p>{frame}").text
    assert text == f"# Mooring fees\n\nOur fees are shown below.\n\n{markdown}"


@pytest.mark.parametrize(
    "attributes",
    [
        'src="/t" width="1"',
        'src="/t" style="height:0"',
        'src="/t" hidden',
        'src="//ads.example/x"',
        'src="about:blank"',
    ],
)
def test_a_tracker_or_an_advertisement_leaves_nothing(attributes):
    assert written(f"Fees<iframe {attributes}></iframe>") == "Fees"


def test_a_page_that_is_only_a_frame_is_no_empty_shell():
    markup = '<iframe src="/fees"></iframe><script src="stats.js"></script>'
    assert read(markup, format="text").text == "Embedded page (https://harbour.example/fees)"
