"""The dashboard's charts: as they are declared, as Superset's form fields, and as the query that its API runs.

A game's tab is declared in `sql/<game>/dashboard.yml`, and the others in `sql/dashboard/`.
"""

import json
import re
from dataclasses import dataclass, field
from typing import Any, Literal

import yaml

from oddsdb.delivery.column_types import is_number
from oddsdb.delivery.dashboard.datasets import Dataset, d3_format, heading
from oddsdb.runtime.paths import ASSETS

Fields = dict[str, Any]

ROW_LIMIT = 10_000
# The dashboard's styles hide a table's columns whose names end so. Its search and its download still have them.
FOUND_BY, IN_FULL = "found_by", "_in_full"


@dataclass(frozen=True)
class TabChart:
    """docs/bi.md says what each field does."""

    id: str
    title: str
    kind: Literal["number", "bars", "columns", "line", "scatter", "table", "list"]
    dataset: str
    where: str = "true"
    by: str | None = None
    series: str | None = None
    values: dict[str, str] = field(default_factory=dict)
    show: list[str] = field(default_factory=list)
    search: str | None = None
    sort: str | None = None
    descending: bool = False
    format: str | None = None
    up_to: float | None = None
    log: bool = False
    note: str = ""
    ignores: list[str] = field(default_factory=list)
    width: int = 6
    height: int = 50

    @property
    def groups(self) -> list[str]:
        """The columns that tell one mark from another."""
        return [column for column in (self.by, self.series) if column]


@dataclass(frozen=True)
class Tab:
    title: str
    order: int
    text: str
    charts: list[TabChart]
    # It needs settings that most databases lack, so its charts without rows are left out with no note.
    optional: bool = False


def declared_tabs() -> list[Tab]:
    tabs = []
    for path in [*ASSETS.glob("sql/dashboard/*.yml"), *ASSETS.glob("sql/*/dashboard.yml")]:
        fields = yaml.safe_load(path.read_text("utf-8"))
        charts = [TabChart(id=name, **chart) for name, chart in fields.pop("charts").items()]
        tabs.append(Tab(charts=charts, **fields))
    return sorted(tabs, key=lambda tab: tab.order)


def _calculated(label: str, expression: str) -> Fields:
    return {"expressionType": "SQL", "sqlExpression": expression, "label": label, "hasCustomLabel": True}


def _short_of_certain(expression: str, number_format: str) -> str:
    """Superset's formats can only round. So a chance that would round to 0% or 100% is held one step from it."""
    decimals = re.search(r"\.(\d+)~?%", number_format)
    if not decimals or "probability" not in expression:
        return expression
    least, most = f"0.0{'0' * int(decimals[1])}1", f"0.99{'9' * int(decimals[1])}"
    return (
        f"case when {expression} > 0 and {expression} < {least} then {least} "
        f"when {expression} > {most} and {expression} < 1 then {most} else {expression} end"
    )


def _metrics(chart: TabChart, dataset: Dataset) -> list[Fields]:
    """A bare column is shown only where a mark's rows agree on it, so that nothing is averaged by accident."""
    metrics = []
    for (label, value), number_format in zip(chart.values.items(), _formats(chart, dataset), strict=True):
        if value.isidentifier():
            value = f"case when min({value}) = max({value}) then min({value}) end"
        metrics.append(_calculated(label, _short_of_certain(value, number_format)))
    return metrics


def _search_text(phrases: str, dataset: Dataset) -> str:
    """Superset looks for one unbroken phrase. So this also spells x2.50 as 2.5x, and puts the game between
    the phrases, where "red roulette" and "roulette red" both find it."""
    typed = f"translate({phrases}, '×:', 'x')"
    turned = rf"regexp_replace({typed}, 'x([0-9]+([.][0-9]*[1-9])?)[.0]*', '\1x', 'g')"
    text = f"concat_ws('; ', {typed}, nullif({turned}, {typed}))"
    return f"replace({text}, '; ', concat(' ', game_label, ' '))" if "game_label" in dataset.columns else text


def _table_columns(chart: TabChart, dataset: Dataset) -> list[str | Fields]:
    shown = {name: _short_of_certain(name, chart.format or dataset.format_of(name)) for name in chart.show}
    hidden = {name + IN_FULL: name for name, value in shown.items() if value != name}
    hidden |= {FOUND_BY: _search_text(chart.search, dataset)} if chart.search else {}
    return [name if value == name else _calculated(name, value) for name, value in (shown | hidden).items()]


def _formats(chart: TabChart, dataset: Dataset) -> list[str]:
    return [chart.format or dataset.format_of(expression) for expression in chart.values.values()]


def _ticks(number_format: str) -> str:
    """Without trailing zeros, so that an axis reads 5% and not 5.00%."""
    return number_format if "~" in number_format else f"{number_format[:-1]}~{number_format[-1]}"


def _table_order(chart: TabChart, dataset: Dataset) -> list[tuple[str, bool]]:
    """By `sort`, or else by the columns from the left, each in the dictionary's order."""
    names = [chart.sort] if chart.sort else chart.show
    sorters = dict.fromkeys(dataset.columns[name].sort_column or name for name in names)
    return [(name, not chart.descending) for name in sorters]


