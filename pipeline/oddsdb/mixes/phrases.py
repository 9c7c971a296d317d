"""The figures of `hold` as people read them, in the terminal and on the page."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from math import floor, log10
from typing import Any

import polars as pl

from oddsdb.core.chances import Notation, uncertain
from oddsdb.core.digits import fixed, percent
from oddsdb.mixes.pools import TOTAL

Row = dict[str, Any]

_MOST_DECIMALS = 12
# From this turnover on, a summary leaves out the cents.
_LARGE_TURNOVER = 10**6


def group_columns(result: pl.DataFrame) -> list[str]:
    return result.columns[1 : result.columns.index("rounds")]


def shown_rows(result: pl.DataFrame) -> list[Row]:
    """The rows without the total of a single bet, which would repeat it.

    Each has the house's name for its `bet`, else the id, its `groups` by heading, and the `difference` in its win.
    That of a single bet `is_whole_group`.
    """
    headings, rows = group_columns(result), []
    figures = result.columns[1 + len(headings) :]
    for bet_id, *cells in result.iter_rows():
        row = dict(zip(figures, cells[len(headings) :], strict=True))
        row |= {"bet_id": bet_id, "bet": row.get("name") or bet_id, "is_total": bet_id == TOTAL}
        row["groups"] = {name: cell for name, cell in zip(headings, cells, strict=False) if cell is not None}
        if "actual_win" in row:
            win = row["actual_win"]
            row["difference"] = None if win is None else win - row["theoretical_win"]
        rows.append(row)
    bets = Counter(
        tuple(row["groups"].values()) for row in rows if not (row["is_total"] or row.get("file_row"))
    )
    for row in rows:
        row["is_whole_group"] = bets[tuple(row["groups"].values())] == 1
    return [row for row in rows if not (row["is_total"] and row["is_whole_group"])]


def whole_of(rows: list[Row]) -> Row:
    """The one of `shown_rows` that covers the whole mix."""
    return next(row for row in reversed(rows) if not row.get("file_row"))


def money_decimals(result: pl.DataFrame) -> int:
    """Cents, or more where the stakes are small, as in bitcoin."""
    least = min((result["turnover"] / result["rounds"].fill_null(1)).to_list())
    return 2 if least >= 0.01 else min(2 - floor(log10(least)), _MOST_DECIMALS)


def money_in_brief(result: pl.DataFrame) -> Callable[[float], str]:
    """For the findings and the page."""
    return partial(fixed, decimals=0 if result["turnover"][-1] >= _LARGE_TURNOVER else money_decimals(result))


def chance(value: float) -> str:
    """These chances are solved numerically, so none is shown as impossible or as certain.

    >>> chance(0.390579), chance(1e-9), chance(1 - 1e-9)
    ('39.06%', '<0.01%', '>99.99%')
    """
    return Notation(2).text(uncertain(value))


def figure(name: str, value: float, decimals: int) -> str:
    """A cell of the terminal's tables. `decimals` are those of money."""
    if name == "loss_probability":
        return chance(value)
    if name in ("theoretical_hold", "hold"):
        return percent(value, 2)
    return f"{value:.3g}" if name == "p_value" else fixed(value, 0 if name == "rounds" else decimals)
