"""The result of `hold` as one HTML file, with no script and nothing to fetch."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import NormalDist

import polars as pl

from oddsdb.core.digits import percent, readable
from oddsdb.delivery.histogram import Histogram, bars, edges_of_bars
from oddsdb.delivery.html_page import REPORT_STYLE, write_html
from oddsdb.mixes import phrases
from oddsdb.mixes.findings import findings, is_unusual
from oddsdb.mixes.pools import PERCENTILES, Pool
from oddsdb.risk.walks.steps import grain

_TEMPLATE = Path(__file__).parent / "template"
# The chance that is left off at each end.
_TAIL = 0.001


def histogram(pool: Pool, band: tuple[float, float]) -> Histogram:
    """It takes in the theoretical win, and the actual one and the marked `band` unless they squeeze the bars."""
    total, extra = pool.total(), pool.extra_win
    middle = total.percentile(0.5) + extra
    ends = [total.percentile(_TAIL) + extra, total.percentile(1 - _TAIL) + extra, pool.theoretical_win]
    span = max(ends) - min(ends) or float(pool.turnover)
    others = band if pool.win is None else (*band, float(pool.win))
    ends += [amount for amount in others if min(ends) - span <= amount <= max(ends) + span]
    step = float(grain(net - paid.house_wins.nets[0] for paid in pool.played for net in paid.house_wins.nets))
    edges = edges_of_bars(
        min(ends), max(ends) if max(ends) > min(ends) else min(ends) + span, middle, step, margin=2
    )
    low, high = band
    return Histogram(
        [
            replace(bar, is_marked=bar.end > low and bar.start < high)
            for bar in bars(edges, total.curve(edges - extra))
        ]
    )


def write_page(
    path: Path,
    house_name: str | None,
    title: str,
    result: pl.DataFrame,
    whole: Pool,
    alpha: float,
    remarks: Sequence[str],
) -> None:
    """`whole` is the last row of the result. A failure leaves an earlier file as it was."""
    rows = phrases.shown_rows(result)
    total = phrases.whole_of(rows)
    # A page with verdicts shows their limits, and any other the 5th and 95th percentiles.
    low, high = ("lower_win", "upper_win") if total.get("verdict") else ("win_p05", "win_p95")
    write_html(
        path,
        _TEMPLATE / "hold.html",
        styles=[REPORT_STYLE],
        filters={
            "chance": phrases.chance,
            "money": phrases.money_in_brief(result),
            "percent": lambda ratio: percent(ratio, 1),
        },
        house_name=house_name,
        title=title,
        findings=findings(result),
        groups=phrases.group_columns(result),
        rows=rows,
        total=total,
        is_unusual=is_unusual(total),
        chart=histogram(whole, (total[low], total[high])) if whole.has_rounds else None,
        percentiles=PERCENTILES,
        normal={
            name: whole.theoretical_win + whole.std_dev * NormalDist().inv_cdf(chance)
            for name, chance in PERCENTILES.items()
        },
        alpha=f"{readable(100 * alpha)}%",
        remarks=remarks,
    )
