"""How a walk stands after very many rounds, found without playing them one by one.

1. Let `visits(z)` be the sum over n of z**n times the chance of each position after n rounds without ruin.
   For one z, `wiener_hopf` gives it with a few FFTs.
2. The term of one n is an average of `visits(z) / z**n` over points z on a circle (Cauchy's formula).
3. The circle has five points for each round, but only those near a few angles count: the angles of the
   frequencies that n rounds have not damped away. That leaves a few hundred, however many the rounds.

Each of the three steps leaves out about 1e-13. The tests compare the result with a walk round by round.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from math import inf

import numpy as np

from oddsdb.core.arrays import Doubles, Ints
from oddsdb.risk.walks import round_by_round
from oddsdb.risk.walks.lattice import Lattice
from oddsdb.risk.walks.round_by_round import WalkState
from oddsdb.risk.walks.wiener_hopf import WRAPPED, Visits

_POINTS_PER_ROUND = 5
# A frequency is damped away once the rounds have shrunk it by e**-48.
_DAMPED = 48
# Points fade out along a normal curve of this deviation, cut at this distance. A sharp edge would ring.
_FADE, _FADE_REACH = 6.6, 48
# An FFT costs this much for each position, and as much as this many positions to set up.
_NANOSECONDS_PER_POSITION, _SET_UP_POSITIONS = 150, 2000
_MAX_LENGTH = 4_000_000


def _faded_around(centres: Ints, count: int) -> tuple[Ints, Doubles]:
    """Points of a circle of `count`, with weights that are 1 at the centres and fade smoothly to 0."""
    near = np.arange(-_FADE_REACH, _FADE_REACH + 1)
    bell = np.exp(-((near / _FADE) ** 2) / 2)
    # Each point of a plateau around the centres spreads a weight of 1 over its neighbours.
    plateau = np.unique(np.add.outer(centres, near) % count)
    neighbours = np.add.outer(plateau, near) % count
    points, places = np.unique(neighbours.ravel(), return_inverse=True)
    return points, np.asarray(np.bincount(places, np.tile(bell / bell.sum(), len(plateau))))


def _ruin_after(lattice: Lattice, visits: Doubles) -> Doubles:
    """The chance of falling to position -1, -2... from these expected visits to position 0, 1..."""
    fallen = np.zeros(-lattice.jumps[0])
    for jump, chance in zip(lattice.jumps, lattice.chances, strict=True):
        if jump < 0:
            fallen[:-jump] += chance * visits[:-jump][::-1]
    return fallen


@dataclass(frozen=True)
class ManyRounds:
    """The state lists the positions below `watched`. The lattice must have a loss."""

    lattice: Lattice
    rounds: int
    watched: int

    @property
    def _circle_points(self) -> int:
        return _POINTS_PER_ROUND * self.rounds

    @cached_property
    def _visits(self) -> Visits:
        """The average also picks up the round that is a whole circle later. The damping makes that negligible."""
        return Visits(self.lattice, self.watched, damping=WRAPPED / self._circle_points)

    @cached_property
    def _points(self) -> tuple[Ints, Doubles]:
        """The points of the upper half circle that count, and their weights in the average."""
        count = self._circle_points
        transform = 1 - self._visits.one_minus_transform()
        lasting = transform[np.abs(transform) > np.exp(-_DAMPED / self.rounds)]
        # The angle 0 always counts, since the sums over earlier rounds peak there.
        turns = np.append(np.angle(lasting), 0) / (2 * np.pi)
        points, weights = _faded_around(np.unique(np.rint(turns * count).astype(np.int64)), count)
        # The lower half mirrors the upper, so a point off the real axis stands for two.
        weights[2 * points % count != 0] *= 2
        is_upper = 2 * points <= count
        return points[is_upper], weights[is_upper] / count

    def work(self, limit: float) -> float:
        """In rough nanoseconds. Past the limit it is infinite, since even counting the points takes an FFT."""
        length, fewest_points = self._visits.length, 2 * _FADE_REACH
        per_point = _NANOSECONDS_PER_POSITION * (length + _SET_UP_POSITIONS)
        if length > _MAX_LENGTH or per_point * fewest_points > limit:
            return inf
        return per_point * len(self._points[0])

    def state(self) -> WalkState:
        # A copy, so that its long arrays are freed with the answer and not kept by a plan.
        visits = replace(self._visits)
        longest_loss = -self.lattice.jumps[0]
        chances = np.zeros(self.watched)
        # The visits to the positions that one round can ruin: in all, and each times the rounds that follow it.
        near_ruin, by_rounds_left = np.zeros((2, longest_loss))
        for point, weight in zip(*self._points, strict=True):
            log_z = -visits.damping + 2j * np.pi * point / self._circle_points
            term = visits.at(log_z) * (weight * np.exp(-self.rounds * log_z))
            chances += term.real
            # A factor of z / (1 - z) sums a figure over all earlier rounds.
            over_earlier_rounds = 1 / np.expm1(-log_z)
            earlier = term[:longest_loss] * over_earlier_rounds
            near_ruin += earlier.real
            by_rounds_left += (earlier * over_earlier_rounds).real
        return WalkState(
            ruined_at=-1 - np.arange(longest_loss),
            ruin_chances=_ruin_after(self.lattice, near_ruin),
            unplayed=float(_ruin_after(self.lattice, by_rounds_left).sum()),
            positions=np.arange(self.watched),
            chances=chances,
        )


def quickest_walk(
    lattice: Lattice, rounds: int, watched: int | None, limit: float
) -> tuple[float, Callable[[], WalkState]]:
    """The least work, and the way that needs it. Without `watched`, the rounds are played one by one."""
    ways: list[tuple[float, Callable[[], WalkState]]] = [
        (
            round_by_round.counting_work(lattice, rounds),
            partial(round_by_round.by_counting_wins, lattice, rounds),
        ),
        (round_by_round.stepping_work(lattice, rounds), partial(round_by_round.by_stepping, lattice, rounds)),
    ]
    if watched is not None and rounds and lattice.jumps[0] < 0 and lattice.size < 2**62:
        at_once = ManyRounds(lattice, rounds, watched)
        ways.append((at_once.work(min(limit, *(work for work, _ in ways))), at_once.state))
    return min(ways, key=lambda way: way[0])
