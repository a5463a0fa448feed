"""Runs a call's searches together, and fuses their results."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.threads import start_daemon
from internet_search.config.research_arguments import ResearchRequest
from internet_search.config.search_arguments import search_request
from internet_search.engines.hits import Hit
from internet_search.errors import DeadlineError, InternetSearchError, ValidationError
from internet_search.search.answer import Answer
from internet_search.search.fusion import fuse
from internet_search.search.searcher import Searcher
from internet_search.search.sites import with_site_operators_of
from internet_search.telemetry.faults import as_our_error

_MAX_RESULTS = 50
# A search that ends a moment early can still hand over what its engines gave it.
_SHARE_OF_THE_TIME = 0.95


class Results(NamedTuple):
    """`error` is set if every search failed."""

    hits: list[Hit]
    warnings: list[str]
    error: InternetSearchError | None = None


class Searches:
    """Creating one starts the searches, each in a thread that belongs to this call alone."""

    def __init__(
        self,
        searcher: Searcher,
        request: ResearchRequest,
        queries: Sequence[str],
        deadline: Deadline,
        *,
        wanted: int,
        may_ask: Callable[[], bool] = lambda: True,
    ) -> None:
        """`may_ask` is called in those threads, because it may wait for a name to be resolved."""
        self._searcher = searcher
        self._request = request
        self._deadline = deadline
        self._max_results = min(wanted, _MAX_RESULTS)
        self._may_ask = may_ask
        self._answers = {
            query: start_daemon(partial(self._ask, query), "internet-search-research") for query in queries
        }

    @property
    def have_ended(self) -> bool:
        return not self._deadline.remaining or all(answer.done() for answer in self._answers.values())

    def results(self) -> Results:
        """Waits for the searches, and stops those that are late."""
        with self._deadline:
            answers = {query: self._answer(future) for query, future in self._answers.items()}
        hits = fuse([(query, answer.hits) for query, answer in answers.items()], self._request.search_type)
        warnings = [warning for answer in answers.values() for warning in answer.warnings]
        errors = {query: answer.error for query, answer in answers.items() if answer.error}
        if len(errors) == len(answers):
            return Results([], warnings, next(iter(errors.values())))
        return Results(
            hits, [*(f'The search for "{query}" failed. {error}' for query, error in errors.items()), *warnings]
        )

    def _ask(self, query: str) -> Answer:
        if not self._may_ask():
            return Answer()
        request = self._request
        search = search_request(
            query=query,
            max_results=self._max_results,
            search_type=request.search_type,
            region=request.region,
            time_filter=request.time_filter,
            include_domains=request.include_domains,
            exclude_domains=request.exclude_domains,
        )
        # The operators are added after the check of the query's length, since the caller did not write them there.
        search = replace(search, query=with_site_operators_of(request.question, search.query))
        with self._deadline.child(_SHARE_OF_THE_TIME * self._deadline.seconds) as deadline:
            return self._searcher.search(search, deadline)

    def _answer(self, future: Future[Answer]) -> Answer:
        with suppress(DeadlineError):
            self._deadline.wait_for(future)
        try:
            return future.result() if future.done() else Answer(error=self._deadline.error)
        except ValidationError:
            raise
        except Exception as error:  # noqa: BLE001
            return Answer(error=as_our_error(error))
