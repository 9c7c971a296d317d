"""Where the page's charts put things. Places are in percent of a chart's width or height."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from math import log10

import polars as pl

from oddsdb.auditing.monitor.daily_rows import ROLLING_DAYS
from oddsdb.auditing.report.results import Row
from oddsdb.core.digits import readable
from oddsdb.delivery.histogram import round_ticks

# The evidence is drawn in powers of ten, and cut off at these.
_LEAST_EVIDENCE, _MOST_EVIDENCE = 1e-4, 100


def _place(value: float, start: float, end: float) -> float:
    return round(100 * min(max((value - start) / (end - start), 0), 1), 2)


def strip(row: Row) -> dict[str, float]:
    """The limits of one result, its theoretical return and its actual one, on a scale that takes in all four."""
    columns = ("lower_rtp", "upper_rtp", "return_to_player", "actual_rtp")
    low, high = min(row[column] for column in columns), max(row[column] for column in columns)
    margin = 0.08 * (high - low) or 1
    return {column: _place(row[column], low - margin, high + margin) for column in columns}


@dataclass(frozen=True)
class Timeline:
    """The monitor's rows for one test: its returns above, and the evidence below."""

    days: pl.DataFrame

    @cached_property
    def _drawn(self) -> pl.DataFrame:
        """Caps and the mix of bets move the theoretical return, so it is taken over the days of `rolling_rtp`."""
        theory, turnover = pl.col("return_to_player"), pl.col("turnover")
        due, staked = (
            amount.rolling_sum_by(pl.col("day").str.to_date(), f"{ROLLING_DAYS}d")
            for amount in (theory.fill_null(0) * turnover, theory.is_not_null() * turnover)
        )
        return self.days.with_columns(return_to_player=pl.when(theory.is_not_null()).then(due / staked))

    @cached_property
    def _ends(self) -> tuple[float, float]:
        first, last = (date.fromisoformat(self.days["day"][n]).toordinal() for n in (0, -1))
        return first - 0.5, last + 0.5

    def x(self, day: str, shift: float = 0) -> float:
        """Of the day's middle, or so many days from it."""
        return _place(date.fromisoformat(day).toordinal() + shift, *self._ends)

    @cached_property
    def _returns(self) -> tuple[float, float]:
        values = pl.concat(self._drawn["rolling_rtp", "return_to_player"]).drop_nulls().to_list()
        low, high = min(values, default=1), max(values, default=1)
        margin = max(0.08 * (high - low), 0.002)
        return low - margin, high + margin

    def _y(self, column: str, value: float) -> float:
        if column == "evidence":
            return _place(log10(max(value, _LEAST_EVIDENCE)), log10(_MOST_EVIDENCE), log10(_LEAST_EVIDENCE))
        return _place(value, *self._returns[::-1])

    def line(self, column: str) -> str:
        """The points of a polyline. A lone day is as wide as the chart."""
        known = self._drawn.select("day", column).drop_nulls().rows()
        shifts: Sequence[float] = (0,) if len(known) > 1 else (-0.5, 0.5)
        return " ".join(
            f"{self.x(day, shift)},{self._y(column, value)}" for day, value in known for shift in shifts
        )

    @property
    def return_ticks(self) -> dict[float, str]:
        low, high = self._returns
        ticks = round_ticks(low, high, (high - low) / 5)
        return {self._y("rolling_rtp", tick): f"{readable(100 * tick)}%" for tick in ticks}

    @property
    def evidence_ticks(self) -> dict[float, str]:
        return {
            self._y("evidence", tick): readable(tick) for tick in (_LEAST_EVIDENCE, 0.01, 1, _MOST_EVIDENCE)
        }

    @property
    def alarm_level(self) -> float:
        return self._y("evidence", 1)
