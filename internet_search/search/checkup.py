"""Asks each engine once for each of its search types, whatever its health, for the doctor."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

from internet_search.cache.cache import Cache
from internet_search.config.engine_registry import ENGINES
from internet_search.config.search_arguments import search_request
from internet_search.config.settings import Settings
from internet_search.core.text import spoken_duration
from internet_search.core.wire import Reply
from internet_search.errors import DeadlineError, InternetSearchError, ParseError
from internet_search.search.engine_state import EngineState
from internet_search.search.plan import EnginePlan, is_chinese
from internet_search.search.rate_limit import NotAskedError
from internet_search.search.results import WantedResults
from internet_search.search.scheduler import EngineScheduler
from internet_search.search.services import SearchServices
from internet_search.search.sites import SiteFilter, query_for
from internet_search.telemetry.metrics import Metrics

_CHINESE_QUERY = "编程语言"
# A search type can take two requests, and an engine's types share its rate limit.
_REQUESTS_PER_TYPE = 2


@dataclass(frozen=True)
class Finding:
    engine: str
    search_type: str
    # "ok", "empty", "off", or an error type.
    outcome: str
    detail: str
    latency_ms: int | None = None
    # The HTTP status of a failure.
    status: int | None = None
    # This is never the reply of a limit or an error, which can hold a password or the user's address.
    unreadable_reply: Reply | None = field(default=None, repr=False)


def check_engines(settings: Settings, cache: Cache, query: str) -> list[Finding]:
    """All the requests run in parallel. `cache` should keep no replies, so that each engine is really asked."""
    services = SearchServices(replace(settings, max_retries=0, hedge_after=0), cache, Metrics())
    engines = [services.engines[name] for name in dict.fromkeys(settings.search_engines or ENGINES)]
    checks = [(engine, search_type) for engine in engines for search_type in _search_types(engine)]
    with ThreadPoolExecutor(len(checks)) as pool:
        try:
            return list(pool.map(lambda check: _check(check[0], check[1], query, settings, services), checks))
        finally:
            services.close()


def _search_types(engine: EngineState) -> list[str]:
    if engine.backend.missing_setting():
        return ["all"]
    return [search_type for search_type, depth in engine.backend.max_results._asdict().items() if depth]


def _check(engine: EngineState, search_type: str, query: str, settings: Settings, services: SearchServices) -> Finding:
    if setting := engine.backend.missing_setting():
        return Finding(engine.name, search_type, "off", f"Set {setting} to switch it on.")
    query = _CHINESE_QUERY if engine.name == "so360" and not is_chinese(query) else query
    request = search_request(settings.default_region, query=query, search_type=search_type)
    wanted = WantedResults(query_for(request, SiteFilter()), SiteFilter(), offset=0, count=1)
    waits = engine.rate_limiter.expected_wait(ahead=_REQUESTS_PER_TYPE * (len(_search_types(engine)) - 1))
    with services.lifetime.child(settings.search_timeout + min(waits, settings.search_timeout)) as deadline:
        plan = EnginePlan((engine,), ignores_health=True)
        (progress,) = EngineScheduler(plan, wanted, services, deadline).run().engines
    latency = round(1000 * (time.time() - progress.asked_at)) if progress.asked_at else None
    if progress.succeeded:
        count = len(progress.results.hits)
        return Finding(engine.name, search_type, "ok" if count else "empty", f"{count} results.", latency)
    error, reply = progress.error or DeadlineError("It gave no answer."), progress.failed_reply
    return Finding(
        engine.name,
        search_type,
        error.error_type,
        _advice(engine, search_type, error),
        latency,
        status=reply.status if reply else None,
        unreadable_reply=reply if isinstance(error, ParseError) else None,
    )


def _advice(engine: EngineState, search_type: str, error: InternetSearchError) -> str:
    health, now = engine.health(search_type), time.time()
    if health.is_suspended(now):
        advice = "Wait, or add an engine with a key or of your own."
        return f"{health.cause} It is suspended for {spoken_duration(health.until - now)}. {advice}"
    return str(error) if isinstance(error, NotAskedError) else f"{error} Searches ask the other engines first."
