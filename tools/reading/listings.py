"""How many of a page's code blocks come back as code, with their lines and indentation."""

import re
from textwrap import dedent

import turbohtml
from turbohtml import Text

from internet_search.core.markdown import Span, fenced_blocks
from internet_search.readers.decoding import parse_html
from tools.reading.samples import Sample
from tools.reading.scores import shingles, words

_MIN_WORDS = 5
_SHARE_IN_TRUTH = 0.8
# A <pre> without letters is a gutter of line numbers.
_LETTER = re.compile(r"[^\W\d]")
_MARGIN = re.compile(r"[ >]*(?:(?:[-*+]|\d+\.) +)*")


def expected_listings(sample: Sample) -> list[str]:
    """Each <pre> of several lines whose words are in the truth. It is read here without the reader's own rules."""
    tree = parse_html(sample.source())
    listings = [_text(pre) for pre in tree.select("pre:not(pre pre)")]
    truth = set(shingles(words(sample.truth))) if listings else set()

    def in_truth(listing: str) -> bool:
        runs = shingles(words(listing))
        return len(words(listing)) >= _MIN_WORDS and sum(run in truth for run in runs) >= _SHARE_IN_TRUTH * len(runs)

    return [listing for listing in listings if "\n" in listing and _LETTER.search(listing) and in_truth(listing)]


def intact_listings(expected: list[str], markdown: str) -> list[bool]:
    fenced = []
    for start, end in fenced_blocks(markdown, Span(0, len(markdown))):
        opening, *lines = markdown[start:end].split("\n")
        margin = _MARGIN.match(opening).end()
        fenced.append(_lines("\n".join(line[margin:] for line in lines[:-1])))
    return [any(f"\n{listing}\n" in f"\n{block}\n" for block in fenced) for listing in expected]


def _text(pre: turbohtml.Element) -> str:
    for line_break in pre.select("br"):
        line_break.replace_with(Text("\n"))
    # A browser shows what Cloudflare masked as an email address: the first byte is a key to the others.
    for masked in pre.select("[data-cfemail]"):
        key, *codes = bytes.fromhex(masked.attr("data-cfemail"))
        masked.set_text(bytes(code ^ key for code in codes).decode())
    return _lines(pre.text)


def _lines(code: str) -> str:
    return dedent("\n".join(line.rstrip() for line in code.replace("\xa0", " ").split("\n") if line.strip()))
