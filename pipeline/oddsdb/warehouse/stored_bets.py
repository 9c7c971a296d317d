"""The bets and outcomes of all games in the `raw` schema: their columns, their views, and reading them back."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from oddsdb.core.bets import Bet, Outcome
from oddsdb.core.jackpots import Jackpot
from oddsdb.core.sqltext import identifier, literal
from oddsdb.warehouse.catalog import Catalog, Owned, as_far_as_built, no_rows

if TYPE_CHECKING:
    import polars as pl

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
    "jackpot": "varchar",
    "rules": "varchar",
    "method_reason": "varchar",
    "has_exact_edge": "boolean",
    "is_side_bet": "boolean",
    "full_name": "varchar",
    "synonyms": "varchar",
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
# Each stage with bets has one table of each, such as `raw.coin_bets`.
BET_TABLES = {"bets": BET_COLUMNS, "outcomes": OUTCOME_COLUMNS}
BETS, OUTCOMES = (Owned("raw", suffix, "view") for suffix in BET_TABLES)


def all_rows_of(suffix: str, stages: Sequence[str]) -> str:
    """SQL for the bets or outcomes of these stages, which may be none. They always have all the columns."""
    tables = [f"select * from {identifier('raw', f'{stage}_{suffix}')}" for stage in stages]
    return " union all by name ".join([no_rows(BET_TABLES[suffix]), *tables])


def join_games(catalog: Catalog, stages: Sequence[str], also_featured: Sequence[str] = ()) -> None:
    """Creates `raw.bets` and `raw.outcomes` over the given stages' tables."""
    for view in (BETS, OUTCOMES):
        query = all_rows_of(view.name, stages)
        if also_featured:
            is_featured = f"is_featured or bet_id in ({', '.join(map(literal, also_featured))})"
            query = f"select * replace (({is_featured}) as is_featured) from ({query})"
        catalog.create(view, f"as {query}")


def read_bets(connection: DuckDBPyConnection, condition: str) -> list[Bet]:
    """The stored bets that meet a condition on `bet_id`, `game` or `is_featured`, as exact fractions."""
    outcomes = defaultdict(list)
    for bet_id, name, chance, net in connection.execute(f"""
        select bet_id, outcome, probability_fraction, net_units_fraction
        from raw.outcomes where {condition} order by net_units desc, outcome
    """).fetchall():
        outcomes[bet_id].append(Outcome(name, Fraction(chance), Fraction(net)))
    flags = ("is_featured", "is_paid_in_parts", "has_best_play", "has_exact_edge", "is_side_bet")
    fields = (*flags, "method", "variant", "wager", "rules", "method_reason")
    columns = (f"coalesce({field}, false)" if field in flags else field for field in fields)
    rows = connection.execute(f"""
        select bet_id, bet_name, rtp::varchar, jackpot, {", ".join(columns)}
        from {as_far_as_built(connection, BETS, BET_COLUMNS)} where {condition} order by game, bet_order
    """).fetchall()
    return [
        Bet(
            bet_id,
            name,
            tuple(outcomes[bet_id]),
            rtp=rtp and Fraction(rtp),
            jackpot=Jackpot.from_text(jackpot) if jackpot else None,
            **dict(zip(fields, values, strict=True)),
        )
        for bet_id, name, rtp, jackpot, *values in rows
        if bet_id in outcomes
    ]


def read_bets_of_few_payouts(connection: DuckDBPyConnection, most: int) -> list[Bet]:
    """See `Inputs.bets_of_few_payouts`."""

    def among(column: str, condition: str) -> str:
        """A condition that lists the values, which lets DuckDB skip the tables of other games."""
        query = f"select distinct {column} from raw.outcomes where {condition}"
        values = connection.execute(query).fetchall()
        return f"{column} in ({', '.join(literal(value) for (value,) in values)})" if values else "false"

    # Finding the games first spares a million bets of two outcomes the slow count of distinct values.
    games = among("game", "not is_featured group by game, bet_order having count(*) > 2")
    ids = among(
        "bet_id",
        f"""{games} and not is_featured and probability > 0 and net_units != 0
        group by bet_id having count(distinct net_units) between 3 and {most}""",
    )
    return read_bets(connection, f"{games} and {ids}")


def read_win_or_lose_bets(connection: DuckDBPyConnection, below: int) -> "pl.DataFrame":
    """See `Inputs.win_or_lose_bets`."""
    import polars as pl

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
