"""The stand-ins for the engines of papers and discussions."""

import re
from html import escape

from tests.standins.web import Answer


def atom(results):
    entries = "".join(
        f'<entry><id>{escape(url)}</id><title>{escape(title)}</title><link href="{escape(url)}" rel="alternate"/>'
        f"<summary>{escape(snippet)}</summary></entry>"
        for title, url, snippet in results
    )
    return Answer(f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>', content_type="application/atom+xml")


class SpecialistEngines:
    """Part of `Engines`. If `known_words` is set, the keyword engines find nothing for a query with any other word."""

    known_words = None
    arxiv_titles = ()

    def _matches(self, engine, query, start, count):
        is_known = self.known_words is None or set(query.lower().split()) <= self.known_words
        return self.results(engine, query, start, count) if is_known else []

    def _openalex(self, path, params, headers):
        size, page = int(params["per_page"]), int(params["page"])
        is_dated = re.fullmatch(r"from_publication_date:\d{4}-\d\d-\d\d|", params.get("filter", ""))
        if path != "/works" or page < 1 or "select" not in params or not is_dated or not self._is_honest(headers):
            return self._refuse("a bad parameter", Answer({"error": "Invalid query parameters error."}, 400))
        works = [
            {"title": title, "id": url, "abstract_inverted_index": {word: [n] for n, word in enumerate(text.split())}}
            for title, url, text in self.results("openalex", params["search"], (page - 1) * size, size)
        ]
        return Answer({"results": works})

    def _arxiv(self, path, params, headers):
        query = re.sub(r" AND submittedDate:\[\d{8}0000 TO \d{8}2359\]$", "", params["search_query"])
        title, query = re.fullmatch(r'(?:\(ti:"([^"]+)" OR \()?(.*?)(?(1)\)\))', query).groups()
        conditions = query.split(" AND ")
        if path != "/api/query" or not all(re.fullmatch(r'all:[^\s:"()\[\]]+', each) for each in conditions):
            return self._refuse("a bad query", Answer(atom([("Error", "https://arxiv.org/api/errors", "")]).body, 400))
        words = " ".join(each.removeprefix("all:") for each in conditions)
        if title in self.arxiv_titles:
            return atom([(title, "https://arxiv.org/abs/1", "")])
        return atom(self._matches("arxiv", words, int(params["start"]), int(params["max_results"])))

    def _stackexchange(self, path, params, headers):
        size, page = int(params["pagesize"]), int(params["page"])
        if path != "/2.3/search/advanced" or not params.get("site") or page < 1 or size > 100:
            return self._refuse("a bad parameter", Answer({"error_id": 400, "error_name": "bad_parameter"}, 400))
        items = [
            {"title": escape(title), "link": url} | ({"body": f"<p>{escape(text)}</p>"} if "filter" in params else {})
            for title, url, text in self._matches("stackexchange", params["q"], (page - 1) * size, size)
        ]
        return Answer({"items": items, "has_more": bool(items) and page * size < self.depth, "quota_remaining": 299})

    def _github(self, path, params, headers):
        """With a token, it also finds a private issue unless the query keeps to public repositories."""
        query, size, page = params["q"], int(params["per_page"]), int(params["page"])
        if path != "/search/issues" or "is:issue" not in query or len(query) > 256 or query.count('"') % 2:
            return self._refuse("a bad query", Answer({"message": "Validation Failed"}, 422))
        syntax = re.sub(r'"[^"]*"', "", query).split()
        results = self._matches("github", re.sub(r"(is|created):\S+ ?", "", query), (page - 1) * size, size)
        widens = "is:public" not in syntax or any(re.search("^(OR|NOT)$|:private|-is:public", word) for word in syntax)
        if widens and "authorization" in headers:
            results = [("A private issue", "https://github.com/private/repository/issues/1", "")]
        return Answer({"items": [{"title": title, "html_url": url, "body": text} for title, url, text in results]})

    def _hackernews(self, path, params, headers):
        size, page = int(params["hitsPerPage"]), int(params["page"])
        if path != "/api/v1/search" or not re.fullmatch(r"created_at_i>\d+|", params.get("numericFilters", "")):
            return self._refuse("a bad parameter", Answer({"message": "Invalid syntax"}, 400))
        results = self._matches("hackernews", params["query"], page * size, size)
        hits = [{"title": t, "url": url, "objectID": str(page * size + n)} for n, (t, url, _) in enumerate(results)]
        return Answer({"hits": hits, "nbPages": -(-self.depth // size)})
