"""The manual's examples run, and print what it says. A loopback server stands in for every site that they name."""

import csv
import io
import json
import re
import shlex
import subprocess
import sys

import pytest
from PIL import Image

from tests.docs.manual import PAGES, examples, shows
from tests.readers.pdfs import assemble, draw
from tests.standins.llms import FINAL_ANSWER, Llms
from tests.standins.processes import COMMAND, environment, http_server
from tests.standins.web import Answer, WebServer, article
from tools.reading.manuals import unpacked

PYTHON_MANUAL = "docs.python.org/3.11/"
# An example may take it for granted that the reader has made a client.
_CLIENT = "import internet_search; web = internet_search.InternetSearch()\n"
_SEPARATOR = "\n-- next example --\n"
_OUR_COMMAND = re.compile(r"^(?:\w+=\S+ )*internet-search (?:research|search|fetch|crawl|config|cache)", re.M)
_SETTINGS = dict.fromkeys(["search_timeout", "fetch_timeout", "research_timeout"], 200)


def page_of_fees():
    rows = [("Port", "Depth", "Fee"), ("Ayr", "", "12"), ("Oban", "9", "")]
    cells = (draw(cell, 72 + 100 * x, 700 - 14 * y) for y, row in enumerate(rows) for x, cell in enumerate(row))
    sentence = "BT /F1 11 Tf 72 750 Td (The basin holds 10) Tj /F1 7 Tf 4 Ts (6) Tj /F1 11 Tf 0 Ts ( litres.) Tj ET\n"
    return sentence + "".join(cells)


class AnySite(WebServer):
    """`/HOST/PATH` stands for `https://HOST/PATH`. With `manual`, Python's manual is served from that folder."""

    manual = None

    def answer(self, seen):
        if self.manual and seen.path.startswith(f"/{PYTHON_MANUAL}"):
            file = self.manual / seen.path.removeprefix(f"/{PYTHON_MANUAL}")
            file = file / "index.html" if file.is_dir() else file
            return Answer(file.read_bytes(), content_type=None) if file.is_file() else Answer(status=404)
        if seen.path.endswith("feed.xml"):
            item = f"<item><title>Fees rise</title><link>{self.url}/blog.example.com/fees</link></item>"
            return Answer(f"<rss><channel>{item}</channel></rss>", content_type="application/rss+xml")
        if "pdf" in seen.path:
            return Answer(assemble([page_of_fees(), draw("Another page."), draw("A third page.")]))
        if seen.path.endswith((".png", ".jpg")):
            Image.new("RGB", (30, 20)).save(picture := io.BytesIO(), "PNG")
            return Answer(picture.getvalue())
        return article("Tasks", ["To cancel an asyncio task, call its cancel method and then await it."])


@pytest.fixture
def any_site():
    with AnySite() as server:
        yield server


@pytest.fixture
def llms():
    with Llms() as server:
        yield server


@pytest.fixture
def run_page(any_site, llms, engines, settings, tmp_path):
    """Runs a page's examples, and gives each with what it printed. Its Python blocks are one script."""
    engines.result_url = lambda engine, number: f"{any_site.url}/{engine}.example/{number}"
    env = environment(settings | _SETTINGS | {"site_apis": False}) | llms.environment()
    env |= {"PYTHONUTF8": "1", "WIKI_TOKEN": "a-token-for-the-wiki"}

    def run(*command):
        command = [part.replace("https://", f"{any_site.url}/") for part in command]
        done = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout.replace(f"{any_site.url}/", "https://")

    def run_page(page):
        scripts = [each for each in examples(page) if each.language == "python"]
        script = _CLIENT + f"print({_SEPARATOR!r})\n".join(each.code for each in scripts)
        printed = list(zip(scripts, run(sys.executable, "-c", script).split(_SEPARATOR), strict=bool(scripts)))
        our_command = f'internet-search() {{ {shlex.join(COMMAND)} "$@"; }}\n'
        commands = [each for each in examples(page) if each.language == "sh" and _OUR_COMMAND.search(each.code)]
        if commands and sys.platform == "win32":
            pytest.skip("the commands are for a Unix shell")
        return printed + [(each, run("bash", "-ec", our_command + each.code)) for each in commands]

    return run_page


def needs_a_real_site(example):
    return bool(re.search(r"https://(?![\w.-]*example\b)", example.code))


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_run(page, run_page):
    for example, printed in run_page(page):
        if example.output and not needs_a_real_site(example):
            assert shows(example.output, printed), printed


@pytest.mark.external
@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(each.output and PYTHON_MANUAL in each.code for each in examples(page))]
)
def test_the_outputs_are_those_of_pythons_manual(page, run_page, any_site):
    any_site.manual = unpacked("python3.11-doc") / "usr/share/doc/python3.11/html"
    for example, printed in run_page(page):
        if example.output and PYTHON_MANUAL in example.code:
            assert shows(example.output, printed), printed


def test_the_sdk_loops_return_each_mistake_to_the_model_and_end_with_its_answer(run_page, llms):
    openai, anthropic = (printed.strip() for each, printed in run_page("docs/library.md") if "llm." in each.code)
    assert openai == anthropic == FINAL_ANSWER
    _, to_openai, _, to_anthropic = (seen.params for seen in llms.seen)
    results = [json.loads(message["content"]) for message in to_openai["messages"][2:]]
    for result, words in zip(results, ["not valid JSON", "Unknown tool browse", "from 1 to 50"], strict=False):
        assert words in result["error"]
    assert "cancel method" in results[3]["sources"][0]["passages"][0]["text"]
    assert [block["is_error"] for block in to_anthropic["messages"][2]["content"]] == [True, True, False]
    assert [tool["function"]["name"] for tool in to_openai["tools"]] == [tool["name"] for tool in to_anthropic["tools"]]


@pytest.mark.external
def test_the_http_server_answers_curl_as_shown(settings, tmp_path):
    (example,) = (each for each in examples("docs/deployment.md") if each.code.startswith("curl"))
    with http_server(settings | {"mcp_auth_token": "change-me"}, tmp_path / "log") as server:
        printed = subprocess.check_output(example.code.replace("http://127.0.0.1:8765", server.url), shell=True)
    assert shows(example.output, printed.decode())


def test_an_output_that_differs_is_noticed():
    assert shows("one ... three\nfour", "one two three  four five")
    assert not shows("one ... three", "three two one")


def test_the_csv_recipe_writes_a_formula_as_text(run_page, engines, tmp_path):
    work = {"id": "https://openalex.org/W1", "title": '=HYPERLINK("https://evil.example", "protein folding")'}
    engines.script("openalex", Answer({"meta": {"count": 1}, "results": [work]}, content_type="application/json"))
    run_page("docs/recipes.md")
    with (tmp_path / "papers.csv").open(encoding="utf-8", newline="") as file:
        assert next(csv.DictReader(file))["title"] == f"'{work['title']}"
