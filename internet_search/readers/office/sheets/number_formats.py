"""Writes a number as an Excel number format shows it: 0.256 in the format `0.0%` is `25.6%`."""

import operator
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

from internet_search.readers.office.sheets.dates import date_writer, is_date_code

NumberWriter = Callable[[float], str]

_MAX_CODE_CHARS = 255
# Dates and prices repeat down a column, and formatting one takes longer than parsing its cell.
_REMEMBERED_NUMBERS = 4096
# Formats that a file names by number alone. Those that follow the viewer's locale are given in ISO 8601.
BUILT_IN_FORMATS = {
    **dict(enumerate(["General", "0", "0.00", "#,##0", "#,##0.00"])),
    **dict(enumerate(["0%", "0.00%", "0.00E+00", "# ?/?", "# ??/??", "yyyy-mm-dd", "d-mmm-yy", "d-mmm"], start=9)),
    **dict(enumerate(["mmm-yy", "h:mm AM/PM", "h:mm:ss AM/PM", "h:mm", "h:mm:ss", "yyyy-mm-dd hh:mm"], start=17)),
    **dict(enumerate(["mm:ss", "[h]:mm:ss", "mm:ss.0", "##0.0E+0"], start=45)),
    **dict.fromkeys([5, 6, 37, 38, 41, 42], "#,##0;(#,##0)"),
    **dict.fromkeys([7, 8, 39, 40, 43, 44], "#,##0.00;(#,##0.00)"),
    **dict.fromkeys([*range(27, 32), 36, *range(50, 59), *range(71, 75), 81], "yyyy-mm-dd"),
    **dict.fromkeys([*range(32, 36), 75, 76], "h:mm:ss"),
}

_SECTION = re.compile(r'(?:^|;)((?:"[^"]*"|[\\_*].|[^;])*)')
_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.', re.IGNORECASE)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_DIGITS = ("0", "#", "?")
_FRACTION = re.compile(r"(?P<whole>[0#?,]+_+)?[0#?]+_*/_*(?P<denominator>[0#?]+|[1-9]\d*)")
# "General", as some translations of Excel write it.
_GENERAL = re.compile(r"\A(\[[^\]]*\])*(?:standard|standaard|estándar|geral|G/\w+)", re.IGNORECASE)
# Only a date has these: the codes for eras, for other calendars' years, and for weekdays, and the Thai codes.
_FOREIGN_DATE_CODE = re.compile(r"[begrวดป]|aaa", re.IGNORECASE)
_ISO_DAY, _ISO_TIME = "yyyy-mm-dd", "hh:mm:ss"
_ROUNDING = Context(prec=600, rounding=ROUND_HALF_UP)


def general(number: float) -> str:
    """The format "General": up to fifteen digits, which is all that a spreadsheet keeps."""
    return f"{number:.15G}"


def number_writer(code: str, *, from_1904: bool = False, as_stored: bool = False) -> NumberWriter:
    """A format has up to three sections for numbers: positive, negative and zero, unless they state conditions.

    With `as_stored` nothing is rounded or added, and the format only tells a date from a number.
    """
    code = _GENERAL.sub("General", code[:_MAX_CODE_CHARS])
    sections = [section for section in _SECTION.findall(code)[:3] if "@" not in _TOKEN.findall(section)]
    if not any(sections) or code.lower() == "general":
        return general
    first = _TOKEN.findall(sections[0])
    if as_stored:
        return _stored_date_writer(first, from_1904) if _is_date(first) else general
    writers = [_section_writer(_TOKEN.findall(section), from_1904) for section in sections]
    conditions = [_CONDITION.search(section) for section in sections]
    is_calendar_date = _is_date(first) and _has_day(first)

    @lru_cache(maxsize=_REMEMBERED_NUMBERS)
    def write(number: float) -> str:
        if number < 0 and is_calendar_date:
            return general(number)
        index, shows_own_sign = _section_for(number, conditions)
        try:
            text = writers[index](abs(number))
        except (ArithmeticError, ValueError):
            return general(number)
        is_negative = number < 0 and not shows_own_sign and re.search("[1-9]", text)
        return "-" + text.strip() if is_negative else text.strip()

    return write


