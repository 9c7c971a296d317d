"""Wins and chances that stand for the tail of a slot's free spins, with its chance, mean and variance."""

from collections import Counter
from fractions import Fraction
from math import ceil, floor, lcm, sqrt

import numpy as np

from oddsdb.equipment.lumping import GRID, Moments, four_wins, lumped
from oddsdb.slots.distribution.coarse_wins import LEAST_KNOWN, Shape

# The most wins listed for a tail that has a shape.
_MOST_LISTED = 500
# The least that an unseen prize is taken to add to a shape's mean, as a share of the shape's smallest win.
_LEAST_UNSEEN_MEAN = 1e-4

# Wins in steps, with their chances.
Points = tuple[tuple[int, Fraction], ...]


def few_points(sums: Moments, start: int, stake: int) -> Points:
    """At most four wins from `start` on, with these sums."""
    # Noise in the chances before `start` can pull the mean of the rest a little below it.
    low = max(min(start, floor(sums.mean) - 1), stake + 1)
    if sums.mean - low < 1e-9:
        return ((low, sums.chance),)
    total = lcm(sums.chance.denominator, sums.first.denominator, sums.second.denominator)
    whole = int(sums.chance * total), int(sums.first * total), int(sums.second * total)
    wins = four_wins(*whole, low=low, high=ceil(sums.mean + sums.variance / (sums.mean - low)))
    return tuple((win.steps, Fraction(win.numerator, win.denominator * total)) for win in wins)


def _with_unseen_prize(shape: Shape, sums: Moments) -> Shape:
    """Variance that the shape lacks comes from wins too rare to solve. One far win stands for them.

    Stretching the shape instead would move the jackpots that real logs hold.
    """
    lacking_variance = float(sums.variance) - shape.variance
    if lacking_variance <= 0:
        return shape
    lacking_mean = max(float(sums.mean) - shape.mean, _LEAST_UNSEEN_MEAN * shape.wins.min())
    # A win with a small share s, at a distance d, adds s * d to the mean and s * d**2 to the variance.
    share = min(lacking_mean**2 / lacking_variance, LEAST_KNOWN / shape.chances.sum())
    win = shape.mean + sqrt(lacking_variance / share)
    return Shape(np.append(shape.wins, win), np.append(shape.chances, share * shape.chances.sum()))


def shaped_points(sums: Moments, shape: Shape, stake: int) -> Points:
    """The shape, moved and narrowed until it has these sums. That undoes its blur. Empty if it cannot fit them."""
    if shape.chances.sum() < LEAST_KNOWN or not (shape := _with_unseen_prize(shape, sums)).variance:
        return ()
    fitted = float(sums.mean) + (shape.wins - shape.mean) * sqrt(sums.variance / shape.variance)
    whole, part = np.divmod(fitted, 1)
    if whole.min() <= stake:
        return ()
    weights: Counter[int] = Counter()
    total = float(sums.chance * GRID)
    for steps, over, share in zip(whole.tolist(), part.tolist(), shape.shares.tolist(), strict=True):
        weights[int(steps)] += round(total * share * (1 - over))
        weights[int(steps) + 1] += round(total * share * over)
    lumps, _ = lumped(+weights, GRID, stake, _MOST_LISTED)
    return tuple((steps, Fraction(weight, GRID)) for steps, weight in lumps.items())
