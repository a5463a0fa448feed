import json
import re
import threading

import pytest

from internet_search.crawl.saved_site import RECORD_NAME, SavedSite
from internet_search.crawl.site_index import FILE_NAME
from tests.research.sites import filler, page
from tests.standins.web import Answer, redirect

PATHS = ["/docs/", "/docs/a", "/docs/sub/A", "/docs/sub/a"]


class Manual:
    """Its pages link to the next, and answer conditional requests if they have validators."""

    def __init__(self, site):
        self.editions = dict.fromkeys(PATHS, "first")
        self.validator = ("ETag", "if-none-match")
        self.sent = []
        self.url = site.url + PATHS[0]
        site.serve("/docs/moved", redirect("/docs/a"))
        for path in PATHS:
            site.serve(path, self._answer)

    def _answer(self, seen):
        edition, (name, condition) = self.editions[seen.path], self.validator
        if seen.headers.get(condition) == edition:
            return Answer(status=304)
        self.sent.append(seen.path)
        following = PATHS[(PATHS.index(seen.path) + 1) % len(PATHS)]
        words = f'The {edition} words. See <a href="{following}#top">the next</a> and <a href="/docs/moved">this</a>.'
        return Answer(page(seen.path, words, filler(seen.path)).body, headers={name: edition})


@pytest.fixture
def manual(site):
    return Manual(site)


@pytest.fixture
def crawl(run, manual):
    """The page cache holds nothing that could do the remembering."""
    return lambda *options, **changes: run("crawl", manual.url, *map(str, options), cache_max_bytes=0, **changes)


def test_the_pages_are_saved_with_links_that_resolve(crawl, tmp_path):
    result = crawl("--output", out := tmp_path / "out")
    assert (result.exit_code, result.stdout, result.stderr) == (0, "", "Pages: 4 read, 0 unchanged, 0 failed.\n")
    files = set(out.rglob("*.md"))
    assert {file.relative_to(out).as_posix() for file in files} == {"index.md", "a.md", "sub/A.md", "sub/a-2.md"}
    for file in files:
        following, moved = re.findall(r"\]\(([^#)]+)", file.read_text("utf-8"))
        assert (file.parent / following).resolve() in files - {file}
        assert (file.parent / moved).resolve() == out / "a.md"


@pytest.mark.parametrize("validator", [("ETag", "if-none-match"), ("Last-Modified", "if-modified-since")])
@pytest.mark.parametrize("saves", [True, False])
def test_run_again_it_downloads_only_what_is_missing_or_has_changed(crawl, manual, tmp_path, validator, saves):
    options, manual.validator = ["--output", tmp_path / "out"] * saves, validator
    crawl(*options, "--max-pages", 3)
    manual.sent.clear()
    manual.editions["/docs/a"] = "second"
    assert "2 read, 2 unchanged" in crawl(*options).stderr
    assert set(manual.sent) == {"/docs/a", "/docs/sub/a"}
    assert not saves or "second words" in (tmp_path / "out/a.md").read_text("utf-8")