def _number(chart: TabChart, dataset: Dataset) -> Fields:
    return {
        "viz_type": "big_number_total",
        "metric": _metrics(chart, dataset)[0],
        "y_axis_format": _formats(chart, dataset)[0],
        "header_font_size": 0.5,
    }


def _table(chart: TabChart, dataset: Dataset) -> Fields:
    shown = [dataset.columns[name] for name in chart.show]
    # A percentage keeps its trailing zeros, so that a column's decimal points line up.
    formats = {
        c.name: chart.format or d3_format(c.display_format).replace("~%", "%") for c in shown if is_number(c)
    }
    return {
        "viz_type": "table",
        "query_mode": "raw",
        "all_columns": _table_columns(chart, dataset),
        "order_by_cols": [json.dumps(order) for order in _table_order(chart, dataset)],
        "column_config": {
            name: {"d3NumberFormat": code, "d3SmallNumberFormat": code} for name, code in formats.items()
        },
        "include_search": chart.kind == "table",
        "show_cell_bars": False,
        "allow_render_html": False,
    }


def _scatter(chart: TabChart, dataset: Dataset) -> Fields:
    (x, y), (x_format, y_format) = _metrics(chart, dataset), _formats(chart, dataset)
    return {
        "viz_type": "bubble_v2",
        "entity": chart.by,
        "series": chart.series,
        "x": x,
        "y": y,
        "size": _calculated("Bets", "count(*)"),
        "max_bubble_size": "10",
        "opacity": 0.8,
        "x_axis_label": x["label"],
        "y_axis_label": y["label"],
        "x_axis_title_margin": 30,
        "y_axis_title_margin": 50,
        "xAxisFormat": _ticks(x_format),
        "y_axis_format": _ticks(y_format),
        "logXAxis": chart.log,
        "show_legend": True,
    }


def _axis_order(chart: TabChart, dataset: Dataset) -> Fields:
    """Superset can order an axis by a hidden metric only if the chart has no `series`."""
    if chart.series:
        return {}
    # A horizontal chart is drawn from the bottom up.
    ascending = {"x_axis_sort_asc": chart.kind != "bars"}
    if chart.sort in chart.values:
        return ascending | {"x_axis_sort": chart.sort}
    column = chart.sort or dataset.columns[str(chart.by)].sort_column or chart.by
    return ascending | {
        "x_axis_sort": "Order",
        "timeseries_limit_metric": _calculated("Order", f"min({column})"),
    }


def _on_axes(chart: TabChart, dataset: Dataset) -> Fields:
    is_horizontal, is_single = chart.kind == "bars", len(chart.values) == 1
    return _axis_order(chart, dataset) | {
        "viz_type": "echarts_timeseries_line" if chart.kind == "line" else "echarts_timeseries_bar",
        "orientation": "horizontal" if is_horizontal else "vertical",
        "x_axis": chart.by,
        "xAxisForceCategorical": True,
        "xAxisLabelInterval": "0",
        "x_axis_title": "" if is_horizontal else heading(str(chart.by)),
        "x_axis_title_margin": 0 if is_horizontal else 30,
        "groupby": [chart.series] if chart.series else [],
        "metrics": _metrics(chart, dataset),
        "truncate_metric": True,
        "y_axis_format": _ticks(_formats(chart, dataset)[0]),
        "y_axis_bounds": [None, chart.up_to],
        "logAxis": chart.log,
        "markerEnabled": True,
        "show_value": is_horizontal,
        # Unstacked, a negative bar has its value on the left, over its name. One bar looks the same stacked.
        "stack": "Stack" if is_horizontal and is_single and not chart.series else None,
        "only_total": False,
        "show_legend": bool(chart.series) or not is_single,
        "sort_series_type": "name",
        "sort_series_ascending": True,
        "rich_tooltip": True,
        "showTooltipTotal": False,
        "showTooltipPercentage": False,
    }


_KINDS = {"number": _number, "table": _table, "list": _table, "scatter": _scatter}
_KINDS |= dict.fromkeys(("bars", "columns", "line"), _on_axes)


def chart_fields(chart: TabChart, dataset: Dataset) -> Fields:
    """The browser builds its query from `params`. The API, alerts and reports use `query_context`."""
    where = {"expressionType": "SQL", "clause": "WHERE", "sqlExpression": chart.where}
    params = _KINDS[chart.kind](chart, dataset) | {"adhoc_filters": [where], "row_limit": ROW_LIMIT}
    query: Fields = {"extras": {"where": chart.where}, "row_limit": ROW_LIMIT}
    if params["viz_type"] == "table":
        query |= {"columns": params["all_columns"], "orderby": _table_order(chart, dataset)}
    else:
        query |= {"columns": chart.groups, "metrics": _metrics(chart, dataset)}
    context = {"queries": [query], "form_data": params, "result_format": "json", "result_type": "full"}
    return {
        "slice_name": chart.title,
        "description": chart.note or None,
        "viz_type": params["viz_type"],
        "params": params,
        "query_context": json.dumps(context),
    }
