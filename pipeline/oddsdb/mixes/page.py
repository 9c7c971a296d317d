"""The result of `hold` as one HTML file, with no script and nothing to fetch."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import NormalDist

import polars as pl

from oddsdb.core.digits import fixed, readable
from oddsdb.delivery.histogram import Histogram, bars, edges_of_bars
from oddsdb.delivery.html_page import write_html
from oddsdb.mixes import phrases
from oddsdb.mixes.pools import PERCENTILES, TOTAL, Pool
from oddsdb.risk.walks.steps import grain

_TEMPLATE = Path(__file__).parent / "template"


# The chance that is left off at each end.
_TAIL = 0.001


def histogram(pool: Pool) -> Histogram:
    """It takes in the theoretical win, and the actual one unless that would squeeze the bars."""
    total, extra = pool.total(), pool.extra_win
    middle = total.percentile(0.5) + extra
    ends = [total.percentile(_TAIL) + extra, total.percentile(1 - _TAIL) + extra, pool.theoretical_win]
    span = max(ends) - min(ends) or float(pool.turnover)
    if pool.win is not None and min(ends) - span <= pool.win <= max(ends) + span:
        ends.append(float(pool.win))
    step = float(grain(net - paid.house_wins.nets[0] for paid in pool.played for net in paid.house_wins.nets))
    edges = edges_of_bars(
        min(ends), max(ends) if max(ends) > min(ends) else min(ends) + span, middle, step, margin=2
    )
    low, high = (total.percentile(level) + extra for level in (0.05, 0.95))
    return Histogram(
        [
            replace(bar, is_marked=bar.end > low and bar.start < high)
            for bar in bars(edges, total.curve(edges - extra))
        ]
    )


def write_page(
    path: Path, title: str, result: pl.DataFrame, whole: Pool, alpha: float, remarks: Sequence[str]
) -> None:
    """`whole` is the last row of the result. A failure leaves an earlier file as it was."""
    decimals = phrases.money_decimals(result)
    write_html(
        path,
        _TEMPLATE / "hold.html",
        filters={"chance": phrases.chance, "money": lambda amount: fixed(amount, decimals)},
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
