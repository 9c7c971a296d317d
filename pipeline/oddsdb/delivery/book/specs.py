"""A chart's Vega-Lite specification: the table that it implies, and pale marks for payouts that are cut."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from oddsdb.core.words import label_of
from oddsdb.delivery.house_cap import CUT

Spec = dict[str, Any]

# The column that says at which stakes the cap cuts a row's payout.
CUT_COLUMN = "cut_by_cap"


def _views(spec: Spec) -> Iterator[Spec]:
    yield spec
    for key in ("layer", "concat", "hconcat", "vconcat"):
        for view in spec.get(key, ()):
            yield from _views(view)
    if "spec" in spec:
        yield from _views(spec["spec"])


def _channels(spec: Spec, *names: str) -> list[Spec]:
    found = [view.get("encoding", {}).get(name) or [] for view in _views(spec) for name in names]
    return [channel for each in found for channel in (each if isinstance(each, list) else [each])]


def _column(field: str, title: Any = None, number_format: Any = None) -> Spec:
    heading = title.removesuffix(" (log scale)") if isinstance(title, str) and title else label_of(field)
    return {"field": field, "title": heading, "format": number_format}


def _axis_column(channel: Spec) -> Spec:
    """An axis has too few digits for a table, but tells whether its figures are percentages."""
    is_percent = str((channel.get("axis") or {}).get("format")).endswith(("%", "p"))
    return _column(channel["field"], channel.get("title"), ".4~p" if is_percent else None)


def table_of(spec: Spec, query_columns: list[str]) -> Spec:
    """A column for each tooltip, and for each figure that only an axis shows.

    A chart without tooltips, or with some that sum or bin its rows, gets the columns of its query.
    `formulas` are the chart's own calculated fields, where the table needs them.
    """
    steps = [step for view in _views(spec) for step in view.get("transform", ())]
    formulas = {step["as"]: step["calculate"] for step in steps if "calculate" in step}

    def is_in_rows(channel: Spec) -> bool:
        is_derived = channel.get("aggregate") or channel.get("bin")
        return channel.get("field") in (*query_columns, *formulas) and not is_derived

    tips = _channels(spec, "tooltip")
    if not tips or not all(map(is_in_rows, tips)) or any("fold" in s or "aggregate" in s for s in steps):
        return {"columns": [_column(name) for name in query_columns], "formulas": {}}
    columns: dict[str, Spec] = {}
    for tip in tips:
        columns.setdefault(tip["field"], _column(tip["field"], tip.get("title"), tip.get("format")))
    for axis in _channels(spec, "x", "y"):
        if axis.get("type") == "quantitative" and axis.get("title") and is_in_rows(axis):
            column = _axis_column(axis)
            if any(column["title"] == other["title"] for other in columns.values()):
                column["title"] += ", as drawn"
            columns.setdefault(axis["field"], column)
    return {"columns": list(columns.values()), "formulas": formulas if columns.keys() & formulas else {}}


def with_pale_cuts(spec: Spec) -> Spec:
    """Every mark with a tooltip turns pale if it is cut. Its tooltip, and so the chart's table, says when."""
    spec = deepcopy(spec)
    for view in _views(spec):
        if isinstance(tips := view.get("encoding", {}).get("tooltip"), list):
            tips.append({"field": CUT_COLUMN, "title": CUT, "type": "nominal"})
            pale = {"condition": {"test": f"isValid(datum.{CUT_COLUMN})", "value": 0.35}, "value": 1}
            view["encoding"].setdefault("opacity", pale)
    return spec
