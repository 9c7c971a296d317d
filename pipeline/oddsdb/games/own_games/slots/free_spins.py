"""A round with free spins: its exact moments, and its distribution from the generating function.

A free spin is worth its own win and all the spins that it retriggers, so the spins form a branching process.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from oddsdb.games.own_games.slots.combinations import Spin

Complex = NDArray[np.complex128]
Solved = NDArray[np.float64]
Results = Mapping[tuple[int, int], int]

# The distribution is solved until this share of the triggered rounds is left, or for this many steps.
TAIL = 1e-7
MAX_STEPS = 2**19
# The most steps of a second, longer solution for the far tail.
_FAR_STEPS = 2**17
# The transform is four times as long as what is read from it, and damped by this at its end.
# What wraps around is then below 1e-10 of the tail, and rounding noise grows at most 320-fold.
_DAMPING = 1e-10
_NOISE = 2e-16


@dataclass(frozen=True)
class Moments:
    """Sums over some rounds, each weighted by its chance: of 1, of the steps won, and of their square."""

    chance: Fraction
    first: Fraction
    second: Fraction


def _moments(results: Results, cycle: int, times: int, first: Fraction, second: Fraction) -> Moments:
    """Of a spin's win and the free spins that it awards, where each of those has the given moments."""
    chance = won = squared = spins = crossed = pairs = 0
    for (steps, awarded), count in results.items():
        chance += count
        won += count * steps * times
        squared += count * (steps * times) ** 2
        spins += count * awarded
        crossed += count * steps * times * awarded
        pairs += count * awarded * (awarded - 1)
    return Moments(
        Fraction(chance, cycle),
        (won + spins * first) / cycle,
        (squared + 2 * crossed * first + spins * second + pairs * first**2) / cycle,
    )


def spins_awarded(spin: Spin) -> Fraction:
    """The mean number of free spins that one spin awards directly."""
    return Fraction(sum(awarded * count for (_, awarded), count in spin.results.items()), spin.cycle)


def round_moments(paid: Results, cycle: int, free: Spin, multiplier: int) -> Moments:
    """Of the rounds that start with the `paid` results. A free spin must award less than one more on average."""
    ending, zero = 1 - spins_awarded(free), Fraction(0)
    # Each moment of a free spin's worth appears on both sides of its own equation, times the spins awarded.
    first = _moments(free.results, free.cycle, multiplier, zero, zero).first / ending
    second = _moments(free.results, free.cycle, multiplier, first, zero).second / ending
    return _moments(paid, cycle, 1, first, second)


def _transforms(results: Results, times: int, length: int) -> dict[int, Complex]:
    """By the spins awarded, the generating function of the steps won, on a circle just inside the unit one."""
    total = sum(results.values())
    listed: dict[int, list[tuple[int, float]]] = {}
    for (steps, awarded), count in results.items():
        if steps * times < length:
            listed.setdefault(awarded, []).append((steps * times, count / total))
    transforms = {}
    for awarded, pairs in listed.items():
        won, chances = map(np.array, zip(*pairs, strict=True))
        transforms[awarded] = np.fft.rfft(np.bincount(won, chances * _DAMPING ** (won / length), length))
    return transforms


def _worth(free: dict[int, Complex], points: int) -> Complex:
    """Solves T = sum of F[k] T^k. From 0, Newton's iterates are series that rise to T's, so they converge."""
    worth, unsettled = np.zeros(points, complex), np.arange(points)
    for _ in range(100):
        now = worth[unsettled]
        value, slope = -now, np.ones_like(now)
        for awarded, transform in free.items():
            term = transform[unsettled] * now ** max(awarded - 1, 0)
            value += term * now if awarded else term
            slope -= awarded * term
        change = value / slope
        worth[unsettled] += change
        # Convergence is quadratic: after a change this small, the next is below rounding.
        unsettled = unsettled[np.abs(change) > 1e-11]
        if not len(unsettled):
            break
    return worth


def _chances(triggers: Results, free: Spin, multiplier: int, steps: int) -> Solved:
    length = 4 * steps
    worth = _worth(_transforms(free.results, multiplier, length), length // 2 + 1)
    total = np.zeros_like(worth)
    for awarded, transform in _transforms(triggers, 1, length).items():
        total += transform * worth**awarded
    damped = np.fft.irfft(total, length)[:steps]
    chances: Solved = np.where(damped > _NOISE * damped.max(), damped, 0)
    return chances / _DAMPING ** (np.arange(steps) / length)


def triggered_chances(triggers: Results, free: Spin, multiplier: int, stake: int) -> Solved:
    """Given a trigger, the chance that the round wins 0, 1, 2, ... steps: past the stake, and up to the far tail."""
    steps = max(2**13, 2 << stake.bit_length())
    while 1 - (chances := _chances(triggers, free, multiplier, steps)).sum() > TAIL and steps < MAX_STEPS:
        steps = min(4 * steps, MAX_STEPS)
    return chances[: max(int(np.searchsorted(np.cumsum(chances), 1 - TAIL)), stake + 1)]


def far_chances(triggers: Results, free: Spin, multiplier: int, solved: Solved) -> Solved:
    """What `triggered_chances` solved, carried at least twice as far where that is quick."""
    steps = min(2 << len(solved).bit_length(), _FAR_STEPS)
    return _chances(triggers, free, multiplier, steps) if steps > len(solved) else solved
