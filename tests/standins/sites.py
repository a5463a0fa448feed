"""The APIs of Stack Exchange, GitHub and Hacker News, and the sites' own pages, on one local server."""

import re
from urllib.parse import urlsplit

from internet_search.config.site_registry import SITES
from tests.standins.routes import RouteApis
from tests.standins.web import Answer, WebServer, article, next_in, redirect

TOKEN = "ghp_secret0123456789"
STACK_KEY = "stack-secret-0123(("
DAY_ONE = 1_600_000_000


def question(**changes):
    return {
        "title": "Why does &quot;a &lt; b&quot; fail?",
        "body": "<p>I compare two lists.</p><pre><code>a &lt; b\n</code></pre>",
        "score": 12,
        "tags": ["python", "list"],
        "owner": {"display_name": "Ren&#233;e"},
        "creation_date": DAY_ONE,
        "content_license": "CC BY-SA 4.0",
    } | changes


def answer(answer_id, body, score=1, **changes):
    author = {"display_name": f"user{answer_id}"}
    fields = {"answer_id": answer_id, "body": body, "score": score, "owner": author, "creation_date": DAY_ONE}
    return fields | {"is_accepted": False, "content_license": "CC BY-SA 3.0"} | changes


def issue(**changes):
    fields = {"id": 900, "title": "Crash on start", "body": "It crashes.", "state": "open", "user": {"login": "opener"}}
    return fields | {"created_at": "2024-03-01T10:00:00Z"} | changes


def comment(comment_id, body, **changes):
    fields = {"id": comment_id, "body": body, "user": {"login": f"user{comment_id}"}}
    return fields | {"created_at": "2024-03-02T10:00:00Z"} | changes


def item(item_id, text=None, *children, **changes):
    fields = {"id": item_id, "type": "comment", "author": f"user{item_id}", "text": text, "children": list(children)}
    return fields | {"title": None, "url": None, "points": None, "created_at_i": DAY_ONE} | changes


class Repository:
    def __init__(self, *, private=False):
        self.details = {"private": private, "stargazers_count": 5, "license": {"name": "MIT License"}}
        self.readme = None
        # Each issue's number with the issue, its comments and its review comments.
        self.issues = {}
        self.files = {}


class Sites(RouteApis, WebServer):
    """It is also the proxy through which a client reaches the pages themselves, at their `http` URLs."""

    def __init__(self):
        super().__init__()
        # Each question's host and id, with the question and its answers.
        self.questions = {}
        self.repositories = {}
        self.renamed = {}
        self.items = {}
        self.page = article("The page itself", ["These words are only on the site's own page."])
        self.scripts = {}
        self.add_records()

    def settings(self):
        names = ("stackexchange", "github", "hackernews")
        return {f"{site.api}_url": f"{self.url}/{site.api}" for site in SITES.values()} | {
            f"{name}_rate": 0 for name in names
        }

    def script(self, api, *answers):
        """As for `serve`. `self.normal` stands for the API's usual answer."""
        self.scripts[api] = list(answers)

    def asked(self, api):
        return [seen.path.removeprefix(f"/{api}") for seen in self.requests_for(f"/{api}/")]

    def pages_asked(self):
        return [seen for seen in list(self.seen) if urlsplit(seen.target).netloc]

    def answer(self, seen):
        if urlsplit(seen.target).netloc:
            return self.page
        return next_in(self.scripts.get(seen.path.split("/")[1], [self.normal]), seen)

    def normal(self, seen):
        _, api, path = seen.path.split("/", 2)
        return getattr(self, f"_{api}")(f"/{path}", seen.params, seen.headers)

    def normal_with(self, headers=None, **fields):
        """The usual answer, with more headers, or more fields in its JSON."""

        def changed(seen):
            usual = self.normal(seen)
            return Answer(usual.body | fields if fields else usual.body, usual.status, headers=headers or {})

        return changed

    def _stackexchange(self, path, params, headers):
        if not params.get("site") or int(params.get("pagesize", 30)) > 100:
            return Answer({"error_id": 400, "error_name": "bad_parameter"}, 400)
        if params.get("key", STACK_KEY) != STACK_KEY:
            return Answer({"error_id": 400, "error_message": "`key` doesn't match a known application"}, 400)
        known = {number: posts for (host, number), posts in self.questions.items() if host == params["site"]}
        kind, number, rest = re.fullmatch(r"/2\.3/(questions|answers)/(\d+)(/answers)?", path).groups()
        asked, answers = known.get(int(number), (None, []))
        if kind == "answers":
            items = [{"question_id": n} for n in known for each in known[n][1] if each["answer_id"] == int(number)]
        elif rest:
            items = sorted(answers, key=lambda each: -each["score"]) if params["sort"] == "votes" else answers
        else:
            items = [asked | {"answer_count": len(answers)}] if asked else []
        if params.get("filter") != "withbody":
            items = [each | {"body": None} for each in items]
        page, has_more = _page_of(items, params, "pagesize")
        return Answer({"items": page, "has_more": has_more, "quota_remaining": 200})

    def _github(self, path, params, headers):
        """Like GitHub, it shows a private repository to whoever has the token."""
        not_found = Answer({"message": "Not Found"}, 404)
        if headers.get("authorization", f"Bearer {TOKEN}") != f"Bearer {TOKEN}":
            return Answer({"message": "Bad credentials"}, 401)
        is_api, name, rest = re.fullmatch(r"(/repos)?/([^/]+/[^/]+)(.*)", path).groups()
        if name in self.renamed:
            return redirect(f"{self.url}/github{is_api or ''}/{self.renamed[name]}{rest}", 301)
        repository = self.repositories.get(name.lower())
        if not repository or (repository.details["private"] and "authorization" not in headers):
            return not_found
        if not is_api:
            return Answer(repository.files[rest], content_type="text/plain") if rest in repository.files else not_found
        if not rest:
            return Answer(repository.details | {"full_name": name})
        if rest == "/readme":
            is_raw = headers["accept"] == "application/vnd.github.raw+json"
            return Answer(repository.readme if is_raw else {"encoding": "base64"}) if repository.readme else not_found
        kind, number, wants_comments = re.fullmatch(r"/(issues|pulls)/(\d+)(/comments)?", rest).groups()
        if int(number) not in repository.issues:
            return not_found
        opened, comments, review_comments = repository.issues[int(number)]
        if not wants_comments:
            return Answer(opened | {"comments": len(comments)})
        page, has_more = _page_of(comments if kind == "issues" else review_comments, params, "per_page")
        return Answer(page, headers={"Link": f'<{self.url}/github{path}?page=next>; rel="next"' if has_more else None})

    def _hackernews(self, path, params, headers):
        found = self.items.get(int(path.removeprefix("/api/v1/items/")))
        return Answer(found) if found else Answer({"error": "Not Found", "status": 404}, 404)


def _page_of(items, params, size_name):
    size = int(params.get(size_name, 30))
    end = size * int(params.get("page", 1))
    return items[end - size : end], end < len(items)
