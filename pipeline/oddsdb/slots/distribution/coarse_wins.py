"""Estimates the wins that are too large to solve step by step, on coarser grids. All chances are given a trigger.

Each spin's win is shared between its two neighbours on a grid. That keeps its mean, and adds a little variance.
"""

from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

import numpy as np

from oddsdb.core.arrays import Doubles
from oddsdb.equipment.lumping import Moments
from oddsdb.slots.distribution.combinations import Spin
from oddsdb.slots.distribution.free_spins import FreeRun, Results, round_moments
from oddsdb.slots.distribution.generating_function import affordable_steps, solved_chances

# The most points of one grid.
COARSE_POINTS = 2**17
# The least chance that can be told from the rounding of a solution.
LEAST_KNOWN = 1e-10
# Each grid reaches this many times as far as the one before.
_GROWTH = 16

Rounding = Literal["shared", "down", "up"]


@dataclass(frozen=True)
class Shape:
    """Wins in steps, and their chances."""

    wins: Doubles
    chances: Doubles

    @property
    def shares(self) -> Doubles:
        return self.chances / float(self.chances.sum())

    @property
    def mean(self) -> float:
        return float(self.shares @ self.wins)

    @property
    def variance(self) -> float:
        return float(self.shares @ (self.wins - self.mean) ** 2)


@dataclass(frozen=True)
class CutOff:
    """The chance of reaching a cap, and what the cap takes from the mean and the mean square of the steps won."""

    chance: Fraction
    mean: Fraction
    square: Fraction
    # The variance that the grid added to a round.
    added_variance: Fraction
    # With every spin's win rounded down to the grid, the chance is too low.
    least_chance: Fraction
    # With every win rounded up, these sums over the rounds that reach the cap are too high.
    rounded_up: Moments


def _on_grid(
    triggers: Results, run: FreeRun, points: int, end: int, rounding: Rounding = "shared"
) -> tuple[Results, FreeRun]:
    """The same game, with its wins in units of `end / points` steps."""

    def moved(results: Results) -> Results:
        found: Counter[tuple[int, int]] = Counter()
        for (steps, awarded), count in results.items():
            point, over = divmod(steps * points, end)
            upwards = {"shared": over, "down": 0, "up": end if over else 0}[rounding]
            found[point, awarded] += count * (end - upwards)
            found[point + 1, awarded] += count * upwards
        return +found

    return moved(triggers), replace(run, spin=Spin(moved(run.spin.results)))


def shape_beyond(triggers: Results, run: FreeRun, *, reach: int, left: float, cap: int | None) -> Shape:
    """Of the wins from `reach` steps on, whose chance is `left`. It ends before the cap, or where few are left."""
    points = affordable_steps(triggers, run, COARSE_POINTS)
    wins, chances, start = np.zeros(0), np.zeros(0), reach
    while left > LEAST_KNOWN and start != cap:
        end = min(start * _GROWTH, cap) if cap else start * _GROWTH
        solved = solved_chances(*_on_grid(triggers, run, points, end), points)
        # The smaller wins are known from a finer grid, so this one gives only the largest, up to the chance left.
        chance_above = np.clip(1 - np.cumsum(solved), LEAST_KNOWN, left)
        wins = np.append(wins, np.maximum(np.arange(points) * (end / points), start))
        chances = np.append(chances, -np.diff(chance_above, prepend=left))
        left, start = chance_above[-1], end
    return Shape(wins[chances > 0], chances[chances > 0])


def _split_at(cap: int, triggers: Results, run: FreeRun, rounding: Rounding) -> tuple[Moments, Moments]:
    """On a grid that ends at the cap, the sums over all rounds and over those that reach it. Both are in steps."""
    points = affordable_steps(triggers, run, COARSE_POINTS)
    width, (triggers, run) = Fraction(cap, points), _on_grid(triggers, run, points, cap, rounding)
    wins, chances = np.arange(points) * float(width), solved_chances(triggers, run, points)
    below = Moments(*(Fraction(float(chances @ wins**power)) for power in range(3)))
    in_points = round_moments(triggers, sum(triggers.values()), run)
    whole = Moments(max(Fraction(1), below.chance), in_points.first * width, in_points.second * width**2)
    return whole, whole - below


def cut_off_by(cap: int, triggers: Results, run: FreeRun) -> CutOff:
    """The grid spreads the wins alike with and without the cap, so their difference is better than either."""
    whole, reaching = _split_at(cap, triggers, run, "shared")
    _, rounded_up = _split_at(cap, triggers, run, "up")
    _, rounded_down = _split_at(cap, triggers, run, "down")
    return CutOff(
        reaching.chance,
        mean=reaching.first - reaching.chance * cap,
        square=reaching.second - reaching.chance * cap**2,
        added_variance=abs(whole.second - round_moments(triggers, sum(triggers.values()), run).second),
        least_chance=rounded_down.chance,
        rounded_up=rounded_up,
    )
