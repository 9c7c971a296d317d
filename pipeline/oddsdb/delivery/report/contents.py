"""Which charts the odds book holds, and the rows of each."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import altair as alt
import duckdb

from oddsdb.core.charts import Chart, Page, Widget
from oddsdb.delivery.report import overview, risk, stakes
from oddsdb.delivery.report.users_charts import users_charts
from oddsdb.equipment.chart_style import THEME
from oddsdb.warehouse.blame import in_python
from oddsdb.warehouse.lineup import lineup_for_reading
from oddsdb.warehouse.precedence import project_as_built, redirected_chart
from oddsdb.warehouse.state import read_state

Rows = list[tuple[Any, ...]]


@dataclass(frozen=True)
class Result:
    columns: list[str]
    rows: Rows


@dataclass(frozen=True)
class Filled:
    widget: Widget
    results: dict[str, Result]

    @property
    def page(self) -> Page:
        return self.widget.page


@dataclass(frozen=True)
class Drawn:
    chart: Chart
    spec: dict[str, Any]
    columns: list[str]
    rows: Rows

    @property
    def page(self) -> Page:
        return self.chart.page


def _result(connection: duckdb.DuckDBPyConnection, sql: str) -> Result:
    result = connection.execute(sql)
    return Result([column[0] for column in result.description or ()], result.fetchall())


def _widget_result(connection: duckdb.DuckDBPyConnection, widget: Widget, query: str) -> Result:
    try:
        return _result(connection, widget.queries[query])
    except duckdb.CatalogException:
        if query not in widget.optional:
            raise
        return Result(["not_built"], [])


def _drawn(connection: duckdb.DuckDBPyConnection, chart: Chart | Widget) -> Drawn | Filled:
    if isinstance(chart, Widget):
        return Filled(chart, {name: _widget_result(connection, chart, name) for name in chart.queries})
    result = _result(connection, chart.sql)
    columns, rows = result.columns, result.rows
    spec: dict[str, Any] = chart.draw(alt.Chart(alt.NamedData("rows"))).to_dict(validate=False)
    return Drawn(
        chart, spec | {"config": THEME, "autosize": {"type": "fit", "contains": "padding"}}, columns, rows
    )


def _with_sql(part: Chart | Widget, change: Callable[[str], str]) -> Chart | Widget:
    if isinstance(part, Widget):
        return replace(part, queries={name: change(sql) for name, sql in part.queries.items()})
    return replace(part, sql=change(part.sql))


def _has_rows(part: Drawn | Filled) -> bool:
    if isinstance(part, Drawn):
        return bool(part.rows)
    return not part.results or any(result.rows for result in part.results.values())


def _all(connection: duckdb.DuckDBPyConnection) -> Iterator[Drawn | Filled]:
    state = read_state(connection)
    project, games = project_as_built(state), lineup_for_reading(state.stored).games
    ours = [chart for found in games.values() if not found.is_users for chart in found.charts()]
    for chart in (*overview.CHARTS, *ours, *stakes.CHARTS, *risk.CHARTS):
        try:
            yield _drawn(connection, _with_sql(chart, lambda sql: redirected_chart(sql, project.displaced)))
        except duckdb.CatalogException:
            # Its stage is not built.
            continue
    for name, found in games.items():
        if found.path and name in state.stored.stages:
            charts = found.path / "charts.py"
            with in_python(
                charts if charts.exists() else Path(found.module.__file__ or ""), found.path.parent
            ):
                drawn = [_drawn(connection, chart) for chart in found.charts()]
            yield from drawn
    models = [
        m for m in project.models.values() if m.is_users and m.schema == "main" and m.place in state.ours
    ]
    yield from (_drawn(connection, chart) for chart in users_charts(connection, models))


def contents(connection: duckdb.DuckDBPyConnection) -> list[Drawn | Filled]:
    """In the order of the pages. A chart without rows is left out."""
    return sorted(filter(_has_rows, _all(connection)), key=lambda part: part.page.position)
