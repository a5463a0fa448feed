"""Which engines take part in a search, and in what order."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from internet_search.engines.base import Query
from internet_search.errors import ValidationError
from internet_search.search.engine import Engine


class Lineup(NamedTuple):
    engines: list[Engine]
    last_resort: Engine | None
    warnings: list[str]


def line_up(engines: Mapping[str, Engine], chosen: Sequence[str], query: Query, offset: int) -> Lineup:
    order = list(dict.fromkeys(chosen or engines))
    if not chosen and query.search_type != "text":
        # DuckDuckGo's news and images come from Bing, and are blocked more often.
        order.remove("duckduckgo")
        order.insert(order.index("bing") + 1, "duckduckgo")
    obstacles = {name: _obstacle(engines[name], query, offset) for name in order}
    able = [engines[name] for name in order if not obstacles[name]]
    if not able:
        raise _nobody_can(engines, obstacles, query)
    warnings = [f"{name} was skipped: it {obstacle}." for name, obstacle in obstacles.items() if obstacle and chosen]
    if len(able) > 1 and able[-1].backend.is_last_resort:
        return Lineup(able[:-1], able[-1], warnings)
    return Lineup(able, None, warnings)


def _obstacle(engine: Engine, query: Query, offset: int) -> str | None:
    backend = engine.backend
    reach = backend.reach.of(query.search_type)
    if setting := backend.missing_setting():
        return f"needs {setting}"
    if not reach:
        return f"does not serve search_type {query.search_type}"
    return backend.obstacle(query) or (f"goes only to offset {reach - 1}" if offset >= reach else None)


def _nobody_can(engines: Mapping[str, Engine], obstacles: Mapping[str, str | None], query: Query) -> ValidationError:
    reaches = [engines[name].backend.reach for name in obstacles if not _obstacle(engines[name], query, 0)]
    if reaches:
        deepest = max(reach.of(query.search_type) for reach in reaches) - 1
        return ValidationError(f"offset must be at most {deepest}, the deepest that these engines reach.")
    reasons = "; ".join(f"{name} {obstacle}" for name, obstacle in obstacles.items())
    return ValidationError(f"None of the engines can serve this search: {reasons}.")
