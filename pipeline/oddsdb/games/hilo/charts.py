"""Hi-lo: the price of each button, and of riding a run."""

from pathlib import Path
from typing import Any

import altair as alt

from oddsdb.core.charts import MAIN_GAMES, Chart, Page, Selector
from oddsdb.equipment.charts.shared_pages import RULES_SQL, calculator
from oddsdb.equipment.charts.style import BLUE, ORANGE, SETTING, in_words, legend_columns, tip
from oddsdb.games.hilo.rules import ROUNDING_LABELS

HILO = Page(
    10,
    "Hi-lo",
    "Payouts are rounded down, so the true edge lies above what the RTP says and depends on the button.",
    group=MAIN_GAMES,
)
_PRICING = (SETTING, Selector("rounding", "Rounding", ROUNDING_LABELS["per_call"]))
_ROUNDING = in_words("rounding", ROUNDING_LABELS)


def _edge_by_card(base: alt.Chart) -> Any:
    return base.mark_bar(cornerRadiusEnd=2).encode(
        x=alt.X("card:O", title="Card on the table", sort=alt.SortField("card_rank")).axis(labelAngle=0),
        xOffset="side:N",
        y=alt.Y("house_edge:Q", title="House edge of one call").axis(format="~%", tickCount=6),
        color=alt.Color("side:N").scale(
            domain=["Likelier button", "Unlikelier button"], range=[BLUE, ORANGE]
        ),
        tooltip=[
            tip("card", "Card"),
            tip("button", "Button"),
            tip("hit_probability", "Chance", ".2%"),
            tip("payout_multiplier", "Pays", ".4~f"),
            tip("house_edge", "House edge", ".4%"),
        ],
    )


def _edge_up_the_ladder(base: alt.Chart) -> Any:
    ranks = alt.Scale(domain=list(range(1, 13)))
    lines = base.encode(
        x=alt.X("calls:Q", title="Calls before cashing out").axis(tickCount=10),
        y=alt.Y("house_edge:Q", title="House edge of the run").axis(format="~%", tickCount=6),
        color=alt.Color("winning_ranks:N", scale=ranks).legend(
            title="Winning ranks", columns=legend_columns(44)
        ),
    )
    tips = [
        tip("winning_ranks", "Winning ranks"),
        tip("calls", "Calls"),
        tip("payout_multiplier", "Pays", ",.6~g"),
        tip("house_edge", "House edge", ".4%"),
    ]
    # The ranks take turns, so that those which share a line all show on it.
    shapes = lines.transform_filter("(datum.calls / 5 - datum.winning_ranks) % 7 == 0").mark_point(
        size=110, filled=True, opacity=1, aria=False
    )
    return alt.layer(
        lines.mark_line(strokeWidth=1.8),
        shapes.encode(shape=alt.Shape("winning_ranks:N", scale=ranks)),
        lines.mark_circle(size=120, opacity=0).encode(tooltip=tips),
    )


_BUTTONS = f"""
    select rtp, rounding as rule, {_ROUNDING} as rounding,
        card, {in_words("button")} as button, winning_ranks, payout_multiplier, hit_probability, house_edge
    from hilo_buttons
    order by rtp desc, rule != 'per_call', rule, card_rank, button
    """

CHARTS = (
    calculator(
        HILO,
        "Your own calls",
        "A round is one run: these calls on these cards, skipping to each card if need be, and then the cash-out. "
        "Aces are low. On an ace or a king, only Same wins on the same card. Play stops at ruin, at the goal or "
        "after the rounds. Leave the bankroll empty for unlimited money.",
        {"buttons": _BUTTONS},
        Path(__file__).with_name("hilo_calculator.js"),
    ),
    Chart(
        HILO,
        "Edge by card",
        "Each pair of bars is the two buttons of one card, pressed once and cashed out; the shorter is cheaper.",
        f"""
        select rtp, {_ROUNDING} as rounding, bet_rules,
            card_rank, card, {in_words("button")} as button, hit_probability, payout_multiplier, house_edge,
            case when hilo_buttons.button = likelier_button then 'Likelier button' else 'Unlikelier button' end as side
        from hilo_buttons
        join hilo_cards using (rtp, rounding, card_rank, card)
        join {RULES_SQL} using (bet_id)
        order by rtp desc, hilo_buttons.rounding desc, card_rank, side
        """,
        _edge_by_card,
        _PRICING,
        pays="payout_multiplier",
    ),
    Chart(
        HILO,
        "Edge up the ladder",
        "Each line repeats one call: every floored step adds to the edge, and calls floored alike share a line.",
        f"""
        select rtp, {_ROUNDING} as rounding,
            winning_ranks, calls, payout_multiplier, house_edge
        from hilo_ladders
        where calls <= 20 or calls % 5 = 0
        order by rtp desc, hilo_ladders.rounding desc, winning_ranks, calls
        """,
        _edge_up_the_ladder,
        (*_PRICING, Selector("winning_ranks", "Winning ranks", everything="All twelve")),
        pays="payout_multiplier",
    ),
)
