"""Stands in for a distribution that is out of reach: simulated rounds, weighted to give the exact return."""

from collections import Counter
from fractions import Fraction

import numpy as np

from oddsdb.games.own_games.slots.rounds import Rounds, capped, listed, made_whole
from oddsdb.games.own_games.slots.simulator import RoundPlayer

# Spins played, paid and free together. Fewer are played where they would make more than so many lines.
SPINS, _LINES = 500_000, 20_000_000
_FEWEST_ROUNDS = 1_000


def _with_mean(counts: Counter[int], mean: Fraction) -> dict[int, int]:
    """Reweights the largest wins, where a sample errs most, against the smallest result."""
    if mean < min(counts):
        counts[0] += 1
    least, rounds = min(counts), counts.total()
    missing = mean * rounds - sum(steps * count for steps, count in counts.items())
    large, their_part = set(), 0
    # They pay half of the return, and more where the sample is far off.
    for steps in sorted(counts.keys() - {least}, reverse=True):
        if their_part < max(mean * rounds / 2, -2 * missing):
            large.add(steps)
            their_part += (steps - least) * counts[steps]
    factor = 1 + missing / their_part if their_part else Fraction(0)
    weights = {steps: count * (factor if steps in large else Fraction(1)) for steps, count in counts.items()}
    weights[least] += rounds - sum(weights.values())
    if factor <= 0 or weights[least] <= 0:
        # A prize that was never drawn carries much of the return. One win stands for it.
        weights = {steps: Fraction(count) for steps, count in counts.items()}
        unseen = max(int(missing) + 1, 1) + max(counts)
        share = missing / (unseen - least)
        weights[unseen], weights[least] = share, weights[least] - share
        factor = share
    return {steps: int(weight * factor.denominator) for steps, weight in weights.items() if weight}


def sampled_rounds(
    play: RoundPlayer, spins_a_round: Fraction, lines: int, mean: Fraction, stake: int, cap: int | None
) -> Rounds:
    """`play` gives the steps won before the cap, and `mean` is their exact mean. The seed is fixed."""
    rounds = max(int(round(min(SPINS, _LINES // max(lines, 1)) / spins_a_round, -3)), _FEWEST_ROUNDS)
    weights = capped(_with_mean(Counter(play(np.random.default_rng(0), rounds).tolist()), mean), cap)
    chances, _ = listed(weights, weights.total(), stake, cap)
    exact = "The return before max_win" if cap else "The return"
    note = (
        f"{exact}, {float(mean / stake):.10f}, is exact. All other figures come from {rounds:,} simulated rounds, "
        "weighted to give that return. They can miss rare prizes, and then understate the variance."
    )
    return Rounds(made_whole(chances, stake), "simulated", (note,))
