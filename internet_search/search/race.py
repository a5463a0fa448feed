"""Asks engines in turn, and the next one as well when those being asked fall silent."""

import math
import threading
import time
from collections.abc import Sequence

from internet_search.concurrency.deadline import Deadline
from internet_search.errors import CancelledError, DeadlineError, InternetSearchError, RateLimitedError
from internet_search.search.attempt import Attempt, Means, NotAskedError
from internet_search.search.engine import Engine
from internet_search.search.harvest import Goal

# The last resort is asked when this share of the time is left, so that its answer is at hand if the others time out.
_LAST_RESORT_SHARE = 0.3


class Race:
    """After `run`, `attempts` and `reserve` hold what each engine gave, and the engines' health is up to date."""

    def __init__(
        self,
        engines: Sequence[Engine],
        last_resort: Engine | None,
        goal: Goal,
        means: Means,
        deadline: Deadline,
        *,
        all_at_once: bool,
    ) -> None:
        self._search_type = goal.query.search_type
        self._means = means
        self._call_deadline = deadline
        self._deadline = deadline.child()
        self._all_at_once = all_at_once
        self._changed = threading.Event()
        self.attempts = [Attempt(engine, goal, means, self._deadline, self._changed.set) for engine in engines]
        self.reserve = Attempt(last_resort, goal, means, self._deadline, self._changed.set) if last_resort else None
        self.tried: list[str] = []
        self._demoted: set[Attempt] = set()
        self._probes: dict[Attempt, float] = {}
        self._judged: set[Attempt] = set()
        self._reserve_at = time.monotonic() + (1 - _LAST_RESORT_SHARE) * deadline.remaining
        self._closes_at = math.inf

    def run(self) -> None:
        with self._deadline:
            self._deadline.on_stop(self._changed.set)
            while self._deadline.remaining:
                self._changed.clear()
                now = time.monotonic()
                for attempt in self._everyone():
                    if attempt.finished:
                        self._judge(attempt)
                if self._is_settled(now):
                    break
                if not self._advance(now):
                    self._changed.wait(min(self._next_decision(now) - now, self._deadline.remaining))
        for attempt in self._everyone():
            self._judge(attempt)

    @property
    def failures(self) -> dict[str, InternetSearchError]:
        return {attempt.engine.name: attempt.error for attempt in self._everyone() if attempt.error}

    def _everyone(self) -> list[Attempt]:
        return [*self.attempts, self.reserve] if self.reserve else self.attempts

    def _is_settled(self, now: float) -> bool:
        if not any(attempt.succeeded and attempt.harvest.hits for attempt in self.attempts):
            needs_reserve = self.reserve and not self.reserve.finished and not self._has_results()
            return all(attempt.finished for attempt in self.attempts) and not needs_reserve
        self._closes_at = min(self._closes_at, now + self._means.hedge_after)
        awaited = [attempt for attempt in self.attempts if attempt not in self._demoted and attempt.error is None]
        return not self._all_at_once or now >= self._closes_at or all(attempt.finished for attempt in awaited)

    def _has_results(self) -> bool:
        return any(attempt.harvest.hits for attempt in self.attempts)

    def _advance(self, now: float) -> bool:
        """Let one more attempt go, if it is time for that."""
        waiting = [attempt for attempt in self.attempts if _may_go(attempt, now)]
        if waiting and (self._all_at_once or now >= self._all_silent_at()):
            # Engines not yet asked come first, those in good health before the demoted; then whoever can go soonest.
            self._let_go(min(waiting, key=lambda each: (each.expects_to_go_at or 0.0, each in self._demoted)))
            return True
        little_hope = now >= self._reserve_at or all(attempt.finished for attempt in self.attempts)
        if little_hope and self.reserve and _may_go(self.reserve, now) and not self._has_results():
            self._let_go(self.reserve)
            return True
        return False

    def _all_silent_at(self) -> float:
        running = [each for each in self.attempts if not each.finished and each.expects_to_go_at is None]
        return max((attempt.silent_since + self._means.hedge_after for attempt in running), default=0.0)

    def _next_decision(self, now: float) -> float:
        moments = [self._all_silent_at(), self._reserve_at, self._closes_at]
        moments += [attempt.not_before for attempt in self._everyone()]
        # An attempt moves its own silence forward without telling us, and back when a reply comes early.
        return min(now + self._means.hedge_after, *(moment for moment in moments if moment > now), math.inf)

    def _let_go(self, attempt: Attempt) -> None:
        if not attempt.started:
            engine, now = attempt.engine, time.time()
            health = engine.health(self._search_type)
            if health.needs_probe(now) and engine.claim_probe(self._search_type, self._deadline.remaining):
                self._probes[attempt] = time.time()
            elif health.failures and (health := engine.health(self._search_type)).is_resting(now):
                attempt.refuse(NotAskedError(f"Resting. {health.cause}", retry_after=health.until - now))
                return
            elif health.is_demoted(now) and attempt not in self._demoted:
                self._demoted.add(attempt)
                return
            self.tried.append(engine.name)
        attempt.proceed()

    def _judge(self, attempt: Attempt) -> None:
        """Record what the attempt shows about its engine, once it has finished or the race has."""
        if attempt in self._judged or not attempt.started:
            return
        self._judged.add(attempt)
        if not attempt.finished and not (attempt.error and not attempt.awaits_reply):
            attempt.error = self._silence_of(attempt) or attempt.error
        engine, error = attempt.engine, attempt.error
        is_block = isinstance(error, RateLimitedError)
        if attempt.asked_at is None or isinstance(error, NotAskedError) or not (error or attempt.succeeded):
            if attempt in self._probes:
                engine.release_probe(self._search_type, self._probes[attempt])
        elif error and (is_block or not attempt.harvest.hits):
            engine.record_failure(self._search_type, error, attempt.asked_at)
            if is_block:
                error.retry_after = max(0.0, engine.health(self._search_type).until - time.time())
        else:
            engine.record_success(self._search_type, attempt.asked_at)

    def _silence_of(self, attempt: Attempt) -> DeadlineError | None:
        """An engine is not to blame for a race that ended before it had had its time."""
        silence = time.monotonic() - attempt.silent_since
        timed_out = not self._call_deadline.remaining and not isinstance(self._call_deadline.error, CancelledError)
        allowed = min(self._means.hedge_after, self._deadline.seconds / 2 if timed_out else math.inf)
        if not attempt.awaits_reply or silence < allowed * 0.9:
            return None
        self._means.metrics.record_error(attempt.engine.name)
        return DeadlineError(f"It gave no answer in {silence:.1f} s.")


def _may_go(attempt: Attempt, now: float) -> bool:
    return attempt.expects_to_go_at is not None and now >= attempt.not_before
