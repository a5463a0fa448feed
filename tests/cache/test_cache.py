import os
import random
import re
import sqlite3
import stat
import subprocess
import sys
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext
from itertools import product
from pathlib import Path

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from internet_search.cache.memory import MemoryStore
from internet_search.cache.sqlite import FILE_NAME, SQLiteStore
from internet_search.cache.store import Blob, EntryKind, Limits, StoreError
from tests.standins import markup
from tests.standins.engines import BRAVE_KEY
from tests.standins.processes import environment
from tests.standins.web import Answer, eventually, plain, redirect


@pytest.fixture
def folder(settings):
    return settings["cache_location"]


@pytest.fixture(params=["sqlite", "memory", "redis"])
def location(request, folder):
    return (
        request.getfixturevalue("redis").url
        if request.param == "redis"
        else {"sqlite": folder, "memory": "memory"}[request.param]
    )


@pytest.fixture
def echo(site):
    url = site.serve("/echo", lambda seen: plain(seen.params["n"] * int(seen.params.get("times", 1))))
    return lambda number, times=1: f"{url}?n={number}&times={times}"


def test_answers_and_pages_survive_a_restart_in_a_private_file(engines, echo, site, make_client, folder):
    with make_client() as web:
        first = web.search("tea"), web.fetch_page(echo(1))
    second = make_client().search("  tea "), make_client().fetch_page(echo(1) + "#part")
    assert [each.cached for each in (*first, *second)] == [False, False, True, True]
    assert (second[0].results, len(engines.seen), len(site.seen)) == (first[0].results, 1, 1)
    if sys.platform != "win32":
        assert [stat.S_IMODE(path.stat().st_mode) for path in (folder, folder / FILE_NAME)] == [0o700, 0o600]


def test_more_results_or_the_next_ones_reuse_the_engines_reply(engines, web):
    counts = [
        web.search("tea", **arguments).count for arguments in ({"max_results": 3}, {"max_results": 8}, {"offset": 5})
    ]
    assert (counts, len(engines.seen)) == ([3, 8, 5], 1)
    assert web.search("tea", max_results=20).count == 20
    assert len(engines.seen) == 2


@pytest.mark.parametrize(
    "arguments",
    [{"region": "de-de"}, {"time_filter": "d"}, {"safesearch": "off"}, {"search_type": "news"}, {"engines": "bing"}],
)
def test_another_question_is_not_answered_from_the_cache(arguments, web):
    web.search("tea")
    assert not web.search("tea", **arguments).cached


def test_entries_expire_by_the_readers_own_ttl(echo, make_client):
    make_client().fetch_page(echo(1))
    time.sleep(0.06)
    assert [make_client(cache_ttl=ttl).fetch_page(echo(1)).cached for ttl in (300, 0.05, 0)] == [True, False, False]


def test_the_oldest_entries_go_when_there_are_too_many(location, echo, make_client):
    web = make_client(cache_location=location, cache_max_size=3)
    for number in range(5):
        web.fetch_page(echo(number))
    assert [web.fetch_page(echo(number)).cached for number in (4, 3, 2, 1)] == [True, True, True, False]


def test_the_oldest_entries_go_when_there_are_too_many_bytes(location, echo, make_client):
    web = make_client(cache_location=location, cache_max_bytes=500_000)
    for number in range(9):
        web.fetch_page(echo(number, 50_000))
    assert [web.fetch_page(echo(number, 50_000)).cached for number in (8, 0)] == [True, False]
    assert 300_000 < web._parts.cache.usage()["bytes"] <= 500_000
    web._parts.cache.clear()
    assert web._parts.cache.usage()["entries"] == 0


def test_the_limits_hold_after_another_client_has_cleared_the_file(echo, make_client):
    web = make_client(cache_max_size=3)
    web.fetch_page(echo("first"))
    make_client()._parts.cache.clear()
    for number in range(5):
        web.fetch_page(echo(number))
    assert [each["entries"] for each in web._parts.cache.usage()["kinds"].values()] == [3, 0, 3, 3, 0]


