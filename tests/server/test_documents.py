"""Files from real producers, served with no telling name or type, and read through the SDK's client."""

import io
import random
import subprocess
import zipfile
from contextlib import closing
from datetime import date

import docx
import nbformat
import pptx
import pytest
from mcp import Client

from internet_search.config.settings import CommandSettings, Settings
from internet_search.server.service import Service
from tests.readers.office.files import saved, unzipped, workbook
from tests.readers.office.test_bad_files import SAMPLES, mangled
from tests.standins.web import Answer

pytestmark = pytest.mark.anyio

TIDES = [f"High water on day {day} comes later than before." for day in range(1, 13)]
KEEPER = "The keeper polishes the lens every Thursday."
TABLE = [["Port", "Depth", "Fee"], ["Ayr", "", "12.50"], ["Oban", "9", "7.00"]]
TABLE_TEXT = "| Port | Depth | Fee |\n|---|---|---|\n| Ayr |  | 12.50 |\n| Oban | 9 | 7.00 |"
TIDES_TEXT = "\n\n".join(TIDES)
NOTE = "Measured by the harbour master."
REPORT = f"# Tides\n\n{TIDES_TEXT}\n\nIt holds 10^6^ litres.[^a]\n\n# Fees\n\n{TABLE_TEXT}\n\n1. Moor\n2. Pay\n\n"
REPORT += f"# Lighthouses\n\n{KEEPER}\n\n[^a]: {NOTE}\n"
SHOWN_IN_SHEETS = [TABLE_TEXT, "| 01/03/2024 | 25.6% | $1,234.50 |"]


