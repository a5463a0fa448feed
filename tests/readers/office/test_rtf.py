import pytest

from tests.readers.office.files import read_file

FONTS = r"{\fonttbl{\f0\froman Times;}{\f1\froman\fcharset2{\*\panose 05}Symbol;}{\f2\fnil\fcharset2 Wingdings;}}"


def read_rtf(content, view="main"):
    return read_file(rf"{{\rtf1\ansi\ansicpg1252{FONTS}{content}\par}}".encode("latin-1"), view)


def form(instruction, settings):
    return rf"{{\field{{\*\fldinst{{ {instruction} }}{{\*\formfield{{{settings}}}}}}}{{\fldrslt }}}}"


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (r"50 {\f1 m}g", "50 μg"),
        (r"\f1\'b3\f0  5 \f1\u-3987\'3f\plain m {\f2\'fc}", "≥ 5 μm ✓"),
        (r"Before {\b0\*\cs7 the quick fox} after", "Before the quick fox after"),
        (r"{\i0 One \*\cs2 two}{\*\unknown never} three", "One two three"),
        (r"Fee {\deleted\revauthdel1 10 \'e9\tab x}{\revised 20}\v 99\v0 , C:\\v ok", "Fee 20, C:\\v ok"),
        (r"Fee {\v 9{\b 9}\line 9}20", "Fee\n20"),
        (r"10{\super -{\f0 6}} and caf\u233\'e9", "10^-6 and café"),
        (r"10{\up8 6}, 101\dn6 2\dn0  and 2{\super\up0 3}", "10^6, 101_2 and 2^3"),
        (form("FORMCHECKBOX", r"\fftype1\ffres1") + form("FORMCHECKBOX", r"\ffres25\ffdefres0"), "☒☐"),
        (form("FORMDROPDOWN", r"\ffres1{\*\ffl Wood}{\*\ffl St\'e5l}"), "Stål"),
        (r'5 {\field{\*\fldinst SYMBOL 109 \\f "Symbol"}{\fldrslt\f1}}m', "5 μm"),
        (r"{\*\do\dptxbx{\dptxbxtext Boxed\par}}Body", "Boxed\n\nBody"),
        (r"{\shp{\*\shpinst{\sp{\sn gtextUNICODE}{\sv Regatta}}}}", "Regatta"),
        (r"a{\pict\bin3 }{\}b", "ab"),
    ],
)
def test_rtf_reads_as_it_is_shown(content, text):
    assert read_rtf(content).text.replace("\\\\", "\\") == text


def test_items_have_the_numbers_that_the_file_shows():
    items = [(r"\f1\'b7", "dot"), ("1.", "a"), ("2.", "b"), ("1.", "c"), ("(iv)", "d")]
    content = "".join(rf"{{\listtext\pard\plain {label}\tab}}\pard\ls1 {text}\par " for label, text in items)
    assert read_rtf(content).text.split() == ["-", "dot", "1.", "a", "2.", "b", "1.", "c", "-", "(iv)", "d"]
    assert read_rtf(r"{\listtext 2.1\tab}\pard\ls1\outlinelevel1 Fees").text == "## 2.1 Fees"


@pytest.mark.parametrize(
    ("comment", "line"),
    [
        (r"{\*\atnauthor Ola}\chatn{\*\annotation{\*\atnref 1}\pard Too\par low}", "Ola: Too low"),
        (r"{\annotation \'e9}", "é"),
    ],
)
def test_comments_are_in_the_full_view(comment, line):
    main = read_rtf(f"Fee{comment} 12")
    assert (main.text, "comments" in main.warnings[0]) == ("Fee 12", True)
    assert read_rtf(f"Fee{comment} 12", "full").text == f"Fee 12\n\n# Comments\n\n{line}"


@pytest.mark.parametrize("margin", [r"{\header\pard Pilot form\par}", r"{\footerf{\f0 Pilot} form}"])
def test_a_form_that_is_all_in_the_margin(margin):
    assert [warning.partition(",")[0] for warning in read_rtf(margin).warnings] == [
        "This document has page headers or footers"
    ]
    assert read_rtf(margin, "full").text == "# Page headers and footers\n\nPilot form"
