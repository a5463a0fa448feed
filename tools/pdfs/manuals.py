"""Debian manuals that come as both PDF and HTML, so that the HTML says what the PDF holds."""

from pathlib import Path

from bs4 import BeautifulSoup

from tools.pdfs.samples import Code, Sample, Table

# For each package: its PDF and its HTML pages, under usr/share.
MANUALS = {
    "debian-reference-en": ("debian-reference/debian-reference.en.pdf", "debian-reference/ch*.en.html"),
    "debian-policy": ("doc/debian-policy/policy.pdf*", "doc/debian-policy/policy.html/[ac][ph]-*.html"),
    "maint-guide": ("doc/maint-guide/maint-guide.en.pdf*", "doc/maint-guide/html/*.en.html"),
    "nettle-dev": ("doc/nettle-dev/nettle.pdf*", "doc/nettle-dev/nettle.html"),
    "bzip2-doc": ("doc/bzip2/manual.pdf*", "doc/bzip2/manual.html"),
}
_MIN_PARAGRAPH_CHARS = 100


def sample_of(pages: list[Path]) -> Sample:
    blocks: list[str | Table | Code] = []
    for page in pages:
        soup = BeautifulSoup(page.read_bytes(), "html.parser")
        for element in soup.select("p, pre, table:has(th):not([summary^=Navigation], [class^=index], .menu)"):
            if element.name == "table":
                rows = [[cell.get_text() for cell in row.select("td, th")] for row in element.select("tr")]
                blocks.append(Table([row for row in rows if len(row) > 1]))
            elif element.name == "pre":
                blocks.append(Code([line for line in element.get_text().split("\n") if line.strip()]))
            elif len(element.get_text()) >= _MIN_PARAGRAPH_CHARS and not element.find_parent("table"):
                blocks.append(element.get_text())
    return Sample(blocks)
