"""The most that refunding a share of a session's loss can cost: a problem of optimal stopping.

A player who stops at a total of x units keeps x if ahead, and (1 - share) * x if behind. The *gain* at a total is
what playing on from it adds to that. It is positive on one range of totals around 0, and play stops outside it.

The best value is convex in the total. So splitting each result between its two neighbours on a grid, with the same
mean, can only raise it: a bet that is too fine to solve gets an upper bound from a coarser grid.
"""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, expm1, floor, log1p
from typing import NamedTuple

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft

from oddsdb.core.arrays import Doubles, Ints
from oddsdb.core.bets import Method
from oddsdb.risk.walks.lattice import Lattice
from oddsdb.risk.walks.spectral import visits_from
from oddsdb.risk.walks.steps import EXACT, Steps, TooLargeError, grain, round_grids

# A range of more totals than the first is put on a grid of about the second. No range may outgrow the third.
_EXACT_POSITIONS, _COARSE_POSITIONS, _MAX_POSITIONS = 60_000, 20_000, 300_000
# A gain below this share of the edge is rounding noise.
_NOISE = 1e-9


class Stopping(NamedTuple):
    """In units: the player's expected profit with the refund, and how far ahead and behind play stops."""

    cost: float
    ahead: float
    behind: float


def brownian_stopping(edge: float, variance: float, share: float) -> Stopping:
    """The answer if the total moved smoothly, which is the formula in common use."""
    scale = variance / (2 * edge)
    width = -log1p(-share) * scale
    behind = width / share - scale
    ahead = width - behind
    return Stopping(ahead + scale * expm1(-ahead / scale), ahead, behind)


def _likely_stopping(steps: Steps, share: float) -> Stopping:
    """The smooth answer, without the variance of the prizes that jump far past the stopping points."""
    sizes, chances = np.abs(steps.doubles[0]), steps.doubles[1]
    width = np.inf
    for _ in range(30):
        variance = float(chances @ (sizes * np.minimum(sizes, width)))
        likely = brownian_stopping(float(-steps.mean), variance, share)
        width = max(likely.ahead + likely.behind, 1)
    return likely


@dataclass(frozen=True)
class _Walk:
    """The moves of a bet in whole positions of a grid, with position 0 at a total of 0."""

    jumps: Doubles
    chances: Doubles
    edge: float
    share: float

    @classmethod
    def on_grid(cls, steps: Steps, spacing: Fraction, share: float) -> "_Walk":
        moves = Steps.merged((net / spacing, chance) for net, chance in steps.pairs()).spread(1).moves
        return cls(*moves.doubles, float(-moves.mean), share)

    def one_more_move(self, positions: Ints) -> Doubles:
        """The gain from exactly one move. It costs the edge, and earns the share of what it carries across 0."""

        def expected_excess(jumps: Doubles, chances: Doubles, distances: Ints) -> Doubles:
            first = np.searchsorted(jumps, distances)
            mass, moment = (np.append(np.cumsum(each[::-1])[::-1], 0) for each in (chances, chances * jumps))
            excess: Doubles = moment[first] - distances * mass[first]
            return excess

        downward = expected_excess(-self.jumps[::-1], self.chances[::-1], positions)
        upward = expected_excess(self.jumps, self.chances, -positions)
        ahead, behind = self.share * downward - self.edge, self.share * upward - (1 - self.share) * self.edge
        return np.where(positions >= 0, ahead, behind)

    def _lattice(self, size: int) -> Lattice:
        """Mirrored, since a gain flows back from where a move ends to where it starts."""
        jumps = np.clip(-self.jumps[::-1], -size, size).astype(int)
        return Lattice(tuple(jumps.tolist()), tuple(self.chances[::-1].tolist()), 0.0, size, 0)

    def after_a_move(self, gains: Doubles) -> Doubles:
        """The mean of `gains` one move on. They are 0 outside the array."""
        lattice = self._lattice(len(gains))
        band = lattice.band()
        length = next_fast_len(len(gains) + len(band), real=True)
        means: Doubles = irfft(rfft(gains, length) * rfft(band, length), length)
        return means[lattice.down : lattice.down + len(gains)]

    def gains_within(self, low: int, high: int) -> tuple[Doubles, float]:
        """From playing at the positions `low` to `high` and at no others, and the most that they are off."""
        rewards = self.one_more_move(np.arange(low, high + 1))
        scale = float(np.abs(rewards).sum())
        gains, residual = visits_from(self._lattice(len(rewards)), rewards / scale)
        # Play that is worth its while loses no more to the edge than the refund can return.
        most_moves = self.share * (-low - self.jumps[0]) / self.edge
        return gains * scale, float(np.abs(residual).max()) * scale * most_moves


