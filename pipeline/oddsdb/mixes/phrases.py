"""The figures of `hold` as people read them, in the terminal and on the page."""

from math import floor, log10

import polars as pl

from oddsdb.core.chances import Notation, uncertain

_MOST_DECIMALS = 12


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
        forms = {"rounds": ",", "p_value": ".3g", "theoretical_hold": "z.2%", "hold": "z.2%"}
        return format(value, forms.get(name, f"z,.{decimals}f"))

    return [{name: text(name, value) for name, value in row.items()} for row in result.iter_rows(named=True)]
