"""Which charts and widgets the odds book holds, and the rows of each."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import duckdb

from oddsdb.core.charts import MAIN_GAMES, Chart, Widget
from oddsdb.delivery.book import overview, risk, session, stakes
from oddsdb.delivery.book.default_pages import game_charts, model_chart
from oddsdb.delivery.book.figures import Figure, figure_of
from oddsdb.delivery.book.packing import QueryResult
from oddsdb.delivery.book.specs import CUT_COLUMN, with_pale_cuts
from oddsdb.delivery.house_cap import Cap, built_cap
from oddsdb.delivery.left_out import LACKING, note_left_out
from oddsdb.warehouse.catalog import Name, as_far_as_built, read_inventory
from oddsdb.warehouse.models.precedence import project_as_built, redirected_chart
from oddsdb.warehouse.plugins.blame import in_python
from oddsdb.warehouse.plugins.known_games import games_for_reading
from oddsdb.warehouse.stored_bets import BET_COLUMNS, BETS

_BEFORE_THE_CAP = (
    "Charts and lists give the odds and the best play without it. The page Stakes has edges as paid."
)
# A page that shows one of these, or payouts, states the cap.
_CHANGED_BY_A_CAP = {"house_edge", "edge", "ruin_probability", "ahead_probability"}
# The columns of the bets that only put a chart in words. It is drawn without them.
_WORDING = {name: BET_COLUMNS[name] for name in ("full_name", "rules", "method_reason", "has_exact_edge")}
_ACROSS_GAMES = "Across games"
# The menu, from the top. Its first pages have no heading.
_GROUPS = ("", MAIN_GAMES, *overview.FAMILIES.values(), _ACROSS_GAMES)


def _redirected(declared: Chart | Widget, displaced: Collection[Name], bets: str) -> Chart | Widget:
    """Reads our relations where they stand now, as the user may have taken their names, and the bets from `bets`."""

    def redirected(sql: str) -> str:
        return re.sub(r"\braw\.bets\b", bets, redirected_chart(sql, displaced))

    if isinstance(declared, Widget):
        return replace(declared, queries={name: redirected(sql) for name, sql in declared.queries.items()})
    return replace(declared, sql=redirected(declared.sql))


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


def _in_groups(placed: Iterable[tuple[str, Figure]]) -> list[Figure]:
    """In the menu's order. A page's first figure gives its group, unless the page names one itself."""
    groups: dict[str, str] = {}
    figures = []
    for group, figure in placed:
        page = figure.declared.page
        page = replace(page, group=groups.setdefault(page.anchor, page.group or group))
        figures.append(replace(figure, declared=replace(figure.declared, page=page)))

    def place(figure: Figure) -> tuple[int, str, int]:
        page = figure.declared.page
        known = page.group if page.group in _GROUPS else overview.FAMILIES["own"]
        return _GROUPS.index(known), page.group, page.position

    return sorted((each for each in figures if each.has_rows), key=place)


def contents(connection: duckdb.DuckDBPyConnection) -> tuple[list[Figure], dict[str, str]]:
    """The figures that have rows, in the order of the pages, and the label of each game."""
    state = read_inventory(connection)
    project, games = project_as_built(state), games_for_reading(state.stored).games
    bets = as_far_as_built(connection, BETS, _WORDING)
    left_out: list[str] = []

    def where_built(*charts: Chart | Widget) -> Iterator[Figure]:
        for chart in charts:
            try:
                yield figure_of(connection, _redirected(chart, project.displaced, bets))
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
                of_games[name] = [figure_of(connection, chart) for chart in found.charts()]
    charted = {name for name, figures in of_games.items() if any(each.has_rows for each in figures)}
    models = [
        m for m in project.models.values() if m.is_users and m.schema == "main" and m.place in state.ours
    ]
    families = {found.game.label: overview.FAMILIES[found.game.family] for found in games.values()}
    figures = _in_groups(
        [
            *(("", figure) for figure in where_built(*overview.CHARTS, *session.CHARTS)),
            *((_ACROSS_GAMES, figure) for figure in where_built(*stakes.CHARTS, *risk.CHARTS)),
            *((families[games[name].game.label], figure) for name in of_games for figure in of_games[name]),
            *(
                (families.get(figure.declared.page.title, overview.FAMILIES["own"]), figure)
                for figure in where_built(*game_charts(connection, games, charted))
            ),
            *(
                (_ACROSS_GAMES, figure_of(connection, chart))
                for model in models
                if (chart := model_chart(connection, model))
            ),
        ]
    )
    note_left_out("charts on these pages", left_out)
    if cap := built_cap(connection):
        figures = list(_under_cap(figures, cap))
    return figures, {name: found.game.label for name, found in games.items()}
