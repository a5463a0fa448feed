import re
import unicodedata
from contextlib import closing, suppress
from pathlib import PureWindowsPath
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from internet_search.core.urls import identity
from internet_search.crawl.folder import Folder
from internet_search.crawl.saved_site import SavedSite, file_stem, with_relative_links

SITE = "https://quay.example/docs/"
FOLDER = Folder.around(SITE)
PIECES = st.sampled_from(
    [
        *[
            "/",
            "/",
            "/",
            "a",
            "A",
            "index",
            ".html",
            ".md",
            ".MD",
            ".",
            "..",
            "%2e%2e",
            "%2F",
            "%5C",
            "\\",
            "%20",
            "-2",
        ],
        *[
            "CON",
            "nul",
            "com¹",
            "C:",
            "%00",
            "*",
            "~1",
            "?",
            "#/",
            "é",
            "e%CC%81",
            "ß",
            "ss",
            "ı",
            "I",
            "x" * 300,
            "語" * 90,
        ],
        *["．．", "／", "%ff", ".internet-search-crawl.sqlite"],
    ]
)


@settings(max_examples=60)
@given(st.lists(st.lists(PIECES, max_size=6).map("".join), min_size=1, max_size=8))
def test_every_url_gets_a_file_of_its_own_inside_the_folder_on_any_system(tmp_path_factory, endings):
    urls = {identity(SITE + ending): SITE + ending for ending in endings}.values()
    root = tmp_path_factory.mktemp("around") / "out"
    with closing(SavedSite(root)) as saved:
        files = [saved.save(url, FOLDER, " ".join(urls) + f" link {number}", None) for number, url in enumerate(urls)]
        assert files == [saved.file_of(url) for url in urls]
    assert list(root.parent.iterdir()) == [root]
    assert all((root / file).read_text("utf-8").endswith(f" {number}\n") for number, file in enumerate(files))
    as_compared = [PureWindowsPath(unicodedata.normalize("NFD", file).upper()) for file in files]
    assert len(set(as_compared)) == len(files)
    assert not set(as_compared) & {parent for path in as_compared for parent in path.parents}
    assert all(len(file.encode()) < 170 for file in files)
    for name in (name for file in files for name in file.split("/")):
        assert not re.search(r'(?i)[<>:"\\|?*~\x00-\x1f]|^[.-]|[. ]$|^$|^(con|nul|com[1¹])(\.|$)', name)


@pytest.mark.parametrize(
    ("ending", "stem"),
    [
        ("", "index"),
        ("a/", "a/index"),
        ("a/Fees.html", "a/Fees"),
        ("v1.2/r%C3%A9.pdf", "v1.2/ré.pdf"),
        ("r?id=3", "r_id_3"),
    ],
)
def test_a_file_is_named_after_its_url(ending, stem):
    assert file_stem(SITE + ending, FOLDER) == stem


def test_the_users_files_and_links_are_left_alone(tmp_path):
    root, elsewhere = tmp_path / "out", tmp_path / "elsewhere"
    root.mkdir(), elsewhere.mkdir()
    (root / "notes.md").write_text("Mine", "utf-8")
    (root / "plain").touch()
    with suppress(OSError):
        (root / "linked").symlink_to(elsewhere, target_is_directory=True)
        (root / "dangling.md").symlink_to(elsewhere / "new.md")
    with closing(SavedSite(root)) as saved:
        files = [
            saved.save(SITE + ending, FOLDER, "Theirs", None) for ending in ("notes", "plain/a", "linked/a", "dangling")
        ]
    assert {(root / file).read_text("utf-8") for file in files} == {"Theirs\n"}
    assert (root / "notes.md").read_text("utf-8") == "Mine"
    assert not list(elsewhere.iterdir())


def test_only_links_to_saved_pages_become_relative():
    code = f"`[A]({SITE}a)`\n\n```\n[A]({SITE}a)\n```\n"
    linked = with_relative_links(f"[A]({SITE}a#top) [B]({SITE}b) {code}", "x/y.md", {f"{SITE}a": "é/a.md"}.get)
    assert unquote(linked) == f"[A](../é/a.md#top) [B]({SITE}b) {code}"


@pytest.mark.parametrize(("target", "linked"), [("{}", "b.md"), ("<{}>", "b.md"), ('{} "Title"', 'b.md "Title"')])
def test_a_link_may_have_brackets_and_a_title(target, linked):
    url = f"{SITE}Berth_(mooring)"
    assert with_relative_links(f"[A]({target.format(url)})", "a.md", {url: "b.md"}.get) == f"[A]({linked})"
