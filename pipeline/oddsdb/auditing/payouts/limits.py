"""Tolerance limits and a p-value for a total payout. docs/audit-method.md explains the method."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import isfinite, nextafter
from typing import Literal, NamedTuple, get_args

from oddsdb.auditing.payouts.bounding_sums import Enclosure, Play, Rounding, enclose
from oddsdb.auditing.payouts.caps import NO_CAPS, Caps
from oddsdb.auditing.payouts.tails import Tail
from oddsdb.core.chances import NEARLY_NEVER
from oddsdb.core.errors import OddsError
from oddsdb.runtime.threads import in_parallel

__all__ = ["Judgement", "Play", "Rounding", "judge", "judge_each", "level_per_test"]

SMALLEST_P_VALUE = NEARLY_NEVER
# A log's total is a sum of doubles. It counts as equal to a possible total within this share.
_SUMMING = 1e-9
# This many pairs of class and outcome are worth a core of their own.
_LARGE = 10_000
# The shares of a tail's level that may be spared for the remainder of an `Enclosure`. The limits spare the first.
# A p-value is never below its spare, so it tries the smaller ones too.
_SPARE_SHARES = (1e-3, 1e-9, 1e-27, 1e-93)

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


class _Side(NamedTuple):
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
    caps: Caps = NO_CAPS,
) -> Judgement:
    """Tests the total paid, stakes included. An honest game is "low" or "high" with at most alpha / 2 each.

    One of very many `tests` gets a coarser grid, which can only widen its limits.
    """
    return judge_each(
        [(plays, payout)], alpha=alpha, decimals=decimals, rounding=rounding, tests=tests, caps=caps
    )[0]


def judge_each(
    paid: Sequence[Paid],
    *,
    alpha: float,
    decimals: int | None,
    rounding: Rounding,
    tests: int,
    caps: Caps = NO_CAPS,
) -> list[Judgement]:
    """What `judge` gives for each. Small tests are much quicker together than one by one."""
    _check_level(alpha)
    if rounding not in get_args(Rounding):
        raise OddsError(f"Unknown rounding {rounding!r}. Choose from: {', '.join(get_args(Rounding))}.")
    if not all(isfinite(payout) for _, payout in paid):
        raise OddsError("The total payout is not a finite number. Correct the rows that cause it.")
    totals = enclose([plays for plays, _ in paid], decimals, rounding, caps)
    return [_judged(total, payout, alpha, tests) for total, (_, payout) in zip(totals, paid, strict=True)]


def _check_level(alpha: float) -> None:
    if not 1e-100 <= alpha < 1:
        raise OddsError(f"The level {alpha:g} is not between 1e-100 and 1. Use one such as 0.05.")


def _lower_side(tail: Tail, total: Enclosure, payout: float, alpha: float) -> _Side:
    """The remainder passes its slack with at most a spare chance. So each spare gives a bound, and the least counts."""
    if not total.jump:
        return _Side(tail.limit(alpha / 2), tail.chance(payout))
    spares, chance = [alpha / 2 * share for share in _SPARE_SHARES], 1.0
    for spare in spares:
        chance = min(chance, tail.chance(payout + total.slack(spare)) + spare)
        # A smaller spare could save a tenth at most.
        if chance > 10 * spare:
            break
    return _Side(tail.limit(alpha / 2 - spares[0]) - total.slack(spares[0]), chance)


def _judged(total: Enclosure | None, payout: float, alpha: float, tests: int) -> Judgement:
    if not total:
        low, high = _Side(0.0, float(payout >= 0)), _Side(0.0, float(payout <= 0))
        return _judgement(0.0, low, high, payout, 0.0, alpha, is_exact=True)
    if total.most is total.least:
        lower = Tail.of(total.least, tests)
        upper = lower.mirrored()
        is_exact = not lower.law.smoothing and alpha > 1000 * lower.law.noise
    else:
        each = in_parallel if len(total.least.values) > _LARGE else map
        lower, upper = each(partial(Tail.of, tests=tests), (total.least, total.most.negated))
        is_exact = False
    margin = _SUMMING * max(total.turnover, abs(payout))
    low, negated = (
        _lower_side(lower, total, payout + margin, alpha),
        _lower_side(upper, total, margin - payout, alpha),
    )
    return _judgement(
        total.expected, low, _Side(-negated.limit, negated.chance), payout, margin, alpha, is_exact
    )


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
