"""Compares two databases. The three SQL files here do the work."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import duckdb
import polars as pl

from oddsdb.analysis.diff.databases import Database, open_as
from oddsdb.analysis.diff.settings import setting_changes
from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError, first_line
from oddsdb.core.terms import Terms
from oddsdb.pricing.metrics import with_macros
from oddsdb.runtime.inputs import identity
from oddsdb.runtime.paths import StrPath, user_path
from oddsdb.runtime.progress import SILENT, Progress, note, with_notes

# These come from our own files, since an old database lacks them.
_MACROS = (
    *("settled", "significant", "variance_of"),
    *("text_modulo", "fits_integers", "rounded_off", "rounding_excess", "in_whole_coins"),
)
_TABLES = """
    -- The greatest of two is the less sure.
    create type method as enum ('exact', 'bounded', 'approximate', 'simulated');
    create table setting_changes (setting varchar, value_old varchar, value_new varchar);
    create table terms (
        stake_order integer, stake double, paid_alike_up_to double,
        coins_old hugeint, is_nearest_old boolean, most_net_old double, cashback_old double,
        coins_new hugeint, is_nearest_new boolean, most_net_new double, cashback_new double
    )"""
_RESULT = """
    select
        bet_id, change, house_edge_old, house_edge_new,
        raw.settled(house_edge_new - house_edge_old) as house_edge_move,
        std_dev_old, std_dev_new, stake, name, game, is_featured, method::varchar as method,
        setting, value_old, value_new
    from (from {} union all by name select *, 'setting' as change from setting_changes)
    order by
        case change when 'removed' then 1 when 'added' then 2 when 'setting' then 3 else -abs(house_edge_move) end,
        concat(name, bet_id, setting), stake nulls first"""


class _Paying(NamedTuple):
    """One side of a row of the table `terms`."""

    coins: int
    is_nearest: bool
    most_net: float | None
    cashback: float


def _paying(terms: Terms) -> _Paying:
    house = terms.house
    assert house.decimals is not None
    cap = house.cap(terms.stake)
    most_net = None if cap is None else float(cap / terms.stake - 1)
    coins = int(terms.stake * 10**house.decimals)
    return _Paying(coins, house.rounding == "nearest", most_net, float(house.cashback or 0))


def _terms_rows(old: Database, new: Database) -> Iterator[list[object]]:
    """A row for each stake of either file at which the two houses could pay differently."""
    if not old.house or not new.house:
        if old.house or new.house:
            lacking = new if old.house else old
            note(f"{lacking.path} has no house terms, so bets are compared only as listed.")
        return
    for order, stake in enumerate(sorted(old.stakes | new.stakes)):
        try:
            before, after = _paying(Terms(stake, old.house)), _paying(Terms(stake, new.house))
        except OddsError:
            note(
                f"Nothing is compared at a stake of {decimal_text(stake)}, which only one file's terms allow."
            )
            continue
        if before != after:
            # If only the cap differs, it takes a payout within a coin of the lower one.
            caps = [cap for cap in (before.most_net, after.most_net) if cap is not None]
            is_only_cap = before._replace(most_net=after.most_net) == after
            alike_up_to = min(caps) - 1 / before.coins if is_only_cap else -float("inf")
            yield [order, float(stake), alike_up_to, *before, *after]


def _compare(connection: duckdb.DuckDBPyConnection, old_path: Path, new_path: Path) -> pl.DataFrame:
    connection.execute(_TABLES)
    old = open_as(connection, "old", old_path, "old")
    # DuckDB attaches a file only once.
    new = open_as(connection, "new", new_path, "old" if identity(old_path) == identity(new_path) else "new")
    if terms := list(_terms_rows(old, new)):
        connection.executemany("insert into terms values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", terms)
    if settings := setting_changes(old.stages, new.stages):
        columns = [list(column) for column in zip(*settings, strict=True)]
        connection.execute("insert into setting_changes select unnest(?), unnest(?), unnest(?)", columns)
    parts = ("listed", "named", "paid") if terms else ("listed", "named")
    for part in parts:
        connection.execute(Path(__file__).with_name(f"{part}.sql").read_text("utf-8"))
    changes = " union all by name from ".join(f"{part}_changes" for part in parts)
    return pl.DataFrame(connection.sql(_RESULT.format(changes)))


@with_notes
def diff(old: StrPath, new: StrPath, *, progress: Progress = SILENT) -> pl.DataFrame:
    """What differs between two database files: a row for each bet, game of the house and setting, or none.

    `change` is `changed`, `changed_as_paid`, `removed`, `added` or `setting`. The largest moves of the edge come first.
    """
    with with_macros(_MACROS) as connection:
        try:
            return _compare(connection, user_path(old), user_path(new))
        except duckdb.Error as error:
            raise OddsError(
                f"Cannot compare {old} with {new}: {first_line(error)} `oddsdb check` tells if one is damaged."
            ) from error
        finally:
            # After Ctrl-C the query runs on, and closing would wait for it.
            connection.interrupt()
