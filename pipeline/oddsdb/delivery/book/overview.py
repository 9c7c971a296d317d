"""All featured bets at a glance."""

from pathlib import Path
from typing import Any

import altair as alt

from oddsdb.core.charts import Chart, Page, Selector, Widget
from oddsdb.equipment.charts.shared_pages import FEATURED_SQL, RULES_SQL, WIDGET_STYLE, price_bars
from oddsdb.equipment.charts.style import MUTED, SERIES, in_words, legend_columns, tip

OVERVIEW = Page(
    0,
    "Overview",
    "What each bet costs, and how wildly it swings. Featured bets are the customary ones of each game, such as "
    "limbo at ×2 or ×10, out of the many more that are priced. A fair reference has no edge, and is there to "
    "compare with. An edge below zero is a return of over 100%, which a few video poker paytables give "
    "to perfect play.",
)
ALL_GAMES = "All games"
FAMILIES = {
    "originals": "Originals",
    "table": "Table games",
    "cards": "Card games",
    "lottery": "Lottery games",
    "slots": "Slots",
    "own": "Your games",
}
_FAIR, _MIXED = "Fair reference", "Several kinds"
_COLOURS = dict(zip([*FAMILIES.values(), _FAIR], SERIES, strict=False)) | {_MIXED: MUTED}
# Where each axis turns from linear to logarithmic.
_SPREAD_KNEE, _EDGE_KNEE = 0.2, 0.01
_DOT_PIXELS, _NAMES_SHOWN = 16, 8


def _cells(base: alt.Chart, field: str, knee: float, length: str) -> alt.Chart:
    """Adds `<field>_cell`, which numbers stretches of the axis that are about one dot long."""
    at, low, high = (f"{field}_{part}" for part in ("at", "low", "high"))
    extent: dict[str, Any] = {low: f"min({at})", high: f"max({at})"}
    scaled = {at: f"(datum.{field} < 0 ? -1 : 1) * log(1 + abs(datum.{field}) / {knee})"}
    span = f"max(datum.{high} - datum.{low}, 2)"
    cell = {f"{field}_cell": f"round(datum.{at} / {span} * {length} / {_DOT_PIXELS})"}
    return base.transform_calculate(**scaled).transform_joinaggregate(**extent).transform_calculate(**cell)


def _dots(base: alt.Chart) -> alt.Chart:
    """Of the bets that would cover each other, the first stands for all and names the others."""
    cell: list[Any] = ["std_dev_cell", "house_edge_cell"]
    others = f"join(slice(pluck(datum.members, 'own_name'), 1, {_NAMES_SHOWN}), '; ')"
    more = f"(datum.bets > {_NAMES_SHOWN} ? '; and ' + (datum.bets - {_NAMES_SHOWN}) + ' more' : '')"
    return (
        _cells(_cells(base, "std_dev", _SPREAD_KNEE, "width"), "house_edge", _EDGE_KNEE, "height")
        .transform_window(place="row_number()", groupby=cell)
        .transform_joinaggregate(
            bets="count()", members="values(own_name)", kinds="distinct(kind)", groupby=cell
        )
        .transform_filter("datum.place == 1")
        .transform_calculate(
            colour=f"datum.kinds > 1 ? '{_MIXED}' : datum.kind",
            bet_name=f"datum.own_name + (datum.bets > 1 ? '. Also here: ' + {others} + {more} : '')",
        )
    )


def _edge_and_spread(base: alt.Chart) -> Any:
    dots = _dots(base).encode(
        x=alt.X("std_dev:Q", title="Standard deviation, in stakes")
        .scale(type="symlog", constant=_SPREAD_KNEE, domain={"unionWith": [0, 3]}, nice=False, padding=12)
        .axis(values=[0, 0.3, 1, 3, 10, 30, 100, 300, 1000, 10_000], format=",.1~f"),
        y=alt.Y("house_edge:Q", title="House edge")
        .scale(type="symlog", constant=_EDGE_KNEE, domain={"unionWith": [0, 0.05]}, nice=False, padding=12)
        .axis(values=[-0.1, -0.01, -0.005, 0, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1], format=".1~%"),
        color=alt.Color("colour:N", title="Kind")
        .scale(domain=list(_COLOURS), range=list(_COLOURS.values()))
        .legend(title=None, columns=legend_columns(115), symbolOpacity=1),
        size=alt.Size("bets:Q", title="Bets here", legend=None).scale(
            type="log", domain=[1, 30], range=[45, 150], clamp=True
        ),
        order=alt.Order("bets:Q", sort="descending"),
        tooltip=[
            tip("bet_name", "Bet"),
            tip("house_edge", "House edge", ".4%"),
            tip("std_dev", "Standard deviation", ",.4f"),
        ],
    )
    return dots.mark_circle(opacity=0.85, stroke="white", strokeWidth=0.5)


