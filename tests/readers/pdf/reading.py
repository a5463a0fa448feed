from internet_search.core.document import Source
from internet_search.readers.pdf.reader import read_pdf
from tests.readers.pdfs import LEADING, ROMAN, assemble, draw


def read(body, **options):
    return read_pdf(Source("https://example.org/a.pdf", body, "application/pdf"), **options)


def page_text(drawing, **extras):
    return read(assemble([drawing], **extras)).text.removeprefix("[Page 1]\n\n")


def cells(rows, xs=(72, 200, 300, 400, 480), y=600, step=LEADING, font=ROMAN):
    """Rows drawn a cell at a time. A cell may have several lines."""
    drawing = ""
    for row in rows:
        drawing += "".join(draw(cell, x, y, font=font) for x, cell in zip(xs, row, strict=False))
        y -= step + LEADING * max(cell.count("\n") for cell in row)
    return drawing


def markdown(rows):
    lines = ["| " + " | ".join(cell.replace("\n", " ") for cell in row) + " |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])
