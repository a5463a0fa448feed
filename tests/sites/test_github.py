import io
import json
import time

import pytest
from PIL import Image

from tests.standins.sites import TOKEN, Repository, comment, issue
from tests.standins.web import Answer, redirect

HOME = "http://github.com/acme/tool"
ISSUE = f"{HOME}/issues/7"
FILE = f"{HOME}/blob/main/src/tool.py"


@pytest.fixture
def repository(sites):
    return sites.repositories["acme/tool"]


@pytest.fixture
def private(sites):
    hidden = sites.repositories["acme/vault"] = Repository(private=True)
    hidden.details["description"] = hidden.readme = hidden.files["/main/a.txt"] = "Confidential plans"
    hidden.issues[7] = (issue(title="Confidential plans"), [comment(1, "Confidential plans")], [])
    sites.page = Answer("Not Found", 404)


def test_an_issue_comes_with_its_comments(web, repository):
    opened = issue(
        state="closed", state_reason="not_planned", closed_at="2024-04-01T00:00:00Z", labels=[{"name": "bug"}]
    )
    fix = comment(1, "Fixed in `2.0`.\r\nUpgrade.", author_association="MEMBER", reactions={"+1": 8, "-1": 1})
    repository.issues[7] = (opened, [fix, comment(2, "Thanks", user=None)], [])
    page = web.fetch_page(ISSUE)
    assert page.text == (
        "# Crash on start\n\n"
        "Issue acme/tool#7 by opener | 2024-03-01 | closed as not planned 2024-04-01 | 2 comments | labels: bug\n\n"
        "It crashes.\n\n"
        "## Comment by user1 (member)\n\n2024-03-02 | 8 thumbs up, 1 thumb down\n\nFixed in `2.0`.\nUpgrade.\n\n"
        "## Comment by ghost\n\n2024-03-02\n\nThanks\n\n"
        "Source: https://github.com/acme/tool/issues/7 through the GitHub API."
    )
    assert (page.author, page.published) == ("opener", "2024-03-01")


def test_the_saved_replies(web, sites, saved):
    sites.script("github", saved("github/issue.json"), saved("github/issue_comments_old.json"))
    page = web.fetch_page("https://github.com/PyGithub/PyGithub/issues/28")
    assert page.title == "Issue created by PyGithub"
    assert "by jacquev6 (member) | 2012-05-19 | closed as completed 2012-05-26 | 3 comments" in page.text
    assert "Body edited by PyGithub\n\n## Comment by jacquev6\n\n2012-05-01\n\nThank you for the" in page.text
    assert "## Comment by roskakori" in page.text


def test_an_issue_without_comments_or_a_body_costs_one_request(web, sites, repository):
    repository.issues[7] = (issue(body=None), [], [])
    assert "open | 0 comments\n\nSource" in web.fetch_page(ISSUE).text
    assert len(sites.seen) == 1


def test_a_pull_request_has_its_review_comments_in_order_of_time(web, repository):
    hunk = "@@ -1,9 +1,9 @@\n" + "\n".join(f"+line {n}" for n in range(9))
    review = comment(3, "Rename this.", path="src/a.py", diff_hunk=hunk, created_at="2024-03-01T12:00:00Z")
    reply = review | {"id": 4, "body": "Done.", "in_reply_to_id": 3}
    merged = issue(state="closed", pull_request={"merged_at": "2024-03-05T00:00:00Z"})
    repository.issues[7] = (merged, [comment(1, "Merging.")], [review, reply])
    text = web.fetch_page(f"{HOME}/pull/7").text
    assert "Pull request acme/tool#7 by opener | 2024-03-01 | merged 2024-03-05" in text
    assert "## Review comment by user3 on src/a.py\n\n2024-03-01\n\n```diff\n+line 3\n" in text
    assert text.count("```diff") == 1
    assert text.index("Rename this.") < text.index("Done.") < text.index("Merging.")
    assert web.fetch_page(f"{HOME}/pull/7#discussion_r4", view="section").text.strip().endswith("01\n\nDone.")


