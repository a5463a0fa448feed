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
    yield _list("ol", list(_steps(entity.get("recipeInstructions") or entity.get("step"))))


def _facts(entity: Entity) -> list[str]:
    facts = [("Brand", ", ".join(_texts(entity.get("brand")))), ("SKU", text_of(entity.get("sku")))]
    for offer in objects_in(entity.get("offers")):
        availability = text_of(offer.get("availability")).rpartition("/")[2]
        facts += [("Offer", text_of(offer.get("name"))), ("Price", _price(offer)), ("Availability", availability)]
    for rating in objects_in(entity.get("aggregateRating"))[:1]:
        if value := text_of(rating.get("ratingValue")):
            facts.append(("Rating", " of ".join(filter(None, (value, text_of(rating.get("bestRating")))))))
    return [f"{name}: {value}" for name, value in facts if value]


def _price(offer: Entity) -> str:
    price, low, high = (text_of(offer.get(key)) for key in ("price", "lowPrice", "highPrice"))
    if low and not price:
        price = " to ".join(dict.fromkeys((low, high))) if high else f"from {low}"
    return price and f"{price} {text_of(offer.get('priceCurrency'))}"


def _steps(value: object) -> Iterator[str]:
    """Steps may be grouped in sections, each under its name."""
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, dict) and (steps := _texts(item.get("itemListElement"))):
            yield ": ".join([*_texts(item), steps[0]])
            yield from steps[1:]
        else:
            yield from _texts(item)


def _texts(value: object) -> list[str]:
    items = value if isinstance(value, list) else [value]
    texts = (text_of(item.get("text") or item.get("name") if isinstance(item, dict) else item) for item in items)
    return list(filter(None, texts))


def _list(tag: str, items: list[str]) -> str:
    return f"<{tag}>{''.join(f'<li>{escape(item)}</li>' for item in items)}</{tag}>"
