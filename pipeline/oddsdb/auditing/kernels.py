"""Compiled loops over the terms of a total. The arguments are the arrays of `Terms`."""

from math import exp, log, sin, sqrt

import numpy as np
from numba import njit
from numpy.typing import NDArray

from oddsdb.auditing.terms import Doubles, Wholes


@njit(cache=True, nogil=True)
def chernoff(
    rounds: Wholes, starts: Wholes, rises: Doubles, chances: Doubles, given: float, is_total: bool
) -> float:
    """Chernoff's bound on the lower tail of a sum of draws from `rises`, whose least is 0 in each term.

    Given a total, the logarithm of a bound on the chance of that or less. Given the logarithm of a chance,
    a total that is undercut with at most that chance. Every tilt gives a true bound; the search finds the best.
    """
    widest, count = 0.0, 0.0
    for rise in rises:
        widest = max(widest, rise)
    for n in rounds:
        count += n
    left, right = log(1e-2 / (widest * sqrt(count))), log(1e12 / widest)
    best, at = np.inf, left + 0.382 * (right - left)
    trial = at
    for _ in range(20):
        tilt, cumulant = exp(trial), 0.0
        for i in range(len(rounds)):
            moment = 0.0
            for j in range(starts[i], starts[i + 1]):
                moment += chances[j] * exp(-min(tilt * rises[j], 700.0))
            cumulant += rounds[i] * log(moment)
        value = cumulant + tilt * given if is_total else (cumulant - given) / tilt
        if value < best:
            if trial != at:
                left, right = (at, right) if trial > at else (left, at)
            best, at = value, trial
        else:
            left, right = (left, trial) if trial > at else (trial, right)
        trial = at + 0.382 * (right - at if right - at > at - left else left - at)
    return best if is_total else -best


@njit(cache=True, nogil=True, fastmath={"contract"})
def spectrum(
    rounds: Wholes, starts: Wholes, turns: Doubles, chances: Doubles, count: int
) -> NDArray[np.complex128]:
    """E exp(-2πi k T) for k below `count`, where T sums draws from `turns`.

    Factors are kept less 1, since the power would magnify the digits lost in 1 + tiny. Frequencies go in
    blocks, and a block is dropped once it is all below 1e-18: further factors only shrink it.
    """
    width = 128
    blocks = (count + width - 1) // width
    real, imag = np.ones((blocks, width)), np.zeros((blocks, width))
    alive = np.ones(blocks, dtype=np.bool_)
    longest = 0
    for i in range(len(rounds)):
        longest = max(longest, starts[i + 1] - starts[i])
    inner_x, inner_y = np.zeros((longest, width)), np.zeros((longest, width))
    x, y = np.zeros(width), np.zeros(width)
    power_x, power_y = np.zeros(width), np.zeros(width)
    for i in range(len(rounds)):
        first = starts[i]
        for j in range(starts[i + 1] - first):
            if turns[first + j] != 0:
                half = -np.pi * turns[first + j]
                a, b, c, d = -2 * sin(half) ** 2, sin(2 * half), 0.0, 0.0
                for k in range(width):
                    inner_x[j, k], inner_y[j, k] = c, d
                    c, d = c + a + a * c - b * d, d + b + a * d + b * c
        for block in range(blocks):
            if not alive[block]:
                continue
            for k in range(width):
                x[k] = y[k] = power_x[k] = power_y[k] = 0.0
            for j in range(starts[i + 1] - first):
                if turns[first + j] != 0:
                    turn = turns[first + j] * block * width
                    half, chance = -np.pi * (turn - np.rint(turn)), chances[first + j]
                    a, b = -2 * sin(half) ** 2, sin(2 * half)
                    for k in range(width):
                        c, d = inner_x[j, k], inner_y[j, k]
                        x[k] += chance * (c + a + a * c - b * d)
                        y[k] += chance * (d + b + a * d + b * c)
            n = rounds[i]
            while n:
                if n & 1:
                    for k in range(width):
                        a, b, c, d = x[k], y[k], power_x[k], power_y[k]
                        power_x[k], power_y[k] = c + a + a * c - b * d, d + b + a * d + b * c
                n >>= 1
                if n:
                    for k in range(width):
                        a, b = x[k], y[k]
                        x[k], y[k] = 2 * a + a * a - b * b, 2 * b + 2 * a * b
            large = 0
            for k in range(width):
                a, b, c, d = real[block, k], imag[block, k], power_x[k], power_y[k]
                real[block, k], imag[block, k] = a + a * c - b * d, b + a * d + b * c
                large += real[block, k] ** 2 + imag[block, k] ** 2 > 1e-36
            alive[block] = large > 0
    result = np.zeros(count, dtype=np.complex128)
    for k in range(count):
        result[k] = complex(real[k // width, k % width], imag[k // width, k % width])
    return result
