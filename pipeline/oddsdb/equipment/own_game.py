"""A game read from a user's file: a paytable, a keno paytable or a slot."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from oddsdb.core.bets import Bet

TOP_PRIZE, BEST_PAID_SPIN = "Top prize", "Best paid spin"
# The payouts at which a PAR sheet's bands start: 2, 5, 10, 20, 50 and so on.
BAND_STARTS = tuple(first * 10**power for power in range(19) for first in (2, 5, 10))

Row = Mapping[str, str | int | float | Fraction | None]


@dataclass(frozen=True)
class Detail:
    """A further table for the PAR sheet, such as a slot's symbol counts.

    Keys are in snake case. One that ends in `probability`, `return` or `share` holds an unscaled ratio.
    """

    title: str
    rows: Sequence[Row]
    # How a reader can recompute the rows.
    explanation: str = ""
    total: Row | None = None

    @property
    def columns(self) -> dict[str, list[str | int | float | Fraction | None]]:
        """The values under each key, with the total last."""
        rows = [*self.rows, self.total] if self.total else self.rows
        return {key: [row.get(key) for row in rows] for key in dict.fromkeys(k for row in rows for k in row)}


@dataclass(frozen=True)
class TopPrize:
    """`label` says what it is the largest of. `payout` includes the stake."""

    label: str
    payout: Fraction
    chance: Fraction


@dataclass(frozen=True)
class PayoutBand:
    """Rounds whose payouts lie between two neighbours of BAND_STARTS, with their average payout."""

    payout: Fraction
    chance: Fraction


class Banded(NamedTuple):
    """All of a bet's rounds. Payouts of `open_from` and more are known only as a whole."""

    bands: Sequence[PayoutBand]
    open_from: int = BAND_STARTS[-1]


@dataclass(frozen=True)
class Unlumped:
    """What a lumped list of outcomes cannot tell."""

    top_prize: TopPrize | None
    # Worked out only if a PAR sheet is asked for.
    banded: Callable[[], Banded] | None = None


@dataclass(frozen=True)
class OwnGame:
    title: str
    bets: tuple[Bet, ...]
    # What the reader should know about how the file was read, or about what is not exact. Whole sentences.
    notes: tuple[str, ...] = ()
    details: tuple[Detail, ...] = ()
    # By bet id, for each bet that is lumped.
    unlumped: Mapping[str, Unlumped] = field(default_factory=dict)
    # Further tables, which take too long to work out unless a PAR sheet is asked for.
    more_details: Callable[[], Sequence[Detail]] = tuple


def id_part(text: str) -> str:
    """A user's name as one segment of an id.

    >>> id_part("Glücksrad / High Risk"), id_part("x2.50"), id_part("?!")
    ('glücksrad_high_risk', 'x2.50', 'unnamed')
    """
    words = re.findall(r"[^\W_]+(?:(?<=\d)\.\d+)?", unicodedata.normalize("NFKC", text).lower())
    return "_".join(words)[:60].rstrip("_") or "unnamed"
