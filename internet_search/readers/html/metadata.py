"""What a page declares about itself, in its meta tags, JSON-LD and marked-up bylines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import turbohtml

from internet_search.core.text import one_line
from internet_search.readers.html.json_ld import Entity, read_entities, text_of, type_of
from internet_search.readers.html.published import published_day

MAX_FIELD_CHARS = 200

_MAX_DESCRIPTION_CHARS = 500
_WORK_TYPE = re.compile("article|posting|report|recipe|review|question|webpage|video|book", re.IGNORECASE)
_AUTHOR_TAGS = ("author", "citation_author", "article:author", "dc.creator", "dcterms.creator", "parsely-author")
_AUTHOR_MARKS = (
    "[itemprop~=author] [itemprop~=name], meta[itemprop~=author], a[rel~=author], .p-author, .author-name, "
    ".byline .author"
)
_BY = re.compile("^(?:written |posted )?by:? ", re.IGNORECASE)
_LANGUAGE = re.compile(r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|\d{3}))?\b", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class Metadata:
    title: str
    description: str
    author: str | None
    published: str | None
    language: str | None
    # Words that hint at the kind of page: its declared types and its generator.
    kind: str
    entities: list[Entity]


def read_metadata(tree: turbohtml.Document, url: str) -> Metadata:
    tags = _meta_tags(tree)
    entities = read_entities(tree)
    works = sorted((e for e in entities if _WORK_TYPE.search(type_of(e))), key=lambda e: "WebPage" in type_of(e))
    title = tree.select_one("title:not(svg title)")
    titles = (title.text if title else "", tags.get("og:title", ""), *(text_of(work.get("headline")) for work in works))
    languages = (tree.root.attr("lang") if tree.root else "", tags.get("content-language"), tags.get("og:locale"))
    kinds = (*dict.fromkeys(map(type_of, entities)), tags.get("og:type", ""), tags.get("generator", ""))
    return Metadata(
        title=next(filter(None, map(short_line, titles)), ""),
        description=short_line(tags.get("og:description") or tags.get("description", ""), _MAX_DESCRIPTION_CHARS),
        author=next(filter(_is_name, map(_byline, _authors(tree, tags, works, entities))), None),
        published=published_day(tree, url, short_line(" ".join(titles[:2]), 500), tags, entities),
        language=next(filter(None, map(_language_tag, languages)), None),
        kind=short_line(" ".join(kinds)),
        entities=entities,
    )


def short_line(text: str, limit: int = MAX_FIELD_CHARS) -> str:
    return one_line(text.lstrip()[: 20 * limit], limit)


def _meta_tags(tree: turbohtml.Document) -> dict[str, str]:
    tags: dict[str, str] = {}
    for meta in tree.iter_elements("meta"):
        name = meta.attr("property") or meta.attr("name") or meta.attr("http-equiv")
        # In the body, an item's property may be that of a review or a teaser.
        if not name and meta.closest("head"):
            name = meta.attr("itemprop")
        if name and (content := meta.attr("content")):
            tags.setdefault(name.strip().lower(), content)
    return tags


def _authors(
    tree: turbohtml.Document, tags: dict[str, str], works: list[Entity], entities: list[Entity]
) -> Iterator[str]:
    named = {text_of(entity["@id"]): entity.get("name") for entity in entities if "@id" in entity}
    for work in works:
        credit = work.get("author")
        names = (
            text_of(author.get("name") or named.get(text_of(author.get("@id"))) if isinstance(author, dict) else author)
            for author in (credit if isinstance(credit, list) else [credit])
        )
        yield ", ".join(dict.fromkeys(filter(None, names)))
    yield from (tags[name] for name in _AUTHOR_TAGS if name in tags)
    if mark := tree.select_one(_AUTHOR_MARKS):
        yield mark.attr("content") or mark.text


def _byline(text: str) -> str:
    return _BY.sub("", short_line(text))


def _is_name(text: str) -> bool:
    return any(map(str.isalpha, text)) and "://" not in text


def _language_tag(text: str | None) -> str | None:
    found = _LANGUAGE.match((text or "").strip())
    if not found:
        return None
    language, script, region = found.groups("")
    return "-".join(filter(None, (language.lower(), script.title(), region.upper())))
