"""The look that the charts of the odds book share."""

from collections.abc import Mapping
from typing import Any

import altair as alt

from oddsdb.core.charts import Selector
from oddsdb.core.sqltext import literal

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
# One for each colour, so that series differ in black and white too. The paths are a star, an x and two bars.
SHAPES = [
    *("circle", "square", "triangle-up", "diamond", "triangle-down"),
    "M0,-1.3L.3,-.4H1.3L.5,.2L.8,1.1L0,.5L-.8,1.1L-.5,.2L-1.3,-.4H-.3Z",
    *("triangle-right", "triangle-left", "cross"),
    "M-1,-.7L-.7,-1L1,.7L.7,1ZM.7,-1L1,-.7L-.7,1L-1,.7Z",
    "M-.3,-1.3H.3V1.3H-.3Z",
    "M-1.3,-.4H1.3V.4H-1.3Z",
]
FONT = 'Inter, "Segoe UI", system-ui, sans-serif'

THEME: dict[str, Any] = {
    "font": FONT,
    "background": None,
    "view": {"stroke": None},
    "range": {"category": SERIES, "symbol": SHAPES, "heatmap": ["#f1f6fb", "#8db6dc", "#123f6d"]},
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


SETTING = Selector("rtp", "RTP", 0.99, is_percent=True)


def in_words(name: str, labels: Mapping[str, str] | None = None) -> str:
    """SQL for the label of a name: its entry in `labels`, or else "Higher or same" for higher_or_same."""
    plain = f"upper({name}[1]) || replace({name}[2:], '_', ' ')"
    cases = " ".join(f"when {literal(key)} then {literal(label)}" for key, label in (labels or {}).items())
    return f"case {name} {cases} else {plain} end" if cases else plain


def tip(field: str, title: str, number_format: str | None = None) -> alt.Tooltip:
    """One line of a tooltip: a number if it has a format, else text."""
    if number_format:
        return alt.Tooltip(f"{field}:Q", title=title, format=number_format)
    return alt.Tooltip(f"{field}:N", title=title)


def legend_columns(pixels: int) -> alt.ExprRef:
    """As many entries of this width as fit in a row. `width` shrinks during layout, which would clip a row."""
    return alt.ExprRef(f"floor((containerSize()[0] - 70) / {pixels})")


def log_axis(number_format: str) -> alt.Axis:
    """Marks the powers of ten only."""
    return alt.Axis(format=number_format, values=[10.0**power for power in range(-9, 10)])
