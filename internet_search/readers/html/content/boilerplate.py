"""What a page's markup says about a box: that it is boilerplate, clutter, a dialog, or a note for the reader.

Boilerplate is what a site puts round every page, such as menus and footers. Clutter also includes what it puts into
the content, such as forms, bylines and teasers.
"""

import re

import numpy as np
from turbohtml import Element

from internet_search.readers.html.content.features import Features
from internet_search.readers.html.content.layout import Array, Layout
from internet_search.readers.html.markup.tags import HEADING_TAGS


def _words(*alternatives: str) -> re.Pattern[str]:
    return re.compile(f"(?<![a-z])(?:{'|'.join(alternatives)})(?![a-z])")


_SITE_WORDS = (
    r"nav(?![aey])[a-z]*|(?:top|side|sub|main|left|site)?(?:nav|menu)|(?:page|site)?footer|contentinfo"
    r"|breadcrumbs?|cookies?|consent|modal|popup"
)
_BOILERPLATE_WORDS = (
    r"complementary|[a-z]*sidebar|banner|ads?|advert[a-z]*|promo[a-z]*|sponsor[a-z]*|share|sharing|social|related"
    r"|newsletter|subscri[a-z]+|comments"
)
_CLUTTER_WORDS = (
    r"comment|respond|signup|cta|author[a-z]*|byline|bio|tags|widget|recommend[a-z]*|[a-z]*caption|credits?|copyright"
    r"|toc|meta|feedback|ratings?|reviews?|teaser|card|carousel|slider|gallery|affiliate|disclosure|embed"
)
SITE_NAME = _words(_SITE_WORDS)
_BOILERPLATE_NAME = _words(_SITE_WORDS, _BOILERPLATE_WORDS)
CLUTTER_NAME = _words(_SITE_WORDS, _BOILERPLATE_WORDS, _CLUTTER_WORDS)
NOTE_NAME = _words(
    r"callout|admonition|warning|caution|danger|important|attention|alert|notice|tip|hint|(?:foot|end|side)?notes?"
)
CONTENTS_NAME = _words("toc|toctree|contents")
# In a manual, a sidebar amid the text and a figure's caption are the author's own words.
SIDEBAR_NAME, CAPTION_NAME = _words("sidebar"), _words("[a-z]*caption")
OTHER_GOODS_NAME = _words("related|recommend[a-z]*|similar|upsells?|cross|carousel|slider|swiper")
REVIEWS_NAME = _words("reviews")
_NAVIGATION_NAME = _words(r"nav(?![aey])[a-z]*|breadcrumbs?")
_NAVIGATION_LINKS, _MAIN_MENU_LINKS = 2, 4
_PARAGRAPH_LETTERS = 80
_DIALOG_NAME = re.compile(r"(?<!\S)(?:modal|dialog|alertdialog)(?!\S)")
_BOILERPLATE_TAGS = ("nav", "footer", "dialog", "button")
CLUTTER_TAGS = (*_BOILERPLATE_TAGS, "form", "label", "figcaption")
# The id of a heading or a section repeats its title, which may be "Cookies" or "Sharing state".
TITLED_TAGS = (*HEADING_TAGS, "section", "dt")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")

LANDMARKS = "nav, aside, footer, dialog, [role=navigation i], [role=contentinfo i], [role=complementary i]"


def is_named(pattern: re.Pattern[str], names: str) -> bool:
    """Whether a class, id or role has one of the pattern's words, in any of the usual ways of joining words."""
    return bool(pattern.search(names if names.islower() else _CAMEL_CASE.sub(" ", names).lower()))


def matching(layout: Layout, among: Array, pattern: re.Pattern[str]) -> Array:
    """Which of the boxes marked in `among` have a name with one of the pattern's words."""
    boxes, found = among.nonzero()[0].tolist(), np.zeros(len(among), bool)
    if boxes:
        names = [layout.names[box] for box in boxes]
        # Most pages have no match at all, which one search over all the distinct classes and ids shows.
        words = set(" ".join(names).split())
        if is_named(pattern, " ".join(words)):
            hits = {word for word in words if is_named(pattern, word)}
            found[boxes] = [not hits.isdisjoint(each.split()) for each in names]
    return found


