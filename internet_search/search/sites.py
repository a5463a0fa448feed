"""Filters on a result's URL, from arguments and from `site:` and `filetype:`. Engines get them, and we enforce them."""

import re
from dataclasses import dataclass
from typing import NamedTuple, Self
from urllib.parse import unquote, urlsplit

from internet_search.config.search_arguments import SearchRequest
from internet_search.core.urls import host_name, host_of, is_within
from internet_search.engines.base import EngineQuery

# After a space only a name with a dot is a host, so that "World Heritage Site: Petra" stays prose.
_OPERATOR = re.compile(
    r"""(?:\bOR\s+)?(?<![^\s(])(-|(?-i:NOT)\s+|)site:(?:\s(?=[^\s.]*\.[^\W\d]{2}))?"""
    r"""["']?(?:https?://)?([^\s/()"']+)([^\s()"']*)["']?""",
    re.I,
)
FILE_TYPE_OPERATOR = re.compile(r"(?<![^\s(])(-?)filetype:\.?([a-z0-9]+)(?![^\s)])", re.I)
# Engines take each of these for the other.
_SAME_TYPES = {"docx": "doc", "xlsx": "xls", "pptx": "ppt", "htm": "html", "php": "html", "aspx": "html"}


class Site(NamedTuple):
    host: str
    path: str = ""

    def covers(self, url: str) -> bool:
        return is_within(host_of(url), self.host) and f"{unquote(urlsplit(url).path)}/".lower().startswith(self.path)


@dataclass(frozen=True)
class SiteFilter:
    # A result must be on one site of each group: that of the argument, and that of the operators.
    required: tuple[tuple[Site, ...], ...] = ()
    excluded: tuple[Site, ...] = ()
    file_types: frozenset[str] = frozenset()
    excluded_file_types: frozenset[str] = frozenset()

    @classmethod
    def of(cls, request: SearchRequest) -> Self:
        wanted, unwanted = list[Site](), list[Site]()
        for negation, names, path in _OPERATOR.findall(request.query):
            for host in filter(None, (host_name(name.partition(":")[0]) for name in re.split("[,;]", names))):
                (unwanted if negation else wanted).append(Site(host, unquote(re.split(r"[*?#]", path)[0]).lower()))
        groups = (tuple(map(Site, request.include_domains)), tuple(wanted))
        # In the other search types a result's URL is a page about the thing, and not the file.
        types = FILE_TYPE_OPERATOR.findall(request.query.lower()) if request.search_type == "text" else []
        return cls(
            tuple(filter(None, groups)),
            (*map(Site, request.exclude_domains), *unwanted),
            frozenset(_SAME_TYPES.get(name, name) for negation, name in types if not negation),
            frozenset(_SAME_TYPES.get(name, name) for negation, name in types if negation),
        )

    def __bool__(self) -> bool:
        return bool(self.required or self.excluded or self.file_types or self.excluded_file_types)

    def allows(self, url: str) -> bool:
        is_excluded = any(site.covers(url) for site in self.excluded)
        return not is_excluded and all(any(site.covers(url) for site in group) for group in self.required)

    def allows_type(self, url: str) -> bool:
        types = _file_types_of(url)
        return not types & self.excluded_file_types and (not self.file_types or bool(types & self.file_types))


def _file_types_of(url: str) -> set[str]:
    """The path's ending or, without one, what else may name a type: `/pdf/1706.03762`, `get.php?file=fees.pdf`."""
    parts = urlsplit(unquote(url).lower())
    ending = re.search(r"\.([a-z][a-z0-9]{0,7})(?:;[^/]*)?$", parts.path)
    names = [ending[1]] if ending else ["html", *re.findall(r"[/.](\w+)(?=/)", parts.path), parts.path.split("/")[-1]]
    names += re.findall(r"(?:\.|(?:format|type)=)(\w+)(?=&|$)", parts.query)
    return {_SAME_TYPES.get(name, name) for name in names}


def without_site_operators(query: str) -> str:
    return " ".join(re.sub(r"\(\s+\)", " ", _OPERATOR.sub(" ", query)).split())


def with_site_operators_of(question: str, query: str) -> str:
    """A query that names sites of its own is left as it is."""
    if _OPERATOR.search(query):
        return query
    return " ".join([query, *(operator[0] for operator in _OPERATOR.finditer(question))])


def query_for(request: SearchRequest, sites: SiteFilter) -> EngineQuery:
    included = " OR ".join(f"site:{host}" for host in request.include_domains)
    operators = [f"({included})" if len(request.include_domains) > 1 else included]
    operators += [f"-site:{host}" for host in request.exclude_domains]
    return EngineQuery(
        text=request.query,
        words=without_site_operators(request.query),
        operators=" ".join(operators).strip(),
        include_domains=tuple(site.host for site in sites.required[0]) if sites.required else (),
        exclude_domains=tuple(site.host for site in sites.excluded if not site.path.strip("/")),
        search_type=request.search_type,
        region=request.region,
        time_filter=request.time_filter,
        safesearch=request.safesearch,
        # Filtering and fusing renumber the results, so both start from the top.
        skip=0 if sites or request.merge else request.offset,
        depth=request.offset + request.max_results,
    )
