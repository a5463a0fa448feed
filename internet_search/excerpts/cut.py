"""Cuts from a document the part that a selection asks for. The ways that need numpy are imported on first use."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from internet_search.config.page_arguments import Selection
from internet_search.core.document import Document, Excerpt
from internet_search.excerpts.outline import outline
from internet_search.excerpts.section import fragment_warning, section
from internet_search.excerpts.window import window

if TYPE_CHECKING:
    from internet_search.excerpts.passages import PassageFinder


def cut_excerpt(
    document: Document,
    selection: Selection,
    finder: "PassageFinder | None" = None,
    seconds_left: Callable[[], float] = lambda: math.inf,
    slot: AbstractContextManager[None] = nullcontext(),  # noqa: B008 - it has no state.
    model_share: float = 1.0,
) -> Excerpt:
    """Without a `finder`, a query is ranked by spelling alone. `slot` is held while the whole text is worked on."""
    start_index, max_chars = selection.start_index, selection.max_chars
    if selection.query:
        from internet_search.excerpts.passages import PassageFinder

        finder = finder or PassageFinder()
        best = partial(finder.best_links, start_index=start_index) if selection.view == "links" else finder.best
        return best(
            document,
            selection.query,
            max_chars=max_chars,
            seconds_left=seconds_left,
            indexing=slot,
            model_share=model_share,
        )
    if selection.find:
        from internet_search.excerpts.find import find

        with slot:
            return find(document, selection.find, start_index=start_index, max_chars=max_chars)
    if selection.view == "outline":
        return outline(document, start_index=start_index, max_chars=max_chars)
    if selection.view == "section":
        return section(document, selection.fragment, start_index=start_index, max_chars=max_chars)
    excerpt = window(document, start_index=start_index, max_chars=max_chars)
    warning = fragment_warning(document, selection.fragment, start_index=start_index, excerpt=excerpt)
    return replace(excerpt, warnings=(*excerpt.warnings, warning)) if warning else excerpt
