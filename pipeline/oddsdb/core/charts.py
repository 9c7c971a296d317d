"""How the odds book's pages, charts and widgets are declared. A CHARTS tuple holds charts and widgets.

A chart's table and CSV are made from its tooltips: one column for each, under its title and in its format.
A widget brings a script of its own; delivery/book/template/scripts/book.js says what that can call.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import altair as alt

# The group that leads the menu, before the families.
MAIN_GAMES = "Main games"


@dataclass(frozen=True)
class Page:
    # The pages of a group stand in the order of this number.
    position: int
    title: str
    introduction: str
    _: KW_ONLY
    # Its heading in the menu. Without one, a game's page stands under the game's family.
    group: str = ""
    # A selection that takes any number, such as a calculator's target. A search for the page and a number sets it.
    number_key: str = ""

    @property
    def anchor(self) -> str:
        return self.title.lower().replace(" ", "-")


@dataclass(frozen=True)
class Selector:
    """Filters a chart's rows by one column. It offers the values that the selectors before it leave.

    The choice belongs to the page, under the column's name: its charts and widgets all follow it.
    """

    column: str
    label: str
    # Taken if the database has it; otherwise the first value is.
    default: str | float | None = None
    is_percent: bool = False
    is_slider: bool = False
    # The label of a first option that filters nothing.
    everything: str | None = None


@dataclass(frozen=True)
class Chart:
    """Every figure comes from `sql`. A chart whose relations are not built is left out of the book."""

    page: Page
    title: str
    caption: str
    sql: str
    # Takes a chart over the selected rows, and gives it marks and encodings.
    draw: Callable[[alt.Chart], Any]
    selectors: tuple[Selector, ...] = ()
    # None makes it square.
    height: int | None = 340
    # Added to the height for each selected row, where every row is a bar.
    row_height: int = 0
    # The column of payouts, as multiples of the stake that include it. Those that the house's cap cuts are marked.
    pays: str | None = None


@dataclass(frozen=True)
class Widget:
    """A part of a page that a script draws. One whose relations are not built is left out of the book."""

    page: Page
    title: str
    caption: str
    # SQL by name. The script gets each query's rows under that name, with every digit.
    queries: Mapping[str, str]
    # The body of an ES module that calls `book.widget(name, draw)`, where name is this file's stem.
    script: Path
    style: Path | None = None
    # The queries that it can do without. Where their relations are not built, they give no rows.
    optional: tuple[str, ...] = ()
    # As a chart's. A query whose payouts are cut gains the column `cut_by_cap`.
    pays: str | None = None
