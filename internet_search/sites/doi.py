"""A paper's abstract and open copy from OpenAlex, for a doi.org address whose publisher shows a bot wall."""

import re
from functools import partial
from html import escape
from urllib.parse import SplitResult, quote, unquote

from internet_search.core.loose_json import child, objects, string
from internet_search.core.openalex import WORK_FIELDS, abstract_of
from internet_search.core.urls import is_web_url
from internet_search.core.wire import Request
from internet_search.sites.base import Ask, Route, Site, ThreadRoute
from internet_search.sites.replies import RETRACTED, byline, check_status, date_of, joined, json_in, unreadable
from internet_search.sites.thread import Post, Thread


class DOI(Site):
    """A single work costs nothing from the daily quota, so the key is not sent."""

    api_name = "OpenAlex"
    is_only_for_walls = True

    def route(self, url: SplitResult) -> Route | None:
        doi = unquote(url.path).removeprefix("/")
        is_doi = re.fullmatch(r"10\.[0-9.]{4,20}/\S{1,300}", doi) and not {".", ".."} & set(doi.split("/"))
        return ThreadRoute((doi.lower(),), partial(self._read, quote(doi))) if is_doi else None

    def seconds_apart(self, request: Request) -> float:
        return 0.2

    def _read(self, doi: str, ask: Ask) -> Thread:
        fields = f"{WORK_FIELDS},best_oa_location,is_retracted"
        reply = ask(self._request("api.openalex.org", f"/works/doi:{doi}", {"select": fields}))
        check_status(reply, "work")
        work = json_in(reply, dict)
        if not (title := re.sub(r"</?(?:i|b|em|sub|scp)>|</sup>", "", string(work, "title")).replace("<sup>", "^")):
            raise unreadable()
        location, date = child(work, "best_oa_location"), date_of(work, "publication_date")
        authors = byline([string(child(each, "author"), "display_name") for each in objects(work, "authorships")])
        copies = (string(location, "pdf_url"), string(child(work, "open_access"), "oa_url"))
        copy, abstract = next(filter(is_web_url, copies), ""), abstract_of(work)
        details = joined(
            authors, string(child(location, "source"), "display_name"), date, copy and f"open copy: {copy}"
        )
        warning = (
            f"The publisher's page is behind a bot wall, so this is only OpenAlex's record of the paper"
            f"{'' if abstract else ', which has no abstract'}. "
            + (f"An open copy, which may be walled too, is at {copy}" if copy else "It knows of no open copy.")
        )
        return Thread(
            url=f"https://doi.org/{doi}",
            title=title,
            author=authors or None,
            published=date or None,
            posts=(Post(details=details), Post(heading=abstract and "Abstract", body=escape(abstract), is_html=True)),
            credit=f"Source: OpenAlex's record of https://doi.org/{doi}",
            warnings=(*[RETRACTED] * (work.get("is_retracted") is True), warning),
        )
