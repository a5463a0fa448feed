"""How engines are asked about one site, and which sites they must not hear of."""

from collections.abc import Sequence
from urllib.parse import quote

from internet_search.config.settings import Settings
from internet_search.core.urls import host_of, secrets_in, without_credentials
from internet_search.errors import InvalidURLError
from internet_search.net.guard import Guard
from internet_search.research.folder import Folder
from internet_search.search.sites import without_site_operators

_MAX_QUERY_CHARS = 500
_MAX_PATH_CHARS = 100


def may_be_searched(site: str, settings: Settings) -> bool:
    """False for a site that needs a secret, or that the settings name as private."""
    needs_a_secret = without_credentials(site) != site or secrets_in(site) or settings.fetch_headers.for_url(site)
    return not needs_a_secret and host_of(site) not in settings.fetch_allow_private


def is_public(site: str) -> bool:
    """Whether the site's name resolves to public addresses alone. It waits for the resolver."""
    try:
        Guard().check_for_proxy(host_of(site))
    except InvalidURLError:
        return False
    return True


def site_queries(queries: Sequence[str], folder: Folder) -> list[str]:
    path = quote(folder.path.rstrip("/"))
    operator = f" site:{folder.host.partition(':')[0]}{path if len(path) <= _MAX_PATH_CHARS else ''}"
    return [without_site_operators(query)[: _MAX_QUERY_CHARS - len(operator)] + operator for query in queries]
