"""Finds the region of the page that holds the content, and keeps what lies in it unless it is shown to be clutter.

The model is good at finding the content but doubts single paragraphs, tables and notes in a long document. So its
choice only locates the region. A block there is then left out only on evidence: its markup calls it clutter, it is
mostly links, or it is a mere label or credit.
"""

import numpy as np

from internet_search.readers.html.content import boilerplate
from internet_search.readers.html.content.boilerplate import matching
from internet_search.readers.html.content.features import Features
from internet_search.readers.html.content.layout import Array, Layout, between
from internet_search.readers.html.markup.tags import HEADING_TAGS

# A few chosen blocks may lie far from the rest, so the region need hold only this share of the chosen text.
_REGION_SHARE = 0.95
# Markup is that of the content if the model chose this share of the text that has it.
_ALIKE_SHARE = 0.2
# A box is a continuous text if this share of what it has outside links is like the content. A shop's page is not.
_CONTINUOUS_SHARE = 0.75
# Less will do for a manual, which shows itself by a few chosen blocks with code.
_MANUAL_SHARE, _MANUAL_BLOCKS = 0.5, 2
# A longer block counts as this many letters, or one large table would be the whole region.
_HEAVIEST_BLOCK = 2000
_LINK_SHARE = 0.6
_POSSIBLE, _PLAUSIBLE, _DOUBTED = 0.05, 0.1, 0.2
_LABEL_CHARS, _CREDIT_CHARS = 40, 200
_PARAGRAPH_LETTERS = 100
_RECURRENCES = 3
# Boxes made of these tags alone are part of the text's own structure, whatever their classes.
_TEXT_TAGS = frozenset(
    {
        *HEADING_TAGS,
        *("p", "pre", "blockquote", "section", "aside", "details", "summary", "dl", "dt", "dd", "ul", "ol", "li"),
        *("table", "thead", "tbody", "tr", "th", "td", "span", "a", "code", "em", "strong", "b", "i", "sup", "tt"),
    }
)


