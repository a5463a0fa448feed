"""How often the reply holds the answer."""

import statistics
from collections.abc import Sequence

from internet_search import InternetSearch
from tools.passages.questions import QuestionSet
from tools.passages.serving import fetch, serving


def recall(web: InternetSearch, asked: QuestionSet, sizes: Sequence[int]) -> list[float]:
    """For each `max_chars`, the share of the questions that `fetch_page(query=...)` answers."""
    with serving(asked.pages) as site:
        # Questions come page by page, and each is asked at all sizes at once, so that no page is embedded twice.
        hits = [
            [each.is_answered_by(fetch(web, site + each.page, query=each.text, max_chars=size).text) for size in sizes]
            for each in sorted(asked.questions)
        ]
    return [statistics.mean(column) for column in zip(*hits, strict=True)]
