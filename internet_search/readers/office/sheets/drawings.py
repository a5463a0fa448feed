"""The text that floats over a sheet of an .xlsx or .xlsb file: text boxes, shapes, SmartArt and charts' titles."""

import re

from internet_search.readers.office.drawingml import chart_titles, paragraphs
from internet_search.readers.office.package import Package
from internet_search.readers.office.sheets.sheet import Sheet

_SHAPES = ("drawing", "diagramData", "chartUserShapes")
_CHARTS = ("chart", "chartEx")
_CHECK_BOX = re.compile(r"""ObjectType=["'](?:Checkbox|Radio)""")


def add_drawings(sheet: Sheet, package: Package, name: str) -> None:
    parts, seen = [name], {name}
    for part in parts:
        for kind, target in package.relationships(part).values():
            if kind == "vmlDrawing" and _CHECK_BOX.search(package.text(target)):
                sheet.has_check_boxes = True
            elif kind in _SHAPES + _CHARTS and target not in seen:
                parts.append(target)
                seen.add(target)
                if kind in _CHARTS:
                    sheet.add_chart(chart_titles(package.tree(target)))
                else:
                    sheet.drawings += paragraphs(package.tree(target))
