"""Reads dates as programs and people write them. One that could mean two days, such as 3/4/2021, is not read."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, date, datetime
from email.utils import parsedate_to_datetime

DAY_SECONDS = 86400

_MAX_CHARS = 100
_UNIT_SECONDS = {
    "second": 1, "minute": 60, "min": 60, "hour": 3600, "day": DAY_SECONDS, "week": 7 * DAY_SECONDS,
    "month": 30 * DAY_SECONDS, "year": 365 * DAY_SECONDS, "秒": 1, "分钟": 60, "小时": 3600, "天": DAY_SECONDS,
    "周": 7 * DAY_SECONDS, "个月": 30 * DAY_SECONDS, "年": 365 * DAY_SECONDS,
}  # fmt: skip
_AGE = re.compile(rf"(\d{{1,3}}) ?({'|'.join(_UNIT_SECONDS)})(?:s? ago|前)")
# English, German, Dutch, French, Spanish, Portuguese, Italian, Polish and Russian. A name may be cut short.
_MONTH_NAMES = (
    "january januar jänner januari janvier enero janeiro gennaio stycznia января",
    "february februar februari février febrero fevereiro febbraio lutego февраля",
    "march märz mrz maart mrt mars marzo março marca марта",
    "april avril abril aprile kwietnia апреля",
    "may mai mei mayo maio maggio maja мая",
    "june juni juin junio junho giugno czerwca июня",
    "july juli juillet julio julho luglio lipca июля",
    "august augustus augusti août agosto sierpnia августа",
    "september septembre septiembre setembro settembre września сентября",
    "october oktober octobre octubre outubro ottobre października октября",
    "november novembre noviembre novembro listopada ноября",
    "december dezember décembre diciembre dezembro dicembre grudnia декабря",
)
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\.\d+)?|(\d{10})\d{3}")
_RFC_822 = re.compile(r"(?:[a-z]+,? )?\d\d?[ -][a-z]{3,}[ -]\d{2,4} \d\d?:\d\d(?!.*[ap]m\b)", re.IGNORECASE)
_YEAR = r"(?P<year>(?:1[6-9]|20)\d\d)(?!\d)"
_DAY = r"(?<![\d:])(?P<day>\d\d?)(?:st|nd|rd|th|er|o)?"
_NAME = r"(?<![^\W\d])(?P<month>[^\W\d_]{3,})\.?"
_WRITTEN_DAYS = tuple(
    map(
        re.compile,
        (
            rf"(?<!\d){_YEAR} ?[-/.年년] ?(?P<month>\d\d?) ?[-/.月월] ?(?P<day>\d\d?)(?!\d)",
            rf"{_YEAR}[-/ ]{_NAME}[-/ ]{_DAY}(?![\d:])",
            rf"{_DAY}\.?[-/ ]?(?:of |de )?{_NAME},?[-/ ]?(?:de )?{_YEAR}",
            rf"{_NAME} {_DAY}(?:, ?| )(?:\d\d:\d\d:\d\d (?:[a-z]+ |[-+]\d{{4}} )?)?{_YEAR}",
            rf"(?<![\d.])(?P<day>\d\d?)(?P<mark>[-/.]) ?(?P<month>\d\d?)(?P=mark) ?{_YEAR}",
        ),
    )
)


def read_date(value: object) -> date | None:
    """Reads Unix time, ISO 8601, RFC 822 or a day in a short text. It is a `datetime` if the time is known too."""
    if isinstance(value, bool) or not isinstance(value, str | int | float) or not value:
        return None
    with suppress(ValueError, OverflowError, OSError):
        if not isinstance(value, str):
            return datetime.fromtimestamp(value, UTC)
        text = " ".join(unicodedata.normalize("NFKC", value.lstrip()[:_MAX_CHARS]).split())
        if unix := _UNIX_TIME.fullmatch(text):
            return datetime.fromtimestamp(int(unix[1] or unix[2]), UTC)
        return _standard_date(text) or _written_day(text.lower())
    return None


def iso_day(value: object) -> str | None:
    """`2021-03-03`: the day as it was written, whatever the zone."""
    found = read_date(value)
    return found.isoformat()[:10] if found else None


def iso_as_written(value: object) -> str | None:
    """ISO 8601, with a time and a zone only if the value has them."""
    found = read_date(value)
    return found.isoformat(timespec="seconds") if isinstance(found, datetime) else iso_day(value)


def iso_moment(value: object) -> str | None:
    """ISO 8601 with a time and a zone, which are midnight and UTC unless the value has others."""
    found = read_date(value)
    if found is None:
        return None
    moment = found if isinstance(found, datetime) else datetime(found.year, found.month, found.day, tzinfo=UTC)
    return moment.replace(tzinfo=moment.tzinfo or UTC, microsecond=0).isoformat()


def displayed_date(label: object, now: float) -> str | None:
    """As `iso_moment`, but also reads an age in English or Chinese: `2 weeks ago` or `3天前`.

    An age is only as exact as its unit, so one of a day or more gives the start of a day.
    """
    age = _AGE.fullmatch(label[:_MAX_CHARS].strip(" -\xa0").lower()) if isinstance(label, str) else None
    if not age:
        return iso_moment(label)
    unit = _UNIT_SECONDS[age[2]]
    moment = now - int(age[1]) * unit
    return iso_moment(moment // DAY_SECONDS * DAY_SECONDS if unit >= DAY_SECONDS else moment)


def _standard_date(text: str) -> date | None:
    parsers = (parsedate_to_datetime,) if _RFC_822.match(text) else (date.fromisoformat, datetime.fromisoformat)
    for parse in parsers:
        with suppress(ValueError):
            found = parse(text)
            # Programs write the year 1 for a date that was never set.
            return found if found.year > 1 else None
    return None


def _written_day(text: str) -> date | None:
    """None if the text names several days, as in "Posted on 3 May 2021, updated on 9 June 2022"."""
    days = {day for pattern in _WRITTEN_DAYS for found in pattern.finditer(text) for day in _readings(found)}
    return days.pop() if len(days) == 1 else None


def _readings(found: re.Match[str]) -> list[date]:
    day, name = int(found["day"]), found["month"]
    months = [int(name)] if name.isdecimal() else _months_named(name)
    orders = [(month, day) for month in months]
    # Nobody puts the month first between dots.
    if found.groupdict().get("mark") in ("-", "/"):
        orders.append((day, months[0]))
    readings = []
    for month, day in orders:
        with suppress(ValueError):
            readings.append(date(int(found["year"]), month, day))
    return readings


def _months_named(start: str) -> list[int]:
    return [number for number, names in enumerate(_MONTH_NAMES, 1) if f" {start}" in f" {names}"]
