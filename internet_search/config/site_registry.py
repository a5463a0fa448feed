"""The registry of sites that are read through an official API. It holds names only, so that none is imported early."""

from typing import NamedTuple


class RegisteredSite(NamedTuple):
    """The reader is the class `class_name` in the module `internet_search.sites.<the site's name>`."""

    class_name: str
    # Names the setting `<API>_URL`. An API that is also an engine has that engine's settings.
    api: str
    # A regular expression. Each host may also have "www." before it.
    hosts: str


_STACK_EXCHANGE = r"(stackoverflow|stackexchange|superuser|serverfault|askubuntu|stackapps)\.com|mathoverflow\.net"

SITES = {
    "stackexchange": RegisteredSite("StackExchange", "stackexchange", rf"([a-z0-9-]+\.)*({_STACK_EXCHANGE})"),
    "github": RegisteredSite("GitHub", "github", r"github\.com"),
    "hackernews": RegisteredSite("HackerNews", "hackernews", r"news\.ycombinator\.com"),
    "pubmed": RegisteredSite("PubMed", "pubmed", r"(pubmed\.)?ncbi\.nlm\.nih\.gov"),
    "pmc": RegisteredSite("PMC", "pubmed", r"(pmc\.)?ncbi\.nlm\.nih\.gov"),
    "doi": RegisteredSite("DOI", "openalex", r"(dx\.)?doi\.org"),
    "pypi": RegisteredSite("PyPI", "pypi", r"pypi\.org"),
    "npm": RegisteredSite("Npm", "npm", r"npmjs\.(com|org)"),
    "x": RegisteredSite("X", "oembed", r"(mobile\.)?(x|twitter)\.com"),
    "youtube": RegisteredSite("YouTube", "oembed", r"((m|music)\.)?youtube\.com|youtu\.be"),
    "wayback": RegisteredSite("Wayback", "wayback", r"web\.archive\.org"),
}
