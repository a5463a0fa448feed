"""How often the reply holds the answer."""

import statistics
from collections.abc import Sequence
from typing import NamedTuple

from internet_search import InternetSearch
from tools.passages.questions import Question, QuestionSet
from tools.passages.serving import fetch, serving


class Recall(NamedTuple):
    share: float
    mean_chars: float


def recall(web: InternetSearch, asked: QuestionSet, sizes: Sequence[int]) -> list[Recall]:
    """For each `max_chars`, the share of the questions that `fetch_page(query=...)` answers, and in how much text."""
    questions = sorted(asked.questions)
    with serving(asked.pages) as site:
        # Questions come page by page, and each is asked at all sizes at once, so that no page is embedded twice.
        replies = [
            [fetch(web, site + each.page, query=each.text, max_chars=size).text for size in sizes] for each in questions
        ]
    return [
        Recall(statistics.mean(map(Question.is_answered_by, questions, column)), statistics.mean(map(len, column)))
        for column in zip(*replies, strict=True)
    ]
