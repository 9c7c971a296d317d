"""Which multipliers can explain a payout that was rounded to the currency's decimals, and capped."""

from dataclasses import dataclass
from fractions import Fraction
from math import floor

from oddsdb.auditing.log.rounds import Log
from oddsdb.auditing.payouts.bounding_sums import NOISE
from oddsdb.auditing.payouts.caps import NO_CAPS, Caps
from oddsdb.auditing.payouts.limits import Rounding

MAX_DECIMALS = 12
USUAL_DECIMALS = range(2, 9)
# As a share of the smallest coin. It keeps a payout that is one whole coin short from passing as rounded down.
_HAIR = 1e-7


@dataclass(frozen=True)
class Coin:
    """The currency's smallest unit, how payouts are rounded to it, and where they are capped."""

    decimals: int
    rounding: Rounding
    caps: Caps = NO_CAPS

    def lowest_sql(self) -> str:
        """The least multiplier that gives a row's payout."""
        above = _HAIR if self.rounding == "down" else 0.5 + _HAIR
        return f"(payout - {above / 10**self.decimals:.17e}) / stake"

    def highest_sql(self) -> str:
        """The greatest one. Every larger multiplier gives a payout at the cap, and none a payout above it."""
        below = 0.5 + _HAIR if self.rounding == "nearest" else 1 - _HAIR
        highest = f"(payout + {below / 10**self.decimals:.17e}) / stake"
        if not self.caps:
            return highest
        return f"""case
            when {self.is_above_cap_sql()} then '-infinity'::double
            when {self.caps.multiplier_sql()} * {1 - NOISE:.17e} <= {highest} then 'infinity'::double
            else {highest} end"""

    def is_above_cap_sql(self) -> str:
        return f"{self.caps.multiplier_sql()} * {1 + NOISE:.17e} < {self.lowest_sql()}"

    def paid(self, stake: float, multiplier: Fraction) -> float:
        """Where the rounding is unknown, the payout before it.

        >>> [Coin(2, way).paid(0.1, Fraction("1.98")) for way in ("down", "nearest", "unknown")]
        [0.19, 0.2, 0.198]
        """
        staked, scale = Fraction(f"{stake:.15g}"), 10**self.decimals
        due, cap = staked * multiplier, self.caps.house.cap(staked)
        if self.rounding != "unknown":
            due = Fraction(floor(due * scale + Fraction(self.rounding == "nearest", 2)), scale)
        return float(f"{float(due if cap is None else min(due, cap)):.15g}")


def fits_sql(amount: str, decimals: int) -> str:
    """Whether an amount has no more than these decimals."""
    return f"abs({amount} - round({amount}, {decimals})) <= 1e-13 * abs({amount})"


def decimals_shown(log: Log) -> int:
    """The fewest usual decimals that hold 99% of the first rounds, so that one stray digit changes nothing."""

    def are_enough(decimals: int) -> bool:
        fits = f"{fits_sql('stake', decimals)} and {fits_sql('payout', decimals)}"
        ((share,),) = log.sample(
            lambda rounds: f"select avg(({fits})::integer) from {rounds} where payout <> 0"
        )
        return bool(share is None or share >= 0.99)

    return next(filter(are_enough, USUAL_DECIMALS), USUAL_DECIMALS[-1])
