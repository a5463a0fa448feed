import pytest

from tests.readers.html.pages import between_paragraphs, written

PORTS = "| Port | Depth | Fee |\n|---|---|---|\n| Ayr |  | 12 |\n| Oban | 9 |  |"


@pytest.mark.parametrize(
    ("cell", "no", "yes"),
    [
        ('<svg aria-hidden="true"><path/></svg><span class="sr-only">{}</span>', "Not included", "Included"),
        ('<svg role="img"><title>{}</title></svg>', "No", "Yes"),
        ('<div><i class="icon" aria-label="{}"></i></div>', "Unavailable", "Available"),
        ('<span class="material-icons">{}</span>', "close", "check"),
    ],
)
def test_a_cell_without_text_gives_the_name_of_its_icon(cell, no, yes):
    table = (
        f"<table><tr><th>Feature<th>Basic<th>Plus<tr><td>Night berth<td>{cell.format(no)}<td>{cell.format(yes)}"
        f"<tr><td>Fee<td>9<td>14 {cell.format(yes)}</table>"
    )
    assert between_paragraphs(table).split("\n")[2:] == [f"| Night berth | {no} | {yes} |", "| Fee | 9 | 14 |"]


@pytest.mark.parametrize(
    ("cells", "row"),
    [
        ('<td><i class="fa fa-times-circle"></i><td><svg><use href="#icon-check"/></svg>', "| ✗ | ✓ |"),
        ('<td><span class="bi bi-x-lg"></span><td><img src="/img/tick.png">', "| ✗ | ✓ |"),
        ('<td><input type="checkbox" disabled><td><input type="checkbox" checked>', "| [ ] | [x] |"),
        ('<td><span class="spacer"></span><td>1', "|  | 1 |"),
    ],
)
def test_an_icon_without_a_name_is_known_by_its_kind(cells, row):
    assert written(f"<table><tr><th>Basic<th>Plus<tr>{cells}</table>").endswith(row)


@pytest.mark.parametrize("headings", ["<th>Option<th>Default<th>Example", "<td>Option<td>Default<td>Example"])
def test_a_line_of_code_stays_in_its_cell(headings):
    table = f"<table><tr>{headings}<tr><td>depth<td><td><pre>depth: 3</pre><tr><td>width<td>80<td>"
    assert between_paragraphs(f"{table}</table>").split("\n")[2:] == ["| depth |  | `depth: 3` |", "| width | 80 |  |"]


@pytest.mark.parametrize(
    ("block", "markdown"),
    [
        ("<pre>depth:\n  max: 3</pre>", "```\ndepth:\n  max: 3\n```"),
        ("<table><tr><th>From<th>To<tr><td>1<td>3</table>", "| From | To |\n|---|---|\n| 1 | 3 |"),
    ],
)
def test_where_a_cell_needs_several_lines_each_value_gets_its_heading(block, markdown):
    table = (
        "<table><thead><tr><td>Option<td><b>Default</b><td>Example</thead>"
        f"<tr><td>depth<td><td>{block}<tr><td>width<td>80<td></table>"
    )
    assert between_paragraphs(table).split("\n\n") == [
        *("**Option:** depth", "**Example:**", markdown),
        *("**Option:** width", "**Default:** 80"),
    ]


def row(role, *texts):
    return '<div role="row">' + "".join(f'<div role="{role}">{text}</div>' for text in texts) + "</div>"


@pytest.mark.parametrize(
    "markup",
    [
        f'<div role="table">{row("columnheader", "Port", "Depth", "Fee")}{row("cell", "Ayr", "", "12")}'
        f"{row('cell', 'Oban', '9', '')}</div>",
        f'<section role="grid"><div role="rowgroup">{row("columnheader", "Port", "Depth", "Fee")}</div><ul>'
        '<li role="row"><b><span role="rowheader">Ayr</span></b><span role="gridcell" aria-colindex="3">12</span>'
        f"</ul>{row('gridcell', 'Oban', '<p>9</p>', '')}</section>",
    ],
)
def test_a_table_made_of_roles(markup):
    assert between_paragraphs(markup) == PORTS


@pytest.mark.parametrize(
    "rows",
    [
        '<tr><th class="sr-only">Port<th>Depth<th>Fee<tr><td>Ayr<td><td>12<tr><td>Oban<td>9<td>',
        "<thead><tr><th>Port<th>Depth<th>Fee<tfoot><tr><td>Oban<td>9<td><tbody><tr><td>Ayr<td><td>12",
    ],
)
def test_cells_stay_under_their_headings_and_rows_in_their_order(rows):
    assert written(f"<table>{rows}</table>") == PORTS


def test_a_table_made_by_styles():
    markup = row("cell", "Port", "Depth", "Fee") + row("cell", "Ayr", "", "12") + row("cell", "Oban", "9", "")
    assert written(f'<div style="display:table">{markup}</div>'.replace('role="', 'style="display: table-')) == PORTS


def test_a_value_that_spans_columns_is_given_in_each():
    assert written("<table><tr><th><th>Basic<th>Plus<tr><td>Water<td colspan=2>Free").endswith("| Free | Free |")


def test_a_cell_that_spans_many_rows_shifts_none_of_them():
    text = written("<table><tr><th>Port<th>Berth<tr><td rowspan=70>Ayr<td>1" + "<tr><td>2" * 69)
    assert text.count("| Ayr | 2 |") == 69
