"""Every place where a literal text occurs."""

import re

from internet_search.pages.document import Document, Excerpt


def find(document: Document, needle: str, *, start_index: int, max_chars: int) -> Excerpt:
    matches = list(re.finditer(r"\s+".join(map(re.escape, needle.split())), document.text, re.IGNORECASE))
    text = ""
    for match in matches:
        if match.start() >= start_index:
            start = max(0, match.start() - 30)
            entry = f"[start_index={start}]\n{document.text[start : match.end() + 100]}"[:max_chars]
            if text and len(text) + len(entry) + 2 > max_chars:
                return Excerpt(text, truncated=True, next_start_index=match.start(), matches=len(matches))
            text += ("\n\n" if text else "") + entry
    return Excerpt(text, truncated=False, matches=len(matches))
