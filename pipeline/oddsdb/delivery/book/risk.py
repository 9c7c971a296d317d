"""Ruin, and the spread of results."""

from dataclasses import dataclass
from typing import Any

import altair as alt

from oddsdb.core.charts import Chart, Page, Selector
from oddsdb.equipment.charts.shared_pages import FEATURED_SQL
from oddsdb.equipment.charts.style import BLUE, INK, MUTED, ORANGE, PALE, log_axis, tip


@dataclass(frozen=True)
class _Marker(Selector):
    """Leaves all the rows, and gives each the field `is_chosen`."""

    only_marks: bool = True


RISK = Page(30, "Risk", "What flat stakes do to a bankroll, solved from each bet's own outcomes.")
_GAME = Selector("game_label", "Game", "Limbo")
_FIRST_BET = "Limbo ×10.00 (99%)"
# A game whose bets swing alike, such as blackjack, would lie between two round ticks. It gets the scale's own.
_TICKS = "domain('x')[1] > 4 * domain('x')[0] ? [0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000, 10000] : null"
_CHOSEN_IN_WORDS = """[
    'Ruin of the chosen bet: ' + inWords(datum.ruin_probability, '.4~p') + '.',
    isValid(datum.expected_rounds)
        ? 'Ruin or goal takes ' + inWords(datum.expected_rounds, ',.1f') + ' rounds on average.' : ''
]"""


def _ruin(base: alt.Chart) -> Any:
    bets = base.encode(
        x=alt.X("std_dev:Q", title="Standard deviation of one round, in stakes")
        .scale(type="log", nice=False, padding=14)
        .axis(values=alt.ExprRef(_TICKS), format=",.3~f"),
        tooltip=[
            tip("bet_name", "Bet"),
            tip("ruin_probability", "Ruin", ".6~p"),
            tip("expected_rounds", "Average rounds to ruin or goal", ",.1f"),
            tip("method", "Method"),
            tip("ruin_normal_approx", "Textbook", ".6~p"),
        ],
    )
    y = alt.Y("ruin_probability:Q", title="Chance of ruin").scale(domain=[0, 1]).axis(format="%", tickCount=5)
    colors = alt.Scale(domain=["True", "Textbook"], range=[BLUE, ORANGE])
    gaps = bets.mark_rule(color=MUTED, opacity=0.5).encode(y=y, y2="ruin_normal_approx:Q")
    textbook = bets.mark_point(size=70).encode(
        y="ruin_normal_approx:Q",
        color=alt.ColorDatum("Textbook", scale=colors, legend=alt.Legend(orient="bottom")),
    )
    dots = bets.mark_circle(size=70, opacity=1).encode(y=y, color=alt.ColorDatum("True"))
    frame = bets.transform_filter("datum.is_chosen").mark_point(
        shape="square", size=380, color=INK, opacity=1
    )
    words = (
        base.transform_filter("datum.is_chosen")
        .transform_calculate(words=_CHOSEN_IN_WORDS)
        .mark_text(align="left", color=INK, fontSize=12, fontWeight=600, lineHeight=16, aria=False)
        .encode(x=alt.value(-40), y=alt.value(-38), text="words:N")
    )
    return gaps + textbook + dots + frame.encode(y=y) + words


def _spread(base: alt.Chart) -> Any:
    sessions = base.encode(x=alt.X("rounds:Q", title="Rounds played", axis=log_axis("~s")).scale(type="log"))
    colors = alt.Scale(domain=["Middle 90%", "Middle 50%", "Median"], range=[PALE, "#7fabd6", INK])
    y = (
        alt.Y("p05:Q", title="Result as a share of all stakes")
        .scale(type="symlog", constant=0.03, nice=False, padding=8)
        .axis(format="+~%", values=[-1, -0.3, -0.1, -0.03, 0, 0.03, 0.1, 0.3, 1, 3, 10])
    )
    tips = [
        tip("rounds", "Rounds", ","),
        tip("p95", "95th percentile", "+.2%"),
        tip("p75", "75th percentile", "+.2%"),
        tip("p50", "Median", "+.2%"),
        tip("p25", "25th percentile", "+.2%"),
        tip("p05", "5th percentile", "+.2%"),
        tip("ahead_probability", "Ends ahead, with unlimited money", ".4~p"),
        tip("method", "Method"),
    ]
    return alt.layer(
        sessions.mark_area().encode(y=y, y2="p95:Q", color=alt.ColorDatum("Middle 90%", scale=colors)),
        sessions.mark_area().encode(y="p25:Q", y2="p75:Q", color=alt.ColorDatum("Middle 50%")),
        base.mark_rule(color=MUTED, strokeDash=[3, 3]).encode(y=alt.datum(0)),
        sessions.mark_line(point=alt.OverlayMarkDef(size=70)).encode(
            y="p50:Q", color=alt.ColorDatum("Median"), tooltip=tips
        ),
    )


CHARTS = (
    Chart(
        RISK,
        "Ruin against the textbook",
        "Each dot is the chance of going broke before the goal, and its ring is what the textbook formula says. "
        "The square marks the chosen bet, which the next chart follows too.",
        f"""
        select game_label, bankroll_units || ' to ' || goal_units as scenario, bet_name, std_dev,
            ruin_probability, expected_rounds, ruin_normal_approx, ruin.method, bet_rules
        from risk_of_ruin as ruin
        join {FEATURED_SQL} using (bet_id, game, is_featured)
        where is_featured and std_dev > 0 and ruin_probability is not null
        order by game_label, bankroll_units, goal_units, ruin.bet_order
        """,
        _ruin,
        (
            _GAME,
            Selector("scenario", "Bankroll and goal, in stakes", "100 to 200"),
            _Marker("bet_name", "Bet", _FIRST_BET),
        ),
    ),
    Chart(
        RISK,
        "The spread of results",
        "The bands hold the middle 90% and 50% of players with unlimited money, who play every round. As the rounds "
        "grow, luck fades and the edge remains.",
        f"""
        select bets.game_label, bets.bet_name, rounds, session_results.method, ahead_probability, bet_rules,
            net_p05_units / rounds as p05, net_p25_units / rounds as p25, net_p50_units / rounds as p50,
            net_p75_units / rounds as p75, net_p95_units / rounds as p95
        from session_results
        join {FEATURED_SQL} as bets using (bet_id)
        order by bets.game_label, bets.bet_order, rounds
        """,
        _spread,
        (_GAME, Selector("bet_name", "Bet", _FIRST_BET)),
    ),
)
