"""The result of `hold` as one HTML file, with no script and nothing to fetch."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, log10
from pathlib import Path
from statistics import NormalDist

import numpy as np
import polars as pl

from oddsdb.core.digits import fixed, readable
from oddsdb.delivery.files import reserve_file, writing_file
from oddsdb.delivery.html_page import render_page, require_html_name
from oddsdb.mixes import phrases
from oddsdb.mixes.pools import PERCENTILES, TOTAL, Pool
from oddsdb.risk.walks.steps import grain

_TEMPLATE = Path(__file__).parent / "template"


_BARS, _TICKS = 90, 6
# The chance that is left off at each end.
_TAIL = 0.001
# Many unlike stakes give totals that lie closer together than this share of the chart, or than a double can hold.
_FINEST = 1e-9


@dataclass(frozen=True)
class Bar:
    start: float
    end: float
    chance: float


@dataclass(frozen=True)
class Histogram:
    bars: list[Bar]

    def x(self, amount: float) -> float:
        """An amount beyond the bars stands at their end."""
        start, end = self.bars[0].start, self.bars[-1].end
        return round(100 * min(max((amount - start) / (end - start), 0), 1), 3)

    def covers(self, amount: float) -> bool:
        return self.bars[0].start <= amount <= self.bars[-1].end

    @property
    def tallest(self) -> float:
        return max(bar.chance for bar in self.bars)

    @property
    def ticks(self) -> list[float]:
        start, end = self.bars[0].start, self.bars[-1].end
        step = _round_step((end - start) / _TICKS)
        return [n * step for n in range(ceil(start / step), floor(end / step) + 1)]


def _round_step(least: float) -> float:
    power = 10.0 ** floor(log10(least))
    return next(first * power for first in (1, 2, 5, 10) if first * power >= least)


def histogram(pool: Pool) -> Histogram:
    """It takes in the theoretical win, and the actual one unless that would squeeze the bars."""
    total, extra = pool.total(), pool.extra_win
    middle = total.percentile(0.5) + extra
    ends = [total.percentile(_TAIL) + extra, total.percentile(1 - _TAIL) + extra, pool.theoretical_win]
    span = max(ends) - min(ends) or float(pool.turnover)
    if pool.win is not None and min(ends) - span <= pool.win <= max(ends) + span:
        ends.append(float(pool.win))
    # Each bar holds equally many of the possible totals, or the bars would make a comb.
    step = float(grain(net - paid.house_wins.nets[0] for paid in pool.played for net in paid.house_wins.nets))
    step = max(step, span * _FINEST)
    width = step * ceil((max(ends) - min(ends) or span) / _BARS / step)
    first, last = floor((min(ends) - middle) / width) - 2, ceil((max(ends) - middle) / width) + 3
    edges = middle - step / 2 + width * np.arange(first, last + 1)
    chances = np.maximum(np.diff(total.curve(edges - extra)), 0)
    return Histogram(list(map(Bar, edges[:-1].tolist(), edges[1:].tolist(), chances.tolist())))


def require_page_name(path: Path) -> Path:
    """Refuses a name before any work is spent."""
    require_html_name(path, "The page of --report")
    reserve_file(path)
    return path


def _short(amount: float) -> str:
    """
    >>> _short(-20000), _short(1.25e6), _short(0.5)
    ('-20k', '1.25M', '0.5')
    """
    for size, letter in ((1e9, "bn"), (1e6, "M"), (1e3, "k")):
        if abs(amount) >= size:
            return readable(amount / size, 6) + letter
    return readable(amount, 6)


def write_page(
    path: Path, title: str, result: pl.DataFrame, whole: Pool, alpha: float, remarks: Sequence[str]
) -> None:
    """`whole` is the last row of the result. A failure leaves an earlier file as it was."""
    decimals = phrases.money_decimals(result)
    html = render_page(
        _TEMPLATE / "hold.html",
        filters={"chance": phrases.chance, "money": lambda amount: fixed(amount, decimals), "short": _short},
        title=title,
        groups=phrases.names(result)[1:],
        findings=phrases.findings(result),
        rows=phrases.written(result),
        figures=result.row(-1, named=True),
        total_id=TOTAL,
        chart=histogram(whole),
        percentiles=PERCENTILES,
        normal={
            name: whole.theoretical_win + whole.std_dev * NormalDist().inv_cdf(chance)
            for name, chance in PERCENTILES.items()
        },
        alpha=f"{readable(100 * alpha)}%",
        remarks=remarks,
    )
    with writing_file(path) as scratch:
        scratch.write_bytes(html)
