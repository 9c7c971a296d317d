"""The 13 × 13 grid of starting hands, which several charts colour in their own way."""

from typing import Any

import altair as alt

from oddsdb.equipment.cards.deck import RANKS
from oddsdb.equipment.charts.style import INK


def hand_grid(
    base: alt.Chart, field: str, color: alt.Color, light_text_above: float, tips: list[alt.Tooltip]
) -> Any:
    """Needs a column `hand`. Suited hands lie above the diagonal of pairs, and offsuit hands below."""
    order = list(reversed(RANKS))
    cells = base.transform_calculate(
        grid_row="substring(datum.hand, 2) == 'o' ? substring(datum.hand, 1, 2) : substring(datum.hand, 0, 1)",
        grid_column="substring(datum.hand, 2) == 'o' ? substring(datum.hand, 0, 1) : substring(datum.hand, 1, 2)",
    ).encode(
        x=alt.X("grid_column:O", sort=order, axis=None),
        y=alt.Y("grid_row:O", sort=order, axis=None),
        tooltip=tips,
    )
    is_dark = alt.datum[field] > light_text_above
    return cells.mark_rect(stroke="white", strokeWidth=1.5, cornerRadius=3).encode(
        color=color
    ) + cells.mark_text(fontSize=alt.ExprRef("max(8, width / 48)")).encode(
        text="hand:N", color=alt.when(is_dark).then(alt.value("white")).otherwise(alt.value(INK))
    )
