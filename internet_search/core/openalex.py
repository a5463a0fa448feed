"""What searching and reading both know of OpenAlex's works."""

from internet_search.core.loose_json import dig, items_at

# A work takes about 11 KB with these fields, and 24 KB with all.
WORK_FIELDS = "id,doi,title,publication_date,cited_by_count,open_access,authorships,abstract_inverted_index"


def abstract_of(work: object) -> str:
    """An abstract comes as a table from each word to its positions."""
    index = dig(work, "abstract_inverted_index")
    words = index if isinstance(index, dict) else {}
    placed = [(place, word) for word in words for place in items_at(words, word) if isinstance(place, int)]
    return " ".join(word for _, word in sorted(placed))
