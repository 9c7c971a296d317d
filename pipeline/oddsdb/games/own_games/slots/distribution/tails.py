"""What is listed for the wins beyond those that are solved, and how far that can put a bet's moments off."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor, lcm, sqrt

from oddsdb.games.own_games.slots.distribution.lumps import four_wins
from oddsdb.games.own_games.slots.distribution.moments import Moments
from oddsdb.games.own_games.slots.distribution.solved_wins import CAPPED_TAIL

# What the transform's rounding adds to or takes from the tail, as a share of the rounds with free spins.
_TAIL_NOISE = Fraction(1, 10**14)
_ZERO = Fraction(0)

# Wins in steps, with their chances.
Points = tuple[tuple[int, Fraction], ...]


@dataclass(frozen=True)
class Rest:
    """All rounds with free spins that win `reach` steps or more, before any cap."""

    sums: Moments
    reach: int
    # The chance of free spins.
    triggered: Fraction

    @property
    def noise(self) -> Fraction:
        return _TAIL_NOISE * self.triggered


@dataclass(frozen=True)
class Tail:
    points: Points = ()
    # How far the bet's mean and mean square may be off, in steps.
    mean_doubt: Fraction = _ZERO
    square_doubt: Fraction = _ZERO
    # Whether its points stand for wins of other sizes.
    is_lumped: bool = False
    # Of reaching a cap that lies beyond the solved wins.
    estimated_cap_chance: Fraction | None = None


def _points(sums: Moments, start: int, stake: int) -> Points:
    """A few wins from `start` on, with these sums."""
    mean = sums.first / sums.chance
    # Noise in the chances before `start` can pull the mean of the rest a little below it.
    low = max(min(start, floor(mean) - 1), stake + 1)
    if mean - low < 1e-9:
        return ((low, sums.chance),)
    variance = max(sums.second / sums.chance - mean**2, _ZERO)
    total = lcm(sums.chance.denominator, sums.first.denominator, sums.second.denominator)
    whole = int(sums.chance * total), int(sums.first * total), int(sums.second * total)
    wins = four_wins(*whole, low=low, high=ceil(mean + variance / (mean - low)))
    return tuple((win.steps, Fraction(win.numerator, win.denominator * total)) for win in wins)


def uncapped_tail(rest: Rest, stake: int) -> Tail:
    if rest.sums.chance <= rest.noise or rest.sums.first <= 0:
        # Its chance cannot be told from rounding, so it is left out. Its moments show if a huge prize went with it.
        return Tail(mean_doubt=abs(rest.sums.first), square_doubt=abs(rest.sums.second))
    return Tail(_points(rest.sums, rest.reach, stake), is_lumped=True)


def _paid_mean_bounds(rest: Rest, cap: int) -> tuple[Fraction, Fraction]:
    """The least and the most that these rounds are paid on average, whatever their distribution."""
    mean = rest.sums.first / rest.sums.chance
    variance = max(rest.sums.second / rest.sums.chance - mean**2, _ZERO)
    # Scarf's bound: no wins with this mean and variance exceed the cap by more, on average.
    most_cut = (Fraction(sqrt(variance + (cap - mean) ** 2)) - (cap - mean)) / 2
    most = min(max(mean, Fraction(rest.reach)), Fraction(cap))
    return min(max(mean - most_cut, Fraction(rest.reach)), most), most


def _estimated_tail(rest: Rest, stake: int, cap: int, cut_off: Moments) -> Tail:
    """The moments of the rest less what the cap cuts off, kept within what is possible."""
    chance, first, second = rest.sums.chance, rest.sums.first, rest.sums.second
    least, most = _paid_mean_bounds(rest, cap)
    mean = min(max((first - rest.triggered * cut_off.first) / chance, least), most)
    variance = (second - rest.triggered * max(cut_off.second, _ZERO)) / chance - mean**2
    # No wins between the two ends can vary more than this.
    variance = min(max(variance, _ZERO), (mean - rest.reach) * (cap - mean))
    paid = Moments(chance, chance * mean, chance * (variance + mean**2))
    return Tail(
        tuple((min(steps, cap), each) for steps, each in _points(paid, rest.reach, stake)),
        mean_doubt=chance * (most - least) + cap * rest.noise,
        square_doubt=abs(min(second, chance * cap**2) - chance * least**2) + cap**2 * rest.noise,
        is_lumped=True,
        estimated_cap_chance=min(rest.triggered * cut_off.chance, chance),
    )


def capped_tail(rest: Rest, stake: int, cap: int, cut_off: Callable[[], Moments]) -> Tail:
    """`cut_off` is slow, and is called only if the solved wins end short of a cap that rounds can still reach."""
    if rest.sums.chance <= CAPPED_TAIL * rest.triggered or rest.sums.first <= 0:
        # Too rare to list. The cap limits what can have gone with it.
        most_chance = abs(rest.sums.chance) + rest.noise
        return Tail(
            mean_doubt=min(abs(rest.sums.first), cap * most_chance),
            square_doubt=min(abs(rest.sums.second), cap**2 * most_chance),
        )
    if rest.reach == cap:
        return Tail(((cap, rest.sums.chance),), mean_doubt=cap * rest.noise, square_doubt=cap**2 * rest.noise)
    return _estimated_tail(rest, stake, cap, cut_off())
