"""Small sites for the tests of `research`."""

import json
import zlib

from tests.standins.web import Answer, plain

QUESTION = "How long are refunds of parcels delayed?"
ANSWER = "Refunds of parcels are delayed by eleven working days, counted from their arrival at the depot."


def filler(topic):
    """A paragraph that answers nothing, with a word that no other topic's has."""
    word = "".join(chr(ord("k") + int(digit)) for digit in str(zlib.crc32(topic.encode())))
    return f"This text stands in for writing on {word}, which nobody asks about, and it goes on for a little while."


def page(title, *paragraphs, links=(), menu=()):
    """`links` and `menu` are pairs of a text and an address."""
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs or [filler(title)])
    return Answer(
        f"<html><head><title>{title}</title></head><body><nav>{_list(menu)}</nav>"
        f"<main><h1>{title}</h1>{body}{_list(links)}</main></body></html>"
    )


def sitemap(urls, kind="urlset"):
    entry = "url" if kind == "urlset" else "sitemap"
    entries = "".join(f"<{entry}><loc>{url}</loc></{entry}>" for url in urls)
    opening = f'<?xml version="1.0"?><{kind} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'
    return Answer(f"{opening}{entries}</{kind}>", content_type="application/xml")


def robots(*lines):
    return plain("\n".join(["User-agent: *", *lines]))


def paths(site):
    return [seen.path for seen in site.seen]


def dull_pages(site, count, folder="/docs/"):
    links = [
        (f"Topic {number}", f"{folder}topic-{chr(97 + number % 26)}{'x' * (number // 26)}") for number in range(count)
    ]
    for text, path in links:
        site.serve(path, page(text))
    return links


def texts(response):
    return [passage.text for source in response.sources for passage in source.passages]


def has_the_answer(response):
    return any(ANSWER in text for text in texts(response))


def size(response):
    return len(json.dumps(response.to_dict(), ensure_ascii=False))


def _list(links):
    return "<ul>" + "".join(f'<li><a href="{url}">{text}</a></li>' for text, url in links) + "</ul>"