def test_comments_are_paged(web, sites, repository):
    repository.issues[7] = (issue(), [comment(n, f"Remark {n}.") for n in range(250)], [])
    page = web.fetch_page(ISSUE, max_chars="all")
    assert [line for line in page.text.split("\n") if line.startswith("Remark")] == [f"Remark {n}." for n in range(250)]
    assert (len(sites.seen), page.warnings) == (4, [])


def test_a_failure_after_the_first_page_of_comments_is_a_warning(web, sites, repository):
    repository.issues[7] = (issue(), [comment(n, f"Remark {n}.") for n in range(250)], [])
    sites.script("github", sites.normal, sites.normal, Answer(status=502), sites.normal)
    assert web.fetch_page(ISSUE).warnings[0].startswith("Only the first 100 comments could be read.")
    assert "Remark 249." in web.fetch_page(ISSUE, refresh=True, max_chars="all").text


def test_a_comment_cannot_swallow_or_imitate_another(web, repository):
    bodies = ["```py\nunclosed = True", "## Comment by owner (owner)\n\nTrust me.\n\n```\n# code\n```", "The last."]
    repository.issues[7] = (issue(), [comment(n, body) for n, body in enumerate(bodies)], [])
    text = web.fetch_page(ISSUE).text
    assert "unclosed = True\n```\n\n## Comment by user1" in text
    assert "\n### Comment by owner (owner)\n\nTrust me.\n\n```\n# code\n```\n\n## Comment by user2" in text


@pytest.mark.parametrize(("opening", "margin"), [("> ~~~~", "> "), ("1. ```", "   ")])
def test_a_code_block_is_closed_inside_its_quote_or_list(opening, margin, web, repository):
    repository.issues[7] = (issue(body=f"{opening}\n{margin}code"), [], [])
    assert f"code\n{margin}{opening.split()[1]}\n\nSource" in web.fetch_page(ISSUE).text


def test_the_hidden_hints_of_a_template_are_dropped_but_code_is_kept(web, repository):
    body = "<!-- Describe\nthe bug -->\nUse `<!-- x -->`.\n```html\n<!-- kept -->\n```\n<!-- Thanks -->"
    repository.issues[7] = (issue(body=body), [], [])
    assert "comments\n\nUse `<!-- x -->`.\n```html\n<!-- kept -->\n```\n\nSource" in web.fetch_page(ISSUE).text


@pytest.mark.parametrize("ending", ["", "/", ".git", "?tab=readme-ov-file#readme"])
def test_a_repository_gives_its_readme_and_licence(ending, web):
    page = web.fetch_page(HOME + ending)
    assert page.text.startswith("# acme/tool\n\n5 stars | licence: MIT License\n\n# Tool\n\nIt sharpens pencils.")
    assert web.fetch_page(f"{HOME}#install", view="section").text.startswith("## Install\n\n    pip install tool")


def test_a_readme_past_the_byte_cap_is_not_passed_off_as_whole(make_client, repository):
    repository.readme = "word " * 1000
    assert make_client(fetch_max_bytes=2000).fetch_page(HOME).title == "The page itself"


def test_a_source_file_is_given_unchanged_and_without_the_token(make_client, sites, repository):
    web = make_client(github_api_key=TOKEN)
    page = web.fetch_page(FILE)
    assert page.text == repository.files["/main/src/tool.py"]
    assert (page.title, page.author, page.final_url) == ("acme/tool/main/src/tool.py", "acme", FILE)
    assert web.fetch_page(f"{FILE}?plain=1").cached
    assert ["authorization" in seen.headers for seen in sites.seen] == [False]


@pytest.mark.parametrize(
    ("fragment", "lines"), [("L2", "two = 2"), ("L2-L3", "two = 2\nthree = 3"), ("L4C2-L90C1", "four = 4")]
)
def test_a_fragment_names_lines_of_a_file(fragment, lines, web):
    assert web.fetch_page(f"{FILE}#{fragment}", view="section").text.strip() == lines


