"""The charts that several pages of the odds book have in common."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import altair as alt

from oddsdb.core.charts import Chart, Page, Selector, Widget
from oddsdb.core.sqltext import literal
from oddsdb.equipment.charts.style import BLUE, INK, PALE, in_words, log_axis, tip

WIDGET_STYLE = Path(__file__).with_name("widgets.css")

# Each bet's rules, which the book writes beside any chart whose query has the column `bet_rules`, and how exact it is.
RULES_SQL = """(
            select bet_id, full_name, rules as bet_rules, method_reason,
                if(has_exact_edge and method != 'exact', 'Exact edge, ' || method || ' swings', method)
                    as method_in_words
            from raw.bets
        )"""
# What every list of featured bets starts from. A bet that has labels but no wager is a whole set of rules, and goes
# by its full name or its variant's label, which spell those out.
FEATURED_SQL = f"""(
            select * exclude (rule_set, full_name) replace (
                    if(rule_set is null, replace(bet_name, ': fair price', ''),
                        game_label || ': ' || coalesce(replace(full_name, game_label || ' ', ''), rule_set)
                    ) || if(house_edge = 0, ' (fair reference)', '') as bet_name
                )
            from bet_metrics
            join {RULES_SQL} using (bet_id)
            left join (
                select any_value(bet_id) as bet_id, variant_label as rule_set
                from raw.bets
                where is_featured and wager is null and wager_label is not null
                group by game, variant_label
                having count(*) = 1
            ) using (bet_id)
            where is_featured
        )"""
# Odds span twenty powers of ten, which only a log scale shows side by side.
ONE_IN = alt.X("one_in:Q", title="One in (log scale)").scale(type="log", domainMin=1, nice=False).axis(None)


def calculator(
    page: Page,
    title: str,
    caption: str,
    queries: Mapping[str, str],
    script: Path,
    optional: tuple[str, ...] = (),
) -> Widget:
    """A widget whose script calls calculator.js or session.js, which pay by the house's terms."""
    house = """
        select distinct terms.* exclude (stake), (settings ->> 'decimals') is not null as states_decimals
        from raw.oddsdb_house_terms as terms, raw.oddsdb_stages
        where stage = 'house'"""
    return Widget(
        page, title, caption, {**queries, "house": house}, script, WIDGET_STYLE, optional=("house", *optional)
    )


def edge_bars(rows: str, figure: str, title: str, base: alt.Chart, *tips: alt.Tooltip) -> Any:
    return base.mark_bar().encode(
        x=alt.X(f"{figure}:Q", title=title).axis(format=".2~%", tickCount=6),
        y=alt.Y(f"{rows}:N", title=None, sort=None).axis(labelOverlap=False),
        tooltip=[tip("bet_name", "Bet"), tip("house_edge", "House edge", ".4%"), *tips],
    )


def price_bars(base: alt.Chart) -> Any:
    """Each bet's name stands above its bar, where a phone has room for it. Needs the columns of `price_list`."""
    rows = base.transform_calculate(
        label="format(datum.house_edge, '.2%') + '  ·  ' + datum.bet_name"
    ).encode(
        y=alt.Y("place:O", title="Place", axis=None),
        tooltip=[
            tip("bet_name", "Bet"),
            tip("house_edge", "House edge", ".4%"),
            tip("std_dev", "Standard deviation", ",.4f"),
            tip("win_probability", "Win chance", ".4~p"),
            tip("method_in_words", "Method"),
        ],
    )
    edge = alt.X("house_edge:Q", title="House edge").axis(
        format=".2~%", orient="top", tickCount=5, grid=False
    )
    # On paper a long list is pressed onto one sheet, and each name then stands on a pale bar.
    row = "bandwidth('y')"
    is_pressed = f"{row} < 20"
    bars = rows.mark_bar(
        height=alt.ExprRef(f"min(8, 0.8 * {row})"),
        yOffset=alt.ExprRef(f"{is_pressed} ? 0 : 6"),
        color=alt.ExprRef(f"{is_pressed} ? '{PALE}' : '{BLUE}'"),
    )
    # A long name shrinks to fit a phone. A letter is about 0.56 of its size wide.
    size = alt.ExprRef(f"min(clamp(width / (0.56 * length(datum.label)), 9, 12), {row})")
    dy = alt.ExprRef(f"{is_pressed} ? 0 : -7")
    names = rows.mark_text(
        align="left", dy=dy, color=INK, fontSize=size, limit=alt.ExprRef("width"), aria=False
    )
    chart = bars.encode(x=edge) + names.encode(x=alt.value(0), text="label:N")
    return chart.properties(usermeta={"fits_a_sheet": True})


def price_chart(page: Page, title: str, caption: str, sql: str) -> Chart:
    return Chart(page, title, caption, sql, price_bars, height=60, row_height=32)


def price_list(page: Page, game: str) -> Chart:
    """A game's featured bets, the cheapest first."""
    sql = f"""
        select row_number() over (order by house_edge, bet_order) as place,
            bet_name, house_edge, std_dev, win_probability, method_in_words, bet_rules
        from {FEATURED_SQL}
        where game = '{game}'
        order by place
        """
    caption = "Each bar is the share of a stake that the bet loses on average, from the cheapest down."
    return price_chart(page, f"{page.title}: what each bet costs", caption, sql)


