"""How engines are asked about one site, and which sites they must not hear of."""

from collections.abc import Sequence
from urllib.parse import quote

from internet_search.config.settings import Settings
from internet_search.crawl.folder import Folder
from internet_search.search.sites import without_site_operators

_MAX_QUERY_CHARS = 500
_MAX_PATH_CHARS = 100


def may_be_searched(folder: Folder, settings: Settings) -> bool:
    """False if the settings make any page of the host private, or name the host as one of a private network."""
    has_headers = any(map(folder.whole_site.holds, settings.fetch_headers))
    is_named = any(folder.host.partition(":")[0] == each.removeprefix("www.") for each in settings.fetch_allow_private)
    return not has_headers and not is_named


def site_queries(queries: Sequence[str], folder: Folder) -> list[str]:
    path = quote(folder.path.rstrip("/"))
    operator = f" site:{folder.host.partition(':')[0]}{path if len(path) <= _MAX_PATH_CHARS else ''}"
    return [without_site_operators(query)[: _MAX_QUERY_CHARS - len(operator)] + operator for query in queries]
