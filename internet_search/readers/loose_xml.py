"""Parses the XML of feeds and sitemaps in linear time, also when it is ill-formed or cut short, as it often is.

A strict parser stops at the first bare `&`, and an HTML parser knows neither CDATA nor empty elements.
Entities that a document declares for itself are never expanded.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html.entities import html5

_MAX_DEPTH = 40
_LITERAL = r"<!\[CDATA\[(?P<cdata>.*?)(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)"
_TOKEN = re.compile(
    rf"""{_LITERAL}|<(?P<closes>/)?(?P<name>[^\W\d][\w.:-]*+)(?P<rest>(?:[^<>"']++|"[^<"]*+"|'[^<']*+'|["'])*+)>""",
    re.DOTALL,
)
_LITERAL_OR_REFERENCE = re.compile(
    rf"{_LITERAL}|&(?:#0*+\d{{1,7}}|#[xX]0*+[\da-fA-F]{{1,6}}|(?P<entity>\w++));", re.DOTALL
)
_ATTRIBUTE = re.compile(r"""(?<![\w.:-])([\w.:-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"']++))""")
# The prefixes by which this package knows a namespace, whichever prefix a document gives it.
_PREFIXES = {
    "w3.org/2005/atom": "",
    "purl.org/atom/ns": "",
    "purl.org/rss/1.0": "",
    "backend.userland.com/rss2": "",
    "sitemaps.org/schemas/sitemap/0.9": "",
    "purl.org/dc/elements/1.1": "dc:",
    "purl.org/dc/terms": "dc:",
    "purl.org/rss/1.0/modules/content": "content:",
    "search.yahoo.com/mrss": "media:",
    "itunes.com/dtds/podcast-1.0.dtd": "itunes:",
    "google.com/schemas/sitemap-news/0.9": "news:",
    "w3.org/1999/02/22-rdf-syntax-ns": "rdf:",
}


@dataclass(slots=True)
class XmlElement:
    """Names of elements and attributes are in lower case."""

    name: str
    attributes: dict[str, str]
    document: str = field(repr=False)
    start: int
    end: int
    children: list["XmlElement"] = field(default_factory=list)

    @property
    def markup(self) -> str:
        """The content as it is written."""
        return self.document[self.start : self.end]

    @property
    def text(self) -> str:
        """The content with CDATA and character references resolved. The tags of any children stay in it."""
        return unescaped(self.markup).strip()

    def all(self, *names: str) -> Iterator["XmlElement"]:
        """The children that have one of the names, ordered as the names are."""
        return (child for name in names for child in self.children if child.name == name)

    def first(self, *names: str) -> "XmlElement | None":
        """Like `all`, but only the first that is not empty."""
        return next((child for child in self.all(*names) if child.text), None)

    def text_of(self, *names: str) -> str:
        child = self.first(*names)
        return child.text if child else ""

    def descendants(self, *names: str) -> Iterator["XmlElement"]:
        for child in self.children:
            if child.name in names:
                yield child
            if child.children:
                yield from child.descendants(*names)


def parse_xml(text: str) -> XmlElement:
    """Returns a nameless element that holds the root. An end tag also closes any unclosed elements inside it."""
    top = XmlElement("", {}, text, 0, len(text))
    open_elements, open_names = [top], [""]
    prefixes: dict[str, str] = {}
    for token in _TOKEN.finditer(text):
        name, rest = (token["name"] or "").lower(), token["rest"]
        if name and not token["closes"]:
            attributes = _attributes(rest, prefixes) if "=" in rest else {}
            prefix, _, local_name = name.rpartition(":")
            known_name = prefixes[prefix] + local_name if prefix in prefixes else name
            element = XmlElement(known_name, attributes, text, token.end(), token.end())
            open_elements[-1].children.append(element)
            if not rest.endswith("/") and len(open_names) < _MAX_DEPTH:
                element.end = len(text)
                open_elements.append(element)
                open_names.append(name)
        elif name and name in open_names:
            closed = ""
            while closed != name:
                open_elements.pop().end = token.start()
                closed = open_names.pop()
    return top


def unescaped(markup: str) -> str:
    return _LITERAL_OR_REFERENCE.sub(_resolved, markup) if "&" in markup or "<!" in markup else markup


def as_html(xhtml: str) -> str:
    """Rewrites what an HTML parser would misread in XHTML: CDATA, and empty elements such as `<script/>`."""
    return _TOKEN.sub(_html_token, xhtml)


def _html_token(token: re.Match[str]) -> str:
    if not token["name"]:
        return html.escape(token["cdata"] or "")
    is_empty = token["rest"].endswith("/") and token["name"].lower() != "br"
    return f"{token[0][:-2]}></{token['name']}>" if is_empty else token[0]


def _resolved(found: re.Match[str]) -> str:
    if found["entity"]:
        return html5.get(f"{found['entity']};", found[0])
    return html.unescape(re.sub(r"(?<=[#xX])0+(?=\w)", "", found[0])) if found[0][0] == "&" else found["cdata"] or ""


def _attributes(written: str, prefixes: dict[str, str]) -> dict[str, str]:
    """Also adds the namespace prefixes that the tag declares to `prefixes`."""
    attributes = {name.lower(): unescaped("".join(value)) for name, *value in _ATTRIBUTE.findall(written)}
    for name, value in attributes.items():
        if name.startswith("xmlns:"):
            namespace = value.lower().partition("://")[2].removeprefix("www.").rstrip("/#")
            if namespace in _PREFIXES:
                prefixes[name.removeprefix("xmlns:")] = _PREFIXES[namespace]
    return attributes
