"""Asks engines in order, and starts the next one when an engine fails, finds nothing or stays silent (hedging).

The caller's thread owns all the state of a search. The attempts run in other threads, and only put events on its queue.
"""

import math
import time
from contextlib import suppress
from dataclasses import replace
from queue import Empty, SimpleQueue

from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.threads import start_daemon, start_in_pool
from internet_search.errors import CancelledError, DeadlineError, RateLimitedError
from internet_search.search.attempt import Attempt
from internet_search.search.engine_state import EngineState
from internet_search.search.health import Health
from internet_search.search.plan import EnginePlan
from internet_search.search.progress import Event, Progress, SearchOutcome
from internet_search.search.rate_limit import NotAskedError
from internet_search.search.results import WantedResults
from internet_search.search.services import SearchServices
from internet_search.telemetry.events import log_event

# The last resort is asked when this share of the time is left, so that its answer is ready if the others time out.
_LAST_RESORT_SHARE = 0.3
# In the default order, this many indexes that find nothing end the search, to spare the other engines' small quotas.
_INDEXES_THAT_PROVE_NOTHING_EXISTS = 2
_PROBE_THREAD = "internet-search-probe"


class EngineScheduler:
    def __init__(self, plan: EnginePlan, wanted: WantedResults, services: SearchServices, deadline: Deadline) -> None:
        self._plan = plan
        self._wanted = wanted
        self._search_type = wanted.query.search_type
        self._services = services
        self._call_deadline = deadline
        # Stopping this one cancels the attempts, and leaves the call its time.
        self._deadline = deadline.child()
        # Each event comes with its monotonic time. `None` only wakes the scheduler, when the call is cancelled.
        self._events: SimpleQueue[tuple[Progress, Event, float] | None] = SimpleQueue()
        self._engines = [Progress(engine) for engine in plan.engines]
        self._last_resort = Progress(plan.last_resort) if plan.last_resort else None
        self._started: list[Progress] = []
        self._has_probed = False
        self._last_resort_at = time.monotonic() + (1 - _LAST_RESORT_SHARE) * deadline.remaining
        self._merge_ends_at = math.inf

    def run(self) -> SearchOutcome:
        """Returns what each engine gave, after recording the engines' health."""
        with self._deadline:
            self._deadline.on_stop(lambda: self._events.put(None))
            while self._deadline.remaining and not self._is_settled(now := time.monotonic()):
                if candidates := self._candidates(now):
                    self._start_one_of(candidates)
                else:
                    self._receive_events(timeout=min(self._next_timer(now) - now, self._deadline.remaining))
        for progress in self._started:
            if not progress.finished:
                progress.error = self._silence_of(progress) or progress.error
                self._record_health(progress)
        return SearchOutcome(self._engines, self._last_resort, [progress.engine.name for progress in self._started])

    # When a search is over, and when it needs another engine.

    def _is_settled(self, now: float) -> bool:
        if not self._has_winner():
            last_resort_is_pending = self._last_resort and not self._last_resort.finished and not self._has_results()
            return self._has_run_out(now) and not last_resort_is_pending
        if not self._plan.merge or now >= self._merge_ends_at:
            return True
        is_awaited = any(each.is_running and not each.error and not each.was_demoted for each in self._engines)
        return not is_awaited and not self._candidates(now)

    def _candidates(self, now: float) -> list[Progress]:
        """The engines of which one should be started now, if any."""
        if sum(self._is_counted_on(each, now) for each in self._engines) < self._plan.width and self._unasked():
            return self._unasked()
        last_resort = self._last_resort
        if last_resort and not last_resort.started and not last_resort.finished and not self._has_results():
            return [last_resort] if now >= self._last_resort_at or self._has_run_out(now) else []
        return []

    def _is_counted_on(self, progress: Progress, now: float) -> bool:
        """Whether the engine fills one of the plan's places. In a merge, one that has answered keeps its place."""
        if progress.finished:
            return self._plan.merge and progress.succeeded
        # A merge that has some results does not spend a small quota on replacing an engine that is merely slow.
        is_in_time = now < progress.overdue_at or (self._plan.merge and self._has_winner())
        return progress.started and not progress.error and is_in_time

    def _unasked(self) -> list[Progress]:
        return [] if self._nothing_exists() else [each for each in self._engines if not (each.started or each.finished)]

    def _has_run_out(self, now: float) -> bool:
        """Whether nothing more is to be expected from the engines, apart from the last resort."""
        if self._nothing_exists():
            return not any(each.is_running and self._is_counted_on(each, now) for each in self._engines)
        return all(each.finished for each in self._engines)

    def _nothing_exists(self) -> bool:
        indexes = {each.engine.backend.index for each in self._engines if each.results.found_nothing}
        return self._plan.is_default_order and len(indexes) >= _INDEXES_THAT_PROVE_NOTHING_EXISTS

    def _has_winner(self) -> bool:
        return any(each.succeeded and each.results.hits for each in self._engines)

    def _has_results(self) -> bool:
        return any(each.results.hits for each in self._engines)

    def _next_timer(self, now: float) -> float:
        moments = [self._last_resort_at, self._merge_ends_at, *(each.overdue_at for each in self._started)]
        return min((moment for moment in moments if moment > now), default=math.inf)

    # Which engine goes next.

    def _start_one_of(self, candidates: list[Progress]) -> None:
        """Starts the first healthy engine, or else the demoted one that is most likely to answer."""
        demoted: dict[Progress, Health] = {}
        chosen = None
        for progress in candidates:
            health = self._health_for_this_search(progress)
            if not health.failures:
                chosen = progress
                break
            if health.is_suspended(now := time.time()):
                progress.finished = True
                progress.error = NotAskedError(f"Suspended. {health.cause}", retry_after=health.until - now)
                log_event("engine_skipped", engine=progress.engine.name, cause=str(progress.error))
            else:
                demoted[progress] = health
        if demoted and not chosen:
            chosen = min(demoted, key=lambda each: demoted[each].rank_when_demoted(time.time()))
            chosen.was_demoted = True
        for progress, health in demoted.items():
            if health.needs_probe(time.time()) and (progress is not chosen or self._plan.merge):
                self._probe_in_background(progress.engine, health)
        if chosen:
            self._start(chosen)

    def _health_for_this_search(self, progress: Progress) -> Health:
        """The search that gets to probe an engine treats it as healthy, unless the probe is likely to hang."""
        engine = progress.engine
        health = Health() if self._plan.ignores_health else engine.health(self._search_type)
        if not health.needs_probe(time.time()) or health.unreachable:
            return health
        if not engine.claim_probe(self._search_type, self._deadline.remaining):
            return engine.health(self._search_type)
        progress.probe_claimed_at = time.time()
        return Health()

    def _probe_in_background(self, engine: EngineState, health: Health) -> None:
        """Runs this search on an unreachable engine alone, only to learn its health. A search starts one at most."""
        if self._has_probed or not engine.claim_probe(self._search_type, health.probe_interval(time.time())):
            return
        self._has_probed = True
        log_event("engine_probed", engine=engine.name)
        deadline = self._services.lifetime.child(self._services.probe_seconds)
        plan, wanted = EnginePlan((engine,), ignores_health=True, is_background=True), replace(self._wanted, count=1)

        def probe() -> None:
            with deadline:
                EngineScheduler(plan, wanted, self._services, deadline).run()

        start_daemon(probe, _PROBE_THREAD)

    def _start(self, progress: Progress) -> None:
        def report(event: Event) -> None:
            self._events.put((progress, event, time.monotonic()))

        progress.started, progress.overdue_at = True, time.monotonic() + self._services.hedge_after
        self._started.append(progress)
        attempt = Attempt(progress.engine, self._wanted, self._services, self._deadline, report)
        if self._plan.is_background:
            start_daemon(attempt.run, _PROBE_THREAD)
        else:
            start_in_pool(progress.engine.pool, attempt.run)

    # What the attempts report, and what that says about their engines.

    def _receive_events(self, timeout: float) -> None:
        """Waits for an event, and applies it and all that have arrived with it."""
        with suppress(Empty):
            message = self._events.get(timeout=timeout)
            while message:
                progress, event, moment = message
                progress.apply(event, moment, self._services.hedge_after, merge=self._plan.merge)
                if progress.finished:
                    self._record_health(progress)
                message = self._events.get_nowait()
        if self._has_winner():
            self._merge_ends_at = min(self._merge_ends_at, time.monotonic() + self._services.hedge_after)

    def _silence_of(self, progress: Progress) -> DeadlineError | None:
        """An engine is not blamed if the search ended before it had a fair time to answer."""
        if progress.silent_since is None:
            return None
        silence = time.monotonic() - progress.silent_since
        timed_out = not self._call_deadline.remaining and not isinstance(self._call_deadline.error, CancelledError)
        fair_time = min(self._services.hedge_after, self._deadline.seconds / 2 if timed_out else math.inf)
        if silence < 0.9 * fair_time:
            return None
        self._services.metrics.record_error(progress.engine.name)
        return DeadlineError(f"It gave no answer in {silence:.1f} s.")

    def _record_health(self, progress: Progress) -> None:
        engine, error = progress.engine, progress.error
        is_block = isinstance(error, RateLimitedError)
        if progress.asked_at is None or isinstance(error, NotAskedError) or not (error or progress.succeeded):
            if progress.probe_claimed_at is not None:
                engine.release_probe(self._search_type, progress.probe_claimed_at)
        elif error and (is_block or not progress.results.hits):
            pause = engine.record_failure(self._search_type, error, progress.asked_at)
            error.retry_after = pause if is_block else error.retry_after
        else:
            engine.record_success(self._search_type, progress.asked_at)
