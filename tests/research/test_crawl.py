import threading
import time

import pytest

from tests.research.sites import ANSWER, QUESTION, dull_pages, has_the_answer, page, paths, robots, sitemap
from tests.standins.web import HANG, Answer, WebServer, eventually, redirect


def test_the_most_promising_links_are_followed_first(web, site, engines):
    dull = dull_pages(site, 40)
    site.serve("/docs/", page("Manual", links=[*dull, ("Sending parcels", "sending")]))
    site.serve("/docs/sending", page("Sending", links=[("Refunds", "money")]))
    site.serve("/docs/money", page("Money", ANSWER))
    response = web.research(QUESTION, site=f"{site.url}/docs/", max_pages=10)
    assert response.sources[0].url == f"{site.url}/docs/money"
    assert (response.pages_read, response.warnings) == (10, [])
    assert not engines.seen


def test_a_page_costs_one_request_even_without_a_cache(make_client, site):
    site.serve("/", page("Manual", links=[("Refunds", "/money#top"), ("Again", "/money?utm_source=x"), ("Home", "/")]))
    site.serve("/money", page("Money", ANSWER))
    assert has_the_answer(make_client(cache_ttl=0).research(QUESTION, site=site.url))
    assert sorted(paths(site)) == ["/", "/llms.txt", "/money", "/robots.txt", "/sitemap.xml"]


def test_a_second_question_is_answered_from_the_cache(web, site):
    site.serve("/", page("Manual", links=[("Refunds", "/money")]))
    site.serve("/money", page("Money", ANSWER))
    web.research("Anything on money?", site=site.url)
    assert has_the_answer(web.research(QUESTION, site=site.url))
    assert (paths(site).count("/"), paths(site).count("/money")) == (1, 1)


@pytest.mark.parametrize("place", ["/sitemap.xml", "/docs/sitemap.xml", "/named.xml"])
def test_a_page_that_only_the_sitemap_lists_is_found(web, site, place):
    dull = dull_pages(site, 30)
    site.serve("/docs/", page("Manual", links=dull))
    if place == "/named.xml":
        site.serve("/robots.txt", robots(f"Sitemap: {site.url}/named.xml", "Sitemap: http://[broken"))
    site.serve(place, sitemap([f"{site.url}/part.xml"], "sitemapindex"))
    site.serve("/part.xml", sitemap([f"{site.url}/blog/refunds", site.serve("/docs/refunds", page("Money", ANSWER))]))
    assert has_the_answer(web.research(QUESTION, site=f"{site.url}/docs/", max_pages=5))
    assert "/blog/refunds" not in paths(site)


def test_robots_txt_is_obeyed_for_links_and_their_redirects(web, site):
    site.serve("/robots.txt", robots("Disallow: /staff/"))
    site.serve("/", page("Manual", links=[("Refunds", "/staff/refunds"), ("Parcels", "/moved"), ("Help", "/help")]))
    site.serve("/moved", redirect("/staff/parcels"))
    site.serve("/help", page("Help", ANSWER))
    assert has_the_answer(web.research(QUESTION, site=site.url))
    assert not site.requests_for("/staff/")


def test_a_crawl_reads_only_the_first_500_kb_of_robots_txt(web, site):
    site.serve("/robots.txt", robots("# padding\n" * 52_000 + "Disallow: /help"))
    site.serve("/", page("Manual", links=[("Help", "/help")]))
    site.serve("/help", page("Help", ANSWER))
    assert has_the_answer(web.research(QUESTION, site=site.url))


def test_no_link_is_followed_while_robots_txt_fails(web, site):
    site.serve("/robots.txt", Answer(status=503))
    site.serve("/", page("Manual", ANSWER, links=[("Refunds", "/refunds")]))
    response = web.research(QUESTION, site=site.url)
    assert has_the_answer(response)
    assert "robots.txt" in response.warnings[0]
    assert paths(site) == ["/", "/robots.txt"]


def test_a_redirect_out_of_the_folder_is_not_followed_nor_taken_from_the_cache(web, site):
    site.serve("/docs/", page("Manual", links=[("Refunds", "moved")]))
    site.serve("/docs/moved", redirect("/blog/refunds"))
    site.serve("/blog/refunds", page("Money", ANSWER))
    assert not has_the_answer(web.research(QUESTION, site=f"{site.url}/docs/"))
    assert not site.requests_for("/blog/")
    assert has_the_answer(web.research(QUESTION, site=site.url + "/docs/moved/../../blog/refunds"))
    site.serve("/", page("Home", links=[("Refunds", "/docs/moved")]))
    assert has_the_answer(web.research(QUESTION, site=site.url))
    assert not has_the_answer(web.research(QUESTION, site=f"{site.url}/docs/"))


