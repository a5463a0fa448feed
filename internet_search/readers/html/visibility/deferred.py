"""Puts in place the content that a page holds outside its ordinary tree."""

import re

from turbohtml import Element

from internet_search.readers.html.visibility.hidden import prose_length
from internet_search.readers.html.visibility.streaming import place_streamed_content

_NOSCRIPT_TAG = re.compile("<noscript[^<>]*>", re.IGNORECASE)
_MAX_TRACKER_CHARS = 2000
_ARTICLE_CHARS = 600
# The markup in an attribute escapes the limit on a page's elements, so it has one of its own.
_MAX_INLINE_FRAME_CHARS = 200_000


def place_deferred_content(body: Element) -> list[Element]:
    """Returns the short `<noscript>` texts, which a visitor whose browser runs scripts would not see."""
    place_streamed_content(body)
    fallbacks, spare_chars = [], _MAX_INLINE_FRAME_CHARS
    for element in body.select("template[shadowrootmode], noscript, iframe[srcdoc]"):
        if element.tag == "template":
            element.replace_with(*(child for content in element for child in content))
        elif element.tag == "noscript":
            if _open_noscript(element) and prose_length(element) < _ARTICLE_CHARS:
                fallbacks.append(element)
        elif not element.attr("src"):
            element.tag = "div"
            if len(markup := element.attr("srcdoc") or "") <= spare_chars:
                spare_chars -= len(markup)
                element.set_inner_html(markup)
            else:
                element.set_text("[An embedded page that is too large to read]")
    return fallbacks


def _open_noscript(noscript: Element) -> bool:
    """Parses it if it may hold text. Most hold a picture, a tracker or a plea to turn scripts on."""
    markup = _NOSCRIPT_TAG.sub("", noscript.text)
    if len(markup) >= _MAX_TRACKER_CHARS or not markup.lstrip().startswith(("<img", "<iframe")):
        noscript.tag = "div"
        noscript.set_inner_html(markup)
        if noscript.text.strip():
            return True
    noscript.extract()
    return False
