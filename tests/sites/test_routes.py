"""Papers, packages and posts through their official APIs."""

import json
from contextlib import suppress
from urllib.parse import urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from internet_search.core.body import Body
from internet_search.core.wire import Reply
from internet_search.errors import HTTPError, ParseError
from internet_search.sites import doi, x, youtube
from internet_search.sites.npm import Npm
from internet_search.sites.pypi import PyPI
from internet_search.sites.thread import Thread
from internet_search.sites.writer import write_thread
from tests.standins.routes import PUBMED, jats, npm, pypi
from tests.standins.web import Answer

WALL = Answer("Blocked", 403, headers={"cf-mitigated": "challenge"})
PUBMED_URL, PMC_URL = "http://pubmed.ncbi.nlm.nih.gov/11/", "http://pmc.ncbi.nlm.nih.gov/articles/PMC22/"
PYPI_URL, NPM_URL = "http://pypi.org/project/tide-table/", "http://www.npmjs.com/package/@quay/tide"
X_URL, VIDEO_URL, DOI_URL = (
    "http://x.com/ann/status/20",
    "http://youtu.be/tide-tables",
    "http://doi.org/10.5555/tides(1)",
)
PAGES = [
    ("pubmed", PUBMED_URL),
    ("pubmed", PMC_URL),
    ("pypi", PYPI_URL),
    ("npm", NPM_URL),
    ("oembed", X_URL),
    ("oembed", VIDEO_URL),
]


@pytest.fixture
def saved_page(corpus, sites, web):
    def read(api, name, url):
        sites.script(api, Answer((corpus / "sites" / name).read_bytes()))
        return web.fetch_page(url, max_chars=50_000)

    return read


def test_each_spelling_of_an_address_gives_the_same_page(web, sites):
    spellings = {
        PUBMED_URL: ["http://www.ncbi.nlm.nih.gov/pubmed/11?dopt=Abstract"],
        PMC_URL: [f"{PMC_URL}pdf/main.pdf", "http://www.ncbi.nlm.nih.gov/pmc/articles/pmc022"],
        PYPI_URL: ["http://PyPI.org/project/Tide_Table#description"],
        NPM_URL: ["http://npmjs.com/package/%40quay%2Ftide?activeTab=readme"],
        X_URL: ["http://mobile.twitter.com/ann/status/20/photo/1?s=46"],
        VIDEO_URL: ["http://m.youtube.com/watch?t=5&v=tide-tables", "http://www.youtube.com/shorts/tide-tables"],
    }
    for url, others in spellings.items():
        text = web.fetch_page(url).text
        assert [web.fetch_page(other).text for other in others] == [text] * len(others)
    assert (len(sites.seen), sites.pages_asked()) == (len(spellings), [])


def test_other_pages_of_these_sites_are_downloaded(web, sites):
    paths = "pubmed.ncbi.nlm.nih.gov/?term=a pypi.org/search/ npmjs.com/package/.. x.com/ann youtube.com/tide-tables"
    assert {web.fetch_page(f"http://{path}").title for path in paths.split()} == {"The page itself"}
    assert list(sites.seen) == sites.pages_asked()


@pytest.mark.parametrize(("api", "url"), PAGES)
def test_an_unknown_id_a_malformed_reply_and_a_limit_give_the_page_itself(api, url, web, sites):
    def cause():
        page = web.fetch_page(url, refresh=True)
        assert page.title == "The page itself"
        return page.warnings[0]

    sites.records.clear()
    assert "no such" in cause()
    for body in ("<html><p>Sorry</html>", "{}", "<a>" * 5000 + "</a>" * 5000):
        sites.script(api, Answer(body))
        assert "could not be read" in cause()
    sites.script(api, Answer(status=429, headers={"Retry-After": "600"}))
    assert ("quota" in cause(), "not asked for another" in cause(), len(sites.asked(api))) == (True, True, 5)


def test_no_key_header_or_private_url_reaches_an_api(make_client, sites):
    sites.page = WALL
    keys = dict.fromkeys(("openalex_api_key", "github_api_key"), "secret-key-1")
    web = make_client(**keys, contact="https://quay.example")
    for _, url in [*PAGES, ("openalex", DOI_URL)]:
        assert web.fetch_page(url, headers={"X-Token": "secret-1"}).error
        assert web.fetch_page(f"{url}?access_token=secret-2").error
        assert web.fetch_page(url.replace("//", "//me:secret-3@")).error
        assert not web.fetch_page(f"{url}?from=secret-4").error
    asked = [seen for seen in sites.seen if seen not in sites.pages_asked()]
    assert (len(asked), "secret" in str(asked)) == (len(PAGES) + 1, False)


def test_pubmed_and_pmc_share_three_requests_a_second_between_clients(make_client, sites):
    make_client(contact="ops@quay.example").fetch_pages([PUBMED_URL, PMC_URL, f"{PUBMED_URL[:-1]}1"])
    make_client().fetch_page(f"{PUBMED_URL[:-1]}2")
    asked = sites.requests_for("/pubmed/")
    assert (len(asked), asked[0].params["email"]) == (4, "ops@quay.example")
    # The first request may arrive late, since it opens the connection.
    assert asked[-1].at - asked[0].at > 0.5


