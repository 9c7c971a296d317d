"""What is listed for the wins beyond those that are solved, and how far that can put a bet's moments off."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import sqrt
from typing import Literal

from oddsdb.core.decimals import sum_of_products
from oddsdb.equipment.lumping import Moments
from oddsdb.slots.distribution.coarse_wins import CutOff, Shape, cut_off_by, shape_beyond
from oddsdb.slots.distribution.free_spins import FreeRun, Results
from oddsdb.slots.distribution.generating_function import DAMPING
from oddsdb.slots.distribution.solved_wins import CAPPED_TAIL, TAIL
from oddsdb.slots.distribution.tail_points import Points, few_points, shaped_points

# What the transform's rounding adds to or takes from the tail, as a share of the rounds with free spins.
_TAIL_NOISE = Fraction(1, 10**14)
_ZERO = Fraction(0)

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
    mean_doubt: Fraction = _ZERO
    square_doubt: Fraction = _ZERO
    # The least and the most that the chance can be of a round with free spins that reaches the cap.
    cap_chances: tuple[Fraction, Fraction] = (_ZERO, _ZERO)


def _standing_for(sums: Moments, points: Points, form: Form) -> ListedTail:
    """Its doubts are what the points miss of the sums."""
    first = sum_of_products((chance, steps) for steps, chance in points)
    second = sum_of_products((chance, steps**2) for steps, chance in points)
    return ListedTail(points, form, abs(first - sums.first), abs(second - sums.second))


def uncapped_tail(tail: Tail, stake: int) -> ListedTail:
    sums = tail.sums
    if sums.chance <= tail.noise or sums.first <= 0:
        # Its chance cannot be told from rounding, so it is left out. Its moments show if a huge prize went with it.
        return ListedTail(mean_doubt=abs(sums.first), square_doubt=abs(sums.second))
    # Finding a shape is slow. A few points do as well for a tail that is very rare, and stays close to its start.
    is_common, is_wide = sums.chance > 2 * TAIL * tail.triggered, sums.variance > tail.reach**2
    if (is_common or is_wide) and (shaped := shaped_points(sums, tail.shape(None), stake)):
        return _standing_for(sums, shaped, "shape")
    return _standing_for(sums, few_points(sums, tail.reach, stake), "few points")


def _within(sums: Moments, low: int, high: int) -> Moments:
    """The nearest sums that wins between these two can have."""
    mean = min(max(sums.mean, Fraction(low)), Fraction(high))
    variance = min(sums.variance, (mean - low) * (high - mean))
    return Moments(sums.chance, sums.chance * mean, sums.chance * (variance + mean**2))


def _blur_doubts(tail: Tail, cut_off: CutOff, cap: int) -> tuple[Fraction, Fraction]:
    """The most that the grid's blur changes in what is cut off the mean, and off the mean square.

    Say that a round wins X, or Y on the grid, or U with every spin's win rounded up. U is the largest of the three, so
    nothing is cut off unless U reaches the cap. The cuts from X and Y then differ by at most |X - Y|, and those from
    their squares by at most 2 U |X - Y|. The blur is E[(X - Y)^2], so by the Cauchy-Schwarz inequality:

        doubt of the mean   <= sqrt(blur * P(U >= cap))
        doubt of the square <= 2 sqrt(blur * E[U^2 if U >= cap else 0])
    """
    blur, reaching = tail.triggered * cut_off.blur, cut_off.rounded_up
    chance = tail.triggered * reaching.chance + tail.noise
    square = tail.triggered * abs(reaching.second) + tail.noise * cap**2
    return Fraction(sqrt(blur * chance)), Fraction(2 * sqrt(blur * square))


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
        shaped = shaped_points(below, tail.shape(cap), stake)
        points = tuple(
            (min(steps, cap), chance) for steps, chance in shaped or few_points(below, tail.reach, stake)
        )
    listed = _standing_for(paid, (*points, (cap, likely)), "shape" if shaped else "few points")
    mean_doubt, square_doubt = _blur_doubts(tail, cut_off, cap)
    return replace(
        listed,
        mean_doubt=listed.mean_doubt + mean_doubt + cap * tail.noise,
        square_doubt=listed.square_doubt + square_doubt + cap**2 * tail.noise,
        cap_chances=(least, most),
    )


def capped_tail(tail: Tail, stake: int, cap: int) -> ListedTail:
    sums = tail.sums
    if sums.chance <= CAPPED_TAIL * tail.triggered or sums.first <= 0:
        # Too rare to list. The cap limits what can have gone with it.
        most_chance = abs(sums.chance) + tail.noise
        return ListedTail(
            mean_doubt=min(abs(sums.first), cap * most_chance),
            square_doubt=min(abs(sums.second), cap**2 * most_chance),
        )
    if tail.reach < cap:
        return _estimated_tail(tail, stake, cap)
    return ListedTail(
        ((cap, sums.chance),),
        mean_doubt=cap * tail.noise,
        square_doubt=cap**2 * tail.noise,
        cap_chances=(sums.chance, sums.chance),
    )
