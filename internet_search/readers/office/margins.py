"""The text beside the body of a Word or OpenDocument file: page headers, page footers and comments."""

import re

from internet_search.core.text import one_line
from internet_search.readers.loose_xml import XmlElement, parse_xml, unescaped
from internet_search.readers.office.package import Package

COMMENTS = "Comments"
PAGE_MARGINS = "Page headers and footers"

_WORD_MARGIN = re.compile(r"word/(?:header|footer)\d*\.xml")
_ODF_MARGINS = [f"style:{edge}{page}" for edge in ("header", "footer") for page in ("", "-left", "-first")]
_ODF_COMMENT = re.compile(r"<office:annotation(?:\s[^<>]*+)?(?<!/)>.*?(?:</office:annotation>|\Z)", re.DOTALL)
_ODF_SPACE = re.compile(r"<text:(?:s|tab|line-break)\b[^<>]*+>")
_TAG = re.compile(r"<[^<>]*+>")


def margin_texts(package: Package, file_format: str) -> dict[str, list[str]]:
    """Maps `COMMENTS` and `PAGE_MARGINS` to their lines of text. A key that has no lines is left out."""
    if file_format == "docx":
        parts = [package.xml(name) for name in package.names if _WORD_MARGIN.fullmatch(name)]
        margins = [_word_text(paragraph) for part in parts for paragraph in part.descendants("w:p")]
        comments = [
            _signed(comment.attributes.get("w:author", ""), " ".join(map(_word_text, comment.descendants("w:p"))))
            for comment in package.xml("word/comments.xml").descendants("w:comment")
        ]
    elif file_format == "odt":
        margins = list(map(_odf_text, package.xml("styles.xml").descendants(*_ODF_MARGINS)))
        # Only the comments are parsed, since the content can be very long.
        found = parse_xml("".join(_ODF_COMMENT.findall(package.text("content.xml"))))
        comments = [_signed(comment.text_of("dc:creator"), _odf_text(comment)) for comment in found.children]
    else:
        return {}
    # A bare page number says nothing.
    margins = [line for line in dict.fromkeys(map(one_line, margins)) if any(map(str.isalpha, line))]
    return {heading: lines for heading, lines in {COMMENTS: comments, PAGE_MARGINS: margins}.items() if lines}


def without_odf_comments(part: str) -> str:
    """Removes the comments, because anydoc would put their authors and text in the middle of a sentence."""
    return _ODF_COMMENT.sub("", part)


def _word_text(paragraph: XmlElement) -> str:
    return "".join(
        unescaped(run.markup) if run.name == "w:t" else " " for run in paragraph.descendants("w:t", "w:tab", "w:br")
    )


def _odf_text(parent: XmlElement) -> str:
    markup = " ".join(paragraph.markup for paragraph in parent.descendants("text:p"))
    return unescaped(_TAG.sub("", _ODF_SPACE.sub(" ", markup)))


def _signed(author: str, comment: str) -> str:
    return one_line(f"{author}: {comment}" if author else comment)
