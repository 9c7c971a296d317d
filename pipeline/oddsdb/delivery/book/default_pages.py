"""Charts for what declares none: a page for each such game, and a chart for each of a user's models."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import altair as alt
from duckdb import DuckDBPyConnection

from oddsdb.core.charts import Chart, Page, Selector
from oddsdb.core.errors import unknown
from oddsdb.core.sqltext import identifier, literal
from oddsdb.core.words import label_of
from oddsdb.delivery.column_types import columns_of, is_number
from oddsdb.delivery.left_out import LACKING
from oddsdb.equipment.charts.shared_pages import RULES_SQL, payout_chances
from oddsdb.equipment.charts.style import INK, tip
from oddsdb.warehouse.catalog import read_stored
from oddsdb.warehouse.models.project import Model
from oddsdb.warehouse.plugins.blame import BlamedError
from oddsdb.warehouse.plugins.discovery import Found

MOST_PAGES, MOST_BETS, MOST_PAYOUTS = 60, 60, 40
_POSITIONS = {"originals": 24, "table": 25, "cards": 26, "lottery": 27, "slots": 28, "own": 28}


def _edges(base: alt.Chart) -> Any:
    """Each name stands above its bar, where a phone has room for it."""
    bets = base.encode(
        y=alt.Y("bet:N", sort=None, axis=None),
        tooltip=[
            tip("bet", "Bet"),
            tip("house_edge", "House edge", ".4%"),
            tip("return_to_player", "RTP", ".4%"),
            tip("win_probability", "Win chance", ".4~p"),
            tip("std_dev", "Standard deviation", ",.4f"),
            tip("method_in_words", "Method"),
        ],
    )
    edge = alt.X("house_edge:Q", title="House edge").axis(format=".2~%", tickCount=5)
    names = bets.transform_calculate(
        line="datum.bet + ' · ' + (datum.house_edge == 0 ? 'fair, no edge' : inWords(datum.house_edge, '.2%'))"
    ).mark_text(align="left", dy=-13, color=INK, fontSize=12, limit=alt.ExprRef("width"))
    return bets.mark_bar(height=10).encode(x=edge) + names.encode(x=alt.value(0), text="line:N")


def _game_charts(page: Page, game: str, has_featured: bool) -> Iterator[Chart]:
    bets = f"""
        with shown as (
            select *,
                case when count(*) over (partition by bet_name) = 1 then bet_name
                    else bet_name || ' (' || bet_id || ')' end as bet
            from bet_metrics
            join {RULES_SQL} using (bet_id)
            where game = {literal(game)}{" and is_featured" if has_featured else ""}
            order by house_edge, bet_order
            limit {MOST_BETS}
        )"""
    yield Chart(
        page,
        "What each bet costs",
        f"Each bar is the expected loss per stake, from the cheapest bet down, for up to {MOST_BETS} bets.",
        f"""{bets}
        select bet, house_edge, return_to_player, win_probability, std_dev, method_in_words
        from shown
        order by house_edge, bet_order
        """,
        _edges,
        height=60,
        row_height=38,
    )
    yield Chart(
        page,
        "What a bet pays",
        f"Each bar is the chance of one payout, the stake included. Only the {MOST_PAYOUTS} likeliest are shown.",
        f"""{bets}
        select bet, bet_rules, 1 + net_units as payout, sum(probability) as probability,
            1 / sum(probability) as one_in, sum(probability * (1 + net_units)) as return_contribution
        from shown
        join bet_outcomes using (bet_id, game, bet_order)
        where game = {literal(game)} and probability > 0
        group by bet, bet_rules, bet_order, payout
        qualify row_number() over (partition by bet order by sum(probability) desc, payout) <= {MOST_PAYOUTS}
        order by bet_order, payout desc
        """,
        payout_chances,
        (Selector("bet", "Bet"),),
        height=60,
        row_height=24,
        pays="payout",
    )


def _names_of(connection: DuckDBPyConnection, stage: str) -> set[str]:
    """A game's bets may go by other names than its own."""
    with suppress(*LACKING):
        bets = identifier("raw", f"{stage}_bets")
        return {stage, *(name for (name,) in connection.sql(f"select distinct game from {bets}").fetchall())}
    return {stage}


