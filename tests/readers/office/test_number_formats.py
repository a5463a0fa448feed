import pytest
from hypothesis import given
from hypothesis import strategies as st

from internet_search.readers.office.sheets.number_formats import number_writer

# 4 March 2026, at 13:05:09.5.
MOMENT = 46085 + (13 * 3600 + 5 * 60 + 9.5) / 86_400
ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'
CASES = [
    ("General", 0.1 + 0.2, "0.3"),
    ("General", 123456789012, "123456789012"),
    ("@", 12, "12"),
    ('General" kg"', -2.5, "-2.5 kg"),
    ("0", 2.5, "3"),
    ("0.00", 1.005, "1.01"),
    ("0.00", -0.001, "0.00"),
    ("#.##", 0.5, ".5"),
    ("0.0#", 3, "3.0"),
    (".00", 12.345, "12.35"),
    ("00000", 501, "00501"),
    ("#,##0", 1234567.8, "1,234,568"),
    ("#,##0", 0, "0"),
    ('#,##0.0,," m"', 1234567890, "1,234.6 m"),
    ('0,"k"', 12500, "13k"),
    ("0.0%", 0.256, "25.6%"),
    ('0"%"', 25, "25%"),
    ('"$"#,##0.00', -1234.5, "-$1,234.50"),
    ("#,##0.00\\ [$€-407]", 12.5, "12.50 €"),
    ("#,##0;[Red](#,##0)", -5, "(5)"),
    ('0;-0;"nil"', 0, "nil"),
    ('"a;b"0', 1, "a;b1"),
    (ACCOUNTING, -1234.5, "$(1,234.50)"),
    (ACCOUNTING, 0, "$-"),
    ("[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", 5551234, "555-1234"),
    ("[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", 2125551234, "(212) 555-1234"),
    ('[>=1000]0.0,"k";0', -12, "-12"),
    ("0.00E+00", 12345.678, "1.23E+04"),
    ("0.00E+00", 0.00099999, "1.00E-03"),
    ("0.00E+00", 0, "0.00E+00"),
    ("##0.0E+0", 12345, "12.3E+3"),
    ("# ?/?", 1.5, "1 1/2"),
    ("# ??/??", -0.3125, "-5/16"),
    ('# ?/8" in"', 2.25, "2 2/8 in"),
    ("# ?? / ??", 2.75, "2 3/4"),
    ("#,##0.00 USD", 1234.5, "1,234.50 USD"),
    ("Standard", 2.5, "2.5"),
    ("G/通用格式", 2.5, "2.5"),
    ('[$-411]ggge"年"m"月"d"日";@', 44259, "2021-03-04"),
    ("[$-ja-JP]ge.m.d h:mm", 44259.5, "2021-03-04 12:00:00"),
    ("[$-404]e/m/d", 44259, "2021-03-04"),
    ("d/mm/bbbb", 44259, "2021-03-04"),
    ("ว/ดด/ปปปป", 44259, "2021-03-04"),
    ("m/d(aaa)", 44259, "2021-03-04"),
    ("?/?", 1.5, "3/2"),
    ("yyyy-mm-dd", MOMENT, "2026-03-04"),
    ("d mmm yy", MOMENT, "4 Mar 26"),
    ("[$-409]dddd, mmmm d, yyyy;@", MOMENT, "Wednesday, March 4, 2026"),
    ("DD.MM.YYYY HH:MM", MOMENT, "04.03.2026 13:05"),
    ('yyyy"年"m"月"d"日"', MOMENT, "2026年3月4日"),
    ("h:mm AM/PM", MOMENT, "1:05 PM"),
    ("mm:ss.0", MOMENT, "05:09.5"),
    ("[h]:mm", 1.5, "36:00"),
    ("[h]:mm", -0.25, "-6:00"),
    ("hh:mm:ss", 1 / 3, "08:00:00"),
]


@pytest.mark.parametrize(("code", "number", "shown"), CASES)
def test_a_number_is_written_as_the_sheet_shows_it(code, number, shown):
    assert number_writer(code)(number) == shown


@pytest.mark.parametrize(
    ("code", "number", "stored"),
    [
        ("0%", 0.256, "0.256"),
        ("mmm", 44259, "2021-03-04"),
        ("d/m", MOMENT, "2026-03-04 13:05:09.500"),
        ("h", 1.5, "36:00:00"),
    ],
)
def test_a_stored_value_loses_nothing_to_its_format(code, number, stored):
    assert number_writer(code, as_stored=True)(number) == stored


def test_days_are_counted_as_excel_counts_them():
    assert [number_writer("yyyy-mm-dd")(day) for day in (1, 59, 61)] == ["1900-01-01", "1900-02-28", "1900-03-01"]
    assert number_writer("yyyy-mm-dd", from_1904=True)(1) == "1904-01-02"


@pytest.mark.parametrize(("number", "shown"), [(1e12, "1000000000000"), (-5, "-5")])
def test_a_number_that_is_no_date_stays_a_number(number, shown):
    assert number_writer("yyyy-mm-dd")(number) == shown


@given(st.lists(st.sampled_from([*'0#?.,%/;"\\_*[]$-8ymdhs @', "E+", "[h]", "[<0]", "AM/PM"])), st.floats())
def test_no_format_raises(tokens, number):
    assert isinstance(number_writer("".join(tokens))(number), str)
