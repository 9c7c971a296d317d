"""The charts that the pages of games with a solved strategy have in common."""

from typing import Any

import altair as alt

from oddsdb.core.charts import Chart, Page, Selector
from oddsdb.equipment.charts.style import INK, in_words, tip


def _labelled_bars(base: alt.Chart, figure: str, title: str, *tips: alt.Tooltip) -> Any:
    room_for_labels = alt.Scale(range=[0, alt.ExprRef("width - 56")])
    rows = base.encode(
        x=alt.X(f"{figure}:Q", title=title, scale=room_for_labels).axis(format=".2~%", tickCount=5),
        y=alt.Y("label:N", title=None, sort=None).axis(labelOverlap=False),
        tooltip=list(tips),
    )
    labels = rows.mark_text(align="left", dx=5, color=INK, fontSize=11)
    return rows.mark_bar() + labels.encode(text=alt.Text(f"{figure}:Q", format=".3~p"))


def two_edges(page: Page, game: str) -> Chart:
    """Reads the model `<game>_bets`."""
    tips = (
        tip("label", "Measured"),
        tip("edge", "House edge", ".4%"),
        tip("average_wager_units", "Average wager", ".4f"),
    )
    return Chart(
        page,
        f"{page.title}: one loss, two edges",
        "The same expected loss under the best play, as a share of the first stake and of all the money wagered.",
        f"""
        select bet_name, unnest(['Per initial stake', 'Per unit wagered']) as label,
            unnest([house_edge, house_edge_per_wagered]) as edge, average_wager_units
        from {game}_bets order by bet_order, label
        """,
        lambda base: _labelled_bars(base, "edge", "House edge", *tips),
        (Selector("bet_name", "Bet"),),
        height=70,
        row_height=28,
    )


def endings(page: Page, game: str) -> Chart:
    """Outcomes that differ only in the units wagered, such as flush_on_4 and flush_on_10, share a bar.

    The longest labels are shortened, or a phone would cut off the hand that tells them apart.
    """
    tips = (
        tip("label", "Ending"),
        tip("probability", "Chance", ".4~p"),
        tip("mean_net_units", "Average net units", ",.3f"),
    )
    return Chart(
        page,
        f"{page.title}: how a round ends",
        "Each bar is the chance of one ending under the best play, from the best paid down.",
        rf"""
        select bet_name, replace({in_words("ending")}, 'Dealer does not qualify with', 'No qualifier,') as label,
            sum(probability) as probability,
            sum(probability * net_units) / sum(probability) as mean_net_units
        from (
            select bet_id, regexp_replace(outcome, '_on_\d+$', '') as ending, probability, net_units
            from bet_outcomes where game = '{game}'
        )
        join {game}_bets using (bet_id)
        group by all
        order by min(bet_order), mean_net_units desc, label
        """,
        lambda base: _labelled_bars(base, "probability", "Chance", *tips),
        (Selector("bet_name", "Bet"),),
        height=70,
        row_height=28,
    )
