"""The bets and outcomes of all games in the `raw` schema: their columns, their views, and reading them back."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby

import polars as pl
from duckdb import DuckDBPyConnection

from oddsdb.core.bets import Bet, Outcome
from oddsdb.core.sqltext import identifier, literal
from oddsdb.warehouse.catalog import Catalog, Owned

BET_COLUMNS = {
    "bet_id": "varchar",
    "game": "varchar",
    "bet_name": "varchar",
    "is_featured": "boolean",
    "method": "varchar",
    "bet_order": "integer",
    "variant": "varchar",
    "wager": "varchar",
    "rtp": "double",
    "is_paid_in_parts": "boolean",
    "variant_label": "varchar",
    "wager_label": "varchar",
    "payout_label": "varchar",
    "has_best_play": "boolean",
}
OUTCOME_COLUMNS = {
    "bet_id": "varchar",
    "game": "varchar",
    "is_featured": "boolean",
    "outcome": "varchar",
    "probability": "double",
    "probability_fraction": "varchar",
    "net_units": "double",
    "net_units_fraction": "varchar",
    "bet_order": "integer",
}
SHARED = {"bets": BET_COLUMNS, "outcomes": OUTCOME_COLUMNS}


def _no_rows(columns: Mapping[str, str]) -> str:
    return f"select {', '.join(f'null::{kind} as {name}' for name, kind in columns.items())} where false"


def all_rows_of(suffix: str, stages: Sequence[str]) -> str:
    """SQL for the bets or outcomes of these stages. A table from an earlier release may lack a column."""
    tables = [f"select * from {identifier('raw', f'{stage}_{suffix}')}" for stage in stages]
    return " union all by name ".join([_no_rows(SHARED[suffix]), *tables])


def join_games(catalog: Catalog, stages: Sequence[str], also_featured: Sequence[str] = ()) -> None:
    """Creates `raw.bets` and `raw.outcomes` over the given stages' tables."""
    for suffix in SHARED:
        query = all_rows_of(suffix, stages)
        if also_featured:
            is_featured = f"is_featured or bet_id in ({', '.join(map(literal, also_featured))})"
            query = f"select * replace (({is_featured}) as is_featured) from ({query})"
        catalog.create(Owned("raw", suffix, "view"), f"as {query}")


def read_bets(connection: DuckDBPyConnection, condition: str) -> list[Bet]:
    """The stored bets that meet a condition on `bet_id`, `game` or `is_featured`, as exact fractions."""
    rows = connection.sql(f"""
        select bet_id, bet_name, b.is_featured, method, variant, wager, rtp::varchar, is_paid_in_parts,
            has_best_play, outcome, probability_fraction, net_units_fraction
        from (from raw.bets where {condition} union all by name {_no_rows(BET_COLUMNS)}) as b
        join (from raw.outcomes where {condition}) using (bet_id)
        order by b.game, b.bet_order, net_units desc, outcome
    """).fetchall()
    bets = []
    for (bet_id, name, is_featured, method, variant, wager, rtp, in_parts, has_play), group in groupby(
        rows, lambda row: row[:-3]
    ):
        outcomes = tuple(
            Outcome(outcome, Fraction(chance), Fraction(net)) for *_, outcome, chance, net in group
        )
        labels = variant, wager, rtp and Fraction(rtp)
        bet = Bet(bet_id, name, outcomes, is_featured, method, *labels)
        bets.append(replace(bet, is_paid_in_parts=bool(in_parts), has_best_play=bool(has_play)))
    return bets


def read_bets_of_few_payouts(connection: DuckDBPyConnection, most: int) -> list[Bet]:
    """See `Inputs.bets_of_few_payouts`."""
    # Finding the games first spares a million bets of two outcomes the slow count of distinct values.
    found = connection.sql(f"""
        select game, bet_id
        from raw.outcomes
        where probability > 0 and net_units != 0 and not is_featured
            and game in (select game from raw.outcomes group by game, bet_order having count(*) > 2)
        group by game, bet_id
        having count(distinct net_units) between 3 and {most}""").fetchall()
    if not found:
        return []
    games, ids = (", ".join(map(literal, sorted(set(column)))) for column in zip(*found, strict=True))
    return read_bets(connection, f"game in ({games}) and bet_id in ({ids})")


def read_win_or_lose_bets(connection: DuckDBPyConnection, below: int) -> pl.DataFrame:
    """See `Inputs.win_or_lose_bets`."""
    return pl.DataFrame(
        connection.sql(f"""
        select bet_id,
            min(net_units_fraction) filter (net_units > 0) as win,
            min(net_units_fraction) filter (net_units < 0) as loss,
            max(net_units) as win_units,
            fsum(probability) filter (net_units > 0) / fsum(probability) as chance
        from raw.outcomes
        where probability > 0 and net_units != 0 and not is_featured
            and bet_id in (select bet_id from raw.outcomes where net_units > 0 and net_units < {below})
        group by bet_id
        having win = max(net_units_fraction) filter (net_units > 0)
            and loss = max(net_units_fraction) filter (net_units < 0)
        order by bet_id""")
    )
