"""Reads an EPUB book. Its chapters are XHTML, so they are written as web pages are."""

import re
from collections.abc import Callable
from functools import cache, partial

from internet_search.readers.builder import DocumentBuilder
from internet_search.readers.embedded_html import read_embedded_html
from internet_search.readers.loose_xml import as_html
from internet_search.readers.office.failures import damaged, encrypted
from internet_search.readers.office.package import Package, attribute, part_name

_MISSING_CHAPTERS = "Some chapters are missing from this book's file."
# A link to another file of the book, which has no address on the web.
_INNER_LINK = re.compile(r"""(<a\s[^<>]*?href\s*=\s*["'])(?![a-zA-Z]+:)[^"'#<>]*+#?""")
# A style sheet usually raises a note's number. Without that it would run into the number or word before it.
_NOTE_NUMBER = re.compile(r"""(<a\s[^<>]*?noteref[^<>]*+>)(\w{1,4})(?=</a>(?!</sup))""")
_LINK = re.compile(r"<link\s[^<>]*+>")
# LibreOffice moves raised and lowered text by `top`, where others align it.
_SHIFT = re.compile(r"(?<![\w-])top:\s*(-?)0?\.[2-9]\d*em")


def contents_part(package: Package) -> str:
    """The name of the part that lists the book's chapters and holds its metadata."""
    for root in package.xml("META-INF/container.xml").descendants("rootfile"):
        return root.attributes.get("full-path", "")
    raise damaged()


def add_chapters(package: Package, builder: DocumentBuilder) -> None:
    name = contents_part(package)
    contents = package.xml(name)
    files = {
        item.attributes.get("id"): part_name(item.attributes.get("href", ""), name)
        for item in contents.descendants("item", "opf:item")
        if not item.attributes.get("media-type", "").startswith("image/")
    }
    order = [entry.attributes.get("idref") for entry in contents.descendants("itemref", "opf:itemref")]
    chapters = dict.fromkeys(files[key] for key in order if key in files)
    # Books without DRM may still encrypt their fonts.
    locked = package.xml("META-INF/encryption.xml").descendants("cipherreference", "enc:cipherreference")
    if any(part_name(reference.attributes.get("uri", ""), "") in chapters for reference in locked):
        raise encrypted()
    style_element = cache(partial(_style_element, package))
    for chapter in chapters:
        if chapter in package:
            markup = _INNER_LINK.sub(r"\1#", _NOTE_NUMBER.sub(r"\1[\2]", as_html(package.text(chapter))))
            builder.add_document(read_embedded_html(_with_styles(markup, chapter, style_element), "", builder.format))
        else:
            builder.warn(_MISSING_CHAPTERS)


def _style_element(package: Package, name: str) -> str:
    """A style sheet can hide, strike and raise text, and a page is read by its own styles only."""
    css = package.text(name).replace("</", "") if name.lower().endswith(".css") else ""
    css = _SHIFT.sub(lambda top: f"vertical-align: {'super' if top[1] else 'sub'} !important", css)
    return f"<style>{css}</style>"


def _with_styles(markup: str, chapter: str, style_element: Callable[[str], str]) -> str:
    """With all styles known, spans that touch need no guess at a gap. A soft hyphen, which is dropped, prevents it."""
    markup = markup.replace("</span><span", "</span>&shy;<span")
    return _LINK.sub(lambda link: style_element(part_name(attribute("href", link[0]), chapter)), markup)
