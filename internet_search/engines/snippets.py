"""Makes a snippet from the text of a page or a post: the stretch that best fits the query, as plain text."""

import math
import re
import textwrap
from collections import Counter

from internet_search.core.stop_words import STOP_WORDS
from internet_search.engines.hits import SNIPPET_CHARS
from internet_search.engines.replies import unescaped
from internet_search.engines.terms import terms_of

# Only this much of a page is searched, so that a reply of many long pages takes little time.
_PAGE_CHARS = 30_000
_PAGE_SENTENCES = 1000
_SENTENCE_CHARS = 240
# Words match by their first letters, so that "mooring" finds "moorings".
_STEM_CHARS = 5
# A line with fewer characters than this is usually a menu entry or a heading, and says little.
_PROSE_CHARS = 40

# An excerpt can cut a code block short with a line of dots. A block of Markdown is read as Markdown.
_CODE_BLOCK = r"^ {0,3}```(?!md\b|markdown\b)[^\n`]*\n(.*?)(?:^ {0,3}```|^\.\.\.$|\Z)"
_CODE = re.compile(rf"{_CODE_BLOCK}|`([^`\n]{{1,300}})`", re.M | re.S)
_TARGET = r"\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}+\)"
_HTML_TAGS = "a|b|i|p|br|hr|em|strong|div|span|img|sub|sup|kbd|code|pre|ul|ol|li|h[1-6]|details|summary|blockquote"
_MARKUP = [
    (re.compile(pattern, re.M | re.S), replacement)
    for pattern, replacement in (
        (r"^ {0,3}```[^\n]*+", ""),
        (r"<!--.*?(?:-->|\Z)", ""),
        (rf"!\[[^\[\]]{{0,500}}+\]{_TARGET}", ""),
        (rf"\[([^\[\]]{{0,500}}+)\]{_TARGET}", r"\1"),
        (rf"</?(?:{_HTML_TAGS})(?:\s[^<>]{{0,500}}+)?/?>", " "),
        # Rules, the line under a table's headings, and the dots between excerpts.
        (r"^[-=*_|:. \t]++$", ""),
        (r"^[ \t]*+(?:(?:#{1,6}|[-*+>])[ \t]++)++", ""),
        (r"^\|[ \t]*|\|[ \t]*+$", ""),
        (r"(?<![\w*\\])(\*{1,3}|_)(?=[^\s*_])([^*\n]{1,300}?)(?<![\s_\\])\1(?![\w*])", r"\2"),
        (r"\\([\\`*_\[\]()#+.!|<>-])", r"\1"),
    )
]
_SENTENCE_END = re.compile(r"\n|(?<=[.!?]) (?=[^a-z])|(?<=[。！？])")


def markdown_snippet(markdown: object, query: str) -> str:
    if not isinstance(markdown, str):
        return ""
    return best_stretch(_plain_text(markdown[:_PAGE_CHARS]), query)


def html_snippet(markup: object, query: str) -> str:
    """For the body of a post, in which the site has escaped every angle bracket that is not a tag's."""
    if not isinstance(markup, str):
        return ""
    lines = re.sub(r"</?(?:p|br|li|pre|h[1-6])\b[^<>]*+>", "\n", markup[:_PAGE_CHARS])
    return best_stretch(unescaped(re.sub(r"<[^<>]*+>", "", lines)), query)


def best_stretch(text: str, query: str) -> str:
    """The consecutive sentences of a plain text that hold most of the query. Without a match, its first prose."""
    sentences = _sentences(text[:_PAGE_CHARS])[:_PAGE_SENTENCES]
    if len(whole := " ".join(sentences)) <= SNIPPET_CHARS:
        return whole
    wanted = {term[:_STEM_CHARS] for term in terms_of(query) if term not in STOP_WORDS}
    found = [wanted.intersection(term[:_STEM_CHARS] for term in terms_of(sentence)) for sentence in sentences]
    # A term that is all over the page says less about where the answer is.
    counts = Counter(term for terms in found for term in terms)
    weights = {term: math.log(1 + len(sentences) / count) for term, count in counts.items()}

    def score(start: int) -> float:
        stretch = range(start, _end_of_stretch(sentences, start))
        prose = [number for number in stretch if _is_prose(sentences[number])]
        in_stretch = set[str]().union(*(found[number] for number in stretch))
        in_prose = set[str]().union(*(found[number] for number in prose))
        opening = sum(weights[term] for term in found[start]) if start in prose else 0
        matches = sum(weights[term] for term in in_stretch) + sum(weights[term] for term in in_prose) + opening / 2
        return matches + 0.1 * (start in prose)

    best = max(range(len(sentences)), key=score)
    return " ".join(sentences[best : _end_of_stretch(sentences, best)])


def _plain_text(markdown: str) -> str:
    """Removes the Markdown syntax, and leaves the contents of code spans and blocks as they are."""
    code: list[str] = []

    def set_aside(match: re.Match[str]) -> str:
        code.append(match[1] or match[2] or "")
        return f"\0{len(code) - 1}\0"

    text = _CODE.sub(set_aside, markdown.replace("\0", "").replace("\r", ""))
    for pattern, replacement in _MARKUP:
        text = pattern.sub(replacement, text)
    parts = unescaped(text).split("\0")
    return "".join(code[int(part)] if place % 2 else part for place, part in enumerate(parts))


def _sentences(text: str) -> list[str]:
    sentences = [" ".join(part.split()) for part in _SENTENCE_END.split(text)]
    return [
        piece
        for sentence in filter(None, sentences)
        for piece in (textwrap.wrap(sentence, _SENTENCE_CHARS) if len(sentence) > SNIPPET_CHARS else [sentence])
    ]


def _is_prose(sentence: str) -> bool:
    return len(sentence.encode(errors="replace")) >= _PROSE_CHARS


def _end_of_stretch(sentences: list[str], start: int) -> int:
    end, length = start, -1
    while end < len(sentences) and (length := length + 1 + len(sentences[end])) <= SNIPPET_CHARS:
        end += 1
    return end
