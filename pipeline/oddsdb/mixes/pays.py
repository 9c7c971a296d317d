"""What a bet pays at a stake: as the terms say, and at the least and the most that rounding allows."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache

import numpy as np

from oddsdb.auditing.payouts.rounding import USUAL_DECIMALS
from oddsdb.core.bets import Bet
from oddsdb.core.terms import House, Terms
from oddsdb.mixes.reader import MixRow
from oddsdb.mixes.win_columns import RESULTS
from oddsdb.pricing.paid_bets import as_paid
from oddsdb.risk.totals.summands import Doubles
from oddsdb.risk.walks.steps import Steps, grain
from oddsdb.runtime.threads import kept


@dataclass(frozen=True, eq=False)
class Pays:
    """The player's net results of a round, in stakes. Rows share one, and it is compared by identity, for speed."""

    steps: Steps

    @kept
    def nets(self) -> Doubles:
        return np.array(self.steps.nets, dtype=float)

    @kept
    def chances(self) -> Doubles:
        return np.array(self.steps.chances, dtype=float)

    @kept
    def mean(self) -> float:
        return float(self.steps.mean)

    @kept
    def variance(self) -> float:
        return float(self.steps.variance)

    @kept
    def grain(self) -> Fraction:
        return grain(self.steps.nets)


@dataclass(frozen=True, eq=False)
class Paid:
    """A bet at one stake. The figures take `pays`, and the verdicts `least` and `most`.

    A stake that is not flat only stands for others. How those were rounded is unknown, so its `least` and `most`
    are not rounded, and `Pool.rounding` allows for that.
    """

    stake: Fraction
    pays: Pays
    least: Pays
    most: Pays
    is_flat: bool
    is_exact: bool

    def favouring(self, sign: int) -> Pays:
        """What makes a high win of the house likeliest, or for a `sign` of -1 a low one."""
        return self.least if sign > 0 else self.most

    @kept
    def house_wins(self) -> Steps:
        """In money."""
        steps = self.pays.steps
        return Steps(tuple(-net * self.stake for net in reversed(steps.nets)), steps.chances[::-1])


def decimals_shown(rows: Iterable[MixRow], least_stake: Fraction) -> int:
    """The fewest usual decimals that hold 99% of the sums of money, so that one stray digit changes nothing."""
    names = ("stake", "turnover", *RESULTS)
    amounts = np.array([float(row.figures[name]) for row in rows for name in names if name in row.figures])

    def are_enough(decimals: int) -> bool:
        misfits = np.abs(amounts - amounts.round(decimals)) > 1e-11 * np.abs(amounts)
        return bool(least_stake * 10**decimals >= 1 and misfits.sum() <= 0.01 * len(amounts))

    return next(filter(are_enough, USUAL_DECIMALS), USUAL_DECIMALS[-1])


class HouseBet:
    """One bet at one house, priced once at each stake. `decimals` are taken where the house states none."""

    def __init__(self, bet: Bet, house: House, decimals: int) -> None:
        self.bet, self.house = bet, house
        self.decimals = decimals if house.decimals is None else house.decimals
        self._steps, self._pays = Steps.of(bet), cache(Pays)
        self.flat, self._capped, self._at = cache(self._flat), cache(self._with_cap), cache(self._priced)
        # A whole multiple of a stake needs no rounding.
        self.rounded_chance = float(sum(chance for net, chance in self._steps.pairs() if net.denominator > 1))

    def most_rounding(self, sign: int) -> float:
        """The most that rounding one payout adds to the house's win, or for a `sign` of -1 takes from it."""
        coins = {"down": (1, 0), "nearest": (0.5, 0.5), "unknown": (1, 0.5)}
        gained, lost = coins["unknown" if self.house.decimals is None else self.house.rounding]
        return (gained if sign > 0 else lost) * 10.0**-self.decimals

    def _with_cap(self, multiplier: Fraction | None) -> Pays:
        return self._pays(Steps.of(Terms(house=House(max_multiplier=multiplier)).paid(self.bet)))

    def unrounded(self, stake: Fraction | None) -> Pays:
        """Under the caps at this stake, or without one under the cap on the multiplier alone."""
        multiplier = self.house.max_multiplier
        if stake and (cap := self.house.cap(stake)) is not None:
            multiplier = max(cap / stake, Fraction(1))
        return self._capped(multiplier if multiplier and multiplier < 1 + self._steps.nets[-1] else None)

    def _priced(self, stake: Fraction) -> tuple[Pays, bool]:
        paid = Terms(stake, self.house).paid(self.bet)
        return self._pays(Steps.of(paid)), paid.method == "exact"

    def _nearest_stake(self, stake: Fraction) -> Fraction:
        """A mean need not be a whole coin, so it is paid at the rate of the nearest stake that is."""
        if self.house.decimals is None:
            return stake
        return max(replace(self.house, rounding="nearest").rounded(stake), Fraction(1, 10**self.decimals))

    def _rounded(self, pays: Pays, stake: Fraction) -> tuple[Pays, Pays]:
        """A house that states nothing may round down, to the nearest, or not at all."""
        down, nearest = (House(decimals=self.decimals, rounding=way) for way in ("down", "nearest"))
        least, most = [], []
        for net, chance in pays.steps.pairs():
            due = stake * (1 + net)
            least.append((down.rounded(due) / stake - 1, chance))
            most.append((max(nearest.rounded(due), due) / stake - 1, chance))
        return self._pays(Steps.merged(least)), self._pays(Steps.merged(most))

    def _flat(self, stake: Fraction, is_stated: bool) -> Paid:
        if is_stated:
            # For its notes, and its refusal of a stake that the house cannot take.
            as_paid(self.bet, stake, self.house)
        nearest = self._nearest_stake(stake)
        pays, is_exact = self._at(nearest)
        least, most = self._rounded(pays, stake) if self.house.decimals is None else (pays, pays)
        return Paid(stake, pays, least, most, is_flat=True, is_exact=is_exact and nearest == stake)

    def uneven(self, stake: Fraction) -> Paid:
        pays = unrounded = self.unrounded(stake)
        if self.house.decimals is not None:
            pays, _ = self._at(self._nearest_stake(stake))
        return Paid(stake, pays, unrounded, unrounded, is_flat=False, is_exact=False)
