"""Turns HTML into a document: parses the page, refuses bot walls, chooses the main content and writes it out."""

from dataclasses import replace

from turbohtml import Element

from internet_search.core.document import Document, Source
from internet_search.core.text import one_line
from internet_search.readers.html.access import PAYWALL_WARNING, SIGN_IN_WARNING, is_paywalled, is_sign_in_page
from internet_search.readers.html.content.choice import Choice, choose
from internet_search.readers.html.content.model import Model, shipped_model
from internet_search.readers.html.limits import CUT_WARNING, within_limits
from internet_search.readers.html.links import links_of, read_links
from internet_search.readers.html.page import HtmlPage, open_page
from internet_search.readers.html.redirects import redirect_of
from internet_search.readers.html.shells import gap_warnings, refuse_empty_shell
from internet_search.readers.html.structured import page_from_description, page_from_json_ld
from internet_search.readers.html.walls import refuse_walled_page
from internet_search.readers.html.writing.output import write

WIDENED_WARNING = "No clear main content was found, so more of the page is given."
OMISSION_WARNING = 'Several paragraphs outside the main content were left out, from "{}". Use view="full" to read them.'
JSON_LD_WARNING = "The page shows little text without JavaScript, so this comes from its structured data."
DESCRIPTION_WARNING = "The page shows almost no text, so this is the description that it gives of itself."
NO_TEXT_WARNING = "The page has no text."

# A body with less text than this may be a stand-in for what its JSON-LD holds.
_THIN_CHARS = 600
_QUOTED_CHARS = 60


def read_html(
    source: Source, *, view: str, format: str, with_links: bool = False, model: Model | None = None
) -> Document:
    """Reads the "main" content, the "full" page or its "links". Cross-validation passes a `model` of its own."""
    bounded = within_limits(source)
    page = open_page(bounded)
    refuse_walled_page(page, bounded)
    redirect = redirect_of(page, bounded)
    document = shown = read_links(bounded, page) if view == "links" else _content(page, view, format, model)
    if view == "links":
        if not redirect:
            refuse_empty_shell(page, bounded)
    elif len(document.text) < _THIN_CHARS and (structured := _from_json_ld(page, format, document)):
        document = structured
    elif not redirect:
        refuse_empty_shell(page, bounded)
        document = _or_description(page, format, document)
        document = replace(document, warnings=document.warnings + gap_warnings(page, bounded, document.text))
    warnings = {
        NO_TEXT_WARNING: not document.text and not redirect and view != "links",
        SIGN_IN_WARNING: is_sign_in_page(page),
        PAYWALL_WARNING: view != "links" and is_paywalled(page, document.text),
        CUT_WARNING: bounded is not source,
    }
    metadata = page.metadata
    return replace(
        document,
        title=metadata.title or next((heading.title for heading in document.headings), ""),
        author=metadata.author,
        published=metadata.published,
        language=metadata.language,
        warnings=(*document.warnings, *(page.warnings if view != "links" else ()), *filter(warnings.get, warnings)),
        omits_text=shown.omits_text,
        redirect=redirect,
        links=links_of(bounded, page) if with_links and view != "links" else document.links,
    )


def _content(page: HtmlPage, view: str, format: str, model: Model | None) -> Document:
    if view == "main" and (reference := _api_reference(page)):
        return replace(write(replace(page, body=reference), format), omits_text=True)
    if view == "main" and page.text.strip():
        choice = choose(page, model or shipped_model())
        document = write(page, format, choice.left_out)
        if document.text:
            return replace(document, warnings=_warnings_of(choice), omits_text=choice.omits_text)
    document = write(page, format)
    return replace(document, warnings=(WIDENED_WARNING,) if document.text and view == "main" else ())


def _api_reference(page: HtmlPage) -> Element | None:
    """Its operations are headings, buttons and labels, which anywhere else would be no part of the content."""
    reference = page.body.select_one(".redoc-wrap > .api-content, .swagger-ui:has(.opblock), rapi-doc main")
    return reference if reference and 3 * len(reference.text) > len(page.text) else None


def _warnings_of(choice: Choice) -> tuple[str, ...]:
    warnings = [WIDENED_WARNING] if choice.widened else []
    if choice.omitted_prose:
        warnings.append(OMISSION_WARNING.format(one_line(choice.omitted_prose, _QUOTED_CHARS)))
    return tuple(warnings)


def _from_json_ld(page: HtmlPage, format: str, shown: Document) -> Document | None:
    rebuilt = page_from_json_ld(page)
    if rebuilt is None:
        return None
    document = write(rebuilt, format)
    return replace(document, warnings=(JSON_LD_WARNING,)) if len(document.text) > 2 * len(shown.text) else None


def _or_description(page: HtmlPage, format: str, shown: Document) -> Document:
    """Puts the page's own description first if its body has nothing but links."""
    if len(shown.text) >= _THIN_CHARS or not page.metadata.description:
        return shown
    linked = sum(len(link.text.split()) for link in page.body.iter_elements("a"))
    if len(page.text.split()) > linked or shown.headings:
        return shown
    text = write(page_from_description(page), format).text
    return Document("\n\n".join(filter(None, (text, shown.text))), warnings=(DESCRIPTION_WARNING,))
