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
from internet_search.readers.office.compound import CompoundFile
from internet_search.readers.office.conversion import File, convert
from internet_search.readers.office.epub import add_chapters, contents_part
from internet_search.readers.office.failures import damaged, encrypted, too_large
from internet_search.readers.office.flat import packed
from internet_search.readers.office.ledger import EMBEDDED_FILES
from internet_search.readers.office.package import Package
from internet_search.readers.office.sheets.ods import ods_sheets
from internet_search.readers.office.sheets.sheet import Budget, Sheet
from internet_search.readers.office.sheets.writer import write_sheets
from internet_search.readers.office.sheets.xls import xls_sheets
from internet_search.readers.office.sheets.xlsb import xlsb_sheets
from internet_search.readers.office.sheets.xlsx import xlsx_sheets
from internet_search.readers.plaintext import read_text, text_of

_NOT_A_DOCUMENT = "This is an archive or a damaged document, which has no text to read. Try another source."
_NO_TEXT = "This document has no text: it is empty, or holds only pictures."
_DAMAGED_PARTS = "Some parts of this document are damaged or missing, so text or its formats may be lost."
_BINARY_OR_RTF = re.compile(rb"PK|\xd0\xcf|(?:\xef\xbb\xbf)?\s*\{")
_DEFAULT_TITLES = ("PowerPoint Presentation", "Word Document", "Title", "Untitled")
# The stream or the part by which each format is known.
_STREAMS: dict[str, anydoc.Format] = {
    "WordDocument": "doc",
    "Workbook": "xlsx",
    "Book": "xlsx",
    "PowerPoint Document": "ppt",
}
_PARTS: dict[str, anydoc.Format] = {
    "word/document.xml": "docx",
    "xl/workbook.xml": "xlsx",
    "ppt/presentation.xml": "pptx",
}


def read_office(source: Source, *, view: str, format: str, out_of_time: Callable[[], bool]) -> Document:
    """The "full" view adds what is hidden, comments and page margins. "raw" also leaves cells unformatted."""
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
    return (
        document if document.text or document.omits_text else replace(document, warnings=(*document.warnings, _NO_TEXT))
    )


def _read(source: Source, view: str, format: str, budget: Budget) -> Document:
    if not _BINARY_OR_RTF.match(source.body):
        if view == "raw":
            return read_text(source)
        body, warnings = packed(text_of(source))
        document = _read(replace(source, body=body), view, format, budget)
        return replace(document, warnings=warnings + document.warnings)
    file, file_format = _open(source.body)
    if file_format in ("xlsx", "ods"):
        sheets = _sheets(file, file_format, budget, as_stored=view == "raw")
        document = write_sheets(sheets, budget, source.url, view=view, format=format)
    elif isinstance(file, Package) and file_format == "epub":
        add_chapters(file, builder := DocumentBuilder(format))
        document = builder.document()
    else:
        document = convert(file, file_format, source.url, view=view, format=format)
    if file_format in ("ppt", "pptx", "odp") and document.headings:
        document = replace(document, title=re.sub(r"^Slide \d+(?:: )?", "", document.headings[0].title))
    if not isinstance(file, bytes) and file.has_embedded_files():
        document = replace(document, warnings=(*document.warnings, EMBEDDED_FILES))
    return _with_metadata(document, file, file_format) if isinstance(file, Package) else document


def _open(body: bytes) -> tuple[File, anydoc.Format]:
    if body.startswith(b"PK"):
        package = Package(body)
        if any(package.xml("META-INF/manifest.xml").descendants("manifest:encryption-data")):
            raise encrypted()
        if found := anydoc.format_from_bytes(body) or next((_PARTS[name] for name in _PARTS if name in package), None):
            return package, found
    elif body.startswith(b"\xd0"):
        file = CompoundFile(body)
        if "EncryptedPackage" in file:
            raise encrypted()
        if found := next((_STREAMS[name] for name in _STREAMS if name in file), None):
            return file, found
    else:
        return body[body.find(b"{") :], "rtf"
    raise UnsupportedContentError(_NOT_A_DOCUMENT)


def _sheets(file: File, file_format: str, budget: Budget, *, as_stored: bool) -> Iterator[Sheet]:
    """anydoc reads spreadsheets too, but refuses a million cells, and loses date formats, comments and shapes."""
    if isinstance(file, CompoundFile):
        return xls_sheets(file.read("Workbook") or file.read("Book"), budget, as_stored=as_stored)
    assert isinstance(file, Package)
    if file_format == "ods":
        return ods_sheets(file, budget, as_stored=as_stored)
    workbook = file.main_part() or "xl/workbook.xml"
    return (xlsb_sheets if workbook.endswith(".bin") else xlsx_sheets)(file, workbook, budget, as_stored=as_stored)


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
        warnings=(*document.warnings, _DAMAGED_PARTS) if package.has_damaged_parts else document.warnings,
    )
