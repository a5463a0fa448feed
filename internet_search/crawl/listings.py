"""Recognises the pages that list other pages. They answer nothing, but they tell a crawl where to go."""

import re
from enum import IntEnum

from internet_search.core.document import Document
from internet_search.core.markdown import LINK_TARGET

_MANY_LINKS = 100
# The manuals' indexes have a link in every 20 to 60 letters, and their most heavily linked prose one in 65 or more.
_MAX_LETTERS_PER_LINK = 60

_INDEX_LABEL = re.compile(
    r"(?:\w+ )?(?:table of )?contents|site ?map|a ?[-–] ?z|(?:.* )?all (?:pages|documents|articles|topics|posts)"
    r"|(?:\w+ )?(?:general|alphabetical|keyword|subject|module|title|site) index|index|(?:full|complete) index.*",
    re.IGNORECASE,
)
# Generators give these names in every language.
_INDEX_FILE = re.compile(r"/(?:contents|toc|site-?map|genindex(?:-all)?|bookindex|py-modindex)(?:\.\w+|/)?$")
_SECTION_LABEL = re.compile(
    r"(?:\w+ )?(?:documentation|docs|reference|manual|guides?|help|modules|archives?)", re.IGNORECASE
)


class Listing(IntEnum):
    """How much of a site a page is likely to list."""

    NOTHING = 0
    A_SECTION = 1
    EVERYTHING = 2


def listing_behind(url: str, label: str, depth: int) -> Listing:
    """`depth` is 1 for a link on the front page. Deep in a site, "index" is more often a topic."""
    if _INDEX_FILE.search(url) or (depth <= 2 and _INDEX_LABEL.fullmatch(label)):
        return Listing.EVERYTHING
    return Listing.A_SECTION if depth == 1 and _SECTION_LABEL.fullmatch(label) else Listing.NOTHING


def is_mostly_links(document: Document) -> bool:
    words, links = LINK_TARGET.subn("", document.text)
    return links >= _MANY_LINKS and len("".join(words.split())) < _MAX_LETTERS_PER_LINK * links
