"""A round of crash as steps. Each hundredth that the multiplier rises is one, and the bust is the one that lost.

A paid round's id has its cash-out, and a lost round's its bust. Multipliers are whole hundredths.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from oddsdb.core.bets import Bet, win_or_lose
from oddsdb.core.runs import Run, RunStep
from oddsdb.equipment.targets import HIGHEST_TARGET, LOWEST_TARGET, patterns

START = 100
# The steps between two of these are counted together. The first stretch has only the bust at 1.00.
_STRETCHES = (START, LOWEST_TARGET, 120, 150, 200, 300, 500, 1_000, 10_000, HIGHEST_TARGET + 1)


@lru_cache(maxsize=4096)
def _rise(rtp: Fraction, number: int, low: int, high: int) -> RunStep:
    from scipy.special import digamma

    if low == START:
        chance = float(START * rtp / LOWEST_TARGET)
        return RunStep(number, "1.00", chance, 1 - chance)
    first, past = _STRETCHES[number - 1 : number + 1]
    # The step from t is lost with the chance 1 / (t + 1), and digamma sums those.
    risk = float(digamma(high + 1) - digamma(low + 1))
    return RunStep(number, f"{first / 100:.2f} to {(past - 1) / 100:.2f}", low / high, risk)


def _rises(rtp: Fraction, start: int, end: int) -> Iterator[RunStep]:
    for number, (first, past) in enumerate(pairwise(_STRETCHES), 1):
        if (low := max(first, start)) < (high := min(past, end)):
            yield _rise(rtp, number, low, high)


def run_to(bet: Bet, rtp: Fraction, shown: int) -> Run:
    if shown == START:
        # No bet has this target, but a round may bust at it or be cashed out at it, whatever the rtp.
        bet = replace(bet, outcomes=win_or_lose(min(rtp, Fraction(START, LOWEST_TARGET)), Fraction(1)))
    won = list(_rises(rtp, START, shown))
    return Run(patterns("crash", rtp)[0].format("*"), bet, won, [*won, *_rises(rtp, shown, shown + 1)])
