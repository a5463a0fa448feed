"""Searches against stand-in engines that go through bad spells and run out of quota.

    python -m tools.bench.simulation [spells | china] [--seed N]

Searches come 20 simulated seconds apart, and the wall clock jumps to each. Within a search, time runs faster than
life: latencies, timeouts and HEDGE_AFTER are divided by the scenario's speed, and the results are multiplied by it.
"""

import argparse
import random
import threading
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import mean
from unittest.mock import patch

from internet_search import InternetSearch, SearchResponse
from internet_search.config.engine_registry import ENGINES
from internet_search.config.settings import Settings
from internet_search.core.quotas import seconds_until_midnight
from internet_search.search.engine_state import load_backend
from tests.standins import markup, vendors
from tests.standins.engines import Engines
from tests.standins.web import HANG, Answer, Seen
from tools.bench.measures import percentile, print_table

SECONDS_APART = 20
MEAN_SPELL_SECONDS = {"good": 900, "bad": 600}
KEYLESS = ("duckduckgo", "bing", "tavily", "keenable", "parallel", "exa", "firecrawl", "anysearch", "wikipedia")
BLOCKS = {"duckduckgo": markup.DUCKDUCKGO_CHALLENGE, "bing": markup.BING_CHALLENGE, "parallel": vendors.PARALLEL_LIMIT}
# Exa's is its documented default. The others are unpublished, and are taken to be as small.
DAILY_QUOTAS = dict.fromkeys(("tavily", "parallel", "exa", "firecrawl"), 50)
SPENT = {"parallel": vendors.PARALLEL_LIMIT, "exa": vendors.EXA_LIMIT, "firecrawl": vendors.FIRECRAWL_CAP}
WARM_UP_SEARCHES = 5
BACKGROUND_THREADS = ("internet-search-probe", "internet-search-session")
HOME_PAGE_SECONDS = 1.6


@dataclass(frozen=True)
class Scenario:
    searches: int
    speed: int
    with_bad_spells: tuple[str, ...]
    # All other engines hang.
    always_good: tuple[str, ...] = ()
    queries: tuple[str, ...] = ("garden birds",)
    search_engines: tuple[str, ...] = ()


SCENARIOS = {
    "spells": Scenario(1000, 4, KEYLESS),
    "china": Scenario(400, 2, ("bing",), ("anysearch", "so360"), queries=("garden birds", "花园里的鸟")),
}


@dataclass(frozen=True)
class Search:
    query: str
    response: SearchResponse
    seconds: float
    # Whether any engine but Wikipedia was in a good spell and had quota left.
    web_was_available: bool

    @property
    def is_right(self) -> bool:
        return bool(self.response.results) and self.response.results[0].title.startswith(self.query)


class SimulatedEngines(Engines):
    """Answers as the schedule says for the search that is under way."""

    def __init__(self, scenario: Scenario, seed: int) -> None:
        super().__init__()
        self.turn = 0
        self.answered: Counter[str] = Counter()
        self.schedules = {name: _schedule(name, seed, scenario.searches) for name in scenario.with_bad_spells}
        self._scenario = scenario

    def answer(self, seen: Seen) -> Answer:
        engine = seen.path.split("/")[1]
        if (state := self._state(engine)) == "hang":
            return HANG
        if seen.path == "/bing/" and state in ("good", "decoy"):
            return replace(super().answer(seen), delay=HOME_PAGE_SECONDS / self._scenario.speed)
        return replace(self._reply(engine, state, seen), delay=latency(self.turn) / self._scenario.speed)

    def can_answer(self, engine: str) -> bool:
        return self._state(engine) == "good" and self.answered[engine] != DAILY_QUOTAS.get(engine)

    def _state(self, engine: str) -> str:
        if engine in self.schedules:
            return self.schedules[engine][self.turn]
        return "good" if engine in self._scenario.always_good else "hang"

    def _reply(self, engine: str, state: str, seen: Seen) -> Answer:
        if state == "5xx":
            return Answer(status=503)
        if state == "block":
            return BLOCKS.get(engine, Answer("Too Many Requests", 429))
        if state == "decoy":
            return markup.bing_web(self.results(engine, "pension funds"))
        if self.answered[engine] == DAILY_QUOTAS.get(engine):
            return SPENT.get(engine) or vendors.tavily_cap(seconds_until_midnight(time.time()))
        self.answered[engine] += 1
        return self.normal(seen)


def latency(turn: int) -> float:
    """All engines take equally long over one search, so that it can be compared with a healthy engine's time."""
    return random.Random(turn).uniform(0.15, 0.45)


