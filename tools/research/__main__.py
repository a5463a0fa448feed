"""How often `research` answers questions on manuals, and at what cost: python -m tools.research

Each manual is a site on loopback. Each version runs in a process of its own, and the versions take turns at each
question. By default a question gets a new client, with an empty cache and site index, so its CPU includes starting the
workers and loading the model. The model must have been downloaded: `internet-search download-model`.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import psutil

from tests.standins.processes import environment
from tools.bench.installs import RELEASE, install
from tools.bench.measures import print_table
from tools.bench.stdio_server import cpu_seconds
from tools.passages.questions import Question
from tools.research.questions import SETS, front_page, load_set
from tools.research.standins import KeywordEngine, ManualSite

_MISSING_WORD = "No page that was read mentions"
# Signs that a limit, and not the method, decided what was read or ranked.
_CUT_SHORT = ("Time ran out", "by spelling")
# Long enough that a busy machine cannot change an answer.
_PATIENT_TIMEOUTS = {"research_timeout": 3600, "fetch_timeout": 600, "search_timeout": 600}
_COLUMNS = ("Manual", "Version", "Answered", "CPU s", "JSON", "Warned, unanswerable", "Warned, answerable", "Cut short")


class Caller(subprocess.Popen[str]):
    """One version of the package, in a process that can reach only loopback."""

    def __init__(self, python: str) -> None:
        env = environment({}) | {name: value for name, value in os.environ.items() if name.startswith("HF_")}
        del env["INTERNET_SEARCH_PASSAGE_MODEL"]
        command = [python, "-P", Path(__file__).with_name("caller.py")]
        pipe = subprocess.PIPE
        super().__init__(command, stdin=pipe, stdout=pipe, encoding="utf-8", env=env | {"HF_HUB_OFFLINE": "1"})
        self._usage = psutil.Process(self.pid)

    def call(self, settings: dict, method: str, subject: str, **options: object) -> tuple[Any, float]:
        """The result, and the seconds of CPU that it cost. The client is replaced whenever the settings change."""
        before = cpu_seconds(self._usage)
        call = {"settings": settings, "method": method, "subject": subject, "options": options}
        print(json.dumps(call), file=self.stdin, flush=True)
        if not (line := self.stdout.readline()):
            sys.exit(f"`{method}` failed in {self.args[0]}.")
        return json.loads(line), cpu_seconds(self._usage) - before


class Outcome(NamedTuple):
    manual: str
    version: str
    question: Question
    response: dict
    cpu_seconds: float

    @property
    def is_answered(self) -> bool:
        passages = [passage["text"] for source in self.response.get("sources", ()) for passage in source["passages"]]
        contents = [result.get("content") or "" for result in self.response.get("results", ())]
        return self.question.is_answered_by("\n".join(passages + contents))

    @property
    def names_a_missing_word(self) -> bool:
        return any(warning.startswith(_MISSING_WORD) for warning in self.response.get("warnings", ()))

    @property
    def was_cut_short(self) -> bool:
        warnings = " ".join(self.response.get("warnings", ()))
        return bool(self.response.get("error")) or any(sign in warnings for sign in _CUT_SHORT)


def measure(questions: dict[str, list[Question]], options: argparse.Namespace) -> Iterator[Outcome]:
    pythons = {"now": sys.executable}
    if options.release is not None:
        with_model = f"internet-search[semantic] @ {RELEASE}"
        pythons["release"] = options.release or str(install("release-semantic", with_model) / "python")
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        sites = {manual: stack.enter_context(ManualSite(front_page(manual, scratch))) for manual in questions}
        engine = stack.enter_context(KeywordEngine([] if options.way == "site" else sites.values()))
        callers = {version: stack.enter_context(Caller(python)) for version, python in pythons.items()}
        common = {"fetch_allow_private": "127.0.0.1", "search_engines": "searxng", "searxng_url": engine.url}
        common |= {"searxng_rate": 0} | (_PATIENT_TIMEOUTS if options.patient else {})
        common |= {"passage_model": "off"} if options.no_model else {}

        def settings(version: str, manual: str, number: int = 0) -> dict:
            cache = "shared" if options.shared_cache or options.crawl else number
            return common | {"cache_location": str(scratch / f"{version}-{manual}-{cache}")}

        for manual, site in sites.items():
            if options.crawl:
                pages, cpu = callers["now"].call(
                    settings("now", manual), "crawl", site.front_url, max_pages=options.crawl
                )
                print(f"Crawled {pages:,} pages of {manual} in {cpu:.1f} s of CPU.", flush=True)
            method, arguments = {
                "site": ("research", {"site": site.front_url}),
                "search": ("research", {}),
                "fetch_content": ("search", {"fetch_content": True}),
            }[options.way]
            for number, question in enumerate(questions[manual][: options.first]):
                for version, caller in callers.items():
                    result = caller.call(settings(version, manual, number), method, question.text, **arguments)
                    yield Outcome(manual, version, question, *result)


def summary(outcomes: Sequence[Outcome]) -> list[str]:
    answerable = [each for each in outcomes if each.question.evidence]
    return [
        _share([each.is_answered for each in answerable]),
        f"{mean(each.cpu_seconds for each in outcomes):.2f}",
        f"{mean(len(json.dumps(each.response, ensure_ascii=False)) for each in outcomes):,.0f}",
        _share([each.names_a_missing_word for each in outcomes if not each.question.evidence]),
        _share([each.names_a_missing_word for each in answerable]),
        str(sum(each.was_cut_short for each in outcomes)),
    ]


def _share(hits: Sequence[bool]) -> str:
    return f"{sum(hits)} of {len(hits)} ({mean(hits):.0%})" if hits else "-"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("--set", choices=SETS, default="tuning")
    add("--manual", default="", help="only the manuals whose package has this in its name")
    add("--first", type=int, metavar="N", help="only the first N questions on each manual")
    add("--no-model", action="store_true", help="rank by spelling, as without the semantic extra")
    add("--release", nargs="?", const="", metavar="PYTHON", help="measure the release too, installing it unless given")
    add("--shared-cache", action="store_true", help="one client and one cache for all the questions on a manual")
    add("--crawl", nargs="?", type=int, const=20_000, metavar="PAGES", help="share a cache, and crawl the site first")
    add("--patient", action="store_true", help="lift the time limits, for a busy machine")
    add("--responses", default=os.devnull, metavar="FILE", help="write each response there, as a line of JSON")
    add(
        "--way",
        choices=("site", "search", "fetch_content"),
        default="site",
        help="`research` from the front page, `research` over a keyword engine, or `search` over that engine",
    )
    return parser


def main() -> None:
    options = _parser().parse_args()
    questions = {manual: each for manual, each in load_set(options.set).items() if options.manual in manual}
    if not questions:
        sys.exit(f"The manuals of this set are {', '.join(load_set(options.set))}.")
    by_manual: dict[tuple[str, str], list[Outcome]] = {}
    in_all: dict[tuple[str, str], list[Outcome]] = {}
    with Path(options.responses).open("w", encoding="utf-8") as responses:
        for outcome in measure(questions, options):
            by_manual.setdefault((outcome.manual, outcome.version), []).append(outcome)
            in_all.setdefault(("All", outcome.version), []).append(outcome)
            line = outcome._asdict() | {"question": outcome.question._asdict(), "answered": outcome.is_answered}
            print(json.dumps(line, ensure_ascii=False), file=responses, flush=True)
    print_table(_COLUMNS, *([*names, *summary(outcomes)] for names, outcomes in (by_manual | in_all).items()))


if __name__ == "__main__":
    main()
