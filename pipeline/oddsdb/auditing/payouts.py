"""Tolerance limits and a p-value for a total payout. docs/audit-method.md explains the method."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite, nextafter
from typing import Literal, get_args

import numpy as np
from scipy.special import betainc, betaincc

from oddsdb.auditing.laws import law_of
from oddsdb.auditing.tails import Tail
from oddsdb.auditing.terms import Enclosure, Play, Rounding, enclose, rounded
from oddsdb.errors import OddsError
from oddsdb.threads import in_parallel

__all__ = ["Judgement", "Play", "Rounding", "judge", "level_per_test"]

SMALLEST_P_VALUE = 1e-300
# A log's total is a sum of doubles. It counts as equal to a possible total within this share.
_SUMMING = 1e-9


@dataclass(frozen=True)
class Judgement:
    """The verdict is "ok" exactly when the payout is within the limits, ends included, and p_value > alpha."""

    expected_payout: float
    lower_payout: float
    upper_payout: float
    p_value: float
    verdict: Literal["ok", "low", "high"]
    method: Literal["exact", "bounded", "approximate"]


@dataclass(frozen=True)
class _Side:
    """A limit, and the chance of a payout as far out on that side as the one observed."""

    limit: float
    chance: float


def level_per_test(alpha: float, tests: int) -> float:
    """Bonferroni's level, which holds even where bets share their rounds, as red and black share a spin.

    >>> level_per_test(0.05, 10)
    0.005
    """
    _check_level(alpha)
    return alpha / max(tests, 1)


def judge(
    plays: Sequence[Play],
    payout: float,
    *,
    alpha: float,
    decimals: int | None,
    rounding: Rounding,
    tests: int = 1,
) -> Judgement:
    """Tests the total paid, stakes included. An honest game is "low" or "high" with at most alpha / 2 each.

    One of very many `tests` gets a coarser grid, which can only widen its limits.
    """
    _check_level(alpha)
    if rounding not in get_args(Rounding):
        raise OddsError(f"Unknown rounding {rounding!r}. Choose from: {', '.join(get_args(Rounding))}.")
    if not isfinite(payout):
        raise OddsError("The total payout is not a finite number. Correct the rows that cause it.")
    if len(plays) == 1 and _is_binomial(plays[0]):
        return _judge_binomial(plays[0], payout, alpha, decimals, rounding)
    if not (total := enclose(plays, decimals, rounding)):
        low, high = _Side(0.0, float(payout >= 0)), _Side(0.0, float(payout <= 0))
        return _judgement(0.0, low, high, payout, 0.0, alpha, is_exact=True)
    # A short log has a short, lumpy law, and there may be very many of them.
    effort = max(min(16.0 * total.least.rounds.sum(), 2**17, 2**23 / tests), 2**11)
    shared = law_of(total.least, effort) if total.most is total.least else None
    margin = _SUMMING * max(total.turnover, abs(payout))

    def side(is_low: bool) -> _Side:
        terms = total.least if is_low else total.most
        law = shared or law_of(terms, effort)
        tail = Tail(terms, law, effort) if is_low else Tail(terms.negated(), law.negated(), effort)
        return _side(total, tail, margin + (payout if is_low else -payout), alpha / 2)

    is_large = len(total.least.values) > 10_000
    low, high = in_parallel(side, (True, False)) if is_large else map(side, (True, False))
    is_exact = shared is not None and not shared.blur and alpha > 1000 * shared.noise
    return _judgement(total.expected, low, _Side(-high.limit, high.chance), payout, margin, alpha, is_exact)


def _check_level(alpha: float) -> None:
    if not 1e-100 <= alpha < 1:
        raise OddsError(f"The level {alpha:g} is not between 1e-100 and 1. Use one such as 0.05.")


def _side(total: Enclosure, tail: Tail, payout: float, level: float) -> _Side:
    if not total.jump:
        return _Side(tail.limit(level), tail.at_most(payout))
    # A thousandth of the level pays for the remainder's passing its slack.
    spare = level / 1000
    limit, chance = tail.limit(level - spare) - total.slack(spare), 1.0
    for share in (1.0, 1e-6, 1e-24, 1e-90):
        chance = min(chance, tail.at_most(payout + total.slack(spare * share)) + spare * share)
        if chance > 10 * spare * share:
            break
    return _Side(limit, chance)


def _is_binomial(play: Play) -> bool:
    return (
        len(play.rounds) == 1
        and len(play.steps.nets) == 2
        and play.rounds[0] > 0
        and 0 < play.lowest_stakes[0] == play.highest_stakes[0] < np.inf
    )


def _judge_binomial(
    play: Play, payout: float, alpha: float, decimals: int | None, rounding: Rounding
) -> Judgement:
    rounds, stake, chance = int(play.rounds[0]), float(play.lowest_stakes[0]), float(play.steps.chances[1])
    amounts = np.array(
        [stake * ((net.numerator + net.denominator) / net.denominator) for net in play.steps.nets]
    )
    least, most = (side.tolist() for side in rounded(amounts, decimals, rounding))
    wins, margin = range(rounds + 1), _SUMMING * max(rounds * stake, abs(payout))

    def paid(prizes: list[float], k: float) -> float:
        return (rounds - k) * prizes[0] + k * prizes[1]

    def at_most(k: int) -> float:
        return float(betaincc(k + 1, rounds - k, chance)) if 0 <= k < rounds else float(k >= 0)

    def at_least(k: int) -> float:
        return float(betainc(k, rounds - k + 1, chance)) if 0 < k <= rounds else float(k <= 0)

    low = _Side(
        paid(least, bisect_left(wins, True, key=lambda k: at_most(k) > alpha / 2)),
        at_most(bisect_left(wins, True, key=lambda k: paid(least, k) > payout + margin) - 1),
    )
    high = _Side(
        paid(most, bisect_left(wins, True, key=lambda k: at_least(k) <= alpha / 2) - 1),
        at_least(bisect_left(wins, True, key=lambda k: paid(most, k) >= payout - margin)),
    )
    expected = (paid(least, rounds * chance) + paid(most, rounds * chance)) / 2
    return _judgement(expected, low, high, payout, margin, alpha, is_exact=least == most)


def _judgement(
    expected: float, low: _Side, high: _Side, payout: float, margin: float, alpha: float, is_exact: bool
) -> Judgement:
    # Twelve digits hide the noise of the doubles, and move a limit by much less than the margin.
    lower, upper = (float(f"{limit:.12g}") + 0.0 for limit in (low.limit, high.limit))
    lower = payout if payout < lower <= payout + margin else lower
    upper = payout if payout - margin <= upper < payout else upper
    verdict: Literal["ok", "low", "high"] = "low" if payout < lower else "high" if payout > upper else "ok"
    # The limits and the chances are separate bounds on the same tails, so either may correct the other.
    p_value = float(f"{min(max(2 * min(low.chance, high.chance), SMALLEST_P_VALUE), 1.0):.12g}")
    p_value = max(p_value, nextafter(alpha, 1)) if verdict == "ok" else min(p_value, alpha)
    method: Literal["exact", "bounded"] = "exact" if is_exact else "bounded"
    return Judgement(float(f"{expected:.12g}"), lower, upper, p_value, verdict, method)
