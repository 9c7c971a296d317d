"""Finds the rows whose payout their bet cannot produce."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from sys import float_info

import polars as pl
from duckdb import DuckDBPyConnection

from oddsdb.auditing.bad_rows import BadRow, BadRows
from oddsdb.auditing.catalogue import AuditedBet
from oddsdb.auditing.log.cells import Classes, join_keys
from oddsdb.auditing.log.rounds import Log
from oddsdb.auditing.payouts.bounding_sums import NOISE
from oddsdb.auditing.payouts.rounding import Coin
from oddsdb.warehouse.frames import register

# A table of the `bet`, `stake` and `payout` of some impossible rows of each log.
EXAMPLES = "impossible_examples"
_EXAMPLES_PER_LOG = 200


def _multipliers(bets: Sequence[AuditedBet], places: Iterable[int]) -> pl.DataFrame:
    """Each multiplier of these bets as a range that is just wide enough for the noise of doubles.

    A bet that lists its payouts in lumps has one range, of all finite numbers. Only a cap rules out its payouts.
    """
    used = set(places)
    listed = [place for place in used if not bets[place].is_lumped]
    value = pl.col("multiplier")
    ranges = pl.DataFrame(
        {
            "bet": [place for place in listed for _ in bets[place].multipliers],
            "multiplier": [multiplier for place in listed for multiplier in bets[place].multipliers],
        },
        schema={"bet": pl.Int32, "multiplier": pl.Float64},
    ).select("bet", least=value - NOISE * value.abs(), most=value + NOISE * value.abs())
    lumped = [(place, -float_info.max, float_info.max) for place in used.difference(listed)]
    return pl.concat([ranges, pl.DataFrame(lumped, ranges.schema, orient="row")])


def store(connection: DuckDBPyConnection, name: str, frame: pl.DataFrame) -> None:
    register(connection, "incoming", frame)
    connection.execute(f"create or replace table {name} as from incoming")


def store_multipliers(
    connection: DuckDBPyConnection, bets: Sequence[AuditedBet], places: Iterable[int]
) -> None:
    store(connection, "multipliers", _multipliers(bets, places))


def impossible_sql(rounds: str, coin: Coin) -> str:
    """The impossible rows of a relation that has `bet`, `stake` and `payout`, after `store_multipliers`."""
    return f"""
        select judged.* exclude (lowest, highest)
        from (select *, {coin.lowest_sql()} as lowest, {coin.highest_sql()} as highest from {rounds}) as judged
        asof left join multipliers on judged.bet = multipliers.bet and highest >= least
        where (most is null or most < lowest)"""


def _store_unpayable(
    log: Log, cells: pl.DataFrame, classes: Classes, bets: Sequence[AuditedBet], coin: Coin
) -> None:
    """Only the rows of cells that no one multiplier explains are looked at again."""
    multipliers = _multipliers(bets, cells["bet"].unique())
    with_zero = multipliers.filter(pl.col("least") <= 0, pl.col("most") >= 0)
    can_lose = pl.col("bet").is_in(with_zero["bet"].to_list())
    hides_losses = ~can_lose & classes.has_one_prize
    suspects = (
        cells.select("key", "bet", "ratio_class", "lowest", "highest")
        .sort("highest")
        .join_asof(
            multipliers.sort("least"), left_on="highest", right_on="least", by="bet", check_sortedness=False
        )
        .filter((pl.col("most") < pl.col("lowest")).fill_null(True) | hides_losses)
        .select("key", "bet", "ratio_class")
        .unique()
    )
    if suspects.is_empty():
        return
    connection = log.stream.connection
    store(connection, "suspects", suspects)
    store(connection, "multipliers", multipliers)
    log.stream.run(
        lambda source: (
            f"""
        insert into impossible by name
        with suspected as (
            select ordinal, keys.key, bet, stake, payout
            from (
                select *, case when kind = 0 then {classes.ratio_sql} end as ratio_class from {log.rows(source)}
            ) as played
            {join_keys(log)}
            join suspects on keys.key = suspects.key and played.ratio_class = suspects.ratio_class
        )
        {impossible_sql("suspected", coin)}"""
        ),
        numbered=True,
    )


def _store_against_busts(log: Log, cells: pl.DataFrame, due: str) -> None:
    """The rounds that were paid above their bust, or not paid below it."""
    store(log.stream.connection, "bets_of_keys", cells.select("key", "bet").unique())
    log.stream.run(
        lambda source: (
            f"""
        insert into impossible by name
        select ordinal, keys.key, bet, stake, payout, due
        from (select *, {due} as due from {log.rows(source)}) as played
        {join_keys(log)}
        join bets_of_keys on keys.key = bets_of_keys.key
        where due is not null and ordinal not in (select ordinal from impossible)"""
        ),
        numbered=True,
    )


def impossible_rows(
    log: Log, cells: pl.DataFrame, classes: Classes, bets: Sequence[AuditedBet], coin: Coin, listing: BadRows
) -> Counter[int]:
    """Their number for each key."""
    connection = log.stream.connection
    connection.execute(
        "create or replace table impossible (ordinal bigint, key integer, bet integer, stake double, payout double, "
        "due double)"
    )
    _store_unpayable(log, cells, classes, bets, coin)
    if due := log.due_by_bust():
        _store_against_busts(log, cells, due)
    connection.execute(f"""
        create table if not exists {EXAMPLES} (bet integer, stake double, payout double);
        insert into {EXAMPLES}
        select bet, stake, payout from impossible order by stake desc, ordinal limit {_EXAMPLES_PER_LOG}""")
    _list(log, bets, coin, listing)
    return Counter(dict(connection.execute("select key, count(*) from impossible group by key").fetchall()))


def _list(log: Log, bets: Sequence[AuditedBet], coin: Coin, listing: BadRows) -> None:
    for batch in log.stream.batches(
        lambda _: "select ordinal, bet, stake, payout, due from impossible order by ordinal"
    ):
        for ordinal, place, stake, payout, due in batch:
            if not listing.wants("impossible"):
                return
            bet = bets[place]
            nearest = bet.nearest(payout / stake, coin.caps.multiplier_at(stake))
            possible = nearest if due is None else Fraction(str(due))
            listing.add(log, BadRow("impossible", ordinal, bet.bet_id, stake, payout, possible))
