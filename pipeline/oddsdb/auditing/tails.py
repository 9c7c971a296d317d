"""One tail of a total, never understated. The upper tail is the lower tail of the negated total."""

from dataclasses import dataclass
from math import log

from oddsdb.auditing.laws import OUTSIDE, Law, chernoff_at_most, chernoff_limit, law_of
from oddsdb.auditing.terms import Terms

# A law is sharp enough where its blur changes a chance by less than this factor.
_SHARP = 1.03
# Below this many rounds, totals near the floor are likely enough that `_reach` gains little from a search.
_LONG = 1000


def _reach(terms: Terms, total: float) -> float:
    """A draw this far above its least carries the sum past `total`, but for a chance within a law's noise."""
    reach = 1.25 * (total - terms.floor) + 1e-9 * terms.widest
    if terms.rounds.sum() >= _LONG:
        guess = 2 * (total - chernoff_limit(terms, OUTSIDE))
        if 0 < 3 * guess < min(reach, terms.widest):
            others = terms.without_draws_over(guess)
            if others.widest and chernoff_limit(others, OUTSIDE) + guess > total:
                return guess
    return reach


@dataclass(frozen=True)
class Tail:
    terms: Terms
    law: Law
    effort: float

    def _closer(self, law: Law, low: float, high: float) -> Law | None:
        """A sharper law that holds from `low` to `high`, if a jackpot or a whale has stretched the grid.

        A draw that alone carries the total out of that range does so whatever its size, so it can be cut.
        """
        if not law.blur or law.at_most(high) < _SHARP * law.at_most(low - 2 * law.blur):
            return None
        terms, negated = self.terms, self.terms.negated()
        above, below = _reach(terms, high), _reach(negated, -low)
        if not 0 < 3 * min(above, below) < terms.widest:
            return None
        return law_of(terms.capped(above) if above < below else negated.capped(below).negated(), self.effort)

    def at_most(self, total: float) -> float:
        """At least the chance of this total or less. Over a half it is not refined: the p-value is 1."""
        if total < self.terms.floor:
            return 0.0
        chance = self.law.at_most(total)
        if self.terms.log_floor_chance > log(0.5) or self.law.at_most(total - 2 * self.law.blur) > 0.51:
            return chance
        if closer := self._closer(self.law, total, total):
            chance = min(chance, closer.at_most(total))
        if chance < 2 * self.law.noise:
            chance = min(chance, chernoff_at_most(self.terms, total))
        return chance

    def limit(self, level: float) -> float:
        """Totals below this have a chance of at most `level` together."""
        terms, law = self.terms, self.law
        if level < 2 * law.noise:
            return max(law.limit(level), chernoff_limit(terms, level))
        limit = max(law.limit(level), terms.floor)
        if law.blur and terms.log_floor_chance > log(level):
            return terms.floor
        # A second look follows where the first only showed how much can be cut.
        for _ in range(3):
            high = limit + 3 * law.blur
            if not (closer := self._closer(law, limit, high)):
                break
            limit, gain, law = max(limit, min(closer.limit(level), high)), closer.blur / law.blur, closer
            if not 0 < gain < 0.25:
                break
        return limit
