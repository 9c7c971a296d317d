"""A round with free spins: its exact moments, and its distribution from the generating function.

A free spin is worth its own win and all the spins that it retriggers, so the spins form a branching process.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import astuple, dataclass, replace
from fractions import Fraction
from math import ceil

import numpy as np
from numpy.typing import NDArray

from oddsdb.games.own_games.slots.capped_spins import to_come, work_of
from oddsdb.games.own_games.slots.distribution.combinations import Spin
from oddsdb.games.own_games.slots.distribution.moments import Moments
from oddsdb.games.own_games.slots.limits import OutOfReachError
from oddsdb.runtime.threads import in_parallel

Complex = NDArray[np.complex128]
Solved = NDArray[np.float64]
Results = Mapping[tuple[int, int], int]

# The distribution is solved until this share of the triggered rounds is left, or for this many steps.
TAIL = 1e-7
MAX_STEPS = 2**19
# Under a cap on the win it is solved up to the cap, unless less than this share is left before.
CAPPED_TAIL = 1e-12
MAX_CAPPED_STEPS = 2**21
# Products of complex numbers in one solution under a cap on the spins, and the frequencies taken at once.
_CAPPED_WORK = 2**31
_FREQUENCIES = 2**11
# The steps of a first try.
_FIRST_STEPS = 2**13
# The most steps of a second, longer solution for the far tail.
_FAR_STEPS = 2**17
# The transform is four times as long as what is read from it, and damped by this at its end.
# What wraps around is then below 1e-10 of the tail, and rounding noise grows at most 320-fold.
_DAMPING = 1e-10
_NOISE = 2e-16


@dataclass(frozen=True)
class FreeRun:
    """The free spins of a round: what each can win, and the most that are played."""

    spin: Spin
    max_spins: int | None = None


def _sums_by_award(results: Results, total: int) -> dict[int, Moments]:
    """The moments of a spin's own win, split by the free spins that it awards."""
    sums: dict[int, list[int]] = defaultdict(lambda: [0, 0, 0])
    for (steps, awarded), count in results.items():
        for power in range(3):
            sums[awarded][power] += count * steps**power
    return {awarded: Moments(*(Fraction(each, total) for each in three)) for awarded, three in sums.items()}


def _followed(by_award: Mapping[int, Moments], spins: Callable[[int], Moments]) -> Moments:
    """Of a spin's win plus that of the free spins that it awards. `spins` gives the moments of so many."""
    chance = first = second = Fraction(0)
    for awarded, own in by_award.items():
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


def _capped_moments(
    free: Mapping[int, Moments], starts: Collection[int], most: int
) -> Callable[[int], Moments]:
    """Moments are arrays here: the chance, the first and the second. The matrix is the sum in `_followed`."""

    def followed_by(own: Solved, rest: Solved) -> Solved:
        chance, first, second = own
        return rest @ np.array([[chance, first, second], [0, chance, 2 * first], [0, 0, chance]], np.float64)

    spin = {awarded: np.array(astuple(own), float) for awarded, own in free.items()}
    found = to_come(spin, starts, most, lambda _: np.array([1.0, 0, 0]), followed_by)
    return lambda n: Moments(*map(Fraction, found[n].tolist()))


def round_moments(paid: Results, total: int, run: FreeRun) -> Moments:
    """Of the rounds that start with the `paid` results, whose weights are out of `total`."""
    starts, free = _sums_by_award(paid, total), _sums_by_award(run.spin.results, run.spin.total)
    of_spins = _capped_moments(free, starts, run.max_spins) if run.max_spins else _endless_moments(free)
    return _followed(starts, of_spins)


def _transforms(results: Results, length: int) -> dict[int, Complex]:
    """By the spins awarded, the generating function of the steps won, on a circle just inside the unit one."""
    total = sum(results.values())
    listed: dict[int, list[tuple[int, float]]] = {}
    for (steps, awarded), count in results.items():
        if steps < length:
            listed.setdefault(awarded, []).append((steps, count / total))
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