def _schedule(engine: str, seed: int, searches: int) -> list[str]:
    chance, states = random.Random(f"{engine} {seed}"), []
    troubles = ["block", "hang", "5xx"] + ["decoy"] * (engine == "bing")
    # The start is cut off, so that the engines do not all begin with a good spell.
    lead = chance.randrange(100, 200)
    while len(states) < lead + searches:
        for kind, state in (("good", "good"), ("bad", chance.choice(troubles))):
            states += [state] * round(chance.uniform(0.2, 1.8) * MEAN_SPELL_SECONDS[kind] / SECONDS_APART)
    return states[lead : lead + searches]


def play(scenario: Scenario, engines: SimulatedEngines) -> Iterator[Search]:
    defaults, speed = Settings(), scenario.speed
    settings = engines.settings() | {"searxng_url": "", "brave_api_key": "", "cache_location": "memory"}
    settings |= {name: getattr(defaults, name) / speed for name in ("hedge_after", "search_timeout", "backoff_base")}
    settings |= {f"{name}_rate": load_backend(name, defaults).requests_per_second * speed for name in ENGINES}
    # The run starts at midnight and ends within the day, so no quota is renewed.
    real_time, to_midnight = time.time, seconds_until_midnight(time.time())
    with (
        InternetSearch(**settings, search_engines=scenario.search_engines) as web,
        patch("time.time", lambda: real_time() + to_midnight + engines.turn * SECONDS_APART),
    ):
        for turn in range(scenario.searches):
            engines.turn = turn
            available = any(map(engines.can_answer, set(scenario.search_engines or KEYLESS) - {"wikipedia"}))
            query, started = f"{scenario.queries[turn % len(scenario.queries)]} {turn}", time.perf_counter()
            response = web.search(query)
            yield Search(query, response, (time.perf_counter() - started) * speed, available)
            # In life, a background request would end before the next search.
            for probe in [thread for thread in threading.enumerate() if thread.name in BACKGROUND_THREADS]:
                probe.join()


def healthy_times(scenario: Scenario) -> list[float]:
    """The time of each of the scenario's searches when its first engine is always healthy."""
    healthy = replace(scenario, with_bad_spells=(), always_good=("bing",), search_engines=("bing",))
    with SimulatedEngines(healthy, seed=0) as engines:
        return [search.seconds for search in play(healthy, engines)]


def measure(scenario: Scenario, seed: int) -> dict[str, str]:
    with SimulatedEngines(scenario, seed) as engines:
        searches = list(play(scenario, engines))
    bad_shares = [1 - states.count("good") / len(states) for states in engines.schedules.values()]
    spent = [name for name, quota in DAILY_QUOTAS.items() if engines.answered[name] == quota]
    false = [each for each in searches if not each.response.error and not each.is_right]
    from_the_web = [each for each in searches if each.is_right and each.response.provider != "wikipedia"]
    figures = {
        "Time that an engine is bad": f"{min(bad_shares):.0%} to {max(bad_shares):.0%}",
        "Quotas that ran out": ", ".join(spent) or "none",
        "Right results": f"{sum(each.is_right for each in searches) / len(searches):.1%} of {len(searches)}",
        "Right results, not counting Wikipedia's": f"{len(from_the_web) / len(searches):.1%}",
        "Some engine but Wikipedia could have answered": f"{mean(each.web_was_available for each in searches):.1%}",
        "Blocks, limits or decoys shown as success": str(len(false)),
        "Responses with a vendor's message": str(sum(vendors.VENDOR_TEXT in str(each.response) for each in searches)),
        "95th percentile": f"{percentile([each.seconds for each in searches], 0.95):.2f} s",
        "Slowest": f"{max(each.seconds for each in searches):.2f} s",
        "Requests a search": f"{(len(engines.seen) + len(engines.home_visits)) / len(searches):.2f}",
        "Answered by Bing": f"{mean(each.response.provider == 'bing' for each in searches):.1%}",
    }
    if scenario.always_good:
        pairs = list(zip(searches, healthy_times(scenario), strict=True))[WARM_UP_SEARCHES:]
        quick = sum(search.seconds <= 1.2 * healthy for search, healthy in pairs)
        # Unlike the times, this does not depend on how busy the machine is.
        direct = sum(search.is_right and len(search.response.engines_tried) == 1 for search, _ in pairs)
        figures["Answered by the first engine asked"] = f"{direct / len(pairs):.1%} of {len(pairs)}"
        figures["Within 1.2 times a healthy engine's time"] = f"{quick / len(pairs):.1%} of {len(pairs)}"
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", nargs="?", choices=SCENARIOS)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for name in [arguments.scenario] if arguments.scenario else SCENARIOS:
        print_table((name, f"seed {arguments.seed}"), *measure(SCENARIOS[name], arguments.seed).items())
        print()


if __name__ == "__main__":
    main()
