"""Tolerance limits and a p-value for a total payout. docs/audit-method.md explains the method."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite, nextafter
from typing import Literal, get_args

import numpy as np
from scipy.special import betainc, betaincc

from oddsdb.auditing.atoms import enumerated
from oddsdb.auditing.terms import Doubles, Enclosure, Play, Rounding, Terms, enclose, rounded
from oddsdb.errors import OddsError
from oddsdb.threads import in_parallel

__all__ = ["Judgement", "Play", "Rounding", "judge", "judge_each", "level_per_test"]

SMALLEST_P_VALUE = 1e-300
# A log's total is a sum of doubles. It counts as equal to a possible total within this share.
_SUMMING = 1e-9
# This many pairs of class and outcome are worth a core of their own.
_LARGE = 10_000

# The rounds of one test, and their total payout.
Paid = tuple[Sequence[Play], float]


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
    return judge_each([(plays, payout)], alpha=alpha, decimals=decimals, rounding=rounding, tests=tests)[0]


def judge_each(
    paid: Sequence[Paid], *, alpha: float, decimals: int | None, rounding: Rounding, tests: int
) -> list[Judgement]:
    """What `judge` gives for each. Small tests are much quicker together than one by one."""
    _check_level(alpha)
    if rounding not in get_args(Rounding):
        raise OddsError(f"Unknown rounding {rounding!r}. Choose from: {', '.join(get_args(Rounding))}.")
    if not all(isfinite(payout) for _, payout in paid):
        raise OddsError("The total payout is not a finite number. Correct the rows that cause it.")
    totals = enclose([() if _is_binomial(plays) else plays for plays, _ in paid], decimals, rounding)
    return [
        _judge_binomial(plays[0], payout, alpha, decimals, rounding)
        if _is_binomial(plays)
        else _judge_total(total, payout, alpha, tests)
        for (plays, payout), total in zip(paid, totals, strict=True)
    ]


def _check_level(alpha: float) -> None:
    if not 1e-100 <= alpha < 1:
        raise OddsError(f"The level {alpha:g} is not between 1e-100 and 1. Use one such as 0.05.")


def _judge_total(total: Enclosure | None, payout: float, alpha: float, tests: int) -> Judgement:
    if not total:
        low, high = _Side(0.0, float(payout >= 0)), _Side(0.0, float(payout <= 0))
        return _judgement(0.0, low, high, payout, 0.0, alpha, is_exact=True)
    margin = _SUMMING * max(total.turnover, abs(payout))
    # A thousandth of the level pays for the remainder's passing its slack. Smaller shares serve small p-values.
    spares = [alpha / 2000 * share for share in (1.0, 1e-6, 1e-24, 1e-90)] if total.jump else [0.0]
    slacks = [total.slack(spare) if spare else 0.0 for spare in spares]
    level, trials = alpha / 2 - spares[0], np.array([spares, [margin + slack for slack in slacks]])

    def sides(terms: Terms, signs: Sequence[float]) -> list[list[float]]:
        """A row as `tails` gives it for each sign. The upper tail is the lower tail of the negated total."""
        if atoms := enumerated(terms):
            return [_listed_tail(*atoms, sign, payout, level, trials) for sign in signs]
        from oddsdb.auditing.tails import tails

        arrays = (terms.rounds, terms.starts, terms.values, terms.chances)
        found: list[list[float]] = tails(
            *arrays, terms.unit, tests, np.array(signs), float(payout), level, trials
        ).tolist()
        return found

    if total.most is total.least:
        lower, upper = sides(total.least, (1.0, -1.0))
    else:
        each = in_parallel if len(total.least.values) > _LARGE else map
        (lower,), (upper,) = each(lambda side: sides(*side), ((total.least, [1.0]), (total.most, [-1.0])))
    low, high = _Side(lower[0] - slacks[0], lower[1]), _Side(slacks[0] - upper[0], upper[1])
    is_exact = total.most is total.least and alpha > 1000 * lower[2]
    return _judgement(total.expected, low, high, payout, margin, alpha, is_exact)


def _listed_tail(
    points: Doubles, masses: Doubles, sign: float, payout: float, level: float, trials: Doubles
) -> list[float]:
    points, below = sign * points[:: int(sign)], np.append(0, masses[:: int(sign)].cumsum())
    limit = points[min(int(below.searchsorted(level, "right")), len(points)) - 1]
    chances = below[points.searchsorted(sign * payout + trials[1], "right")] + trials[0]
    return [float(limit), float(chances.min()), 0.0]


def _is_binomial(plays: Sequence[Play]) -> bool:
    return (
        len(plays) == 1
        and len((play := plays[0]).rounds) == 1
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
