"""What cents and caps add to the edge."""

from typing import Any

import altair as alt

from oddsdb.core.charts import Chart, Page, Selector
from oddsdb.equipment.charts.shared_pages import FEATURED_SQL
from oddsdb.equipment.charts.style import BLUE, GREEN, MUTED, ORANGE, tip

STAKES = Page(
    29, "Stakes", "A house pays in whole cents and has a maximum win, so a bet's cost depends on the stake."
)

_SQL = f"""
    with house as (
        select distinct decimals, rounding, max_profit, max_payout, max_multiplier from raw.oddsdb_house_terms
    ),
    caps as (
        select 0 as cap_order, max_profit, max_payout, max_multiplier,
            'Maximum ' || concat_ws(', ',
                'profit ' || format('{{:,.12g}}', max_profit),
                'payout ' || format('{{:,.12g}}', max_payout),
                'multiplier ' || format('{{:,.12g}}', max_multiplier)
            ) || ' (your settings)' as cap
        from house
        where coalesce(max_profit, max_payout, max_multiplier) is not null
        union all
        select profit, profit, null, null, format('Maximum profit {{:,}} (example)', profit)
        from unnest([1000, 10000, 100000]) as examples(profit)
    ),
    -- From ten of the smallest coins to a hundred times the cap, which even the safest bet then reaches.
    terms as (
        select caps.*, decimals, rounding, (digits || 'e' || power)::double as amount
        from house, caps, unnest([10, 15, 25, 50]) as leads(digits), range(-12, 10) as powers(power)
        where power >= -decimals
            and amount <= least(100 * coalesce(caps.max_profit, caps.max_payout, 1000), caps.max_payout)
    ),
    -- Eight featured bets of each game, from the smallest prize to the largest, and some that the settings add.
    featured as (
        select bet_id, game_label, bet_name, bet_rules, bet_order,
            top_payout_multiplier as prize, house_edge as listed_edge,
            ntile(8) over (partition by game order by prize, house_edge, bet_order) as band
        from {FEATURED_SQL}
        semi join stake_metrics using (bet_id)
    ),
    chosen as (
        select bet_id, game_label, bet_name, bet_rules, prize, listed_edge
        from featured
        qualify row_number() over (partition by game_label, band order by prize = 1, prize, bet_order) = 1
            or bet_id in (select bet_id from raw.oddsdb_featured order by bet_id limit 40)
    )
    select chosen.game_label, chosen.bet_name, cap, stake, house_edge, listed_edge, rounding_edge, cap_edge, method,
        bet_rules
    from chosen, terms, bet_at_stake(
        chosen.bet_id, terms.amount, decimals := terms.decimals, rounding := terms.rounding,
        max_profit := terms.max_profit, max_payout := terms.max_payout, max_multiplier := terms.max_multiplier
    ) as paid
    -- The chart opens on a bet that loses much to rounding.
    order by max(rounding_edge) over (partition by paid.game) desc, paid.game,
        max(rounding_edge) over (partition by paid.bet_id) desc, prize, paid.bet_order, cap_order, stake
"""
_CAUSE = "datum.cap_edge > 0 ? 'Capped' : datum.rounding_edge != 0 ? 'Rounded' : 'Paid in full'"


def _edge_by_stake(base: alt.Chart) -> Any:
    stakes = base.transform_calculate(cause=_CAUSE).encode(
        x=alt.X("stake:Q", title="Stake, in money")
        .scale(type="log", nice=False, padding=12)
        .axis(format=",.12~f", values=[10.0**power for power in range(-12, 12)])
    )
    y = (
        alt.Y("house_edge:Q", title="House edge as paid")
        .scale(type="symlog", constant=0.02, nice=False, padding=12)
        .axis(values=[-0.1, -0.02, 0, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1], format=".1~%")
    )
    colors = alt.Scale(domain=["Rounded", "Paid in full", "Capped"], range=[ORANGE, BLUE, GREEN])
    dots = stakes.mark_point(size=70, opacity=1, filled=True).encode(
        y=y,
        color=alt.Color("cause:N", scale=colors),
        shape=alt.Shape("cause:N").scale(domain=colors.domain, range=["triangle-up", "circle", "square"]),
        tooltip=[
            tip("stake", "Stake", ",.12~f"),
            tip("house_edge", "House edge", ".4%"),
            tip("rounding_edge", "From rounding", ".4%"),
            tip("cap_edge", "From the cap", ".4%"),
            tip("method", "Method"),
        ],
    )
    listed = stakes.mark_line(color=MUTED, strokeDash=[3, 3], strokeWidth=1).encode(y="listed_edge:Q")
    return stakes.mark_line(color=MUTED, strokeWidth=1).encode(y=y) + listed + dots


CHARTS = (
    Chart(
        STAKES,
        "Edge against stake",
        "Small stakes lose to the rounding of payouts, and large ones to the cap. The dashed line is the edge "
        "with neither, and before any cashback. Only the dots are priced: a stake between two of them can round "
        "differently. Where the cap cuts a bet with choices, its edge is approximate: the play was solved "
        "without the cap.",
        _SQL,
        _edge_by_stake,
        (Selector("game_label", "Game"), Selector("bet_name", "Bet"), Selector("cap", "Cap")),
    ),
)
