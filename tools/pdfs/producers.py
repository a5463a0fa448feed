"""Typesetting a sample with pdfTeX, LibreOffice or Chromium."""

import socket
import subprocess
from pathlib import Path

from tools.pdfs.samples import Sample
from tools.pdfs.sources import as_html, as_latex, as_opendocument

PRODUCERS = {"pdftex": ("tex", as_latex), "libreoffice": ("fodt", as_opendocument), "chromium": ("html", as_html)}


def typeset(sample: Sample, producer: str, folder: Path) -> bytes:
    extension, write = PRODUCERS[producer]
    return convert(write(sample), extension, producer, folder)


def convert(source: str, extension: str, producer: str, folder: Path) -> bytes:
    """The PDF that a producer makes of `source`, which is the text of a file with this extension."""
    path = folder / f"sample.{extension}"
    path.write_text(source, encoding="utf-8")
    output, profile = path.with_suffix(".pdf"), folder / f"{producer}-profile"
    output.unlink(missing_ok=True)
    # A port that is bound but does not listen refuses every connection, so as a proxy it keeps Chromium offline.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        commands = {
            "pdftex": ["pdflatex", "-interaction=batchmode", path.name],
            "libreoffice": [
                *("soffice", f"-env:UserInstallation={profile.as_uri()}", "--headless"),
                *("--convert-to", "pdf", path.name),
            ],
            "chromium": [
                *("chromium", "--headless", "--no-sandbox", f"--user-data-dir={profile}"),
                *(f"--proxy-server=127.0.0.1:{closed.getsockname()[1]}", "--proxy-bypass-list=<-loopback>"),
                *("--no-pdf-header-footer", f"--print-to-pdf={output}", path.as_uri()),
            ],
        }
        subprocess.run(commands[producer], cwd=folder, check=True, capture_output=True, timeout=300)
    return output.read_bytes()