def test_an_abstract(web):
    page = web.fetch_page(PUBMED_URL)
    assert (page.title, page.author, page.published) == ("Mussels at 10^6 a bed", "Ann Quay", "2021-03-03")
    assert "Tidal Medicine | 2021-03-03 | https://doi.org/10.5555/tides.1\n" in page.text
    assert "**AIM:** To count *Mytilus*.\n\n**RESULTS:** Few (p < 0.05)." in page.text


def test_a_retraction_is_a_warning(web, sites):
    kind = "<PublicationTypeList><PublicationType>Retracted Publication</PublicationType></PublicationTypeList>"
    sites.records["pubmed", "11"] = PUBMED.replace("</Article>", f"{kind}</Article>")
    assert web.fetch_page(PUBMED_URL).warnings == ["This paper has been retracted."]


def test_an_articles_tables_formulas_and_citations(web, sites):
    sites.records["pmc", "22"] = jats(
        '<p>It opens.</p><sec id="s1"><label>1</label><title>Results</title><sec><label>1.1</label><title>Size</title>'
        '<p>In 2019<xref ref-type="bibr">3</xref>, 10<sup><xref ref-type="bibr">1</xref><xref ref-type="bibr">2</xref>'
        "</sup> of 10<sup>6</sup> had <inline-formula><alternatives><tex-math>\\documentclass{a}</tex-math><mml:math>"
        "<mml:mi>x</mml:mi></mml:math></alternatives></inline-formula> &lt;b&gt;.</p></sec></sec>",
        "<floats-group><table-wrap><label>Table 1</label><caption><p>Beds</p></caption><table><thead><tr><th>Bed</th>"
        '<th>Count</th></tr></thead><tbody><tr><td>North</td><td>40<xref ref-type="table-fn">1</xref></td></tr></tbody>'
        "</table><table-wrap-foot><fn><label>1</label><p>Estimated.</p></fn></table-wrap-foot></table-wrap>"
        "</floats-group>",
    )
    text = web.fetch_page(PMC_URL).text.replace("\\", "")
    assert "We counted.\n\n## Text\n\nIt opens.\n\n## 1 Results\n\n### 1.1 Size" in text
    assert "In 2019[3], 10[1,2] of 10^6 had $x$ <b>." in text
    assert ("| North | 40[1] |" in text, "Beds" in text, "Estimated." in text) == (True, True, True)
    assert web.fetch_page(f"{PMC_URL}#s1", view="section").text.startswith("## 1 Results")


def test_a_citation_keeps_its_words_and_a_list_its_letters(web, sites):
    sites.records["pmc", "22"] = jats(
        '<p>See <xref ref-type="bibr">Quay <italic>et al.</italic><sup>12</sup></xref> on (b).</p>'
        '<list list-type="alpha-lower"><list-item><p>Ebb</p></list-item><list-item><p>Flood</p></list-item></list>'
    )
    assert "See Quay *et al.*[12] on (b).\n\na. Ebb\nb. Flood" in web.fetch_page(PMC_URL).text


def test_an_article_that_its_publisher_withholds_gives_its_abstract(web, sites):
    sites.records["pmc", "22"] = jats("")
    page = web.fetch_page(PMC_URL)
    assert ("We counted." in page.text, "only the abstract" in page.warnings[0]) == (True, True)


def test_a_python_package(web, sites):
    page = web.fetch_page(PYPI_URL, format="text")
    assert (page.title, page.published, page.warnings) == ("Tide_Table 2.0", "2024-05-06", [])
    for part in ("Python >=3.9 | licence: MIT", "numpy<3", 'rich; extra == "cli"', "It predicts tides."):
        assert part in page.text
    flaws = [
        {"id": "A-1", "aliases": ["CVE-1"], "details": "Floods.", "fixed_in": ["2.0"]},
        {"id": "B-2", "withdrawn": 1},
    ]
    release = pypi(version="1.0", yanked=True, yanked_reason="Wrong moon.") | {"vulnerabilities": flaws}
    sites.records["pypi", "tide-table/1.0"] = release
    old = web.fetch_page(f"{PYPI_URL}1.0/")
    assert ("A-1, CVE-1 | Floods. | fixed in 2.0" in old.text, "B-2" in old.text) == (True, False)
    assert old.warnings == ["This release was yanked. Wrong moon."]


def test_a_javascript_package(web):
    page, old = web.fetch_page(NPM_URL), web.fetch_page(f"{NPM_URL}/v/1.0.0")
    assert (page.title, page.published, page.warnings) == ("@quay/tide 2.0.0", "2024-05-06", [])
    assert "- moon ^1.2\n- sun >=3 (peer)\n\n## README\n\nIt predicts tides." in page.text
    assert (old.warnings, "README of the latest version" in old.text) == (["This version is deprecated: Use 2."], True)
    assert "no such version" in web.fetch_page(f"{NPM_URL}/v/9.0.0").warnings[0]


