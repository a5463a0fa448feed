"""1,000 searches against stand-ins that go through bad spells, by us and by plain in-order fallback.

Searches come 20 simulated seconds apart, and the wall clock jumps to each. Within a search, time runs five times as
fast as life: latencies, timeouts and HEDGE_AFTER are divided by five, and the results multiplied by it.
"""

import random
import time
from collections.abc import Callable
from dataclasses import replace
from unittest.mock import patch

from internet_search import InternetSearch
from internet_search.concurrency.deadline import Deadline
from internet_search.engines.base import Query
from internet_search.errors import InternetSearchError
from internet_search.net.adapter import Terms
from tests.standins import markup
from tests.standins.engines import Engines
from tests.standins.web import HANG, Answer, Seen
from tools.bench.measures import percentile, print_table

SEARCHES = 1000
SECONDS_APART = 20
SPEED = 5
MEAN_SPELL_SECONDS = {"good": 900, "bad": 600}
PLAIN_TIMEOUT = 5
BLOCKS = {"duckduckgo": markup.DUCKDUCKGO_CHALLENGE, "bing": markup.BING_CHALLENGE}
LINEUPS = (("duckduckgo", "bing", "tavily"), ("duckduckgo", "searxng", "brave", "bing", "tavily"))

# The first title, or None for a search that reported failure.
Search = Callable[[InternetSearch, str], str | None]


def schedule(engine: str) -> list[str]:
    chance, states = random.Random(engine), []
    troubles = ["block", "hang", "5xx"] + ["decoy"] * (engine in ("bing", "searxng"))
    while len(states) < SEARCHES:
        for kind, state in (("good", "good"), ("bad", chance.choice(troubles))):
            states += [state] * round(chance.uniform(0.2, 1.8) * MEAN_SPELL_SECONDS[kind] / SECONDS_APART)
    return states[:SEARCHES]


def answer(engines: Engines, engine: str, state: str, seen: Seen) -> Answer:
    decoys = engines.results(engine, "pension funds")
    answers = {
        "block": BLOCKS.get(engine, Answer("Too Many Requests", 429)),
        "5xx": Answer(status=503),
        "decoy": markup.bing_web(decoys) if engine == "bing" else markup.searxng(decoys, "bing"),
    }
    latency = random.Random(seen.target + seen.body.decode()).uniform(0.15, 0.45) / SPEED
    return HANG if state == "hang" else replace(answers.get(state) or engines.normal(seen), delay=latency)


def ours(web: InternetSearch, query: str) -> str | None:
    response = web.search(query)
    return None if response.error else "".join(result.title for result in response.results[:1])


def in_order(web: InternetSearch, query: str) -> str | None:
    """The same backends, each given five seconds in turn, with no memory and no check for decoys."""
    session = web._searcher.means.session
    for name in web._settings.search_engines:
        terms = Terms(Deadline(PLAIN_TIMEOUT / SPEED))
        pages = web._searcher.engines[name].backend.pages(
            Query(text=query, words=query),
            lambda request, terms=terms: next(session.hops(request, terms, may_follow=bool)),
        )
        try:
            return next(pages).hits[0].title
        except InternetSearchError:
            continue
    return None


def play(search: Search, lineup: tuple[str, ...]) -> list[str]:
    schedules = {engine: schedule(engine) for engine in lineup}
    times = {"hedge_after": 1.5 / SPEED, "search_timeout": 15 / SPEED, "backoff_base": 1 / SPEED}
    real_time, turn = time.time, 0
    right, possible, not_resting, false_successes, seconds = 0, 0, [], 0, []
    with (
        Engines() as engines,
        InternetSearch(**engines.settings(), **times, search_engines=lineup, cache_location="memory") as web,
        patch("time.time", lambda: real_time() + turn * SECONDS_APART),
    ):
        for turn in range(SEARCHES):
            for engine in lineup:
                engines.script(
                    engine, lambda seen, name=engine, state=schedules[engine][turn]: answer(engines, name, state, seen)
                )
            healthy = [web._searcher.engines[engine] for engine in lineup if schedules[engine][turn] == "good"]
            is_fair = any(not engine.health("text").is_resting(time.time()) for engine in healthy)
            query, started = f"garden birds {turn}", time.perf_counter()
            title = search(web, query)
            is_right = title is not None and title.startswith(query)
            right, possible, false_successes = (
                right + is_right,
                possible + bool(healthy),
                false_successes + (title is not None and not is_right),
            )
            seconds.append((time.perf_counter() - started) * SPEED)
            not_resting += [(is_right, seconds[-1])] * is_fair
        requests = len(engines.seen)
    return [
        f"{sum(is_right for is_right, _ in not_resting) / len(not_resting):.1%} of {len(not_resting)}",
        f"{right / possible:.1%} of {possible}",
        str(false_successes),
        f"{percentile([each for _, each in not_resting], 0.95):.2f} s",
        f"{percentile(seconds, 0.95):.2f} s",
        f"{requests / SEARCHES:.2f}",
    ]


def main() -> None:
    shares = {engine: 1 - schedule(engine).count("good") / SEARCHES for engine in LINEUPS[-1]}
    print("Share of the time spent bad:", ", ".join(f"{engine} {share:.0%}" for engine, share in shares.items()), "\n")
    ways = {"ours": ours, "in order": in_order}
    runs = {
        f"{len(lineup)} engines, {name}": play(search, lineup) for lineup in LINEUPS for name, search in ways.items()
    }
    measures = (
        "Right, when an engine was healthy and not resting",
        "Right, when an engine was healthy",
        "Decoys or blocks reported as success",
        "95th percentile, when an engine was healthy and not resting",
        "95th percentile, all searches",
        "Upstream requests a search",
    )
    print_table(("", *runs), *zip(measures, *runs.values(), strict=True))


if __name__ == "__main__":
    main()
