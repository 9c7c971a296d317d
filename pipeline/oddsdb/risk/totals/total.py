"""Chances and percentiles of a total, exact where that is within reach, and labelled where it is not."""

from collections.abc import Iterable
from fractions import Fraction
from math import ceil, floor, isqrt, log10
from typing import Self

import numpy as np

from oddsdb.core.arrays import Doubles
from oddsdb.core.bets import Method
from oddsdb.core.chances import rounded_chance, uncertain
from oddsdb.risk.totals.laws import Binomial, Law, PartialLaw
from oddsdb.risk.totals.methods import law_between, law_of
from oddsdb.risk.totals.summands import Summands
from oddsdb.risk.walks.steps import EXACT, PERCENTILES, Steps, grain

# This gives lattices of up to four million points.
EFFORT = 2**18
# A smoothed percentile lies within so many of the smoothing's deviations of the true one.
_DEVIATIONS = 9
# A cumulative chance that misses a level by less than this is an exact tie.
_TIE = 1e-11
# Sums past 2^53 are rounded, by less than this share.
_ROUNDING = 2.0**-50

Amount = Fraction | float


def _side(at_most: float, above: bool) -> float:
    return 1 - at_most if above else at_most


class Total:
    """It is `origin + unit * k`, where k is the whole number that `summands` sum to, so that ties are exact.

    `method` and `resolution` describe the coarsest answer given so far. The latter is its law's `smoothing`.
    """

    def __init__(self, origin: Fraction, unit: Fraction, summands: Summands) -> None:
        self._origin, self._unit, self._summands = origin, unit, summands
        self._ceiling = round(-summands.negated.floor)
        self._law = law_of(summands, EFFORT)
        self.method: Method = "exact"
        self.resolution = 0.0

    @classmethod
    def of(cls, plays: Iterable[tuple[Steps, int]]) -> Self:
        """So many rounds of each bet. The nets of all are in one unit, such as money."""
        rounds_of: dict[Steps, int] = {}
        for steps, rounds in plays:
            rounds_of[steps] = rounds_of.get(steps, 0) + rounds
        origin = sum((rounds * steps.nets[0] for steps, rounds in rounds_of.items()), Fraction(0))
        varying = {steps: rounds for steps, rounds in rounds_of.items() if rounds and steps.nets[1:]}
        rises = {steps: [net - steps.nets[0] for net in steps.nets] for steps in varying}
        unit = grain(rise for each in rises.values() for rise in each)
        widest = max((each[-1] for each in rises.values()), default=0)
        # Thousands of unlike denominators give a grain that no double can count in.
        is_lattice = widest < unit * 2**200
        unit = unit if is_lattice else Fraction(widest, 2**200)
        summands = [
            (rounds, [float(rise / unit) for rise in rises[steps]], list(map(float, steps.chances)))
            for steps, rounds in varying.items()
        ]
        return cls(origin, unit, Summands.of(summands or [(1, [0.0], [1.0])], float(is_lattice)))

    def _sharper(self, law: Law, low: float, high: float) -> Law | None:
        return law_between(self._summands, EFFORT, low, high) if law.smoothing else None

    def _note_use_of(self, law: Law) -> None:
        if law.smoothing or law.noise > EXACT:
            self.method = "approximate"
            self.resolution = max(self.resolution, float(self._unit * law.smoothing))

    def _chance(self, k: int, *, above: bool = False) -> float:
        """Of point k or a lower one, or else of those above it. It is 0 or 1 only if it is so."""
        if not 0 <= k < self._ceiling:
            return _side(0.0 if k < 0 else 1.0, above)
        return uncertain(self._solved_chance(k, above))

    def _solved_chance(self, k: int, above: bool) -> float:
        edge = k * (1 + _ROUNDING) if k > 2**50 else k + 0.5
        law = self._law
        if law.smoothing and not self._summands.low - 1 <= edge <= self._summands.high + 1:
            return _side(0.0 if edge < self._summands.low else 1.0, above)
        law = self._sharper(law, edge, edge) or law
        self._note_use_of(law)
        if isinstance(law.law if isinstance(law, PartialLaw) else law, Binomial):
            return law.mirrored().at_most(-edge) if above else law.at_most(edge)
        # The other laws have noise in the twelfth decimal.
        return round(abs(_side(law.at_most(edge), above)), 11)

    def _place(self, amount: Amount) -> Fraction:
        """A float is taken as the decimal that it prints as."""
        exactly = Fraction(str(amount)) if isinstance(amount, float) else amount
        return (exactly - self._origin) / self._unit

    def at_most(self, amount: Amount) -> float:
        return self._chance(floor(self._place(amount)))

    def below(self, amount: Amount) -> float:
        return self._chance(ceil(self._place(amount)) - 1)

    def above(self, amount: Amount) -> float:
        return self._chance(floor(self._place(amount)), above=True)

    def percentile(self, level: float) -> float:
        """The least total with at least this chance at or below it. If smoothed, only its true digits are kept."""
        law = self._law
        found = law.first_past(level - _TIE)
        # Each look shows more closely where the percentile lies, and so which prizes cannot matter to it.
        while True:
            low, high = found - _DEVIATIONS * law.smoothing, found + _DEVIATIONS * law.smoothing
            sharper = self._sharper(law, low, high)
            if not sharper or sharper.smoothing > law.smoothing / 2:
                break
            law, found = sharper, min(max(sharper.first_past(level - _TIE), low), high)
        self._note_use_of(law)
        total = self._origin + self._unit * round(found)
        if law.smoothing:
            total = round(total, 1 - floor(log10(self._unit * law.smoothing)))
        return float(min(max(total, self._origin), self._origin + self._unit * self._ceiling))

    def curve(self, amounts: Doubles) -> Doubles:
        """Quick chances of each amount or less, as fine as a chart needs."""
        places = (np.asarray(amounts) - float(self._origin)) / float(self._unit) + 1e-6
        return np.clip([self._law.at_most(place) for place in places.tolist()], 0, 1)


def session_result(steps: Steps, rounds: int) -> dict[str, float | str]:
    """Of flat stakes with no limit on the bankroll.

    The chance of ending ahead or over three deviations from the mean, and the percentiles of the total.
    """
    total, mean = Total.of([(steps, rounds)]), rounds * steps.mean
    # Exact where the square root is rational, which is the only way for a total to lie on the band's edge.
    top, bottom = (9 * rounds * steps.variance).as_integer_ratio()
    band = Fraction(isqrt(top * bottom * 10**60), bottom * 10**30)
    outside = total.below(mean - band) + total.above(mean + band)
    return {
        "ahead_probability": rounded_chance(total.above(0), 12),
        "outside_band_probability": rounded_chance(outside, 10),
        **{f"net_p{percent:02d}_units": total.percentile(percent / 100) for percent in PERCENTILES},
        "method": total.method,
    }
