"""Typed lists of chips or money, in which a comma may part two amounts, group thousands or start the cents."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

from oddsdb.core.errors import OddsError
from oddsdb.intake.values.numbers import PARTS_OF_A_UNIT, plain_text
from oddsdb.intake.values.typed import Number, parse_number, shown
from oddsdb.runtime.progress import note

SMALLEST, LARGEST = 1e-9, 1e15

# 12,500 or 1.250.000,50 or 1'500.5.
_GROUPED = re.compile(r"[1-9]\d{0,2}[,._' ]\d{3}(?!\d)")
# A no-break space, thin space or curly apostrophe before three digits, as spreadsheets group thousands.
_TYPESET_THOUSANDS_MARK = re.compile(r"(?<=\d)[\u00a0\u2009\u202f\u2019](?=\d{3}(?!\d))")
# 1.500 is one and a half, or fifteen hundred.
_DECIMAL_OR_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
# The 000 that is left when 150,000 is parted at its comma.
_LEADING_ZERO = re.compile(r"0\d")
# 45,5 or 45,50.
_DECIMAL_COMMA = re.compile(r"\d+,\d{1,2}")
# The most deliberate first. A bare comma is the last resort.
_SEPARATORS = (r";", r"\n", r",\s", r"\s+")


def _split(text: str, what: str) -> list[str]:
    """Parts the list at its most deliberate separator, and drops currency signs."""
    text = _TYPESET_THOUSANDS_MARK.sub("'", text)
    text = "\n".join(map(plain_text, text.strip().splitlines()))
    signs = {c for c in text if unicodedata.category(c) == "Sc"} - set(PARTS_OF_A_UNIT)
    if len(signs) > 1:
        raise OddsError(f"The {what}s mix {' and '.join(sorted(signs))}. Give them in one currency.")
    for sign in signs:
        text = text.replace(f",{sign}", f", {sign}").replace(f"{sign},", f"{sign}, ")
        before_amount, after_amount = rf"(?<![^\s;]){re.escape(sign)} ?", rf" ?{re.escape(sign)}(?![^\s,;])"
        text = re.sub(f"{before_amount}|{after_amount}", "", text)
    separator = next((s for s in _SEPARATORS if re.search(s, text)), ",")
    return [item.strip() for item in re.split(separator, text.rstrip(",;"))] if text else []


def _amount(item: Number, what: str, decimal_comma: bool) -> float:
    text = item if isinstance(item, str) else ""
    if _DECIMAL_OR_THOUSANDS.fullmatch(text):
        # In a list, one amount that is read a thousand times too small would hide among the others.
        raise OddsError(
            f"The {what} {text!r} is ambiguous. Write {text.replace('.', '')}, or {text}0 for a decimal."
        )
    if _LEADING_ZERO.match(text):
        raise OddsError(
            f"The {what} {shown(text)} looks like part of a larger number. "
            "Leave out thousands separators, or part the amounts with semicolons: '150,000;98,750'."
        )
    amount = None
    # Where commas may part the amounts, 45,5 could be two of them.
    if "%" not in text and (decimal_comma or not _DECIMAL_COMMA.fullmatch(text)):
        with suppress(OddsError, ArithmeticError):
            amount = parse_number(item if isinstance(item, str | Fraction) else Decimal(str(item)), what)
    if amount is None or amount < 0:
        raise OddsError(
            f"The {what} {shown(item)} is not an amount of 0 or more. Write the list like 1500,980,45.50."
        )
    if amount and not Fraction(str(SMALLEST)) <= amount <= LARGEST:
        raise OddsError(f"The {what} {shown(item)} is outside {SMALLEST:g} to {LARGEST:g}. Use another unit.")
    return float(amount)


def _may_be_thousands(before: str, after: str) -> bool:
    """Whether two neighbours in a list could be one number, as 12 and 500 could be 12,500."""
    return (before + after).isdigit() and len(before) <= 3 and len(after) == 3


def _reads_as_grouped(texts: Sequence[str]) -> bool:
    """Whether the whole list could be several amounts with thousands separators, or one of ten digits or more.

    Amounts that all have three digits are too common to question, and so is a short list such as 50,100,200.

    >>> [_reads_as_grouped(typed.split(",")) for typed in ("12,500,8,750", "1,250,500,750")]
    [True, True]
    >>> [_reads_as_grouped(typed.split(",")) for typed in ("500,300,200,100", "50,100,200", "12,500,8")]
    [False, False, False]
    """
    # An item of one or two digits can only start an amount, so thousands must follow it.
    starts = [n for n, text in enumerate(texts) if n == 0 or len(text) < 3]
    return (
        len(texts) >= 4
        and all(text.isdigit() and len(text) <= 3 for text in texts)
        and any(len(text) < 3 for text in texts)
        and all(end - start > 1 for start, end in pairwise([*starts, len(texts)]))
    )


def parse_amounts(typed: str | Iterable[Number], what: str, limit: int) -> list[float]:
    """Amounts of 0 or more, in order. Text with a second reading is refused, or its reading is noted."""
    if not isinstance(typed, Iterable):
        raise OddsError(f"The {what}s must be a list, such as [1500, 980].")
    items: list[Number] = [*(_split(typed, what) if isinstance(typed, str) else typed)]
    if not 1 <= len(items) <= limit:
        raise OddsError(f"There are {len(items):,} {what}s. Give from 1 to {limit:,}.")
    is_certain = not isinstance(typed, str) or ";" in typed
    amounts = [_amount(item, what, decimal_comma=is_certain) for item in items]

    texts = [item for item in items if isinstance(item, str)]
    unclear = [] if is_certain else texts
    if _reads_as_grouped(unclear):
        example = ";".join(texts[:8]) + ";..." * (len(texts) > 8)
        raise OddsError(
            f"The {what}s {shown(typed)} are ambiguous. Leave out thousands separators, "
            f"or write '{example}' if these are {len(texts)} {what}s."
        )
    if any(_may_be_thousands(*pair) for pair in pairwise(unclear)) or any(map(_GROUPED.match, texts)):
        listed = "; ".join(f"{amount:.15g}" for amount in amounts[:10]) + "; ..." * (len(amounts) > 10)
        note(f"Read the {what}s as {listed}.")
    return amounts