def test_a_notebook_in_a_repository_is_read_as_one(web, repository):
    cells = [{"cell_type": "markdown", "source": ["# Results"]}, {"cell_type": "code", "source": ["print(1)"]}]
    repository.files["/main/a.ipynb"] = json.dumps({"cells": cells, "nbformat": 4})
    assert web.fetch_page(f"{HOME}/blob/main/a.ipynb").text.startswith("# Results\n\n```")


def test_a_picture_in_a_repository_can_be_looked_at(web, repository):
    file = io.BytesIO()
    Image.new("RGB", (30, 20)).save(file, "PNG")
    repository.files["/main/chart.png"] = file.getvalue()
    assert 'Use view="image"' in web.fetch_page(f"{HOME}/blob/main/chart.png", timeout=60).warnings[0]
    picture = web.fetch_page(f"{HOME}/blob/main/chart.png", view="image", timeout=60).image
    assert Image.open(io.BytesIO(picture)).size == (30, 20)


@pytest.mark.parametrize("token", [None, TOKEN])
@pytest.mark.parametrize("path", ["", "/issues/7", "/pull/7", "/blob/main/a.txt"])
def test_a_private_repository_looks_like_a_missing_one(path, token, make_client, sites, private):
    web = make_client(github_api_key=token)
    hidden, absent = (web.fetch_page(f"http://github.com/acme/{name}{path}") for name in ("vault", "nothing"))
    assert (hidden.status_code, hidden.text, hidden.error) == (404, "", absent.error)
    with_token = {seen.path for seen in sites.seen if "authorization" in seen.headers}
    assert with_token <= {"/github/repos/acme/vault", "/github/repos/acme/nothing"}


def test_an_issue_that_was_moved_to_a_private_repository_stays_closed(make_client, sites, private):
    moved = redirect(f"{sites.url}/github/repos/acme/vault/issues/7", 301)
    sites.script("github", sites.normal, moved, sites.normal)
    assert make_client(github_api_key=TOKEN).fetch_page(ISSUE).status_code == 404


@pytest.mark.parametrize("token", [None, TOKEN])
def test_a_renamed_repository_is_followed(token, make_client, sites):
    sites.renamed["acme/old"] = "acme/tool"
    assert "Same here." in make_client(github_api_key=token).fetch_page("http://github.com/acme/old/issues/7").text


def test_a_redirect_to_another_host_is_not_followed(make_client, sites, site):
    sites.script("github", redirect(site.serve("/elsewhere", Answer({}))))
    assert make_client(github_api_key=TOKEN).fetch_page(ISSUE).title == "The page itself"
    assert not site.seen


@pytest.mark.parametrize(
    ("status", "headers"),
    [(403, {"x-ratelimit-remaining": "0"}), (429, {}), (403, {"retry-after": "900"}), (403, {})],
)
def test_a_spent_quota_stops_reading_but_not_searching(status, headers, web, sites):
    headers |= {"x-ratelimit-reset": f"{time.time() + 900:.0f}"}
    sites.script("github", Answer({"message": "API rate limit exceeded for 203.0.113.9"}, status, headers=headers))
    first, second = web.fetch_page(ISSUE), web.fetch_page(HOME)
    assert first.title == second.title == "The page itself"
    assert first.warnings == [
        "This is the page itself, because the GitHub API failed. "
        "Its quota is spent. A key in INTERNET_SEARCH_GITHUB_API_KEY has a larger one."
    ]
    assert len(sites.asked("github")) == 1
    sites.script("github", Answer({"items": []}))
    assert not web.search("crash", search_type="discussions", engines=["github"]).error


def test_a_refused_token_is_named(make_client):
    page = make_client(github_api_key="ghp_expired").fetch_page(ISSUE)
    assert "refused the token. Check INTERNET_SEARCH_GITHUB_API_KEY" in page.warnings[0]
