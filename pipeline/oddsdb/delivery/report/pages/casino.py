"""Casino tables: wheels, odds and dice."""

from typing import Any

import altair as alt

from oddsdb.delivery.report.chart import SETTING, Chart, Page, Selector, tip

CASINO = Page(25, "Casino tables", "The same bet can have several prices, and the same price several names.")


def _bars(rows: str, figure: str, title: str, base: alt.Chart, *tips: alt.Tooltip) -> Any:
    return base.mark_bar().encode(
        x=alt.X(f"{figure}:Q", title=title).axis(format=".2~%", tickCount=6),
        y=alt.Y(f"{rows}:N", title=None, sort=None).axis(labelOverlap=False),
        tooltip=[tip("bet_name", "Bet"), tip("house_edge", "House edge", ".4%"), *tips],
    )


def _wheels(base: alt.Chart) -> Any:
    bars = _bars("wager", "house_edge", "House edge", base, tip("std_dev", "Deviation", ".4f"))
    return bars.encode(yOffset=alt.YOffset("wheel:N", sort=None), color=alt.Color("wheel:N", sort=None))


def _odds(base: alt.Chart) -> Any:
    tips = (
        tip("house_edge_per_wagered", "Per unit wagered", ".4%"),
        tip("average_wager_units", "Average wager", ".3f"),
        tip("std_dev", "Deviation", ".4f"),
    )
    return _bars("odds", "house_edge_per_wagered", "Edge per unit wagered", base, *tips)


def _rolls(base: alt.Chart) -> Any:
    return base.mark_circle(size=45).encode(
        x=alt.X("roll_under:Q", title="Roll under"),
        y=alt.Y("house_edge:Q", title="House edge").scale(zero=False, padding=10).axis(format=".2~%"),
        tooltip=[
            tip("roll_under", "Roll under", ".2f"),
            tip("payout_multiplier", "Pays", ".2f"),
            tip("house_edge", "House edge", ".4%"),
        ],
    )


def _totals(base: alt.Chart) -> Any:
    return base.mark_bar().encode(
        x=alt.X("total:O", title="Total").axis(labelAngle=0),
        y=alt.Y("probability:Q", title="Chance").axis(format="%", tickCount=5),
        tooltip=[
            tip("total", "Total"),
            tip("probability_fraction", "Chance"),
            tip("one_in", "One in", ".2f"),
        ],
    )


CHARTS = (
    Chart(
        CASINO,
        "Three roulette wheels",
        "The wheel sets the price: a second zero nearly doubles it, and la partage halves it on even-money bets.",
        """
        select wheel, replace(wager, '_', ' ') as wager, bet_name, house_edge, std_dev
        from roulette_bets
        where wager in ('straight_up', 'corner', 'dozen', 'red', 'first_four', 'top_line')
        order by bet_order
        """,
        _wheels,
    ),
    Chart(
        CASINO,
        "Craps odds",
        "Odds spread the same expected loss over more money. The loss per round stays, and the swings grow.",
        """
        select split_part(wager, '/', 1) as line,
            coalesce(nullif(split_part(bet_name, ' with ', 2), ''), 'no odds') as odds,
            bet_name, house_edge, house_edge_per_wagered, average_wager_units, std_dev
        from craps_bets
        where line in ('pass', 'dont_pass')
        order by bet_order
        """,
        _odds,
        (Selector("line", "Line"),),
        height=240,
    ),
    Chart(
        CASINO,
        "What the floor costs in roll-under dice",
        "Payouts are floored to two decimals. The lost fraction of a cent weighs most on the likeliest rolls.",
        """
        select rtp, roll_under, payout_multiplier, house_edge
        from dice_rolls
        where roll_under = floor(roll_under)
        order by rtp desc, roll_under
        """,
        _rolls,
        (SETTING,),
    ),
    Chart(
        CASINO,
        "Dice totals",
        "One die is flat, two make a triangle, and three begin to make a bell.",
        """
        select dice, total, probability, probability_fraction, one_in
        from dice_totals
        order by dice, total
        """,
        _totals,
        (Selector("dice", "Dice", 2),),
        height=260,
    ),
)