@given(
    st.lists(
        st.tuples(st.sampled_from([EntryKind.REPLIES, EntryKind.DOCUMENTS]), st.sampled_from("abcdef"), st.booleans())
    )
)
def test_the_file_and_memory_keep_the_same_entries(tmp_path_factory, steps):
    limits = Limits(entries_per_kind=3, total_bytes=10**6)
    with closing(SQLiteStore(tmp_path_factory.mktemp("cache"), limits)) as file:
        stores = (file, MemoryStore(limits))
        for (number, (shelf, key, writes)), store in product(enumerate(steps), stores):
            store.write(shelf, key, Blob.lasting(60, b"%d" % number)) if writes else store.delete(shelf, key)
        on_file, in_memory = ([store.read(*place) for place in product(EntryKind, "abcdef")] for store in stores)
        assert (on_file, file.usage()) == (in_memory, stores[1].usage())


def test_one_large_entry_pushes_out_many_small_ones_but_no_engines_health(location, engines, echo, make_client):
    web = make_client(cache_location=location, cache_max_bytes=500_000)
    engines.script("duckduckgo", markup.DUCKDUCKGO_CHALLENGE)
    web.search("tea")
    for number in range(10, 50):
        web.fetch_page(echo(number, 2000))
    web.fetch_page(echo(1, 200_000))
    assert 400_000 < web._parts.cache.usage()["bytes"] <= 500_000
    assert [web.fetch_page(url).cached for url in (echo(1, 200_000), echo(49, 2000), echo(10, 2000))] == [
        True,
        True,
        False,
    ]
    assert web.search("coffee").engines_tried == ["searxng"]


def test_a_refresh_outdates_every_view_of_the_page(location, site, make_client):
    url, web = site.serve("/", Answer("<p>old"), Answer("<p>new")), make_client(cache_location=location)
    views = [{}, {"view": "full"}, {"format": "text"}]
    assert [web.fetch_page(url, **view).text for view in views] == ["old"] * 3
    web.fetch_page(url, refresh=True)
    assert ([web.fetch_page(url, **view).text for view in views], len(site.seen)) == (["new"] * 3, 2)


def test_no_secret_challenge_or_failure_is_stored(engines, site, make_client, folder):
    engines.script("duckduckgo", Answer(markup.DUCKDUCKGO_CHALLENGE.body, 200))
    site.serve(
        "/page", Answer("<p>Stored words <a href='?p=2'>next</a></p>", headers={"Set-Cookie": "id=cookie-secret"})
    )
    with make_client(searxng_url=engines.url.replace("//", "//me:url-secret@") + "/searxng") as web:
        assert web.search("tea", merge=True).count == 5
        assert web.fetch_page(
            site.serve("/", redirect("/page?token=query-secret")).replace("//", "//me:page-secret@")
        ).text
        assert web.fetch_page(
            site.serve("/echo", Answer("<a href='?key=echo-secret'>me</a>")) + "?key=echo-secret"
        ).text
        quoting = site.serve("/quoting", Answer("<p>Your key is quoted/-secret."))
        assert web.fetch_page(site.serve("/hop", redirect(quoting)) + "?key=quoted%2F-secret").text
        login = site.serve("/login", plain("Log in")) + "?next=%2Fgate%3Ftoken%3Dhanded%252F-secret"
        assert web.fetch_page(site.serve("/gate", redirect(login)) + "?token=handed%2F-secret").text
        assert web.fetch_page(site.url + "/page").text
        assert web.fetch_page(site.serve("/gone", Answer("failure-words", 404))).error
    stored = b"".join(path.read_bytes() for path in folder.iterdir())
    assert b"Stored words" in stored
    assert not [word for word in (b"-secret", BRAVE_KEY.encode(), b"anomaly", b"failure-words") if word in stored]


