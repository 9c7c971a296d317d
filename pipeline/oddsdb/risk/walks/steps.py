"""A bet as the steps of a bankroll's walk, and what solving a walk gives."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import ceil, floor, gcd, lcm
from typing import Self

from oddsdb.core.arrays import Doubles
from oddsdb.core.bets import Bet, Method
from oddsdb.core.chances import rounded_chance, uncertain
from oddsdb.core.errors import OddsError

# Bounds this close together count as exact.
EXACT = 1e-9
# Between bounds further apart than this, one figure would be a guess. The model risk_of_ruin has the same limit.
_WIDEST_FOR_A_FIGURE = 0.01
# Those of a session's total that are published.
PERCENTILES = (1, 5, 25, 50, 75, 95, 99)


class TooLargeError(OddsError):
    """Solving the walk would pass the limit on work."""


@dataclass(frozen=True)
class Steps:
    """Distinct net results in rising order, each with a chance above zero. Equal bets give equal steps."""

    nets: tuple[Fraction, ...]
    chances: tuple[Fraction, ...]

    @classmethod
    def merged(cls, pairs: Iterable[tuple[Fraction, Fraction]]) -> Self:
        """From (net, weight) pairs. The weights are scaled to sum to 1."""
        weights: dict[Fraction, Fraction] = defaultdict(Fraction)
        for net, weight in pairs:
            if weight:
                weights[net] += weight
        total, nets = sum(weights.values()), tuple(sorted(weights))
        return cls(nets, tuple(weights[net] / total for net in nets))

    @classmethod
    def of(cls, bet: Bet) -> Self:
        return cls.merged((outcome.net_units, outcome.probability) for outcome in bet.outcomes)

    def pairs(self) -> Iterable[tuple[Fraction, Fraction]]:
        return zip(self.nets, self.chances, strict=True)

    @cached_property
    def doubles(self) -> tuple[Doubles, Doubles]:
        """The nets and the chances as arrays."""
        import numpy as np

        return np.array(self.nets, dtype=float), np.array(self.chances, dtype=float)

    @cached_property
    def mean(self) -> Fraction:
        return sum((net * chance for net, chance in self.pairs()), Fraction(0))

    @cached_property
    def variance(self) -> Fraction:
        return sum((net * net * chance for net, chance in self.pairs()), Fraction(0)) - self.mean**2

    @cached_property
    def moving(self) -> Fraction:
        """The chance that a round is no push."""
        return sum((chance for net, chance in self.pairs() if net), Fraction(0))

    @cached_property
    def moves(self) -> "Steps":
        """The steps given that the round is no push. A push only delays a walk."""
        return Steps.merged((net, chance) for net, chance in self.pairs() if net)

    def may_be_short_of_a_raise(self, bankroll: Fraction, rounds: int | None) -> bool:
        """Whether a round may lose more than the balance, as a double or an odds bet can."""
        return self.nets[0] < -1 and (rounds is None or bankroll + rounds * self.nets[0] < 0)

    def _rounded(self, per_unit: int, direction: Callable[[Fraction], int]) -> "Steps":
        return Steps.merged((Fraction(direction(net * per_unit), per_unit), p) for net, p in self.pairs())

    def better_and_worse(self, per_unit: int) -> tuple["Steps", "Steps"]:
        """A better and a worse bet on a coarser grid. In every sequence of rounds this one lies between them."""
        return self._rounded(per_unit, ceil), self._rounded(per_unit, floor)

    def spread(self, per_unit: int) -> "Steps":
        """A bet with the same mean on a coarser grid: each result is shared between its two neighbours.

        >>> [str(chance) for chance in Steps.merged([(Fraction(1, 4), Fraction(1))]).spread(1).chances]
        ['3/4', '1/4']
        """
        pairs = []
        for net, chance in self.pairs():
            below, share = divmod(net * per_unit, 1)
            pairs += [(Fraction(below, per_unit), chance * (1 - share))]
            pairs += [(Fraction(below + 1, per_unit), chance * share)]
        return Steps.merged(pairs)


def grain(values: Iterable[Fraction]) -> Fraction:
    """The largest number of which all values are multiples; 1 if there is none but zero.

    >>> grain([Fraction(-1), Fraction("0.06")])
    Fraction(1, 50)
    """
    ratios = [value.as_integer_ratio() for value in values]
    return Fraction(gcd(*(top for top, _ in ratios)) or 1, lcm(*(bottom for _, bottom in ratios)))


def round_grids(finest: float) -> list[int]:
    """Points per unit, from `finest` down. Most payouts stay on a grid of 1, 2 or 5 times a power of ten.

    >>> round_grids(75)
    [50, 20, 10, 5, 2, 1]
    """
    grids = (first * 10**power for power in reversed(range(9)) for first in (5, 2, 1))
    return [grid for grid in grids if grid <= finest]


@dataclass(frozen=True)
class Ruin:
    """The true chance lies between `lower` and `upper`. `expected_rounds` is None if infinite or unknown."""

    lower: float
    upper: float
    expected_rounds: float | None
    # The bounds then hold for a player who makes every raise, which a real one could not.
    may_be_short_of_a_raise: bool = False

    @classmethod
    def exactly(cls, probability: float, expected_rounds: float | None) -> Self:
        probability = min(max(probability, 0.0), 1.0)
        return cls(probability, probability, expected_rounds)

    @classmethod
    def between(cls, better: "Ruin", worse: "Ruin") -> Self:
        return cls(min(better.lower, worse.lower), max(better.upper, worse.upper), None)

    def qualified(self, steps: Steps, bankroll: Fraction, goal: Fraction | None, rounds: int | None) -> Self:
        """With what the question shows and no solver can: whether ruin is uncertain, and raises are covered."""
        worst, best = steps.nets[0], steps.nets[-1]
        if rounds is not None:
            may_go_either_way = bankroll + rounds * worst < 1 <= bankroll + rounds * best
        else:
            may_go_either_way = worst < 0 < (steps.mean if goal is None else best)
        ruin = replace(self, may_be_short_of_a_raise=steps.may_be_short_of_a_raise(bankroll, rounds))
        # A bound of 0 or 1 claims no certainty, and would not hold if it were moved.
        if may_go_either_way and self.is_solved:
            return replace(ruin, lower=uncertain(self.lower), upper=uncertain(self.upper))
        return ruin

    @property
    def is_solved(self) -> bool:
        return self.upper - self.lower <= EXACT

    @property
    def method(self) -> Method:
        if self.may_be_short_of_a_raise:
            return "approximate"
        return "exact" if self.is_solved else "bounded"

    def columns(self) -> dict[str, float | str | None]:
        """Twelve digits: sums over a million rounds leave noise in the thirteenth."""
        middle = (self.lower + self.upper) / 2
        lower, upper = (middle, middle) if self.is_solved else (self.lower, self.upper)
        return {
            "ruin_probability": None if upper - lower > _WIDEST_FOR_A_FIGURE else rounded_chance(middle, 12),
            "ruin_lower": rounded_chance(lower, 12),
            "ruin_upper": rounded_chance(upper, 12),
            "expected_rounds": self.expected_rounds and float(f"{self.expected_rounds:.12g}"),
            "method": self.method,
        }