def game_charts(
    connection: DuckDBPyConnection, games: Mapping[str, Found], charted: set[str]
) -> Iterator[Chart]:
    """For the games of the database that are not among the `charted`."""
    taken = {name for stage in charted for name in _names_of(connection, stage)}
    built = connection.sql("select game, bool_or(is_featured) from raw.bets group by game order by game")
    wanted = [(name, has_featured) for name, has_featured in built.fetchall() if name not in taken]
    # Of some games the database has only the house's bets, and their stored summaries say so.
    summaries = {row.game: row.summary for row in read_stored(connection).games}
    for name, has_featured in sorted(wanted, key=lambda each: each[0] not in games)[:MOST_PAGES]:
        if name in games:
            game = games[name].game
            summary = summaries.get(name.lower(), game.summary)
            page = Page(_POSITIONS[game.family], game.label, summary.rstrip(".") + ".")
        else:
            page = Page(_POSITIONS["own"], label_of(name), "Bets from your own files.")
        yield from _game_charts(page, name, has_featured)


YOUR_MODELS = Page(90, "Your models", "One chart for each model in your project.")
MOST_BARS, MOST_POINTS = 40, 2_000


def _draw_model(titles: Mapping[str, str], has_labels: bool, base: alt.Chart) -> Any:
    figure = tip("y", titles["y"], ",.6~g")
    if has_labels:
        return base.mark_bar().encode(
            x=alt.X("y:Q", title=titles["y"]),
            y=alt.Y("x:N", title=None, sort=None).axis(labelLimit=220, labelOverlap=False),
            tooltip=[tip("x", titles["x"]), figure],
        )
    return base.mark_circle(size=45).encode(
        x=alt.X("x:Q", title=titles["x"]).scale(zero=False),
        y=alt.Y("y:Q", title=titles["y"]),
        tooltip=[tip("x", titles["x"], ",.6~g"), figure],
    )


def model_chart(connection: DuckDBPyConnection, model: Model) -> Chart | None:
    """Without `meta.chart` it takes the first column, and the first column of numbers after it."""
    if model.chart is False:
        return None
    table = identifier("main", model.name)
    numeric = {c.name: is_number(c) for c in columns_of(connection, table)}
    chosen = model.chart if isinstance(model.chart, dict) else {}
    x = chosen.get("x", next(iter(numeric)))
    y = chosen.get("y", next((name for name in numeric if numeric[name] and name != x), None))
    if y is None:
        return None
    for name, known in ((x, list(numeric)), (y, [name for name in numeric if numeric[name]])):
        if name not in known:
            raise BlamedError(*model.described_at, f"meta.chart: {unknown('column', str(name), known)}")

    has_labels = not numeric[x]
    most = MOST_BARS if has_labels else MOST_POINTS
    rows = f"from {table} where isfinite({identifier(y)}::double)"
    count, labels = connection.sql(f"select count(*), count(distinct {identifier(x)}) {rows}").fetchall()[0]
    label = f"{identifier(x)}::{'varchar' if has_labels else 'double'}"
    if has_labels and labels < count:
        # Bars of one label would be stacked, and show a sum that nobody asked for.
        label = f"concat({label}, ' (', row_number() over (), ')')"
    order = f" order by {model.order_by}" if model.order_by else ""
    return Chart(
        YOUR_MODELS,
        model.name,
        model.description + (f" The first {most:,} of {count:,} rows are shown." if count > most else ""),
        f"select {label} as x, {identifier(y)}::double as y\nfrom ({rows}{order} limit {most})",
        partial(_draw_model, {"x": label_of(x), "y": label_of(y)}, has_labels),
        height=60 if has_labels else 340,
        row_height=20 if has_labels else 0,
    )
