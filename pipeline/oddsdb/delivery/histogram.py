"""The bars of a distribution, for the chart that template/histogram.html draws."""

from dataclasses import dataclass
from math import ceil, floor, log10

import numpy as np

from oddsdb.core.arrays import Doubles
from oddsdb.core.digits import readable

_BARS, _TICKS = 90, 6
# Many unlike stakes give totals that lie closer together than this share of the chart, or than a double can hold.
_FINEST = 1e-9


@dataclass(frozen=True)
class Bar:
    """A bar with a `name` stands for that, and not for its range."""

    start: float
    end: float
    chance: float
    is_marked: bool = False
    name: str = ""


def edges_of_bars(low: float, high: float, possible: float, step: float, margin: int = 0) -> Doubles:
    """For amounts that lie a whole number of steps from a `possible` one, with `margin` more bars at each end.

    Each bar holds equally many such amounts, or the bars would make a comb.

    >>> edges_of_bars(0, 4, 2, 2).tolist()
    [-1.0, 1.0, 3.0, 5.0]
    """
    step = max(step, (high - low) * _FINEST)
    width, origin = step * max(ceil((high - low) / _BARS / step), 1), possible - step / 2
    first, last = floor((low - origin) / width) - margin, floor((high - origin) / width) + 1 + margin
    return origin + width * np.arange(first, last + 1.0)


def bars(edges: Doubles, at_most: Doubles) -> list[Bar]:
    """From the chance of each edge or less."""
    return list(map(Bar, edges[:-1].tolist(), edges[1:].tolist(), np.diff(at_most).clip(0).tolist()))


def round_ticks(start: float, end: float, least: float) -> list[float]:
    """Round numbers for an axis, at least so far apart.

    >>> round_ticks(3, 17, 4)
    [5.0, 10.0, 15.0]
    """
    power = 10.0 ** floor(log10(least))
    step = next(first * power for first in (1, 2, 5, 10) if first * power >= least)
    return [n * step for n in range(ceil(start / step), floor(end / step) + 1)]


def _short(amount: float) -> str:
    """
    >>> _short(-20000), _short(1.25e6), _short(0.5)
    ('-20k', '1.25M', '0.5')
    """
    for size, letter in ((1e9, "bn"), (1e6, "M"), (1e3, "k")):
        if abs(amount) >= size:
            return readable(amount / size, 6) + letter
    return readable(amount, 6)


@dataclass(frozen=True)
class Histogram:
    bars: list[Bar]

    def x(self, amount: float) -> float:
        """In percent of the width. An amount beyond the bars stands at their end."""
        start, end = self.bars[0].start, self.bars[-1].end
        return round(100 * min(max((amount - start) / (end - start), 0), 1), 3)

    def covers(self, amount: float) -> bool:
        return self.bars[0].start <= amount <= self.bars[-1].end

    @property
    def tallest(self) -> float:
        return max(bar.chance for bar in self.bars)

    @property
    def ticks(self) -> dict[float, str]:
        """Round amounts and their labels, under the bars that stand for a range."""
        ranges = [bar for bar in self.bars if not bar.name] or self.bars
        start, end = ranges[0].start, ranges[-1].end
        least = (self.bars[-1].end - self.bars[0].start) / _TICKS
        return {tick: _short(tick) for tick in round_ticks(start, end, least)}
