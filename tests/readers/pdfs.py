"""Small PDF files, written by hand so that tests need no PDF library to make them."""

PAGE_TOP = 760
LEADING = 12
ROMAN, FIXED, BOLD, MAPPED = "F1", "F2", "F3", "F4"
PICTURE = "q 99 0 0 99 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def make_pdf(pages: list[str], **extras) -> bytes:
    """A PDF with one page for each string and one line for each of its lines, in Windows-1252."""
    return assemble([draw(page) for page in pages], **extras)


def draw(text, x=72, y=PAGE_TOP, size=10, font=ROMAN):
    """The drawing commands for lines of text that begin at (x, y). An empty line leaves a gap."""
    lines = enumerate(text.split("\n"))
    return "".join(
        f"BT /{font} {size} Tf {x} {y - row * LEADING} Td {_string(line)} Tj ET\n" for row, line in lines if line
    )


def assemble(
    drawings,
    *,
    info=None,
    bookmarks=(),
    trailer="",
    page_entries="",
    annotations=(),
    glyphs=None,
    font="Helvetica",
    form="",
):
    """A PDF from each page's drawing commands.

    A bookmark is (title, page index, child bookmarks), and an annotation is (page index, its dictionary's entries).
    `glyphs` maps each character that is drawn in the font MAPPED, whose name is `font`, to the text that it stands for.
    A character that is mapped to None stands for nothing. `form` is a drawing that a page may place with `/Form Do`.
    """
    objects = ["catalog", "pages"]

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

    fonts = {ROMAN: "Helvetica", FIXED: "Courier", BOLD: "Helvetica-Bold"}
    fonts = {name: f"/BaseFont /{base} /Encoding /WinAnsiEncoding" for name, base in fonts.items()}
    if glyphs:
        known = {code: text for code, text in glyphs.items() if text}
        unknown = " ".join(f"{ord(code)} /unknown{ord(code)}" for code in glyphs if code not in known)
        encoding = f"<< /BaseEncoding /WinAnsiEncoding /Differences [{unknown}] >>"
        widths = "" if font == "Helvetica" else f"/FirstChar 0 /LastChar 255 /Widths [{'500 ' * 256}]"
        fonts[MAPPED] = (
            f"/BaseFont /{font} /Encoding {encoding} /ToUnicode {add(_stream(_character_map(known)))} {widths}"
        )
    font_entries = " ".join(
        f"/{name} {add(f'<< /Type /Font /Subtype /Type1 {rest} >>')}" for name, rest in fonts.items()
    )
    placed = add(_stream(form, "/Subtype /Form /BBox [0 0 612 792]"))
    resources = f"<< /Font << {font_entries} >> /XObject << /Form {placed} >> >>"
    notes = [(page, add(f"<< /Type /Annot {entries} >>"), entries) for page, entries in annotations]
    pages = []
    for index, drawing in enumerate(drawings):
        own_notes = " ".join(reference for page, reference, _ in notes if page == index)
        pages.append(
            add(
                f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {add(_stream(drawing))}"
                f" {page_entries} /Resources {resources} /Annots [{own_notes}] >>"
            )
        )
    outlines = f"/Outlines {add(f'<< /First {add_bookmarks(bookmarks)} >>')}" if bookmarks else ""
    fields = " ".join(reference for _, reference, entries in notes if "/T " in entries)
    acroform = f"/AcroForm << /Fields [{fields}] /DA (/F1 10 Tf 0 g) /DR {resources} >>" if fields else ""
    objects[0] = f"<< /Type /Catalog /Pages 2 0 R {outlines} {acroform} >>"
    objects[1] = f"<< /Type /Pages /Count {len(pages)} /Kids [{' '.join(pages)}] >>"
    metadata = add("<< " + " ".join(f"/{key} {_unicode(value)}" for key, value in (info or {}).items()) + " >>")
    return _serialize(objects, f"/Root 1 0 R /Info {metadata} {trailer}")


def _stream(content, entries=""):
    return f"<< {entries} /Length {len(content)} >>\nstream\n{content}\nendstream"


def _character_map(glyphs):
    pairs = "\n".join(f"<{ord(code):02x}> <{text.encode('utf-16-be').hex()}>" for code, text in glyphs.items())
    codes = "1 begincodespacerange <00> <ff> endcodespacerange"
    return f"begincmap {codes} {len(glyphs)} beginbfchar\n{pairs}\nendbfchar endcmap"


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
