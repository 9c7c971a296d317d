"""Blackjack: the chart, the rule sets, and the dealer."""

from typing import Any

import altair as alt

from oddsdb.core.charts import Chart, Page, Selector
from oddsdb.equipment.charts.shared_pages import RULES_SQL, price_chart
from oddsdb.equipment.charts.style import BLUE, INK, MUTED, ORANGE, in_words, legend_columns, tip

BLACKJACK = Page(
    26,
    "Blackjack",
    "The best play of blackjack, Spanish 21 and Pontoon, and what each rule costs. "
    "Under S17 the dealer stands on a soft 17, and under H17 hits it.",
)
_RULES = Selector("rules", "Rule set", "Blackjack: 6 decks, S17")
# A bet's name with its decks in words: "6d H17 surrender" reads "6 decks, H17 surrender".
_RULE_SETS = rf"""(
    select bet_id, bet_rules, method_in_words, (bet_name)
        .regexp_replace(': 1d\b', ': 1 deck')
        .regexp_replace(': (\d+)d\b', ': \1 decks')
        .replace(': infinite', ': infinite decks')
        .regexp_replace('(: \w+ decks?) ', '\1, ') as rules
    from blackjack_rules
    join {RULES_SQL} using (bet_id)
)"""
_RULE_LABELS = {
    "max_hands": "Most hands after splits",
    "double_rescue": "Rescue after doubling",
    "pays_bonuses": "Bonuses",
    "super_bonus_units": "Super bonus",
    "twenty_one_wins": "21 always wins",
}
# From light to dark, so that the plays differ in black and white too.
_COLOURS = {
    "hit": "#fff6f4",
    "stand": "#ecd470",
    "double": "#5bb08b",
    "split": "#2f6cab",
    "surrender": "#33204d",
}
_UPCARDS = alt.X("upcard:N", title="Dealer's upcard", sort=list("23456789TA"))


def _chart(base: alt.Chart) -> Any:
    cells = base.encode(
        x=_UPCARDS.axis(orient="top", labelAngle=0),
        y=alt.Y("hand:N", title=None, sort=None).axis(labelOverlap=False),
        tooltip=[
            tip("hand", "Hand"),
            tip("upcard", "Upcard"),
            tip("best_action", "Best"),
            *(tip(f"{action}_ev_units", action.title(), "+.4f") for action in _COLOURS),
            tip("exceptions", "Exceptions"),
            tip("later_actions", "With more cards"),
        ],
    )
    colour = alt.Color("best_action:N").scale(
        domain=list(map(str.title, _COLOURS)), range=list(_COLOURS.values())
    )
    legend = colour.legend(columns=legend_columns(80))
    is_dark = alt.FieldOneOfPredicate(field="best_action", oneOf=["Split", "Surrender"])
    letters = cells.mark_text(fontSize=11, fontWeight=600).encode(
        text="letter:N", color=alt.when(is_dark).then(alt.value("white")).otherwise(alt.value(INK))
    )
    return cells.mark_rect(stroke="white").encode(color=legend) + letters


def _effects(base: alt.Chart) -> Any:
    bars = base.encode(
        x=alt.X("house_edge_change:Q", title="Change in edge").axis(format=".2~%", tickCount=6),
        y=alt.Y("change:N", title=None, sort=None).axis(labelOverlap=False, labelLimit=200),
        tooltip=[
            tip("change", "Change"),
            tip("house_edge_change", "Effect", "+.4%"),
            tip("changed_house_edge", "New edge", ".4%"),
        ],
    )
    costs = "datum.house_edge_change > 0"
    # Each figure stands across the zero line from its bar, where there is always room.
    labels = bars.mark_text(
        align=alt.ExprRef(f"{costs} ? 'right' : 'left'"), dx=alt.ExprRef(f"{costs} ? -4 : 4"), color=MUTED
    ).encode(x=alt.datum(0), text=alt.Text("house_edge_change:Q", format="+.2%"))
    return bars.mark_bar().encode(color=alt.condition(costs, alt.value(ORANGE), alt.value(BLUE))) + labels


