"""The lower tail of a total, never understated. An upper tail is the lower tail of the negated total."""

from dataclasses import dataclass
from math import log

from scipy.special import ndtr

from oddsdb.risk.totals.laws import Law
from oddsdb.risk.totals.methods import law_between, law_of
from oddsdb.risk.totals.summands import Summands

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
    terms: Summands
    effort: float
    law: Law

    @classmethod
    def of(cls, terms: Summands, tests: int) -> "Tail":
        """A short log has a short, lumpy law, and one of very many `tests` gets a coarser grid."""
        effort = min(max(16 * terms.draws, 2**11), max(2**22 / tests, 2**10), 2**17)
        return cls(terms, effort, law_of(terms, effort))

    def mirrored(self) -> "Tail":
        return Tail(self.terms.negated, self.effort, self.law.mirrored())

    def _sharper(self, law: Law, low: float, high: float) -> Law | None:
        if not law.smoothing or _bound(law, high) < _SHARP * _bound(law, low - 2 * _margin(law)):
            return None
        return law_between(self.terms, self.effort, low, high)

    def chance(self, amount: float) -> float:
        """At least the chance of this total or less. Over a half it is not refined, as the p-value is then 1."""
        if amount < self.terms.floor:
            return 0.0
        law, chance = self.law, _bound(self.law, amount)
        if (
            law.smoothing
            and _bound(law, amount - 2 * _margin(law)) < 0.51
            and (sharper := self._sharper(law, amount, amount))
        ):
            chance = min(chance, _bound(sharper, amount) + law.noise)
        return min(chance, self.terms.chernoff_bound(amount)) if chance < 3 * law.noise else chance

    def limit(self, level: float) -> float:
        """Totals below this have a chance of at most `level` together."""
        law = self.law
        if level < 2 * law.noise:
            return self.terms.seldom_below(level)
        if law.smoothing and self.terms.log_floor_chance > log(level):
            return self.terms.floor
        limit = max(_limit(law, level), self.terms.floor)
        # Each look shows more closely where the limit lies, and so which prizes cannot matter to it.
        while sharper := self._sharper(law, limit, high := limit + 3 * _margin(law)):
            limit = max(limit, min(_limit(sharper, level), high))
            if sharper.smoothing > law.smoothing / 4:
                break
            law = sharper
        return limit
