"""How often `fetch_page(query=...)` returns the answer, and what a query costs: python -m tools.passages

The questions are XQuAD's (Artetxe, Ruder and Yogatama, CC BY-SA 4.0). Each language becomes one HTML page on a
loopback server, and is read through the public API.
"""

import argparse
import gzip
import html
import json
import math
import re
import statistics
import threading
import time
import tracemalloc
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle, islice
from typing import NamedTuple

from internet_search import InternetSearch
from internet_search.excerpts.passages import MAX_CACHED_BYTES
from tools.corpus import CORPUS_DIR

SIZES = (2000, 1000, 500)
RECALL_FLOOR = 0.97
CONTEXT_CHARS = 10
PAGE_CHARS = 200_000


class Question(NamedTuple):
    """`evidence` is the answer with the text just before it, and with that just after. Either makes a hit."""

    text: str
    evidence: tuple[str, str]

    def is_answered_by(self, reply: str) -> bool:
        letters = letters_of(reply)
        return any(form in letters for form in self.evidence)


class QuestionSet(NamedTuple):
    page: str
    paragraphs: list[str]
    questions: list[Question]


def letters_of(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def load_sets() -> dict[str, QuestionSet]:
    sets = {}
    for path in sorted((CORPUS_DIR / "questions").glob("xquad.*.json.gz")):
        body, paragraphs, questions = "", [], []
        for article in json.loads(gzip.decompress(path.read_bytes()))["data"]:
            body += f"<h2>{html.escape(article['title'].replace('_', ' '))}</h2>"
            for paragraph in article["paragraphs"]:
                body += f"<p>{html.escape(paragraph['context'])}</p>"
                paragraphs.append(paragraph["context"])
                questions += [_question(entry, paragraph["context"]) for entry in paragraph["qas"]]
        page = f"<!doctype html><title>Articles</title><article>{body}</article>"
        sets[path.name.split(".")[1]] = QuestionSet(page, paragraphs, questions)
    return sets


def _question(entry: dict, context: str) -> Question:
    start = entry["answers"][0]["answer_start"]
    end = start + len(entry["answers"][0]["text"])
    forms = context[max(start - CONTEXT_CHARS, 0) : end], context[start : end + CONTEXT_CHARS]
    return Question(entry["question"], (letters_of(forms[0]), letters_of(forms[1])))


class WordBM25:
    """The usual baseline: whole paragraphs ranked by their words, best first."""

    def __init__(self, paragraphs: list[str]) -> None:
        self._paragraphs = paragraphs
        counts = [Counter(re.findall(r"\w+", paragraph.lower())) for paragraph in paragraphs]
        spread = Counter(word for words in counts for word in words)
        rarity = {word: math.log(1 + (len(counts) - held + 0.5) / (held + 0.5)) for word, held in spread.items()}
        usual = statistics.mean(words.total() for words in counts)
        self._scores: dict[str, dict[int, float]] = {word: {} for word in spread}
        for number, words in enumerate(counts):
            damping = 1.2 * (0.25 + 0.75 * words.total() / usual)
            for word, count in words.items():
                self._scores[word][number] = rarity[word] * count / (count + damping)

    def ranked_text(self, query: str) -> str:
        scores: Counter[int] = Counter()
        for word in dict.fromkeys(re.findall(r"\w+", query.lower())):
            scores.update(self._scores.get(word, {}))
        return "\n\n".join(self._paragraphs[number] for number, _ in scores.most_common(20))


@contextmanager
def serving(pages: dict[str, str]) -> Iterator[tuple[InternetSearch, str]]:
    """A client, and the address under which `pages` are served by name."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Type", f"text/{'markdown' if '.md' in self.path else 'html'}; charset=utf-8")
            self.end_headers()
            self.wfile.write(pages[self.path[1:]].encode())

        def log_message(self, *arguments: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            with InternetSearch(cache_location="memory", cache_ttl=3600, fetch_allow_private="127.0.0.1") as web:
                yield web, f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def fetch(web: InternetSearch, url: str, **arguments: object) -> str:
    page = web.fetch_page(url, **arguments)
    page.raise_for_error()
    return page.text


def report_recall(sets: dict[str, QuestionSet], sizes: tuple[int, ...]) -> float:
    """Print the table, and return the worst language's recall at the first size."""
    print("| Language | max_chars | query | Word BM25 | First characters |\n|---|---|---|---|---|")
    worst = 1.0
    with serving({language: asked.page for language, asked in sets.items()}) as (web, site):
        for language, (_, paragraphs, questions) in sets.items():
            baseline = WordBM25(paragraphs)
            for size in sizes:
                replies = (
                    [fetch(web, site + language, query=question.text, max_chars=size) for question in questions],
                    [baseline.ranked_text(question.text)[:size] for question in questions],
                    [fetch(web, site + language, max_chars=size)] * len(questions),
                )
                shares = [statistics.mean(map(Question.is_answered_by, questions, texts)) for texts in replies]
                print(f"| {language} | {size} | " + " | ".join(f"{share:.1%}" for share in shares) + " |", flush=True)
                worst = min(worst, shares[0]) if size == sizes[0] else worst
    return worst


def report_cost(asked: QuestionSet) -> None:
    def page(number: int, chars: int) -> str:
        sections = (f"## Part {number}.{place}\n\n{text}\n\n" for place, text in enumerate(cycle(asked.paragraphs)))
        return "".join(islice(sections, chars // 100))[:chars]

    queries = [question.text for question in asked.questions[::20]]
    pages = {f"{scale}-{number}.md": page(number, PAGE_CHARS * scale) for scale in (1, 10) for number in range(8)}
    print("\n| Characters | First query, ms | Later queries, ms |\n|---|---|---|")
    with serving(pages) as (web, site):
        costs = []
        for scale in (1, 10):
            firsts, laters = [], []
            for url in (f"{site}{scale}-{number}.md" for number in range(3)):
                fetch(web, url)
                first, *later = (_milliseconds(web, url, query) for query in queries)
                firsts.append(first)
                laters += later
            costs.append((statistics.median(firsts), statistics.median(laters)))
            print(f"| {PAGE_CHARS * scale:,} | {costs[-1][0]:.0f} | {costs[-1][1]:.1f} |")
        print(f"| Ratio | {costs[1][0] / costs[0][0]:.1f} | {costs[1][1] / costs[0][1]:.1f} |")
        _report_memory(web, [f"{site}10-{number}.md" for number in range(3, 8)], queries[0])


def _milliseconds(web: InternetSearch, url: str, query: str) -> float:
    started = time.perf_counter()
    fetch(web, url, query=query, max_chars=SIZES[0])
    return (time.perf_counter() - started) * 1000


def _report_memory(web: InternetSearch, urls: list[str], query: str) -> None:
    for url in urls:
        fetch(web, url)
    tracemalloc.start()
    held = []
    for url in urls:
        fetch(web, url, query=query)
        held.append(f"{tracemalloc.get_traced_memory()[0] / 1e6:.0f}")
    tracemalloc.stop()
    print(f"\nMB held after each further long page: {', '.join(held)} (indexes may keep {MAX_CACHED_BYTES / 1e6:.0f})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only hold every language to the floor at 2,000")
    check = parser.parse_args().check
    if not (sets := load_sets()):
        print("Skipped: the question sets are absent; point CORPUS_DIR at them.")
        return
    worst = report_recall(sets, SIZES[:1] if check else SIZES)
    if not check:
        report_cost(sets["en"])
    if worst < RECALL_FLOOR:
        raise SystemExit(f"Recall of {worst:.1%} is below the floor of {RECALL_FLOOR:.0%}.")


if __name__ == "__main__":
    main()
