"""Mississippi Stud in the odds book."""

from typing import Any

import altair as alt

from oddsdb.core.charts import Chart, Page
from oddsdb.equipment.cards.deck import RANKS
from oddsdb.equipment.charts.shared_pages import endings, two_edges
from oddsdb.equipment.charts.style import INK, in_words, tip

PAGE = Page(
    27, "Mississippi Stud", "An ante and up to three raises on a five-card hand, with no dealer to beat."
)


def _grid(base: alt.Chart) -> Any:
    ranks = list(reversed(RANKS))
    colours = alt.Scale(domain=["Fold", "Raise 1x", "Raise 3x"], range=["#fdf3f1", "#ecd470", "#4fa883"])
    cells = base.encode(
        x=alt.X("grid_column:N", title=None, sort=ranks).axis(orient="top", labelAngle=0),
        y=alt.Y("grid_row:N", title=None, sort=ranks),
        tooltip=[tip("hand", "Hand"), tip("choice", "Best choice"), tip("best_ev_units", "Net units", ".4f")],
    )
    signs = cells.transform_calculate(sign="datum.choice == 'Fold' ? 'F' : substring(datum.choice, 6)")
    tiles = cells.mark_rect(stroke="white").encode(color=alt.Color("choice:N", scale=colours))
    return tiles + signs.mark_text(color=INK, fontSize=11).encode(text="sign:N")


CHARTS = (
    two_edges(PAGE, "mississippi_stud"),
    Chart(
        PAGE,
        "Mississippi Stud: the first two cards",
        "The best first choice: F folds, and 1x and 3x raise by that many antes. Suited hands are above the diagonal, "
        "and unsuited hands below it. T is a ten.",
        f"""
        select seen_ranks || if(is_one_suit, ' suited', '') as hand, {in_words("best_choice")} as choice,
            seen_ranks[if(is_one_suit, 1, 2)] as grid_row, seen_ranks[if(is_one_suit, 2, 1)] as grid_column,
            best_ev_units
        from mississippi_stud_strategy where cards_seen = 2 order by seen_order
        """,
        _grid,
        height=None,
    ),
    endings(PAGE, "mississippi_stud"),
)
