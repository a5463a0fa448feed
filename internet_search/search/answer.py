"""What a search came to, and how a race's outcomes decide that."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from internet_search.config.search_arguments import SearchRequest
from internet_search.engines.base import Query
from internet_search.engines.hits import Hit
from internet_search.errors import AllBackendsFailedError, DeadlineError, DecoyError, InternetSearchError
from internet_search.search.attempt import Attempt
from internet_search.search.fusion import fuse
from internet_search.search.race import Race

_ADVICE = {
    "rate_limited": "Wait for retry_after seconds, or add an engine.",
    "timeout": "Try again later, or allow more time.",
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
    # When the engines gave it. An answer that is second best has no such time, and is not cached.
    given_at: float | None = None

    def to_json(self) -> bytes:
        hits = [list(vars(hit).values()) for hit in self.hits]
        return json.dumps([hits, self.exhausted, self.provider, self.tried, self.warnings]).encode()

    @classmethod
    def from_json(cls, data: bytes) -> Self:
        rows, exhausted, provider, tried, warnings = json.loads(data)
        hits = [Hit(*row) for row in rows]
        return cls(hits=hits, exhausted=exhausted, provider=provider, tried=tried, warnings=warnings, cached=True)


def answer_of(race: Race, request: SearchRequest, query: Query) -> Answer:
    """Results, even if cut short; else the last resort's; else a true "nothing found"; else the failure."""
    failures, answer = race.failures, without_results(race)
    if fruitful := [attempt for attempt in race.attempts if attempt.harvest.hits]:
        best = max(fruitful, key=lambda each: (min(len(each.harvest.hits), request.max_results), each.succeeded))
        answer = _given_by(fruitful if request.merge else [best], answer, request, query)
        return answer if best.succeeded else replace(answer, given_at=None)
    if race.reserve and race.reserve.harvest.hits:
        return replace(_given_by([race.reserve], answer, request, query), given_at=None)
    if empty := [each for each in race.attempts if each.succeeded and not (each.harvest.ended_in_repeat and failures)]:
        answer = _given_by(empty[:1], answer, request, query)
        return answer if len(empty) == len(race.attempts) else replace(answer, given_at=None)
    unanswered = {attempt.engine.name for attempt in race.attempts if attempt.started} - failures.keys()
    failures |= {name: DeadlineError("It gave no answer before the deadline.") for name in sorted(unanswered)}
    repeaters = [attempt.engine.name for attempt in race.attempts if attempt.harvest.ended_in_repeat]
    failures |= {name: DecoyError("It repeated its earlier results.") for name in repeaters}
    return replace(answer, error=_failure(failures))


def without_results(race: Race) -> Answer:
    """Only who was asked and who failed."""
    return Answer(tried=race.tried, warnings=[f"{name}: {error}" for name, error in race.failures.items()])


def _given_by(attempts: list[Attempt], answer: Answer, request: SearchRequest, query: Query) -> Answer:
    hits: Sequence[Hit] = attempts[0].harvest.hits
    if request.merge:
        rankings = [(attempt.engine.backend.index, attempt.harvest.hits) for attempt in attempts]
        hits = fuse(rankings, request.search_type)[request.offset :]
    warnings = list(answer.warnings)
    for attempt in attempts:
        name = attempt.engine.name
        warnings += attempt.harvest.warnings
        warnings += [f"{each} was not applied by {name}." for each in attempt.engine.backend.ignored_arguments(query)]
        warnings += [] if attempt.succeeded else [f"Only the first pages of {name}'s results could be read."]
    return replace(
        answer,
        hits=hits,
        exhausted=all(attempt.harvest.exhausted for attempt in attempts),
        provider=",".join(attempt.engine.name for attempt in attempts),
        warnings=warnings,
        cached=all(attempt.asked_at is None for attempt in attempts),
        given_at=min(attempt.replied_at for attempt in attempts),
    )


def _failure(failures: dict[str, InternetSearchError]) -> InternetSearchError:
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