# These keep the list of bets to about 2 MB, whatever the settings feature. Every game keeps its first bets.
MOST_BETS, MOST_OUTCOMES = 1_500, 15_000
LISTED_SQL = f"""(
            select bet_id
            from raw.bets
            where is_featured
            order by row_number() over (partition by game order by bet_order), game
            limit {MOST_BETS}
        )"""

# A search also finds the other bets of a game that has no more than this. The largest games have a million.
_SMALL_GAME = 400
LIST_SCRIPT = Path(__file__).with_name("bet_list.js")
_LIST_QUERIES = {
    "bets": f"""
        select bet_id, bet_name, game_label, house_edge, return_to_player, win_probability, hit_probability,
            std_dev, top_payout_multiplier, top_payout_probability, top_payout_multiplier as pays,
            method_in_words as method, method_reason, bet_rules,
            (select count(*) from raw.bets where is_featured) as featured
        from {FEATURED_SQL}
        semi join {LISTED_SQL} using (bet_id)
        order by game_label, bet_order
        """,
    "outcomes": f"""
        select bet_id, outcome, net_units, probability, outcomes, 1 + net_units as pays
        from (
            select *, count(*) over (partition by bet_id) as outcomes,
                row_number() over (partition by bet_id order by probability desc, outcome) as place
            from bet_outcomes
            semi join {LISTED_SQL} using (bet_id)
            where is_featured
            order by place, bet_id
            limit {MOST_OUTCOMES}
        )
        order by bet_id, net_units desc, outcome
        """,
    "payouts": f"""
        select bet_id, payout_label
        from featured_bets
        semi join {LISTED_SQL} using (bet_id)
        """,
    "ruin": f"""
        select bet_id, bankroll_units, goal_units, method, ruin_probability, expected_rounds,
            ruin_lower, ruin_upper
        from risk_of_ruin
        semi join {LISTED_SQL} using (bet_id)
        where is_featured
        order by bet_id, bankroll_units, goal_units
        """,
    "sessions": f"""
        select bet_id, rounds, expected_loss_units, method, ahead_probability
        from session_results
        semi join {LISTED_SQL} using (bet_id)
        order by bet_id, rounds
        """,
    "games": "select game_label, search_words from games order by game_label",
    "synonyms": f"""
        select bet_id, replace(bets.search_words, '; ' || games.search_words, '') as words
        from featured_bets as bets
        join games using (game)
        semi join {LISTED_SQL} using (bet_id)
        order by bet_id
        """,
    "unfeatured": f"""
        select bet_id, bet_name, game_label, house_edge, return_to_player, win_probability, hit_probability,
            std_dev, top_payout_multiplier, top_payout_probability, top_payout_multiplier as pays,
            method_in_words as method, method_reason, bet_rules
        from bet_metrics
        join {RULES_SQL} using (bet_id)
        where not is_featured and game in (select game from raw.bets group by game having count(*) <= {_SMALL_GAME})
        order by game_label, bet_order
        limit {2 * _SMALL_GAME}
        """,
}


CHARTS = (
    Widget(
        OVERVIEW,
        "All featured bets",
        "Search for a bet or a page in your own words. Sort by any heading, and open a bet for its figures.",
        _LIST_QUERIES,
        LIST_SCRIPT,
        WIDGET_STYLE,
        optional=("payouts", "ruin", "sessions", "games", "synonyms", "unfeatured"),
        pays="pays",
    ),
    Chart(
        OVERVIEW,
        "Edge against volatility",
        "The higher a dot, the more its bets cost; the further right, the larger their swings. Bets that would "
        "cover each other share a larger dot. Choose a bet by name to see it alone.",
        f"""
        select game_label, bet_name, bet_name as own_name, house_edge, std_dev,
            if(house_edge = 0, '{_FAIR}', coalesce({in_words("family", FAMILIES)}, 'Originals')) as kind
        from {FEATURED_SQL}
        order by game_label, bet_order
        """,
        _edge_and_spread,
        (
            Selector("game_label", "Game", everything=ALL_GAMES),
            Selector("bet_name", "Find a bet", everything="All bets"),
        ),
        height=440,
    ),
    Chart(
        OVERVIEW,
        "The price list",
        "Each bar is what a bet costs per stake, from the cheapest down: the two cheapest featured bets of every "
        "game, or the 80 cheapest of one.",
        f"""
        with ranked as (
            select *, row_number() over (partition by game order by house_edge, bet_order) as in_game
            from {FEATURED_SQL}
        ),
        lists as (
            select * replace ('{ALL_GAMES}' as game_label, null as bet_rules) from ranked where in_game <= 2
            union all
            select * from ranked where in_game <= 80
        )
        select game_label, row_number() over (partition by game_label order by house_edge, game, in_game) as place,
            bet_name, house_edge, std_dev, win_probability, method_in_words, bet_rules
        from lists
        order by game_label != '{ALL_GAMES}', game_label, place
        """,
        price_bars,
        (Selector("game_label", "Game", ALL_GAMES),),
        height=60,
        row_height=32,
    ),
)
