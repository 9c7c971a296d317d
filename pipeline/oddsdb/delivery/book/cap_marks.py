"""Marks the payouts of a chart or a list that the house's cap cuts. They are known by their columns' names."""

from copy import deepcopy

from oddsdb.delivery.book.chart_tables import Spec, views
from oddsdb.delivery.book.packing import Result
from oddsdb.delivery.house_cap import CUT, Cap

BEFORE_THE_CAP = (
    "Charts and lists give the odds and the best play without it. The page Stakes has edges as paid."
)

_CUT_COLUMN = "cut_by_cap"
# The columns that hold a payout in stakes, and what each lacks to include the stake.
_PAYOUTS = {"payout": 0, "payout_multiplier": 0, "top_payout_multiplier": 0, "target": 0, "net_units": 1}
_CHANGED_BY_A_CAP = {*_PAYOUTS, "house_edge", "edge", "ruin_probability", "ahead_probability"}


def has_listed_odds(result: Result) -> bool:
    return "cap_edge" not in result.columns and not _CHANGED_BY_A_CAP.isdisjoint(result.columns)


def with_cuts(result: Result, cap: Cap) -> Result:
    """With a last column that says at which stakes each row's payout is cut. If none is, the result itself."""
    if not (name := next((name for name in _PAYOUTS if name in result.columns), None)):
        return result
    payouts = result.column(name)
    cuts = {pays: cap.cuts(pays + _PAYOUTS[name]) for pays in set(payouts) if isinstance(pays, int | float)}
    if not any(cuts.values()):
        return result
    rows = [(*row, cuts.get(pays)) for row, pays in zip(result.rows, payouts, strict=True)]
    return Result([*result.columns, _CUT_COLUMN], rows)


def with_pale_cuts(spec: Spec) -> Spec:
    """Every mark with a tooltip turns pale if it is cut. Its tooltip, and so the chart's table, says when."""
    spec = deepcopy(spec)
    for view in views(spec):
        if isinstance(tips := view.get("encoding", {}).get("tooltip"), list):
            tips.append({"field": _CUT_COLUMN, "title": CUT, "type": "nominal"})
            pale = {"condition": {"test": f"isValid(datum.{_CUT_COLUMN})", "value": 0.35}, "value": 1}
            view["encoding"].setdefault("opacity", pale)
    return spec
