"""The listed wins of a round with free spins: those that are solved, in lumps, and the tail beyond them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from oddsdb.core.decimals import sum_of_products
from oddsdb.equipment.own_game import BEST_PAID_SPIN, TOP_PRIZE, Banded, TopPrize, Unlumped
from oddsdb.games.own_games.slots.distribution.combinations import Spin
from oddsdb.games.own_games.slots.distribution.free_spins import (
    CAPPED_TAIL,
    FreeRun,
    Results,
    Solved,
    coarse_chances,
    far_chances,
    round_moments,
    triggered_chances,
)
from oddsdb.games.own_games.slots.distribution.lumps import GRID, lumped, tail_points
from oddsdb.games.own_games.slots.distribution.moments import Moments, moments_of
from oddsdb.games.own_games.slots.distribution.payout_bands import payout_bands, round_bands
from oddsdb.games.own_games.slots.distribution.rounds import (
    DIGITS,
    Chances,
    Rounds,
    accuracy_note,
    best_spin,
    cap_note,
    capped,
    listed,
    made_whole,
)

MAX_LISTED_FREE = 1_500
CAPPED_DIGITS = 9
# As shares of the rounds with free spins: the least chance of reaching the cap that is given, and what the
# transform's rounding adds to or takes from the tail.
_LEAST_KNOWN = 1e-10
_NOISE = Fraction(1, 10**14)


@dataclass(frozen=True)
class _Triggered:
    """The rounds with free spins: chances in 1/GRID below `reach` steps, and all that lies beyond, uncapped."""

    weights: dict[int, int]
    rest: Moments
    reach: int

    @classmethod
    def of(cls, given: Solved, exact: Moments) -> "_Triggered":
        """`given` are the chances of each win once free spins are triggered."""
        solved = (given * float(exact.chance * GRID)).tolist()
        weights = {steps: round(weight) for steps, weight in enumerate(solved) if weight >= 1}
        return cls(weights, exact - moments_of(weights, GRID), len(given))


@dataclass(frozen=True)
class _Tail:
    """What is listed for the wins beyond those that are solved."""

    points: tuple[tuple[int, Fraction], ...] = ()
    # How far the bet's mean and mean square may be off, in steps.
    mean_doubt: Fraction = Fraction(0)
    square_doubt: Fraction = Fraction(0)
    # Whether its points stand for wins of other sizes.
    is_lumped: bool = False


def _capped_rest(triggers: Results, run: FreeRun, exact: Moments, solved: _Triggered, cap: int) -> Moments:
    """Estimates what lies beyond the solved wins, as it is paid under a cap that lies further still."""
    wins, chances = coarse_chances(triggers, run, cap)
    rest, reach = solved.rest, solved.reach
    cut_off = max(exact.first - exact.chance * Fraction(float(chances @ wins)), Fraction(0))
    mean = min(max((rest.first - cut_off) / rest.chance, Fraction(reach)), Fraction(cap))
    far = chances * (wins >= reach)
    variance = Fraction(float(far @ (wins - float(mean)) ** 2 / far.sum())) if far.any() else Fraction(0)
    # No wins between the two ends can vary more than this.
    variance = min(variance, (mean - reach) * (cap - mean))
    return Moments(rest.chance, rest.chance * mean, rest.chance * (variance + mean**2))


def _tail(
    rest: Moments,
    reach: int,
    triggered: Fraction,
    stake: int,
    cap: int | None,
    as_capped: Callable[[], Moments],
) -> _Tail:
    """`rest` is all from `reach` steps on, and `triggered` the chance of free spins. `as_capped` estimates `rest`."""
    noise = _NOISE * triggered
    if rest.chance <= (CAPPED_TAIL * triggered if cap else noise) or rest.first <= 0:
        # Its chance cannot be told from rounding, so it is left out. Its moments show if a huge prize went with it.
        first, second, most_chance = abs(rest.first), abs(rest.second), abs(rest.chance) + noise
        if cap:
            first, second = min(first, cap * most_chance), min(second, cap**2 * most_chance)
        return _Tail((), first, second)
    if cap == reach:
        return _Tail(((reach, rest.chance),), reach * noise, reach**2 * noise)
    if not cap:
        return _Tail(tuple(tail_points(rest, reach, stake)), is_lumped=True)
    points = tuple((min(steps, cap), chance) for steps, chance in tail_points(as_capped(), reach, stake))
    # Each of these wins is paid somewhere between `reach` and the cap.
    mean_doubt = min(rest.first, cap * rest.chance) - reach * rest.chance
    square_doubt = min(rest.second, cap**2 * rest.chance) - reach**2 * rest.chance
    return _Tail(points, mean_doubt, square_doubt, is_lumped=True)


def _lump_note(width: float, tail: _Tail, tail_start: float) -> str:
    note = (
        "Rounds with free spins are solved numerically, and their wins are listed in lumps with the same chance, "
        f"mean and variance: a win moves by at most {width:.1%}"
    )
    if not tail.is_lumped:
        return f"{note}."
    one_in = float(1 / sum(chance for _, chance in tail.points))
    return (
        f"{note}, except that a few points stand for all those of {tail_start:,.0f} total bets or more "
        f"(1 round in {one_in:,.0f}), so the largest outcome is not the game's top prize."
    )


def _accuracy_notes(chances: Chances, tail: _Tail, stake: int, digits: int) -> list[str]:
    """The digits are claimed for the return and the variance only if the tail cannot spoil them."""
    doubles = {steps: float(chance) for steps, chance in chances.items()}
    mean = sum(steps * chance for steps, chance in doubles.items())
    variance = sum((steps - mean) ** 2 * chance for steps, chance in doubles.items())
    if tail.mean_doubt * 10**digits <= mean and tail.square_doubt * 10**digits <= variance:
        return [accuracy_note(digits)]
    doubt = (
        "The largest wins are not solved in full, so the return may be off by up to "
        f"{float(tail.mean_doubt / stake):.2g}, and the variance by about {float(tail.square_doubt / stake**2):.2g}."
    )
    return [doubt, accuracy_note(digits, are_moments_true=False)]


def free_spin_rounds(start: Spin, run: FreeRun, stake: int, cap: int | None) -> Rounds:
    """`start` is the paid spin, or the purchase. `stake` is what that costs, and `cap` the most won, both in steps."""
    plain, total = capped(start.without_free_spins, cap), start.total
    exact = round_moments(start.triggers, total, run)
    given = triggered_chances(start.triggers, run, stake, cap)
    solved = _Triggered.of(given, exact)

    plain_chances, notes = listed(plain, total, stake, cap)
    lumps, width = (
        lumped(solved.weights, GRID, stake, MAX_LISTED_FREE) if solved.weights else (Counter(), 0.0)
    )
    as_capped = partial(_capped_rest, start.triggers, run, exact, solved, cap or 0)
    tail = _tail(exact - moments_of(lumps, GRID), solved.reach, exact.chance, stake, cap, as_capped)
    chances = {steps: Fraction(weight, GRID) for steps, weight in lumps.items()}
    for steps, chance in (*plain_chances.items(), *tail.points):
        chances[steps] = chances[steps] + chance if steps in chances else chance
    notes.append(_lump_note(width, tail, solved.reach / stake))
    notes += _accuracy_notes(chances, tail, stake, CAPPED_DIGITS if cap else DIGITS)

    # Free spins can add to any win, so the most that a paid spin wins is not the top prize.
    top, cap_chance = best_spin(start, BEST_PAID_SPIN, stake, cap), None
    if cap and not tail.is_lumped:
        if chances.get(cap, 0) > _LEAST_KNOWN * exact.chance:
            cap_chance = chances[cap]
            top = TopPrize(TOP_PRIZE, Fraction(cap, stake), cap_chance)
        too_rare = f"Fewer than 1 round in {1 / _LEAST_KNOWN:,.0f} reaches max_win."
        notes.insert(0, cap_note(cap_chance) if cap_chance else too_rare)

    def banded() -> Banded:
        far = solved if cap else _Triggered.of(far_chances(start.triggers, run, given), exact)
        rest = (
            replace(far.rest, first=sum_of_products((chance, steps) for steps, chance in tail.points))
            if cap
            else far.rest
        )
        return round_bands(payout_bands(plain, total, stake), far.weights, rest, far.reach, stake)

    return Rounds(
        made_whole(chances, stake),
        method="approximate",
        notes=tuple(notes),
        unlumped=Unlumped(top if top.payout else None, banded),
        cap_chance=cap_chance,
    )
