"""The day on which a page was published. The date of a comment, a teaser or an event is never given for it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, takewhile
from urllib.parse import urlsplit

from turbohtml import Document, Element, Node, Text

from internet_search.core.dates import iso_day
from internet_search.readers.html.json_ld import Entity, objects_in, text_of, type_of
from internet_search.readers.html.markup.siblings import element_after, element_before

_PUBLISHED_TAGS = (
    *("article:published_time", "datepublished", "citation_publication_date", "citation_date", "dc.date.issued"),
    *("dcterms.issued", "dcterms.created", "pubdate", "publishdate", "parsely-pub-date"),
)
# Sites also put the day of the last change in these.
_VAGUE_TAGS = ("dc.date", "date")
_TEXT_TYPE = re.compile("article|posting|report|recipe|question", re.IGNORECASE)
_MARKS = "time, [itemprop~=datePublished], .dt-published"
_DECLARED = "[itemprop~=datePublished], [itemprop~=dateCreated], [pubdate], .published, .dt-published"
_ELSEWHERE = (
    "aside:not(article > aside), nav, dialog, [role=complementary], [role=navigation], [role=contentinfo], "
    "[role=banner], body > header, body > footer, table"
)
_ELSEWHERE_NAME = re.compile(
    r"comment|related|(?<![a-z-])sidebar|teaser|recent|popular|latest|(?<!p)review|repl(?:y|ies)|answer|event(?!u)|tweet",
    re.IGNORECASE,
)
_PUBLISHED = re.compile(r"publi[sceé]|posted|veröffentlicht|发布|發布|公開|投稿", re.IGNORECASE)
_NOT_PUBLISHED = re.compile(
    r"updat|modif|edited|revi[es]|aktualis|geändert|a[ct]+ualiza|mis à jour|更新"
    r"|\b(?:starts?|ends?|when|until|deadline|expires|due|opens|closes|effective|valid|join)\b",
    re.IGNORECASE,
)
_DATED_PATH = re.compile(r"/(\d{4}/\d\d?/\d\d?(?=/[^/])|\d{4}-\d\d-\d\d(?=[-+][^\W\d]))")
_MAX_MARKS = 30
_MAX_WRAPPERS = 40
# How much text may lie between the headline and its date, and how much a byline has beside the date.
_NEARBY_CHARS, _BYLINE_CHARS = 500, 60


def published_day(tree: Document, url: str, title: str, tags: Mapping[str, str], entities: list[Entity]) -> str | None:
    days = map(iso_day, _declarations(tree, url, title, tags, entities))
    # Programs write the start of Unix time for a date that was never set, and Thai sites years past 2500.
    return next((day for day in days if day and day < "2100" and day not in ("1970-01-01", "1969-12-31")), None)


def _declarations(
    tree: Document, url: str, title: str, tags: Mapping[str, str], entities: list[Entity]
) -> Iterator[str]:
    """The surest first."""
    dated = [entity for entity in entities if _date_of(entity)]
    paths = {_path(url), _path(tags.get("og:url") or url)}
    texts = [entity for entity in dated if _TEXT_TYPE.search(type_of(entity))]
    yield from (_date_of(entity) for entity in texts if _is_this_page(entity, paths, title))
    yield from (tags[name] for name in _PUBLISHED_TAGS if name in tags)
    yield from (_date_of(entity) for entity in dated if type_of(entity).endswith("Page"))
    if len(set(map(_date_of, texts))) == 1 and not _addresses(texts[0]):
        yield _date_of(texts[0])
    yield from (_date_of(entity) for entity in dated if _is_this_page(entity, paths, title) and _is_a_work(entity))
    yield from _marked_dates(tree, paths)
    yield from (tags[name] for name in _VAGUE_TAGS if name in tags)
    yield from _DATED_PATH.findall(f"/{_path(url)}")


def _date_of(entity: Entity) -> str:
    return text_of(entity.get("datePublished") or entity.get("dateCreated"))


def _is_a_work(entity: Entity) -> bool:
    return "Video" in type_of(entity) or ("Review" in type_of(entity) and "headline" in entity)


def _is_this_page(entity: Entity, paths: set[str], title: str) -> bool:
    name = " ".join(text_of(entity.get("headline") or entity.get("name")).split())
    return not paths.isdisjoint(_addresses(entity)) or (bool(name) and name.casefold()[:40] in title.casefold())


def _addresses(entity: Entity) -> set[str]:
    page = entity.get("mainEntityOfPage")
    written = (entity.get("url"), page, *(each.get("@id") for each in objects_in(page)))
    return {_path(each) for each in written if isinstance(each, str) and each}


def _path(url: str) -> str:
    try:
        return urlsplit(url).path.strip("/")
    except ValueError:
        return url


def _marked_dates(tree: Document, paths: set[str]) -> Iterator[str]:
    marks = tree.select(_MARKS)[:_MAX_MARKS]
    if not marks:
        return
    places = ("article h1", "main h1", "h1:not(:has(a, img))", "h1", "article:only-of-type", "main", "body")
    headline = next(filter(None, map(tree.select_one, places)), marks[0])
    around: set[Node] = {headline, *headline.ancestors}
    own = [mark for mark in marks if not _belongs_elsewhere(mark, around, paths)]
    yield from (_value(mark) for mark in own if mark.matches(_DECLARED))
    nearby = _nearby(headline) if own else set()
    labels = {mark: label for mark in own if (label := _label(mark)) is not None and not _NOT_PUBLISHED.search(label)}
    for mark, label in labels.items():
        if mark in nearby or (
            (_PUBLISHED.search(label) or mark.closest("article footer")) and mark.closest("article, main")
        ):
            yield _value(mark)


def _value(mark: Element) -> str:
    return mark.attr("datetime") or mark.attr("content") or mark.text


def _belongs_elsewhere(mark: Element, around_headline: set[Node], paths: set[str]) -> bool:
    """Whether the date lies in a box, apart from the headline, that is about something else."""
    for box in islice(takewhile(lambda outer: outer not in around_headline, mark.ancestors), _MAX_WRAPPERS):
        if not isinstance(box, Element):
            break
        # An article's classes name its categories, which may be any words.
        names = "" if "category-" in (box.attr("class") or "") else f"{box.attr('class')} {box.attr('id')}"
        if box.matches(_ELSEWHERE) or _ELSEWHERE_NAME.search(f"{names} {box.attr('itemtype')}") or _is_one_of_many(box):
            return True
        if box.tag == "a" and _path(box.attr("href") or "") not in {*paths, ""} and len(box.text) > 2 * len(mark.text):
            return True
        if box.tag == "article" and any(type(outer) is Element and outer.tag == "article" for outer in around_headline):
            return True
    return False


def _is_one_of_many(box: Element) -> bool:
    """A card in a list, or a post in a thread. A byline's "published" and "updated" are alike too, but short."""
    if len(box.text.strip()) < _BYLINE_CHARS and not box.select_one("h2, h3, h4, a ~ time, time ~ a"):
        return False
    kind = (box.tag, (box.attr("class") or "").partition(" ")[0])
    others = filter(None, (element_before(box), element_after(box)))
    return any(
        (each.tag, (each.attr("class") or "").partition(" ")[0]) == kind and each.select_one(_MARKS) for each in others
    )


