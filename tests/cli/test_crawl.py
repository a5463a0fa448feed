import json
import re

import pytest

from internet_search.crawl.saved_site import SavedSite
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
