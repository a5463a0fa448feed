"""How often `fetch_page(query=...)` returns the answer, with and without the model, and what the model costs.

It needs the `semantic` extra, `internet-search download-model`, and apt-get for the manuals.
"""

import argparse

from tools.passages.cloze import cloze_sets
from tools.passages.cost import report_cost
from tools.passages.questions import QuestionSet, manual_sets, quotation_set, xquad_sets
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
            cells = [f"{share:.1%}" for shares in results for share in shares]
            print(f"| {asked.name} | {len(asked.questions)} | {' | '.join(cells)} |", flush=True)
            floors = _FLOORS.get(asked.name.split()[0], (0, 0))
            passed &= all(shares[0] >= floor for shares, floor in zip(results, floors, strict=True))
    return passed


def check() -> bool:
    """Measures only the sets that have a floor. One XQuAD language stands for all, since each takes minutes."""
    manuals = [asked for asked in manual_sets() if asked.name in _FLOORS]
    german = [asked for asked in xquad_sets() if asked.name == "XQuAD de"]
    return report_recall([*manuals, quotation_set(manuals[-1]), *german])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    choice = parser.add_mutually_exclusive_group(required=True)
    choice.add_argument("part", nargs="?", choices=["manuals", "xquad", "cloze", "cost"])
    choice.add_argument("--check", action="store_true", help="only check the floors on recall")
    part = parser.parse_args().part
    if part == "manuals":
        manuals = manual_sets()
        passed = report_recall([*manuals, quotation_set(manuals[-1])], (2000, 8000))
    elif part == "xquad":
        passed = report_recall(xquad_sets())
    elif part == "cloze":
        passed = report_recall(cloze_sets())
    else:
        passed = report_cost() if part == "cost" else check()
    if not passed:
        raise SystemExit("A result is worse than its limit.")


if __name__ == "__main__":
    main()
