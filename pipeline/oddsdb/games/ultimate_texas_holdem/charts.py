"""Ultimate Texas Hold'em in the odds book."""

from typing import Any

import altair as alt

from oddsdb.core.charts import Chart, Page
from oddsdb.equipment.cards.deck import RANKS
from oddsdb.equipment.charts.shared_pages import endings, labelled_bars, two_edges
from oddsdb.equipment.charts.style import INK, tip

PAGE = Page(
    27,
    "Ultimate Texas Hold'em",
    "Hold'em against the dealer, with an ante, an equal blind and one play bet. The stake is the ante alone.",
)


def _grid(base: alt.Chart) -> Any:
    ranks = list(reversed(RANKS))
    cells = base.encode(
        x=alt.X("grid_column:N", sort=ranks, axis=None),
        y=alt.Y("grid_row:N", sort=ranks, axis=None),
        tooltip=[
            tip("hand", "Hand"),
            tip("choice", "Best choice"),
            tip("raise_4x_ev_units", "Net units after 4x", ".4f"),
            tip("check_ev_units", "Net units after a check", ".4f"),
        ],
    )
    colours = alt.Scale(domain=["Bet 4x", "Check"], range=["#66b894", "#fefae6"])
    tiles = cells.mark_rect(stroke="white").encode(color=alt.Color("choice:N", scale=colours))
    return tiles + cells.mark_text(color=INK, fontSize=alt.ExprRef("max(8, width / 48)")).encode(
        text="hand:N"
    )


def _play_bets(base: alt.Chart) -> Any:
    tips = (
        tip("label", "Play bet"),
        tip("probability", "Chance", ".4~p"),
        tip("best_ev_units", "Average net units", ",.3f"),
    )
    return labelled_bars(base, "probability", "Chance", *tips)


CHARTS = (
    two_edges(PAGE, "ultimate_texas_holdem"),
    Chart(
        PAGE,
        "Ultimate Texas Hold'em: before the flop",
        "The best first choice. Suited hands (s) are above the diagonal, and unsuited hands (o) below it. T is a ten.",
        """
        select hand, if(best_choice = 'check', 'Check', 'Bet 4x') as choice,
            hand[if(hand like '%o', 2, 1)] as grid_row, hand[if(hand like '%o', 1, 2)] as grid_column,
            raise_4x_ev_units, check_ev_units
        from ultimate_texas_holdem_strategy order by hand_order
        """,
        _grid,
        height=None,
    ),
    Chart(
        PAGE,
        "Ultimate Texas Hold'em: when the play bet is made",
        "Each bar is the share of rounds that go this way under the best play.",
        """
        select play_bet_label as label, probability, best_ev_units
        from ultimate_texas_holdem_play_bets order by play_bet_units desc
        """,
        _play_bets,
        height=70,
        row_height=28,
    ),
    endings(PAGE, "ultimate_texas_holdem", shortened=("Win no qualifier with", "No qualifier,")),
)
