"""What is listed for the wins beyond those that are solved, and how far that can put a bet's moments off."""

from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, floor, lcm, sqrt

import numpy as np

from oddsdb.core.decimals import sum_of_products
from oddsdb.games.own_games.slots.distribution.coarse_wins import CutOff, Shape, cut_off_by, shape_beyond
from oddsdb.games.own_games.slots.distribution.free_spins import FreeRun, Results
from oddsdb.games.own_games.slots.distribution.generating_function import DAMPING
from oddsdb.games.own_games.slots.distribution.lumps import GRID, four_wins, lumped
from oddsdb.games.own_games.slots.distribution.moments import Moments
from oddsdb.games.own_games.slots.distribution.solved_wins import CAPPED_TAIL, TAIL

# What the transform's rounding adds to or takes from the tail, as a share of the rounds with free spins.
_TAIL_NOISE = Fraction(1, 10**14)
# The most wins listed for a tail that has a shape.
_MOST_LISTED = 500
# A shape that must be widened by more than this lacks a prize that matters.
_MOST_STRETCH = 1.1
_ZERO = Fraction(0)

# Wins in steps, with their chances.
Points = tuple[tuple[int, Fraction], ...]


@dataclass(frozen=True)
class Rest:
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
class Tail:
    points: Points = ()
    # How far the bet's mean and mean square may be off, in steps.
    mean_doubt: Fraction = _ZERO
    square_doubt: Fraction = _ZERO
    # Whether its points stand for wins of other sizes, and whether they then follow a coarser solution.
    is_lumped: bool = False
    has_shape: bool = False
    # Of reaching a cap that lies beyond the solved wins.
    estimated_cap_chance: Fraction | None = None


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


def _shaped_points(sums: Moments, shape: Shape, stake: int) -> Points:
    """The shape, moved and stretched until it has these sums. That undoes its blur. Empty if it does not fit them."""
    if len(shape.wins) < 2:
        return ()
    shares = shape.chances / shape.chances.sum()
    from_mean = shape.wins - shares @ shape.wins
    spread, wanted = sqrt(shares @ from_mean**2), sqrt(sums.variance)
    if wanted >= _MOST_STRETCH * spread:
        return ()
    whole, part = np.divmod(float(sums.mean) + from_mean * (wanted / spread), 1)
    if whole.min() <= stake:
        return ()
    weights: Counter[int] = Counter()
    total = float(sums.chance * GRID)
    for steps, over, share in zip(whole.tolist(), part.tolist(), shares.tolist(), strict=True):
        weights[int(steps)] += round(total * share * (1 - over))
        weights[int(steps) + 1] += round(total * share * over)
    lumps, _ = lumped(+weights, GRID, stake, _MOST_LISTED)
    return tuple((steps, Fraction(weight, GRID)) for steps, weight in lumps.items())


def _standing_for(sums: Moments, points: Points, *, has_shape: bool) -> Tail:
    """Its doubts are what the points miss of the sums."""
    first = sum_of_products((chance, steps) for steps, chance in points)
    second = sum_of_products((chance, steps**2) for steps, chance in points)
    return Tail(
        points, abs(first - sums.first), abs(second - sums.second), is_lumped=True, has_shape=has_shape
    )


def uncapped_tail(rest: Rest, stake: int) -> Tail:
    if rest.sums.chance <= rest.noise or rest.sums.first <= 0:
        # Its chance cannot be told from rounding, so it is left out. Its moments show if a huge prize went with it.
        return Tail(mean_doubt=abs(rest.sums.first), square_doubt=abs(rest.sums.second))
    # A solution that ran out of steps leaves wins that real logs hold, so their sizes matter too.
    is_common = rest.sums.chance > 2 * TAIL * rest.triggered
    shaped = _shaped_points(rest.sums, rest.shape(None), stake) if is_common else ()
    return _standing_for(
        rest.sums, shaped or _few_points(rest.sums, rest.reach, stake), has_shape=bool(shaped)
    )


def _within(sums: Moments, low: int, high: int) -> Moments:
    """The nearest sums that wins between these two can have."""
    mean = min(max(sums.mean, Fraction(low)), Fraction(high))
    variance = min(sums.variance, (mean - low) * (high - mean))
    return Moments(sums.chance, sums.chance * mean, sums.chance * (variance + mean**2))


def _blur_doubts(rest: Rest, cut_off: CutOff, cap: int) -> tuple[Fraction, Fraction]:
    """The most that the grid's blur changes in what is cut off the mean, and off the mean square.

    It changes only rounds that reach the cap, on the grid or off it. The Cauchy-Schwarz inequality bounds the change.
    """
    blur, on_grid, square = (
        rest.triggered * cut_off.blur,
        rest.triggered * cut_off.chance,
        abs(rest.sums.second),
    )
    most_off_grid = min(rest.sums.chance, square / cap**2)
    return (
        Fraction(sqrt(blur * (most_off_grid + on_grid))),
        Fraction(2 * sqrt(blur * (square + on_grid * cap**2))) + blur,
    )


def _estimated_tail(rest: Rest, stake: int, cap: int) -> Tail:
    """Of a cap that lies beyond the solved wins: the exact sums, less what a coarser grid says that it cuts off."""
    cut_off, triggered = cut_off_by(cap, rest.triggers, rest.run), rest.triggered
    paid = rest.sums - Moments(_ZERO, triggered * cut_off.mean, triggered * cut_off.square)
    at_cap = min(triggered * cut_off.chance, paid.chance)
    at_cap = at_cap if at_cap > CAPPED_TAIL * triggered else _ZERO
    below = paid - Moments(at_cap, at_cap * cap, at_cap * cap**2)
    shaped: Points = ()
    points: Points = ()
    if below.chance > rest.noise:
        below = _within(below, rest.reach, cap)
        shaped = _shaped_points(below, rest.shape(cap), stake)
        points = tuple(
            (min(steps, cap), chance) for steps, chance in shaped or _few_points(below, rest.reach, stake)
        )
    tail = _standing_for(paid, (*points, (cap, at_cap)), has_shape=bool(shaped))
    mean_doubt, square_doubt = _blur_doubts(rest, cut_off, cap)
    return replace(
        tail,
        mean_doubt=tail.mean_doubt + mean_doubt + cap * rest.noise,
        square_doubt=tail.square_doubt + square_doubt + cap**2 * rest.noise,
        estimated_cap_chance=at_cap,
    )


def capped_tail(rest: Rest, stake: int, cap: int) -> Tail:
    if rest.sums.chance <= CAPPED_TAIL * rest.triggered or rest.sums.first <= 0:
        # Too rare to list. The cap limits what can have gone with it.
        most_chance = abs(rest.sums.chance) + rest.noise
        return Tail(
            mean_doubt=min(abs(rest.sums.first), cap * most_chance),
            square_doubt=min(abs(rest.sums.second), cap**2 * most_chance),
        )
    if rest.reach == cap:
        return Tail(((cap, rest.sums.chance),), mean_doubt=cap * rest.noise, square_doubt=cap**2 * rest.noise)
    return _estimated_tail(rest, stake, cap)
