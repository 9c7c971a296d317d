"""Which charts and widgets the odds book holds, and the rows of each."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import altair as alt
import duckdb

from oddsdb.core.charts import Chart, Widget
from oddsdb.core.errors import OddsError, unknown
from oddsdb.delivery.book import overview, risk, stakes
from oddsdb.delivery.book.cap_marks import BEFORE_THE_CAP, has_listed_odds, with_cuts, with_pale_cuts
from oddsdb.delivery.book.default_pages import default_charts
from oddsdb.delivery.book.packing import Result
from oddsdb.delivery.book.users_charts import users_charts
from oddsdb.delivery.house_cap import Cap, built_cap
from oddsdb.delivery.left_out import LACKING, note_left_out
from oddsdb.equipment.charts.style import THEME
from oddsdb.warehouse.catalog import read_inventory
from oddsdb.warehouse.models.precedence import project_as_built, redirected_chart
from oddsdb.warehouse.plugins.blame import in_python
from oddsdb.warehouse.plugins.known_games import games_for_reading


@dataclass(frozen=True)
class Drawn:
    part: Chart
    spec: dict[str, Any]
    result: Result

    @property
    def has_rows(self) -> bool:
        return bool(self.result.rows)


@dataclass(frozen=True)
class Filled:
    part: Widget
    results: dict[str, Result]

    @property
    def has_rows(self) -> bool:
        return not self.results or any(result.rows for result in self.results.values())


@dataclass(frozen=True)
class Contents:
    # In the order of the pages.
    figures: list[Drawn | Filled]
    game_labels: dict[str, str]


def _result(connection: duckdb.DuckDBPyConnection, sql: str) -> Result:
    result = connection.execute(sql)
    return Result([column[0] for column in result.description or ()], result.fetchall())


def _widget_result(connection: duckdb.DuckDBPyConnection, widget: Widget, query: str) -> Result:
    try:
        return _result(connection, widget.queries[query])
    except LACKING:
        if query not in widget.optional:
            raise
        return Result(["not_built"], [])


def _figure(connection: duckdb.DuckDBPyConnection, part: Chart | Widget) -> Drawn | Filled:
    if isinstance(part, Widget):
        for path in (part.script, part.style):
            if path and not path.is_file():
                raise OddsError(
                    f"The widget {part.title!r} needs {path}, which is no file. Correct its path."
                )
        return Filled(part, {name: _widget_result(connection, part, name) for name in part.queries})
    result = _result(connection, part.sql)
    for selector in part.selectors:
        if selector.column not in result.columns:
            raise OddsError(f"The chart {part.title!r}: {unknown('column', selector.column, result.columns)}")
    spec: dict[str, Any] = part.draw(alt.Chart(alt.NamedData("rows"))).to_dict(validate=False)
    return Drawn(part, spec | {"config": THEME, "autosize": {"type": "fit", "contains": "padding"}}, result)


def _with_sql(part: Chart | Widget, change: Callable[[str], str]) -> Chart | Widget:
    if isinstance(part, Widget):
        return replace(part, queries={name: change(sql) for name, sql in part.queries.items()})
    return replace(part, sql=change(part.sql))


def _marked(figure: Drawn | Filled, cap: Cap) -> Drawn | Filled:
    if isinstance(figure, Filled):
        return Filled(figure.part, {name: with_cuts(result, cap) for name, result in figure.results.items()})
    if (result := with_cuts(figure.result, cap)) is figure.result:
        return figure
    caption = f"{figure.part.caption} A pale mark is a payout that the cap cuts {cap.reach}."
    return Drawn(replace(figure.part, caption=caption), with_pale_cuts(figure.spec), result)


def _under_cap(
    figures: list[Drawn | Filled], cap: Cap, of_users: list[Drawn | Filled]
) -> Iterator[Drawn | Filled]:
    """Each page of listed odds states the cap, and its figures mark the payouts that the cap cuts.

    Those `of_users` get no marks, since their columns may have other meanings.
    """

    def results(figure: Drawn | Filled) -> list[Result]:
        return [figure.result] if isinstance(figure, Drawn) else list(figure.results.values())

    listed = {each.part.page.anchor for each in figures if any(map(has_listed_odds, results(each)))}
    for figure in figures:
        page = figure.part.page
        if page.anchor in listed:
            page = replace(page, introduction=f"{page.introduction} {cap} {BEFORE_THE_CAP}")
        shown = figure if figure in of_users else _marked(figure, cap)
        if isinstance(shown, Drawn):
            yield Drawn(replace(shown.part, page=page), shown.spec, shown.result)
        else:
            yield Filled(replace(shown.part, page=page), shown.results)


def contents(connection: duckdb.DuckDBPyConnection) -> Contents:
    """A chart or a widget without rows is left out."""
    state = read_inventory(connection)
    project, games = project_as_built(state), games_for_reading(state.stored).games

    left_out: list[str] = []

    def where_built(*parts: Chart | Widget) -> Iterator[Drawn | Filled]:
        for part in parts:
            try:
                yield _figure(
                    connection, _with_sql(part, lambda sql: redirected_chart(sql, project.displaced))
                )
            except LACKING:
                left_out.append(part.page.title)

    of_games: dict[str, list[Drawn | Filled]] = {}
    for name, found in games.items():
        if not found.is_users:
            of_games[name] = list(where_built(*found.charts()))
        elif found.path and name in state.stored.stages:
            charts = found.path / "charts.py"
            with in_python(
                charts if charts.exists() else Path(found.module.__file__ or ""), found.path.parent
            ):
                of_games[name] = [_figure(connection, part) for part in found.charts()]
    charted = {name for name, figures in of_games.items() if any(each.has_rows for each in figures)}
    models = [
        m for m in project.models.values() if m.is_users and m.schema == "main" and m.place in state.ours
    ]
    figures = [
        *where_built(*overview.CHARTS),
        *(figure for each in of_games.values() for figure in each),
        *where_built(*default_charts(connection, games, charted), *stakes.CHARTS, *risk.CHARTS),
        *(_figure(connection, chart) for chart in users_charts(connection, models)),
    ]
    note_left_out([f"charts on {title}" for title in left_out])
    if cap := built_cap(connection):
        of_users = [figure for name, each in of_games.items() if games[name].is_users for figure in each]
        figures = list(_under_cap(figures, cap, of_users))
    return Contents(
        sorted((each for each in figures if each.has_rows), key=lambda each: each.part.page.position),
        {name: found.game.label for name, found in games.items()},
    )
