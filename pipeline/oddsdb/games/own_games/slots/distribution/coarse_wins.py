"""Estimates the wins that are too large to solve step by step, on coarser grids. All chances are given a trigger.

Each spin's win is shared between its two neighbours on a grid. That keeps its mean, and adds a little variance: the
*blur*.
"""

from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from oddsdb.games.own_games.slots.distribution.combinations import Spin
from oddsdb.games.own_games.slots.distribution.free_spins import FreeRun, Results, round_moments
from oddsdb.games.own_games.slots.distribution.generating_function import Solved, solved_chances
from oddsdb.games.own_games.slots.distribution.solved_wins import affordable_steps

# The most points of one grid.
COARSE_POINTS = 2**17
# The least chance that can be told from the rounding of a solution.
LEAST_KNOWN = 1e-10
# Each grid reaches this many times as far as the one before.
_GROWTH = 16


@dataclass(frozen=True)
class Shape:
    """Wins in steps, and their chances."""

    wins: Solved
    chances: Solved


@dataclass(frozen=True)
class CutOff:
    """The chance of reaching a cap, and what the cap takes from the mean and the mean square of the steps won."""

    chance: Fraction
    mean: Fraction
    square: Fraction
    # The variance that the grid added to a round.
    blur: Fraction


def _on_grid(triggers: Results, run: FreeRun, points: int, end: int) -> tuple[Results, FreeRun]:
    """The same game, with its wins in units of `end / points` steps."""

    def shared(results: Results) -> Results:
        found: Counter[tuple[int, int]] = Counter()
        for (steps, awarded), count in results.items():
            point, over = divmod(steps * points, end)
            found[point, awarded] += count * (end - over)
            found[point + 1, awarded] += count * over
        return +found

    return shared(triggers), replace(run, spin=Spin(shared(run.spin.results)))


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


def cut_off_by(cap: int, triggers: Results, run: FreeRun) -> CutOff:
    """The grid blurs the moments with and without the cap alike, so their difference is better than either."""
    points = affordable_steps(triggers, run, COARSE_POINTS)
    width, (coarse_triggers, coarse_run) = Fraction(cap, points), _on_grid(triggers, run, points, cap)
    wins, chances = np.arange(points) * float(width), solved_chances(coarse_triggers, coarse_run, points)
    reached = Fraction(max(1 - float(chances.sum()), 0))
    uncapped = round_moments(coarse_triggers, sum(coarse_triggers.values()), coarse_run)
    mean, square = uncapped.first * width, uncapped.second * width**2
    return CutOff(
        reached,
        mean=mean - Fraction(float(chances @ wins)) - reached * cap,
        square=square - Fraction(float(chances @ wins**2)) - reached * cap**2,
        blur=abs(square - round_moments(triggers, sum(triggers.values()), run).second),
    )
