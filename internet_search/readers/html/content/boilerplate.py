"""What is plainly a site's frame and not its content. Pages that are unlike any the model has seen need only this."""

import re

import numpy as np
from turbohtml import Element

from internet_search.readers.html.content.layout import Array, Layout

LANDMARKS = "nav, aside, footer, dialog, [role=navigation i], [role=contentinfo i], [role=complementary i]"
_FRAME_TAG = re.compile(r"\b(?:nav|aside|footer|dialog|button)\b")
_FRAME_NAME = re.compile(
    r"(?<![a-z])(?:nav|navbar|navigation|menu|footer|contentinfo|complementary|sidebar|breadcrumbs?|cookies?|consent"
    r"|banner|ads?|advert\w*|promo|sponsored|share|sharing|social|related|newsletter|subscribe|comments|modal|popup)"
    r"(?![a-z])",
    re.IGNORECASE,
)
_DIALOG_NAME = re.compile(r"(?<!\S)(?:modal|dialog|alertdialog)(?!\S)")
_CONTENT_TAG = re.compile(r"\b(?:main|article)\b")


def in_frame(layout: Layout) -> Array:
    """For each block, whether it lies in a menu, a footer or the like."""
    content = np.array([bool(_CONTENT_TAG.search(tags)) for tags in layout.tags])
    inside_content = layout.inherit(np.logical_or, content)
    holds_h1 = layout.totals(np.array(["h1" in tags for tags in layout.tags[: len(layout.texts)]])) > 0
    frame = np.array([bool(_FRAME_TAG.search(tags)) for tags in layout.tags])
    frame |= np.array([bool(_FRAME_NAME.search(names)) for names in layout.names]) & ~holds_h1 & ~content
    frame |= np.array(["header" in tags for tags in layout.tags]) & ~holds_h1 & ~inside_content
    frame[-1] = False
    return layout.inherit(np.logical_or, frame)[: len(layout.texts)]


def in_dialog(layout: Layout, headline: int) -> Array:
    """For each block, whether it lies in a box that only pops up. One that holds the headline is the page itself."""
    dialog = np.array(
        [("modal" in names or "dialog" in names) and bool(_DIALOG_NAME.search(names)) for names in layout.names]
    )
    dialog &= (headline < layout.starts) | (layout.ends <= headline)
    return layout.inherit(np.logical_or, dialog)[: len(layout.texts)]


def landmarks(body: Element) -> set[Element]:
    return set(body.select(f"{LANDMARKS}, [role=banner i], body > header"))
