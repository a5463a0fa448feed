"""Measure OCR on made-up scans in three languages: python -m tools.pdfs.scans."""

import argparse
import gzip
import html
import io
import json
import random
import re
import tempfile
from pathlib import Path
from statistics import mean

from bs4 import BeautifulSoup
from PIL import Image, ImageChops, ImageFilter
from rapidfuzz.distance import Levenshtein

from internet_search.core.document import Source
from internet_search.readers.ocr.tesseract import Tesseract
from internet_search.readers.pdf.image import render_pdf_page
from internet_search.readers.pdf.reader import read_pdf
from tools.corpus import CORPUS_DIR
from tools.pdfs.producers import convert

_A4_INCHES = 11.69
_CHARS = {"en": 2600, "pt": 2600, "zh": 900}
_FONTS = {"en": ("serif", "sans-serif"), "pt": ("serif", "sans-serif"), "zh": ("Noto Serif CJK SC", "Noto Sans CJK SC")}
_NOT_COMPARED = re.compile(r"\[Page \d+\]|^#+ |\s", re.MULTILINE)


def scanned(pdf: bytes, *, dpi: int = 200, seed: int = 0) -> Image.Image:
    """The first page as a scanner would give it: askew, a little blurred, and with grain."""
    chance = random.Random(seed)
    page = render_pdf_page(Source("", pdf), 1, max_side=round(_A4_INCHES * dpi)).convert("L")
    page = page.rotate(chance.uniform(-1, 1), Image.Resampling.BICUBIC, fillcolor=255)
    grain = Image.frombytes("L", page.size, chance.randbytes(page.width * page.height)).point(lambda value: value // 10)
    return ImageChops.subtract(page.filter(ImageFilter.GaussianBlur(dpi / 400)), grain)


def as_pdf(pages: list[Image.Image], dpi: int = 200) -> bytes:
    file = io.BytesIO()
    pages[0].save(file, "PDF", resolution=dpi, quality=60, save_all=True, append_images=pages[1:])
    return file.getvalue()


def printed(paragraphs: list[str], font: str, folder: Path) -> bytes:
    body = "".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in paragraphs)
    style = f"@page {{size: A4; margin: 2cm}} body {{font: 11pt/1.5 {font}}}"
    return convert(f'<meta charset="utf-8"><style>{style}</style>{body}', "html", "chromium", folder)


def share_right(truth: str, text: str) -> float:
    """One less the edit distance over the truth's length, without white space and our own marks."""
    truth, text = (_NOT_COMPARED.sub("", each) for each in (truth, text))
    return 1 - Levenshtein.distance(truth, text) / len(truth)


def _paragraphs(language: str) -> list[str]:
    folder = CORPUS_DIR / "questions"
    if language == "pt":
        pages = json.loads(gzip.decompress((folder / "pira.json.gz").read_bytes()))["pages"].values()
        return [text for page in pages for each in BeautifulSoup(page, "html.parser")("p") if (text := each.get_text())]
    articles = json.loads(gzip.decompress((folder / f"xquad.{language}.json.gz").read_bytes()))["data"]
    return [paragraph["context"] for article in articles for paragraph in article["paragraphs"]]


def _filling_a_page(paragraphs: list[str], chars: int, seed: int) -> list[str]:
    chosen: list[str] = []
    for paragraph in random.Random(seed).sample(paragraphs, 30):
        if sum(map(len, chosen)) + len(paragraph) < chars:
            chosen.append(paragraph)
    return chosen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the scans are kept between runs")
    parser.add_argument("--seeds", type=int, nargs=2, default=(10, 14), metavar=("FIRST", "STOP"))
    parser.add_argument("--languages", nargs="+", choices=_CHARS, default=list(_CHARS))
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for language in arguments.languages:
        shares = []
        for seed in range(*arguments.seeds):
            paragraphs = _filling_a_page(_paragraphs(language), _CHARS[language], seed)
            path, dpi = arguments.folder / f"{language}-{seed}.pdf", (200, 300)[seed // 2 % 2]
            if not path.exists():
                with tempfile.TemporaryDirectory() as scratch:
                    pdf = printed(paragraphs, _FONTS[language][seed % 2], Path(scratch))
                path.write_bytes(as_pdf([scanned(pdf, dpi=dpi, seed=seed)], dpi))
            text = read_pdf(Source("", path.read_bytes()), ocr=Tesseract.find(None)).text
            shares.append(share_right("".join(paragraphs), text))
        print(f"{language}: {mean(shares):.1%} right; each page:", ", ".join(f"{share:.1%}" for share in shares))


if __name__ == "__main__":
    main()
