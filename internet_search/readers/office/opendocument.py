"""Rewrites the parts of an .odt or .odp file that anydoc would misread: charts, symbols and hidden text."""

import re
from collections.abc import Iterable
from html import escape, unescape

from internet_search.readers.office.package import Package, part_name
from internet_search.readers.symbols import in_unicode

_TEXT_STYLE = re.compile(r'<style:style\s[^<>]*?style:name="([^"]*+)"[^<>]*+>\s*+<style:text-properties\s([^<>]*+)')
_SYMBOL_FONT = re.compile(r'style:font-name="(Symbol|Wingdings)\d*"')
_SPAN = re.compile(r'(<text:span\s[^<>]*?text:style-name="([^"]*+)"[^<>/]*+>)((?:[^<]++|<text:(?:s|tab)\b[^<>]*+>)++)')
_PRIVATE_USE = re.compile("[\uf020-\uf0ff]")
# An embedded object, with the picture that stands in for it.
_OBJECT = re.compile(
    r'<draw:object\s[^<>]*?xlink:href="([^"]*+)"[^<>]*+>(?:\s*+(?:<loext:p/>\s*+)?</draw:object>)?'
    r"(?:\s*+<draw:image\s[^<>]*?/>)?"
)


def with_spans_as_shown(part: str, style_parts: Iterable[str]) -> str:
    styles = {name: properties for each in style_parts for name, properties in _TEXT_STYLE.findall(each)}

    def as_shown(span: re.Match[str]) -> str:
        properties = styles.get(span[2], "")
        if 'text:display="none"' in properties:
            return span[1]
        if font := _SYMBOL_FONT.search(properties):
            return span[1] + _PRIVATE_USE.sub(lambda symbol: escape(in_unicode(symbol[0], font[1])), span[3])
        return span[0]

    return _SPAN.sub(as_shown, part)


def with_charts_as_tables(part: str, package: Package) -> str:
    """A chart is a document of its own inside the file, with a table of its values. anydoc leaves it out."""

    def as_table(found: re.Match[str]) -> str:
        name = part_name(f"{unescape(found[1])}/content.xml", "")
        if name not in package or "<chart:chart" not in package.text(name):
            return found[0]
        chart = package.xml(name)
        titles = "".join(title.markup for title in chart.descendants("chart:title"))
        tables = "".join(f"<table:table>{table.markup}</table:table>" for table in chart.descendants("table:table"))
        return f"<draw:text-box>{titles}{tables}</draw:text-box>"

    return _OBJECT.sub(as_table, part)
