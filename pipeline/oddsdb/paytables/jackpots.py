"""Prizes that are a share of a progressive jackpot, and the stake at which its meter is priced."""

import re
from fractions import Fraction

from oddsdb.core.errors import OddsError
from oddsdb.core.jackpots import meter_in_stakes
from oddsdb.intake.tables.number_columns import ReadNumber
from oddsdb.intake.values.numbers import Cell, plain_text
from oddsdb.paytables.cells import ratio
from oddsdb.paytables.options import Options

_JACKPOT = r"(?:the )?(?:(?:progressive )?jackpots?|progressive)\*?"
# A bare number is no share: "5000 jackpot" and "1 jackpot" could be amounts.
_SHARE = r"(?P<share>[\d.,]+ ?%|\d+/\d+|0[.,]\d+)"
_SPELLINGS = (
    re.compile(rf"(?:{_SHARE} ?(?:(?:of|des|vom|[x×*]) ?)?)?{_JACKPOT}"),
    re.compile(rf"{_JACKPOT} ?[(x×*]? ?{_SHARE}\)?"),
)


def jackpot_share(cell: Cell, read: ReadNumber) -> Fraction | None:
    """None for a cell that does not speak of a jackpot."""
    if not isinstance(cell, str) or not mentions_jackpot(cell):
        return None
    found = next(filter(None, (spelling.fullmatch(plain_text(cell)) for spelling in _SPELLINGS)), None)
    if not found:
        raise OddsError(
            f"{cell[:60]!r} is no share of a jackpot. Write 'jackpot' or '10% of jackpot', or a number for a fixed "
            "prize. A table has one meter, so give any other jackpot as a number."
        )
    share = ratio(found["share"], read) if found["share"] else Fraction(1)
    if not 0 < share <= 1:
        raise OddsError(f"The share in {cell[:60]!r} must be above 0 and at most 100%.")
    return share


def mentions_jackpot(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(re.search("jackpot|progressive", cell, re.IGNORECASE))


def jackpot_stake(options: Options, prizes_for: Fraction) -> Fraction:
    """The stake that is played, or else the one that the table's other prizes are for."""
    return next(iter(options.played.stakes), None) or options.stake or options.prizes_for or prizes_for


def meter_of(options: Options, prizes_for: Fraction) -> Fraction:
    """In stakes."""
    return meter_in_stakes(options.jackpot or Fraction(0), jackpot_stake(options, prizes_for))


def no_jackpot_in(file: object) -> str:
    return (
        f"{file} has no prize that depends on --jackpot. Write 'jackpot' or '10% of jackpot' in place of a "
        "payout, or leave the option out."
    )
