"""The listed wins of a round with free spins: those that are solved, in lumps, and the tail beyond them."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from math import ceil

from oddsdb.core.arrays import Doubles
from oddsdb.core.decimals import sum_of_products
from oddsdb.equipment.lumping import GRID, LEAST_WIDTH, lumped, moments_of, payout_bands, round_bands
from oddsdb.equipment.own_game import BEST_PAID_SPIN, TOP_PRIZE, Banded, TopPrize, Unlumped
from oddsdb.slots.distribution.coarse_wins import LEAST_KNOWN
from oddsdb.slots.distribution.combinations import Spin
from oddsdb.slots.distribution.free_spins import FreeRun, round_moments
from oddsdb.slots.distribution.generating_function import far_chances, triggered_chances
from oddsdb.slots.distribution.rounds import (
    DIGITS,
    Chances,
    Rounds,
    accuracy_note,
    best_spin,
    cap_note,
    capped,
    listed,
    made_whole,
    one_in_text,
)
from oddsdb.slots.distribution.tails import ListedTail, Tail, capped_tail, uncapped_tail

MAX_LISTED_FREE = 1_500
CAPPED_DIGITS = 9
# Bounds on a chance that are within this ratio are given as one figure.
_CLOSE = 1.02


def _weights(given: Doubles, triggered: Fraction) -> dict[int, int]:
    """`given` are the chances of each win once free spins are triggered. These are for any round, in 1/GRID."""
    weights = (given * float(triggered * GRID)).tolist()
    return {steps: round(weight) for steps, weight in enumerate(weights) if weight >= 1}


def _cap_note(least: Fraction, most: Fraction, least_known: float) -> str:
    """The chance of reaching the cap is from `least` to `most`."""
    if most <= least_known:
        return f"Fewer than 1 round in {1 / LEAST_KNOWN:,.0f} reaches max_win."
    if most <= _CLOSE * least:
        return cap_note((least + most) / 2)
    at_least = f", and at least 1 in {one_in_text(least)}" if least > least_known else ""
    return f"At most about 1 round in {one_in_text(most)} reaches max_win{at_least}."


def _lump_note(width: float, tail: ListedTail, tail_start: float) -> str:
    """`tail_start` is in units of the bet."""
    note = (
        "Rounds with free spins are solved numerically, and their wins are listed in lumps with the same chance, "
        f"mean and variance: a win moves by at most {width:.1%}"
    )
    if tail.form == "as it is":
        return f"{note}."
    large = f"of {ceil(tail_start):,} units or more"
    if tail.form == "shape":
        return f"{note}. Wins {large} come from a coarser grid, and can move further."
    return f"{note}, except that a few points stand for all those {large}."


def _accuracy_notes(chances: Chances, tail: ListedTail, stake: int, digits: int) -> list[str]:
    """The digits are claimed for the return and the variance only if the tail cannot spoil them."""
    doubles = {steps: float(chance) for steps, chance in chances.items()}
    mean = sum(steps * chance for steps, chance in doubles.items())
    variance = sum((steps - mean) ** 2 * chance for steps, chance in doubles.items())
    unsolved = "The largest wins are not solved in full, so"
    of_mean, of_variance = float(tail.mean_error / stake), float(tail.square_error / stake**2)
    if tail.mean_error * 10**digits > mean:
        error = f"the return may be off by up to {of_mean:.2g}, and the variance by up to {of_variance:.2g}"
        return [f"{unsolved} {error}.", accuracy_note(digits, "The chances")]
    if tail.square_error * 10**digits > variance:
        error = f"the variance may be off by up to {of_variance:.2g}"
        return [f"{unsolved} {error}.", accuracy_note(digits, "The return and the chances")]
    return [accuracy_note(digits)]


def free_spin_rounds(start: Spin, run: FreeRun, stake: int, cap: int | None) -> Rounds:
    """`start` is the paid spin, or the purchase. `stake` is what that costs, and `cap` the most won, both in steps."""
    plain, total = capped(start.without_free_spins, cap), start.total
    exact = round_moments(start.triggers, total, run)
    given = triggered_chances(start.triggers, run, stake, cap)
    solved = _weights(given, exact.chance)

    plain_chances, notes = listed(plain, total, stake, cap)
    lumps, width = lumped(solved, GRID, stake, MAX_LISTED_FREE) if solved else (Counter(), LEAST_WIDTH)
    tail = Tail(exact - moments_of(lumps, GRID), len(given), start.triggers, run, triggered=exact.chance)
    listed_tail = capped_tail(tail, stake, cap) if cap else uncapped_tail(tail, stake)
    chances = {steps: Fraction(weight, GRID) for steps, weight in lumps.items()}
    for steps, chance in (*plain_chances.items(), *listed_tail.points):
        chances[steps] = chances[steps] + chance if steps in chances else chance

    # Free spins can add to any win, so the most that a paid spin wins is not the top prize.
    top, cap_chance, reaches_cap = best_spin(start, BEST_PAID_SPIN, stake, cap), None, False
    if cap:
        least, most = (plain_chances.get(cap, 0) + chance for chance in listed_tail.cap_chances)
        least_known = LEAST_KNOWN * exact.chance
        notes.insert(0, _cap_note(least, most, least_known))
        reaches_cap = least > least_known
        if reaches_cap and listed_tail.form == "as it is":
            cap_chance = least
            top = TopPrize(TOP_PRIZE, Fraction(cap, stake), cap_chance)
    notes.append(_lump_note(width, listed_tail, tail.reach / stake))
    if listed_tail.form != "as it is" and not reaches_cap:
        notes[-1] += " The largest outcome may not be the game's top prize."
    notes += _accuracy_notes(chances, listed_tail, stake, CAPPED_DIGITS if cap else DIGITS)

    def banded() -> Banded:
        far = given if cap else far_chances(start.triggers, run, given)
        weights = _weights(far, exact.chance)
        beyond = exact - moments_of(weights, GRID)
        if cap:
            beyond = replace(
                beyond, first=sum_of_products((chance, steps) for steps, chance in listed_tail.points)
            )
        return round_bands(payout_bands(plain, total, stake), weights, beyond, len(far), stake)

    return Rounds(
        made_whole(chances, stake),
        method="approximate",
        notes=tuple(notes),
        unlumped=Unlumped(top if top.payout else None, banded),
        cap_chance=cap_chance,
    )
