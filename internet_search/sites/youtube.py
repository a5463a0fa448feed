"""A YouTube video's title and author, through oEmbed. No official route without a key gives more."""

import re
from functools import partial
from urllib.parse import SplitResult, parse_qs

from internet_search.core.loose_json import string
from internet_search.sites.base import Ask, Route, Site, ThreadRoute
from internet_search.sites.replies import check_status, joined, json_in, unreadable
from internet_search.sites.thread import Post, Thread


class YouTube(Site):
    api_name = "YouTube's oEmbed API"

    def route(self, url: SplitResult) -> Route | None:
        folder, _, video = url.path.strip("/").rpartition("/")
        if video == "watch":
            video = parse_qs(url.query).get("v", [""])[0]
        elif folder not in (("",) if "youtu.be" in url.netloc.lower() else ("shorts", "live", "embed")):
            return None
        is_video = re.fullmatch(r"[\w-]{11}", video, re.ASCII)
        return ThreadRoute((video,), partial(self._read, video)) if is_video else None

    def _read(self, video_id: str, ask: Ask) -> Thread:
        url = f"https://www.youtube.com/watch?v={video_id}"
        reply = ask(self._request("www.youtube.com", "/oembed", {"format": "json", "url": url}))
        check_status(reply, "video")
        video = json_in(reply, dict)
        if not string(video, "title"):
            raise unreadable()
        author = string(video, "author_name")
        return Thread(
            url=url,
            title=string(video, "title"),
            author=author or None,
            posts=(Post(details=joined(author and f"Video by {author}", string(video, "author_url"))),),
            credit=f"Source: {url} through oEmbed.",
            warnings=("This is only the video's title and author. There is no transcript or description.",),
        )
