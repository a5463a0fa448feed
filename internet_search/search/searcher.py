"""A search from start to finish."""

import time
from dataclasses import replace

from internet_search.cache.cache import STALE_SECONDS, Cache, Entry, key_for
from internet_search.cache.store import EntryKind
from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.limiter import CallLimiter
from internet_search.concurrency.single_flight import SingleFlight
from internet_search.config.search_arguments import SearchRequest
from internet_search.config.settings import Settings
from internet_search.core.text import spoken_duration
from internet_search.core.version import __version__
from internet_search.errors import DeadlineError
from internet_search.search.answer import Answer, answer_of, without_results
from internet_search.search.plan import EnginePlan, plan_for
from internet_search.search.results import WantedResults
from internet_search.search.scheduler import EngineScheduler
from internet_search.search.services import SearchServices
from internet_search.search.sites import SiteFilter, query_for
from internet_search.telemetry.events import log_event
from internet_search.telemetry.metrics import Metrics


class Searcher:
    def __init__(self, settings: Settings, cache: Cache, limiter: CallLimiter, metrics: Metrics) -> None:
        self.services = SearchServices(settings, cache, metrics)
        self._search_engines = settings.search_engines
        self._cache = cache
        self._limiter = limiter
        self._single_flight: SingleFlight[Answer] = SingleFlight()

    def search(self, request: SearchRequest, deadline: Deadline) -> Answer:
        """Gives a cached answer, joins an identical search that is under way, or asks the engines.

        Raises `ValidationError` if no engine can serve the request. The engines' failures come back in the answer.
        """
        wanted = _wanted_by(request)
        plan = plan_for(request, wanted.query, self.services.engines, self._search_engines)
        key = _cache_key(request, wanted, plan)
        if not (answer := self._cached(key, request)):
            with self._limiter.admit(deadline):
                try:
                    answer = self._single_flight.run(
                        (key, request.max_results, plan.last_resort),
                        deadline,
                        lambda: self._cached(key, request) or self._ask_engines(key, request, plan, wanted, deadline),
                    )
                except DeadlineError as error:
                    answer = self._stale(key, Answer()) or Answer(error=error)
        return replace(answer, warnings=list(dict.fromkeys([*plan.warnings, *answer.warnings])))

    def close(self) -> None:
        self.services.close()

    def _cached(self, key: str, request: SearchRequest) -> Answer | None:
        entry = self._cache.get(EntryKind.ANSWERS, key)
        answer = Answer.from_json(entry.value) if entry else None
        if not answer or (len(answer.hits) < request.max_results and not answer.exhausted):
            return None
        log_event("cache", decision="answer reused")
        return answer

    def _ask_engines(
        self, key: str, request: SearchRequest, plan: EnginePlan, wanted: WantedResults, deadline: Deadline
    ) -> Answer:
        """Stores a good answer. If every engine fails, it gives a stale one instead, if there is one."""
        log_event("cache", decision="no answer to reuse")
        outcome = EngineScheduler(plan, wanted, self.services, deadline).run()
        answer = answer_of(outcome, request, wanted.query)
        if answer.given_at is None:
            log_event("cache", decision="answer not stored", reason="an engine failed, or the last resort answered")
        else:
            self._cache.put(EntryKind.ANSWERS, key, Entry(answer.given_at, answer.to_json()), grace=STALE_SECONDS)
            log_event("cache", decision="answer stored")
        if any(each.succeeded or each.results.hits for each in outcome.engines):
            return answer
        return self._stale(key, without_results(outcome)) or answer

    def _stale(self, key: str, instead_of: Answer) -> Answer | None:
        entry = self._cache.get(EntryKind.ANSWERS, key, grace=max(0.0, STALE_SECONDS - self._cache.ttl))
        if not entry or not (stale := Answer.from_json(entry.value)).hits:
            return None
        log_event("cache", decision="stale answer used")
        age = spoken_duration(time.time() - entry.saved_at)
        notice = f"Every engine failed, so this is a stale answer from {age} ago."
        return replace(stale, tried=instead_of.tried, warnings=[notice, *instead_of.warnings, *stale.warnings])


def _wanted_by(request: SearchRequest) -> WantedResults:
    """A merge needs each engine's results from the top, since the offset applies to the fused ranking."""
    sites = SiteFilter.of(request)
    offset = 0 if request.merge else request.offset
    return WantedResults(query_for(request, sites), sites, offset, request.offset + request.max_results - offset)


def _cache_key(request: SearchRequest, wanted: WantedResults, plan: EnginePlan) -> str:
    """The number of results is not part of the key, so that a longer answer can serve a shorter request."""
    engines = [engine.identity for engine in plan.engines]
    return key_for(__version__, replace(wanted.query, depth=0), request.offset, plan.merge, plan.width, engines)
