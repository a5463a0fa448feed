"""The rewrites of a page's body, in their order."""

from turbohtml import Element

from internet_search.readers.html.css.cascade import Styles
from internet_search.readers.html.markup.aria_tables import rebuild_aria_tables
from internet_search.readers.html.markup.callouts import mark_callouts
from internet_search.readers.html.markup.classes import ClassIndex
from internet_search.readers.html.markup.code import rewrite_code
from internet_search.readers.html.markup.controls import inline_buttons, write_controls
from internet_search.readers.html.markup.drawings import write_drawings
from internet_search.readers.html.markup.emails import unmask_emails
from internet_search.readers.html.markup.footnotes import rewrite_footnotes
from internet_search.readers.html.markup.formulas import write_formulas
from internet_search.readers.html.markup.fractions import write_fractions
from internet_search.readers.html.markup.icons import mark_crossed_items, mark_tasks, name_icon_cells
from internet_search.readers.html.markup.preformatted import find_preformatted
from internet_search.readers.html.markup.prices import mark_cents
from internet_search.readers.html.markup.signatures import rewrite_signatures
from internet_search.readers.html.markup.styled_text import apply_styles, translate_symbol_fonts
from internet_search.readers.html.markup.tabs import name_tab_panels
from internet_search.readers.html.visibility.deferred import place_deferred_content
from internet_search.readers.html.visibility.hidden import remove_hidden


def rewrite_markup(body: Element) -> tuple[Styles, list[str]]:
    """Leaves in `body` what a visitor can see, in the few plain forms that the writer knows.

    Returns the page's styles, and samples of the prose that was hidden.
    """
    fallbacks = place_deferred_content(body)
    classes = ClassIndex(body)
    write_fractions(classes)
    styles = Styles(body, classes)
    altering = styles.altering()
    unmask_emails(body)
    rebuild_aria_tables(body)

    # These read scripts, drawings, inputs and hidden labels, so they run before those are removed.
    write_formulas(body, classes)
    name_icon_cells(body, classes)
    mark_tasks(body)
    mark_crossed_items(classes)
    name_tab_panels(body, classes)
    write_controls(body)
    write_drawings(body)
    hidden_prose = remove_hidden(body, classes, altering, fallbacks)

    mark_callouts(classes)
    rewrite_footnotes(classes)
    apply_styles(altering, classes)
    translate_symbol_fonts(body)
    mark_cents(classes)
    rewrite_signatures(classes)
    find_preformatted(classes)
    rewrite_code(body, styles)
    inline_buttons(body)
    return styles, hidden_prose
