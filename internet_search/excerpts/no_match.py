"""The warnings for a `query` or a `find` that matches nothing."""

TEXT_NOT_FOUND = "This text is not on the page. Try fewer words, query, or view=full."
ONLY_CLOSEST = (
    "No key word of the query was found, so these passages are only the closest in meaning. They may not answer it."
)
_NO_PASSAGE = "Nothing on this page matches the query, so this is {}. Try other words, in the page's language."
BEGINNING_INSTEAD = _NO_PASSAGE.format("its beginning")
WHOLE_PAGE_INSTEAD = _NO_PASSAGE.format("all of it")

ONLY_BEGINNING_SEARCHED = "Time ran out, so only the beginning of the text was searched. Ask again, or use find."
LINKS_NOT_SORTED = "Time ran out, so the links are in page order."

# These speak of the whole page, so they are untrue if another view of it has a match.
ABOUT_THE_PAGE = frozenset({TEXT_NOT_FOUND, BEGINNING_INSTEAD, WHOLE_PAGE_INSTEAD})
