"""An issue or pull request with its comments, a repository's README, or a source file.

A token only raises the quota. It could also open its owner's private repositories, so with a token the repository is
looked up first, and anything but a public one counts as missing. Files are downloaded without the token.
"""

import re
from collections.abc import Iterator
from functools import partial
from urllib.parse import SplitResult, parse_qs, unquote

from internet_search.config.settings import key_setting
from internet_search.core.loose_json import JsonObject, child, number, objects, string
from internet_search.core.quotas import Pause, github_pause
from internet_search.core.wire import Reply, Request
from internet_search.errors import AuthError
from internet_search.sites.base import Ask, FileRoute, Listing, Route, Site, ThreadRoute, paged
from internet_search.sites.replies import (
    check_status,
    counted,
    date_of,
    joined,
    json_in,
    missing,
    quota_spent,
    unreadable,
)
from internet_search.sites.thread import Post, Thread

_REPOSITORY = re.compile(r"[\w-]{1,39}/(?!\.\.?(?:/|$))[\w.-]{1,100}?", re.ASCII)
_PATH = re.compile(
    rf"/(?P<repository>{_REPOSITORY.pattern})"
    r"(?:(?:\.git)?/?|/(?:issues|pull)/(?P<issue>[0-9]{1,10})/?|/blob/(?P<file>[^/]+/.*[^/]))",
    re.ASCII,
)
# GitHub's own pages, whose paths look like an owner and a repository.
_NOT_OWNERS = re.compile(
    r"(?:about|account|advisories|apps|collections|contact|customer-stories|enterprise|enterprises|events|features"
    r"|login|marketplace|notifications|orgs|readme|resources|security|settings|solutions|sponsors|topics|trending"
    r"|users)/",
    re.IGNORECASE,
)
_MAX_PAGES = 10
_DIFF_LINES = 6


class GitHub(Site):
    api_name = "the GitHub API"

    def route(self, url: SplitResult) -> Route | None:
        path = _PATH.fullmatch(url.path)
        if not path or _NOT_OWNERS.match(name := path["repository"]):
            return None
        if path["issue"]:
            return ThreadRoute((name.lower(), path["issue"]), partial(self._read_issue, name, path["issue"]))
        if path["file"]:
            return self._file(name, path["file"])
        # The other tabs of a repository's home page show its licence or its security policy.
        shows_readme = parse_qs(url.query).get("tab", ["readme"])[0].startswith("readme")
        return ThreadRoute((name.lower(),), partial(self._read_readme, name)) if shows_readme else None

    def requested_pause(self, reply: Reply) -> Pause | None:
        return github_pause(reply)

    def _file(self, name: str, ref_and_path: str) -> FileRoute | None:
        if ".." in unquote(ref_and_path).split("/"):
            return None
        url = self._url("raw.githubusercontent.com", f"/{name}/{ref_and_path}")
        return FileRoute(url, title=f"{name}/{unquote(ref_and_path)}", author=name.partition("/")[0])

    def _read_readme(self, name: str, ask: Ask) -> Thread:
        name, repository = self._public_repository(name, ask)
        readme = self._get(ask, f"{name}/readme", "README", accept="application/vnd.github.raw+json")
        if readme.cut:
            raise unreadable()
        url, licence = f"https://github.com/{name}", string(child(repository, "license"), "name")
        pushed = date_of(repository, "pushed_at")
        details = joined(
            string(repository, "description"),
            counted(number(repository, "stargazers_count"), "star"),
            string(repository, "language"),
            pushed and f"last push {pushed}",
            "archived" if repository.get("archived") else "",
            f"licence: {licence or 'none stated'}",
            string(repository, "homepage"),
        )
        return Thread(
            url=url,
            title=name,
            author=name.partition("/")[0],
            posts=(Post(details=details, body=readme.body.decode("utf-8-sig", "replace"), fragments=("readme",)),),
            credit=f"Source: the README of {url} through the GitHub API. Its files are under {url}/blob/HEAD/",
        )

    def _read_issue(self, name: str, issue_number: str, ask: Ask) -> Thread:
        if self.key:
            name, _ = self._public_repository(name, ask)
        issue = json_in(self._get(ask, f"{name}/issues/{issue_number}", "issue"), dict)
        if not string(issue, "title"):
            raise unreadable()
        warnings: list[str] = []
        comments: list[JsonObject] = []
        if issue.get("comments") != 0:
            comments += self._comments(ask, f"{name}/issues/{issue_number}", "comments", warnings)
        if is_pull := "pull_request" in issue:
            comments += self._comments(ask, f"{name}/pulls/{issue_number}", "review comments", warnings)
        comments.sort(key=lambda comment: string(comment, "created_at"))
        url = f"https://github.com/{name}/{'pull' if is_pull else 'issues'}/{issue_number}"
        left_out = f", without the reviewers' verdicts and the changes, which are at {url}.diff" if is_pull else "."
        return Thread(
            url=url,
            title=string(issue, "title"),
            author=_author(issue),
            published=date_of(issue, "created_at") or None,
            posts=(_opening_post(issue, f"{name}#{issue_number}"), *map(_comment, comments)),
            credit=f"Source: {url} through the GitHub API{left_out}",
            warnings=tuple(warnings),
        )

    def _public_repository(self, name: str, ask: Ask) -> tuple[str, JsonObject]:
        """Returns the repository's present name, which differs from `name` if it was renamed, and its details."""
        repository = json_in(self._get(ask, name, "repository"), dict)
        if repository.get("private") is not False or repository.get("visibility", "public") != "public":
            raise missing("repository")
        present_name = string(repository, "full_name")
        return present_name if _REPOSITORY.fullmatch(present_name) else name, repository

    def _comments(self, ask: Ask, path: str, what: str, warnings: list[str]) -> Iterator[JsonObject]:
        def listing(page: int) -> Listing:
            reply = self._get(ask, f"{path}/comments?per_page=100&page={page}", "issue")
            comments = [comment for comment in json_in(reply, list) if isinstance(comment, dict)]
            return Listing(comments, 'rel="next"' in reply.headers.get("link", ""))

        return paged(listing, what, _MAX_PAGES, warnings)

    def _get(self, ask: Ask, path: str, thing: str, accept: str = "application/vnd.github+json") -> Reply:
        headers = {"User-Agent": self.agent, "Accept": accept}
        headers |= {"Authorization": f"Bearer {self.key}"} if self.key else {}
        reply = ask(Request(self._url("api.github.com", f"/repos/{path}"), headers=headers))
        if (pause := github_pause(reply)) and pause.is_refusal:
            raise quota_spent("" if self.key else "github")
        if reply.status == 401 and self.key:
            raise AuthError(f"It refused the token. Check {key_setting('github')}.")
        check_status(reply, thing)
        return reply


