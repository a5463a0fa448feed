"""Small PDF files, written by hand so that tests need no PDF library to make them."""

PAGE_TOP = 760
LEADING = 12


def make_pdf(pages: list[str], **extras) -> bytes:
    """A PDF with one page for each string and one line for each of its lines, in Windows-1252."""
    return assemble([draw(page) for page in pages], **extras)


def draw(text, x=72, y=PAGE_TOP, size=10):
    """The drawing commands for lines of text that begin at (x, y). An empty line leaves a gap."""
    lines = enumerate(text.split("\n"))
    return "".join(
        f"BT /F1 {size} Tf {x} {y - row * LEADING} Td {_string(line)} Tj ET\n" for row, line in lines if line
    )


def assemble(drawings, *, info=None, bookmarks=(), trailer="", page_entries=""):
    """A PDF from each page's drawing commands. A bookmark is (title, page index, child bookmarks)."""
    objects = ["catalog", "pages", "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>"]

    def add(body):
        objects.append(body)
        return f"{len(objects)} 0 R"

    def add_bookmarks(siblings):
        following = ""
        for title, page, children in reversed(siblings):
            below = f"/First {add_bookmarks(children)}" if children else ""
            first = add(f"<< /Title {_unicode(title)} /Dest [{pages[page]} /Fit] {below} {following} >>")
            following = f"/Next {first}"
        return first

    pages = []
    for drawing in drawings:
        contents = add(f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream")
        pages.append(
            add(
                f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {contents} {page_entries}"
                " /Resources << /Font << /F1 3 0 R >> >> >>"
            )
        )
    outlines = f"/Outlines {add(f'<< /First {add_bookmarks(bookmarks)} >>')}" if bookmarks else ""
    objects[0] = f"<< /Type /Catalog /Pages 2 0 R {outlines} >>"
    objects[1] = f"<< /Type /Pages /Count {len(pages)} /Kids [{' '.join(pages)}] >>"
    metadata = add("<< " + " ".join(f"/{key} {_unicode(value)}" for key, value in (info or {}).items()) + " >>")
    return _serialize(objects, f"/Root 1 0 R /Info {metadata} {trailer}")


def _serialize(objects, trailer):
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    ending = f"xref\n0 {size}\n{table}trailer\n<< /Size {size} {trailer} >>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + ending).encode("cp1252")


def _string(text):
    return "(" + text.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)") + ")"


def _unicode(text):
    return f"<FEFF{text.encode('utf-16-be', 'surrogatepass').hex()}>"
