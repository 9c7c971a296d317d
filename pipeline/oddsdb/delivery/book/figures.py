"""A chart or a widget of the odds book, with its rows."""

from dataclasses import dataclass, field

import altair as alt
import duckdb

from oddsdb.core.charts import Chart, Widget
from oddsdb.core.errors import OddsError, unknown
from oddsdb.delivery.book.packing import QueryResult
from oddsdb.delivery.book.specs import Spec
from oddsdb.delivery.left_out import LACKING
from oddsdb.equipment.charts.style import THEME


@dataclass(frozen=True)
class Figure:
    """A chart or a widget, with the rows of each query. A chart has one, named `rows`, and a specification."""

    declared: Chart | Widget
    results: dict[str, QueryResult]
    spec: Spec = field(default_factory=dict)

    @property
    def has_rows(self) -> bool:
        optional = self.declared.optional if isinstance(self.declared, Widget) else ()
        needed = [result for name, result in self.results.items() if name not in optional]
        return not self.results or any(result.rows for result in needed or self.results.values())


def _result(connection: duckdb.DuckDBPyConnection, sql: str, is_optional: bool = False) -> QueryResult:
    try:
        result = connection.execute(sql)
    except LACKING:
        if not is_optional:
            raise
        return QueryResult(["not_built"], [])
    return QueryResult([column[0] for column in result.description or ()], result.fetchall())


def _widget_figure(connection: duckdb.DuckDBPyConnection, widget: Widget) -> Figure:
    for path in (widget.script, widget.style):
        if path and not path.is_file():
            raise OddsError(f"The widget {widget.title!r} needs {path}, which is no file. Correct its path.")
    queries = widget.queries.items()
    return Figure(widget, {name: _result(connection, sql, name in widget.optional) for name, sql in queries})


def figure_of(connection: duckdb.DuckDBPyConnection, declared: Chart | Widget) -> Figure:
    if isinstance(declared, Widget):
        return _widget_figure(connection, declared)
    result = _result(connection, declared.sql)
    for column in filter(None, [declared.pays, *(selector.column for selector in declared.selectors)]):
        if column not in result.columns:
            cause = unknown("column", column, result.columns)
            raise OddsError(f"The chart {declared.title!r}: {cause}")
    spec = declared.draw(alt.Chart(alt.NamedData("rows"))).to_dict(validate=False)
    spec |= {"config": THEME, "autosize": {"type": "fit", "contains": "padding"}}
    return Figure(declared, {"rows": result}, spec)
