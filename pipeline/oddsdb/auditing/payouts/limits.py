"""Tolerance limits and a p-value for a total payout. docs/audit-method.md explains the method."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import log, nextafter
from typing import Literal

from scipy.special import ndtr

from oddsdb.auditing.payouts.rules import PayoutRules
from oddsdb.auditing.payouts.total_bounds import Play, TotalBounds, bernstein_margin, bound_totals
from oddsdb.core.chances import NEARLY_NEVER
from oddsdb.risk.totals.laws import Law
from oddsdb.risk.totals.methods import law_between, law_of
from oddsdb.risk.totals.summands import Summands
from oddsdb.runtime.threads import in_parallel

# A total is a sum of doubles. It counts as equal to a possible total within this share of the turnover.
SUMMING_NOISE = 1e-9
# This many pairs of class and outcome are worth a core of their own.
_LARGE = 10_000
# The shares of a tail's level that may be spared for the remainder of `TotalBounds`. The limits spare the first.
# A p-value is never below its spare, so it tries the smaller ones too.
_SPARE_SHARES = (1e-3, 1e-9, 1e-27, 1e-93)
# P(total <= t) <= P(total + noise <= t + 3 deviations) / Φ(3). The rest of the margin is half a step of the grid.
_MARGIN, _WITHIN_MARGIN = 3.2, float(ndtr(3))
# A law is sharp enough where its smoothing changes a chance by less than this factor.
_SHARP = 1.03


def _margin(law: Law) -> float:
    return _MARGIN * law.smoothing


def _bound(law: Law, amount: float) -> float:
    """At least the chance of this total or less."""
    chance = max(law.at_most(amount + _margin(law)), 0.0) + law.noise
    return chance / _WITHIN_MARGIN if law.smoothing else chance


def _limit(law: Law, level: float) -> float:
    """Totals below this have a chance of at most `level` together."""
    return law.first_past(level * (_WITHIN_MARGIN if law.smoothing else 1) - law.noise) - _margin(law)


@dataclass(frozen=True)
class Tail:
    """The lower tail of a total, never understated. An upper tail is the lower tail of the negated total."""

    summands: Summands
    effort: float
    law: Law

    @classmethod
    def of(cls, summands: Summands, tests: int) -> "Tail":
        """A short log has a short, lumpy law, and one of very many `tests` gets a coarser grid."""
        effort = min(max(16 * summands.draws, 2**11), max(2**22 / tests, 2**10), 2**17)
        return cls(summands, effort, law_of(summands, effort))

    def mirrored(self) -> "Tail":
        return Tail(self.summands.negated, self.effort, self.law.mirrored())

    def _sharper(self, law: Law, low: float, high: float) -> Law | None:
        if not law.smoothing or _bound(law, high) < _SHARP * _bound(law, low - 2 * _margin(law)):
            return None
        return law_between(self.summands, self.effort, low, high)

    def chance(self, amount: float) -> float:
        """At least the chance of this total or less. Over a half it is not refined, as the p-value is then 1."""
        if amount < self.summands.floor:
            return 0.0
        law, chance = self.law, _bound(self.law, amount)
        if (
            law.smoothing
            and _bound(law, amount - 2 * _margin(law)) < 0.51
            and (sharper := self._sharper(law, amount, amount))
        ):
            chance = min(chance, _bound(sharper, amount) + law.noise)
        return min(chance, self.summands.chernoff_bound(amount)) if chance < 3 * law.noise else chance

    def limit(self, level: float) -> float:
        """Totals below this have a chance of at most `level` together."""
        law = self.law
        if level < 2 * law.noise:
            return self.summands.seldom_below(level)
        if law.smoothing and self.summands.log_floor_chance > log(level):
            return self.summands.floor
        limit = max(_limit(law, level), self.summands.floor)
        # Each look shows more closely where the limit lies, and so which prizes cannot matter to it.
        while sharper := self._sharper(law, limit, high := limit + 3 * _margin(law)):
            limit = max(limit, min(_limit(sharper, level), high))
            if sharper.smoothing > law.smoothing / 4:
                break
            law = sharper
        return limit


@dataclass(frozen=True)
class Judgement:
    """The verdict is "ok" exactly when the payout is within the limits, ends included, and p_value > alpha."""

    lower_payout: float
    upper_payout: float
    p_value: float
    verdict: Literal["ok", "low", "high"]
    method: Literal["exact", "bounded"]


def _lower_side(tail: Tail, total: TotalBounds, payout: float, alpha: float) -> tuple[float, float]:
    """The lower limit, and the chance of this payout or less.

    The remainder passes its margin with at most a spare chance. So each spare gives a bound, and the least counts.
    """
    if not total.jump:
        return tail.limit(alpha / 2), tail.chance(payout)
    margin = partial(bernstein_margin, total.variance, total.jump)
    spares, chance = [alpha / 2 * share for share in _SPARE_SHARES], 1.0
    for spare in spares:
        chance = min(chance, tail.chance(payout + margin(spare)) + spare)
        # A smaller spare could save a tenth at most.
        if chance > 10 * spare:
            break
    return tail.limit(alpha / 2 - spares[0]) - margin(spares[0]), chance


def _judged(total: TotalBounds, payout: float, alpha: float, tests: int, extra_edge: float) -> Judgement:
    if total.most is total.least:
        lower_tail = Tail.of(total.least, tests)
        upper_tail = lower_tail.mirrored()
        is_exact = not lower_tail.law.smoothing and alpha > 1000 * lower_tail.law.noise
    else:
        each = in_parallel if len(total.least.values) > _LARGE else map
        lower_tail, upper_tail = each(partial(Tail.of, tests=tests), (total.least, total.most.negated))
        is_exact = False
    noise = SUMMING_NOISE * max(total.turnover, abs(payout))
    less, more = (max(edge, 0) * total.turnover for edge in (extra_edge, -extra_edge))
    lower, chance_below = _lower_side(lower_tail, total, payout + less + noise, alpha)
    negated_upper, chance_above = _lower_side(upper_tail, total, noise + more - payout, alpha)

    # Twelve digits hide the noise of the doubles, and move a limit by much less than `noise`.
    lower, upper = (float(f"{limit:.12g}") + 0.0 for limit in (lower - less, more - negated_upper))
    lower = payout if payout < lower <= payout + noise else lower
    upper = payout if payout - noise <= upper < payout else upper
    verdict: Literal["ok", "low", "high"] = "low" if payout < lower else "high" if payout > upper else "ok"
    # The limits and the chances are separate bounds on the same tails, so either may correct the other.
    p_value = float(f"{min(max(2 * min(chance_below, chance_above), NEARLY_NEVER), 1.0):.12g}")
    p_value = max(p_value, nextafter(alpha, 1)) if verdict == "ok" else min(p_value, alpha)
    return Judgement(lower, upper, p_value, verdict, "exact" if is_exact else "bounded")


def judge(
    paid: Sequence[tuple[Sequence[Play], float]],
    rules: PayoutRules,
    alpha: float,
    tests: int = 1,
    extra_edge: float = 0,
) -> list[Judgement]:
    """Tests the total payout of each list of plays. An honest game is "low" or "high" with at most alpha / 2 each.

    Where there are very many `tests` in all, each gets a coarser grid, which can only widen its limits. The players'
    play may cost them anything from nothing to `extra_edge`, which moves one limit out by as much.
    """
    totals = bound_totals([plays for plays, _ in paid], rules)
    return [
        _judged(total, payout, alpha, tests, extra_edge)
        for total, (_, payout) in zip(totals, paid, strict=True)
    ]
