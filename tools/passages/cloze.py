"""Stands in for Turkish and Vietnamese questions, using the translations of LibreOffice's help.

The first sentence of each paragraph is taken off the page and becomes the query. It must find the rest of its
paragraph (the inverse cloze task). Many cannot, so the scores only serve to compare two rankings.
"""

import html
import random
import re

from tools.passages.questions import Question, QuestionSet
from tools.reading.manuals import unpacked

# Letters that tell a translated sentence from one that was left in English.
_TYPICAL_LETTERS = {"tr": "[ışğ]", "vi": "[ạảếệộớ]"}
_PARAGRAPH = re.compile(r"<p [^>]*>(.*?)</p>", re.DOTALL)
_TAG = re.compile(r"<[^>]+>")
_SENTENCE_GAP = re.compile(r"(?<=\D\.) ")
_QUERY_CHARS = range(35, 130)
_MIN_SENTENCE_CHARS = 40
# Paragraphs that begin alike are usually copies.
_COMPARED_CHARS = 30
_PARAGRAPHS = 900


def cloze_sets() -> list[QuestionSet]:
    return [_cloze_set(language) for language in _TYPICAL_LETTERS]


def _cloze_set(language: str) -> QuestionSet:
    usable = {
        sentences[0][:_COMPARED_CHARS]: sentences
        for sentences in _paragraphs(language)
        if len(sentences) > 1
        and len(sentences[0]) in _QUERY_CHARS
        and len(sentences[1]) >= _MIN_SENTENCE_CHARS
        and all(re.search(_TYPICAL_LETTERS[language], sentence) for sentence in sentences[:2])
    }
    chosen = random.Random(0).sample(list(usable.values()), min(len(usable), _PARAGRAPHS))
    page = f"{language}.md"
    text = "\n\n".join(" ".join(rest) for _, *rest in chosen)
    questions = [Question(page, query, (following,)) for query, following, *_ in chosen]
    return QuestionSet(f"cloze {language}", {page: text.encode()}, questions)


def _paragraphs(language: str) -> list[list[str]]:
    folder = unpacked(f"libreoffice-help-{language}") / "usr/share/libreoffice/help" / language / "text"
    return [
        _SENTENCE_GAP.split(" ".join(html.unescape(_TAG.sub("", paragraph)).split()))
        for path in sorted(folder.rglob("*.html"))
        for paragraph in _PARAGRAPH.findall(path.read_text(encoding="utf-8"))
    ]
