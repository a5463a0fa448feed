"""A paper's abstract from PubMed, through NCBI's E-utilities."""

import re
from functools import partial
from html import escape
from urllib.parse import SplitResult
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from internet_search.core.dates import iso_day
from internet_search.core.wire import Request
from internet_search.sites.base import Ask, Route, Site, ThreadRoute
from internet_search.sites.jats import inner_html, plain
from internet_search.sites.replies import RETRACTED, byline, check_status, joined, missing, unreadable
from internet_search.sites.thread import Post, Thread

_MAX_DEPTH = 100


class EUtilities(Site):
    """PubMed and PMC share one limit, of three requests a second."""

    api_name = "NCBI's E-utilities"

    def seconds_apart(self, request: Request) -> float:
        return 1 / 3

    def _fetch(self, ask: Ask, database: str, number: str, root_tag: str) -> Element:
        params = {"db": database, "id": number, "retmode": "xml", "tool": "internet-search"}
        if email := re.search(r"[\w.+-]+@[\w.-]+", self.contact or ""):
            params["email"] = email[0]
        reply = ask(self._request("eutils.ncbi.nlm.nih.gov", "/entrez/eutils/efetch.fcgi", params))
        check_status(reply, "article")
        try:
            root = ElementTree.fromstring(reply.body)
        except (ElementTree.ParseError, ValueError, LookupError):
            raise unreadable() from None
        if root.tag != root_tag or root.find("/".join("*" * _MAX_DEPTH)) is not None:
            raise unreadable()
        return root


class PubMed(EUtilities):
    def route(self, url: SplitResult) -> Route | None:
        path = re.fullmatch(r"(?:/pubmed)?/0*([0-9]{1,10})/?", url.path)
        return ThreadRoute((path[1],), partial(self._read, path[1])) if path else None

    def _read(self, number: str, ask: Ask) -> Thread:
        record = self._fetch(ask, "pubmed", number, "PubmedArticleSet")
        # A chapter of a book has the same parts as an article.
        article = next(iter(record.findall("*/MedlineCitation/Article") or record.findall("*/BookDocument")), None)
        if article is None:
            raise missing("article")
        titles = (plain(article.find(path)) for path in ("ArticleTitle", "VernacularTitle", "Book/BookTitle"))
        ids = {each.get("IdType"): plain(each) for each in record.iterfind("*/PubmedData/ArticleIdList/ArticleId")}
        kinds = [plain(each) for each in article.iter("PublicationType")]
        authors = [_name(each) for each in article.iterfind("AuthorList/Author")]
        dates = [*article.iterfind("ArticleDate"), *article.iterfind("ContributionDate"), *article.iter("PubDate")]
        date = next(filter(None, map(date_in, dates)), "")
        details = joined(
            byline(authors),
            plain(article.find("Journal/Title")) or plain(article.find("Book/BookTitle")),
            date,
            ", ".join(kind for kind in kinds if kind != "Journal Article"),
            f"https://doi.org/{ids['doi']}" if ids.get("doi") else "",
            f"full text: https://pmc.ncbi.nlm.nih.gov/articles/{ids['pmc']}/" if ids.get("pmc") else "",
        )
        abstract = "".join(map(_paragraph, article.iterfind("Abstract/AbstractText")))
        warnings = [RETRACTED] * ("Retracted Publication" in kinds) + ["PubMed has no abstract of this."] * (
            not abstract
        )
        url = f"https://pubmed.ncbi.nlm.nih.gov/{number}/"
        return Thread(
            url=url,
            title=next(filter(None, titles), f"PubMed {number}"),
            author=byline(authors) or None,
            published=iso_day(date),
            posts=(Post(details=details), Post(heading=abstract and "Abstract", body=abstract, is_html=True)),
            credit=f"Source: {url} through NCBI's E-utilities. {plain(article.find('Abstract/CopyrightInformation'))}",
            warnings=tuple(warnings),
        )


def date_in(element: Element) -> str:
    """The day in ISO 8601, or else as much of the date as is given."""
    parts = {child.tag.lower(): plain(child).strip() for child in element}
    written = "-".join(filter(None, map(parts.get, ("year", "month", "day"))))
    return iso_day(written) or written or parts.get("medlinedate", "")


def _name(author: Element) -> str:
    return " ".join(filter(None, (plain(author.find(part)) for part in ("ForeName", "LastName", "CollectiveName"))))


def _paragraph(text: Element) -> str:
    label = text.get("Label")
    return f"<p>{f'<b>{escape(label)}:</b> ' if label else ''}{inner_html(text)}</p>"
