"""What stops a call of `research`, and what it does when others are under way."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

from internet_search.concurrency.calls import Call, current_call
from internet_search.crawl.keywords import Keywords
from internet_search.excerpts import shortlist, watch
from internet_search.excerpts.passages import PassageFinder
from internet_search.fetch.robots import RobotsRules
from tests.research.sites import ANSWER, QUESTION, filler, has_the_answer, page, robots, sitemap
from tests.standins.web import WebServer, eventually, redirect

PATIENCE = 120


def cancellable(call, web, **arguments):
    current_call.set(call)
    return web.research(QUESTION, timeout=PATIENCE, **arguments)


def test_a_cancelled_crawl_stops_checking_forbidden_links(web, site, monkeypatch):
    site.serve("/", page("Manual"))
    site.serve("/robots.txt", robots("Disallow: /*/staff"))
    site.serve("/sitemap.xml", sitemap(f"{site.url}/{number}/staff" for number in range(500)))
    call, checked, check = Call(), [], RobotsRules.check

    def cancel_at_the_first(rules, url):
        if url.endswith("staff"):
            checked.append(url)
            call.cancellation.stop()
        check(rules, url)

    monkeypatch.setattr(RobotsRules, "check", cancel_at_the_first)
    with ThreadPoolExecutor(1) as threads:
        assert "cancelled" in threads.submit(cancellable, call, web, site=site.url).result().error
    assert len(checked) == 1


def test_robots_txt_may_lie_on_another_host(web, site):
    with WebServer() as other:
        site.serve("/robots.txt", redirect(other.serve("/rules.txt", robots("Disallow: /staff"))))
        site.serve("/", page("Manual", links=[("Refunds", "/staff"), ("Help", "/help")]))
        site.serve("/help", page("Help", ANSWER))
        assert has_the_answer(web.research(QUESTION, site=site.url))
    assert not site.requests_for("/staff")


def test_no_call_ranks_out_of_turn_and_one_that_cannot_wait_is_refused_or_leaves(web, site, monkeypatch):
    url, ranking, release, rank = (
        site.serve("/", page("Manual", ANSWER)),
        [],
        threading.Event(),
        PassageFinder.across,
    )

    def slowly(*arguments, **options):
        ranking.append(1)
        release.wait(PATIENCE)
        return rank(*arguments, **options)

    monkeypatch.setattr(PassageFinder, "across", slowly)
    with ThreadPoolExecutor(3) as threads:
        first = [threads.submit(web.research, QUESTION, site=url, timeout=PATIENCE) for _ in range(2)]
        assert eventually(lambda: len(ranking) == 2)
        hasty = web.research(QUESTION, site=url, timeout=1.5)
        waiting = threads.submit(cancellable, call := Call(), web, site=url)
        assert eventually(lambda: web._parts.researcher._rankings.waiting)
        call.cancellation.stop()
        assert "cancelled" in waiting.result().error
        release.set()
    assert (hasty.error_type, len(ranking)) == ("rate_limited", 2)
    assert all(has_the_answer(each.result()) for each in first)


def test_a_crawl_that_is_cancelled_in_a_large_sitemap_stops_reading_it(web, site, monkeypatch):
    site.serve("/sitemap.xml", sitemap(f"{site.url}/parcels/item-{number}" for number in range(5000)))
    call, seen, found_in = Call(), [], Keywords.found_in

    def cancel_at_the_first(keywords, text):
        if "item" in text:
            seen.append(text)
            call.cancellation.stop()
        return found_in(keywords, text)

    monkeypatch.setattr(Keywords, "found_in", cancel_at_the_first)
    assert "cancelled" in copy_context().run(cancellable, call, web, site=site.serve("/", page("Shop"))).error
    assert len(seen) == 1


def test_a_call_that_is_cancelled_while_it_ranks_stops(web, site, monkeypatch):
    call, seen, spelt = Call(), [], shortlist.spelt

    def cancel_at_the_first(text):
        seen.append(text)
        call.cancellation.stop()
        return spelt(text)

    monkeypatch.setattr(shortlist, "spelt", cancel_at_the_first)
    monkeypatch.setattr(watch, "_GRACE_SECONDS", -1)
    url = site.serve("/", page("Manual", *(filler(str(number)) for number in range(1000)), ANSWER))
    assert "cancelled" in copy_context().run(cancellable, call, web, site=url).error
    assert len(seen) == 1