@pytest.mark.parametrize("seed", range(8))
def test_a_damaged_file_is_never_an_error_or_a_wrong_answer(seed, echo, make_client, folder):
    with make_client() as web:
        for number in range(20):
            web.fetch_page(echo(number, 2000))
    chance, data = random.Random(seed), bytearray((folder / FILE_NAME).read_bytes())
    for _ in range(4**seed):
        data[chance.randrange(len(data))] = chance.randrange(256)
    (folder / FILE_NAME).write_bytes(data)
    web = make_client()
    assert [web.fetch_page(echo(number, 2000)).text for number in range(20)] == [
        str(number) * 2000 for number in range(20)
    ]
    assert web.search("tea").count == 5


def test_a_ruined_file_is_replaced(echo, make_client, folder):
    folder.mkdir()
    (folder / FILE_NAME).write_bytes(b"not a database" * 999)
    make_client().fetch_page(echo(1))
    assert make_client().fetch_page(echo(1)).cached


def test_a_ruined_file_that_another_program_holds_is_replaced_or_that_is_said(folder):
    folder.mkdir()
    (folder / FILE_NAME).write_bytes(b"not a database" * 999)
    refusal = pytest.raises(StoreError, match="has it open") if sys.platform == "win32" else nullcontext()
    with closing(SQLiteStore(folder, Limits(9, 10**6))) as store:
        with (folder / FILE_NAME).open("rb"), refusal:
            store.clear()
        store.clear()