def test_pages_without_validators_are_spared_only_after_an_interruption(crawl, manual, tmp_path, monkeypatch):
    manual.validator, save = ("X-Edition", "none"), SavedSite.save

    def interrupted(self, url, *rest):
        if url.endswith("/sub/a"):
            raise KeyboardInterrupt
        return save(self, url, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(SavedSite, "save", interrupted)
        assert crawl("--output", tmp_path / "out").exit_code
    assert "2 unchanged" in crawl("--output", tmp_path / "out").stderr
    assert manual.sent.count("/docs/sub/A") == 1
    assert "4 read" in crawl("--output", tmp_path / "out").stderr


def test_a_removed_file_and_a_cleared_index_are_filled_again(run, crawl, tmp_path):
    crawl("--output", tmp_path / "out")
    (tmp_path / "out/sub/A.md").unlink()
    assert "1 read" in crawl("--output", tmp_path / "out").stderr
    assert (tmp_path / "out/sub/A.md").exists()
    run("cache", "clear")
    assert b"first words" not in (tmp_path / "cache" / FILE_NAME).read_bytes()
    assert "4 read" in crawl("--output", tmp_path / "out").stderr


@pytest.mark.parametrize("saves", [True, False])
def test_each_line_of_json_has_a_pages_text_on_every_run(crawl, tmp_path, saves):
    for _ in range(2):
        lines = list(map(json.loads, crawl("--json", *["--output", tmp_path / "out"] * saves).stdout.splitlines()))
        assert ["first words" in line["text"] for line in lines] == [True] * 4
    assert lines[0].get("file") == ("index.md" if saves else None)


def test_a_private_site_is_saved_without_its_token(run, site, tmp_path):
    site.serve("/a", Answer(page("A", "The token is abcdefgh12.").body, headers={"ETag": "abcdefgh12"}))
    url = site.serve("/", page("Manual", links=[("A", "/a"), ("B", "/a?t=abcdefgh12"), ("Gone", "/gone")]))
    result = run("crawl", url, "-H", "X-Token: abcdefgh12", "-o", str(tmp_path / "out"))
    assert result.exit_code == 1
    assert f"Error: {site.url}/gone: The site answered HTTP 404" in result.stderr
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert "abcdefgh12" not in f"{result.stderr} {files} {[file.read_bytes() for file in files]}"


def test_a_folder_that_cannot_be_made_is_named(crawl, tmp_path):
    (tmp_path / "file").touch()
    result = crawl("--output", tmp_path / "file" / "out")
    assert result.exit_code == 1
    assert "cannot be saved" in result.stderr


def test_run_again_at_once_it_is_not_answered_by_the_page_cache(run, manual, tmp_path):
    run(*(command := ("crawl", manual.url, "--output", str(tmp_path / "out"))))
    manual.editions["/docs/a"] = "second"
    assert "1 read, 3 unchanged" in run(*command).stderr
    assert "second words" in (tmp_path / "out/a.md").read_text("utf-8")


@pytest.mark.parametrize(("validators", "unchanged"), [({}, 0), ({"ETag": "1"}, 1)])
def test_a_page_keeps_its_file_whichever_of_its_urls_comes_first(run, site, tmp_path, validators, unchanged):
    def answer(seen):
        return Answer(status=304) if "if-none-match" in seen.headers else Answer(page("A").body, headers=validators)

    names = ["a/", "a/index.html"]
    for name in names:
        site.serve(f"/{name}", answer)
    for order in (names, names[::-1]):
        site.serve("/", page("Manual", links=zip(order, order, strict=True)))
        result = run("crawl", site.url, "--output", str(tmp_path / "out"), cache_max_bytes=0, max_per_host=1)
    assert result.stderr == f"Pages: {2 - unchanged} read, {unchanged} unchanged, 0 failed.\n"
    assert [file.name for file in (tmp_path / "out/a").iterdir()] == ["index.md"]


def test_the_relative_links_of_a_markdown_page_lead_to_the_saved_files_or_the_site(run, site, tmp_path):
    text = '# Read\n\n[A](/a(1).html#top "Title") ![B](b.png) [C](#own) `[D](d)`'
    site.serve("/guide/read.md", Answer(text, content_type="text/plain")), site.serve("/a%281%29.html", page("A"))
    run("crawl", site.serve("/", page("Manual", links=[("Read", "/guide/read.md")])), "-o", str(tmp_path / "out"))
    linked = f'# Read\n\n[A](../a_1_.md#top "Title") ![B]({site.url}/guide/b.png) [C](#own) `[D](d)`\n'
    assert (tmp_path / "out/guide/read.md").read_text("utf-8") == linked


def test_an_unchanged_page_that_is_asked_for_by_two_urls_at_once_counts_once(run, site):
    both = threading.Barrier(2, timeout=30)

    def unchanged(seen):
        both.wait()
        return Answer(status=304)

    site.serve("/a", Answer(page("A").body, headers={"ETag": "1"})), site.serve("/moved", redirect("/a"))
    url = site.serve("/", page("Manual", links=[("A", "/a"), ("A", "/moved")]))
    run("crawl", url, cache_max_bytes=0)
    site.serve("/a", unchanged)
    assert run("crawl", url, cache_max_bytes=0).stderr == "Pages: 1 read, 1 unchanged, 0 failed.\n"


def test_a_record_that_cannot_be_opened_is_named_before_the_site_is_asked(crawl, site, tmp_path):
    (tmp_path / "out" / RECORD_NAME).mkdir(parents=True)
    result = crawl("--output", tmp_path / "out")
    assert result.stderr.startswith("Error: The pages cannot be saved")
    assert not site.seen
