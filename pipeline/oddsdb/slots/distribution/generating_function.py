"""The chance of each win of a round with free spins: its generating function is solved on a circle, and inverted.

Each point of the circle is a *frequency*, and is solved apart from the others.
"""

from collections.abc import Collection, Mapping

import numpy as np
from numpy.typing import NDArray

from oddsdb.core.arrays import Complexes, Doubles, Flags
from oddsdb.runtime.threads import in_parallel
from oddsdb.slots.capped_spins import to_come, work_of
from oddsdb.slots.distribution.free_spins import FreeRun, Results, by_award
from oddsdb.slots.limits import OutOfReachError

# By the free spins awarded, a generating function at each frequency.
Transforms = Mapping[int, Complexes]

# The transform is four times as long as what is read from it, and damped by this at its end.
# What wraps around is then below 1e-10 of the tail, and rounding noise grows at most 320-fold.
DAMPING = 1e-10
# What is left of a chance of zero after the transform, as a share of the greatest chance.
_ROUNDING = 2e-16
# A change in a generating function that no double can show.
_NEGLIGIBLE = 1e-18
# Frequencies times `max_spins` that are followed at once. So many stay in the cache.
_CELLS = 2**17
# A prime, so that the frequencies of a sample do not keep time with the sizes of the prizes.
_SAMPLE_LENGTH = 4_093

# The distribution is solved until this share of the triggered rounds is left, or for this many steps.
TAIL = 1e-7
MAX_STEPS = 2**19
# Under a cap on the win it is solved up to the cap, unless less than this share is left before.
CAPPED_TAIL = 1e-12
MAX_CAPPED_STEPS = 2**21
# The most products of complex numbers that `max_spins` may add to one solution.
_MOST_WORK = 2**31
# The steps of a first try.
_FIRST_STEPS = 2**13
# The most steps of a second, longer solution for the far tail.
_FAR_STEPS = 2**17


def _transforms(results: Results, length: int, *, is_damped: bool = True) -> Transforms:
    """Of the steps that one spin wins. Wins of `length` steps or more are damped to nothing, or else wrap around."""
    total, transforms = sum(results.values()), {}
    for awarded, wins in by_award(results).items():
        won, chances = np.array(list(wins)), np.array([count / total for count in wins.values()])
        if is_damped:
            chances *= np.where(won < length, DAMPING ** (won / length), 0)
        transforms[awarded] = np.fft.rfft(np.bincount(won % length, chances, length))
    return transforms


def _at(free: Transforms, frequencies: NDArray[np.intp]) -> Transforms:
    return {awarded: transform[frequencies] for awarded, transform in free.items()}


def _points(free: Transforms) -> int:
    return len(next(iter(free.values())))


def _worth(free: Transforms) -> Complexes:
    """Solves T = sum of F[k] T^k. From 0, Newton's iterates are series that rise to T's, so they converge."""
    worth, unsettled = np.zeros(_points(free), complex), np.arange(_points(free))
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


def _cap_matters(free: Transforms, start: int, most: int) -> Flags:
    """By frequency, whether ending a round after `most` spins can change its generating function.

    It changes only through rounds that would play on, so their share of it is bounded (by Chernoff's method). Count
    a factor `tilt` for each spin awarded, and its inverse for each one played. A round that plays on has been awarded
    more spins than it has played, so its factors come to over 1. Those rounds therefore weigh less than all rounds do
    with their factors, which is `tilt**start * one_spin**most`.
    """
    sizes = {awarded: np.abs(transform) for awarded, transform in free.items()}
    too_large = []
    for tilt in (1.0, 1.02, 1.05, 1.1, 1.2, 1.5):
        one_spin = sum(size * tilt ** (awarded - 1) for awarded, size in sizes.items())
        too_large.append(one_spin > (_NEGLIGIBLE / tilt**start) ** (1 / most))
    return np.asarray(np.all(too_large, axis=0))


