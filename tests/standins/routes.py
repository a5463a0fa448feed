"""The APIs for papers, packages, posts and archived copies. Each refuses what the real one is known to refuse."""

import re
from datetime import UTC, datetime
from email.utils import format_datetime
from urllib.parse import unquote

from tests.standins.web import Answer, article, redirect

PUBMED = """<PubmedArticleSet><PubmedArticle><MedlineCitation><Article>
<Journal><JournalIssue><PubDate><Year>2021</Year><Month>Mar</Month><Day>3</Day></PubDate></JournalIssue>
<Title>Tidal Medicine</Title></Journal><ArticleTitle>Mussels at 10<sup>6</sup> a bed</ArticleTitle>
<Abstract><AbstractText Label="AIM">To count <i>Mytilus</i>.</AbstractText>
<AbstractText Label="RESULTS">Few (p &lt; 0.05).</AbstractText></Abstract>
<AuthorList><Author><LastName>Quay</LastName><ForeName>Ann</ForeName></Author></AuthorList></Article></MedlineCitation>
<PubmedData><ArticleIdList><ArticleId IdType="doi">10.5555/tides.1</ArticleId></ArticleIdList><ReferenceList><Reference>
<ArticleIdList><ArticleId IdType="pmc">PMC999</ArticleId></ArticleIdList></Reference></ReferenceList></PubmedData>
</PubmedArticle></PubmedArticleSet>"""
_NOTHING = {"pubmed": "<PubmedArticleSet/>", "pmc": "<pmc-articleset><error>Not available</error></pmc-articleset>"}


def jats(body, after=""):
    return (
        '<pmc-articleset xmlns:mml="http://www.w3.org/1998/Math/MathML"><article><front><article-meta><title-group>'
        "<article-title>Mussel beds</article-title></title-group><abstract><p>We counted.</p></abstract></article-meta>"
        f"</front>{body and f'<body>{body}</body>'}{after}</article></pmc-articleset>"
    )


def pypi(**changes):
    info = {"name": "Tide_Table", "version": "2.0", "summary": "Tides.", "requires_python": ">=3.9", "license": "MIT"}
    info |= {"description": "# Tide\n\nIt predicts tides.", "requires_dist": ["numpy<3", 'rich; extra == "cli"']}
    return {"info": info | changes, "urls": [{"upload_time_iso_8601": "2024-05-06T07:08:09.1Z"}], "vulnerabilities": []}


def npm(**changes):
    versions = {
        "1.0.0": {"version": "1.0.0", "deprecated": "Use 2."},
        "2.0.0": {"version": "2.0.0", "dependencies": {"moon": "^1.2"}, "peerDependencies": {"sun": ">=3"}},
    }
    fields = {"name": "@quay/tide", "description": "Tides.", "dist-tags": {"latest": "2.0.0"}, "versions": versions}
    fields |= {"time": {"2.0.0": "2024-05-06T07:08:09.000Z"}, "license": "MIT", "readme": "It predicts tides."}
    return fields | {"repository": {"url": "git+ssh://git@github.com/quay/tide.git"}} | changes


class RouteApis:
    """Part of `Sites`. `records` has each API's replies by id, and `copies` each URL's answers by time."""

    def add_records(self):
        post = (
            '<blockquote><p lang="en">High<br>tide &amp; wind</p>&mdash; Ann <a href="#">May 6, 2024</a></blockquote>'
        )
        self.records = {
            ("pubmed", "11"): PUBMED,
            ("pmc", "22"): jats("<sec><title>Methods</title><p>By hand.</p></sec>"),
            ("pypi", "tide-table"): pypi(),
            ("npm", "@quay/tide"): npm(),
            ("oembed", "https://x.com/ann/status/20"): {"author_name": "Ann", "html": post},
            ("oembed", "https://www.youtube.com/watch?v=tide-tables"): {"title": "Tides", "author_name": "Ann"},
            ("openalex", "10.5555/tides(1)"): {"title": "Tides", "abstract_inverted_index": {"rise": [1], "They": [0]}},
        }
        self.copies = {"http://quay.example/a/fees?y=1": {"20200304050607": article("Fees", ['<a href="b">More</a>'])}}

    def _record(self, api, key):
        return Answer(self.records[api, key]) if (api, key) in self.records else Answer({"error": "Not found"}, 404)

    def _pubmed(self, path, params, headers):
        is_valid = params.get("retmode") == "xml" and params.get("tool") and params.get("id", "").isdigit()
        if path != "/entrez/eutils/efetch.fcgi" or not is_valid or "@" not in params.get("email", "@"):
            return Answer(status=400)
        return Answer(self.records.get((params["db"], params["id"]), _NOTHING[params["db"]]), content_type="text/xml")

    def _pypi(self, path, params, headers):
        return self._record("pypi", path.removeprefix("/pypi/").removesuffix("/json") if "/json" in path else None)

    def _npm(self, path, params, headers):
        return self._record("npm", unquote(path[1:]))

    def _oembed(self, path, params, headers):
        needed = {"format": "json"} if "youtube" in params["url"] else {"omit_script": "1", "dnt": "1"}
        is_valid = path == "/oembed" and needed.items() <= params.items()
        return self._record("oembed", params["url"]) if is_valid else Answer(status=400)

    def _openalex(self, path, params, headers):
        is_valid = path.startswith("/works/doi:") and "best_oa_location" in params.get("select", "")
        return self._record("openalex", unquote(path.partition(":")[2])) if is_valid else Answer(status=400)

    def _wayback(self, path, params, headers):
        if path == "/cdx/search/cdx" and (params["filter"], params["limit"]) == ("statuscode:200", "-1"):
            url, copies = params["url"], self.copies.get(params["url"], {})
            good = [time for time in sorted(copies) if copies[time].status == 200 and time <= params.get("to", "9")]
            return Answer("".join(f"example,quay)/ {time} {url} text/html 200 DIGEST 9\n" for time in good[-1:]))
        if not (address := re.fullmatch(r"/web/(\d{14})id_/(.*)", path)):
            return Answer("The toolbar, and links that lead into the archive.", 400)
        url = address[2] + "".join(f"?{name}={value}" for name, value in params.items())
        if url not in self.copies:
            return Answer("Not archived", 404)
        nearest = min(self.copies[url], key=lambda time: abs(int(time) - int(address[1])))
        if nearest != address[1]:
            return redirect(f"/wayback/web/{nearest}id_/{url}")
        date = format_datetime(datetime.strptime(nearest, "%Y%m%d%H%M%S").replace(tzinfo=UTC), usegmt=True)
        copy = self.copies[url][nearest]
        return Answer(copy.body, copy.status, copy.content_type, {**copy.headers, "Memento-Datetime": date})
