"""An article from PubMed Central, with its sections, tables and references."""

import re
from functools import partial
from urllib.parse import SplitResult
from xml.etree.ElementTree import Element

from internet_search.core.dates import iso_day
from internet_search.sites.base import Ask, Route, ThreadRoute
from internet_search.sites.jats import inner_html, plain
from internet_search.sites.pubmed import EUtilities, date_in
from internet_search.sites.replies import RETRACTED, byline, joined, missing, unreadable
from internet_search.sites.thread import Post, Thread

_PATH = re.compile(r"(?:/pmc)?/articles/(?:PMC)?0*([0-9]{1,10})(?:/pdf(?:/[^/]*)?)?/?", re.IGNORECASE)
_NO_BODY = "This is only the abstract, since the API does not give this article's text. Its publisher may forbid that."


class PMC(EUtilities):
    def route(self, url: SplitResult) -> Route | None:
        path = _PATH.fullmatch(url.path)
        return ThreadRoute((path[1],), partial(self._read, path[1])) if path else None

    def _read(self, number: str, ask: Ask) -> Thread:
        article = self._fetch(ask, "pmc", number, "pmc-articleset").find("article")
        if article is None:
            raise missing("article")
        about = article.find("front/article-meta")
        if about is None or not (title := plain(about.find("title-group/article-title"))):
            raise unreadable()
        authors = byline([_name(each) for each in about.iterfind("contrib-group/contrib[@contrib-type='author']")])
        dates = [date_in(each) for each in about.iterfind("pub-date") if each.get("pub-type") != "pmc-release"]
        day = min(filter(None, map(iso_day, dates)), default=None)
        doi = plain(about.find("article-id[@pub-id-type='doi']"))
        details = joined(
            authors,
            plain(article.find("front/journal-meta//journal-title")),
            day or "".join(dates[:1]),
            doi and f"https://doi.org/{doi}",
        )
        abstracts = [_post(each, "Abstract") for each in about.iterfind("abstract")]
        body = [_post(each) for each in _parts(article.find("body"))]
        floats = [_post(each, "Tables and figures") for each in article.iterfind("floats-group")]
        back = [_post(each, "References" if each.tag == "ref-list" else "Notes") for each in article.iterfind("back/*")]
        is_retracted = about.find("related-article[@related-article-type='retraction-forward']") is not None
        url = f"https://pmc.ncbi.nlm.nih.gov/articles/PMC{number}/"
        rights = joined(
            *(plain(about.find(f"permissions/{path}")) for path in ("copyright-statement", "*/{*}license_ref"))
        )
        return Thread(
            url=url,
            title=joined(title, plain(about.find("title-group/subtitle"))),
            author=authors or None,
            published=day,
            posts=(Post(details=details), *abstracts, *body, *floats, *back),
            credit=f"Source: {url} through NCBI's E-utilities, without pictures, affiliations and reviews. {rights}",
            warnings=(*[RETRACTED] * is_retracted, *[_NO_BODY] * (not body)),
        )


def _parts(body: Element | None) -> list[Element]:
    """Each section, and each run of paragraphs outside the sections."""
    parts: list[Element] = []
    for child in () if body is None else body:
        if child.tag == "sec":
            parts.append(child)
        elif parts and parts[-1].tag != "sec":
            parts[-1].append(child)
        else:
            parts.append(Element("body"))
            parts[-1].append(child)
    return parts


def _post(part: Element, untitled: str = "Text") -> Post:
    heading = [each for each in part if each.tag in ("label", "title")]
    content = Element("body")
    content.text = part.text
    content.extend(each for each in part if each not in heading)
    return Post(
        heading=" ".join(map(plain, heading)).strip() or untitled,
        body=inner_html(content, level=3),
        is_html=True,
        fragments=tuple(filter(None, [part.get("id")])),
    )


def _name(author: Element) -> str:
    group = author.find("collab")
    if group is not None:
        return group.text or plain(group)
    return " ".join(filter(None, (plain(author.find(f".//{part}")) for part in ("given-names", "surname"))))