def _best_range(walk: _Walk, low: int, high: int) -> tuple[int, int, float, float]:
    """From a first guess: the lowest and highest position at which to play, the gain at 0, and its error.

    This is policy iteration. Wherever some way of playing gains, the best way plays on, so the range that is
    known to be worth playing only grows. Alone it would grow by one move at a time, so each trial reaches a
    stride past it, which doubles after a success and shrinks after a failure.
    """
    known, strides = np.array([0, 0]), np.array([low // 64, high // 64])
    trial = np.array([low, high])
    while True:
        low, high = trial.tolist()
        if high - low > _MAX_POSITIONS:
            raise TooLargeError(
                "The edge is so small that the best stopping points are past the limit on work. "
                "Try a smaller --share."
            )
        gains, error = walk.gains_within(low, high)
        margin = high - low + 1
        positions = np.arange(low - margin, high + margin + 1)
        playing_on = walk.one_more_move(positions) + walk.after_a_move(np.pad(gains.clip(0), margin))
        worthwhile = positions[playing_on > _NOISE * walk.edge]
        known = np.array([worthwhile.min(initial=known[0]), worthwhile.max(initial=known[1])])
        if (known == trial).all():
            return low, high, float(gains[-low]), error
        is_short = np.abs(known) > np.abs(trial)
        strides = np.where(is_short, 2 * strides + np.array([-1, 1]), np.fix(strides / 4).astype(int))
        trial = known + strides


def _spacing(steps: Steps, width: float) -> Fraction:
    """Results that jump the whole range need not lie on the grid."""
    finest = grain(net for net in steps.nets if net <= 4 * width + 4)
    if width / finest <= _EXACT_POSITIONS:
        return finest
    grids = round_grids(_COARSE_POSITIONS / width)
    coarse = Fraction(1, grids[0]) if grids else Fraction(ceil(width / _COARSE_POSITIONS))
    # A grid that is coarse against the bet's spread only widens the range with it.
    return max(finest, min(coarse, Fraction(ceil(steps.variance / 100))))


def best_stopping(steps: Steps, share: Fraction) -> tuple[Stopping, Method]:
    """For a bet with a house edge. A `bounded` cost is at least the true one."""
    first_round = steps.mean - share * sum(net * chance for net, chance in steps.pairs() if net < 0)
    if first_round <= 0:
        return Stopping(0.0, 0.0, 0.0), "exact"
    likely = _likely_stopping(steps, float(share))
    spacing = _spacing(steps, max(likely.ahead + likely.behind, 1))
    walk = _Walk.on_grid(steps, spacing, float(share))
    low, high, gain, error = _best_range(walk, -floor(likely.behind / spacing), floor(likely.ahead / spacing))

    ahead, behind = (high + 1) * spacing, (1 - low) * spacing
    cost, error = gain * spacing, error * spacing
    is_on_grid = all(net % spacing == 0 for net in steps.nets if abs(net) < ahead + behind + spacing)
    if is_on_grid and error <= EXACT * max(cost, 1):
        return Stopping(cost, float(ahead), float(behind)), "exact"
    return Stopping(cost + error, float(ahead), float(behind)), "bounded"
