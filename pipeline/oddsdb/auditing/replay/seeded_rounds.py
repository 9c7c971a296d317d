"""The rounds of a log that have seeds, kept on disk in batches that each fit in memory."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import polars as pl

from oddsdb.auditing.log.rounds import Log
from oddsdb.auditing.payouts.rules import RulesByName
from oddsdb.core.errors import OddsError
from oddsdb.core.sqltext import literal
from oddsdb.intake.tables.cell_errors import is_error
from oddsdb.intake.tables.rows import text_of
from oddsdb.intake.tables.sql_numbers import cell_of
from oddsdb.intake.values.numbers import TYPED
from oddsdb.intake.values.typed import MAX_NONCE, parse_whole
from oddsdb.runtime.threads import in_parallel

BATCH_ROWS = 125_000
SEEDS = ("server", "client", "nonce")
# What a log holds in place of a server seed that is not revealed yet.
_NO_SEED = r"(?i)^\W*(|n/?a|nan|null|none|hidden|pending|(un|not[ _]?(yet )?)revealed)\W*$"
# Fewer rounds under one client seed are too few to be judged by themselves.
_SESSION_ROUNDS = 20


class Batch(NamedTuple):
    """A file of rounds in the log's order, and how many more had no server seed.

    Its columns are `ordinal`, `tally`, `bet`, `game`, `session`, `server_id`, `stake`, `payout`, the seeds, and the
    `lowest` and `highest` multiplier that give the payout. `_session` says which rounds are judged together.
    """

    path: Path
    rounds: int
    unrevealed: int

    def read(self) -> pl.DataFrame:
        return read_frame(self.path)


def read_frame(path: Path) -> pl.DataFrame:
    with path.open("rb") as file:
        return pl.read_ipc(file)


def _as_typed(seeds: pl.Series) -> pl.Series:
    """Without what a file adds to a cell, such as spaces around it."""
    seeds = seeds.fill_null("")
    distinct = seeds.unique()
    odd = distinct.filter(~distinct.str.contains(r"^[0-9A-Za-z](.*[0-9A-Za-z])?$"))
    return seeds.replace({text: text_of(cell_of(text)) for text in odd}) if len(odd) else seeds


def _require_no_errors(log: Log, rounds: pl.DataFrame) -> None:
    for name, column in zip(SEEDS, log.columns.seeds, strict=True):
        suspects = rounds.filter(pl.col(name).str.contains("^(#|Err:|Fehler:)"))
        for ordinal, text in suspects.unique(name, keep="first", maintain_order=True)["ordinal", name].rows():
            if is_error(text):
                log.table.require_no_error(log.stream.row_number(ordinal), column, text)


def _nonce(log: Log, ordinal: int, text: str | None) -> int:
    # A nonce has no decimals, so 1.000 can only be a thousand.
    digits = re.sub(r"^([1-9]\d{0,2})\.(\d{3})$", r"\1\2", text_of(cell_of(text)))
    try:
        return parse_whole(digits, "nonce", 0, MAX_NONCE)
    except OddsError as error:
        place = log.table.place(log.stream.row_number(ordinal), log.columns.seeds[2])
        raise OddsError(f"{place}: {error}") from error


def _nonces(log: Log, rounds: pl.DataFrame) -> pl.Series:
    """Plain digits are read all at once, and other spellings one by one."""
    nonces = rounds["nonce"].str.strip_prefix(TYPED).cast(pl.UInt64, strict=False)
    odd = (nonces >= 10**15).fill_null(True).arg_true()
    read = [_nonce(log, ordinal, text) for ordinal, text in rounds[odd]["ordinal", "nonce"].rows()]
    return nonces.scatter(odd, pl.Series(read, dtype=pl.UInt64)) if read else nonces


def _session() -> pl.Expr:
    """The rounds of one game under one pair of seeds, as either seed may be logged wrongly.

    Client seeds that are each used for a few rounds share one session. A missing one never does.
    """
    client = pl.col("client")
    is_apart = (pl.len().over("game", "server", "client") >= _SESSION_ROUNDS) | (client == "")
    return pl.struct("game", "server", pl.when(is_apart).then(client)).hash()


def _revealed(servers: pl.Series) -> pl.Series:
    distinct = servers.unique()
    return ~servers.is_in(distinct.filter(distinct.str.contains(_NO_SEED)).implode())


def seeded_batches(log: Log, games: Mapping[int, str], rules: RulesByName, folder: Path) -> list[Batch]:
    """`games` has the game of each bet whose rounds are to be kept, by the bet's place."""
    seeds = (f"{log.stream.text(n)} as {name}" for n, name in zip(log.columns.seeds, SEEDS, strict=True))
    copy = folder / "rounds.parquet"
    ((total,),) = log.run(f"""
        copy (
            select ordinal, tally, bet, stake, payout, lowest, highest, {", ".join(seeds)}
            from {rules.with_range_sql(log.rounds(numbered=True))} order by ordinal
        ) to {literal(copy)} (row_group_size {BATCH_ROWS})""")
    bets = pl.DataFrame(
        list(games.items()), {"bet": pl.Int32, "game": pl.Enum(sorted(set(games.values())))}, orient="row"
    )

    def batch(start: int) -> Batch:
        rows = pl.scan_parquet(copy, glob=False).slice(start, BATCH_ROWS).collect()
        rows = rows.join(bets, on="bet", maintain_order="left")
        rounds = rows.with_columns(_as_typed(rows["server"]), _as_typed(rows["client"]))
        _require_no_errors(log, rounds.filter(pl.col("server") != ""))
        rounds = rounds.filter(_revealed(rounds["server"]))
        rounds = rounds.with_columns(
            _nonces(log, rounds), session=_session(), server_id=pl.col("server").hash()
        )
        rounds.write_ipc(path := folder / f"{start}.arrow", compression="lz4")
        return Batch(path, rounds.height, rows.height - rounds.height)

    return in_parallel(batch, range(0, total, BATCH_ROWS))