def _worths(free: Transforms, starts: Collection[int], most: int | None) -> Transforms:
    """By the first award, the generating function of all its free spins.

    Following the spins one by one up to a cap is slow, so it is done only at the frequencies where the cap matters.
    """
    points = _points(free)
    matters = _cap_matters(free, max(starts), most) if most else np.zeros(points, bool)
    worth = np.zeros(points, complex)
    worth[~matters] = _worth(_at(free, np.flatnonzero(~matters)))
    worths = {start: worth**start for start in starts}
    if not most:
        return worths

    def follow(frequencies: NDArray[np.intp]) -> None:
        ones = np.ones(len(frequencies), complex)
        for start, found in to_come(_at(free, frequencies), starts, most, lambda _: ones).items():
            worths[start][frequencies] = found

    capped, at_once = np.flatnonzero(matters), _CELLS // most
    in_parallel(follow, [capped[first : first + at_once] for first in range(0, len(capped), at_once)])
    return worths


def work_per_step(triggers: Results, run: FreeRun) -> float:
    """About how many products of complex numbers `max_spins` adds to `solved_chances`, for each of its steps."""
    if not run.max_spins:
        return 0
    starts, sample = by_award(triggers), _transforms(run.spin.results, _SAMPLE_LENGTH, is_damped=False)
    frequencies_per_step = 2 * float(_cap_matters(sample, max(starts), run.max_spins).mean())
    return frequencies_per_step * work_of(starts, sample, run.max_spins)


def _least_win(triggers: Results, run: FreeRun) -> int:
    of_a_spin = min(steps for steps, _ in run.spin.results)
    return min(steps + min(awarded, run.max_spins or awarded) * of_a_spin for steps, awarded in triggers)


def solved_chances(triggers: Results, run: FreeRun, steps: int) -> Doubles:
    """Given a trigger, the chance of each win below `steps`."""
    length = 4 * steps
    paid, free = _transforms(triggers, length), _transforms(run.spin.results, length)
    worths = _worths(free, paid, run.max_spins)
    whole = np.sum([transform * worths[awarded] for awarded, transform in paid.items()], axis=0)
    damped = np.fft.irfft(whole, length)[:steps]
    chances: Doubles = np.where(damped > _ROUNDING * damped.max(), damped, 0)
    # Whatever lies there has wrapped around.
    chances[: _least_win(triggers, run)] = 0
    return chances / DAMPING ** (np.arange(steps) / length)


def _power_above(number: int) -> int:
    """The least power of two that is greater."""
    return 1 << number.bit_length()


def affordable_steps(triggers: Results, run: FreeRun, limit: int) -> int:
    """The `limit`, or a lower power of two if `max_spins` would make so many steps slow."""
    work = work_per_step(triggers, run)
    return min(limit, _power_above(int(_MOST_WORK / (2 * work)))) if work else limit


def _chances_until(tail: float, triggers: Results, run: FreeRun, stake: int, limit: int) -> Doubles:
    """Solves ever more steps, until only `tail` is left beyond them, they are `limit`, or more would take too long."""
    most = affordable_steps(triggers, run, limit)
    if most <= stake:
        raise OutOfReachError("its free spins would have to be solved in too many steps")
    steps = min(max(_FIRST_STEPS, 2 * _power_above(stake)), most)
    while 1 - (chances := solved_chances(triggers, run, steps)).sum() > tail and steps < most:
        steps = min(4 * steps, most)
    return chances


def triggered_chances(triggers: Results, run: FreeRun, stake: int, cap: int | None) -> Doubles:
    """Given a trigger, the chance that the round wins 0, 1, 2, ... steps: past the stake, and up to the far tail.

    With a `cap` on the win, they end just below it, if that is within reach.
    """
    if cap:
        needed = min(_power_above(max(cap - 1, stake)), MAX_CAPPED_STEPS)
        return _chances_until(CAPPED_TAIL, triggers, run, stake, needed)[:cap]
    chances = _chances_until(TAIL, triggers, run, stake, MAX_STEPS)
    tail_start = 1 + int(np.searchsorted(np.cumsum(chances), 1 - TAIL))
    return chances[: max(tail_start, stake + 1)]


def far_chances(triggers: Results, run: FreeRun, solved: Doubles) -> Doubles:
    """What `triggered_chances` solved, carried at least twice as far where that is quick."""
    steps = affordable_steps(triggers, run, min(2 * _power_above(len(solved)), _FAR_STEPS))
    return solved_chances(triggers, run, steps) if steps > len(solved) else solved