def word():
    document = docx.Document()
    for heading, paragraphs in {"Tides": TIDES, "Lighthouses": [KEEPER], "Fees": []}.items():
        document.add_heading(heading, 1)
        for paragraph in paragraphs:
            document.add_paragraph(paragraph)
    table = document.add_table(3, 3)
    for index in range(9):
        table.cell(*divmod(index, 3)).text = TABLE[index // 3][index % 3]
    return saved(document)


def sheets():
    book = workbook([["Port", "Depth", "Fee"], ["Ayr", None, 12.5], ["Oban", 9, 7]])
    book.active["C2"].number_format = book.active["C3"].number_format = "0.00"
    for name, rows in {"Tides": TIDES, "Lighthouses": [KEEPER]}.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([row])
    formats = book.create_sheet("Formats")
    formats.append([date(2024, 3, 1), 0.256, 1234.5])
    for cell, code in zip(formats[1], ["dd/mm/yyyy", "0.0%", '"$"#,##0.00'], strict=True):
        cell.number_format = code
    return saved(book)


def slides():
    deck = pptx.Presentation()
    for title, lines in {"Tides": TIDES, "Lighthouses": [KEEPER], "Fees": ["By port"]}.items():
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, "\n".join(lines)
    slide.notes_slide.notes_text_frame.text = NOTE
    table = slide.shapes.add_table(3, 3, 0, 3_000_000, 4_000_000, 1_000_000).table
    for index in range(9):
        table.cell(*divmod(index, 3)).text = TABLE[index // 3][index % 3]
    return saved(deck)


def notebook():
    cells = nbformat.v4
    code = cells.new_code_cell("print(fee)", outputs=[cells.new_output("stream", text="12.5\n")])
    return nbformat.writes(cells.new_notebook(cells=[cells.new_markdown_cell(REPORT), code])).encode()


def from_pandoc(extension):
    return subprocess.check_output(
        ["pandoc", "-s", "-M", "title=Harbours", "-t", extension, "-o-"], input=REPORT.encode()
    )


@pytest.fixture(scope="module")
def from_libreoffice(tmp_path_factory):
    profile = tmp_path_factory.mktemp("profile")

    def convert(body, extension):
        folder = tmp_path_factory.mktemp(extension)
        (folder / "file").write_bytes(body)
        options = [f"-env:UserInstallation={profile.as_uri()}", "--headless", "--convert-to", extension]
        subprocess.run(["soffice", *options, "file"], cwd=folder, check=True, capture_output=True)
        return (folder / f"file.{extension}").read_bytes()

    return convert


@pytest.fixture
async def fetch(settings, site):
    """Serves a body and calls `fetch_page` on it."""
    with closing(
        Service(Settings.load(settings | {"fetch_timeout": 120}, {}), CommandSettings.load({}, {}))
    ) as service:
        async with Client(service.server("test")) as client:

            async def call(body, **arguments):
                url = site.serve(f"/{hash(body)}", Answer(body, content_type="application/octet-stream"))
                return (await client.call_tool("fetch_page", {"url": url, **arguments})).structured_content

            yield call


async def check_every_way_of_reading(fetch, body, expected, *, has_headings=True):
    text = (await fetch(body))["text"]
    assert [piece for piece in [*TIDES, KEEPER, *expected] if piece not in text] == []
    windows, start = [], 0
    while start is not None:
        page = await fetch(body, max_chars=300, start_index=start)
        windows.append(page["text"])
        start = page.get("next_start_index")
    assert len(windows) > 2
    assert "".join(windows) == text
    found = await fetch(body, find="POLISHES the lens")
    assert (found["matches"], KEEPER in found["text"]) == (1, True)
    assert KEEPER in (await fetch(body, query="when is the lens polished", max_chars=200))["text"]
    assert "#" not in (await fetch(body, format="text"))["text"]
    if has_headings:
        outline = (await fetch(body, view="outline"))["text"]
        assert all(heading in outline for heading in ("Tides", "Fees", "Lighthouses"))
        assert KEEPER not in outline


@pytest.mark.parametrize(
    ("make", "expected"), [(word, [TABLE_TEXT]), (sheets, SHOWN_IN_SHEETS), (slides, [TABLE_TEXT, NOTE])]
)
async def test_files_from_python_libraries(make, expected, fetch):
    await check_every_way_of_reading(fetch, make(), expected)


async def test_a_notebook_from_nbformat(fetch):
    await check_every_way_of_reading(fetch, notebook(), [TABLE_TEXT, "print(fee)", "Output:\n\n```\n12.5\n```"])


@pytest.mark.external
@pytest.mark.parametrize("extension", ["docx", "odt", "rtf", "epub", "pptx"])
async def test_files_from_pandoc(extension, fetch):
    await check_every_way_of_reading(fetch, from_pandoc(extension), [TABLE_TEXT, "10^6 litres", NOTE, "Moor"])


@pytest.mark.external
@pytest.mark.parametrize("extension", ["docx", "odt", "rtf"])
async def test_texts_from_libreoffice(extension, fetch, from_libreoffice):
    body = from_libreoffice(from_pandoc("docx"), extension)
    await check_every_way_of_reading(fetch, body, [TABLE_TEXT, "10^6 litres.[^1]", f"[^1]: {NOTE}", "1. Moor\n2. Pay"])


@pytest.mark.external
@pytest.mark.parametrize(
    ("make", "extension", "expected"),
    [
        *[(sheets, extension, SHOWN_IN_SHEETS) for extension in ("xlsx", "xls", "ods")],
        *[(slides, extension, [TABLE_TEXT, NOTE]) for extension in ("pptx", "odp", "ppt")],
        (word, "doc", [TABLE_TEXT]),
    ],
)
async def test_other_files_from_libreoffice(make, extension, expected, fetch, from_libreoffice):
    await check_every_way_of_reading(fetch, from_libreoffice(make(), extension), expected)


@pytest.mark.external
async def test_a_book_from_libreoffice_which_marks_no_headings(fetch, from_libreoffice):
    body = from_libreoffice(from_pandoc("docx"), "epub")
    await check_every_way_of_reading(fetch, body, ["| Oban | 9 | 7.00 |", "10^6 litres", NOTE], has_headings=False)


def zip_bomb():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, part in unzipped(SAMPLES["docx"]).items():
            archive.writestr(name, part)
        with archive.open("word/header9.xml", "w") as part:
            for _ in range(301):
                part.write(bytes(1_000_000))
    return file.getvalue()


async def test_a_zip_bomb_and_mangled_files_leave_the_server_running(fetch):
    assert "it unpacks to more than 300 MB" in (await fetch(zip_bomb()))["error"]
    chance = random.Random(0)
    outcomes = {(await fetch(mangled(body, chance))).get("error_type") for body in [*SAMPLES.values(), notebook()] * 3}
    assert outcomes == {None, "unsupported_content"}
    assert KEEPER in (await fetch(word()))["text"]