def _nearby(headline: Element) -> set[Node]:
    """What closely follows the headline, and what stands just above it in its own box."""
    if headline.tag != "h1":
        return _first(headline.descendants)
    box = headline.closest("header, article, main") or headline.parent or headline
    above = _first(box.descendants)
    return _first(headline.following) | (above if headline in above else set())


def _first(nodes: Iterable[Node]) -> set[Node]:
    found, length = set(), 0
    for node in islice(nodes, 4 * _NEARBY_CHARS):
        found.add(node)
        if type(node) is Text and not (type(node.parent) is Element and node.parent.tag in ("script", "style")):
            length += len(node.data.strip())
            if length > _NEARBY_CHARS:
                break
    return found


def _label(mark: Element) -> str | None:
    """The words before a date and the names on it, or None if it stands in a sentence."""
    before, after = mark.previous_sibling, mark.next_sibling
    if type(before) is Text and before.data.isspace():
        before = before.previous_sibling
    words = before.text.strip() if before is not None and (type(before) is Text or len(before.text) < 20) else ""
    rest = after.data.strip() if type(after) is Text else ""
    is_sentence = len(words + rest) > _BYLINE_CHARS or (len(words.split()) > 2 and rest.endswith("."))
    if is_sentence and not _PUBLISHED.search(words[-30:]):
        return None
    parent = mark.parent.attr("class") if isinstance(mark.parent, Element) else ""
    return f"{words[-30:]} {mark.text[:20]} {mark.attr('class')} {mark.attr('itemprop')} {parent}"