def text_frame(code: str) -> tuple[str, str]:
    """What a format puts before and after a text, as `"per "@` does."""
    tokens = _TOKEN.findall(_SECTION.findall(code[:_MAX_CODE_CHARS])[-1])
    if "@" not in tokens:
        return "", ""
    at = tokens.index("@")
    shown = [token.strip('"').removeprefix("\\") if token[0] not in "_*[@" else "" for token in tokens]
    return "".join(shown[:at]), "".join(shown[at:])


def _section_for(number: float, conditions: list[re.Match[str] | None]) -> tuple[int, bool]:
    """The index of the section that writes `number`, and whether that section is for negative numbers only."""
    if not any(conditions):
        index = 1 if number < 0 else 2 if number == 0 else 0
        return (index, index == 1) if index < len(conditions) else (0, False)
    for index, condition in enumerate(conditions):
        if condition is None:
            return index, False
        if _COMPARISONS[condition[1]](number, float(condition[2])):
            return index, condition[1] in ("<", "<=") and float(condition[2]) <= 0
    return len(conditions) - 1, False


def _letters(tokens: list[str]) -> str:
    """The letters that are neither quoted nor codes that we know."""
    return "".join(token for token in tokens if len(token) == 1 and not is_date_code(token))


def _is_date(tokens: list[str]) -> bool:
    """A date has no places for digits but those of a second, so the letters of `0.00 USD` are a unit."""
    if "general" in map(str.lower, tokens):
        return False
    has_digits = any(token in _DIGITS for token in tokens) and not re.search(
        r"s\]?[.,]0", "".join(tokens), re.IGNORECASE
    )
    return not has_digits and (any(map(is_date_code, tokens)) or bool(_FOREIGN_DATE_CODE.search(_letters(tokens))))


def _has_day(tokens: list[str]) -> bool:
    return not any(is_date_code(token) and token.lstrip("[")[0] in "hHsS" for token in tokens) or any(
        token[0] in "ydYD" for token in tokens
    )


def _stored_date_writer(tokens: list[str], from_1904: bool) -> NumberWriter:
    write = number_writer(f"{_ISO_DAY} {_ISO_TIME}.000" if _has_day(tokens) else "[hh]:mm:ss.000", from_1904=from_1904)
    return lambda number: write(number).removesuffix(".000").removesuffix(" 00:00:00")


def _section_writer(tokens: list[str], from_1904: bool) -> NumberWriter:
    if _is_date(tokens):
        if _FOREIGN_DATE_CODE.search(_letters(tokens)) or re.search("[NQW]", _letters(tokens), re.IGNORECASE):
            tokens = _TOKEN.findall(
                f"{_ISO_DAY} {_ISO_TIME}" if any(token[0] in "hH" for token in tokens) else _ISO_DAY
            )
        return date_writer(tokens, _literal, from_1904=from_1904)
    if not any(token in _DIGITS for token in tokens):
        return lambda number: "".join(general(number) if t.lower() == "general" else _literal(t) for t in tokens)
    # One character for each token, so that a match's positions are those of the tokens.
    if fraction := _FRACTION.search("".join(token if token in "0123456789#?,/" else "_" for token in tokens)):
        before, after = (
            "".join(map(_literal, part)) for part in (tokens[: fraction.start()], tokens[fraction.end() :])
        )
        return lambda number: before + _fraction(number, fraction["denominator"], bool(fraction["whole"])) + after
    for index, token in enumerate(tokens):
        if token.lower() in ("e+", "e-"):
            return _scientific_writer(tokens[:index], token, tokens[index + 1 :])
    return _decimal_writer(tokens)


