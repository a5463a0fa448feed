"""What the command shows on a terminal."""

import os
import re
import subprocess
from contextlib import suppress

import pytest

from internet_search import PageContent
from internet_search.cli.output import show_page
from tests.standins.processes import COMMAND, environment
from tests.standins.web import Answer, plain


@pytest.fixture
def on_a_terminal(settings):
    if not hasattr(os, "openpty"):
        pytest.skip("Windows has no pseudo-terminals")

    def run(*arguments):
        terminal, device = os.openpty()
        env = environment(settings | {"fetch_timeout": 120}) | {"TERM": "xterm", "COLUMNS": "60"}
        with subprocess.Popen([*COMMAND, *arguments], env=env, stdout=device, stderr=device):
            os.close(device)
            shown = b""
            with suppress(OSError), os.fdopen(terminal, "rb", buffering=0) as screen:
                while data := screen.read(4096):
                    shown += data
        return shown.decode()

    return run


def without_styles(shown):
    return re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", shown)


def markdown(text):
    return Answer(text, content_type="text/markdown; charset=utf-8")


@pytest.mark.parametrize(("page", "form"), [(plain, []), (plain, ["--json"]), (markdown, [])])
def test_no_page_can_steer_the_terminal(page, form, on_a_terminal, site):
    url = site.serve("/", page("plain " * 99 + "\x1b]0;owned\x07 \x9b2J &#27;]0; &#x202e; [bold]kept[/bold]"))
    shown = on_a_terminal("fetch", url, *form)
    assert "[bold]kept[/bold]" in shown
    assert not [control for control in ("\x1b]", "\x9b", "\u202e") if control in shown]


def test_a_batch_shows_its_pages_and_its_bytes(on_a_terminal, site):
    urls = [site.serve(f"/{number}", plain("word " * 200)) for number in range(3)]
    assert re.search(r"Reading .* 3 of 3 pages 3.0 kB", without_styles(on_a_terminal("fetch", *urls)))


def test_markdown_is_rendered_and_loses_nothing(on_a_terminal, site):
    prose = "Some **bold** words on <name>, and [a link](https://quay.example/)."
    url = site.serve("/", markdown(f"{prose}\n\n3. Wick\n2. Oban\n\n| A |\n|-|\n| {'x' * 100} |"))
    shown = without_styles(on_a_terminal("fetch", url))
    assert "Some bold words on <name>, and a link" in shown
    assert "https://quay.example/" in shown
    assert re.findall(r"(\d) (?:Wick|Oban)", shown) == ["3", "2"]
    assert "".join(re.findall("xx+", shown)) == "x" * 100
    assert "**bold**" in on_a_terminal("fetch", url, "--view", "raw")


def test_plain_text_is_shown_as_it_is(on_a_terminal, site):
    assert "# a comment\r\nx = a *b* c" in on_a_terminal("fetch", site.serve("/", plain("# a comment\nx = a *b* c")))


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        (["--find", "__init__"], "def __init__(self)"),
        (["--start-index", "500"], "def __init__(self)"),
        (["--view", "outline"], "## Moor"),
    ],
)
def test_rendering_changes_no_excerpt_that_is_cut_from_the_markdown(options, kept, on_a_terminal, site):
    code = "x = 1\n" * 100 + "def __init__(self): ...\n" + "y = 2\n" * 100
    assert kept in on_a_terminal("fetch", site.serve("/", markdown(f"# Boats\n\n## Moor\n\n```\n{code}```")), *options)


def test_half_a_code_block_changes_neither_itself_nor_the_next_passage(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    text = "[A | start_index=5]\nf(__name__)\n```\n\n[start_index=90]\nSome **bold** words."
    show_page(PageContent(url="", text=text, content_type="text/html"), name_it=False, may_be_rendered=True)
    shown = without_styles(capsys.readouterr().out)
    assert ("f(__name__)" in shown, "Some bold words." in shown) == (True, True)
