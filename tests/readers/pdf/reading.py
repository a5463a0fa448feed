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


def rule(y, start=66, end=390):
    return f"{start} {y} m {end} {y} l S\n"


def grid(xs, ys):
    return "".join(rule(y, xs[0], xs[-1]) for y in ys) + "".join(f"{x} {ys[0]} m {x} {ys[-1]} l S\n" for x in xs)


def shade(x, y, width, height):
    return f"q 0.8 g {x} {y} {width} {height} re f Q\n"


def picture(x, y, width, height):
    return f"q {width} 0 0 {height} {x} {y} cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n"
