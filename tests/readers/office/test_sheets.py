from datetime import date

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from internet_search.errors import UnsupportedContentError
from internet_search.readers.office.sheets import sheet, writer
from tests.readers.office.files import (
    RAISED_STYLE,
    annotated_workbook,
    excel_97_workbook,
    open_document,
    read_file,
    saved,
    unzipped,
    workbook,
    zipped,
)

FEES = [["Port", "Depth", "Fee"], ["Ayr", None, 12], ["Oban", 9.5, "a|b\nc"]]
TABLE = "| Port | Depth | Fee |\n|---|---|---|\n| Ayr |  | 12 |\n| Oban | 9.5 | a\\|b c |"


def test_a_lone_sheet_keeps_its_name():
    body = saved(workbook(FEES, "Fees & dues"))
    assert read_file(body).text == f"# Fees & dues\n\n{TABLE}"
    assert read_file(body, format="text").text == "Fees & dues\n\nPort\tDepth\tFee\nAyr\t\t12\nOban\t9.5\ta|b c"


@pytest.mark.parametrize("epoch", [None, CALENDAR_MAC_1904])
def test_values_read_as_the_sheet_shows_them(epoch):
    book = workbook([[date(2026, 3, 4), date(2026, 3, 4), 0.256, True, "=1+2", "#N/A", "007"]])
    book.epoch = epoch or book.epoch
    for cell, code in {"A1": "d mmm yyyy", "B1": "mm-dd-yy", "C1": "0.0%"}.items():
        book.active[cell].number_format = code
    assert read_file(saved(book), format="text").text == "Fees\n\n4 Mar 2026\t2026-03-04\t25.6%\tTRUE\t=1+2\t#N/A\t007"


def test_titles_stand_above_the_table_and_empty_rows_and_columns_go():
    rows = [[], [None, "Fees for 2026"], [], *([None, *row] for row in FEES)]
    assert read_file(saved(workbook(rows))).text == f"# Fees\n\nFees for 2026\n\n{TABLE}"
    assert read_file(saved(workbook([[None, "Fee"], ["Ayr", 12]]))).text.endswith("|  | Fee |\n|---|---|\n| Ayr | 12 |")


def test_links_comments_merged_cells_and_raised_text():
    area = CellRichText("m", TextBlock(InlineFont(vertAlign="superscript"), "2"))
    book = workbook([["Port", area], ["Ayr", 1], [None, 2]])
    book.active.merge_cells("A2:A3")
    book.active["A1"].hyperlink = "https://quay.example/ports"
    book.active["B3"].comment = Comment("A guess", "Ola")
    assert read_file(saved(book)).text.split("\n")[2:] == [
        "| [Port](https://quay.example/ports) | m^2 |",
        "|---|---|",
        "| Ayr | 1 |",
        "| Ayr | 2 |",
        "",
        'Comment on "Ayr" / "2": A guess',
    ]


def test_a_hidden_sheet_is_only_in_the_full_view():
    book = workbook(FEES)
    hidden = book.create_sheet("Old")
    hidden.append(["Wick", 3])
    hidden.sheet_state = "hidden"
    main, full = read_file(saved(book)), read_file(saved(book), "full")
    assert "Wick" not in main.text
    assert main.omits_text
    assert "hidden sheets" in main.warnings[0]
    assert [heading.title for heading in full.headings] == ["Fees", "Old (hidden)"]
    assert "| Wick | 3 |" in full.text


def test_a_sheet_with_prefixes_shared_strings_and_no_cell_references():
    parts = unzipped(saved(workbook([["x"]])))
    namespace = 'xmlns:x="http://purl.oclc.org/ooxml/spreadsheetml/main"'
    parts["xl/sharedStrings.xml"] = (
        f"<x:sst {namespace}><x:si><x:t>港</x:t><x:rPh><x:t>みなと</x:t></x:rPh></x:si></x:sst>"
    )
    parts["xl/worksheets/sheet1.xml"] = (
        f'<x:worksheet {namespace}><x:sheetData><x:row><x:c t="s"><x:v>0</x:v></x:c>'
        '<x:c t="inlineStr"><x:is><x:t>a_x000D_b</x:t></x:is></x:c></x:row>'
        '<x:row><x:c t="str"><x:f>""</x:f><x:v/></x:c><x:c><x:f>1+2</x:f><x:v>3</x:v></x:c></x:row>'
        "</x:sheetData></x:worksheet>"
    )
    assert read_file(zipped(parts), format="text").text == "Fees\n\n港\ta b\n\t3"


