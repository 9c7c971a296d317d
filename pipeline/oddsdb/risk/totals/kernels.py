"""The compiled loops over the arrays of `Summands`: Chernoff's bound, and the Fourier transform.

A complex number near 1 is kept *less one*, because a power of a billion would magnify the digits lost in 1 + tiny.
This module is imported on first use, so that a binomial total does not wait for Numba.
"""

from math import exp, log, pi, sin, sqrt

import numpy as np

from oddsdb.core.arrays import Complexes, Doubles, Ints
from oddsdb.runtime.jit import kernel

# Frequencies are computed, or left out, in blocks of this many.
_BLOCK = 32
# A transform below this counts as 0. All such frequencies together move a chance by about 1e-14 at most.
_FAINT = 1e-15
_TILT_GROWTH = 1.4


@kernel
def log_moment(rounds: Ints, starts: Ints, rises: Doubles, chances: Doubles, tilt: float) -> float:
    """log E exp(-tilt × the sum of the rises)."""
    found = 0.0
    for term in range(len(rounds)):
        moment = 0.0
        for entry in range(starts[term], starts[term + 1]):
            moment += chances[entry] * (exp(-min(tilt * rises[entry], 700.0)) if rises[entry] else 1.0)
        found += rounds[term] * log(moment)
    return found


@kernel
def least_rise(rounds: Ints, starts: Ints, rises: Doubles, chances: Doubles, log_chance: float) -> float:
    """The rises sum to less than this with at most that chance.

    Every tilt gives a true bound. The best is never below Hoeffding's, so the search climbs from there.
    """
    tilt, best = sqrt(-8 * log_chance / rounds.sum()) / rises.max(), -np.inf
    while True:
        rise = (log_chance - log_moment(rounds, starts, rises, chances, tilt)) / tilt
        if not rise > best:
            return max(best, 0.0)
        tilt, best = tilt * _TILT_GROWTH, rise


@kernel
def _circle(turn: float) -> complex:
    """exp(-2πi × turn), less one."""
    half = -pi * (turn - np.rint(turn))
    return complex(-2 * sin(half) ** 2, sin(2 * half))


@kernel
def _times(a: complex, b: complex) -> complex:
    """The product of two numbers, all three less one."""
    return a + b + a * b


@kernel
def raise_into(product: Complexes, less_one: Complexes, power: int) -> None:
    """Multiplies `product` by each number to this power, by repeated squaring. It uses up `less_one`."""
    while power:
        if power & 1:
            for k in range(len(product)):
                product[k] += product[k] * less_one[k]
        if power := power >> 1:
            for k in range(len(product)):
                less_one[k] = _times(less_one[k], less_one[k])


@kernel
def _is_faint(rounds: Ints, starts: Ints, turns: Doubles, chances: Doubles, first: int) -> bool:
    """Whether a bound shows the transform to be faint throughout the block that starts at this frequency.

    A round with two draws of the chances p and q, whose phases are d turns apart, shrinks it by exp(-8 p q d²).
    """
    decay = 0.0
    for term in range(len(rounds)):
        at_zero, spread = 0.0, 0.0
        for entry in range(starts[term], starts[term + 1]):
            middle = turns[entry] * (first + _BLOCK / 2)
            apart = abs(middle - np.rint(middle)) - abs(turns[entry]) * _BLOCK / 2
            spread += chances[entry] * max(apart, 0.0) ** 2
            at_zero += chances[entry] * (turns[entry] == 0)
        decay += 8 * rounds[term] * at_zero * spread
        if decay > -log(_FAINT):
            return True
    return False


@kernel
def transform(
    rounds: Ints, starts: Ints, turns: Doubles, chances: Doubles, count: int
) -> tuple[Ints, Complexes]:
    """The frequencies k below `count`, and E exp(-2πi k T) at each. T is the sum of the draws from `turns`.

    Faint frequencies are left out. A long run of rounds has a smooth law, in which nearly all are faint.
    """
    frequencies, amplitudes, found = np.empty(count, np.int64), np.empty(count, np.complex128), 0
    one_round, steps = np.empty(_BLOCK, np.complex128), np.array([_circle(turn) for turn in turns])
    for first in range(0, count, _BLOCK):
        if _is_faint(rounds, starts, turns, chances, first):
            continue
        block = amplitudes[found : found + min(_BLOCK, count - first)]
        for k in range(len(block)):
            frequencies[found + k], block[k] = first + k, 1
        found += len(block)
        for term in range(len(rounds)):
            one_round[:] = 0
            for entry in range(starts[term], starts[term + 1]):
                if turns[entry]:
                    wave = _circle(turns[entry] * first)
                    for k in range(_BLOCK):
                        one_round[k] += chances[entry] * wave
                        wave = _times(wave, steps[entry])
            raise_into(block, one_round, rounds[term])
    return frequencies[:found], amplitudes[:found]
