"""How often `research` answers questions on Debian's manuals, and at what cost: python -m tools.research

Each manual is a site on loopback. `site` starts at its front page, with no engine. `search` and `baseline` ask an
engine that indexes the manuals by keyword: the first through `research`, the second through `fetch_content`.
"""

import argparse
import json
import statistics
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import NamedTuple

from internet_search import InternetSearch, ResearchResponse
from tools.research.questions import SETS, ManualQuestion, load_set
from tools.research.standins import KeywordEngine, ManualSite

# Long enough that a busy machine cannot change an answer.
_PATIENT_TIMEOUTS = {"research_timeout": 3600, "fetch_timeout": 600, "search_timeout": 600}


class Reply(NamedTuple):
    text: str
    # The length of the whole response as JSON, which is what a model pays for.
    size: int


def from_the_front_page(web: InternetSearch, question: str, site: ManualSite) -> Reply:
    return _reply(web.research(question, site=site.front_url))


def by_searching(web: InternetSearch, question: str, site: ManualSite) -> Reply:
    return _reply(web.research(question))


def by_fetch_content(web: InternetSearch, question: str, site: ManualSite) -> Reply:
    response = web.search(question, fetch_content=True).raise_for_error()
    return Reply("\n".join(result.content or "" for result in response.results), _size(response.to_dict()))


WAYS: dict[str, Callable[[InternetSearch, str, ManualSite], Reply]] = {
    "site": from_the_front_page,
    "search": by_searching,
    "baseline": by_fetch_content,
}


def _reply(response: ResearchResponse) -> Reply:
    response.raise_for_error()
    if problem := next((warning for warning in response.warnings if "by spelling alone" in warning), None):
        print(f"Warning: {problem}")
    texts = (passage.text for source in response.sources for passage in source.passages)
    return Reply("\n".join(texts), _size(response.to_dict()))


def _size(response: dict) -> int:
    return len(json.dumps(response, ensure_ascii=False))


def measure(way: str, web: InternetSearch, questions: list[ManualQuestion], sites: dict[str, ManualSite]) -> None:
    """Prints a row of the table."""
    answered, sizes, seconds = [], [], []
    for package, question in questions:
        asked_at = time.perf_counter()
        reply = WAYS[way](web, question.text, sites[package])
        seconds.append(time.perf_counter() - asked_at)
        answered.append(question.is_answered_by(reply.text))
        sizes.append(reply.size)
    count, hits = len(questions), sum(answered)
    cells = [
        f"{hits} of {count} ({hits / count:.0%})",
        f"{statistics.mean(sizes):,.0f}",
        f"{sum(sizes) / max(hits, 1):,.0f}",
        f"{count / max(hits, 1):.1f}",
        f"{statistics.median(seconds):.1f}",
    ]
    print(f"| {way} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=list(WAYS))
    parser.add_argument("--set", choices=SETS, default=SETS[0])
    parser.add_argument("--no-model", action="store_true", help="rank by spelling, as without the semantic extra")
    parser.add_argument("--patient", action="store_true", help="lift the time limits, for a busy machine")
    options = parser.parse_args()
    questions = load_set(options.set)
    settings = {"cache_location": "memory", "cache_ttl": 86_400, "cache_max_size": 20_000, "browser": "off"}
    settings |= {"fetch_allow_private": "127.0.0.1", "search_engines": "searxng", "searxng_rate": 0}
    settings |= _PATIENT_TIMEOUTS if options.patient else {}
    with ExitStack() as servers:
        sites = {package: servers.enter_context(ManualSite(package)) for package in sorted(dict(questions))}
        engine = servers.enter_context(KeywordEngine([] if options.ways == ["site"] else sites.values()))
        print("| Way | Answered | Characters a call | Characters an answer | Calls an answer | Median s |")
        print("|---|---|---|---|---|---|")
        for way in options.ways:
            model = {"passage_model": "off"} if options.no_model or way == "baseline" else {}
            with InternetSearch(**settings, **model, searxng_url=engine.url) as web:
                measure(way, web, questions, sites)


if __name__ == "__main__":
    main()
