import json
import random

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tests.readers.office.files import read_file

PROSE = "# Tides\n\nSee **[the chart](/chart)** for $a*b*c$. ![Map](data:image/png;base64,AAAA)\n\n```\n# sum\n```"
CELLS = [
    new_markdown_cell(PROSE),
    new_code_cell("# not a heading\nprint(depth)", outputs=[new_output("stream", text=t) for t in ("1%\r", "9%\n")]),
    new_markdown_cell("Results\n---"),
]


def notebook(cells):
    return nbformat.writes(new_notebook(cells=cells, metadata={"language_info": {"name": "python"}})).encode()


def test_a_notebook_gives_its_prose_code_and_output():
    document = read_file(notebook(CELLS))
    assert document.text == (
        "# Tides\n\nSee **[the chart](/chart)** for $a*b*c$. [Image: Map]\n\n```\n# sum\n```\n\n"
        "```python\n# not a heading\nprint(depth)\n```\n\nOutput:\n\n```\n9%\n```\n\nResults\n---"
    )
    assert read_file(notebook(CELLS), "links").text == "- [the chart](https://quay.example/chart)"
    assert read_file(notebook(CELLS), "raw").text.encode() == notebook(CELLS)


@pytest.mark.parametrize("format", ["markdown", "text"])
def test_only_prose_has_headings(format):
    document = read_file(notebook(CELLS), format=format)
    assert [heading.title for heading in document.headings] == [document.title, "Results"] == ["Tides", "Results"]
    assert all(document.text[start:].lstrip("# ").startswith(title) for _, title, start in document.headings)


def test_the_text_format_has_no_markdown():
    cells = [new_markdown_cell("## Tides\nSee **[it](/c)**.\n$a*b*c$\n```sh\nls *.py *.c\n```"), new_code_cell("a*b*c")]
    assert read_file(notebook(cells), format="text").text == "Tides\n\nSee it.\n$a*b*c$\n\nls *.py *.c\n\na*b*c"


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ({"text/plain": "'```'"}, "````\n'```'\n````"),
        ({"text/plain": "<Figure size 640x480>", "image/png": "AAAA"}, "[Image]"),
        ({"text/plain": "<IPython.Markdown object>", "text/markdown": "**Done**"}, "**Done**"),
        ({"text/plain": "<IPython.HTML object>", "text/html": "<script>x()</script><b>Done</b>"}, "**Done**"),
        (
            {"text/plain": "a ...", "text/html": "<table><tr><th>a<th>b<tr><td>1<td>2</table>"},
            "| a | b |\n|---|---|\n| 1 | 2 |",
        ),
    ],
)
def test_a_result_is_given_in_its_most_useful_form(data, expected):
    cell = new_code_cell("x", outputs=[new_output("display_data", data)])
    assert read_file(notebook([cell])).text.partition("Output:\n\n")[2] == expected


def test_an_error_has_its_traceback_without_colours():
    error = new_output("error", ename="KeyError", evalue="'fee'", traceback=["\x1b[0;31mline 1\x1b[0m"])
    assert read_file(notebook([new_code_cell("x", outputs=[error])])).text.endswith("```\nline 1\nKeyError: 'fee'\n```")


def test_format_3():
    code = {"cell_type": "code", "input": ["1 +\n", "2"], "outputs": [{"output_type": "pyout", "text": ["3"]}]}
    cells = [{"cell_type": "heading", "level": 2, "source": ["Sums"]}, code]
    body = json.dumps({"metadata": {}, "nbformat": 3, "worksheets": [{"cells": cells}]}).encode("utf-16")
    assert read_file(body).text == "## Sums\n\n```\n1 +\n2\n```\n\nOutput:\n\n```\n3\n```"


def test_a_notebook_that_is_cut_short_is_given_as_it_is_with_a_warning():
    document = read_file(notebook(CELLS)[:-30])
    assert document.text.encode() == notebook(CELLS)[:-30]
    assert "damaged or cut short" in document.warnings[0]


def test_values_of_the_wrong_type_raise_nothing():
    chance = random.Random(3)

    def mangled(value):
        if chance.random() < 0.1:
            return chance.choice([None, 7, "\ud800", [], [[1]], {"a": {}}])
        if isinstance(value, dict):
            return {key: mangled(inner) for key, inner in value.items()}
        return list(map(mangled, value)) if isinstance(value, list) else value

    texts = [read_file(json.dumps(mangled(json.loads(notebook(CELLS)))).encode()).text.encode() for _ in range(200)]
    assert sum(b"print(depth)" in text for text in texts) > 50