def test_a_site_that_has_moved_says_where_to(web, site):
    with WebServer() as other:
        response = web.research(QUESTION, site=site.serve("/", redirect(f"{other.url}/new/")))
        assert not other.seen
    assert response.error_type == "invalid_url"
    assert f"{other.url}/new/" in response.error


@pytest.mark.parametrize("given", ["/v1.2", "/v1.2/", "/v1.2/intro", "/v1.2/intro?lang=en#top"])
def test_the_folder_is_understood_however_it_is_given(web, site, given):
    front = page("Manual", links=[("Refunds", "/v1.2/money"), ("Refunds", "/v1.2-old/money"), ("Refunds", "/shop")])
    site.serve("/v1.2", front), site.serve("/v1.2/", front), site.serve("/v1.2/intro", front)
    site.serve("/v1.2/money", page("Money", ANSWER))
    assert has_the_answer(web.research(QUESTION, site=site.url + given))
    assert not {"/v1.2-old/money", "/shop"} & set(paths(site))


def test_the_crawl_keeps_to_max_per_host(make_client, site):
    lock, under_way, most = threading.Lock(), [0], [0]

    def counted(seen):
        with lock:
            under_way[0] += 1
            most[0] = max(most[0], under_way[0])
        time.sleep(0.02)
        with lock:
            under_way[0] -= 1
        return page(seen.path)

    links = dull_pages(site, 12, "/")
    for _, path in links:
        site.serve(path, counted)
    site.serve("/", page("Manual", links=links))
    assert make_client(max_per_host=2).research(QUESTION, site=site.url).pages_read == 13
    assert most[0] <= 2


def test_the_crawl_stops_when_the_site_asks_it_to(web, site):
    links = dull_pages(site, 30, "/")
    site.serve("/", page("Manual", ANSWER, links=links))
    for _, path in links:
        site.serve(path, Answer(status=429))
    response = web.research(QUESTION, site=site.url)
    assert has_the_answer(response)
    assert "429" in response.warnings[0]
    assert len(site.requests_for("/topic")) <= 6


def test_a_page_that_hangs_holds_up_no_other(make_client, site):
    site.serve("/", page("Manual", links=[("Refunds", "/slow"), ("Parcels", "/parcels")]))
    site.serve("/slow", HANG)
    site.serve("/parcels", page("Parcels", links=[("More", "/more")]))
    site.serve("/more", page("Money", ANSWER))
    web = make_client(fetch_timeout=100, research_timeout=100)
    threading.Thread(target=web.research, args=[QUESTION], kwargs={"site": site.url}, daemon=True).start()
    assert eventually(lambda: site.requests_for("/more"), 30)
    assert not site.requests_for("/slow")[0].hung_up.is_set()


def test_a_password_reaches_every_page_and_no_response(web, site):
    site.serve("/", page("Manual", links=[("Refunds", "/money"), ("Parcels", "/gone")]))
    site.serve("/money", page("Money", ANSWER))
    response = web.research(QUESTION, site=site.url.replace("//", "//me:hunter2@"))
    assert has_the_answer(response)
    assert all("authorization" in seen.headers for seen in site.seen)
    assert "hunter2" not in str(response.to_dict())


@pytest.mark.parametrize("given", ["/docs", "/docs/", "/docs/index.html"])
def test_a_folder_without_a_page_of_its_own_is_read_by_the_sitemap(web, site, given):
    urls = [site.serve(path, page("Money", ANSWER)) for path in ("/blog/refunds", "/docs/money")]
    site.serve("/sitemap.xml", sitemap(urls))
    response = web.research(QUESTION, site=site.url + given)
    assert [source.url for source in response.sources] == urls[1:]
    assert "404" in response.warnings[0]


def test_a_site_with_nothing_to_read_is_an_error(web, site):
    response = web.research(QUESTION, site=f"{site.url}/docs/")
    assert (response.error_type, response.pages_read) == ("http_error", 0)


def test_a_folder_with_a_single_page_is_pointed_out(web, site):
    url = site.serve("/docs/intro/", page("Intro", ANSWER, links=[("Refunds", "/docs/refunds/")]))
    assert "under /docs/intro/" in web.research(QUESTION, site=url).warnings[0]