def _dealer(base: alt.Chart) -> Any:
    return base.mark_bar().encode(
        x=_UPCARDS.axis(labelAngle=0),
        y=alt.Y("probability:Q", title="Chance").scale(domain=[0, 1]).axis(format="%", tickCount=5),
        color=alt.Color("dealer_result:N")
        .scale(range=["#c4d9ee", "#9dbfe0", "#71a1cf", "#477fb8", BLUE, INK, ORANGE])
        .legend(columns=legend_columns(80)),
        tooltip=[
            tip("upcard", "Upcard"),
            tip("dealer_result", "Ends on"),
            tip("probability", "Chance", ".2%"),
        ],
    )


CHARTS = (
    Chart(
        BLACKJACK,
        "Basic strategy",
        "The best play of the first two cards. H is hit, S stand, D double, P split and R surrender. A small letter "
        "is the play where that is not allowed: Dh is double or else hit. A star means that some cards or suits play "
        "differently. T is any card worth ten, and a soft hand counts an ace as 11. The table lists the exceptions, "
        "and the average result of each play that is allowed, in stakes.",
        f"""
        select rules, bet_rules, {in_words("player_hand")} as hand, upcard,
            {in_words("best_action")} as best_action,
            concat(case best_action when 'split' then 'P' when 'surrender' then 'R' else upper(best_action[1]) end,
                case when best_action not in ('double', 'surrender') then null
                    when best_action = 'surrender' and split_ev_units > greatest(hit_ev_units, stand_ev_units) then 'p'
                    when stand_ev_units > hit_ev_units then 's' else 'h' end,
                case when exceptions is not null then '*' end) as letter,
            hit_ev_units, stand_ev_units, double_ev_units, split_ev_units, surrender_ev_units,
            replace(coalesce(exceptions, 'none'), '_', ' ') as exceptions,
            replace(coalesce(later_actions, 'the same'), '_', ' ') as later_actions
        from blackjack_strategy
        join {_RULE_SETS} using (bet_id)
        order by bet_order, cell_order
        """,
        _chart,
        (_RULES,),
        height=760,
    ),
    price_chart(
        BLACKJACK,
        "The rule sets",
        "Each bar is the edge off the top of a fresh shoe, under the best play. It is exact. With a finite shoe the "
        "swings, which are the standard deviation and the win chance, are approximate after a split.",
        f"""
        select row_number() over (order by house_edge, bet_order) as place,
            rules as bet_name, house_edge, std_dev, win_probability, method_in_words, bet_rules
        from blackjack_rules
        join {_RULE_SETS} using (bet_id)
        order by place
        """,
    ),
    Chart(
        BLACKJACK,
        "What a rule is worth",
        "Each bar changes one rule and solves the game again. Bars to the right favour the house.",
        f"""
        select rules, bet_rules,
            replace({in_words("rule", _RULE_LABELS)} || ': ' || case rule || changed_value
                when 'blackjack_pays1' then '1:1' when 'blackjack_pays1.2' then '6:5'
                when 'blackjack_pays1.5' then '3:2' when 'blackjack_pays2' then '2:1'
                else case changed_value when 'true' then 'yes' when 'false' then 'no' else changed_value end
                end, '_', ' ') as change,
            house_edge_change, changed_house_edge
        from blackjack_rule_effects
        join {_RULE_SETS} using (bet_id)
        order by bet_order, house_edge_change, change
        """,
        _effects,
        (_RULES,),
        height=60,
        row_height=18,
    ),
    Chart(
        BLACKJACK,
        "How the dealer ends",
        "The dealer busts most often on a five or a six, which is why the chart stands and doubles against them. "
        "T is any card worth ten.",
        f"""
        select rules, bet_rules, upcard, {in_words("dealer_result")} as dealer_result, probability
        from blackjack_dealer_totals
        join {_RULE_SETS} using (bet_id)
        order by bet_order, upcard, dealer_result
        """,
        _dealer,
        (_RULES,),
    ),
)
