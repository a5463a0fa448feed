"""The text of shapes and charts, which Word, Excel and PowerPoint files all write in DrawingML."""

from collections.abc import Iterator
from itertools import groupby
from xml.etree.ElementTree import Element

from internet_search.core.text import one_line
from internet_search.readers.office.fonts import Font, drawingml_font
from internet_search.readers.office.sheets.number_formats import number_writer

# A chart's values by the index of their point. A point without a value is not stored.
_Points = dict[int, str]


def paragraphs(parent: Element) -> Iterator[str]:
    """The text of the shapes that are shown. Of two alternatives the first counts, unless it is a formula."""
    if parent.tag.endswith("}p"):
        runs = groupby(parent, _font)
        if line := one_line("".join(font.written("".join(map(_text, same))) for font, same in runs)):
            yield line
    elif parent.tag.endswith("}AlternateContent"):
        for alternative in parent[-1:] if parent.find(".//{*}oMath") is not None else parent[:1]:
            yield from paragraphs(alternative)
    elif parent.find("*/{*}cNvPr[@hidden='1']") is None:
        for child in parent:
            yield from paragraphs(child)


def chart_titles(chart: Element) -> list[str]:
    """The titles of a chart and of its axes, and any labels that were typed on it."""
    from_cells = [one_line(value.text or "") for value in chart.iterfind(".//{*}title//{*}v")]
    return list(dict.fromkeys(filter(None, [*from_cells, *paragraphs(chart)])))


def chart_table(chart: Element) -> list[list[str]]:
    """A column for each series, or a row for each point if the series have different points."""
    series = [
        (_name(one), _points(one, "cat", "xVal"), _points(one, "val", "yVal"), _points(one, "bubbleSize"))
        for one in chart.iterfind(".//{*}ser")
    ]
    # The newer kinds, such as waterfalls and treemaps, keep their values apart from their series.
    data = {one.get("id"): one for one in chart.iterfind(".//{*}chartData/{*}data")}
    for one in chart.iterfind(".//{*}series"):
        for values in filter(None, (data.get(found.get("val")) for found in one.iterfind("{*}dataId"))):
            series.append((_name(one), _points(values, "strDim"), _points(values, "numDim"), {}))
    series = [one for one in series if one[2]]
    if not series:
        return []
    labels, has_sizes = series[0][1], any(sizes for *_, sizes in series)
    if not has_sizes and all(own in (labels, {}) for _, own, _, _ in series):
        indexes = sorted(set(labels).union(*(values for _, _, values, _ in series)))
        rows = [[labels.get(at, str(at + 1)), *(values.get(at, "") for _, _, values, _ in series)] for at in indexes]
        return [["", *(name for name, *_ in series)], *rows]
    rows = [
        [name, x.get(at, str(at + 1)), y[at], sizes.get(at, "")] for name, x, y, sizes in series for at in sorted(y)
    ]
    return [row[: 3 + has_sizes] for row in [["Series", "X", "Y", "Size"], *rows]]


def _font(run: Element) -> Font:
    properties, latin = run.find("{*}rPr"), run.find("{*}rPr/{*}latin")
    return drawingml_font(
        {} if properties is None else properties.attrib, "" if latin is None else latin.get("typeface", "")
    )


def _text(run: Element) -> str:
    return " " if run.tag.endswith("}br") else run.findtext("{*}t", "")


def _name(series: Element) -> str:
    return " ".join(value.text or "" for value in series.iterfind("{*}tx//{*}v"))


def _points(series: Element, *names: str) -> _Points:
    """Labels may have levels, of which the outer ones are stored only where they change."""
    holder = next((found for name in names for found in series.iterfind(f"{{*}}{name}")), Element(""))
    levels = [_level(level) for level in holder.findall(".//{*}lvl") or [holder]]
    current, points = [""] * len(levels), {}
    for index in sorted(set().union(*levels)):
        current = [level.get(index, label) for level, label in zip(levels, ["", *current[1:]], strict=True)]
        points[index] = " / ".join(filter(None, reversed(current)))
    return points


def _level(level: Element) -> _Points:
    code = level.get("formatCode") or level.findtext(".//{*}formatCode")
    write = number_writer(code or "", as_stored=True)
    points = {}
    for point in level.iterfind(".//{*}pt"):
        text = one_line("".join(point.itertext()))
        try:
            points[int(point.get("idx", 0))] = write(float(text)) if code else text
        except ValueError:
            points[int(point.get("idx", 0))] = text
    return points
