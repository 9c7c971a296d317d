"""The house's games in the odds book: the same cards as its sheets, and a chart of their edges."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import altair as alt
from duckdb import DuckDBPyConnection

from oddsdb.core.charts import Chart, Page, Widget
from oddsdb.delivery.book.figures import Figure, figure_of
from oddsdb.delivery.book.packing import QueryResult
from oddsdb.delivery.file_names import free_name
from oddsdb.delivery.game_choice import choose_house_games, house_bets
from oddsdb.delivery.sheets.card_rules import footnoted
from oddsdb.delivery.sheets.house_sheets import HouseSheet, house_sheets
from oddsdb.delivery.sheets.wall_files import WallFiles
from oddsdb.delivery.sheets.wall_headers import first_match
from oddsdb.delivery.sheets.wall_sheets import Card, WallSheet
from oddsdb.equipment.charts.shared_pages import WIDGET_STYLE
from oddsdb.equipment.charts.style import INK, PALE, tip
from oddsdb.warehouse.models.precedence import redirected_chart
from oddsdb.warehouse.settings.house import built_house_name

# Of all cards together, which keeps them below 1 MB. The longest cards are cut first.
MOST_ROWS = 12_000
_SCRIPT = Path(__file__).with_name("house_cards.js")
_INTRODUCTION = "What each of the house's games returns, and what it costs to play."
_EDGES_SQL = """
    select name, coalesce(house_edge, lowest_house_edge) as lowest, coalesce(house_edge, highest_house_edge) as highest
    from house_summary
    order by lowest, highest, house_order
    """
# The card of all games writes these as text. Its download has the numbers too.
_FIGURES_SQL = f"""
    select name, round(1 - highest, 15) as "Lowest return", round(1 - lowest, 15) as "Highest return",
        lowest as "Lowest house edge", highest as "Highest house edge"
    from ({_EDGES_SQL})
    """


@dataclass(frozen=True)
class _HousePage(Page):
    """A house may have any name, and so may its games. The address keeps them apart from our pages."""

    address: str

    @property
    def anchor(self) -> str:
        return self.address


def _edges(base: alt.Chart) -> Any:
    """Each name stands above its bar, where a phone has room for it."""
    games = base.transform_calculate(
        line="""datum.name + ' · ' + inWords(datum.lowest, '.2%')
            + (datum.highest > datum.lowest ? ' to ' + inWords(datum.highest, '.2%') : '')"""
    ).encode(
        y=alt.Y("name:N", sort=None, axis=None),
        tooltip=[
            tip("name", "Game"),
            tip("lowest", "Lowest house edge", ".4%"),
            tip("highest", "Highest house edge", ".4%"),
        ],
    )
    edge = alt.X("lowest:Q", title="House edge").axis(format=".2~%", tickCount=5, grid=False)
    names = games.mark_text(
        align="left", dy=-13, color=INK, fontSize=12, limit=alt.ExprRef("width"), aria=False
    )
    return alt.layer(
        games.mark_bar(height=10, color=PALE, aria=False).encode(x=edge, x2="highest:Q"),
        games.mark_bar(height=10).encode(x=edge),
        names.encode(x=alt.value(0), text="line:N"),
    )


def _rows_per_card(sheets: Sequence[HouseSheet]) -> int:
    sizes = [card.row_count for sheet in sheets for card in sheet.wall.cards.values()]
    most = max(sizes)
    while most > 100 and sum(min(size, most) for size in sizes) > MOST_ROWS:
        most //= 2
    return most


def _about(game: str | None, wall: WallSheet, card: Card, rows: QueryResult) -> dict[str, Any]:
    """All that the script needs of a card besides its rows."""
    texts = {*card.legend, *(cell for row in rows.rows for cell in row[1:] if isinstance(cell, str))}
    shared, notes = footnoted(card.row_rules)
    return {
        "game": game,
        "title": card.title,
        "terms": list(card.terms),
        "rules": " ".join([*card.rules, shared]).strip(),
        "notes": [(sorted(places), note) for note, places in notes.items()],
        "description": wall.header.description,
        "columns": [{"title": column.name, "format": wall.formats.get(column.name)} for column in wall.shown],
        "legend": list(card.legend.items()),
        "colours": [
            (text, found) for text in sorted(texts) if (found := first_match(wall.header.colours, text))
        ],
        "left_out": card.row_count - len(rows.rows),
    }


def _cards(
    connection: DuckDBPyConnection, page: Page, title: str, sheets: Sequence[HouseSheet], most: int
) -> Figure:
    """A widget whose result `cards` has a row for each card. The rows of the first are under `0`, and so on."""
    results: dict[str, QueryResult] = {}
    cards: list[dict[str, Any]] = []
    for sheet in sheets:
        for card in sheet.wall.cards.values():
            rows = connection.sql(f"{sheet.wall.for_people(card).select()} limit {most}")
            results[str(len(cards))] = result = QueryResult(rows.columns, rows.fetchall())
            cards.append(_about(sheet.game, sheet.wall, card, result))
    results["cards"] = QueryResult(list(cards[0]), [tuple(card.values()) for card in cards])
    return Figure(Widget(page, title, "", {}, _SCRIPT, WIDGET_STYLE), results)


def house_figures(connection: DuckDBPyConnection, is_house_only: bool) -> list[Figure]:
    """A book of the house alone gives each game a page. In the whole book, a list picks the game."""
    if not is_house_only and not house_bets(connection):
        return []
    choice, files = choose_house_games(connection), WallFiles(connection)
    summary, *sheets = house_sheets(connection, files, choice)
    most = _rows_per_card([summary, *sheets])
    title = "All games" if is_house_only else built_house_name(connection) or "Your house"
    home = _HousePage(-1, title, _INTRODUCTION, "house")
    edges = Chart(
        home,
        "What each game costs",
        "Each bar is the expected loss per stake. Its pale part runs from a game's cheapest bet to its dearest.",
        redirected_chart(_EDGES_SQL, files.project.displaced),
        _edges,
        height=60,
        row_height=38,
    )
    in_full = connection.sql(redirected_chart(_FIGURES_SQL, files.project.displaced))
    card = _cards(connection, home, "Return and edge", [summary], most)
    card.results["figures"] = QueryResult(in_full.columns, in_full.fetchall())
    figures = [card, figure_of(connection, edges)]
    if not is_house_only:
        if sheets:
            figures.append(_cards(connection, home, "What each game pays", sheets, most))
        return figures
    addresses = ["house"]
    for game in dict.fromkeys(sheet.game or "" for sheet in sheets):
        addresses.append(free_name("-".join(re.findall(r"[^\W_]+", game.lower())) or "game", addresses))
        page = _HousePage(-1, game, "Its odds, as it is paid.", addresses[-1])
        for sheet in (sheet for sheet in sheets if sheet.game == game):
            title = "Strategy" if sheet.wall.header.best_play else "What it pays"
            figures.append(_cards(connection, page, title, [sheet], most))
    return figures
