"""The law of a total from its Fourier transform, which is the product of those of its rounds.

The transform is taken on a circle of points that is just long enough for the window of likely totals.
"""

from dataclasses import dataclass, replace
from functools import cache
from math import ceil, floor, sqrt

import numpy as np
from numpy.fft import irfft, rfft

from oddsdb.core.arrays import Complexes, Doubles, Ints
from oddsdb.risk.totals.laws import ListedLaw, OnLattice
from oddsdb.risk.totals.summands import Summands

# On a lattice, an FFT is quicker for a summand with more entries than this.
CROWDED = 16
# A table of this many points costs as much as reading one frequency for every question asked of a law.
_POINTS_PER_WAVE = 256
# Normal noise of this many steps leaves under 1e-13 of the transform beyond the highest frequency.
_SMOOTHING_STEPS = 2.5
# Steps added at each end of a smoothed window: over eight deviations, so that the noise does not wrap round.
_PADDING = 21


def noise_of(summands: Summands) -> float:
    """Phases lose digits in proportion to the deviations that lie between the window and the anchors' total."""
    return 1e-12 + 1e-14 * sqrt(summands.draws)


def _likeliest(summands: Summands) -> Doubles:
    """The likeliest rise of each summand. Phases lose the fewest digits when they are measured from these anchors."""
    top_chances = np.maximum.reduceat(summands.chances, summands.starts[:-1])
    is_top = summands.chances == top_chances.repeat(summands.sizes)
    return np.maximum.reduceat(summands.rises * is_top, summands.starts[:-1])


def _transform(summands: Summands, turns: Doubles, points: int) -> tuple[Ints, Complexes]:
    from oddsdb.risk.totals.kernels import transform

    return transform(summands.rounds, summands.starts, turns, summands.chances, points // 2 + 1)


def _round_less_one(places: Doubles, chances: Doubles, points: int) -> Complexes:
    """The transform of one round, less one. Tail sums give that without a subtraction, which would lose digits."""
    tails = np.bincount((places % points).astype(np.int64), chances, points)[:0:-1].cumsum()[::-1]
    half_angles = -np.pi / points * np.arange(points // 2 + 1)
    less_one: Complexes = rfft(tails, points) * 2j * np.sin(half_angles) * np.exp(1j * half_angles)
    return less_one


def _unrolled(frequencies: Ints, amplitudes: Complexes, points: int, first: int) -> Doubles:
    """The masses of the circle's points, from this one on."""
    spectrum = np.zeros(points // 2 + 1, np.complex128)
    spectrum[frequencies] = amplitudes
    masses, start = irfft(spectrum, points), first % points
    return np.concatenate([masses[start:], masses[:start]])


def lattice_window(summands: Summands) -> range:
    """The points of the lattice that cover the window, counted from the floor."""
    low, high = ((end - summands.floor) / summands.step for end in (summands.low, summands.high))
    return range(floor(low), ceil(high) + 1)


def _lattice_spectrum(summands: Summands, window: range) -> tuple[Ints, Complexes, int, int]:
    """The frequencies, the transform at each, the points of its circle, and the one at which the window starts."""
    from oddsdb.risk.totals.kernels import raise_into

    # Whole steps over a power of two are exact in doubles. A draw 1e-8 off the lattice would leak that much.
    points = 1 << len(window).bit_length()
    places, is_crowded = np.rint(summands.rises / summands.step), summands.sizes > CROWDED
    anchors = np.rint(_likeliest(summands) / summands.step) * ~is_crowded
    turns = np.fmod(places - anchors.repeat(summands.sizes), points) / points
    frequencies, amplitudes = _transform(summands, turns * ~is_crowded.repeat(summands.sizes), points)
    for summand in np.flatnonzero(is_crowded).tolist():
        entries = summands.entries(summand)
        one_round = _round_less_one(places[entries], summands.chances[entries], points)
        raise_into(amplitudes, one_round[frequencies], summands.rounds[summand])
    anchored = sum(
        n * int(anchor) for n, anchor in zip(summands.rounds.tolist(), anchors.tolist(), strict=True)
    )
    return frequencies, amplitudes, points, (window.start - anchored) % points


def lattice_masses(summands: Summands, window: range) -> Doubles:
    """The chance of each of these points."""
    return _unrolled(*_lattice_spectrum(summands, window))[: len(window)]


@dataclass(frozen=True)
class Waves(OnLattice):
    """A smooth law has few frequencies. Summing them at the points asked for is quicker than a whole table.

    Point k of the lattice is point `first + k` of a circle of so many `points`.
    """

    origin: float
    step: float
    last: int
    points: int
    first: int
    # Those above 0, with the transform at each.
    frequencies: Ints
    amplitudes: Complexes
    noise: float = 0.0

    def _phases(self, half_points: int) -> Doubles:
        return np.pi / self.points * (self.frequencies * half_points % (2 * self.points)).astype(np.float64)

    def up_to(self, k: int) -> float:
        # Over k + 1 points a wave is a geometric series: its value at their middle, times this ratio of sines.
        sums = (
            np.exp(1j * self._phases(2 * self.first + k))
            * np.sin(self._phases(k + 1))
            / np.sin(self._phases(1))
        )
        return float(k + 1 + 2 * (self.amplitudes * sums).real.sum()) / self.points

    def mirrored(self) -> "Waves":
        origin, first = -self.origin - self.step * self.last, -self.first - self.last
        return replace(self, origin=origin, first=first, amplitudes=self.amplitudes.conj())


def on_lattice(summands: Summands) -> ListedLaw | Waves:
    window = lattice_window(summands)
    frequencies, amplitudes, points, first = _lattice_spectrum(summands, window)
    origin, found = summands.floor + summands.step * window.start, np.flatnonzero(amplitudes)[1:]
    # The highest frequency has no mirror image, and `Waves` counts each twice.
    if _POINTS_PER_WAVE * len(found) < points and points // 2 not in frequencies[found]:
        waves = frequencies[found], amplitudes[found]
        return Waves(origin, summands.step, len(window) - 1, points, first, *waves, noise_of(summands))
    totals = summands.floor + summands.step * np.arange(window.start, window.stop)
    masses = _unrolled(frequencies, amplitudes, points, first)[: len(window)]
    return ListedLaw(totals, masses, noise_of(summands))


@cache
def _smoothing(points: int) -> Doubles:
    """The transform of the normal noise, times that of gathering each step's mass into its middle."""
    shares = np.arange(points // 2 + 1) / points
    return np.exp(-2 * (np.pi * _SMOOTHING_STEPS * shares) ** 2) * np.sinc(shares)


def smoothed(summands: Summands, points: int) -> ListedLaw:
    """The law of the total plus a little normal noise, which makes it smooth enough for any grid.

    No payout is moved onto the grid, so no error builds up over the rounds.
    """
    step, anchors = (summands.high - summands.low) / (points - 2 * _PADDING - 2), _likeliest(summands)
    turns = (summands.rises - anchors.repeat(summands.sizes)) / (step * points)
    frequencies, amplitudes = _transform(summands, turns, points)
    anchored = summands.floor + summands.rounds @ anchors
    first = floor((summands.low - anchored) / step) - _PADDING
    masses = _unrolled(frequencies, amplitudes * _smoothing(points)[frequencies], points, first)
    totals = anchored + step * np.arange(first, first + points)
    return ListedLaw(totals, masses, noise_of(summands), _SMOOTHING_STEPS * step)
