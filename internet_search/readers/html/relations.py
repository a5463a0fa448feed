"""What a page declares about itself and its site: its canonical URL, translations, sitemap and search index."""

import re
from collections.abc import Iterator

import turbohtml

from internet_search.core.document import Link, Relation

# A generator's script lies at a fixed place under the root of the manual, as its search index does.
_SEARCH_INDEXES = (
    (r"_static/(?:documentation_options|doctools)\.js", "searchindex.js"),  # Sphinx
    (r"search/main\.js|js/theme_extra\.js|assets/javascripts/bundle\.[\w.]+", "search/search_index.json"),  # MkDocs
    (r"book(?:-[0-9a-f]{8})?\.js", "searchindex.js"),  # mdBook
)
_SCRIPTS = [(re.compile(rf"(.*/|)(?:{script})(?:\?.*)?"), index) for script, index in _SEARCH_INDEXES]
# mdBook may put a digest in the name.
_NAMED_INDEX = re.compile(r"""path_to_searchindex_js\s*=\s*["']([^"']{1,500})""")
_MAX_SOURCE_CHARS = 500


def declared_links(tree: turbohtml.Document) -> Iterator[Link]:
    for element in tree.select("link[rel][href], a[hreflang][href][rel~=alternate i]"):
        kinds, url = (element.attr("rel") or "").lower().split(), element.attr("href") or ""
        if "alternate" in kinds and (language := element.attr("hreflang")):
            yield Link(language, url, relation=Relation.TRANSLATION)
        yield from (Link("", url, relation=kind) for kind in (Relation.CANONICAL, Relation.SITEMAP) if kind in kinds)
    if index := _search_index(tree):
        yield Link("", index, relation=Relation.SEARCH_INDEX)


def _search_index(tree: turbohtml.Document) -> str | None:
    usual = None
    for script in tree.iter_elements("script"):
        source = script.attr("src") or ""
        if named := _NAMED_INDEX.search(script.text):
            return named[1]
        if not usual and len(source) < _MAX_SOURCE_CHARS:
            usual = next((root[1] + index for name, index in _SCRIPTS if (root := name.fullmatch(source))), None)
    return usual