def is_main(layout: Layout) -> Array:
    """For each box, whether its tag or role declares it to be the content."""
    return np.asarray(layout.has_tag("main", "article") | np.array([" main " in f"{names} " for names in layout.names]))


def in_boilerplate(layout: Layout) -> Array:
    """For each block, whether it lies in a menu, a sidebar, a footer or the like."""
    main = is_main(layout)
    in_main, is_h1 = layout.inherit(np.logical_or, main), layout.has_tag("h1")
    # A box with the page's <h1> is not boilerplate. If the declared content has one, any other is the site's name.
    headlines = is_h1 & in_main if (is_h1 & in_main).any() else is_h1
    lacks_h1 = layout.totals(headlines[: len(layout.texts)]) == 0
    margins = lacks_h1 & layout.has_tag("header", "aside") & ~in_main
    found = margins & ~matching(layout, margins, NOTE_NAME)
    found |= matching(layout, lacks_h1 & ~main & ~layout.has_tag(*TITLED_TAGS), _BOILERPLATE_NAME)
    # A heading that is a button is the title of the panel that it opens.
    found |= layout.has_tag(*_BOILERPLATE_TAGS) & ~(layout.has_tag("button") & layout.has_tag(*HEADING_TAGS))
    found[-1] = False
    return layout.blocks_in(found)


def in_navigation(layout: Layout, features: Features, chosen: Array) -> Array:
    """For each block, whether it lies in a menu that says it is one, and of which the model chose a part.

    If such menus are most of what it chose, they are the page's content, and none is marked.
    """
    lengths = features.lengths
    is_text = features.is_prose & (lengths > _PARAGRAPH_LETTERS) & (2 * layout.link_lengths < lengths)
    is_text |= features.levels == 1
    links, texts, sizes = layout.totals(np.array([layout.link_counts, is_text, lengths * chosen]))
    suspects = (links >= _NAVIGATION_LINKS) & (texts == 0) & (sizes > 0)
    menus = layout.blocks_in(matching(layout, suspects, _NAVIGATION_NAME) | (suspects & layout.has_tag("nav")))
    return np.asarray(menus & (2 * (lengths @ (menus & chosen)) < sizes[-1]))


def in_masthead(layout: Layout, features: Features) -> Array:
    """For each block, whether it is one of a few words above the menu that opens the page, such as the site's motto."""
    is_menu = (layout.link_counts >= _MAIN_MENU_LINKS) & (2 * layout.link_lengths > features.lengths)
    menu = int(is_menu.argmax())
    is_masthead = menu < features.headline and features.lengths[:menu].sum() < _PARAGRAPH_LETTERS
    return np.asarray((np.arange(len(is_menu)) < menu * is_masthead) & (features.levels == 0))


def in_dialog(layout: Layout, headline: int) -> Array:
    """For each block, whether it lies in a box that only pops up. One that holds the headline is the page itself."""
    dialog = np.array(
        [("modal" in names or "dialog" in names) and bool(_DIALOG_NAME.search(names)) for names in layout.names]
    )
    dialog &= ~layout.has_tag(*TITLED_TAGS)
    return layout.blocks_in(dialog & ((headline < layout.starts) | (layout.ends <= headline)))


def landmarks(body: Element) -> set[Element]:
    """The elements that are boilerplate by their tag or role. This needs no layout, so it suits any size of page."""
    found = body.select(f"{LANDMARKS}, [role=banner i], body > header")
    return {element for element in found if element.tag != "aside" or not _belongs_to_the_text(element)}


def _belongs_to_the_text(aside: Element) -> bool:
    names = f"{aside.attr('class')} {aside.attr('role')}"
    return is_named(NOTE_NAME, names) or bool(aside.closest("main, article, section, [role=main]"))
