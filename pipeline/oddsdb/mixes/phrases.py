"""The figures of `hold` as people read them, in the terminal and on the page."""

from math import floor, log10
from typing import Literal, NamedTuple

import polars as pl

from oddsdb.core.chances import Notation, uncertain
from oddsdb.core.digits import fixed, percent
from oddsdb.mixes.verdicts import ALARMS

_MOST_DECIMALS = 12
# A finding names this many bets and totals, and as many rows of the file.
_NAMED = 5


class Finding(NamedTuple):
    heading: Literal["Alarm", "Not settled", "No alarm"]
    text: str = ""


def names(result: pl.DataFrame) -> list[str]:
    """The columns that say whose row it is: the bet, the groups, and the row of the file."""
    return result.columns[: result.columns.index("rounds")] + ["file_row"] * ("file_row" in result.columns)


def _worst(rows: pl.DataFrame) -> pl.DataFrame:
    """The file's own rows come first, since they say where to look."""
    rows = rows.sort("p_value", maintain_order=True)
    is_single = pl.col("file_row").is_not_null() if "file_row" in rows.columns else pl.lit(False)
    return pl.concat([rows.filter(is_single).head(_NAMED), rows.filter(~is_single).head(_NAMED)])


def _listed(rows: pl.DataFrame) -> str:
    worst = _worst(rows)
    named = (
        f"{' '.join(filter(None, name))} is {verdict}"
        + (f" (p = {p_value:.3g})" if verdict in ALARMS else "")
        for *name, verdict, p_value in worst.select(*names(rows), "verdict", "p_value").iter_rows()
    )
    more = rows.height - worst.height
    return "; ".join(named) + (f"; and {more:,} more." if more else ".")


def findings(result: pl.DataFrame) -> list[Finding]:
    """The verdicts summed up. There is "No alarm" only if all are `ok`."""
    if "verdict" not in result.columns:
        return []
    found = []
    if (alarms := result.filter(pl.col("verdict").is_in(ALARMS))).height:
        found.append(Finding("Alarm", f"The house's win is outside the limits: {_listed(alarms)}"))
    if (unclear := result.filter(pl.col("verdict") == "unclear")).height:
        ways = _worst(unclear)["to_settle"]
        whose = "it" if unclear["to_settle"].n_unique() == 1 else "the first"
        text = (
            "These wins are outside the band, but uneven stakes or players' mistakes could explain them: "
            f"{_listed(unclear)} Their p-values hold only for the stakes that the band assumes. "
            f"To settle {whose}, {ways[0]}"
        )
        found.append(Finding("Not settled", text))
    return found or [Finding("No alarm")]


def money_decimals(result: pl.DataFrame) -> int:
    """Cents, or more where the stakes are small, as in bitcoin."""
    least = min((result["turnover"] / result["rounds"]).to_list())
    return min(max(2, -floor(log10(least))) + 2 * (least < 0.01), _MOST_DECIMALS)


def chance(value: float) -> str:
    """These chances are solved numerically, so none is shown as impossible or as certain.

    >>> chance(0.390579), chance(1e-9), chance(1 - 1e-9)
    ('39.06%', '<0.01%', '>99.99%')
    """
    return Notation(2).text(uncertain(value))


def written(result: pl.DataFrame) -> list[dict[str, str]]:
    decimals = money_decimals(result)

    def text(name: str, value: str | float | None) -> str:
        if value is None or isinstance(value, str):
            return value or ""
        if name == "loss_probability":
            return chance(value)
        if name in ("theoretical_hold", "hold"):
            return percent(value, 2)
        return f"{value:.3g}" if name == "p_value" else fixed(value, 0 if name == "rounds" else decimals)

    return [{name: text(name, value) for name, value in row.items()} for row in result.iter_rows(named=True)]
