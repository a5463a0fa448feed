import json
import sys
import threading

import pytest

from internet_search.config.engine_registry import DEFAULT_ORDERS
from tests.standins import markup, vendors
from tests.standins.web import HANG, Answer


def test_every_engine_is_asked_for_every_type_that_it_serves(run, engines):
    result = run("doctor", "--json")
    rows = {(row["engine"], row["search_type"], row["outcome"]) for row in json.loads(result.stdout)["engines"]}
    served = {(engine, search_type, "ok") for search_type, order in DEFAULT_ORDERS.items() for engine in order}
    assert (result.exit_code, rows) == (0, served | {("so360", "text", "ok")})
    assert engines.asked("so360")[0].params["q"] == "编程语言"


def test_the_engines_are_asked_in_parallel(run, engines):
    together = threading.Barrier(6)
    for name in ("bing", "openalex", "github"):
        engines.script(name, lambda seen: (together.wait(30), engines.normal(seen))[1])
    assert run("doctor", search_engines="bing,openalex,github", search_timeout=60).exit_code == 0
    assert (together.broken, len(engines.seen)) == (False, 6)


def test_fake_dns_is_named_with_the_setting_that_allows_it(run, dns):
    setting = "INTERNET_SEARCH_FETCH_ALLOW_PRIVATE=198.18.0.0/15,fdfe:dcba:9876::/48,127.0.0.1/32"
    assert "Names:" not in run("doctor", search_engines="tavily").stdout
    dns["example.com"] = ["198.18.0.7", "fdfe:dcba:9876::7"]
    assert setting in run("doctor", search_engines="tavily").stdout


def test_each_trouble_is_named(run, engines, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", engines.url.replace("//", "//me:hunter2@"))
    engines.script("duckduckgo", markup.DUCKDUCKGO_CHALLENGE)
    engines.script("bing", Answer("<p>A new look</p>"))
    result = run("doctor", brave_api_key="", search_engines="duckduckgo,searxng,brave,bing")
    assert {tuple(line.split()[:3]) for line in result.stdout.splitlines()} >= {
        ("duckduckgo", "text", "rate_limited"),
        ("searxng", "images", "ok"),
        ("brave", "all", "off"),
        ("bing", "news", "parse_error"),
        ("Proxy:", "https:", engines.url),
    }
    assert (result.exit_code, "--save-replies" in result.stdout) == (0, True)


def test_it_fails_when_no_text_search_works(run, engines):
    engines.script("wikipedia", HANG)
    result = run("doctor", "--json", search_engines="wikipedia,arxiv", search_timeout=0.2)
    assert (result.exit_code, json.loads(result.stdout)["engines"][0]["outcome"]) == (1, "timeout")


def test_it_ends_the_suspension_of_an_engine_that_has_recovered(run, engines):
    engines.script("bing", markup.BING_CHALLENGE, engines.normal)
    commands = (["search", "x"], ["search", "x"], ["doctor"], ["search", "x"])
    assert [run(*command, search_engines="bing").exit_code for command in commands] == [1, 1, 0, 0]


def test_the_saved_folder_is_safe_to_share(run, engines, tmp_path):
    private = ["203.0.113.7", "2001:db8::7", "cookie-value", "tvly-own-key", "ops@tea.example", "me.example", "55.46"]
    page = (
        "<p class='new'>A new look at 12:30:45</p><i>203.0.113.7, 2001:db8::7</i><a href='/?u=cookie-value'>"
        "<script>lat=55.46</script>you@mail.me.example"
    )
    engines.script("bing", Answer(page, headers={"Set-Cookie": "MUID=cookie-value"}))
    engines.script("tavily", Answer({"echo": ["tvly-own-key", "ops@tea.example"]}))
    engines.script("keenable", Answer({"account": {"password": vendors.VENDOR_TEXT}}))
    engines.script("anysearch", vendors.ANYSEARCH_QUOTA)
    engines.script("exa", vendors.EXA_LIMIT)
    engines.script("parallel", Answer(vendors.VENDOR_TEXT, 500))
    settings = {"tavily_api_key": "tvly-own-key", "contact": "ops@tea.example"}

    run("doctor", "--save-replies", str(tmp_path / "report"), **settings)

    files = {path.name: path.read_text(encoding="utf-8") for path in (tmp_path / "report").iterdir()}
    report = json.loads(files["report.json"])
    outcomes = {(row["engine"], row["outcome"], row["status"]) for row in report["engines"]}
    assert {name.partition("-")[0] for name in files} == {"report.json", "bing", "tavily", "keenable"}
    assert files["bing-text.txt"].startswith("<p class='new'>A new look at 12:30:45</p>")
    assert outcomes > {
        ("anysearch", "rate_limited", 402),
        ("exa", "rate_limited", 200),
        ("parallel", "http_error", 500),
    }
    assert {"internet-search", "python", "requests", "curl-cffi"} <= set(report["versions"])
    assert [each for each in [*private, vendors.VENDOR_TEXT, "127.0.0.1", str(tmp_path)] if each in str(files)] == []


def test_a_folder_that_cannot_be_made_is_reported(run, tmp_path):
    (tmp_path / "file").touch()
    result = run("doctor", "--save-replies", str(tmp_path / "file" / "report"), search_engines="tavily")
    assert (result.exit_code, "Replies: not saved" in result.stdout) == (0, True)


@pytest.fixture
def extras(run):
    def check(**changes):
        report = json.loads(run("doctor", "--json", search_engines="wikipedia", **changes).stdout)
        return {row["extra"]: f"{row['outcome']}: {row['detail']}" for row in report["extras"]}

    return check


def test_extras_that_work_or_are_switched_off(extras):
    outcomes = {name: state.partition(":")[0] for name, state in extras(passage_model="off", browser="off").items()}
    assert outcomes == {"semantic": "off", "browser": "off", "ocr": "off", "redis": "ok"}


def test_a_missing_extra_comes_with_the_packages_to_install(extras, monkeypatch):
    for module in ("onnxruntime", "redis"):
        monkeypatch.setitem(sys.modules, module, None)
    states = extras(passage_model="owner/model")
    for name, package in {"semantic": "onnxruntime", "redis": "redis"}.items():
        assert (states[name].partition(":")[0], package in states[name].partition("pip install")[2]) == (
            "missing",
            True,
        )


def test_an_extra_that_is_installed_but_does_not_work(extras, tmp_path):
    states = extras(passage_model=tmp_path)
    assert states["semantic"].startswith("broken: The passage model was not found")
    assert "download-model" in extras(passage_model="owner/model")["semantic"]
