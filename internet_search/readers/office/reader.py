"""Recognises a document's format by its content, reads it, and turns the libraries' errors into ours."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

import anydoc

from internet_search.core.document import Document, Source
from internet_search.core.text import one_line
from internet_search.errors import InternetSearchError, UnsupportedContentError
from internet_search.readers.builder import DocumentBuilder
from internet_search.readers.headings import MAX_TITLE_CHARS
from internet_search.readers.office.conversion import PRESENTATIONS, convert
from internet_search.readers.office.epub import add_chapters, contents_part
from internet_search.readers.office.failures import damaged, encrypted, too_large
from internet_search.readers.office.margins import COMMENTS, margin_texts
from internet_search.readers.office.package import Package
from internet_search.readers.office.sheets.ods import ods_sheets
from internet_search.readers.office.sheets.sheet import Budget, Sheet
from internet_search.readers.office.sheets.writer import write_sheets
from internet_search.readers.office.sheets.xls import xls_sheets
from internet_search.readers.office.sheets.xlsx import xlsx_sheets

_NOT_A_DOCUMENT = "This is an archive or a damaged document, which has no text to read. Try another source."
_NO_TEXT = "This document has no text: it is empty, or holds only pictures."
_HAS_COMMENTS = 'This document has comments, which were left out. view="full" includes them.'
# The name of the stream that holds a .docx, .xlsx or .pptx file that has a password.
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
_DEFAULT_TITLES = ("PowerPoint Presentation", "Word Document", "Title", "Untitled")


def read_office(source: Source, *, view: str, format: str, out_of_time: Callable[[], bool]) -> Document:
    """The "full" view adds hidden sheets, comments, and page headers and footers to the "main" one."""
    if source.cut:
        raise too_large("the download was cut at INTERNET_SEARCH_FETCH_MAX_BYTES")
    try:
        document = _read(source, view, format, Budget(out_of_time))
    except anydoc.EncryptedError:
        raise encrypted() from None
    except anydoc.ResourceLimitError:
        raise too_large("it has too many elements, or nests them too deeply") from None
    except (InternetSearchError, MemoryError):
        raise
    except Exception as error:
        # On a damaged file, zipfile, ElementTree and xlrd raise errors of nearly every built-in class.
        raise damaged() from error
    return document if document.text else replace(document, warnings=(*document.warnings, _NO_TEXT))


def _read(source: Source, view: str, format: str, budget: Budget) -> Document:
    body = source.body if source.body.startswith((b"PK", b"\xd0")) else source.body[source.body.find(b"{") :]
    package = Package(body) if body.startswith(b"PK") else None
    file_format = _format_of(body, package)
    if sheets := _sheets(body, package, file_format, budget):
        document = write_sheets(sheets, budget, source.url, view=view, format=format)
    else:
        builder = DocumentBuilder(format)
        if package and file_format == "epub":
            add_chapters(package, builder)
        else:
            convert(body, package, file_format, source.url, builder)
        document = _with_margins(builder, margin_texts(package, file_format) if package else {}, view)
    if file_format in PRESENTATIONS and document.headings:
        document = replace(document, title=re.sub(r"^Slide \d+(?:: )?", "", document.headings[0].title))
    return _with_metadata(document, package, file_format) if package else document


def _format_of(body: bytes, package: Package | None) -> anydoc.Format:
    if package and any(package.xml("META-INF/manifest.xml").descendants("manifest:encryption-data")):
        raise encrypted()
    file_format = anydoc.format_from_bytes(body)
    if file_format is None or file_format == "pdf":
        raise encrypted() if _ENCRYPTED_STREAM in body else UnsupportedContentError(_NOT_A_DOCUMENT)
    return file_format


def _sheets(body: bytes, package: Package | None, file_format: str, budget: Budget) -> Iterator[Sheet] | None:
    """Returns `None` if anydoc is to read the file: it is not a spreadsheet, or it is in the binary .xlsb format.

    We read the other spreadsheets ourselves, because anydoc refuses a sheet of a million cells, and loses date formats
    and the name of a workbook's only sheet.
    """
    if package and file_format == "ods":
        return ods_sheets(package, budget)
    if file_format != "xlsx":
        return None
    if not package:
        return xls_sheets(body, budget)
    workbook = dict(package.relationships("").values()).get("officeDocument", "xl/workbook.xml")
    return None if workbook.endswith(".bin") else xlsx_sheets(package, workbook, budget)


def _with_margins(builder: DocumentBuilder, margins: dict[str, list[str]], view: str) -> Document:
    title = builder.document().title
    if view != "main":
        for heading, lines in margins.items():
            builder.heading(1, heading)
            for line in lines:
                builder.paragraph(line)
    elif COMMENTS in margins:
        builder.warn(_HAS_COMMENTS)
    return replace(builder.document(), title=title, omits_text=view == "main" and bool(margins))


def _with_metadata(document: Document, package: Package, file_format: str) -> Document:
    office_part = "meta.xml" if "meta.xml" in package else "docProps/core.xml"
    metadata = package.xml(contents_part(package) if file_format == "epub" else office_part)

    def value(*names: str) -> str:
        texts = (one_line(found.text, MAX_TITLE_CHARS) for name in names for found in metadata.descendants(name))
        return next(filter(None, texts), "")

    title = value("dc:title")
    return replace(
        document,
        title=title if title and title not in _DEFAULT_TITLES else document.title,
        author=value("meta:initial-creator", "dc:creator") or None,
        published=value("dc:created", "meta:creation-date", "dc:date") or None,
        language=value("dc:language") or None,
    )
