"""Pages that stand in the way of the content."""

import re

from internet_search.errors import HTTPError
from internet_search.pages.decoding import parse_html
from internet_search.pages.document import Source

_WALL_TITLE = re.compile(r"just a moment|attention required|access denied|are you a robot", re.I)


def refuse_bot_wall(source: Source) -> None:
    title = parse_html(source).select_one("title")
    if title and _WALL_TITLE.match(title.text.strip()):
        raise HTTPError("The site answered with a bot wall instead of the page. Try another source.")
