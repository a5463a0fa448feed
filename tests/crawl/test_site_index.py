import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from internet_search.cache.cache import Cache
from internet_search.concurrency.deadline import Deadline
from internet_search.config.settings import Settings
from internet_search.core.document import Document
from internet_search.crawl.folder import Folder
from internet_search.crawl.site_index import FILE_NAME, SiteIndex
from internet_search.fetch.page import FetchedPage
from tests.research.sites import ANSWER, QUESTION, dull_pages, has_the_answer, page, paths
from tests.standins.web import Answer, WebServer, redirect

SITE = "https://quay.example/docs/"


@pytest.fixture
def manual(site):
    """No link hints at the page with the answer."""
    site.serve("/docs/zz", page("Money", ANSWER))
    return site.serve("/docs/", page("Manual", links=[*dull_pages(site, 8), ("Topic", "zz")]))


def opened(folder, max_bytes=10**8):
    return closing(SiteIndex(Cache(Settings.load({"cache_location": folder}, {})), max_bytes))


def note(index, url, text):
    index.note(FetchedPage(document=Document(text), final_url=url))


def found(index, question):
    return index.search(question, Folder.around(SITE), Deadline(60)).urls


@pytest.mark.parametrize(
    ("changes", "this_client_knows", "the_next_knows"),
    [
        ({}, True, True),
        ({"cache_location": "memory"}, True, False),
        ({"cache_ttl": 0}, False, False),
        ({"site_index_max_bytes": 0}, False, False),
    ],
)
def test_a_question_profits_from_pages_read_before(
    make_client, manual, tmp_path, changes, this_client_knows, the_next_knows
):
    web = make_client(**changes)
    assert not has_the_answer(web.research(QUESTION, site=manual, max_pages=2))
    web.research("Anything on otters?", site=manual)
    assert has_the_answer(web.research(QUESTION, site=manual, max_pages=2)) == this_client_knows
    assert has_the_answer(make_client(**changes).research(QUESTION, site=manual, max_pages=2)) == the_next_knows
    assert (tmp_path / "cache" / FILE_NAME).exists() == the_next_knows


def test_a_page_that_is_gone_is_forgotten(make_client, site):
    site.serve("/", page("Manual", links=[("Topic", "/zz")]), page("Manual"))
    site.serve("/zz", page("Money", ANSWER), Answer(status=404))
    web = make_client(cache_ttl=0.001)
    answers = [has_the_answer(web.research(QUESTION, site=site.url)) for _ in range(3)]
    assert (answers, paths(site).count("/zz")) == ([True, False, False], 2)


@pytest.mark.parametrize("seed", range(4))
def test_damage_never_costs_an_answer(make_client, manual, tmp_path, seed):
    with make_client() as web:
        list(web.crawl(manual))
    path, chance = tmp_path / "cache" / FILE_NAME, random.Random(seed)
    data = bytearray(path.read_bytes())
    for place in chance.sample(range(len(data)), 20 * 7**seed):
        data[place] = chance.randrange(256)
    path.write_bytes(data)
    assert has_the_answer(make_client().research(QUESTION, site=manual))


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("The tasks were retried.", 'retries" OR NEAR(* site:'),
        ("包裹的退款需要十一个工作日", "退款要等多久？"),
        ("Die Liegegebühren steigen.", "Wie hoch ist die Liegegebühr?"),
        ("पार्सल की वापसी में देरी", "वापसी कब होगी?"),
        ("การคืนเงินใช้เวลาสิบวัน", "คืนเงินเมื่อไร"),
    ],
)
def test_a_search_finds_the_words_of_any_script_and_keeps_to_the_folder(tmp_path, text, question):
    with opened(tmp_path) as index:
        for url in (f"{SITE}a", "https://quay.example/docs-old/a", "https://other.example/docs/a"):
            note(index, url, text)
        note(index, f"{SITE}b", "Otters")
        assert found(index, question) == [f"{SITE}a"]
        note(index, f"{SITE}a", "Otters")
        assert found(index, question) == found(index, "?") == []


def test_the_oldest_pages_make_room(tmp_path):
    chance = random.Random(0)
    with opened(tmp_path, 600_000) as index:
        for number in range(200):
            note(
                index, f"{SITE}{number}", " ".join([f"p{number}", *(f"w{chance.randrange(3000)}" for _ in range(800))])
            )
            assert number < 10 or found(index, f"p{number - 10}")
        assert not found(index, "p0")
    assert (tmp_path / FILE_NAME).stat().st_size <= 600_000
    with opened(tmp_path, 200_000) as index:
        note(index, SITE, "Otters")
        assert found(index, "otters") == [SITE]
    assert (tmp_path / FILE_NAME).stat().st_size <= 200_000


def test_several_clients_share_the_file_and_any_may_clear_it(tmp_path):
    def work(name):
        with opened(tmp_path) as index:
            for number in range(20):
                note(index, f"{SITE}{name}{number}", name)
                assert all(url.startswith(SITE + name) for url in found(index, name))

    with ThreadPoolExecutor() as pool:
        list(pool.map(work, ["otter", "heron", "crab"]))
    with opened(tmp_path) as index, opened(tmp_path) as other:
        assert found(index, "otter heron crab")
        other.clear()
        assert not found(index, "otter heron crab")
        note(index, f"{SITE}a", "otter")
        assert found(other, "otter") == [f"{SITE}a"]


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(["header", "setting", "password", "token", "redirect", "no-store"]), st.booleans())
def test_no_private_page_reaches_the_index(make_client, tmp_path_factory, reason, is_crawl):
    folder, token = tmp_path_factory.mktemp("cache"), {"X-Token": "abcdefgh"}
    with WebServer() as site, WebServer() as public:
        secret = page("Wages", "The zanzibar payroll.")
        secret.headers = {"Cache-Control": "no-store"} if reason == "no-store" else {}
        site.serve("/wages", secret), site.serve("/moved", redirect("/wages?token=abcdefgh"))
        link = {"token": "/wages?api_key=abcdefgh", "redirect": "/moved"}.get(reason, "/wages")
        url = site.serve("/", page("Start", links=[("Wages", link)]))
        url = url.replace("//", "//me:secret@") if reason == "password" else url
        headers = token if reason == "header" else None
        with make_client(cache_location=folder, fetch_headers={site.url: token} if reason == "setting" else {}) as web:
            list(web.crawl(public.serve("/", page("Open", "The timbuktu timetable."))))
            read = (
                list(web.crawl(url, headers=headers))
                if is_crawl
                else web.research("payroll", site=url, headers=headers)
            )
    stored = b"".join(path.read_bytes() for path in folder.glob(f"{FILE_NAME}*"))
    assert "zanzibar" in str(read)
    assert b"timbuktu" in stored
    assert b"zanzibar" not in stored
    assert b"abcdefgh" not in stored
