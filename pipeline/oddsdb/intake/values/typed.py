"""Single values as people type them in a settings file or on the command line."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from io import IOBase
from numbers import Real
from typing import Any, TypeVar

from oddsdb.core.errors import OddsError
from oddsdb.intake.values.numbers import MARKS, Cell, DivisionByZeroError, fraction_of, plain_text, readings
from oddsdb.runtime.progress import note

T = TypeVar("T")

Number = str | int | float | Decimal | Fraction

RTP_DECIMALS = 6
MAX_NONCE = 2**53
SWITCH = {"true": True, "yes": True, "false": False, "no": False}

# A typed number must lie within this many powers of ten of 1.
_MAX_EXPONENT = 300


class _NotANumberError(OddsError):
    pass


def shown(value: Any) -> str:
    """A user's value for an error message."""
    return repr(value[:60]) if isinstance(value, str) else str(value)[:60]


def without_x(multiple: Any) -> Any:
    """A multiple may have an x before or after it. What is no text stays as it is.

    >>> without_x(" 35x"), without_x("× 2.5"), without_x(2)
    ('35', '2.5', 2)
    """
    return multiple.strip().strip("xX× ") if isinstance(multiple, str) else multiple


def _one_reading(text: str, is_percent: bool, what: str, must_be_clear: bool) -> Decimal:
    """Of the two readings of 1.000 and 1,000, the one in which the point is the decimal mark."""
    found = readings(text)
    if len(set(found.values())) == 1:
        return next(iter(found.values()))
    if is_percent or re.search(r"\de", text.lower()):
        # Nobody groups the thousands of a percentage, or of a number with an exponent.
        return min(found.values(), key=abs)
    taken, other = (f"{found[mark].normalize():f}" for mark in MARKS)
    if must_be_clear:
        raise OddsError(f"The {what} {shown(text)} is ambiguous. Write {taken} or {other}.")
    note(f"The {what} {shown(text)} is read as {taken}. If you meant {other}, write that.")
    return found["."]


def parse_number(
    value: Any, what: str = "value", examples: str = "0.985, 98.5% or 197/200", must_be_clear: bool = False
) -> Fraction:
    """The exact number meant by `0.985`, `98,5 %`, `197/200`, `1,000` or `2k`.

    Text with two readings gets a note that says which was taken, or with `must_be_clear` a refusal.
    """
    if isinstance(value, Fraction):
        return value
    refusal = _NotANumberError(f"The {what} {shown(value)} is not a number. Write it like {examples}.")
    if isinstance(value, bool) or not isinstance(value, str | Real | Decimal):
        raise refusal

    def read(part: Cell) -> Fraction:
        if not isinstance(value, str):
            number = Decimal(str(value))
        elif readings(str(part)):
            number = _one_reading(str(part), "%" in plain_text(value), what, must_be_clear)
        else:
            raise refusal
        if not number.is_finite() or abs(number.adjusted()) > _MAX_EXPONENT:
            raise refusal
        return Fraction(number)

    try:
        return fraction_of(str(value).strip(), read)
    except DivisionByZeroError as error:
        raise refusal from error


def parse_positive(value: Any, what: str) -> Fraction:
    """An amount, such as a stake. A percentage is no amount."""
    number = parse_number(value, what, "10 or 2.5")
    if number <= 0 or "%" in str(value):
        raise OddsError(f"The {what} {shown(value)} must be an amount above 0.")
    return number


def parse_whole(value: Any, what: str, lowest: int, highest: int, must_be_clear: bool = False) -> int:
    number = None
    with suppress(_NotANumberError):
        number = parse_number(value, what, must_be_clear=must_be_clear)
    if number is None or number.denominator != 1 or not lowest <= number <= highest:
        raise OddsError(f"The {what} {shown(value)} must be a whole number from {lowest:,} to {highest:,}.")
    return int(number)


def one_of(value: Any, meanings: Mapping[str, T], refusal: str) -> T:
    """What a phrase means, in any letter case, and with dashes or underscores for its spaces.

    >>> one_of(" Line_Bet", {"line bet": 1, "total bet": 20}, "Say which bet.")
    1
    """
    if (phrase := re.sub(r"[\s_-]+", " ", str(value).strip().lower())) not in meanings:
        raise OddsError(refusal)
    return meanings[phrase]


def parse_switch(value: Any) -> bool:
    return one_of(value, SWITCH, f"{shown(value)} is neither true nor false.")


def parse_rtp(value: Any) -> Fraction:
    """A configured return in (0, 1]."""
    rtp = parse_number(value, "rtp")
    if not 0 < rtp <= 1:
        cure = "Write it like 0.99 or 99%."
        if 50 <= rtp <= 100 and "%" not in str(value):
            cure = f"For a percentage write {str(value).strip()}%."
        raise OddsError(f"The rtp {shown(value)} is outside (0, 1]. {cure}")
    if (rtp * 10**RTP_DECIMALS).denominator != 1:
        raise OddsError(f"The rtp {shown(value)} has more than {RTP_DECIMALS} decimals. Round it.")
    return rtp


def several(given: object) -> list[Any]:
    """The items of a list, an array or the like. Anything else is one item, a text or a frame too, and None is none.

    >>> several("ab"), several(iter("ab")), several(None)
    (['ab'], ['a', 'b'], [])
    """
    if given is None:
        return []
    is_one = isinstance(given, str | bytes | Mapping | IOBase) or hasattr(type(given), "columns")
    return list(given) if isinstance(given, Iterable) and not is_one else [given]


def list_of(parse: Callable[[Any], T], limit: int) -> Callable[[Any], tuple[T, ...]]:
    """A parser for one value or a list of them. The result is sorted and has no repeats."""

    def parse_list(value: Any) -> tuple[T, ...]:
        items = several(value)
        if not items:
            raise OddsError("The list is empty. Give at least one value.")
        parsed: set[Any] = set()
        for item in items:
            parsed.add(parse(item))
            if len(parsed) > limit:
                raise OddsError(f"The list has {len(items):,} values, and the limit is {limit}.")
        return tuple(sorted(parsed))

    return parse_list
