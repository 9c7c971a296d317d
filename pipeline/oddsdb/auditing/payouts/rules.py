"""How a house turns a multiplier into a payout: it rounds to the currency's smallest coin, and then caps.

These are the rules of `core.terms` for many stakes at once, as arrays and as SQL, and for a rounding that is unknown.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import numpy as np

from oddsdb.core.arrays import Doubles
from oddsdb.core.digits import significant
from oddsdb.core.sqltext import literal
from oddsdb.core.terms import House

Rounding = Literal["down", "nearest", "unknown"]

# The most coins that rounding can cut from a payout, and the most that it can add.
ROUNDING_ERRORS: dict[Rounding, tuple[float, float]] = {
    "down": (1, 0),
    "nearest": (0.5, 0.5),
    "unknown": (1, 0.5),
}
USUAL_DECIMALS = range(2, 9)
# A product or quotient of doubles may miss its true value by this share.
NOISE = 2e-15
# As a share of a coin. It keeps a payout that is one whole coin short from passing as rounded down.
_HAIR = 1e-7


def as_logged(amount: float) -> Fraction:
    """The decimal that a double was read from."""
    return Fraction(f"{amount:.15g}")


def decimals_shown(amounts: Doubles, noise: float) -> int:
    """The fewest usual decimals that fit 99% of the rows of amounts, so that one stray digit changes nothing.

    >>> decimals_shown(np.array([[1.5, 0.125], [2, 0.1 + 0.2]]), noise=1e-13)
    3
    """

    def are_enough(decimals: int) -> bool:
        misfits = (abs(amounts - amounts.round(decimals)) > noise * abs(amounts)).any(axis=1)
        return bool(misfits.sum() <= 0.01 * len(amounts))

    return next(filter(are_enough, USUAL_DECIMALS), USUAL_DECIMALS[-1])


@dataclass(frozen=True)
class Caps:
    """The caps of a house. False if it has none."""

    house: House

    def __bool__(self) -> bool:
        return self.house.has_cap

    def _lines(self) -> list[tuple[float, float]]:
        """Each cap as so many stakes plus so much money."""
        house = self.house
        lines = ((1, house.max_profit), (0, house.max_payout), (house.max_multiplier, 0))
        return [
            (float(times), float(plus)) for times, plus in lines if times is not None and plus is not None
        ]

    def at(self, stakes: Doubles) -> Doubles:
        """The most that each stake is paid."""
        most = np.full(len(stakes), np.inf)
        for times, plus in self._lines():
            most = np.minimum(most, times * stakes + plus)
        return most

    def multiplier_at(self, stake: float) -> float:
        return min((times + plus / stake for times, plus in self._lines()), default=np.inf)

    def multiplier_sql(self) -> str:
        """The most that a row is paid, in stakes."""
        lines = [f"{times:.17e} + {plus:.17e} / stake" for times, plus in self._lines()]
        return f"least({', '.join(lines)})" if lines else "'infinity'::double"


NO_CAPS = Caps(House())


@dataclass(frozen=True)
class PayoutRules:
    decimals: int
    rounding: Rounding
    caps: Caps = NO_CAPS

    @property
    def coin(self) -> float:
        return 10.0**-self.decimals

    def paid(self, stake: float, multiplier: Fraction) -> float:
        """Where the rounding is unknown, the payout before it.

        >>> [PayoutRules(2, way).paid(0.1, Fraction("1.98")) for way in ("down", "nearest", "unknown")]
        [0.19, 0.2, 0.198]
        """
        staked = as_logged(stake)
        due, cap = staked * multiplier, self.caps.house.cap(staked)
        if self.rounding != "unknown":
            due = House(decimals=self.decimals, rounding=self.rounding).rounded(due)
        return significant(due if cap is None else min(due, cap), 15)

    def paid_between(self, stakes: Doubles, multipliers: Doubles) -> tuple[Doubles, Doubles]:
        """The least and the most that is paid. A cap between two coins may be paid as either."""
        least, most = self._rounded(stakes * multipliers, self.rounding)
        if not self.caps:
            return least, most
        cap = self.caps.at(stakes)
        below, above = self._rounded(cap, "down")[0], -self._rounded(-cap, "down")[0]
        return np.minimum(least, below), np.minimum(most, above)

    def _rounded(self, amounts: Doubles, rounding: Rounding) -> tuple[Doubles, Doubles]:
        """The least and the most. A tie may go either way, and a debt be cut towards zero."""
        coins = amounts * 10.0**self.decimals
        # 1.13 * 100 is 112.99999999999999 in doubles, and must not be cut to 112.
        noise = np.abs(coins) * NOISE
        least = np.ceil(coins - 0.5 - noise) if rounding == "nearest" else np.floor(coins + noise)
        most = np.trunc(coins + np.copysign(noise, coins))
        if rounding != "down":
            nearest = np.floor(coins + 0.5 + noise)
            most = nearest if rounding == "nearest" else np.maximum(most, nearest)
        return least / 10.0**self.decimals, most / 10.0**self.decimals

    def lowest_sql(self) -> str:
        """The least multiplier that gives a row's payout."""
        _, added = ROUNDING_ERRORS[self.rounding]
        return f"(payout - {(added + _HAIR) * self.coin:.17e}) / stake"

    def highest_sql(self) -> str:
        """The greatest one. Every larger multiplier gives a payout at the cap, and none a payout above it."""
        cut = 0.5 + _HAIR if self.rounding == "nearest" else 1 - _HAIR
        highest = f"(payout + {cut * self.coin:.17e}) / stake"
        if not self.caps:
            return highest
        return f"""case
            when {self.is_above_cap_sql()} then '-infinity'::double
            when {self.caps.multiplier_sql()} * {1 - NOISE:.17e} <= {highest} then 'infinity'::double
            else {highest} end"""

    def is_above_cap_sql(self) -> str:
        return f"{self.caps.multiplier_sql()} * {1 + NOISE:.17e} < {self.lowest_sql()}"

    def __str__(self) -> str:
        ways = {"down": "down", "nearest": "to the nearest", "unknown": "down or to the nearest"}
        caps = self.caps.house if self.caps else "no cap"
        return f"payouts rounded {ways[self.rounding]} at {self.decimals} decimals, {caps}"


@dataclass(frozen=True)
class RulesByName:
    """The rules of each `name` that a relation of rounds can have."""

    rules: Mapping[str, PayoutRules]

    @property
    def has_caps(self) -> bool:
        return any(rules.caps for rules in self.rules.values())

    def sql(self, under: Callable[[PayoutRules], str]) -> str:
        """SQL for a value under each row's own rules."""
        names = defaultdict(list)
        for name, rules in self.rules.items():
            names[under(rules)].append(literal(name))
        usual, *others = names
        cases = " ".join(f"when name in ({', '.join(names[value])}) then {value}" for value in others)
        return f"case {cases} else {usual} end" if others else usual

    def with_range_sql(self, rounds: str) -> str:
        """Adds the `lowest` and the `highest` multiplier to a relation that has `name`, `stake` and `payout`."""
        lowest, highest = self.sql(PayoutRules.lowest_sql), self.sql(PayoutRules.highest_sql)
        return f"(select *, {lowest} as lowest, {highest} as highest from {rounds})"
