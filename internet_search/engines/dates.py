"""Reads the many ways in which engines write dates and durations."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

_HOUR, _DAY = 3600, 86400
_UNIT_SECONDS = {
    "second": 1, "minute": 60, "min": 60, "hour": _HOUR, "day": _DAY, "week": 7 * _DAY, "month": 30 * _DAY,
    "year": 365 * _DAY, "秒": 1, "分钟": 60, "小时": _HOUR, "天": _DAY, "周": 7 * _DAY, "个月": 30 * _DAY,
    "年": 365 * _DAY,
}  # fmt: skip
_AGE = re.compile(rf"(\d{{1,3}}) ?({'|'.join(_UNIT_SECONDS)})(?:s? ago|前)")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_ENGLISH_DATE = re.compile(rf"({'|'.join(_MONTHS)})[a-z]*\.? (\d{{1,2}}), (\d{{4}})")
_CHINESE_DATE = re.compile(r"(\d{4})年(\d{1,2})月(\d{1,2})日")


def iso_date(value: object) -> str | None:
    """Reads Unix seconds, ISO 8601 or RFC 822. A time without a zone is taken as UTC."""
    try:
        if not value or isinstance(value, bool) or not isinstance(value, str | int | float):
            return None
        if not isinstance(value, str) or re.fullmatch(r"\d{9,10}", value):
            date = datetime.fromtimestamp(float(value), UTC)
        else:
            date = datetime.fromisoformat(value) if value[:4].isdigit() else parsedate_to_datetime(value)
    except (ValueError, OverflowError, OSError):
        return None
    return date.replace(tzinfo=date.tzinfo or UTC, microsecond=0).isoformat()


def displayed_date(label: object, now: float) -> str | None:
    """Reads a label meant for people, in English or Chinese: `Apr 29, 2024`, `2 weeks ago` or `3天前`.

    An age is only as exact as its unit, so one of a day or more gives the start of a day.
    """
    text = label[:100].strip(" -\xa0").lower() if isinstance(label, str) else ""
    if age := _AGE.fullmatch(text):
        moment = now - int(age[1]) * _UNIT_SECONDS[age[2]]
        return iso_date(moment // _DAY * _DAY if _UNIT_SECONDS[age[2]] >= _DAY else moment)
    if date := _ENGLISH_DATE.fullmatch(text):
        return iso_date(f"{date[3]}-{_MONTHS.index(date[1]) + 1:02}-{date[2]:0>2}")
    if date := _CHINESE_DATE.fullmatch(text):
        return iso_date(f"{date[1]}-{date[2]:0>2}-{date[3]:0>2}")
    return iso_date(label)


def duration_seconds(value: object) -> int | None:
    """Reads a number of seconds, `4:01` or `4:01:40`."""
    clock = re.fullmatch(r"([0-9]{1,6}(?::[0-9]{1,2}){0,2})(?:\.[0-9]+)?", str(value).strip())
    parts = reversed(clock[1].split(":")) if clock else ()
    return sum(int(part) * 60**place for place, part in enumerate(parts)) or None


def seconds_until(moment: object, now: float) -> float | None:
    """The time until a moment that `iso_date` reads, if it is within the next day."""
    date = iso_date(moment)
    seconds = datetime.fromisoformat(date).timestamp() - now if date else 0
    return seconds if 0 < seconds <= _DAY else None


def seconds_until_midnight(now: float) -> float:
    """Daily quotas reset at 00:00 UTC."""
    return _DAY - now % _DAY
