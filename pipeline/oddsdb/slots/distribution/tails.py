"""What is listed for the wins beyond those that are solved, and how far that can put a bet's moments off."""

from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, floor, lcm, sqrt
from typing import Literal

import numpy as np

from oddsdb.core.decimals import sum_of_products
from oddsdb.equipment.lumping import GRID, Moments, four_wins, lumped
from oddsdb.slots.distribution.coarse_wins import LEAST_KNOWN, CutOff, Shape, cut_off_by, shape_beyond
from oddsdb.slots.distribution.free_spins import FreeRun, Results
from oddsdb.slots.distribution.generating_function import CAPPED_TAIL, DAMPING, TAIL

# What the transform's rounding adds to or takes from the tail, as a share of the rounds with free spins.
_TAIL_NOISE = Fraction(1, 10**14)
_ZERO = Fraction(0)
# The most wins listed for a tail that has a shape.
_MOST_LISTED = 500
# The least that an unseen prize is taken to add to a shape's mean, as a share of the shape's smallest win.
_LEAST_UNSEEN_MEAN = 1e-4

# Wins in steps, with their chances.
Points = tuple[tuple[int, Fraction], ...]
# "as it is": the tail is left out, or all of it is paid the cap. Otherwise its points stand for wins of other sizes.
Form = Literal["as it is", "few points", "shape"]


@dataclass(frozen=True)
class Tail:
    """All rounds with free spins that win `reach` steps or more. Their `sums` are before any cap."""

    sums: Moments
    reach: int
    triggers: Results
    run: FreeRun
    # The chance of free spins.
    triggered: Fraction

    @property
    def noise(self) -> Fraction:
        """How far its chance may be off: by rounding, and by what wrapped around onto the solved wins."""
        return _TAIL_NOISE * self.triggered + Fraction(DAMPING) * abs(self.sums.chance)

    def shape(self, cap: int | None) -> Shape:
        left = float(self.sums.chance / self.triggered)
        return shape_beyond(self.triggers, self.run, reach=self.reach, left=left, cap=cap)


@dataclass(frozen=True)
class ListedTail:
    points: Points = ()
    form: Form = "as it is"
    # How far the bet's mean and mean square may be off, in steps.
    mean_error: Fraction = _ZERO
    square_error: Fraction = _ZERO
    # The least and the most that the chance can be of a round with free spins that reaches the cap.
    cap_chances: tuple[Fraction, Fraction] = (_ZERO, _ZERO)


def _few_points(sums: Moments, start: int, stake: int) -> Points:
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


def _shaped_points(sums: Moments, shape: Shape, stake: int) -> Points:
    """The shape, moved and narrowed to undo the grid and give these sums. Empty if it cannot fit them."""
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


def _standing_for(sums: Moments, points: Points, form: Form) -> ListedTail:
    """Its errors are what the points miss of the sums."""
    first = sum_of_products((chance, steps) for steps, chance in points)
    second = sum_of_products((chance, steps**2) for steps, chance in points)
    return ListedTail(points, form, abs(first - sums.first), abs(second - sums.second))


def uncapped_tail(tail: Tail, stake: int) -> ListedTail:
    sums = tail.sums
    if sums.chance <= tail.noise or sums.first <= 0:
        # Its chance cannot be told from rounding, so it is left out. Its moments show if a huge prize went with it.
        return ListedTail(mean_error=abs(sums.first), square_error=abs(sums.second))
    # Finding a shape is slow. A few points do as well for a tail that is very rare, and stays close to its start.
    is_common, is_wide = sums.chance > 2 * TAIL * tail.triggered, sums.variance > tail.reach**2
    if (is_common or is_wide) and (shaped := _shaped_points(sums, tail.shape(None), stake)):
        return _standing_for(sums, shaped, "shape")
    return _standing_for(sums, _few_points(sums, tail.reach, stake), "few points")


def _within(sums: Moments, low: int, high: int) -> Moments:
    """The nearest sums that wins between these two can have."""
    mean = min(max(sums.mean, Fraction(low)), Fraction(high))
    variance = min(sums.variance, (mean - low) * (high - mean))
    return Moments(sums.chance, sums.chance * mean, sums.chance * (variance + mean**2))


def _grid_errors(tail: Tail, cut_off: CutOff, cap: int) -> tuple[Fraction, Fraction]:
    """The most that the grid changes in what is cut off the mean, and off the mean square.

    Say that a round wins X, or Y on the grid, or U with every spin's win rounded up. U is the largest of the three, so
    nothing is cut off unless U reaches the cap. The cuts from X and Y then differ by at most |X - Y|, and those from
    their squares by at most 2 U |X - Y|. The added variance is E[(X - Y)^2], so by Cauchy-Schwarz:

        error of the mean   <= sqrt(added * P(U >= cap))
        error of the square <= 2 sqrt(added * E[U^2 if U >= cap else 0])
    """
    added, reaching = tail.triggered * cut_off.added_variance, cut_off.rounded_up
    chance = tail.triggered * reaching.chance + tail.noise
    square = tail.triggered * abs(reaching.second) + tail.noise * cap**2
    return Fraction(sqrt(added * chance)), Fraction(2 * sqrt(added * square))


def _estimated_tail(tail: Tail, stake: int, cap: int) -> ListedTail:
    """Of a cap that lies beyond the solved wins: the exact sums, less what a coarser grid says that it cuts off."""
    cut_off, triggered = cut_off_by(cap, tail.triggers, tail.run), tail.triggered
    paid = tail.sums - Moments(_ZERO, triggered * cut_off.mean, triggered * cut_off.square)
    least, likely, most = (
        min(triggered * chance, paid.chance) if chance > CAPPED_TAIL else _ZERO
        for chance in (cut_off.least_chance, cut_off.chance, cut_off.rounded_up.chance)
    )
    below = paid - Moments(likely, likely * cap, likely * cap**2)
    shaped: Points = ()
    points: Points = ()
    if below.chance > tail.noise:
        below = _within(below, tail.reach, cap)
        shaped = _shaped_points(below, tail.shape(cap), stake)
        points = tuple(
            (min(steps, cap), chance) for steps, chance in shaped or _few_points(below, tail.reach, stake)
        )
    listed = _standing_for(paid, (*points, (cap, likely)), "shape" if shaped else "few points")
    mean_error, square_error = _grid_errors(tail, cut_off, cap)
    return replace(
        listed,
        mean_error=listed.mean_error + mean_error + cap * tail.noise,
        square_error=listed.square_error + square_error + cap**2 * tail.noise,
        cap_chances=(least, most),
    )


def capped_tail(tail: Tail, stake: int, cap: int) -> ListedTail:
    sums = tail.sums
    if sums.chance <= CAPPED_TAIL * tail.triggered or sums.first <= 0:
        # Too rare to list. The cap limits what can have gone with it.
        most_chance = abs(sums.chance) + tail.noise
        return ListedTail(
            mean_error=min(abs(sums.first), cap * most_chance),
            square_error=min(abs(sums.second), cap**2 * most_chance),
        )
    if tail.reach < cap:
        return _estimated_tail(tail, stake, cap)
    return ListedTail(
        ((cap, sums.chance),),
        mean_error=cap * tail.noise,
        square_error=cap**2 * tail.noise,
        cap_chances=(sums.chance, sums.chance),
    )
