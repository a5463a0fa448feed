"""The passages of a document that best answer a query."""

import re

from internet_search.pages.document import Document, Excerpt


class PassageFinder:
    def best(self, document: Document, query: str, *, max_chars: int) -> Excerpt:
        if len(document.text) <= max_chars:
            return Excerpt(document.text, truncated=False, matches=1)
        words = query.casefold().split()
        pieces = re.finditer(r"[^\n]{1,400}", document.text)
        best = max(pieces, key=lambda piece: sum(word in piece[0].casefold() for word in words))
        return Excerpt(f"[start_index={best.start()}]\n{best[0]}"[:max_chars], truncated=True, matches=1)
