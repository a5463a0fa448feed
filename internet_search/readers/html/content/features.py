"""The model's input features for each box. Training and reading share these definitions."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from internet_search.readers.html.content.layout import Array, Layout
from internet_search.readers.html.content.words import CharKind, Words, split_words
from internet_search.readers.html.json_ld import text_of, type_of
from internet_search.readers.html.markup.tags import HEADING_TAGS
from internet_search.readers.html.metadata import Metadata
from internet_search.readers.html.page import HtmlPage

# One Chinese, Japanese or Korean character says about as much as this many letters.
_DENSE_LETTERS = 2.5
_SENTENCE_LETTERS = 30
_TOPIC_SLOTS = 1 << 14
_DESCRIPTION_CHARS = 1500
_PRODUCT = re.compile(r"\b(?:Product|ProductGroup|product)\b")
_MORE_THAN_A_PRODUCT = re.compile("Article|Posting|Collection")
# All digits hash alike, which would make one tag of all the headings.
_LEVELS_AS_LETTERS = str.maketrans("123456", "uvwxyz")
_GLYPH_MEASURES = {
    f"{kind.name.lower()} glyphs": int(kind) for kind in CharKind if kind not in (CharKind.LOWER, CharKind.DENSE)
}


@dataclass(frozen=True)
class Features:
    # A value for each box, under each feature's name. All are of the order of one.
    measures: dict[str, Array]
    # For each block, its length in letters.
    lengths: Array
    # For each block, its heading level or 0.
    levels: Array
    # For each block, whether it ends as a sentence does, or with a colon that introduces something.
    ends_a_sentence: Array
    # The block that is most like the page's title.
    headline: int
    # The words of each box's text, of its class names and of its tags.
    words: dict[str, Words]
    # Whether the page declares that it offers one product.
    is_product: bool

    @property
    def is_prose(self) -> Array:
        return np.asarray(self.ends_a_sentence & (self.lengths >= _SENTENCE_LETTERS))


def describe(layout: Layout, page: HtmlPage) -> Features:
    count, metadata, path = len(layout.texts), page.metadata, page.canonical_path
    words = split_words([*layout.texts, metadata.title, _description(metadata)])
    glyphs = _count_glyphs(words)[:, :count]
    lengths = glyphs.sum(0) + (_DENSE_LETTERS - 1) * glyphs[CharKind.DENSE]
    links = np.minimum(layout.link_lengths / np.maximum(glyphs.sum(0) - 1, 1), 1) * lengths
    prose = (lengths - links) * np.minimum(lengths / 150, 1)
    levels = np.array([_heading_level(tags) for tags in layout.tags[:count]])
    topics = _Topics(words, count)
    headline = int(np.argmax(topics.title_match + 0.5 * (levels == 1) + 0.2 * (levels > 0) - 0.1 * links / lengths))
    last = words.glyphs[words.ends[:count] - 2]
    copies = Counter(layout.texts)
    first_copy = dict(zip(reversed(layout.texts), range(count - 1, -1, -1), strict=True))

    by_letter = {
        "links": links,
        "prose": prose,
        **{name: glyphs[kind] for name, kind in _GLYPH_MEASURES.items()},
        "repeated": lengths * np.array([copies[text] > 1 for text in layout.texts]),
        "said before": lengths * (np.array([first_copy[text] for text in layout.texts]) < np.arange(count)),
        **{name: lengths * share for name, share in topics.shares(prose, lengths).items()},
    }
    by_block = {
        "ends a sentence": (last == CharKind.STOP) | (last == CharKind.QUOTE),
        "ends with a colon": last == CharKind.COLON,
        "trails off": np.array([text.endswith(("...", "…", "…]", "...]")) for text in layout.texts]),
        "heading": levels > 0,
        "all link": links > 0.9 * lengths,
        "title match": topics.title_match,
        "description match": topics.description_match,
    }
    counts = {
        "blocks": np.ones(count),
        "letters": lengths,
        "pieces": layout.pieces,
        "link pieces": layout.link_counts,
        "pictures": layout.pictures,
        "h1s": levels == 1,
    }
    totals = layout.totals(np.array([*counts.values(), *by_letter.values(), *by_block.values()]))
    size, length = totals[:2]
    measures = {
        **dict(zip(counts, np.log1p(totals[: len(counts)]) / 3, strict=True)),
        **dict(zip(by_letter, np.sqrt(totals[len(counts) : -len(by_block)].clip(0) / length), strict=True)),
        **dict(zip(by_block, totals[-len(by_block) :] / size, strict=True)),
        "block length": np.log(length / size) / 3,
        **_place(layout, prose, lengths, headline),
        **_repetition(layout, length),
    }
    measures["path depth"] = np.full(len(size), 0 if path is None else min(1 + path.count("/") + bool(path), 6) / 3)
    measures["path words"] = np.full(len(size), np.log1p((path or "").count("-")) / 2)
    folders = (path or "").rpartition("/")[0]
    in_blocks = words.owners.searchsorted(count)
    bags = {
        "text": words._replace(hashes=words.hashes[:in_blocks], owners=words.owners[:in_blocks]),
        "names": split_words([*layout.names[:-1], f"{metadata.kind} {folders} {layout.names[-1]}"]),
        "tags": split_words("\n".join(layout.tags).translate(_LEVELS_AS_LETTERS).split("\n")),
    }
    is_product = bool(_PRODUCT.search(metadata.kind)) and not _MORE_THAN_A_PRODUCT.search(metadata.kind)
    return Features(
        measures,
        lengths,
        levels,
        by_block["ends a sentence"] | by_block["ends with a colon"],
        headline,
        bags,
        is_product,
    )


def _description(metadata: Metadata) -> str:
    """The page's longest description of itself. A shop's JSON-LD often has a fuller one than its meta tags."""
    declared = (text_of(entity.get("description")) for entity in metadata.entities if "Product" in type_of(entity))
    return max((metadata.description, *declared), key=len)[:_DESCRIPTION_CHARS]


def _heading_level(tags: str) -> int:
    at = tags.find(" h")
    return int(tags[at + 2]) if at >= 0 and tags[at + 1 : at + 3] in HEADING_TAGS else 0


def _count_glyphs(words: Words) -> Array:
    """How many characters of each kind each text has."""
    offsets = (np.arange(len(words.ends)) * len(CharKind)).repeat(np.diff(words.ends, prepend=0))
    return np.bincount(offsets + words.glyphs, minlength=len(words.ends) * len(CharKind)).reshape(-1, len(CharKind)).T


class _Topics:
    """How each block's words relate to the page's. The last two texts are the title and the description."""

    def __init__(self, words: Words, count: int) -> None:
        title, description = words.owners.searchsorted([count, count + 1])
        slots = words.hashes % _TOPIC_SLOTS
        self._slots, self._owners, self._count = slots[:title], words.owners[:title], count
        self._sizes = np.bincount(self._owners, minlength=count) + 1e-6
        self._in_title = self._hits(slots[title:description])
        self._in_description = self._hits(slots[description:])
        self.title_match = self._in_title / np.maximum(self._sizes, (self._sizes + description - title) / 2)
        self.description_match = (
            np.minimum(self._in_description / max(len(slots) - description, 1), 1)
            * (self._in_description / self._sizes) ** 0.5
        )

    def shares(self, prose: Array, lengths: Array) -> dict[str, Array]:
        weights = (prose / lengths)[self._owners]
        elsewhere = np.bincount(self._slots, weights, _TOPIC_SLOTS)[self._slots] - weights
        common = elsewhere > 2 + weights.sum() / 150
        return {
            "title words": self._in_title / self._sizes,
            "description words": self._in_description / self._sizes,
            "common words": self._sum(common) / self._sizes,
            "topic words": self._sum(np.minimum(elsewhere, 2) / 2 * ~common) / self._sizes,
        }

    def _hits(self, slots: Array) -> Array:
        wanted = np.zeros(_TOPIC_SLOTS, bool)
        wanted[slots] = True
        return self._sum(wanted[self._slots])

    def _sum(self, values: Array) -> Array:
        return np.bincount(self._owners, values, self._count)


def _place(layout: Layout, prose: Array, lengths: Array, headline: int) -> dict[str, Array]:
    starts, ends, parents = layout.starts, layout.ends, layout.parents
    running = np.concatenate(([0], np.cumsum(prose + 0.01 * lengths)))
    running /= running[-1]
    share = running[ends] - running[starts]
    holds_headline = (starts <= headline) & (headline < ends)
    distance = starts - headline
    return {
        "position": starts / ends[-1],
        "prose before": running[starts],
        "prose after": 1 - running[ends],
        "share of prose": np.sqrt(share),
        "share of parent's prose": share / share[parents],
        "first in parent": starts == starts[parents],
        "last in parent": ends == ends[parents],
        "depth": np.log1p(layout.inherit(np.add, (parents != np.arange(len(parents))).astype(int))) / 2,
        "holds headline": holds_headline,
        "after headline": distance > 0,
        "blocks from headline": np.sign(distance) * np.log1p(np.abs(distance)) / 4,
        "prose from headline": running[starts] - running[headline],
        "steps from headline's path": np.log1p(layout.inherit(np.add, (~holds_headline).astype(int))) / 2,
        "prose shared with headline": layout.inherit(np.minimum, np.where(holds_headline, share, 1)),
    }


def _repetition(layout: Layout, length: Array) -> dict[str, Array]:
    patterns = layout.patterns
    alike, alike_length = np.bincount(patterns)[patterns], np.bincount(patterns, length)[patterns]
    children = np.bincount(layout.parents, minlength=len(patterns))
    previous, following = layout.siblings
    return {
        "children": np.log1p(children) / 2,
        "boxes alike": np.log(alike) / 2,
        "share of boxes alike": np.sqrt(alike_length / length[-1]),
        "length among boxes alike": np.log(length * alike / alike_length) / 2,
        "like previous sibling": patterns == patterns[previous],
        "like next sibling": patterns == patterns[following],
    }
