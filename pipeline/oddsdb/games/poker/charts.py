"""Poker in the odds book: how often each hand comes, all-in equity, and heads-up push or fold."""

from functools import partial
from typing import Any

import altair as alt

from oddsdb.core.charts import MAIN_GAMES, Chart, Page, Selector
from oddsdb.equipment.cards.deck import RANKS
from oddsdb.equipment.charts.style import BLUE, GREEN, INK, PALE, in_words, log_axis, tip

POKER = Page(
    40,
    "Poker",
    "Counted over every possible deal, unless a chart says that it is simulated.",
    group=MAIN_GAMES,
)
# Gives each `hand` its name `in_words`, such as "Pocket aces" or "Ace-king suited".
_NAMES = f"""(
            with ranks as (
                select unnest({list(RANKS)}) as rank,
                    unnest(split('two three four five six seven eight nine ten jack queen king ace', ' ')) as word
            )
            select hand,
                if(high.rank = low.rank, 'Pocket ' || low.word || if(low.word = 'six', 'es', 's'),
                    {in_words("high.word")} || '-' || low.word || ' ' || kind) as in_words
            from poker_starting_hands
            join ranks as high on high.rank = hand[1]
            join ranks as low on low.rank = hand[2]
        )"""
_BEHIND_TO_AHEAD = ["#e08a45", "#f6f6f4", "#174b80"]


def _hand_grid(
    base: alt.Chart, field: str, color: alt.Color, light_text_above: float, tips: list[alt.Tooltip]
) -> Any:
    """Needs a column `hand`. Suited hands lie above the diagonal of pairs, and offsuit hands below."""
    order = list(reversed(RANKS))
    cells = base.transform_calculate(
        grid_row="substring(datum.hand, 2) == 'o' ? substring(datum.hand, 1, 2) : substring(datum.hand, 0, 1)",
        grid_column="substring(datum.hand, 2) == 'o' ? substring(datum.hand, 0, 1) : substring(datum.hand, 1, 2)",
    ).encode(
        x=alt.X("grid_column:O", sort=order, axis=None),
        y=alt.Y("grid_row:O", sort=order, axis=None),
        tooltip=tips,
    )
    is_dark = alt.datum[field] > light_text_above
    tiles = cells.mark_rect(stroke="white", strokeWidth=1.5, cornerRadius=3).encode(color=color)
    return tiles + cells.mark_text(fontSize=alt.ExprRef("max(8, width / 48)")).encode(
        text="hand:N", color=alt.when(is_dark).then(alt.value("white")).otherwise(alt.value(INK))
    )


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
        tip("in_words", "In words"),
        tip("combos", "Combos"),
        tip("probability", "Dealt", ".3%"),
        tip("one_in", "One in", ".1~f"),
    ]
    return _hand_grid(base, "combos", kinds, 6, tips)


def _equities(base: alt.Chart) -> Any:
    shades = alt.Scale(domain=[0.1, 0.5, 0.9], range=_BEHIND_TO_AHEAD, clamp=True, interpolate="lab")
    color = alt.Color("equity:Q", scale=shades).legend(format="%", gradientLength=220)
    tips = [tip("hand", "Hand"), tip("equity", "Equity", ".2%"), tip("in_words", "In words")]
    return _hand_grid(base, "equity", color, 0.72, tips)


def _multiway(base: alt.Chart) -> Any:
    shades = alt.Scale(domain=[0.4, 1, 2], range=_BEHIND_TO_AHEAD, clamp=True, interpolate="lab")
    color = alt.Color("even_shares:Q", scale=shades).legend(
        values=[0.5, 1, 1.5, 2],
        labelExpr="datum.value == 1 ? 'Even' : '×' + datum.value + (datum.value == 2 ? '+' : '')",
        gradientLength=220,
    )
    tips = [
        tip("hand", "Hand"),
        tip("equity", "Equity", ".2%"),
        tip("even_shares", "Times an even share", ".2f"),
        tip("accuracy", "Method"),
    ]
    return _hand_grid(base, "even_shares", color, 1.55, tips)


def _range(colour: str, base: alt.Chart) -> Any:
    shades = alt.Scale(domain=[0, 1], range=["#f1f3f5", colour], interpolate="lab")
    color = alt.Color("frequency:Q", scale=shades).legend(format="%", gradientLength=220)
    tips = [
        tip("hand", "Hand"),
        tip("frequency", "Played", ".1%"),
        tip("gain", "Over folding, in big blinds", "+.3f"),
    ]
    return _hand_grid(base, "frequency", color, 0.6, tips)


def _push_or_fold(action: str, colour: str, title: str, caption: str) -> Chart:
    return Chart(
        POKER,
        title,
        caption,
        f"""
        select ante_bb, stack_bb, hand, {action}_frequency as frequency, {action}_gain_bb as gain
        from poker_push_fold
        order by ante_bb, stack_bb, hand_order
        """,
        partial(_range, colour),
        (
            Selector("ante_bb", "Ante, in big blinds", 0),
            Selector("stack_bb", "Stack, in big blinds", 10, is_slider=True),
        ),
        height=None,
    )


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
        "The cells are the same size but not equally likely: the darker a class, the more combos it has. "
        "T is a ten, s is suited and o is offsuit.",
        f"""
        select hand, {in_words("kind")} as kind, combos, probability, one_in, in_words
        from poker_starting_hands
        join {_NAMES} using (hand)
        order by hand_order
        """,
        _starting_hands,
        height=None,
    ),
    Chart(
        POKER,
        "Equity before the flop",
        "Each cell is that hand's share of the pot all-in against the chosen opponent: blue is ahead, orange behind.",
        f"""
        select opponent, hand, equity, in_words
        from (
            select 'A random hand' as opponent, 0 as place, hand, equity_vs_random as equity
            from poker_starting_hands
            union all
            select villain, hand_order, hero, equity
            from poker_matchups
            join poker_starting_hands on hand = villain
        )
        join {_NAMES} using (hand)
        order by place, hand
        """,
        _equities,
        (Selector("opponent", "Against"),),
        height=None,
    ),
    Chart(
        POKER,
        "Equity by number of opponents",
        "All-in against that many random hands: blue gets more than an even share of the pot, orange less. "
        "From four opponents on it is simulated.",
        """
        select
            opponents, hand, equity, equity * (opponents + 1) as even_shares,
            if(method = 'exact', 'Exact', printf('Simulated, standard error %.3f%%', 100 * standard_error)) as accuracy
        from poker_multiway_equity
        order by opponents, hand_order
        """,
        _multiway,
        (Selector("opponents", "Opponents", 3, is_slider=True),),
        height=None,
    ),
    _push_or_fold(
        "push",
        BLUE,
        "Push or fold: the small blind",
        "How often each hand moves all-in at equilibrium, heads-up. The stack is counted before blind and ante.",
    ),
    _push_or_fold(
        "call",
        GREEN,
        "Push or fold: the big blind",
        "How often each hand calls that all-in at equilibrium. The stack is counted before blind and ante.",
    ),
)
