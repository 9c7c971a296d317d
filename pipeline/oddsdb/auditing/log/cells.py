"""Reads a log once, into cells: its rounds by keys, class of stake and class of payout / stake.

A cell also holds the range of multipliers that explains every one of its rows. If the bet has a multiplier in
that range, all of those rows are possible, and an honest log needs no second reading.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import polars as pl

from oddsdb.auditing.log.keys import Texts
from oddsdb.auditing.log.rounds import SAMPLE_ROWS, Log
from oddsdb.auditing.log.summary_rows import skip_totals
from oddsdb.auditing.payouts.rounding import Coin
from oddsdb.core.errors import OddsError
from oddsdb.runtime.progress import Progress

MAX_KEYS = 250_000
MAX_CELLS = 1_000_000
# Classes for each factor of e in the stake. The finest part stakes that differ by 0.012%, the next by 0.8%.
FINENESSES = (8192, 128, 32, 8, 2)
# DuckDB groups at the speed of reading while its table stays about this small.
_QUICK_CELLS = 60_000
_MOST_CLASSES = 2_000
# Fewer rows than this are quick with any classes.
_SHORT = 200_000
# Grouping is quicker by one whole double, which packs both classes or, below minus this, the kind of another row.
_NO_ROUND = 2**40
# The class of payout / stake fills the lowest bits, shifted by half their span so that it is never negative.
_RATIO_BITS = 16
_RATIO_SPAN = 2**_RATIO_BITS

_RATIO_CLASS = (
    "case when payout = 0 then 0 else ceil(sign(payout) * ln(1 + abs(payout) / stake) * 64)::integer end"
)


@dataclass(frozen=True)
class Classes:
    """With `has_one_prize`, wins and losses share a cell, whose range of multipliers speaks only of the wins."""

    fineness: int
    has_one_prize: bool

    @property
    def ratio_sql(self) -> str:
        return "0" if self.has_one_prize else _RATIO_CLASS


def classes_for(log: Log, coin: Coin, fineness: int) -> Classes:
    """Where cells are many and the first rows show one prize for each key, half of them can be saved.

    A wrong guess only costs a second reading.
    """
    if fineness >= FINENESSES[1]:
        return Classes(fineness, False)
    ((has_one_prize,),) = log.sample(
        lambda rounds: (
            f"""
        select bool_and(is_one) from (
            select max({coin.lowest_sql()}) <= min({coin.highest_sql()}) as is_one
            from {rounds} where payout <> 0 group by {", ".join(["kind", *log.key_names])})"""
        )
    )
    return Classes(fineness, bool(has_one_prize))


def fineness_for(logs: Sequence[Log]) -> int:
    """The finest classes of stake that keep the reading quick. The same rounds get the same in any format."""
    rows = 0
    for log in logs:
        rows += log.stream.count(_SHORT)
        if rows >= _SHORT:
            return min(map(_quick_fineness, logs))
    return FINENESSES[0] if rows <= SAMPLE_ROWS else max(min(map(_quick_fineness, logs)), FINENESSES[1])


def _quick_fineness(log: Log) -> int:
    """Judged by the first rows."""

    def distinct(value: str) -> int:
        ((count,),) = log.sample(lambda rounds: f"select count(distinct {value}) from {rounds}")
        return int(count)

    keys = distinct(f"hash({', '.join(['0', *log.key_names])})")
    for fineness in FINENESSES:
        classes = distinct(f"floor(ln(stake) * {fineness})")
        if keys * classes <= _QUICK_CELLS and classes <= _MOST_CLASSES:
            return fineness
    return FINENESSES[-1]


def _count(log: Log, coin: Coin, classes: Classes) -> Mapping[int, int]:
    keys = "".join(f"{name}, " for name in log.key_names)
    repeated = log.repeated()
    rounds, times = ("sum(repeats)::bigint", " * repeats") if repeated else ("count(*)", "")
    losses = f"sum((payout = 0)::integer{times})"
    log.stream.run(
        lambda source: (
            f"""
        create or replace table counted as
        select greatest(-cell::bigint - {_NO_ROUND}, 0) as kind,
            (cell::bigint >> {_RATIO_BITS})::integer as stake_class,
            ((cell::bigint & {_RATIO_SPAN - 1}) - {_RATIO_SPAN // 2})::integer as ratio_class, * exclude (cell)
        from (
            select {keys}
                case when kind = 0 then floor(ln(stake) * {classes.fineness}) * {_RATIO_SPAN}
                    + ({classes.ratio_sql} + {_RATIO_SPAN // 2})
                    else -{_NO_ROUND} - kind end as cell,
                {rounds} as rounds, {losses} as losses,
                fsum(stake{times}) as stake_sums, sum(stake * stake{times}) as stake_squares,
                min(stake) as lowest_stakes, max(stake) as highest_stakes, fsum(payout{times}) as payout,
                max({coin.lowest_sql()}) as lowest,
                min(case when payout <> 0 then {coin.highest_sql()} end) as highest
            from {log.rows(repeated or source)}
            group by all)"""
        )
    )
    return dict(
        log.stream.connection.execute("select kind, sum(rounds) from counted group by kind").fetchall()
    )


def read_cells(
    log: Log, coin: Coin, classes: Classes, progress: Progress
) -> tuple[list[Texts], pl.DataFrame]:
    """The texts of each combination of keys, and the cells, whose `key` is a place in that list.

    Leaves the log's `keys_table`, which gives each combination its `key`.
    """
    count = partial(_count, log, coin, classes)
    log.read(count, progress)
    skip_totals(log, count, progress)
    connection, names = log.stream.connection, ", ".join(["kind", *log.key_names])
    connection.execute(f"""
        create or replace table {keys_table(log)} as
        select (row_number() over (order by {names}) - 1)::integer as key, *
        from (select distinct {names} from counted where kind = 0)""")
    ((keys, cells),) = connection.execute(
        f"select (select count(*) from {keys_table(log)}), count(*) from counted"
    ).fetchall()
    if not keys:
        raise OddsError(f"{log.layout} has a header and no rounds. Give a log with a row for each round.")
    if keys > MAX_KEYS:
        raise OddsError(
            f"{log.layout} has {keys:,} combinations of bet and group, and the limit is {MAX_KEYS:,}. "
            "Use fewer columns in --by, or audit the log in parts."
        )
    # Where the first rows promised too few keys, neighbouring classes are joined now.
    joined = 4 ** (cells // MAX_CELLS).bit_length()
    frame = connection.sql(f"""
        select key, (floor(stake_class / {joined}) * {joined})::integer as stake_class, ratio_class,
            sum(rounds)::bigint as rounds, sum(losses)::bigint as losses,
            fsum(stake_sums) as stake_sums, sum(stake_squares) as stake_squares,
            min(lowest_stakes) as lowest_stakes, max(highest_stakes) as highest_stakes, fsum(payout) as payout,
            max(lowest) as lowest, coalesce(min(highest), 0) as highest
        from counted as played {join_keys(log)}
        group by all""")
    found = pl.DataFrame(frame)
    texts = connection.execute(
        f"select {', '.join([*log.key_texts(), 'null'])} from {keys_table(log)} order by key"
    )
    return list(texts.fetchall()), found


def keys_table(log: Log) -> str:
    return f"keys_{id(log)}"


def join_keys(log: Log) -> str:
    """SQL that keeps the rounds of a relation named `played`, and gives each its `key`."""
    same = "".join(f" and played.{name} is not distinct from keys.{name}" for name in log.key_names)
    return f"join {keys_table(log)} as keys on played.kind = keys.kind{same}"
