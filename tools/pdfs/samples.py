"""Random documents whose paragraphs, code and tables are known, to be typeset by real programs."""

import random
from typing import NamedTuple

_WORDS = (
    "the a of in and to by for with at is was are each every old new harbour vessel channel tide pilot berth cargo "
    "northern southern authority navigation international maintenance responsibility approximately passengers "
    "dredging breakwater lighthouse regulations afternoon measured carries requires remains arrives timber café "
    "Müller environmental consideration temporary anchorage equipment"
)
_SYLLABLES = "ban dor fel gar hol kin lom mar nes por ros sel tor vik wen"
_HEADINGS = "Depth Berths Opened Owner Tonnage Fee Pilots Status Length Cranes"
RUNNING_HEADER = "Coastal survey yearbook"
RULE_STYLES = ("grid", "rows", "header", "none")


class Table(NamedTuple):
    rows: list[list[str]]
    rules: str = "grid"
    # One letter a column: l, c or r for its alignment, or p for wrapped text.
    columns: str = ""


class Code(NamedTuple):
    lines: list[str]


class Sample(NamedTuple):
    """A block that is a string is a paragraph, in which `^` stands before raised digits."""

    blocks: list[str | Table | Code]
    two_columns: bool = False


def random_sample(seed: int) -> Sample:
    chance = random.Random(seed)
    two_columns = seed % 3 == 2
    syllables = _SYLLABLES.split()
    names = [(a + b + c).title() for a in syllables for b in syllables for c in syllables]
    chance.shuffle(names)
    blocks: list[str | Table | Code] = []
    for number in range(12):
        blocks += [_paragraph(chance) for _ in range(chance.randint(1, 3))]
        if number % 3 == 0:
            blocks += [_code(chance), _paragraph(chance)]
        blocks.append(_table(chance, names, RULE_STYLES[number % 4], narrow=two_columns))
    return Sample(blocks, two_columns)


def _phrase(chance: random.Random, shortest: int, longest: int) -> str:
    return " ".join(chance.choices(_WORDS.split(), k=chance.randint(shortest, longest))).capitalize()


def _paragraph(chance: random.Random) -> str:
    sentences = [_phrase(chance, 6, 18) + "." for _ in range(chance.randint(2, 5))]
    if chance.random() < 0.3:
        sentences.insert(1, f"It holds {chance.randint(2, 99)}^{chance.randint(2, 12)} litres.")
    return " ".join(sentences)


def _code(chance: random.Random) -> Code:
    names = chance.sample(_HEADINGS.lower().split(), 4)
    return Code([f"{name:<10}= {chance.randint(1, 9999):<7}# {chance.choice(names)}" for name in names])


def _table(chance: random.Random, names: list[str], rules: str, *, narrow: bool) -> Table:
    columns = "l" + "".join(chance.choices("lcrr", k=2 if narrow else chance.randint(2, 4)))
    if not narrow and chance.random() < 0.5:
        place = chance.randint(1, 3)
        columns = columns[:place] + "p" + columns[place:3]
    rows = [["Port", *chance.sample(_HEADINGS.split(), len(columns) - 1)]]
    for _ in range(chance.randint(3, 9)):
        cells = [_cell(chance, kind) for kind in columns[1:]]
        if chance.random() < 0.3:
            cells[chance.randrange(len(cells))] = ""
        rows.append([names.pop(), *cells])
    return Table(rows, rules, columns)


def _cell(chance: random.Random, kind: str) -> str:
    if kind == "p":
        return _phrase(chance, 2, 14)
    if kind == "r":
        return f"{chance.randint(1, 10 ** chance.randint(1, 5)):,}"
    return chance.choice(("Open", "Closed", "In part", "Trust", "By day", "No"))
