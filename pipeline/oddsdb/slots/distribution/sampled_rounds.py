"""Stands in for a distribution that is out of reach: simulated rounds, weighted to give the exact return."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from math import lcm, sqrt

import numpy as np

from oddsdb.core.errors import OddsError
from oddsdb.equipment.lumping import moments_of
from oddsdb.slots.distribution.rounds import Rounds, capped, listed, made_whole
from oddsdb.slots.expectation import SlotWager
from oddsdb.slots.rules import Slot
from oddsdb.slots.simulator import round_player

# Spins played, paid and free together. Fewer are played where they would make more than so many lines.
SPINS, _LINES = 500_000, 20_000_000
_FEWEST_ROUNDS = 1_000
_MOST_SPINS_A_ROUND = 5_000
# Under a cap, the standard errors by which weighting may move the sample's return.
_MOST_SHIFT = 4


def _largest_scaled(counts: Counter[int], mean: Fraction, missing: Fraction) -> dict[int, Fraction]:
    """Scales the largest wins, where a sample errs most, to add the `missing` steps. The least result makes room."""
    least, rounds = min(counts), counts.total()
    # They pay half of the return, and more where the sample is far off.
    enough = max(mean * rounds / 2, -2 * missing)
    large, their_part = [], 0
    for steps in sorted(counts.keys() - {least}, reverse=True):
        if their_part < enough:
            large.append(steps)
            their_part += (steps - least) * counts[steps]
    weights = {steps: Fraction(count) for steps, count in counts.items()}
    for steps in large:
        weights[steps] *= 1 + missing / their_part
    weights[least] += rounds - sum(weights.values())
    return weights


def _with_unseen_prize(counts: Counter[int], missing: Fraction) -> dict[int, Fraction]:
    """One win stands for the prizes that were never drawn, and pays the `missing` steps."""
    least, unseen = min(counts), max(counts) + int(missing) + 1
    share = missing / (unseen - least)
    weights = {steps: Fraction(count) for steps, count in counts.items()}
    return weights | {unseen: share, least: weights[least] - share}


def with_mean(sample: Counter[int], mean: Fraction) -> dict[int, int]:
    """Whole weights for the sample's wins that give exactly this mean."""
    if _mean(sample) == mean:
        return dict(sample)
    # Weights cannot bring a mean down to the least result, so such a sample gets one loss.
    counts = sample + Counter([0]) if mean <= min(sample) else sample
    missing = mean * counts.total() - sum(steps * count for steps, count in counts.items())
    weights = _largest_scaled(counts, mean, missing)
    if len(counts) == 1 or weights[min(counts)] <= 0:
        weights = _with_unseen_prize(counts, missing)
    scale = lcm(*(weight.denominator for weight in weights.values()))
    return {steps: int(weight * scale) for steps, weight in weights.items()}


def _mean(weights: Mapping[int, int]) -> Fraction:
    return moments_of(weights, sum(weights.values())).first


def _standard_error(sample: Counter[int]) -> float:
    moments = moments_of(sample, sample.total())
    return sqrt((moments.second - moments.first**2) / sample.total())


def _rounds_to_play(slot: Slot, wager: SlotWager) -> int:
    if wager.spins_a_round > _MOST_SPINS_A_ROUND:
        raise OddsError(
            f"A round has {float(wager.spins_a_round):,.0f} free spins on average, which is too many to solve or to "
            "simulate. Award fewer, or give max_spins."
        )
    spins = min(SPINS, _LINES // max(len(slot.lines), 1))
    return max(int(round(spins / wager.spins_a_round, -3)), _FEWEST_ROUNDS)


def sampled_rounds(slot: Slot, wager: SlotWager) -> Rounds:
    """The seed is fixed."""
    rounds, stake, cap = _rounds_to_play(slot, wager), slot.steps(wager.price), slot.cap
    wins = round_player(slot, wager)(np.random.default_rng(0), rounds)
    sample = Counter(map(int, wins))
    weights, as_played = capped(with_mean(sample, wager.mean * slot.stake), cap), capped(sample, cap)
    how = ", weighted to give that return"
    if cap and abs(_mean(weights) - _mean(as_played)) > _MOST_SHIFT * _standard_error(as_played):
        # What the sample lacks is then in rare prizes, of which the cap cuts off most.
        weights, how = as_played, ""
    chances, _ = listed(weights, weights.total(), stake, cap)
    exact = "The return before max_win" if cap else "The return"
    note = (
        f"{exact}, {float(wager.mean / wager.price):.10f}, is exact. All other figures come from {rounds:,} "
        f"simulated rounds{how}. They can miss rare prizes, and then understate the variance."
    )
    return Rounds(made_whole(chances, stake), "simulated", (note,))
