"""The law of a sum of terms: enumerated, on its own lattice, or blurred by a known amount."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import ceil, comb, exp, floor, log, pi, sqrt

import numpy as np
from scipy.fft import irfft, next_fast_len
from scipy.special import gammaln, ndtr

from oddsdb.auditing.terms import Doubles, Terms

MAX_ATOMS = 2**12
MAX_POINTS = 2**21
# Entries times frequencies in one transform.
MAX_WORK = 2**29
# Totals beyond each end of a transform's window have at most this chance.
OUTSIDE = 1e-14
# A blurred total is read this many of the blur's deviations further out.
_MARGIN = 3.0
# Normal noise of this many steps leaves under 1e-13 of the transform beyond the highest frequency.
_DEVIATION = 2.5


@dataclass(frozen=True)
class Law:
    """P(total <= t) is at most `factor * (noise + the masses up to t + blur)`, and likewise from above."""

    points: Doubles
    masses: Doubles
    noise: float = 0.0
    blur: float = 0.0
    factor: float = 1.0

    @cached_property
    def _bounds(self) -> Doubles:
        return self.factor * (self.noise + np.maximum.accumulate(np.concatenate([[0], self.masses]).cumsum()))

    def negated(self) -> "Law":
        return Law(-self.points[::-1], self.masses[::-1], self.noise, self.blur, self.factor)

    def at_most(self, total: float) -> float:
        return float(self._bounds[self.points.searchsorted(total + self.blur, "right")])

    def limit(self, level: float) -> float:
        """Exactly the totals below this have `at_most` up to `level`."""
        place = int(self._bounds.searchsorted(level, "right"))
        return float(self.points[min(place, len(self.points)) - 1]) - self.blur if place else -np.inf


def _chernoff(terms: Terms, given: float, is_total: bool) -> float:
    from oddsdb.auditing.kernels import chernoff

    rises = terms.values - np.repeat(terms.least, terms.sizes)
    return chernoff(terms.rounds, terms.starts, rises, terms.chances, given, is_total)


def chernoff_limit(terms: Terms, level: float) -> float:
    return terms.floor + max(_chernoff(terms, log(level), False), 0.0)


def chernoff_at_most(terms: Terms, total: float) -> float:
    return exp(min(_chernoff(terms, total - terms.floor, True), 0.0))


def _multinomial(rounds: int, values: Doubles, chances: Doubles) -> tuple[Doubles, Doubles]:
    """The total and the chance of each way to share the rounds among the outcomes."""
    if rounds == 1:
        return values, chances
    left, totals, logs = np.array([rounds]), np.zeros(1), gammaln([rounds + 1])
    for value, chance in zip(values[:-1].tolist(), chances[:-1].tolist(), strict=True):
        way, hits = np.nonzero(left[:, None] >= np.arange(rounds + 1))
        left, totals = left[way] - hits, totals[way] + hits * value
        logs = logs[way] + hits * log(chance) - gammaln(hits + 1)
    return totals + left * values[-1], np.exp(logs + left * log(chances[-1]) - gammaln(left + 1))


def _enumerated(terms: Terms) -> Law | None:
    atoms = 1
    for rounds, size in zip(terms.rounds.tolist(), terms.sizes.tolist(), strict=True):
        if (atoms := atoms * comb(rounds + size - 1, size - 1)) > MAX_ATOMS:
            return None
    points, masses = np.zeros(1), np.ones(1)
    for rounds, start, end in zip(terms.rounds.tolist(), terms.starts, terms.starts[1:], strict=False):
        totals, chances = _multinomial(rounds, terms.values[start:end], terms.chances[start:end])
        points, masses = (totals[:, None] + points).ravel(), (chances[:, None] * masses).ravel()
    order = points.argsort()
    return Law(points[order], masses[order])


def _lattice_step(terms: Terms) -> float:
    """The largest step between possible totals; 0 if doubles cannot tell."""
    if not terms.unit or np.abs(terms.values).max() > 2**46 * terms.unit:
        return 0.0
    rises = np.rint((terms.values - np.repeat(terms.least, terms.sizes)) / terms.unit)
    return terms.unit * int(np.gcd.reduce(rises.astype(np.int64)))


def _transformed(terms: Terms, gaps: Doubles, first: float, points: int, damping: Doubles | float) -> Doubles:
    """The masses on a grid. `gaps` from each term's likeliest draw, and `first` from the centre, are in steps."""
    from oddsdb.auditing.kernels import spectrum

    transform = spectrum(terms.rounds, terms.starts, gaps / points, terms.chances, points // 2 + 1)
    kept = np.flatnonzero(np.abs(transform) > 1e-18)
    transform[kept] *= np.exp(2j * pi * (kept * (first / points % 1) % 1))
    masses: Doubles = irfft(transform * damping, points)
    return masses


@lru_cache(maxsize=32)
def _damping(points: int) -> Doubles:
    frequencies = np.arange(points // 2 + 1) / points
    damping: Doubles = np.exp(-2 * (pi * _DEVIATION * frequencies) ** 2) * np.sinc(frequencies)
    return damping


def law_of(terms: Terms, effort: float) -> Law:
    """`effort` is the number of grid points that are worth spending, if the terms are few."""
    if not terms.widest:
        return Law(np.array([terms.floor]), np.ones(1))
    if law := _enumerated(terms):
        return law
    low, high = chernoff_limit(terms, OUTSIDE), -chernoff_limit(terms.negated(), OUTSIDE)
    # Phases lose digits in proportion to the distance of the window from the centre.
    noise = 1e-12 + 1e-14 * sqrt(terms.rounds.sum())
    affordable = max(min(effort, 2 * MAX_WORK / len(terms.values)), 2**10)
    gaps = terms.values - np.repeat(terms.likeliest, terms.sizes)
    if (step := _lattice_step(terms)) and high - low < step * min(16 * affordable, MAX_POINTS):
        # Whole steps over a power of two are exact in doubles. A draw 1e-8 off the lattice would leak that much.
        first = floor((low - terms.centre) / step)
        points = 1 << (ceil((high - low) / step) + 2).bit_length()
        if points * len(terms.values) <= 2 * MAX_WORK:
            masses = _transformed(terms, np.rint(gaps / step), first, points, 1.0)
            return Law(terms.centre + step * np.arange(first, first + points), masses, noise)
    points = next_fast_len(int(affordable), real=True)
    step = (high - low) / (points - 42)
    low -= 21 * step
    masses = _transformed(terms, gaps / step, (low - terms.centre) / step, points, _damping(points))
    blur = (_MARGIN * _DEVIATION + 0.5) * step
    return Law(low + step * np.arange(points), masses, noise, blur, 1 / float(ndtr(_MARGIN)))
