"""Rebuilds an article, a product or a recipe from the JSON-LD that a page offers to search engines."""

import re
from collections.abc import Iterator
from dataclasses import replace
from html import escape

from internet_search.core.document import Source
from internet_search.readers.html.json_ld import Entity, objects_in, text_of, type_of
from internet_search.readers.html.page import HtmlPage, open_page

_DESCRIBED_TYPES = re.compile("Product|Recipe|JobPosting|Event|HowTo|Course|SoftwareApplication")
_MARKUP = re.compile(r"</?(?:p|br|div|li|h\d|b|strong|em|a)\b[^<>]*>", re.IGNORECASE)


def page_from_json_ld(page: HtmlPage) -> HtmlPage | None:
    markup = max(("".join(_sections(entity)) for entity in page.metadata.entities), key=len, default="")
    return _rebuilt(page, markup) if markup else None


def page_from_description(page: HtmlPage) -> HtmlPage:
    return _rebuilt(page, f"<p>{escape(page.metadata.description)}</p>")


def _rebuilt(page: HtmlPage, markup: str) -> HtmlPage:
    rebuilt = open_page(Source(page.url, markup.encode("utf-8", "replace"), charset="utf-8"))
    return replace(rebuilt, base_url=page.base_url, metadata=page.metadata)


def _sections(entity: Entity) -> Iterator[str]:
    is_described = _DESCRIBED_TYPES.search(type_of(entity))
    body = text_of(entity.get("articleBody") or entity.get("description" if is_described else "text"))
    facts = _facts(entity) if is_described else []
    if not body.strip() and not facts:
        return
    yield f"<h1>{escape(text_of(entity.get('headline') or entity.get('name')))}</h1>"
    yield body if _MARKUP.search(body) else "".join(f"<p>{escape(line)}</p>" for line in body.splitlines())
    yield _list("ul", facts)
    yield _list("ul", _texts(entity.get("recipeIngredient")))
    yield _list("ol", _texts(entity.get("recipeInstructions") or entity.get("step")))


def _facts(entity: Entity) -> list[str]:
    facts = {"Brand": ", ".join(_texts(entity.get("brand"))), "SKU": text_of(entity.get("sku"))}
    for offer in objects_in(entity.get("offers"))[:1]:
        if price := text_of(offer.get("price", offer.get("lowPrice"))):
            facts["Price"] = f"{price} {text_of(offer.get('priceCurrency'))}"
        facts["Availability"] = text_of(offer.get("availability")).rpartition("/")[2]
    for rating in objects_in(entity.get("aggregateRating"))[:1]:
        facts["Rating"] = text_of(rating.get("ratingValue"))
    return [f"{name}: {value}" for name, value in facts.items() if value]


def _texts(value: object) -> list[str]:
    items = value if isinstance(value, list) else [value]
    texts = (text_of(item.get("text") or item.get("name") if isinstance(item, dict) else item) for item in items)
    return list(filter(None, texts))


def _list(tag: str, items: list[str]) -> str:
    return f"<{tag}>{''.join(f'<li>{escape(item)}</li>' for item in items)}</{tag}>"
