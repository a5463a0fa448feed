"""A floor under how much of three real manuals the main view keeps."""

from pathlib import Path

import pytest
import turbohtml

from internet_search.core.document import Source
from internet_search.readers.html.reader import read_html
from tools.reading.completeness import PageResult, measure, shortfalls, text_blocks
from tools.reading.manuals import MEASURED

PYTHON, POSTGRESQL, _ = MEASURED


@pytest.mark.external
def test_manuals_come_back_whole_and_without_their_menus():
    pages = [page for manual in MEASURED for page in measure(manual)]
    assert len(pages) > 900
    assert shortfalls(pages) == []
    named = {POSTGRESQL.root / "explicit-locking.html", POSTGRESQL.root / "sql-createtable.html"}
    assert [page.lost for page in pages if page.path in named] == [[], []]


@pytest.mark.external
@pytest.mark.parametrize(
    ("manual", "name", "contents"),
    [(POSTGRESQL, "index.html", ".toc"), (PYTHON, "library/index.html", ".toctree-wrapper")],
    ids=["PostgreSQL", "Python"],
)
def test_a_front_page_keeps_every_link_of_its_contents(manual, name, contents):
    path = manual.root / name
    text = read_html(Source(manual.url_of(path), path.read_bytes()), view="main", format="markdown").text
    addresses = [link.attr("href") for link in turbohtml.parse(path.read_bytes()).select(f"{contents} a[href]")]
    assert len(addresses) > 50
    assert [address for address in addresses if f"/{address})" not in text] == []


def test_blocks_are_long_texts_that_are_not_mostly_links():
    prose, code = "The sill gate opens two hours before high water.", "berth = harbour.book(length=11.4, nights=2)"
    tree = turbohtml.parse(f"<ul><li><p>{prose}</p></ul><p>Short.<p><a href=x>{prose}</a><pre>x\n{code}</pre>")
    assert sorted(text_blocks(tree.select_one("body"))) == [prose, code]


@pytest.mark.parametrize(
    ("pages", "lost", "shows_menu", "problems"), [(1, 2, False, 0), (2, 2, False, 1), (1, 6, False, 1), (6, 0, True, 1)]
)
def test_the_floor(pages, lost, shows_menu, problems):
    whole, faulty = PageResult(Path(), 100, [], False), PageResult(Path(), 100, ["a block"] * lost, shows_menu)
    assert len(shortfalls([faulty] * pages + [whole] * (100 - pages))) == problems
