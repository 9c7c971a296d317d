"""A round with free spins, and its exact moments.

A free spin is worth its own win and all the spins that it retriggers, so the spins form a branching process.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import astuple, dataclass
from fractions import Fraction

import numpy as np

from oddsdb.core.arrays import Array
from oddsdb.equipment.lumping import Moments, moments_of
from oddsdb.slots.capped_spins import to_come
from oddsdb.slots.distribution.combinations import Spin

# Weights by the steps and the free spins won.
Results = Mapping[tuple[int, int], int]


@dataclass(frozen=True)
class FreeRun:
    """The free spins of a round: what each can win, and the most that are played."""

    spin: Spin
    max_spins: int | None = None


def by_award(results: Results) -> dict[int, dict[int, int]]:
    """The same weights, by the free spins awarded and then by the steps won."""
    split: dict[int, dict[int, int]] = defaultdict(dict)
    for (steps, awarded), count in results.items():
        split[awarded][steps] = count
    return split


def _moments_by_award(results: Results, total: int) -> dict[int, Moments]:
    return {awarded: moments_of(wins, total) for awarded, wins in by_award(results).items()}


def _followed(spin: Mapping[int, Moments], spins: Callable[[int], Moments]) -> Moments:
    """Of a spin's win plus that of the free spins that it awards. `spins` gives the moments of so many."""
    chance = first = second = Fraction(0)
    for awarded, own in spin.items():
        rest = spins(awarded)
        chance += own.chance
        first += own.first + own.chance * rest.first
        second += own.second + 2 * own.first * rest.first + own.chance * rest.second
    return Moments(chance, first, second)


def _endless_moments(free: Mapping[int, Moments]) -> Callable[[int], Moments]:
    """Without a cap, each free spin has a worth of its own. It must award less than one more on average."""

    def several(first: Fraction, second: Fraction) -> Callable[[int], Moments]:
        return lambda n: Moments(Fraction(1), n * first, n * second + n * (n - 1) * first**2)

    ending, zero = 1 - sum(awarded * own.chance for awarded, own in free.items()), Fraction(0)
    # Each moment of that worth appears on both sides of its own equation, times the spins awarded.
    first = _followed(free, several(zero, zero)).first / ending
    return several(first, _followed(free, several(first, zero)).second / ending)


def _matrix(own: Moments) -> Array:
    """The sum in `_followed`. A row of the chance, first and second moment of what follows is multiplied by it."""
    chance, first, second = astuple(own)
    return np.array([[chance, first, second], [0, chance, 2 * first], [0, 0, chance]], np.float64)


def _capped_moments(
    free: Mapping[int, Moments], starts: Collection[int], most: int
) -> Callable[[int], Moments]:
    spin = {awarded: _matrix(own) for awarded, own in free.items()}
    found = to_come(spin, starts, most, lambda _: np.array([1.0, 0, 0]), lambda own, rest: rest @ own)
    return lambda n: Moments(*map(Fraction, found[n].tolist()))


def round_moments(paid: Results, total: int, run: FreeRun) -> Moments:
    """Of the rounds that start with the `paid` results, whose weights are out of `total`."""
    starts, free = _moments_by_award(paid, total), _moments_by_award(run.spin.results, run.spin.total)
    of_spins = _capped_moments(free, starts, run.max_spins) if run.max_spins else _endless_moments(free)
    return _followed(starts, of_spins)
