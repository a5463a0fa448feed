"""Formats a spreadsheet's serial day number as a date or time. Months and weekdays are named in English."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_MONTH_NAMES, _DAY_NAMES = _MONTHS.split(), _DAYS.split()
_SECONDS_IN = {"d": 86_400, "h": 3600, "m": 60, "s": 1}
_DATE_CODE = re.compile(r"y+|m+|d+|h+|s+|\[(?:h+|m+|s+)\]")
_HALF_DAY_CODES = ("am/pm", "a/p")
# Excel counts a 29 February 1900, which never was. The days before it are one day off from the rest.
_FIRST_DAY_AFTER_FALSE_LEAP_DAY = 61

_Part = Callable[[datetime, int], str]


def is_date_code(token: str) -> bool:
    return bool(_DATE_CODE.fullmatch(token.lower()))


def date_writer(tokens: list[str], literal: Callable[[str], str], *, from_1904: bool) -> Callable[[float], str]:
    codes = [token.lower() for token in tokens]
    decimals = min(codes.count("0"), 3)
    parts = [_part(codes, index, decimals) or _constant(literal(token)) for index, token in enumerate(tokens)]
    epoch = datetime(1904, 1, 1, tzinfo=UTC) if from_1904 else datetime(1899, 12, 30, tzinfo=UTC)

    def write(days: float) -> str:
        seconds = round(days * _SECONDS_IN["d"], decimals)
        moment = epoch + timedelta(days=not from_1904 and days < _FIRST_DAY_AFTER_FALSE_LEAP_DAY, seconds=seconds)
        return "".join([part(moment, int(seconds)) for part in parts])

    return write


def _constant(text: str) -> _Part:
    return lambda moment, seconds: text


def _part(codes: list[str], index: int, decimals: int) -> _Part | None:
    code = codes[index]
    if code == "0":
        place = codes[:index].count("0")
        return lambda moment, _: f"{moment.microsecond:06}"[:decimals][place : place + 1]
    if code in _HALF_DAY_CODES:
        return lambda moment, _: code.upper().split("/")[moment.hour >= 12]
    if not is_date_code(code):
        return None
    if code[0] == "[":
        return lambda _, seconds: str(seconds // _SECONDS_IN[code[1]]).zfill(len(code) - 2)
    if code[0] in "md" and len(code) > 2:
        letters = {3: 3, 5: 1}.get(len(code))
        return lambda moment, _: (_MONTH_NAMES[moment.month - 1] if code[0] == "m" else _DAY_NAMES[moment.weekday()])[
            :letters
        ]
    if code[0] == "y":
        return lambda moment, _: str(moment.year)[-2 if len(code) <= 2 else 0 :]
    if code[0] == "h" and any(half in codes for half in _HALF_DAY_CODES):
        return lambda moment, _: str(moment.hour % 12 or 12).zfill(len(code))
    field = {"d": "day", "h": "hour", "s": "second", "m": "minute" if _is_minute(codes, index) else "month"}[code[0]]
    return lambda moment, _: str(getattr(moment, field)).zfill(len(code))


def _is_minute(codes: list[str], index: int) -> bool:
    """The code `m` means minutes after hours or before seconds, and otherwise the month."""
    before = next(filter(is_date_code, reversed(codes[:index])), "")
    after = next(filter(is_date_code, codes[index + 1 :]), "")
    return "h" in before or "s" in after
