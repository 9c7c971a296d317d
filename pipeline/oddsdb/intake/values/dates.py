"""The day of a time stamp, as written: no time zone is converted.

DuckDB cuts the time of day off, which leaves few distinct texts, and those are read here. `03/04/2026` has two
readings, and `03/04/26` three. The rest of its column decides, or else the user.
"""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import date, timedelta
from typing import Literal

from oddsdb.core.errors import OddsError
from oddsdb.intake.values.numbers import TYPED, plain_text
from oddsdb.intake.values.typed import one_of

Order = Literal["day-first", "month-first", "year-first"]

ORDERS: tuple[Order, ...] = ("day-first", "month-first", "year-first")
PERIODS = ("day", "week", "month", "quarter", "year")

# How their names start, in English and German.
_MONTHS = "j[aä]n feb m[aä]r|mrz apr ma[iy] jun jul aug sep o[ck]t nov de[cz]".split()  # noqa: SIM905
_CLOCK = (
    r"(?i)T?\d{1,2}:\d\d(:\d\d([.,]\d+)?)?[\s\pZ]*([ap]\.?m\.?|uhr)?\s*(z\b|utc|gmt)?\s*([+-]\d\d(:?\d\d)?)?"
)
_WEEKDAY_OR_ZONE = re.compile(r"^[a-z]+\.?,? (?=[\d./-]{6,}\b)|(?<=\d) [a-z]{1,5}$")
_SPREADSHEET_EPOCH = date(1899, 12, 30)


def day_sql(text: str) -> str:
    """SQL for the text that `read_day` takes. Unix times, in seconds to nanoseconds, become dates in UTC."""
    bare = f"trim({text}, ' {TYPED}')"
    return rf"""case
        when {text} like '____-__-__%' then left({text}, 10)
        when regexp_full_match({bare}, '\d{{10}}(\d{{3}}){{0,3}}([.,]\d*)?')
            then (date '1970-01-01' + (left({bare}, 10)::bigint // 86400)::integer)::varchar
        when regexp_full_match({bare}, '\d{{8}}T?\d{{6}}Z?') then left({bare}, 8)
        when regexp_full_match({bare}, '\d{{5}}[.,]\d*') then left({bare}, 5)
        else regexp_replace({bare}, '{_CLOCK}', ' ') end"""


def _year(digits: str) -> int:
    return 2000 + int(digits) if len(digits) == 2 else int(digits)


def _candidates(text: str) -> dict[Order, tuple[int, int, int]]:
    """Year, month and day under each order. With dots, the day comes before the month."""
    if match := re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)|(\d{4})(\d\d)(\d\d)", text):
        year, month, day = map(int, filter(None, match.groups()))
        return dict.fromkeys(ORDERS, (year, month, day))
    found: dict[Order, tuple[int, int, int]] = {}
    if match := re.fullmatch(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d?)\.?", text):
        year, first, second = _year(match[4]), int(match[1]), int(match[3])
        if len(match[4]) > 1:
            other = (year, second, first) if match[2] == "." and second <= 12 else (year, first, second)
            found = {"day-first": (year, second, first), "month-first": other}
        if len(match[1]) == 2 and len(match[4]) < 4:
            found["year-first"] = (_year(match[1]), second, int(match[4]))
        return found
    if re.fullmatch(r"[2-6]\d{4}", text):
        serial = _SPREADSHEET_EPOCH + timedelta(int(text))
        return dict.fromkeys(ORDERS, (serial.year, serial.month, serial.day))
    months = [n for n, name in enumerate(_MONTHS, 1) if re.search(rf"(?<![a-z])({name})", text)]
    numbers = sorted(re.findall(r"\d+", text), key=lambda digits: len(digits) == 4)
    if len(months) == 1 and len(numbers) == 2 and len(numbers[1]) in (2, 4):
        found = dict.fromkeys(ORDERS, (_year(numbers[1]), months[0], int(numbers[0][:3])))
        if re.fullmatch(r"\d\d\W*[^\W\d]+\W*\d\d", text):
            found["year-first"] = (_year(numbers[0]), months[0], int(numbers[1]))
    return found


def readings(text: str) -> dict[Order, date]:
    """
    >>> [str(day) for text in ("03/04/2026", "26-01-05") for day in readings(text).values()]
    ['2026-04-03', '2026-03-04', '2005-01-26', '2026-01-05']
    """
    bare = _WEEKDAY_OR_ZONE.sub("", plain_text(text[:80]).strip(' ,="'))
    found = {}
    for order, parts in _candidates(bare.strip(" ,")).items():
        with suppress(ValueError):
            found[order] = date(*parts)
    return found


def _has_usual_year(texts: dict[str, dict[Order, date]]) -> bool:
    """`31.03.26` and `31-Mar-26` end in the year by custom, unless a year in front gives a closer or later log."""
    both = {text: found for text, found in texts.items() if {"day-first", "year-first"} <= set(found)}
    if not both or not all(re.search(r"\d\. ?\d+\.|\d\W*[^\W\d]{3,}\W*\d", text) for text in both):
        return False
    usual, other = ([found[order] for found in both.values()] for order in ("day-first", "year-first"))
    usual_span, other_span = max(usual) - min(usual), max(other) - min(other)
    return usual_span < other_span if usual_span != other_span else max(usual) >= max(other)


def orders_possible(texts: Iterable[str]) -> set[Order]:
    """The orders that all dates of a column can be read in. Where there is none, each date stands alone."""
    dates = {text: found for text in texts if (found := readings(text))}
    orders = set(ORDERS).intersection(*dates.values()) or set(ORDERS)
    return orders - {"year-first"} if len(orders) > 1 and _has_usual_year(dates) else orders


def read_day(text: str, order: Order | None, possible: Collection[Order] = ORDERS) -> date:
    """`order` is the user's word, and `possible` what the rest of the column allows."""
    found, shown = readings(text), text.strip()[:60]
    if not found:
        raise OddsError(
            f"{shown!r} has no date. Write it like 2026-03-31 14:05." if shown else "The time is empty."
        )
    if order and order not in found:
        raise OddsError(f"{shown!r} is no date with --date-order {order}. Correct the cell or the option.")
    if order:
        return found[order]
    days: dict[date, Order] = {}
    for way in [way for way in found if way in possible] or found:
        days.setdefault(found[way], way)
    if len(days) > 1:
        raise OddsError(
            f"{shown!r} could be {' or '.join(map(str, days))}. "
            f"Say which with {' or '.join(f'--date-order {way}' for way in days.values())}."
        )
    return next(iter(days))


def period_of(day: date, period: str) -> str:
    """
    >>> [period_of(date(2027, 1, 1), period) for period in PERIODS]
    ['2027-01-01', '2026-W53', '2027-01', '2027-Q1', '2027']
    """
    year, week, _ = day.isocalendar()
    return {
        "day": day.isoformat(),
        "week": f"{year}-W{week:02}",
        "month": day.isoformat()[:7],
        "quarter": f"{day.year}-Q{(day.month + 2) // 3}",
        "year": str(day.year),
    }[period]


def parse_order(value: object) -> Order | None:
    """The value of `--date-order`."""
    refusal = f"The date order {str(value)[:20]!r} must be day-first, month-first or year-first."
    return None if value is None else one_of(value, {way.replace("-", " "): way for way in ORDERS}, refusal)
