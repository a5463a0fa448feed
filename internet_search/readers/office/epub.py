"""Reads an EPUB book. Its chapters are XHTML, so they are written as web pages are."""

import re

from internet_search.readers.builder import DocumentBuilder
from internet_search.readers.embedded_html import read_embedded_html
from internet_search.readers.loose_xml import as_html
from internet_search.readers.office.failures import damaged, encrypted
from internet_search.readers.office.package import Package, part_name

_MISSING_CHAPTERS = "Some chapters are missing from this book's file."
# A link to another file of the book, which has no address on the web.
_INNER_LINK = re.compile(r"""(<a\s[^<>]*?href\s*=\s*["'])(?![a-zA-Z]+:)[^"'#<>]*+#?""")
# A style sheet usually raises a note's number. Without that it would run into the number or word before it.
_NOTE_NUMBER = re.compile(r"""(<a\s[^<>]*?noteref[^<>]*+>)(\w{1,4})(?=</a>(?!</sup))""")
_CSS_RULE = re.compile(r"(?:\A|(?<=[{}]))([^{}]*+)\{([^{}]*+)\}")
_CSS_CLASS = re.compile(r"\s*(?:span)?\.([\w-]+)\s*")
# LibreOffice moves the text by `top`, where others align it.
_CSS_SHIFT = re.compile(r"vertical-align:\s*(super|sub)\b|(?<![\w-])top:\s*(-?)0?\.[2-9]\d*em")
_SPAN = re.compile(r"""<span\s[^<>]*?class=["']([^"'<>]*+)["'][^<>]*+>([^<]++)</span>""")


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
    script_tags = _script_tags(package)
    for chapter in chapters:
        if chapter in package:
            markup = _INNER_LINK.sub(r"\1#", _NOTE_NUMBER.sub(r"\1[\2]", as_html(package.text(chapter))))
            builder.add_document(read_embedded_html(_with_scripts(markup, script_tags), "", builder.format))
        else:
            builder.warn(_MISSING_CHAPTERS)


def _script_tags(package: Package) -> dict[str, str]:
    """Maps each class that the book's style sheets raise or lower to "sup" or "sub"."""
    tags: dict[str, str] = {}
    for name in package.names:
        css = package.read(name).decode(errors="replace") if name.lower().endswith(".css") else ""
        for selectors, declarations in _CSS_RULE.findall(css):
            if shift := _CSS_SHIFT.search(declarations):
                classes = filter(None, map(_CSS_CLASS.fullmatch, selectors.rpartition("*/")[2].split(",")))
                tags |= {found[1]: "sup" if shift[1] == "super" or shift[2] else "sub" for found in classes}
    return tags


def _with_scripts(markup: str, tags: dict[str, str]) -> str:
    def as_script(span: re.Match[str]) -> str:
        tag = next(filter(None, map(tags.get, span[1].split())), None)
        return f"<{tag}>{span[2]}</{tag}>" if tag else span[0]

    return _SPAN.sub(as_script, markup) if tags else markup