def _capped_worths(
    free: dict[int, Complex], starts: Collection[int], most: int, points: int
) -> dict[int, Complex]:
    """By the first award, the generating function of all its free spins. Few frequencies at once stay in cache."""

    def part(first: int) -> dict[int, Complex]:
        ones = np.ones(min(_FREQUENCIES, points - first), complex)
        spin = {awarded: transform[first : first + len(ones)] for awarded, transform in free.items()}
        return to_come({0: 0 * ones} | spin, starts, most, lambda _: ones)

    parts = in_parallel(part, range(0, points, _FREQUENCIES))
    return {start: np.concatenate([each[start] for each in parts]) for start in starts}


def _chances(triggers: Results, run: FreeRun, steps: int) -> Solved:
    """Given a trigger, the chance of each win below `steps`."""
    length = 4 * steps
    points = length // 2 + 1
    paid, free = _transforms(triggers, length), _transforms(run.spin.results, length)
    if run.max_spins and paid:
        worths = _capped_worths(free, paid, run.max_spins, points)
    else:
        worth = _worth(free, points)
        worths = {awarded: worth**awarded for awarded in paid}
    total = sum(
        (transform * worths[awarded] for awarded, transform in paid.items()), np.zeros(points, complex)
    )
    damped = np.fft.irfft(total, length)[:steps]
    chances: Solved = np.where(damped > _NOISE * damped.max(), damped, 0)
    return chances / _DAMPING ** (np.arange(steps) / length)


def _power_above(number: int) -> int:
    """The least power of two that is greater."""
    return 1 << number.bit_length()


def _affordable_steps(triggers: Results, run: FreeRun, limit: int) -> int:
    if not run.max_spins:
        return limit
    starts = {awarded for _, awarded in triggers}
    awards = {awarded for _, awarded in run.spin.results}
    return min(limit, _power_above(_CAPPED_WORK // (4 * work_of(starts, awards, run.max_spins))))


def _chances_until(tail: float, triggers: Results, run: FreeRun, stake: int, most: int) -> Solved:
    """Solves ever more steps, until only `tail` is left beyond them or they are `most`."""
    if most <= stake:
        raise OutOfReachError("its free spins would have to be solved in too many steps")
    steps = min(max(_FIRST_STEPS, 2 * _power_above(stake)), most)
    while 1 - (chances := _chances(triggers, run, steps)).sum() > tail and steps < most:
        steps = min(4 * steps, most)
    return chances


def triggered_chances(triggers: Results, run: FreeRun, stake: int, cap: int | None) -> Solved:
    """Given a trigger, the chance that the round wins 0, 1, 2, ... steps: past the stake, and up to the far tail.

    With a `cap` on the win, they end just below it, if that is within reach.
    """
    if cap:
        needed = min(_power_above(max(cap - 1, stake)), MAX_CAPPED_STEPS)
        return _chances_until(CAPPED_TAIL, triggers, run, stake, _affordable_steps(triggers, run, needed))[
            :cap
        ]
    chances = _chances_until(TAIL, triggers, run, stake, _affordable_steps(triggers, run, MAX_STEPS))
    tail_start = 1 + int(np.searchsorted(np.cumsum(chances), 1 - TAIL))
    return chances[: max(tail_start, stake + 1)]


def far_chances(triggers: Results, run: FreeRun, solved: Solved) -> Solved:
    """What `triggered_chances` solved, carried at least twice as far where that is quick."""
    steps = _affordable_steps(triggers, run, min(2 * _power_above(len(solved)), _FAR_STEPS))
    return _chances(triggers, run, steps) if steps > len(solved) else solved


def coarse_chances(triggers: Results, run: FreeRun, cap: int) -> tuple[Solved, Solved]:
    """Given a trigger, the capped wins and their chances, on a grid that is coarse enough to reach the cap.

    Each spin's win is shared between its two neighbours on that grid, which keeps its mean.
    """
    points = _affordable_steps(triggers, run, _FAR_STEPS)
    width = ceil(cap / points)

    def on_grid(results: Results) -> Results:
        shared: dict[tuple[int, int], int] = defaultdict(int)
        for (steps, awarded), count in results.items():
            point, over = divmod(steps, width)
            shared[point, awarded] += count * (width - over)
            shared[point + 1, awarded] += count * over
        return shared

    chances = _chances(on_grid(triggers), replace(run, spin=Spin(on_grid(run.spin.results))), points)
    wins = np.minimum(np.arange(points + 1.0) * width, cap)
    return wins, np.append(chances, max(1 - chances.sum(), 0))
