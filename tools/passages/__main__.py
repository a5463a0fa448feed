"""How often `fetch_page(query=...)` returns the answer, with and without the model, and what the model costs.

It needs the `semantic` extra, `internet-search download-model`, and apt-get for the manuals.
"""

import argparse

from tools.passages.cloze import cloze_sets
from tools.passages.cost import report_cost
from tools.passages.questions import QuestionSet, manual_sets, people_sets, quotation_set, xquad_sets
from tools.passages.recall import recall
from tools.passages.serving import client

# The lowest accepted recall at 2,000 characters, without the model and with it.
_FLOORS = {"manuals.json": (0.41, 0.72), "held-out": (0.30, 0.65), "quotations": (0.97, 0.97), "XQuAD": (0.97, 0.97)}


def report_recall(sets: list[QuestionSet], sizes: tuple[int, ...] = (2000,)) -> bool:
    """Print the table, and say whether every set reaches its floors."""
    columns = [f"{name}, {size:,}" for name in ("Spelling", "Model") for size in sizes]
    print(f"\n| Set | Questions | {' | '.join(columns)} |\n{'|---' * (len(columns) + 2)}|")
    passed = True
    with client(with_model=False) as by_spelling, client(with_model=True) as by_meaning:
        for asked in sets:
            results = [recall(web, asked, sizes) for web in (by_spelling, by_meaning)]
            cells = [f"{share:.1%} in {chars:,.0f}" for row in results for share, chars in row]
            print(f"| {asked.name} | {len(asked.questions)} | {' | '.join(cells)} |", flush=True)
            floors = _FLOORS.get(asked.name.split()[0], (0, 0))
            passed &= all(row[0].share >= floor for row, floor in zip(results, floors, strict=True))
    return passed


def check() -> bool:
    """Measures only the sets that have a floor. One XQuAD language stands for all, since each takes minutes."""
    manuals = [asked for asked in manual_sets() if asked.name in _FLOORS]
    german = [asked for asked in xquad_sets() if asked.name == "XQuAD de"]
    return report_recall([*manuals, quotation_set(manuals[-1]), *german])


def report_manuals() -> bool:
    manuals = manual_sets()
    return report_recall([*manuals, quotation_set(manuals[-1])], (2000, 8000))


def main() -> None:
    # The cost comes first, because the processes that measure memory inherit this one's peak.
    parts = {
        "cost": report_cost,
        "manuals": report_manuals,
        "people": lambda: report_recall(people_sets(), (2000, 8000)),
        "xquad": lambda: report_recall(xquad_sets()),
        "cloze": lambda: report_recall(cloze_sets()),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("part", nargs="?", choices=parts, help="all by default")
    choice.add_argument("--check", action="store_true", help="only check the floors on recall")
    arguments = parser.parse_args()
    chosen = [arguments.part] if arguments.part else parts
    passed = [check()] if arguments.check else [parts[name]() for name in chosen]
    if not all(passed):
        raise SystemExit("A result is worse than its limit.")


if __name__ == "__main__":
    main()
