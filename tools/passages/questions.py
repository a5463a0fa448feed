"""The question sets, and the test of whether a reply holds a question's answer."""

import gzip
import html
import json
import random
import re
from pathlib import Path
from typing import NamedTuple

from internet_search.core.document import Source
from internet_search.readers.reader import read
from tools.corpus import CORPUS_DIR
from tools.reading.manuals import unpacked

_OWN_QUESTIONS = Path(__file__).with_name("questions.jsonl")
_CONTEXT_CHARS = 10
_PHRASE = re.compile(r"\b[a-z]+ [a-z]+ [a-z]+ [a-z]+\b")
_IDENTIFIER = re.compile(r"(?<![\w./-])(?:--[a-z][\w-]+|[A-Za-z]{2,}(?:[._][A-Za-z]{2,})+)")
_QUOTATIONS_OF_A_KIND = 20


class Question(NamedTuple):
    """A reply that holds any one text of `evidence` answers the question, comparing letters and digits only."""

    page: str
    text: str
    evidence: tuple[str, ...]

    def is_answered_by(self, reply: str) -> bool:
        letters = _letters_of(reply)
        return any(_letters_of(form) in letters for form in self.evidence)


class QuestionSet(NamedTuple):
    name: str
    pages: dict[str, bytes]
    questions: list[Question]


def manual_sets() -> list[QuestionSet]:
    """Model-written, model-labelled questions on Debian's manuals. No weight was chosen on the held-out set."""
    own = [json.loads(line) for line in _OWN_QUESTIONS.read_text(encoding="utf-8").splitlines()]
    entries = {split: [entry for entry in own if entry["split"] == split] for split in ("tuning", "held-out")}
    if (path := CORPUS_DIR / "questions" / "manuals.json").exists():
        entries = {path.name: json.loads(path.read_bytes())} | entries
    return [_manual_set(name, [entry for entry in each if entry["evidence"]]) for name, each in entries.items()]


def quotation_set(manuals: QuestionSet) -> QuestionSet:
    """Four words in a row from each page, and identifiers, that occur only once on it. Each must find itself."""
    chance, questions = random.Random(0), []
    for page, markup in manuals.pages.items():
        text = read(Source("https://docs.example/", markup), view="main", format="text").text
        letters = _letters_of(text)
        for pattern in (_PHRASE, _IDENTIFIER):
            unique = [found for found in pattern.findall(text) if letters.count(_letters_of(found)) == 1]
            chosen = chance.sample(unique, min(len(unique), _QUOTATIONS_OF_A_KIND))
            questions += [Question(page, quotation, (quotation,)) for quotation in chosen]
    return QuestionSet("quotations", manuals.pages, questions)


def people_sets() -> list[QuestionSet]:
    """Questions that people wrote: CLAPnq (Rosenthal and others, Apache 2.0) and Pirá 2.0 (C4AI, CC BY 4.0)."""
    sets = []
    for name in ("clapnq", "pira"):
        if not (path := CORPUS_DIR / "questions" / f"{name}.json.gz").exists():
            print(f"{name} is left out, because it is absent. Point CORPUS_DIR at it.")
            continue
        found = json.loads(gzip.decompress(path.read_bytes()))
        questions = [Question(each["page"], each["question"], tuple(each["evidence"])) for each in found["questions"]]
        sets.append(QuestionSet(name, {page: markup.encode() for page, markup in found["pages"].items()}, questions))
    return sets


def xquad_sets() -> list[QuestionSet]:
    """XQuAD (Artetxe, Ruder and Yogatama, CC BY-SA 4.0). All 48 articles of a language make one page."""
    if not (paths := sorted((CORPUS_DIR / "questions").glob("xquad.*.json.gz"))):
        print("XQuAD and manuals.json are left out, because they are absent. Point CORPUS_DIR at them.")
    return [_xquad_set(path) for path in paths]


def _manual_set(name: str, entries: list[dict]) -> QuestionSet:
    pages = {entry["page"]: (unpacked(entry["package"]) / entry["page"]).read_bytes() for entry in entries}
    questions = [Question(each["page"], each["question"], (each["evidence"], *each["also_accept"])) for each in entries]
    return QuestionSet(name, pages, questions)


def _xquad_set(path: Path) -> QuestionSet:
    language = path.name.split(".")[1]
    page, body, questions = f"{language}.html", "", []
    for article in json.loads(gzip.decompress(path.read_bytes()))["data"]:
        body += f"<h2>{html.escape(article['title'].replace('_', ' '))}</h2>"
        for paragraph in article["paragraphs"]:
            body += f"<p>{html.escape(paragraph['context'])}</p>"
            questions += [
                Question(page, entry["question"], _in_context(entry["answers"][0], paragraph["context"]))
                for entry in paragraph["qas"]
            ]
    markup = f'<!doctype html><meta charset="utf-8"><title>Articles</title><article>{body}</article>'
    return QuestionSet(f"XQuAD {language}", {page: markup.encode()}, questions)


def _in_context(answer: dict, paragraph: str) -> tuple[str, str]:
    """The answer with the text just before it, and with that just after."""
    start, end = answer["answer_start"], answer["answer_start"] + len(answer["text"])
    return paragraph[max(start - _CONTEXT_CHARS, 0) : end], paragraph[start : end + _CONTEXT_CHARS]


def _letters_of(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
