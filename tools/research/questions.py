"""The question sets, and the front page of each manual."""

import json
from pathlib import Path
from typing import NamedTuple

from tools.corpus import CORPUS_DIR
from tools.passages.questions import Question

FRONT_PAGES = {
    "python3.11-doc": "usr/share/doc/python3.11/html/index.html",
    "postgresql-doc-15": "usr/share/doc/postgresql-doc-15/html/index.html",
    "git-doc": "usr/share/doc/git-doc/git.html",
    "sqlite3-doc": "usr/share/doc/sqlite3/index.html",
    "apache2-doc": "usr/share/doc/apache2-doc/manual/en/index.html",
    "postfix-doc": "usr/share/doc/postfix/html/index.html",
    "python-django-doc": "usr/share/doc/python-django-doc/html/index.html",
}
SETS = ("manuals.json", "held-out", "tuning")


class ManualQuestion(NamedTuple):
    package: str
    question: Question


def load_set(name: str) -> list[ManualQuestion]:
    """The project's own questions are model-written and model-labelled, each on a page drawn at random."""
    if name == "manuals.json":
        entries = json.loads((CORPUS_DIR / "questions" / name).read_bytes())
    else:
        lines = Path(__file__).with_name("questions.jsonl").read_text(encoding="utf-8").splitlines()
        entries = [entry for entry in map(json.loads, lines) if entry["split"] == name]
    return [
        ManualQuestion(
            each["package"], Question(each["page"], each["question"], (each["evidence"], *each["also_accept"]))
        )
        for each in entries
        if each["evidence"]
    ]
