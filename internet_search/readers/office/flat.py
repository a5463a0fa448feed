"""Packs a document that is one XML file, so that it can be read as its zipped relative is."""

import io
import re
import zipfile

from internet_search.readers.office.package import attribute

_WORD_2003 = "In this Word 2003 XML file, lists lose their numbers and links their addresses."
_WORD_2003_NAMESPACE = "http://schemas.microsoft.com/office/word/2003/wordml"
_WORD_NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_WORD_2003_WRAPPER = re.compile(r"</?(?:wx:(?:sect|sub-section|pBdrGroup)|w:hlink|aml:\w++)(?=[\s>/])[^<>]*+>")


def packed(xml: str) -> tuple[bytes, tuple[str, ...]]:
    """Returns the archive, and warnings of what it lacks."""
    xml = re.sub(r"\A\s*<\?xml[^<>]*>", "", xml)
    is_word = "<w:wordDocument" in xml
    if is_word:
        xml = _WORD_2003_WRAPPER.sub("", xml.replace(_WORD_2003_NAMESPACE, _WORD_NAMESPACE))
        root = re.findall(r"<w:wordDocument([^<>]*)>", xml)[0]
        styles = xml.partition("<w:styles>")[2].partition("</w:styles>")[0]
        parts = {
            "word/document.xml": xml.replace("w:wordDocument", "w:document"),
            "word/styles.xml": f"<w:styles{root}>{styles}</w:styles>",
        }
    else:
        head, body_start, body = re.sub(r"(</?office:document)(?=[\s>])", r"\1-content", xml).partition("<office:body")
        parts = {
            "mimetype": attribute("office:mimetype", head),
            "content.xml": head.partition("<office:master-styles")[0] + body_start + body,
            **dict.fromkeys(("styles.xml", "meta.xml"), f"{head}</office:document-content>"),
        }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return file.getvalue(), (_WORD_2003,) if is_word else ()
