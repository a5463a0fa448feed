from tests.standins.sites import item
from tests.standins.web import Answer

URL = "http://news.ycombinator.com/item?id=5"


def story(*comments):
    return item(5, None, *comments, type="story", title="Show HN: Tool", url="https://tool.example/", points=9)


def test_a_thread_shows_who_replies_to_whom(web, sites):
    first = item(6, "It&#x27;s <i>fast</i>.<p>Second thought.", item(7, "Agreed:<p><pre><code>  x = 1\n</code></pre>"))
    deleted = item(8, None, item(9, "Why delete it?"), author=None)
    sites.items[5] = story(first, deleted, item(10, None, author=None))
    assert web.fetch_page(URL).text == (
        "# Show HN: Tool\n\nPosted by user5 | 2020-09-13 | 9 points | 4 comments | https://tool.example/\n\n"
        "## user6\n\nIt's *fast*.\n\nSecond thought.\n\n"
        "### user7, replying to user6\n\nAgreed:\n\n```\n  x = 1\n```\n\n"
        "## an unknown user\n\n(deleted)\n\n"
        "### user9, replying to an unknown user\n\nWhy delete it?\n\n"
        "Source: https://news.ycombinator.com/item?id=5 through Algolia's API. "
        "Comments are in order of age, not of rank."
    )


def test_a_comment_links_to_its_parent(web, sites):
    sites.items[6] = item(6, "Nice work.", parent_id=5)
    page = web.fetch_page("https://news.ycombinator.com/item?p=2&id=6")
    assert page.title == "Comment by user6"
    assert "in reply to https://news.ycombinator.com/item?id=5\n\nNice work." in page.text


def test_a_large_and_deep_thread_is_read_whole(web, sites):
    deep = item(100, "The deepest.")
    for number in range(101, 250):
        deep = item(number, "Deeper.", deep)
    sites.items[5] = story(*(item(n, f"Opinion {n}. " + "word " * 150) for n in range(1000, 1800)), deep)
    page = web.fetch_page(URL, max_chars="all", timeout=60)
    assert page.text.count("Opinion") == 800
    assert "The deepest." in page.text


def test_an_unknown_or_emptied_item_falls_back_to_the_page(web, sites):
    sites.items[6] = item(6, None)
    for number in (6, 404):
        assert "no such item" in web.fetch_page(f"http://news.ycombinator.com/item?id={number}").warnings[0]


def test_a_rate_limit_is_obeyed(web, sites):
    sites.script("hackernews", Answer(status=429, headers={"Retry-After": "600"}))
    assert web.fetch_page(URL).title == web.fetch_page(f"{URL}5").title == "The page itself"
    assert len(sites.asked("hackernews")) == 1