def _decimal_writer(tokens: list[str]) -> NumberWriter:
    places = [index for index, token in enumerate(tokens) if token in _DIGITS] or [0]
    point = tokens.index(".") if "." in tokens else len(tokens)
    whole, fraction = tokens[:point], tokens[point + 1 :]
    last_whole = max((index for index in places if index < point), default=-1)
    commas = [index for index, token in enumerate(tokens) if token == "," and index > places[0]]
    # A comma between digits separates thousands. Each one after the digits divides by a thousand.
    is_grouped = any(index < last_whole for index in commas)
    scale = 2 * tokens.count("%") - 3 * sum(index > last_whole for index in commas)
    step = Decimal(1).scaleb(-sum(token in _DIGITS for token in fraction))
    write_whole, write_fraction = _whole_writer(whole, is_grouped), _fraction_writer(fraction)

    def write(number: float) -> str:
        rounded = _ROUNDING.quantize(Decimal(general(number)).scaleb(scale), step)
        before, _, after = f"{rounded:f}".partition(".")
        return write_whole(before.lstrip("0")) + write_fraction(after)

    return write


def _whole_writer(tokens: list[str], is_grouped: bool) -> Callable[[str], str]:
    """Writes the digits before the point into the format's places, from the right. The leftmost takes any extra."""
    places = [index for index, token in enumerate(tokens) if token in _DIGITS]
    template = ["" if token in (*_DIGITS, ",") else _literal(token) for token in tokens] + [""]
    least_digits = sum(index >= tokens.index("0") for index in places) if "0" in tokens else 0
    first = places[0] if places else len(tokens)

    def write(digits: str) -> str:
        digits, parts = digits.zfill(least_digits), template.copy()
        if is_grouped:
            digits = re.sub(r"\B(?=(?:\d{3})+$)", ",", digits)
        else:
            for index in places[:0:-1]:
                digits, parts[index] = digits[:-1], digits[-1:]
        parts[first] = digits
        return "".join(parts)

    return write


def _fraction_writer(tokens: list[str]) -> Callable[[str], str]:
    places = [token for token in tokens if token in _DIGITS]
    least_digits = len("".join(places).rstrip("#?"))
    suffix = "".join(_literal(token) for token in tokens if token not in (*_DIGITS, ","))

    def write(digits: str) -> str:
        shown = digits.rstrip("0").ljust(least_digits, "0")
        return f".{shown}{suffix}" if shown else suffix

    return write


def _scientific_writer(mantissa: list[str], letter: str, exponent: list[str]) -> NumberWriter:
    whole_places = sum(token in _DIGITS for token in mantissa[: mantissa.index(".") if "." in mantissa else None]) or 1
    write_mantissa, write_exponent = _decimal_writer(mantissa), _decimal_writer(exponent)
    decimals = sum(token in _DIGITS for token in mantissa) - whole_places

    def write(number: float) -> str:
        exact = Decimal(general(number))
        power = exact.adjusted() // whole_places * whole_places
        if round(exact.scaleb(-power), decimals) >= 10**whole_places:
            power += whole_places
        sign = "-" if power < 0 else letter[1].strip("-")
        return write_mantissa(float(exact.scaleb(-power))) + letter[0] + sign + write_exponent(abs(power))

    return write


def _fraction(number: float, denominator: str, has_whole_part: bool) -> str:
    if denominator[0] in _DIGITS:
        top, bottom = Fraction(number).limit_denominator(10 ** len(denominator) - 1).as_integer_ratio()
    else:
        top, bottom = round(number * int(denominator)), int(denominator)
    whole, top = divmod(top, bottom) if has_whole_part else (0, top)
    return f"{whole or ''} {top}/{bottom}".strip() if top else str(whole)


def _literal(token: str) -> str:
    """The text that a literal token shows. Padding becomes a space, and colours and conditions show nothing."""
    if len(token) == 1:
        return token
    if token[0] == "[":
        return token[2:-1].partition("-")[0] if token[1] == "$" else ""
    return {'"': token[1:-1], "\\": token[1:], "_": " ", "*": ""}.get(token[0], token)
