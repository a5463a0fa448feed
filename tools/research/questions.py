"""The question sets, and the front page of each manual.

The questions in `sets/` are model-written and model-labelled. The README there says how they were made.
"""

import gzip
import json
from pathlib import Path

from tools.corpus import CORPUS_DIR
from tools.passages.questions import Question
from tools.reading.manuals import unpacked

SETS = ("tuning", "held-out", "large-manuals", "manuals.json", "aws")
# Under usr/share/doc/.
_FRONT_PAGES = {
    "python-celery-doc": "python-celery-doc/html/index.html",
    "python-djangorestframework-doc": "python3-djangorestframework/html/index.html",
    "cargo-web-doc": "cargo-web/book/index.html",
    "wireshark-doc": "wireshark/wsug_html_chunked/index.html",
    "python3.11-doc": "python3.11/html/index.html",
    "postgresql-doc-15": "postgresql-doc-15/html/index.html",
    "git-doc": "git-doc/git.html",
    "sqlite3-doc": "sqlite3/index.html",
    "apache2-doc": "apache2-doc/manual/en/index.html",
    "postfix-doc": "postfix/html/index.html",
    "python-django-doc": "python-django-doc/html/index.html",
}


def load_set(name: str) -> dict[str, list[Question]]:
    """The questions on each manual. One that the manual does not answer has no evidence."""
    if name == "aws":
        return {name: [Question(each["page"], each["question"], (*each["evidence"],)) for each in _aws()["questions"]]}
    if name == "manuals.json":
        # Its questions without evidence have no answer on one page, but may have one elsewhere in the manual.
        entries = [each for each in json.loads((CORPUS_DIR / "questions" / name).read_bytes()) if each["evidence"]]
    else:
        entries = list(map(json.loads, (Path(__file__).parent / "sets" / f"{name}.jsonl").read_bytes().splitlines()))
    questions: dict[str, list[Question]] = {}
    for each in entries:
        evidence = (each["evidence"], *each["also_accept"]) if each["evidence"] else ()
        questions.setdefault(each["package"], []).append(Question(each["page"] or "", each["question"], evidence))
    return questions


def front_page(manual: str, scratch: Path) -> Path:
    """Unpacks the manual. The pages of `aws`, which is no Debian package, are written under `scratch`."""
    if manual != "aws":
        return unpacked(manual) / "usr/share/doc" / _FRONT_PAGES[manual]
    for name, markup in _aws()["pages"].items():
        page = scratch / manual / name
        page.parent.mkdir(parents=True, exist_ok=True)
        page.write_text(markup, encoding="utf-8")
    return scratch / manual / "index.html"


def _aws() -> dict:
    """The AWS Documentation Dataset (Sia Gholami and Mehdi Noori, CC BY 4.0), whose questions people wrote."""
    return json.loads(gzip.decompress((CORPUS_DIR / "questions" / "aws.json.gz").read_bytes()))
