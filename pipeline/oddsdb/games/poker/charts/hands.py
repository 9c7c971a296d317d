"""Poker: how often each hand comes."""

from typing import Any

import altair as alt

from oddsdb.core.charts import Chart, Page, Selector
from oddsdb.equipment.charts.style import BLUE, INK, PALE, in_words, log_axis, tip
from oddsdb.games.poker.charts.hand_grid import hand_grid

POKER = Page(40, "Poker", "Counted over every possible deal.")


def _frequencies(base: alt.Chart) -> Any:
    categories = base.transform_calculate(
        odds="'1 in ' + format(datum.one_in, datum.one_in < 100 ? '.1f' : ',.0f')",
    ).encode(
        x=alt.X("one_in:Q", title="Deals per occurrence", axis=log_axis("~s")).scale(
            type="log", domain=[1, 5e7], nice=False
        ),
        y=alt.Y("category:N", title=None, sort=None).axis(labelColor=INK, labelFontSize=12),
        tooltip=[
            tip("category", "Hand"),
            tip("combinations", "Combinations", ","),
            tip("probability", "Chance", ".4~p"),
        ],
    )
    bars = categories.mark_bar(cornerRadiusEnd=2, height=18).encode(x2=alt.datum(1))
    return bars + categories.mark_text(align="left", dx=6, color=INK).encode(text="odds:N")


def _starting_hands(base: alt.Chart) -> Any:
    kinds = alt.Color("kind:N").scale(domain=["Suited", "Pair", "Offsuit"], range=["#e9f1f9", PALE, BLUE])
    tips = [
        tip("hand", "Hand"),
        tip("combos", "Combos"),
        tip("probability", "Dealt", ".3%"),
        tip("one_in", "One in", ".1~f"),
    ]
    return hand_grid(base, "combos", kinds, 6, tips)


CHARTS = (
    Chart(
        POKER,
        "Hand frequencies",
        "The longer the bar, the rarer that category is as the best five of the cards dealt.",
        f"""
        select cards, {in_words("category")} as category, combinations, probability, one_in
        from poker_hand_frequencies
        order by cards, category_rank
        """,
        _frequencies,
        (Selector("cards", "Cards dealt", 7),),
    ),
    Chart(
        POKER,
        "Starting hands",
        "The cells are the same size but not equally likely: the darker a class, the more combos it has.",
        f"""
        select hand, {in_words("kind")} as kind, combos, probability, one_in
        from poker_starting_hands
        order by hand_order
        """,
        _starting_hands,
        height=None,
    ),
)
