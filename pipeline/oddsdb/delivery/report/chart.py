"""How a page and a chart of the odds book are declared, and the look that they share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import altair as alt

INK, MUTED, RULE = "#1d2733", "#5d6b7a", "#e4e8ec"
BLUE, ORANGE, GREEN, PALE = "#1f5f9e", "#d9782d", "#2e8b72", "#c4d9ee"
SERIES = [
    BLUE,
    ORANGE,
    GREEN,
    "#a4478c",
    "#c9a227",
    "#52a7cf",
    "#c2453f",
    "#6b5fb5",
    "#7c9a3a",
    "#8a6a52",
    INK,
    "#9aa5b1",
]
FONT = 'Inter, "Segoe UI", system-ui, sans-serif'

THEME: dict[str, Any] = {
    "font": FONT,
    "background": None,
    "view": {"stroke": None},
    "range": {"category": SERIES, "heatmap": ["#f1f6fb", "#8db6dc", "#123f6d"]},
    "axis": {
        "domain": False,
        "ticks": False,
        "gridColor": RULE,
        "labelColor": MUTED,
        "labelFontSize": 11,
        "labelPadding": 6,
        "labelOverlap": True,
        "labelSeparation": 6,
        "titleColor": MUTED,
        "titleFontSize": 12,
        "titleFontWeight": 500,
        "titlePadding": 10,
    },
    "legend": {"orient": "top", "title": None, "labelColor": INK, "labelFontSize": 12, "titleColor": MUTED},
    "mark": {"color": BLUE},
}


@dataclass(frozen=True)
class Page:
    # Pages stand in the order of this number.
    position: int
    title: str
    introduction: str

    @property
    def anchor(self) -> str:
        return self.title.lower().replace(" ", "-")


@dataclass(frozen=True)
class Selector:
    """Filters a chart's rows by one column. It offers the values that the selectors before it leave."""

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


SETTING = Selector("rtp", "Setting", 0.99, is_percent=True)


def tip(field: str, title: str, number_format: str | None = None) -> alt.Tooltip:
    """One line of a tooltip: a number if it has a format, else text."""
    if number_format:
        return alt.Tooltip(f"{field}:Q", title=title, format=number_format)
    return alt.Tooltip(f"{field}:N", title=title)


def log_axis(number_format: str) -> alt.Axis:
    """Marks the powers of ten only."""
    return alt.Axis(format=number_format, values=[10.0**power for power in range(-9, 10)])
