"""How a walk stands after very many rounds, found without playing them one by one.

1. Let `visits(z)` be the sum over n of z**n times the chance of each position after n rounds without ruin.
   For one z, a few FFTs give it: a path splits at its lowest point into a fall and a rise (the Wiener-Hopf
   factors), and the paths without ruin are those whose fall stays at position 0 or above.
2. The term of one n is an average of `visits(z) / z**n` over points z on a circle (Cauchy's formula).
3. The circle has five points for each round, but only those near a few angles count: the angles of the
   frequencies that n rounds have not damped away. That leaves a few hundred, however many the rounds.

Each of the three steps leaves out about 1e-13. The tests compare the result with a walk round by round.
"""

from dataclasses import dataclass
from functools import cached_property
from math import ceil, inf

import numpy as np
from numpy.typing import NDArray
from scipy.fft import fft, fftfreq, ifft, next_fast_len
from scipy.special import logsumexp

from oddsdb.risk.ending import Ending
from oddsdb.risk.kernels import Doubles, Ints
from oddsdb.risk.lattice import Lattice

Complexes = NDArray[np.complex128]

# What wraps round a circle, of rounds or of positions, has shrunk by e**-31.
_WRAPPED = 31
_POINTS_PER_ROUND = 5
# A frequency is damped away once the rounds have shrunk it by e**-48.
_DAMPED = 48
# Points fade out along a normal curve of this deviation, cut at this distance. A sharp edge would ring.
_FADE, _FADE_REACH = 6.6, 48
_NANOSECONDS_PER_POSITION = 150
_MAX_LENGTH = 4_000_000


def log_mean_exp(rates: Doubles, values: Doubles, chances: Doubles) -> Doubles:
    """log E[exp(rate * value)] for each rate: what Chernoff's bound on a tail is made of."""
    return np.asarray(logsumexp(np.outer(rates, values), b=chances, axis=1))


@dataclass(frozen=True)
class Leap:
    """The ending lists the positions below `watched`. The lattice must have a loss."""

    lattice: Lattice
    rounds: int
    watched: int

    @property
    def _damping(self) -> float:
        """-log |z|."""
        return _WRAPPED / (_POINTS_PER_ROUND * self.rounds)

    @cached_property
    def _tilt_and_length(self) -> tuple[float, int]:
        """Position x is weighted by exp(-tilt * x), so that a jackpot's long tail fits a short FFT."""
        lattice = self.lattice
        jumps, chances = np.array(lattice.jumps, dtype=float), np.array(lattice.chances)
        rates = np.geomspace(1e-12, 1, 400)
        # The visits die out at least at these rates, downwards and upwards.
        below, above = (
            rates[log_mean_exp(rates, way * jumps, chances) < self._damping].max(initial=rates[0])
            for way in (-1, 1)
        )
        # Taking the tilt out again magnifies the noise above the start, here by e**3 at most.
        tilt = float(np.clip((below - above) / 2, 0, 3 / max(self.watched - lattice.start, 1)))
        length = _WRAPPED / min(below - tilt, above + tilt) + max(lattice.start, self.watched)
        return tilt, ceil(max(length, lattice.start + self.watched, 2 * np.abs(jumps).max()) + 2)

    def _gap(self, tilt: float) -> Complexes:
        """One minus the transform of a round. Summing tails keeps its digits where it is nearly 0."""
        length = next_fast_len(self._tilt_and_length[1], real=True)
        jumps, chances = np.array(self.lattice.jumps), np.array(self.lattice.chances)
        band = np.bincount(jumps % length, chances * np.exp(-tilt * jumps), length)
        rises, falls = np.split(band, [length // 2])
        tails = np.concatenate([np.cumsum(rises[:0:-1])[::-1], [0], -np.cumsum(falls)])
        missing = self.lattice.escape - chances @ np.expm1(-tilt * jumps)
        return np.asarray(missing - np.expm1(-2j * np.pi * fftfreq(length)) * fft(tails))

    @cached_property
    def _points(self) -> tuple[Ints, Doubles]:
        """The points of the upper half circle that count, and their weights in the average."""
        count = _POINTS_PER_ROUND * self.rounds
        transform = 1 - self._gap(0)
        lasting = transform[np.abs(transform) > np.exp(-_DAMPED / self.rounds)]
        marked = np.unique(np.rint(np.angle(np.append(lasting, 1)) / (2 * np.pi) * count).astype(np.int64))
        near = np.arange(-_FADE_REACH, _FADE_REACH + 1)
        kept = np.unique(np.add.outer(marked, near) % count)
        points, places = np.unique((np.add.outer(kept, near) % count).ravel(), return_inverse=True)
        bell = np.exp(-((near / _FADE) ** 2) / 2)
        weights = np.bincount(places, np.tile(bell / bell.sum(), len(kept))) / count
        # The lower half mirrors the upper.
        weights[2 * points % count != 0] *= 2
        return points[2 * points <= count], weights[2 * points <= count]

    def work(self, limit: float) -> float:
        """In rough nanoseconds. Past the limit it is infinite, since even counting the points takes an FFT."""
        length = self._tilt_and_length[1]
        each = _NANOSECONDS_PER_POSITION * (length + 2000)
        if length > _MAX_LENGTH or each * 2 * _FADE_REACH > limit:
            return inf
        return each * len(self._points[0])

    def _visits(self, log_z: complex, gap: Complexes) -> Complexes:
        """To each watched position."""
        tilt, start, length = self._tilt_and_length[0], self.lattice.start, len(gap)
        # The walk without a barrier has the transform 1 / whole. Its logarithm is the fall's plus the rise's.
        whole = np.exp(log_z) * gap - np.expm1(log_z)
        logarithm = ifft(-np.log(np.abs(whole)) - 1j * np.angle(whole))
        logarithm[: length // 2] = 0
        fall = np.exp(fft(logarithm))
        survived = ifft(fall)
        survived[1 : length - start] = 0
        offsets = np.arange(self.watched) - start
        return np.asarray(ifft(fft(survived) / (whole * fall))[offsets] * np.exp(tilt * offsets))

    def _exits(self) -> tuple[Doubles, Doubles]:
        """From each of the lowest positions: the chance of ruin in one round, and that times where it lands."""
        jumps, chances = np.array(self.lattice.jumps), np.array(self.lattice.chances)
        by_fall = np.bincount(-jumps[jumps < 0] - 1, chances[jumps < 0])
        ruin = np.cumsum(by_fall[::-1], dtype=np.float64)
        return ruin[::-1], -np.cumsum(ruin)[::-1]

    def ending(self) -> Ending:
        gap, (ruin_from, landing_from) = self._gap(self._tilt_and_length[0]), self._exits()
        chances = np.zeros(self.watched)
        ruin = ruined_at = unplayed = 0.0
        for point, weight in zip(*self._points, strict=True):
            log_z = -self._damping + 2j * np.pi * point / (_POINTS_PER_ROUND * self.rounds)
            term = self._visits(log_z, gap) * (weight * np.exp(-self.rounds * log_z))
            # A factor of z / (1 - z) sums a figure over all earlier rounds.
            earlier = 1 / np.expm1(-log_z)
            lowest = term[: len(ruin_from)]
            chances += term.real
            ruin += (lowest @ ruin_from * earlier).real
            ruined_at += (lowest @ landing_from * earlier).real
            unplayed += (lowest @ ruin_from * earlier**2).real
        return Ending(ruin, ruined_at, unplayed, np.arange(self.watched), chances)
