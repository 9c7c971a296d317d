"""A house's caps for many stakes at once: `House.cap` as arrays and as SQL."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsdb.core.terms import House

Doubles = NDArray[np.float64]


class Chords(NamedTuple):
    """Over a range of stakes, a payout lies on or above a straight line, and at most `bulges` above it."""

    at_lowest: Doubles
    slopes: Doubles
    bulges: Doubles


@dataclass(frozen=True)
class Caps:
    """False if the house has no cap."""

    house: House

    def __bool__(self) -> bool:
        return self.house.has_cap

    def _lines(self) -> list[tuple[float, float]]:
        """Each cap as so many stakes plus so much money."""
        house = self.house
        lines = ((1, house.max_profit), (0, house.max_payout), (house.max_multiplier, 0))
        return [
            (float(times), float(plus)) for times, plus in lines if times is not None and plus is not None
        ]

    def at(self, stakes: Doubles) -> Doubles:
        """The most that each stake is paid."""
        most = np.full(len(stakes), np.inf)
        for times, plus in self._lines():
            most = np.minimum(most, times * stakes + plus)
        return most

    def multiplier_at(self, stake: float) -> float:
        return min((times + plus / stake for times, plus in self._lines()), default=np.inf)

    def multiplier_sql(self) -> str:
        """The most that a row is paid, in stakes."""
        return f"least({', '.join(f'{times:.17e} + {plus:.17e} / stake' for times, plus in self._lines())})"

    def chords(self, multipliers: Doubles, lowest: Doubles, highest: Doubles) -> Chords:
        """The capped payout of each multiplier, for stakes from `lowest` to a greater `highest`.

        It is the least of some straight lines, and so concave. A concave function is nowhere further above its
        chord than twice what it is in the middle.
        """
        first, middle, last = (
            np.minimum(stakes * multipliers, self.at(stakes))
            for stakes in (lowest, (lowest + highest) / 2, highest)
        )
        slopes = np.clip((last - first) / (highest - lowest), 0, multipliers)
        return Chords(first, slopes, np.maximum(2 * middle - first - last, 0))


NO_CAPS = Caps(House())