def test_a_locked_file_still_gives_hits_and_memory_takes_the_writes(echo, web, make_client, folder):
    web.fetch_page(echo(1))
    with closing(sqlite3.connect(folder / FILE_NAME)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert [web.fetch_page(echo(number)).cached for number in (1, 2, 2)] == [True, False, True]
        assert make_client().fetch_page(echo(1)).cached


def test_a_refresh_outdates_every_view_while_the_file_is_locked(site, web, folder):
    url = site.serve("/", Answer("<p>old"), Answer("<p>new"))
    web.fetch_page(url, format="text")
    with closing(sqlite3.connect(folder / FILE_NAME)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert web.fetch_page(url, refresh=True).text == web.fetch_page(url, format="text").text == "new"


def test_memory_lets_go_of_what_has_expired():
    store, expired = MemoryStore(Limits(9, 10**9)), Blob.lasting(1, bytes(5_000_000))
    expired.expires_unix = 0
    tracemalloc.start()
    store.write(EntryKind.REPLIES, "old", expired)
    store.write(EntryKind.ANSWERS, "new", Blob.lasting(60, b"x"))
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 1_000_000


@pytest.mark.skipif(sys.platform != "linux", reason="reads the process's locks from /proc")
@pytest.mark.parametrize(("removal", "clients"), [("removed", 1), ("removed", 2), ("replaced", 1)])
def test_the_user_may_remove_the_file_and_the_process_keeps_its_locks(removal, clients, echo, make_client, folder):
    """Without its lock on the -shm file, another process would truncate that, and this one die of a bus error."""
    webs = [make_client() for _ in range(clients)]
    for web in webs:
        web.fetch_page(echo(id(web)))
    (folder / FILE_NAME).unlink()
    if removal == "replaced":
        (folder / FILE_NAME).touch()
    for web in webs:
        assert [web.fetch_page(echo(id(web))).cached for _ in range(2)] == [False, True]
    inode = (folder / f"{FILE_NAME}-shm").stat().st_ino
    assert re.search(rf" {os.getpid()} \S+:{inode} ", Path("/proc/locks").read_text())


def test_a_hit_waits_neither_for_a_write_nor_for_another_read(echo, web):
    web.fetch_page(echo(1))
    database = web._parts.cache._store._database
    with database.writing(), database.reading():
        assert web.fetch_page(echo(1)).cached


def test_a_folder_that_cannot_be_made_fails_no_call(echo, make_client, tmp_path):
    (tmp_path / "file").touch()
    web = make_client(cache_location=tmp_path / "file" / "cache")
    assert [web.fetch_page(echo(1)).cached for _ in range(2)] == [False, True]


def test_threads_lose_no_hits(echo, web):
    web.fetch_page(echo(1))
    with ThreadPoolExecutor(16) as pool:
        assert all(page.cached for page in pool.map(web.fetch_page, [echo(1)] * 1500))


WORKER = """
import itertools, os, sys
from internet_search import InternetSearch
web = InternetSearch()
for number in itertools.takewhile(lambda _: not os.path.exists(sys.argv[2]), itertools.count()):
    word = f"{sys.argv[3] if number % 2 else 0}x{number}"
    assert web.fetch_page(f"{sys.argv[1]}?n={word}&times=20000").raise_for_error().text.startswith(word * 9)
    assert web.search(word, engines="brave").raise_for_error().results[0].title.startswith(word)
"""


def test_four_processes_outlive_a_kill_and_a_corrupted_file(site, echo, settings, folder, tmp_path):
    command = [sys.executable, "-c", WORKER, f"{site.url}/echo", tmp_path / "stop"]
    env = environment(settings | {"brave_rate": 5000})
    workers = [subprocess.Popen([*command, name], env=env) for name in "1234"]

    def wait_for_work(processes):
        site.seen.clear()
        names = [f"={process.args[-1]}x" for process in processes]
        assert eventually(lambda: all(sum(name in seen.target for seen in list(site.seen)) > 9 for name in names), 60)

    try:
        wait_for_work(workers)
        workers[0].kill()
        wait_for_work(workers[1:])
        # Both are opened first, since a worker that meets the damage removes them.
        with (folder / FILE_NAME).open("r+b") as database, (folder / f"{FILE_NAME}-wal").open("r+b") as log:
            for file in (database, log):
                file.write(random.Random(1).randbytes(2_000_000))
        wait_for_work(workers[1:])
    finally:
        (tmp_path / "stop").touch()
    assert [worker.wait(30) for worker in workers][1:] == [0, 0, 0]


def test_replicas_share_answers_and_health_and_outlive_a_restart_of_redis(redis, engines, echo, make_client, caplog):
    one, two = (make_client(cache_location=redis.url) for _ in range(2))
    engines.script("duckduckgo", markup.DUCKDUCKGO_CHALLENGE)
    one.search("tea"), one.fetch_page(echo(1))
    assert (two.search("tea").cached, two.fetch_page(echo(1)).cached) == (True, True)
    assert two.search("coffee").engines_tried == ["searxng"]
    redis.stop()
    assert [(page.text, page.cached) for page in (one.fetch_page(echo(1)), one.fetch_page(echo(1)))] == [
        ("1", False)
    ] * 2
    assert two.search("cocoa").count == 5
    redis.start()
    assert eventually(lambda: one.fetch_page(echo(number := time.time())).text and two.fetch_page(echo(number)).cached)
    assert "redis-secret" not in str([vars(record) for record in caplog.records])


def test_a_refresh_while_redis_is_paused_is_not_undone_when_it_resumes(redis, make_client, site):
    web, url = make_client(cache_location=redis.url), site.serve("/", plain("old"), plain("new"))
    assert web.fetch_page(url).text == "old"
    server = psutil.Process(redis._process.pid)
    server.suspend()
    assert web.fetch_page(url, refresh=True).text == "new"
    server.resume()
    time.sleep(1.1)
    assert [web.fetch_page(url, view=view).text for view in ("main", "raw")] == ["new", "new"]


def test_a_page_behind_a_password_is_not_written_to_redis(redis, make_client, site):
    web = make_client(cache_location=redis.url)
    assert web.fetch_page(site.serve("/", plain("words")).replace("//", "//ann:opensesame@")).text == "words"
    kinds = web._parts.cache.usage()["kinds"]
    assert (kinds["replies"]["entries"], kinds["documents"]["entries"], kinds["urls"]["entries"]) == (0, 0, 1)


def test_clearing_removes_the_files_of_earlier_layouts(web, folder):
    web._parts.cache.check()
    (older := folder / "cache-2.sqlite").write_bytes(b"pages that 1.1 read")
    web._parts.cache.clear()
    assert not older.exists()
