"""One tail of a total, never understated. The upper tail is the lower tail of the negated total."""

from dataclasses import dataclass
from math import log

from oddsdb.auditing.laws import Law, chernoff_at_most, chernoff_limit, law_of
from oddsdb.auditing.terms import Terms


@dataclass(frozen=True)
class Tail:
    terms: Terms
    law: Law
    effort: float

    def _closer(self, low: float, high: float) -> Law | None:
        """A sharper law that holds from `low` to `high`, if a jackpot or a whale has stretched the grid.

        A draw that alone carries the total out of that range does so whatever its size, so it can be cut.
        """
        terms = self.terms
        above, below = high - terms.floor, terms.ceiling - low
        reach = 1.25 * min(above, below) + 1e-9 * terms.widest
        if not self.law.blur or not 0 < 3 * reach < terms.widest:
            return None
        cut = terms.capped(reach) if above < below else terms.negated().capped(reach).negated()
        return law_of(cut, self.effort)

    def at_most(self, total: float) -> float:
        """At least the chance of this total or less."""
        if total < self.terms.floor:
            return 0.0
        chance = self.law.at_most(total)
        if closer := self._closer(total, total):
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
            if not (closer := self._closer(limit, high)):
                break
            limit, gain, law = max(limit, min(closer.limit(level), high)), closer.blur / law.blur, closer
            if not 0 < gain < 0.25:
                break
        return limit
