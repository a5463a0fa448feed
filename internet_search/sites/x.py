"""One post on X, through oEmbed."""

import re
from functools import partial
from urllib.parse import SplitResult

from internet_search.core.dates import iso_day
from internet_search.core.loose_json import string
from internet_search.sites.base import Ask, Route, Site, ThreadRoute
from internet_search.sites.replies import check_status, joined, json_in, unreadable
from internet_search.sites.thread import Post, Thread

_PATH = re.compile(r"/(\w{1,20})(?:/web)?/status(?:es)?/([0-9]{1,20})(?:/(?:photo|video)/[0-9])?/?", re.ASCII)


class X(Site):
    api_name = "X's oEmbed API"

    def route(self, url: SplitResult) -> Route | None:
        path = _PATH.fullmatch(url.path)
        return (
            ThreadRoute((path[2],), partial(self._read, f"https://x.com/{path[1]}/status/{path[2]}")) if path else None
        )

    def _read(self, url: str, ask: Ask) -> Thread:
        reply = ask(self._request("publish.x.com", "/oembed", {"url": url, "omit_script": "1", "dnt": "1"}))
        check_status(reply, "post")
        post = json_in(reply, dict)
        # The quotation holds the text as a paragraph, then the author, then the date as a link.
        opening, end_of_text, closing = string(post, "html").rpartition("</p>")
        if not (author := string(post, "author_name")) or not end_of_text:
            raise unreadable()
        date = iso_day(closing.rpartition("</a>")[0].rpartition(">")[2])
        text = opening.partition("<p")[2].partition(">")[2]
        return Thread(
            url=url,
            title=f"Post by {author} on X",
            author=author,
            published=date,
            posts=(Post(details=joined(string(post, "author_url"), date or ""), body=text, is_html=True),),
            credit=f"Source: {url} through oEmbed, without replies and pictures. A long post may be cut short.",
        )
