"""Which charts and widgets the odds book holds, and the rows of each."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import altair as alt
import duckdb

from oddsdb.core.charts import Chart, Widget
from oddsdb.core.errors import OddsError, unknown
from oddsdb.delivery.book import overview, risk, session, stakes
from oddsdb.delivery.book.default_pages import game_charts, model_charts
from oddsdb.delivery.book.packing import QueryResult
from oddsdb.delivery.book.specs import CUT_COLUMN, Spec, with_pale_cuts
from oddsdb.delivery.house_cap import Cap, built_cap
from oddsdb.delivery.left_out import LACKING, note_left_out
from oddsdb.equipment.charts.style import THEME
from oddsdb.warehouse.catalog import read_inventory
from oddsdb.warehouse.models.precedence import project_as_built, redirected_chart
from oddsdb.warehouse.plugins.blame import in_python
from oddsdb.warehouse.plugins.known_games import games_for_reading

_BEFORE_THE_CAP = (
    "Charts and lists give the odds and the best play without it. The page Stakes has edges as paid."
)
# A page that shows one of these, or payouts, states the cap.
_CHANGED_BY_A_CAP = {"house_edge", "edge", "ruin_probability", "ahead_probability"}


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


def _figure(connection: duckdb.DuckDBPyConnection, declared: Chart | Widget) -> Figure:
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


def _with_sql(declared: Chart | Widget, change: Callable[[str], str]) -> Chart | Widget:
    if isinstance(declared, Widget):
        return replace(declared, queries={name: change(sql) for name, sql in declared.queries.items()})
    return replace(declared, sql=change(declared.sql))


def _with_cuts(result: QueryResult, column: str | None, cap: Cap) -> QueryResult:
    """With a last column that says at which stakes each row's payout is cut, if any is."""
    if column is None or column not in result.columns:
        return result
    payouts = result.column(column)
    cuts = {pays: cap.cuts(float(pays)) for pays in set(payouts) if pays is not None}
    if not any(cuts.values()):
        return result
    rows = [(*row, cuts.get(pays)) for row, pays in zip(result.rows, payouts, strict=True)]
    return QueryResult([*result.columns, CUT_COLUMN], rows)


def _marked(figure: Figure, cap: Cap) -> Figure:
    results = {name: _with_cuts(result, figure.declared.pays, cap) for name, result in figure.results.items()}
    if isinstance(figure.declared, Widget) or results == figure.results:
        return replace(figure, results=results)
    caption = f"{figure.declared.caption} A pale mark is a payout that the cap cuts {cap.reach}."
    return Figure(replace(figure.declared, caption=caption), results, with_pale_cuts(figure.spec))


def _under_cap(figures: list[Figure], cap: Cap) -> Iterator[Figure]:
    """Each page of listed odds states the cap, and its figures mark the payouts that the cap cuts."""
    listed = {
        figure.declared.page.anchor
        for figure in figures
        for result in figure.results.values()
        if figure.declared.pays
        or ("cap_edge" not in result.columns and _CHANGED_BY_A_CAP & set(result.columns))
    }
    for figure in figures:
        page = figure.declared.page
        if page.anchor in listed:
            page = replace(page, introduction=f"{page.introduction} {cap} {_BEFORE_THE_CAP}")
        shown = _marked(figure, cap)
        yield replace(shown, declared=replace(shown.declared, page=page))


def contents(connection: duckdb.DuckDBPyConnection) -> tuple[list[Figure], dict[str, str]]:
    """The figures that have rows, in the order of the pages, and the label of each game."""
    state = read_inventory(connection)
    project, games = project_as_built(state), games_for_reading(state.stored).games

    left_out: list[str] = []

    def where_built(*charts: Chart | Widget) -> Iterator[Figure]:
        for chart in charts:
            try:
                yield _figure(
                    connection, _with_sql(chart, lambda sql: redirected_chart(sql, project.displaced))
                )
            except LACKING:
                left_out.append(chart.page.title)

    of_games: dict[str, list[Figure]] = {}
    for name, found in games.items():
        if not found.is_users:
            of_games[name] = list(where_built(*found.charts()))
        elif found.path and name in state.stored.stages:
            charts = found.path / "charts.py"
            with in_python(
                charts if charts.exists() else Path(found.module.__file__ or ""), found.path.parent
            ):
                of_games[name] = [_figure(connection, chart) for chart in found.charts()]
    charted = {name for name, figures in of_games.items() if any(each.has_rows for each in figures)}
    models = [
        m for m in project.models.values() if m.is_users and m.schema == "main" and m.place in state.ours
    ]
    figures = [
        *where_built(*overview.CHARTS, *session.CHARTS),
        *(figure for each in of_games.values() for figure in each),
        *where_built(*game_charts(connection, games, charted), *stakes.CHARTS, *risk.CHARTS),
        *(_figure(connection, chart) for chart in model_charts(connection, models)),
    ]
    note_left_out("charts on these pages", left_out)
    if cap := built_cap(connection):
        figures = list(_under_cap(figures, cap))
    return (
        sorted((each for each in figures if each.has_rows), key=lambda each: each.declared.page.position),
        {name: found.game.label for name, found in games.items()},
    )
