"""A question with its answers, from Stack Overflow or another Stack Exchange site.

A page costs two requests of the 300 that an IP address has each day. Comments would cost a third, and are left out.
"""

import re
from functools import partial
from html import unescape
from urllib.parse import SplitResult

from internet_search.config.settings import key_setting
from internet_search.core.loose_json import JsonObject, child, number, objects, parse_json_object, string
from internet_search.core.quotas import Pause, stack_exchange_pause
from internet_search.core.wire import Reply
from internet_search.errors import AuthError
from internet_search.sites.base import Ask, Listing, Route, Site, ThreadRoute, paged
from internet_search.sites.replies import check_status, counted, date_of, joined, missing, quota_spent, unreadable
from internet_search.sites.thread import Post, Thread

_ID = "[0-9]{1,10}"
_PATH = re.compile(
    # A short link may end with the id of the user who shared it.
    rf"/q/(?P<short>{_ID})(?:/[^/]*)?/?|/a(?:nswers)?/(?P<answer>{_ID})(?:/[^/]*)?/?"
    rf"|/questions/(?P<question>{_ID})(?:/[^/]*(?:/(?P<linked>{_ID}))?)?/?",
    re.IGNORECASE,
)
_HOSTS_WITHOUT_QUESTIONS = re.compile(r"(?:(?:api|chat|data|area51)\..*|stackexchange\.com)")
_MAX_PAGES = 3


class StackExchange(Site):
    shares_quota_with = "stackexchange"
    api_name = "the Stack Exchange API"

    def route(self, url: SplitResult) -> Route | None:
        host = (url.hostname or "").rstrip(".").removeprefix("www.")
        if _HOSTS_WITHOUT_QUESTIONS.fullmatch(host) or not (path := _PATH.fullmatch(url.path)):
            return None
        question, answer = path["question"] or path["short"] or "", path["answer"] or path["linked"] or ""
        return ThreadRoute((host, question, answer), partial(self._read, host, question, answer))

    def requested_pause(self, reply: Reply) -> Pause | None:
        return stack_exchange_pause(reply)

    def _read(self, host: str, question_id: str, linked_answer: str, ask: Ask) -> Thread:
        def listing(path: str, **params: str | int) -> Listing:
            params |= {"site": host, "filter": "withbody"} | ({"key": self.key} if self.key else {})
            return self._listing(ask(self._request("api.stackexchange.com", f"/2.3{path}", params)))

        def answers_on(page: int) -> Listing:
            return listing(f"/questions/{question_id}/answers", sort="votes", order="desc", pagesize=100, page=page)

        if not question_id:
            question_id = str(number(_only(listing(f"/answers/{linked_answer}"), "answer"), "question_id"))
        question = _only(listing(f"/questions/{question_id}"), "question")
        if not string(question, "title"):
            raise unreadable()
        warnings: list[str] = []
        answers = [] if question.get("answer_count") == 0 else list(paged(answers_on, "answers", _MAX_PAGES, warnings))
        answers.sort(key=lambda answer: str(answer.get("answer_id")) != linked_answer)
        if linked_answer and not (answers and str(answers[0].get("answer_id")) == linked_answer):
            warnings.append("The answer that the URL names is not among these. It may have been deleted.")
        return Thread(
            url=f"https://{host}/questions/{question_id}",
            title=unescape(string(question, "title")),
            author=_author(question),
            published=date_of(question, "creation_date") or None,
            posts=(_question(question), *(_answer(answer, host) for answer in answers)),
            credit=f"Source: https://{host}/q/{question_id} through the Stack Exchange API, without the comments.",
            warnings=tuple(warnings),
        )

    def _listing(self, reply: Reply) -> Listing:
        wrapper = parse_json_object(reply.body)
        if (pause := stack_exchange_pause(reply)) and pause.is_refusal:
            raise quota_spent("" if self.key else "stackexchange")
        if self.key and "key" in string(wrapper, "error_message"):
            raise AuthError(f"It refused the key. Check {key_setting('stackexchange')}.")
        check_status(reply, "question")
        if not isinstance(wrapper.get("items"), list):
            raise unreadable()
        return Listing(objects(wrapper, "items"), wrapper.get("has_more") is True)


def _only(listing: Listing, thing: str) -> JsonObject:
    """A deleted or unknown post comes as an empty list."""
    if not listing.items:
        raise missing(thing)
    return listing.items[0]


def _question(question: JsonObject) -> Post:
    tags = question.get("tags")
    closed = unescape(string(question, "closed_reason"))
    details = joined(
        f"Asked by {_author(question)}",
        *_dates(question),
        counted(number(question, "score"), "vote"),
        counted(number(question, "answer_count"), "answer"),
        closed and f"closed: {closed}",
        f"tags: {', '.join(map(str, tags))}" if isinstance(tags, list) and tags else "",
        _licence(question),
    )
    return Post(details=details, body=string(question, "body"), is_html=True, fragments=("question",))


def _answer(answer: JsonObject, host: str) -> Post:
    answer_id = number(answer, "answer_id")
    kind = "Accepted answer" if answer.get("is_accepted") else "Answer"
    return Post(
        heading=f"{kind} by {_author(answer)} ({counted(number(answer, 'score'), 'vote')})",
        details=joined(*_dates(answer), _licence(answer), f"https://{host}/a/{answer_id}"),
        body=string(answer, "body"),
        is_html=True,
        fragments=(str(answer_id), f"answer-{answer_id}"),
    )


def _author(post: JsonObject) -> str:
    return unescape(string(child(post, "owner"), "display_name")) or "an unknown user"


def _dates(post: JsonObject) -> tuple[str, str]:
    edited = date_of(post, "last_edit_date")
    return date_of(post, "creation_date"), edited and f"edited {edited}"


def _licence(post: JsonObject) -> str:
    return string(post, "content_license") or "CC BY-SA"
