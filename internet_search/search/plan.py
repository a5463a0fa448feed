"""Chooses the engines that may take part in a search, and their order."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from internet_search.config.engine_registry import CHINESE_ENGINES, DEFAULT_ORDERS
from internet_search.config.search_arguments import SearchRequest
from internet_search.config.settings import PREFIX
from internet_search.core.regions import NO_REGION
from internet_search.engines.base import Backend, EngineQuery
from internet_search.errors import ValidationError
from internet_search.search.engine_state import EngineState, EngineStates

# For these types, SEARCH_ENGINES is the whole list. For the others, it restricts the default order.
_LISTED_TYPES = ("text", "news", "images")
_HAN = re.compile("[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af]")
_KANA_OR_HANGUL = re.compile("[\u1100-\u11ff\u3041-\u30fa\u3130-\u318f\u31f0-\u31ff\uac00-\ud7a3\uff66-\uffdc]")


@dataclass(frozen=True)
class EnginePlan:
    engines: tuple[EngineState, ...]
    # It is asked only if the others give nothing.
    last_resort: EngineState | None = None
    merge: bool = False
    # How many engines are to be at work at a time.
    width: int = 1
    is_default_order: bool = False
    # A probe and the doctor ask an engine even if it is suspended.
    ignores_health: bool = False
    # Nobody waits for the answer, so the search must not delay the program's exit.
    is_background: bool = False
    warnings: tuple[str, ...] = ()


def plan_for(request: SearchRequest, query: EngineQuery, engines: EngineStates, setting: Sequence[str]) -> EnginePlan:
    """`setting` is SEARCH_ENGINES. Raises `ValidationError` if no engine can serve the search."""
    named = request.engines or (setting if query.search_type in _LISTED_TYPES else ())
    order = dict.fromkeys(named or _default_order(query, setting))
    obstacles = {name: _obstacle(engines[name].backend, query, request.offset) for name in order}
    able = [engines[name] for name in order if not obstacles[name]]
    if not able:
        raise _no_engine_can(engines, obstacles, query)
    last_resort = able.pop() if len(able) > 1 and able[-1].backend.is_last_resort else None
    # The setting lists the engines of every type, so it is no surprise that some of them do not serve this one.
    expected = request.engines or [name for name in named if engines[name].backend.max_results.of(query.search_type)]
    merged = [engine for engine in able if named or not engine.backend.is_merge_substitute]
    return EnginePlan(
        tuple(able),
        last_resort,
        merge=request.merge,
        width=max(len(merged), 1) if request.merge else 1,
        is_default_order=not named,
        warnings=tuple(f"{name} was skipped: it {why}." for name, why in obstacles.items() if why and name in expected),
    )


def is_chinese(text: str, region: str = NO_REGION) -> bool:
    if region != NO_REGION:
        return region == "cn-zh"
    return bool(_HAN.search(text)) and not _KANA_OR_HANGUL.search(text)


def _default_order(query: EngineQuery, setting: Sequence[str]) -> list[str]:
    order = list(DEFAULT_ORDERS[query.search_type])
    if query.search_type == "text" and is_chinese(query.text, query.region):
        after_bing = order.index("bing") + 1
        order[after_bing:after_bing] = CHINESE_ENGINES
    if not (allowed := [name for name in order if name in setting or not setting]):
        raise ValidationError(
            f"{PREFIX}SEARCH_ENGINES names no engine for search_type {query.search_type}. "
            f"Add any of: {', '.join(order)}."
        )
    return allowed


def _obstacle(backend: Backend, query: EngineQuery, offset: int) -> str | None:
    depth = backend.max_results.of(query.search_type)
    if setting := backend.missing_setting():
        return f"needs {setting}"
    if not depth:
        return f"does not serve search_type {query.search_type}"
    return backend.obstacle(query) or (f"goes only to offset {depth - 1}" if offset >= depth else None)


def _no_engine_can(engines: EngineStates, obstacles: Mapping[str, str | None], query: EngineQuery) -> ValidationError:
    backends = [engines[name].backend for name in obstacles]
    if depths := [each.max_results.of(query.search_type) for each in backends if not _obstacle(each, query, 0)]:
        return ValidationError(f"offset must be at most {max(depths) - 1}, the deepest that these engines reach.")
    reasons = "; ".join(f"{name} {obstacle}" for name, obstacle in obstacles.items())
    others = [name for name in DEFAULT_ORDERS[query.search_type] if name not in obstacles]
    advice = f" Other engines for search_type {query.search_type}: {', '.join(others)}." if others else ""
    return ValidationError(f"None of the engines can serve this search: {reasons}.{advice}")