def test_open_document_sheets():
    def row(*cells, repeats=1):
        return f'<table:table-row table:number-rows-repeated="{repeats}">{"".join(cells)}</table:table-row>'

    def cell(text="", attributes=""):
        return f"<table:table-cell {attributes}>{text and f'<text:p>{text}</text:p>'}</table:table-cell>"

    link = '<text:a xlink:href="https://quay.example/">Port<text:s/>name</text:a>'
    comment = "<office:annotation><text:p>A guess</text:p></office:annotation>"
    rows = (
        row(cell(link), cell('m<text:span text:style-name="Up">2</text:span>'), cell(attributes='office:value="7"')),
        row(cell("Ayr", 'table:number-rows-spanned="2"'), cell("25.6%", 'table:number-columns-repeated="2"')),
        row("<table:covered-table-cell/>", f"<table:table-cell>{comment}<text:p>1</text:p></table:table-cell>"),
        row(cell("x"), repeats=2),
        row(cell(attributes='table:number-columns-repeated="16384"'), repeats=1_000_000),
    )
    body = open_document(
        "spreadsheet",
        f'<table:table table:name="Fees">{"".join(rows)}</table:table>'
        f'<table:table table:name="Old" table:style-name="Off">{row(cell("Wick"))}</table:table>',
        f'{RAISED_STYLE}<style:style style:name="Off"><style:table-properties table:display="false"/></style:style>',
    )
    assert read_file(body).text == (
        "# Fees\n\n| [Port name](https://quay.example/) | m^2 | 7 |\n|---|---|---|\n| Ayr | 25.6% | 25.6% |\n"
        '| Ayr | 1 |  |\n| x |  |  |\n| x |  |  |\n\nComment on "Ayr" / "1": A guess'
    )
    assert "# Old (hidden)" in read_file(body, "full").text


def test_reading_stops_with_a_warning_at_the_cell_limit(monkeypatch):
    monkeypatch.setattr(sheet, "MAX_CELLS", 5)
    endless = (
        '<table:table-row table:number-rows-repeated="999999999"><table:table-cell office:value="1"/></table:table-row>'
    )
    for body, last_row in {
        saved(workbook(FEES)): 2,
        open_document("spreadsheet", f"<table:table>{endless}</table:table>"): 5,
    }.items():
        (warning,) = read_file(body).warnings
        assert "limit of 5 cells" in warning
        assert f"after row {last_row} " in warning


def test_the_rows_read_so_far_are_returned_when_time_is_out():
    answers = iter([False, False, True])
    document = read_file(saved(workbook(FEES)), out_of_time=lambda: next(answers))
    assert document.text.endswith("| Ayr |  | 12 |")
    assert "time limit" in document.warnings[0]
    assert "refresh=true" in document.warnings[0]


def test_the_links_view_also_says_that_time_ran_out():
    assert "time limit" in read_file(saved(workbook(FEES)), view="links", out_of_time=lambda: True).warnings[0]


def test_scattered_cells_that_span_a_huge_table_are_refused(monkeypatch):
    monkeypatch.setattr(writer, "MAX_TABLE_CELLS", 99)
    with pytest.raises(UnsupportedContentError, match="spans more than 99 cells"):
        read_file(saved(workbook([[None] * index + [1] for index in range(10)])))


@pytest.mark.parametrize("stated_strings", [2, 1, 9999])
def test_an_excel_97_workbook_whatever_it_says_of_its_strings(stated_strings):
    assert (
        read_file(excel_97_workbook(stated_strings=stated_strings)).text
        == "# Fees\n\n| Ayr | 25.60% | TRUE | #DIV/0! |\n|---|---|---|---|"
    )


