import random
import zipfile

import pytest

from internet_search.core.document import Source
from internet_search.errors import UnsupportedContentError
from internet_search.readers.office import package
from internet_search.readers.reader import needs_worker, read, useful_bytes
from tests.readers.office import files
from tests.readers.office.files import book, open_document, read_file, saved, unzipped, zipped

WORD = saved(files.word_report())
SHEET = saved(files.workbook([["Port", "Fee"], ["Ayr", 12]]))
SAMPLES = {
    "docx": WORD,
    "xlsx": SHEET,
    "xls": files.excel_97_workbook(),
    "pptx": saved(files.slide_deck()),
    "odt": open_document("text", "<text:p>Tides</text:p>"),
    "epub": book(["<h1>Ayr</h1><p>Tides</p>"]),
    "rtf": files.RTF,
}


def refusal(body):
    with pytest.raises(UnsupportedContentError) as caught:
        read_file(body)
    return str(caught.value)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_document_is_known_by_its_first_bytes_and_read_in_a_worker(name):
    assert useful_bytes("text/html", SAMPLES[name][:4096], "main") is None
    assert needs_worker("text/html", SAMPLES[name][:4096])


def test_any_other_archive_is_refused():
    with pytest.raises(UnsupportedContentError, match="a zip archive"):
        useful_bytes("application/octet-stream", zipped({"src/main.c": "int x;"}), "main")
    assert "an archive" in refusal(zipped({"word/list.txt": "tide"}))


@pytest.mark.parametrize(
    "body",
    [
        files.compound_file({"EncryptedPackage": b"x"}),
        files.excel_97_workbook(encrypted=True),
        open_document("spreadsheet", "", **{"META-INF/manifest.xml": "<m><manifest:encryption-data/></m>"}),
        book(["x"], **{"META-INF/encryption.xml": '<e><CipherReference URI="OPS/text/ch%200.xhtml"/></e>'}),
    ],
    ids=["office", "xls", "open document", "epub"],
)
def test_an_encrypted_file_is_named_as_such(body):
    assert "is encrypted" in refusal(body)


def test_a_book_whose_fonts_are_encrypted_is_read():
    assert read_file(book(["x"], **{"META-INF/encryption.xml": '<e><CipherReference URI="a.otf"/></e>'})).text == "x"


@pytest.mark.parametrize(
    "body",
    [
        WORD[:-500],
        zipped(unzipped(SHEET) | {"xl/worksheets/sheet1.xml": unzipped(SHEET)["xl/worksheets/sheet1.xml"][:-200]}),
        zipped({name: part for name, part in unzipped(SHEET).items() if "sheet1" not in name}),
        zipped(unzipped(SHEET), zipfile.ZIP_BZIP2),
    ],
    ids=["cut archive", "cut sheet", "missing sheet", "unusual compression"],
)
def test_a_damaged_file_is_named_as_such(body):
    assert "damaged" in refusal(body)


def test_a_cut_download_names_the_setting():
    with pytest.raises(UnsupportedContentError, match="FETCH_MAX_BYTES"):
        read(Source("https://quay.example/", WORD[:5000], cut=True), view="main", format="text")


@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [
        ("MAX_UNPACKED_BYTES", 2_000_000, "it unpacks to more than 2 MB"),
        ("MAX_PART_BYTES", 1_000_000, "parts unpacks to more than 1 MB"),
        ("MAX_PARTS", 5, "more than 5 parts"),
    ],
)
def test_a_zip_bomb_is_refused(limit, value, message, monkeypatch):
    monkeypatch.setattr(package, limit, value)
    assert message in refusal(zipped(unzipped(WORD) | {"word/document.xml": b" " * 3_000_000}))


def test_a_part_that_understates_its_size_is_not_unpacked_past_it():
    body = zipped(unzipped(WORD) | {"word/document.xml": b" " * 3_000_000})
    assert "damaged" in refusal(body.replace((3_000_000).to_bytes(4, "little"), (100).to_bytes(4, "little")))


def test_deep_nesting_is_refused():
    assert "too large" in refusal(open_document("text", "<text:span>" * 5000 + "</text:span>" * 5000))


def mangled(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(data) + 1)
        data[at : at + chance.randint(0, 8)] = chance.choice([b"", b"<", b"-1", b"9" * 12, chance.randbytes(4)])
    return bytes(data)


@pytest.mark.parametrize("name", SAMPLES)
def test_mangled_files_raise_only_our_errors(name):
    chance, readable = random.Random(name), 0
    for attempt in range(30):
        if attempt % 3 and SAMPLES[name].startswith(b"PK"):
            parts = unzipped(SAMPLES[name])
            parts |= {part: mangled(parts[part], chance) for part in chance.sample(sorted(parts), 1)}
            body = zipped(parts, zipfile.ZIP_STORED)
        else:
            body = mangled(SAMPLES[name], chance)
        try:
            readable += bool(read_file(body, chance.choice(["main", "full"])).text.encode())
        except UnsupportedContentError:
            continue
    assert readable
