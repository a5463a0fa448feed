"""A Hacker News story or comment with all its replies, which Algolia's API gives in one reply, oldest first."""

import re
from collections.abc import Iterator
from functools import partial
from urllib.parse import SplitResult, parse_qs

from internet_search.core.loose_json import JsonObject, number, objects, string
from internet_search.sites.base import Ask, Route, Site, ThreadRoute
from internet_search.sites.replies import check_status, counted, date_of, joined, json_in, missing, unreadable
from internet_search.sites.thread import Post, Thread

_ITEM_URL = "https://news.ycombinator.com/item?id="


class HackerNews(Site):
    shares_quota_with = "hackernews"
    api_name = "Algolia's Hacker News API"

    def route(self, url: SplitResult) -> Route | None:
        item_id = parse_qs(url.query).get("id", [""])[0]
        is_item = url.path.rstrip("/") == "/item" and re.fullmatch("[0-9]{1,12}", item_id)
        return ThreadRoute((item_id,), partial(self._read, item_id)) if is_item else None

    def _read(self, item_id: str, ask: Ask) -> Thread:
        reply = ask(self._request("hn.algolia.com", f"/api/v1/items/{item_id}"))
        check_status(reply, "item")
        item = json_in(reply, dict)
        if "children" not in item:
            raise unreadable()
        comments = list(_comments(item))
        if not (string(item, "title") or string(item, "text") or comments):
            raise missing("item")
        is_comment = string(item, "type") == "comment"
        details = joined(
            f"Posted by {_author(item)}",
            date_of(item, "created_at_i"),
            "" if item.get("points") is None else counted(number(item, "points"), "point"),
            counted(len(comments), "comment"),
            f"in reply to {_ITEM_URL}{number(item, 'parent_id')}" if is_comment else string(item, "url"),
        )
        return Thread(
            url=_ITEM_URL + item_id,
            title=string(item, "title") or f"Comment by {_author(item)}",
            author=string(item, "author") or None,
            published=date_of(item, "created_at_i") or None,
            posts=(Post(details=details, body=string(item, "text"), is_html=True, fragments=(item_id,)), *comments),
            credit=f"Source: {_ITEM_URL}{item_id} through Algolia's API. Comments are in order of age, not of rank.",
        )


def _comments(item: JsonObject) -> Iterator[Post]:
    """Each comment is followed by its replies. A deleted comment is kept only if it has any."""
    waiting = [(comment, item) for comment in reversed(objects(item, "children"))]
    while waiting:
        comment, parent = waiting.pop()
        replies = objects(comment, "children")
        waiting += [(each, comment) for each in reversed(replies)]
        if string(comment, "text") or replies:
            yield Post(
                heading=_author(comment) if parent is item else f"{_author(comment)}, replying to {_author(parent)}",
                level=2 if parent is item else 3,
                body=string(comment, "text") or "(deleted)",
                is_html=True,
                fragments=(str(number(comment, "id")),),
            )


def _author(item: JsonObject) -> str:
    return string(item, "author") or "an unknown user"
