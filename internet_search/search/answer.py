"""The answer to a search, and how it is made from what the engines gave."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from internet_search.config.search_arguments import SearchRequest
from internet_search.engines.base import EngineQuery
from internet_search.engines.hits import Hit
from internet_search.errors import AllBackendsFailedError, DeadlineError, DecoyError, InternetSearchError
from internet_search.search.fusion import fuse
from internet_search.search.progress import Progress, SearchOutcome
from internet_search.search.sites import FILE_TYPE_OPERATOR

_ADVICE = {
    "rate_limited": "Wait for retry_after seconds, or add an engine.",
    "timeout": "Try again later.",
}


@dataclass(frozen=True, kw_only=True)
class Answer:
    """`hits` start at the offset, and may be more than were asked for."""

    hits: Sequence[Hit] = ()
    exhausted: bool = False
    provider: str | None = None
    tried: Sequence[str] = ()
    warnings: Sequence[str] = ()
    error: InternetSearchError | None = None
    cached: bool = False
    # When the engines gave it. This is `None` for a fallback answer, which must not be cached.
    given_at: float | None = None

    def to_json(self) -> bytes:
        hits = [{name: value for name, value in vars(hit).items() if value not in (None, ())} for hit in self.hits]
        return json.dumps([hits, self.exhausted, self.provider, self.tried, self.warnings]).encode()

    @classmethod
    def from_json(cls, data: bytes) -> Self:
        rows, exhausted, provider, tried, warnings = json.loads(data)
        hits = [Hit(**row | {"authors": tuple(row.get("authors", ()))}) for row in rows]
        return cls(hits=hits, exhausted=exhausted, provider=provider, tried=tried, warnings=warnings, cached=True)


def answer_of(outcome: SearchOutcome, request: SearchRequest, query: EngineQuery) -> Answer:
    """The first of these that exists: an engine's results, the last resort's, "nothing found", or the failure."""
    if with_hits := [each for each in outcome.engines if each.results.hits]:
        best = max(with_hits, key=lambda each: (min(len(each.results.hits), request.max_results), each.succeeded))
        answer = _given_by(with_hits if request.merge else [best], outcome, request, query)
        return answer if best.succeeded else replace(answer, given_at=None)
    if outcome.last_resort and outcome.last_resort.results.hits:
        return replace(_given_by([outcome.last_resort], outcome, request, query), given_at=None)
    if empty := [each for each in outcome.engines if each.succeeded and not (each.results.doubt and outcome.failures)]:
        answer = _given_by(empty[:1], outcome, request, query)
        is_certain = not outcome.failures and not any(each.is_running for each in outcome.engines)
        return answer if is_certain else replace(answer, given_at=None)
    return replace(without_results(outcome), error=_failure(outcome))


def without_results(outcome: SearchOutcome) -> Answer:
    """An answer that says only which engines were asked and which failed."""
    return Answer(tried=outcome.tried, warnings=[f"{name}: {error}" for name, error in outcome.failures.items()])


def _given_by(providers: list[Progress], outcome: SearchOutcome, request: SearchRequest, query: EngineQuery) -> Answer:
    hits: Sequence[Hit] = providers[0].results.hits
    answer = without_results(outcome)
    warnings = [*answer.warnings, *(warning for each in providers for warning in _warnings(each, outcome, query))]
    if request.merge:
        rankings = [(each.engine.backend.index, each.results.hits) for each in providers]
        hits = fuse(rankings, request.search_type)[request.offset :]
        late = [each for each in outcome.engines if each.is_running and not each.error and each not in providers]
        warnings += [f"{each.engine.name} had not answered yet, so it is not part of the merge." for each in late]
    return replace(
        answer,
        hits=hits,
        exhausted=all(each.results.exhausted for each in providers),
        provider=",".join(each.engine.name for each in providers),
        warnings=warnings,
        cached=all(each.asked_at is None for each in providers),
        given_at=min(each.replied_at for each in providers),
    )


def _warnings(provider: Progress, outcome: SearchOutcome, query: EngineQuery) -> Iterator[str]:
    name, backend, hits = provider.engine.name, provider.engine.backend, provider.results.hits
    yield from provider.results.warnings
    for argument in backend.ignored_arguments(query):
        # We have enforced the time filter ourselves on the results that have a date.
        if argument != "time_filter" or not any(hit.date for hit in hits):
            yield f"{argument} was not applied by {name}."
        elif not all(hit.date for hit in hits):
            yield f"time_filter was not applied by {name} to the results without a date."
    if query.search_type != "text" and FILE_TYPE_OPERATOR.search(query.text):
        yield "filetype: is enforced only in text searches."
    if not provider.succeeded:
        yield f"Only the first pages of {name}'s results could be read."
    empty = [each.engine.name for each in outcome.engines if each.results.found_nothing]
    if hits and empty and backend.matches_by_meaning:
        yield f"{' and '.join(empty)} found nothing. {name} matches by meaning, so its results may be near misses."


def _failure(outcome: SearchOutcome) -> InternetSearchError:
    failures = outcome.failures
    for each in outcome.engines:
        if each.results.doubt:
            failures[each.engine.name] = DecoyError(each.results.doubt)
        elif each.started:
            failures.setdefault(each.engine.name, DeadlineError("It gave no answer before the deadline."))
    if not failures:
        return DeadlineError(f"The deadline passed before an engine could be asked. {_ADVICE['timeout']}")
    kinds = {error.error_type for error in failures.values()}
    kind = kinds.pop() if len(kinds) == 1 else AllBackendsFailedError.error_type
    waits = [error.retry_after for error in failures.values() if error.retry_after is not None]
    causes = " ".join(f"{name}: {error}" for name, error in failures.items())
    return InternetSearchError(
        f"No engine could answer. {causes} {_ADVICE.get(kind, '')}".strip(),
        error_type=kind,
        retry_after=min(waits, default=None),
    )
