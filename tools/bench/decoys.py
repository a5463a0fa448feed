"""Both error rates of the decoy check, on the pages of results that real engines once gave.

The rewordings and the other queries were written by a language model, and the pairs are model-labelled.
"""

import csv
from collections.abc import Iterator

from internet_search.config.settings import Settings
from internet_search.core.body import Body
from internet_search.core.wire import Reply
from internet_search.engines.base import EngineQuery
from internet_search.engines.hits import Hit
from internet_search.search.engine_state import load_backend
from internet_search.search.relevance import answers_query
from tools.bench.measures import print_table
from tools.corpus import CORPUS_DIR

# The engines whose saved replies come with the query that was asked.
ENGINES = ("duckduckgo", "bing", "brave", "searxng", "tavily", "wikipedia")
# For a word of each saved query, other ways to ask the same thing.
REWORDINGS = {
    "rust": [
        "rust", "what is the rust programming language?", "rust progamming", "programming in Rust",
        "rust programs", "how do I get started with programming in rust", '"rust programming" -game',
        "rustlang", "learn rust", "is rust a good language for a beginner", "Rust 编程", "rust lang",
    ],
    "keyboard": [
        "mechanical keyboards", "which mechanical keyboard should I buy this year", "best mechancial keybord",
        "keyboard", "top rated mechanical keyboard reviews", "intitle:keyboard mechanical OR tactile",
    ],
    "javascript": [
        "javascript", "javascrpt tutoral", "how can I learn javascript", "JS tutorials", "java script tutorial",
        "tutorials for javascript beginners", "where do I find a good introduction to JavaScript?",
    ],
    "tiết": [
        "thoi tiet ha noi", "Hà Nội thời tiết hôm nay", "dự báo thời tiết Hà Nội ngày mai",
        "hanoi weather", "thời tiết",
    ],
    "hello": ["hello world program", "what does hello world mean", "helo world", "helloworld"],
    "Pydantic": ["pydantic ai", "pydantic", "how do I build agents with Pydantic AI", "pydantik ai framework"],
    "transformer": ["transformers architecture", "how are transformer models designed", "transfomer architectures"],
    "facebook": ["Facebook login", "facebok", "how do I sign up for facebook"],
    "Rowe": ["t rowe price stock", "who is buying shares of T. Rowe Price", "TROW"],
    "guapa": ["what does guapa mean in english", "guapas", "guapa meaning"],
}  # fmt: skip
OTHER_QUERIES = [
    "laptp reviw", "pension", "how to bake sourdough bread at home", "what is the capital of australia",
    "best hiking boots for women", "nginx reverse proxy config", "symptoms of vitamin d deficiency",
    "北京天气", "東京 ラーメン おすすめ", "погода в москве", "wie funktioniert eine wärmepumpe",
    "receita de bolo de cenoura", "why is the sky blue",
    "cheap flights to lisbon", "who won the world cup in 2022", "rust stain removal from clothes",
    "python tutorial", "hello kitty backpack", "learn spanish", "top movies of the year",
]  # fmt: skip


def good_pages() -> Iterator[tuple[str, list[Hit]]]:
    """Each with its query. A page with one result is too small to have served as a decoy."""
    settings = Settings(searxng_url="https://searxng.example")
    for row in csv.DictReader((CORPUS_DIR / "engines" / "SOURCES.tsv").read_text("utf-8").splitlines(), delimiter="\t"):
        engine = row["file"].split("/")[0]
        if engine in ENGINES and int(row["organic_results"]) > 1 and "decoy" not in row["file"]:
            kind = next((kind for kind in ("news", "images") if kind in row["file"]), "text")
            body = (CORPUS_DIR / "engines" / row["file"]).read_bytes()
            pages = load_backend(engine, settings).pages(
                EngineQuery(text="q", words="q", search_type=kind),
                lambda request, body=body: Reply("", 200, Body(b"vqd=4-1" if request.url.endswith(".com/") else body)),
            )
            yield row["query"], next(pages).hits


def main() -> None:
    pages = list(good_pages())
    topic_of = {query: next((word for word in REWORDINGS if word in query), query) for query, _ in pages}
    pairs = {
        "Good page, its own query: rejected": [(query, hits, True) for query, hits in pages],
        "Good page, a rewording: rejected": [
            (each, hits, True) for query, hits in pages for each in REWORDINGS.get(topic_of[query], [])
        ],
        "Page for another saved query: accepted": [
            (other, hits, False) for query, hits in pages for other in topic_of if topic_of[other] != topic_of[query]
        ],
        "Page for an unrelated or half-related query: accepted": [
            (other, hits, False) for _, hits in pages for other in OTHER_QUERIES
        ],
    }
    rows = []
    for name, cases in pairs.items():
        wrong = [query for query, hits, is_good in cases if answers_query(query, hits) != is_good]
        rows.append(
            (name, f"{len(wrong)} of {len(cases)} ({len(wrong) / len(cases):.1%})", "; ".join(sorted(set(wrong))))
        )
    print_table(("Error", "Rate", "Queries"), *rows)


if __name__ == "__main__":
    main()
