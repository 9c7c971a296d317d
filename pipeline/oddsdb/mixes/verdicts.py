"""Judges actual wins. An alarm must hold for every spread of stakes that the `Stakes` of its rows allow."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from oddsdb.auditing.payouts import SMALLEST_P_VALUE, Judgement, Play, judge_each, level_per_test
from oddsdb.mixes.pools import Pool
from oddsdb.mixes.worst_case import most_chance

# A sum of doubles may miss its true value by this share.
_NOISE = 1e-9


class Verdict(NamedTuple):
    """`low` and `high` are said of the house's win."""

    p_value: float
    verdict: Literal["ok", "unclear", "low", "high"]


def _plays(pool: Pool) -> list[Play]:
    plays = []
    for paid, rounds in pool.played.items():
        stake = np.array([float(paid.stake)])
        plays.append(Play(paid.steps, np.array([rounds]), rounds * stake, rounds * stake**2, stake, stake))
    return plays


def _payout(pool: Pool) -> float:
    """What would have been paid without the players' mistakes."""
    return float(pool.turnover - (pool.win or 0)) + pool.extra_win


def _confirmed(pool: Pool, found: Judgement, level: float) -> Verdict:
    if found.verdict == "ok":
        return Verdict(found.p_value, "ok")
    # A low payout is a high win.
    sign, p_value = 1 if found.verdict == "low" else -1, found.p_value
    if not pool.is_fully_known:
        margin = pool.win_error + _NOISE * float(pool.turnover)
        bound = 2 * most_chance(pool, float(pool.win or 0) - sign * margin, sign)
        if bound > level:
            return Verdict(p_value, "unclear")
        p_value = max(p_value, bound, SMALLEST_P_VALUE)
    return Verdict(p_value, "high" if sign > 0 else "low")


def verdicts(pools: Sequence[Pool], alpha: float) -> dict[Pool, Verdict]:
    """For the pools that have an actual win. The chance of any false alarm among them is at most `alpha`."""
    payouts = {pool: _payout(pool) for pool in pools if pool.win is not None}
    level, tests = level_per_test(alpha, len(payouts)), len(payouts)

    def judged(paid: dict[Pool, float]) -> dict[Pool, Judgement]:
        asked = [(_plays(pool), payout) for pool, payout in paid.items()]
        found = judge_each(asked, alpha=level, decimals=None, rounding="down", tests=tests) if asked else []
        return dict(zip(paid, found, strict=True))

    found = judged(payouts)
    # A figure that only its rounding puts outside the limits is judged at the limit.
    nearest = {
        pool: min(max(payouts[pool], each.lower_payout), each.upper_payout)
        for pool, each in found.items()
        if each.verdict != "ok"
    }
    found |= judged({pool: at for pool, at in nearest.items() if abs(at - payouts[pool]) <= pool.win_error})
    return {pool: _confirmed(pool, each, level) for pool, each in found.items()}