def _opening_post(issue: JsonObject, reference: str) -> Post:
    labels = ", ".join(string(label, "name") for label in objects(issue, "labels"))
    details = joined(
        f"{'Pull request' if 'pull_request' in issue else 'Issue'} {reference} by {_author_and_role(issue)}",
        date_of(issue, "created_at"),
        _state(issue),
        counted(number(issue, "comments"), "comment"),
        _reactions(issue),
        labels and f"labels: {labels}",
    )
    return Post(details=details, body=string(issue, "body"), fragments=(f"issue-{number(issue, 'id')}",))


def _state(issue: JsonObject) -> str:
    if merged := date_of(child(issue, "pull_request"), "merged_at"):
        return f"merged {merged}"
    if string(issue, "state") != "closed":
        return "draft" if issue.get("draft") else string(issue, "state")
    reason = string(issue, "state_reason").replace("_", " ")
    return " ".join(filter(None, ("closed", reason and f"as {reason}", date_of(issue, "closed_at"))))


def _comment(comment: JsonObject) -> Post:
    """A review comment has the path of a file, and a piece of the diff that ends with the line that it is about."""
    path, comment_id = string(comment, "path"), number(comment, "id")
    author = _author_and_role(comment)
    return Post(
        heading=f"Review comment by {author} on {path}" if path else f"Comment by {author}",
        details=joined(date_of(comment, "created_at"), _reactions(comment)),
        body=string(comment, "body"),
        diff=""
        if comment.get("in_reply_to_id")
        else "\n".join(string(comment, "diff_hunk").split("\n")[-_DIFF_LINES:]),
        fragments=(f"discussion_r{comment_id}" if path else f"issuecomment-{comment_id}",),
    )


def _author(post: JsonObject) -> str:
    """GitHub itself shows a deleted account as "ghost"."""
    return string(child(post, "user"), "login") or "ghost"


def _author_and_role(post: JsonObject) -> str:
    role = string(post, "author_association").lower()
    return f"{_author(post)} ({role})" if role in ("owner", "member", "collaborator", "contributor") else _author(post)


def _reactions(post: JsonObject) -> str:
    reactions = child(post, "reactions")
    counts = {"up": number(reactions, "+1"), "down": number(reactions, "-1")}
    return ", ".join(f"{counted(count, 'thumb')} {direction}" for direction, count in counts.items() if count)
