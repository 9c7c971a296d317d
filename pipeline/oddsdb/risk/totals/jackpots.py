"""The exact law of a total when a few rare prizes of one bet dwarf the rest.

One lattice for all totals would be long and nearly empty. Given that k rounds win a jackpot, the jackpots have
few possible sums, and the other rounds need only a short lattice. The total is the mixture over k.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import comb, exp, log1p

import numpy as np

from oddsdb.core.arrays import Doubles, Ints
from oddsdb.risk.totals.fourier import lattice_masses, lattice_window, noise_of
from oddsdb.risk.totals.laws import OnLattice
from oddsdb.risk.totals.summands import Summands

# Sums less likely than this are dropped. A million of them stay below the rounding of the result.
_NEGLIGIBLE = 1e-19
# The top prizes count as jackpots only if they are this few, and come up this seldom: in a round, and in all.
_MOST_JACKPOTS = 8
_MOST_CHANCE, _MOST_HITS = 0.1, 200
# Each possible sum of the jackpots is read so often that it costs as much as this many points of a transform.
_SUM_WORK = 10
# Beyond this, doubles skip whole numbers.
_MOST_POINTS = 2**52


@dataclass(frozen=True)
class Mixture(OnLattice):
    """With the chance `weights[i]`, the total is at point `shifts[i] + stride * j`, and j follows the row `rows[i]`.

    A row of `cumulative` has the chance that j is below 0, 1, 2 and so on.
    """

    origin: float
    step: float
    last: int
    stride: int
    shifts: Ints
    weights: Doubles
    rows: Ints
    cumulative: Doubles
    noise: float = 0.0

    def up_to(self, k: int) -> float:
        columns = np.clip((k - self.shifts) // self.stride + 1, 0, self.cumulative.shape[1] - 1)
        return float(self.weights @ self.cumulative[self.rows, columns])

    def mirrored(self) -> "Mixture":
        return replace(
            self,
            origin=-self.origin - self.step * self.last,
            shifts=self.last - self.shifts - self.stride * (self.cumulative.shape[1] - 2),
            cumulative=self.cumulative[:, -1:] - self.cumulative[:, ::-1],
        )


@dataclass(frozen=True)
class Split:
    """The total `whole`, with the jackpots of one `summand` set apart. They are counted in steps of its lattice."""

    whole: Summands
    summand: int
    ordinary: Summands
    jackpots: Ints
    # Given that a round wins one.
    jackpot_chances: Doubles
    # The chance that 0, 1, ... rounds win a jackpot.
    counts: list[float]

    def _others(self, count: int) -> Summands:
        """The rounds that are left when so many win a jackpot."""
        rounds = self.ordinary.rounds.copy()
        rounds[self.summand] -= count
        return replace(self.ordinary, rounds=rounds)

    @property
    def _window(self) -> range:
        """It serves for every count."""
        fewest = self._others(len(self.counts) - 1)
        return range(lattice_window(fewest).start, lattice_window(self.ordinary).stop)

    @property
    def work(self) -> float:
        """In points of a transform."""
        sums = comb(len(self.counts) - 1 + len(self.jackpots), len(self.jackpots))
        window = self._window
        return (window.stop - window.start) * len(self.counts) + _SUM_WORK * sums

    def _sums(self) -> Iterator[tuple[Ints, Doubles]]:
        """For each count, the possible sums of the jackpots, and the chances of that count and sum."""
        sums, chances = np.zeros(1, dtype=np.int64), np.ones(1)
        for weight in self.counts:
            matters = weight * chances > _NEGLIGIBLE
            yield sums[matters], weight * chances[matters]
            sums, places = np.unique(np.add.outer(sums, self.jackpots).ravel(), return_inverse=True)
            chances = np.bincount(places, np.outer(chances, self.jackpot_chances).ravel()).astype(float)

    def law(self) -> Mixture:
        window, stride = self._window, max(round(self.ordinary.step / self.whole.step), 1)
        cumulative = np.zeros((len(self.counts), len(window) + 1))
        for count, row in enumerate(cumulative):
            lattice_masses(self._others(count), window).cumsum(out=row[1:])
        sums, weights = zip(*self._sums(), strict=True)
        shifts = np.concatenate(sums) + stride * window.start
        return Mixture(
            origin=self.whole.floor,
            step=self.whole.step,
            last=int(shifts.max()) + stride * (len(window) - 1),
            stride=stride,
            shifts=shifts,
            weights=np.concatenate(weights),
            rows=np.repeat(np.arange(len(sums)), [len(each) for each in sums]),
            cumulative=cumulative,
            noise=noise_of(self.whole),
        )


def _counts(chance: float, rounds: int) -> list[float]:
    """Binomial chances, by a recurrence that keeps their digits over a million rounds."""
    counts = [exp(rounds * log1p(-chance))]
    while (k := len(counts)) <= rounds and (k <= rounds * chance + 1 or counts[-1] > 1e-15):
        counts.append(counts[-1] * (rounds - k + 1) / k * chance / (1 - chance))
    return counts


def splits(summands: Summands) -> Iterator[Split]:
    """With the top prize set apart, with the top two of the same bet, and so on. The total has a lattice."""
    summand = int(summands.starts.searchsorted(summands.rises.argmax(), "right")) - 1
    entries, rounds = summands.entries(summand), int(summands.rounds[summand])
    is_jackpot = np.zeros(len(summands.values), dtype=bool)
    for entry in (entries.start + np.argsort(-summands.rises[entries]))[:_MOST_JACKPOTS]:
        is_jackpot[entry] = True
        rare = float(summands.chances[is_jackpot].sum())
        if not summands.rises[entry] or rare >= min(_MOST_CHANCE, _MOST_HITS / rounds):
            return
        counts = _counts(rare, rounds)
        jackpots = np.rint(summands.rises[is_jackpot] / summands.step).astype(np.int64)
        ordinary, _ = summands.given_none_of(is_jackpot)
        if len(counts) * summands.widest + ordinary.high - ordinary.floor < _MOST_POINTS * summands.step:
            yield Split(summands, summand, ordinary, jackpots, summands.chances[is_jackpot] / rare, counts)