def test_a_package_with_too_many_versions_gives_its_latest_and_names_the_repository(make_client, sites):
    sites.records["npm", "@quay/tide"] = npm(readme="x" * 9000)
    sites.records["npm", "@quay/tide/latest"] = {"version": "2.0.0", "repository": npm()["repository"]}
    page = make_client(fetch_max_bytes=5000).fetch_page(NPM_URL)
    assert page.title == "@quay/tide 2.0.0"
    assert page.warnings == ["npm gives no README. It may be at https://github.com/quay/tide"]


def test_a_post_keeps_its_lines(web):
    page = web.fetch_page(X_URL, format="text")
    assert (page.author, page.published, "High\ntide & wind" in page.text) == ("Ann", "2024-05-06", True)


def test_openalex_is_asked_only_after_a_wall(web, sites):
    assert web.fetch_page(DOI_URL).title == "The page itself"
    sites.page = Answer(status=404)
    assert (web.fetch_page(f"{DOI_URL}0").status_code, sites.asked("openalex")) == (404, [])
    sites.page, url = WALL, DOI_URL.replace("doi.org", "dx.doi.org")
    page = web.fetch_page(url)
    assert ("They rise" in page.text, "no open copy" in page.warnings[0]) == (True, True)
    assert (web.fetch_page(url).cached, len(sites.asked("openalex"))) == (True, 1)


@pytest.mark.parametrize("answer", [Answer(status=404), Answer(status=429), Answer("[1]")])
def test_if_openalex_fails_the_wall_is_the_error(answer, web, sites):
    sites.page = WALL
    sites.script("openalex", answer)
    page = web.fetch_page(DOI_URL)
    assert (page.error_type, "wall" in page.error, "OpenAlex failed too" in page.error) == ("http_error", True, True)


def test_saved_papers(saved_page, sites):
    abstract = saved_page("pubmed", "pubmed/efetch_pubmed.xml", PUBMED_URL)
    assert (abstract.published, abstract.author.split(", ")[0]) == ("2026-03-23", "Giorgia Parisi")
    assert ("Posner paradigm" in abstract.text, "/articles/PMC13010356/" in abstract.text) == (True, True)
    paper = saved_page("pubmed", "pubmed/efetch_pmc_trimmed.xml", PMC_URL)
    assert (paper.published, paper.warnings, "undefined" in paper.text) == ("2026-03-25", [], False)
    for part in (
        "\n## Methods\n",
        "\n#### Covariables\n",
        "[5,10-13]",
        "kg/m^2",
        r"\frac{TG",
        "vol. 72. no. 5. pp. 409-436",
    ):
        assert part in paper.text
    sites.page = WALL
    work = saved_page("openalex", "doi/openalex_work.json", DOI_URL)
    assert "Humans can naturally and effectively" in work.text
    assert work.warnings[0].endswith("s41095-022-0271-y.pdf")


def test_a_saved_post_and_video(saved_page):
    post, video = (
        saved_page("oembed", "oembed/x_post.json", X_URL),
        saved_page("oembed", "oembed/youtube_video.json", VIDEO_URL),
    )
    assert (post.author, post.published, "setting up my" in post.text) == ("jack", "2006-03-21", True)
    assert (video.author, "no transcript" in video.warnings[0]) == ("Rick Astley", True)


_ANY_JSON = st.sampled_from([None, True, 10**30, "", "x\ud800\x1b\n#</p>", [], [None, "a"], {}, {"a": [], "url": 1}])
_FIELDS = npm() | pypi() | pypi()["info"] | {"title": "t", "author_name": "a", "html": "<p>a</p>", "project_urls": {}}
_FIELDS |= dict.fromkeys(("authorships", "abstract_inverted_index", "best_oa_location", "open_access", "classifiers"))


@given(
    st.sampled_from(
        [
            (PyPI, "/project/a"),
            (Npm, "/package/a"),
            (x.X, "/a/status/1"),
            (youtube.YouTube, "/live/tide-tables"),
            (doi.DOI, "/10.5555/a"),
        ]
    ),
    st.dictionaries(st.sampled_from(sorted(_FIELDS)), _ANY_JSON, max_size=8),
)
def test_fields_of_any_type_give_a_document_or_one_of_our_errors(page, changes):
    site, path = page
    body = json.dumps(_FIELDS | {"info": _FIELDS | changes} | changes).encode()
    with suppress(ParseError, HTTPError):
        route = site("agent").route(urlsplit(f"https://site.example{path}"))
        thread = route.read(lambda request: Reply(request.url, 200, Body(body)))
        document = write_thread(Thread.from_bytes(thread.to_bytes()), "markdown")
        assert "Source: " in document.text
        assert "\x1b" not in f"{document.text}{document.author}{''.join(document.warnings)}".encode().decode()