def odds_bars(base: alt.Chart, title: str) -> Any:
    """One bar a result, with its odds written beside it."""
    odds = "'1 in ' + inWords(datum.one_in, datum.one_in < 1000 ? '.2f' : ',.0f')"
    rows = base.transform_calculate(odds=odds).encode(
        y=alt.Y("result:N", title=title, sort=None),
        tooltip=[tip("result", title), tip("probability", "Chance", ".4~p"), tip("one_in", "One in", ",.2f")],
    )
    bars = rows.mark_bar().encode(x=ONE_IN, x2=alt.datum(1))
    labels = rows.mark_text(align="left", dx=5, color=INK, fontSize=11).encode(x=ONE_IN, text="odds:N")
    return bars + labels


def payout_chances(base: alt.Chart) -> Any:
    """For a bet with a list of payouts. Needs `payout`, `probability`, `one_in` and `return_contribution`."""
    rows = base.transform_calculate(result="'×' + format(datum.payout, ',')").encode(
        y=alt.Y("result:N", title="Pays", sort=None),
        tooltip=[
            tip("payout", "Pays", "×,.12~g"),
            tip("probability", "Chance", ".4~p"),
            tip("one_in", "One in", ",.2f"),
            tip("return_contribution", "Adds to the return", ".2%"),
        ],
    )
    room_for_labels = alt.Scale(range=[0, alt.ExprRef("width - 44")])
    chance = alt.X("probability:Q", title="Chance", scale=room_for_labels).axis(format="%", tickCount=5)
    labels = rows.mark_text(align="left", dx=5, color=INK, fontSize=11)
    return rows.mark_bar().encode(x=chance) + labels.encode(
        x=chance, text=alt.Text("probability:Q", format=".3~p")
    )


def payout_chart(
    page: Page,
    title: str,
    caption: str,
    game: str,
    *selectors: Selector,
    labels: str = "bet_name",
    where: str = "true",
) -> Chart:
    """The `payout_chances` of one of a game's bets. `labels` selects the columns of the selectors."""
    sql = f"""
        select {labels}, bet_rules, 1 + net_units as payout, sum(probability) as probability,
            1 / sum(probability) as one_in, sum(probability * (1 + net_units)) as return_contribution
        from raw.{game}_bets
        join bet_outcomes using (bet_id, game, bet_order)
        join {RULES_SQL} using (bet_id)
        where game = '{game}' and {where}
        group by all
        order by min(bet_order), payout desc
        """
    return Chart(
        page, title, caption, sql, payout_chances, selectors, height=70, row_height=28, pays="payout"
    )


def cash_out_line(steps: str, title: str, base: alt.Chart) -> Any:
    """For a game of surviving steps. Needs `payout` and `win_probability`."""
    return base.mark_line(point=alt.OverlayMarkDef(size=60)).encode(
        x=alt.X(f"{steps}:Q", title=title).axis(tickMinStep=1, format="d").scale(nice=False, padding=12),
        y=alt.Y("payout:Q", title="Pays (log scale)", axis=log_axis(",")).scale(type="log"),
        tooltip=[
            tip(steps, title, "d"),
            tip("payout", "Pays", ",.4f"),
            tip("win_probability", "Chance", ".4~p"),
            tip("house_edge", "House edge", ".2%"),
        ],
    )


def labelled_bars(base: alt.Chart, figure: str, title: str, *tips: alt.Tooltip) -> Any:
    room_for_labels = alt.Scale(range=[0, alt.ExprRef("width - 56")])
    rows = base.encode(
        x=alt.X(f"{figure}:Q", title=title, scale=room_for_labels).axis(format=".2~%", tickCount=5),
        y=alt.Y("label:N", title=None, sort=None).axis(labelOverlap=False),
        tooltip=list(tips),
    )
    labels = rows.mark_text(align="left", dx=5, color=INK, fontSize=11)
    return rows.mark_bar() + labels.encode(text=alt.Text(f"{figure}:Q", format=".3~p"))


def two_edges(page: Page, game: str) -> Chart:
    """For a game of solved wagers. Reads the model `<game>_bets`."""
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
            unnest([house_edge, house_edge_per_wagered]) as edge, average_wager_units, bet_rules
        from {game}_bets
        join {RULES_SQL} using (bet_id)
        order by bet_order, label
        """,
        lambda base: labelled_bars(base, "edge", "House edge", *tips),
        (Selector("bet_name", "Bet"),),
        height=70,
        row_height=28,
    )


def endings(page: Page, game: str, shortened: tuple[str, str] = ("", "")) -> Chart:
    """Outcomes that differ only in the units wagered, such as flush_on_4 and flush_on_10, share a bar.

    `shortened` is a phrase of the labels, and what stands for it so that a phone does not cut them off.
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
        select bet_name, bet_rules, replace({in_words("ending")}, {", ".join(map(literal, shortened))}) as label,
            sum(probability) as probability,
            sum(probability * net_units) / sum(probability) as mean_net_units
        from (
            select bet_id, regexp_replace(outcome, '_on_\d+$', '') as ending, probability, net_units
            from bet_outcomes where game = '{game}'
        )
        join {game}_bets using (bet_id)
        join {RULES_SQL} using (bet_id)
        group by all
        order by min(bet_order), mean_net_units desc, label
        """,
        lambda base: labelled_bars(base, "probability", "Chance", *tips),
        (Selector("bet_name", "Bet"),),
        height=70,
        row_height=28,
    )
