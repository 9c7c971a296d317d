"""A total, written as the independent rounds that it sums."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import exp, log
from typing import Self

import numpy as np
from numpy.typing import NDArray

from oddsdb.core.arrays import Doubles, Ints
from oddsdb.runtime.threads import kept

# Totals beyond each end of a window have at most this chance.
OUTSIDE = 1e-14
# A value of more units than this may have lost its last digits in a double.
MOST_UNITS = 2.0**46


@dataclass(frozen=True)
class Summands:
    """Summand i is `rounds[i]` draws from the entries `starts[i]:starts[i + 1]` of `values` and `chances`.

    The total is their sum. Values are multiples of `unit`, unless that is 0.
    """

    rounds: Ints
    starts: Ints
    values: Doubles
    chances: Doubles
    unit: float

    @classmethod
    def of(cls, summands: Iterable[tuple[int, Sequence[float], Sequence[float]]], unit: float) -> Self:
        """From the rounds, values and chances of each summand."""
        rounds, values, chances = zip(*summands, strict=True)
        starts = np.cumsum([0, *map(len, values)])
        flat = (np.concatenate(column, dtype=float) for column in (values, chances))
        return cls(np.array(rounds), starts, next(flat), next(flat), unit)

    def entries(self, summand: int) -> slice:
        return slice(self.starts[summand], self.starts[summand + 1])

    def sum_by_summand(self, entries: NDArray[np.generic]) -> Doubles:
        return np.add.reduceat(entries, self.starts[:-1], dtype=float)

    @kept
    def sizes(self) -> Ints:
        """How many entries each summand has."""
        return self.starts[1:] - self.starts[:-1]

    @kept
    def least(self) -> Doubles:
        """The least value of each summand."""
        return np.minimum.reduceat(self.values, self.starts[:-1])

    @kept
    def rises(self) -> Doubles:
        """How far each value lies above the least of its summand."""
        return self.values - self.least.repeat(self.sizes)

    @kept
    def widest(self) -> float:
        return float(self.rises.max())

    @kept
    def draws(self) -> int:
        return int(self.rounds.sum())

    @kept
    def floor(self) -> float:
        """The least possible total."""
        return float(self.rounds @ self.least)

    @kept
    def log_floor_chance(self) -> float:
        return float(self.rounds @ np.log(self.sum_by_summand(self.chances * (self.rises == 0))))

    @kept
    def step(self) -> float:
        """The spacing of the coarsest lattice that holds every total; 0 if there is none that doubles can tell."""
        if not self.unit or np.abs(self.values).max() > MOST_UNITS * self.unit:
            return 0.0
        return self.unit * float(np.gcd.reduce(np.rint(self.rises / self.unit).astype(np.int64)) or 1)

    @kept
    def negated(self) -> "Summands":
        """Its lower tail is the upper tail of this total, so all else is written for lower tails only."""
        return Summands(self.rounds, self.starts, -self.values, self.chances, self.unit)

    def given_none_of(self, unwanted: NDArray[np.bool_]) -> tuple["Summands", float]:
        """The total if no round draws one of these entries, and the chance of that. Each summand must keep one."""
        left = self.sum_by_summand(self.chances * ~unwanted)
        lost = self.sum_by_summand(self.chances * unwanted)
        # Whichever is smaller has kept its digits.
        logs = np.where(lost < left, np.log1p(-np.minimum(lost, 0.5)), np.log(left))
        starts = np.append(0, np.cumsum(~unwanted))[self.starts]
        chances = (self.chances / left.repeat(self.sizes))[~unwanted]
        given = replace(self, starts=starts, values=self.values[~unwanted], chances=chances)
        return given, exp(self.rounds @ logs)

    @kept
    def low(self) -> float:
        """The lower end of the window, which holds all totals but for the chance `OUTSIDE`."""
        return self.seldom_below(OUTSIDE)

    @property
    def high(self) -> float:
        return -self.negated.low

    def seldom_below(self, chance: float) -> float:
        """An amount that the total undercuts with at most this chance, by Chernoff's bound."""
        from oddsdb.risk.totals.kernels import least_rise

        if self.log_floor_chance > log(chance):
            return self.floor
        return self.floor + least_rise(self.rounds, self.starts, self.rises, self.chances, log(chance))

    def chernoff_bound(self, amount: float) -> float:
        """At least the chance of this total or less. It keeps its digits however small it is."""
        from scipy.optimize import minimize_scalar

        from oddsdb.risk.totals.kernels import log_moment

        def log_bound(log_tilt: float) -> float:
            tilt = exp(log_tilt) / self.widest
            moment = log_moment(self.rounds, self.starts, self.rises, self.chances, tilt)
            return moment + tilt * (amount - self.floor)

        tilts = (log(0.01 / self.draws**0.5), log(1e12))
        return exp(min(minimize_scalar(log_bound, bounds=tilts, options={"xatol": 0.01}).fun, 0.0))
