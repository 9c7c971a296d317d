"""Reads the columns of a chart's table from its Vega-Lite specification."""

from collections.abc import Iterator
from typing import Any

from oddsdb.core.game import label_of

Spec = dict[str, Any]


def views(spec: Spec) -> Iterator[Spec]:
    yield spec
    for key in ("layer", "concat", "hconcat", "vconcat"):
        for view in spec.get(key, ()):
            yield from views(view)
    if "spec" in spec:
        yield from views(spec["spec"])


def _channels(spec: Spec, *names: str) -> list[Spec]:
    found = [view.get("encoding", {}).get(name) or [] for view in views(spec) for name in names]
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
    steps = [step for view in views(spec) for step in view.get("transform", ())]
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