class Region:
    """The smallest box that holds nearly all of the text that the model chose."""

    def __init__(self, layout: Layout, features: Features, chosen: Array, *, is_thread: bool) -> None:
        self._layout, self._features, self._chosen, self._is_thread = layout, features, chosen, is_thread
        lengths, patterns = features.lengths, layout.patterns
        unlinked = np.maximum(lengths - layout.link_lengths, 0)
        self._is_technical = layout.has_tag("pre")[: len(chosen)] | (layout.code_counts > 0)
        has_code = not is_thread and (self._is_technical & chosen).sum() >= _MANUAL_BLOCKS
        self._is_alike = self._marked_up_alike(unlinked) | (self._is_technical & has_code)
        is_text = self._is_alike | layout.has_tag("table")[: len(chosen)]
        weights = np.minimum(lengths, _HEAVIEST_BLOCK) / lengths
        totals = layout.totals(weights * np.array([lengths, lengths * chosen, unlinked, unlinked * is_text]))
        self._lengths, self._chosen_lengths, self._unlinked, alike = totals
        self._shares = alike / np.maximum(self._unlinked, 1)
        # For each box, whether most of the text with the same markup was chosen.
        self._is_usual = (2 * np.bincount(patterns, totals[1]) >= np.bincount(patterns, totals[0]))[patterns]
        self.box = self._smallest_holding(_REGION_SHARE)
        self.is_manual = has_code and self._shares[self.box] >= _MANUAL_SHARE

    def missed_text(self, probabilities: Array) -> Array:
        """The blocks in the region that the model did not choose and that nothing shows to be clutter."""
        return self._missed_in_manual() if self.is_manual else self._missed_elsewhere(probabilities)

    def _missed_in_manual(self) -> Array:
        """A manual puts notes, examples and signatures in boxes of any make, so all but clutter is kept."""
        layout, count = self._layout, len(self._chosen)
        unchosen = layout.inside(self._whole_document(_MANUAL_SHARE)) & (self._chosen_lengths == 0)
        # A signature, a "See also" and a sentence may all be mostly links. A menu has a box of its own.
        links = layout.blocks_in(self._link_lists(unchosen)) & ~self._features.ends_a_sentence
        links &= ~self._is_plain(unchosen) | ~np.logical_or.accumulate(self._chosen)
        # A section's id repeats its title, so a name alone does not make clutter of a box with code in it.
        has_code, amid = layout.totals(np.array([self._is_technical, between(self._chosen)])) > 0
        suspects = unchosen & ~(has_code & amid) & ~layout.has_tag("dt")
        clutter = self._named_clutter(suspects) | (suspects & layout.has_tag(*boilerplate.CLUTTER_TAGS))
        clutter &= ~matching(layout, clutter & amid, boilerplate.SIDEBAR_NAME)
        clutter &= ~matching(layout, clutter, boilerplate.CAPTION_NAME) & ~layout.has_tag("figcaption")
        return np.asarray(unchosen[:count] & ~links & ~layout.blocks_in(clutter))

    def _missed_elsewhere(self, probabilities: Array) -> Array:
        """Other pages put advertisements and teasers in unnamed boxes, mostly before and after their text."""
        layout, features, count = self._layout, self._features, len(self._chosen)
        is_continuous = self._shares[self.box] >= _CONTINUOUS_SHARE
        inside = layout.inside(self._whole_document(_CONTINUOUS_SHARE) if is_continuous else self.box)
        unchosen = inside & (self._chosen_lengths == 0)
        is_heading = features.levels > 0
        missed = unchosen[:count] & (is_heading | ~layout.blocks_in(self._link_lists(unchosen)))
        if not missed.any():
            return np.asarray(missed)
        suspects = inside & (2 * self._chosen_lengths < self._lengths) & (layout.totals(missed) > 0)
        missed &= ~layout.blocks_in(self._named_clutter(suspects))
        missed &= ~layout.texts_where(missed, _is_a_credit)
        # A picture's caption, and a doubted line that is all link, which advertises another page.
        missed &= ~layout.blocks_in(matching(layout, suspects & unchosen & self._is_usual, boilerplate.CAPTION_NAME))
        is_teaser = (layout.link_lengths > _LINK_SHARE * features.lengths) & (probabilities < _DOUBTED)
        missed &= ~(is_teaser & ~layout.has_tag("li", "dt", "dd", "td", "table")[:count] & ~is_heading)
        like_the_text = missed & self._is_alike & between(self._chosen)
        missed &= ~layout.blocks_in(suspects & layout.has_tag(*boilerplate.CLUTTER_TAGS))
        wanted = layout.has_tag("table")[:count] & (between(self._chosen) | (layout.link_counts == 0))
        if is_continuous:
            wanted |= self._running_text(inside, missed, probabilities)
        wanted = (wanted & missed) | like_the_text
        # A heading, or a line such as "Read more:", is wanted only for the text under it.
        introduces = is_heading | layout.texts_where(wanted, lambda text: text.endswith(":"))
        wanted[:-1] &= ~introduces[:-1] | (wanted | self._chosen)[1:]
        return np.asarray(wanted)

    def _running_text(self, inside: Array, missed: Array, probabilities: Array) -> Array:
        """Everything from the first paragraph of the text to its last, except labels."""
        layout, features = self._layout, self._features
        is_plain = self._is_plain(inside & (self._chosen_lengths == 0))
        is_likely = (probabilities > _PLAUSIBLE) | (self._is_alike & (features.lengths > _PARAGRAPH_LETTERS))
        is_paragraph = missed & features.is_prose & is_plain & is_likely
        amid = between(is_paragraph | (self._chosen & inside[: len(missed)]))
        is_label = self._recurring() | layout.texts_where(amid & missed & (probabilities < _POSSIBLE), _is_a_label)
        return np.asarray(amid & (features.is_prose | (is_plain & (not self._is_thread)) | ~is_label))

    def _marked_up_alike(self, unlinked: Array) -> Array:
        """For each block, whether it has the markup of much chosen text, or is prose with that of chosen prose."""
        own, chosen, is_prose = self._layout.patterns[: len(unlinked)], self._chosen, self._features.is_prose
        is_common = np.bincount(own, unlinked * chosen) > _ALIKE_SHARE * np.bincount(own, unlinked)
        return np.asarray(chosen | is_common[own] | (is_prose & (np.bincount(own, is_prose & chosen) > 0)[own]))

    def _smallest_holding(self, share: float) -> int:
        # Boxes are listed from the inside out, so the first that holds enough is the smallest.
        return int(np.argmax(self._chosen_lengths >= share * self._chosen_lengths[-1] - 0.5))

    def _whole_document(self, least_share: float) -> int:
        """Widens the region to all the chosen text, and then from a part of a document to the document."""
        layout, widest = self._layout, self._smallest_holding(1)
        box = widest if self._shares[widest] >= least_share else self.box
        is_part = (np.bincount(layout.patterns) > 1)[layout.patterns] | layout.has_tag("ul", "ol", "dl", "dd", "table")
        is_part |= layout.starts > self._features.headline
        while box != (parent := layout.parents[box]) and is_part[box] and self._shares[parent] >= least_share:
            box = parent
        return box

    def _is_plain(self, unchosen: Array) -> Array:
        """For each block, whether no box of an unusual make sets it apart from the text."""
        return ~self._layout.blocks_in(unchosen & ~self._is_usual & ~self._layout.has_only_tags(_TEXT_TAGS))

    def _recurring(self) -> Array:
        """Blocks whose markup is never chosen and comes again between chosen blocks, as each post's date does."""
        own, chosen = self._layout.patterns[: len(self._chosen)], self._chosen
        size = own.max() + 1
        patterns_by_gap = np.unique(chosen.cumsum() * size + own) % size
        return np.asarray(((np.bincount(patterns_by_gap) >= _RECURRENCES) & (np.bincount(own, chosen) == 0))[own])

    def _link_lists(self, unchosen: Array) -> Array:
        outermost = unchosen & ~unchosen[self._layout.parents]
        return np.asarray(outermost & (self._unlinked < (1 - _LINK_SHARE) * self._lengths))

    def _named_clutter(self, suspects: Array) -> Array:
        """A box with the markup of the chosen text is clutter only if it is named as a part of the site."""
        layout = self._layout
        found = matching(layout, suspects & ~self._is_usual, boilerplate.CLUTTER_NAME)
        usual = suspects & self._is_usual & ~layout.has_tag(*boilerplate.TITLED_TAGS)
        return np.asarray(found | matching(layout, usual, boilerplate.SITE_NAME))


def _is_a_label(text: str) -> bool:
    """A few words that state nothing, such as "Advertisement". A number or a colon would make them a fact."""
    return len(text) < _LABEL_CHARS and ":" not in text and not any(map(str.isdigit, text))


def _is_a_credit(text: str) -> bool:
    return len(text) < _CREDIT_CHARS and "©" in text
