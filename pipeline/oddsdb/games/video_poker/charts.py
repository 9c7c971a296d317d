"""Video poker in the odds book."""

from typing import Any

import altair as alt

from oddsdb.core.charts import Chart, Page, Selector
from oddsdb.equipment.charts.shared_pages import RULES_SQL, odds_bars, price_chart
from oddsdb.equipment.charts.style import tip

VIDEO_POKER = Page(
    27,
    "Video poker",
    "Counted over every deal, for perfect play and five coins. A few paytables then return over 100%. "
    "The margin is thin, any mistake lowers it, and a bankroll of thousands of stakes can still be lost.",
)
_PAYTABLE = (
    Selector("variant_label", "Game", "Jacks or Better"),
    Selector("paytable_label", "Paytable", "9/6"),
)


def _spread(base: alt.Chart) -> Any:
    return base.mark_bar().encode(
        x=alt.X("variance_per_hand:Q", title="Variance for each hand"),
        y=alt.Y("hands_per_deal:O", title="Hands from one deal"),
        tooltip=[
            tip("hands_per_deal", "Hands", "d"),
            tip("variance_per_hand", "Variance for each hand", ",.2f"),
            tip("deal_std_dev", "Standard deviation of a deal", ",.2f"),
        ],
    )


CHARTS = (
    price_chart(
        VIDEO_POKER,
        "Video poker: what each paytable costs",
        "Each bar is the house edge. Below zero the paytable returns over 100%, and the label gives the bankroll "
        "that keeps the chance of ever being ruined to 1%.",
        f"""
        select row_number() over (order by paytables.house_edge, paytables.bet_order) as place,
            variant_label || ', ' || paytable_label
                || coalesce(format(' ({{:,}} stakes)', lifetime_bankroll_units), '') as bet_name,
            paytables.house_edge, std_dev, win_probability, method_in_words, bet_rules
        from video_poker_paytables as paytables
        join bet_metrics as metrics using (bet_id, game)
        join {RULES_SQL} using (bet_id)
        where game = 'video_poker'
        order by place
        """,
    ),
    Chart(
        VIDEO_POKER,
        "How often each hand is made",
        "The final hand after the draw. A longer bar is a rarer hand.",
        f"""
        select variant_label, paytable_label, final_hand_label as result, probability, one_in, bet_rules
        from video_poker_hands
        join {RULES_SQL} using (bet_id)
        where probability > 0
        order by bet_order, final_hand_order
        """,
        lambda base: odds_bars(base, "Final hand"),
        _PAYTABLE,
        height=60,
        row_height=28,
    ),
    Chart(
        VIDEO_POKER,
        "Several hands from one deal",
        "The hands share their deal, so they win and lose together. The return stays the same, and the swings grow.",
        """
        select variant_label, paytable_label, hands_per_deal, variance_per_hand, deal_std_dev
        from video_poker_multi_hand
        order by bet_order, hands_per_deal
        """,
        _spread,
        _PAYTABLE,
        height=60,
        row_height=28,
    ),
)