def test_a_sheet_reads_as_it_is_shown_with_its_text_boxes_and_charts():
    document = read_file(annotated_workbook())
    assert document.text == (
        "# Fees\n\n| Port | Fee |\n|---|---|\n| Ayr | ~~40~~25 |\n| ~~Oban~~ | 0 |\n\nFees are in thousands.\n\n"
        "# Plot\n\nChart: Pounds"
    )
    assert ("hidden rows and columns" in document.warnings[0], document.omits_text) == (True, True)


@pytest.mark.parametrize(("view", "rounded"), [("full", "0"), ("raw", "0.4")])
def test_hidden_cells_are_marked_and_the_raw_view_has_the_stored_values(view, rounded):
    assert read_file(annotated_workbook(), view, "text").text.splitlines()[2:6] == [
        "Port\tFee\tCost (hidden)\t",
        "Ayr\t~~40~~25\t3\t",
        "Wick\t19\t4\t(hidden)",
        f"~~Oban~~\t{rounded}\t5\t",
    ]


def test_a_run_without_a_font_has_that_of_its_cell():
    book = workbook(
        [
            [
                CellRichText("40", TextBlock(InlineFont(b=True), "25")),
                CellRichText("5", TextBlock(InlineFont(rFont="Symbol"), "m")),
            ]
        ]
    )
    book.active["A1"].font = Font(strike=True)
    assert read_file(saved(book), format="text").text == "Fees\n\n~~40~~25\t5μ"


def test_smart_art_and_a_printed_header():
    book = workbook([])
    book.active.oddHeader.center.text = "&BR&&D draft"
    relationship = '<Relationships><Relationship Id="a" Type="x/{}" Target="/xl/{}.xml"/></Relationships>'
    parts = unzipped(saved(book)) | {
        "xl/worksheets/_rels/sheet1.xml.rels": relationship.format("drawing", "shapes"),
        "xl/_rels/shapes.xml.rels": relationship.format("diagramData", "steps"),
        "xl/steps.xml": '<t xmlns="urn:a"><p><r><t>Moor</t></r><br/><r><t>first</t></r></p></t>',
    }
    assert read_file(zipped(parts), "full").text == "# Fees\n\nMoor first\n\nPage header or footer: R&D draft"
    assert "damaged" in read_file(zipped(parts | {"xl/steps.xml": "<t"})).warnings[0]


@pytest.mark.parametrize(
    "rename", [lambda name: name.replace("/", "\\"), lambda name: name.replace("sheet1", "Sheet1")]
)
def test_part_names_as_other_programs_write_them(rename):
    parts = {rename(name): part for name, part in unzipped(saved(workbook(FEES))).items()}
    assert read_file(zipped(parts)).text == f"# Fees\n\n{TABLE}"


def test_check_boxes_are_warned_of():
    relationship = '<Relationships><Relationship Id="a" Type="x/vmlDrawing" Target="/xl/boxes.vml"/></Relationships>'
    parts = unzipped(saved(workbook(FEES))) | {"xl/worksheets/_rels/sheet1.xml.rels": relationship}
    assert read_file(zipped(parts | {"xl/boxes.vml": '<x:ClientData ObjectType="Note"/>'})).warnings == ()
    for body in (
        zipped(parts | {"xl/boxes.vml": '<x:ClientData ObjectType="Checkbox"/>'}),
        open_document("spreadsheet", '<table:table><office:forms><radio xmlns="urn:f"/></office:forms></table:table>'),
    ):
        assert "check boxes" in read_file(body).warnings[0]


def test_a_format_adds_its_words_to_a_text():
    book = workbook([["kg", "Ayr", "Oban"]])
    for cell, code in {"A1": '"per "@', "B1": '0;-0;0;@\\ "pier"', "C1": "_(0_);_(@_)"}.items():
        book.active[cell].number_format = code
    assert read_file(saved(book), format="text").text == "Fees\n\nper kg\tAyr pier\tOban"
    assert read_file(saved(book), "raw", "text").text == "Fees\n\nkg\tAyr\tOban"


def test_a_footer_gives_a_telephone_number_but_no_page_number():
    book = workbook([["Ayr"]])
    book.active.oddHeader.left.text, book.active.oddFooter.left.text = "Page 1 of 2", "(555) 555-1212"
    assert read_file(saved(book), "full", "text").text == "Fees\n\nAyr\n\nPage header or footer: (555) 555-1212"
