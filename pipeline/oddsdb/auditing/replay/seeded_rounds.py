"""The rounds of a log that have seeds, kept on disk in parts that each fit in memory."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import polars as pl

from oddsdb.auditing.log.cells import keys_table
from oddsdb.auditing.log.rounds import Log
from oddsdb.auditing.payouts.rounding import Coin
from oddsdb.core.errors import OddsError
from oddsdb.core.sqltext import literal
from oddsdb.intake.tables.cell_errors import is_error
from oddsdb.intake.tables.scans import TYPED
from oddsdb.intake.tables.streams import cell_of, text_of
from oddsdb.intake.values.typed import MAX_NONCE, parse_whole
from oddsdb.runtime.threads import in_parallel

PART_ROWS = 125_000
SEEDS = ("server", "client", "nonce")
# What a log holds in place of a server seed that is not revealed yet.
_NO_SEED = r"(?i)^\W*(|n/?a|nan|null|none|hidden|pending|(un|not[ _]?(yet )?)revealed)\W*$"
# Fewer rounds under one client seed are too few to be judged by themselves.
_SESSION_ROUNDS = 20


class Part(NamedTuple):
    """A file of rounds in the log's order, and how many more had no server seed.

    Its columns are `ordinal`, `key`, `bet`, `game`, `session`, `server_id`, `stake`, `payout`, the seeds, and the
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
                log.layout.require_no_error(log.stream.row_number(ordinal), column, text)


def _nonce(log: Log, ordinal: int, text: str | None) -> int:
    # A nonce has no decimals, so 1.000 can only be a thousand.
    digits = re.sub(r"^([1-9]\d{0,2})\.(\d{3})$", r"\1\2", text_of(cell_of(text)))
    try:
        return parse_whole(digits, "nonce", 0, MAX_NONCE)
    except OddsError as error:
        raise OddsError(
            f"{log.layout.place(log.stream.row_number(ordinal), log.columns.seeds[2])}: {error}"
        ) from error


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


def seeded_parts(log: Log, wanted: Mapping[int, tuple[int, str]], coin: Coin, folder: Path) -> list[Part]:
    """`wanted` gives the bet's place and the game for each key whose rounds are to be kept."""
    texts = {f"text{n}": text for n, text in enumerate(["''", *log.key_texts()])}
    key_columns = ", ".join(f"{text} as {name}" for name, text in texts.items())
    seeds = ", ".join(
        f"{log.stream.text(n)} as {name}" for n, name in zip(log.columns.seeds, SEEDS, strict=True)
    )
    copy = folder / "rounds.parquet"
    ((total,),) = log.stream.run(
        lambda source: (
            f"""
        copy (
            select ordinal, stake, payout, {coin.lowest_sql()} as lowest, {coin.highest_sql()} as highest,
                {seeds}, {key_columns}
            from {log.rows(source)} where kind = 0
        ) to {literal(copy)} (row_group_size {PART_ROWS})"""
        ),
        numbered=True,
    )
    bets = pl.DataFrame(
        [(key, *bet) for key, bet in wanted.items()],
        {"key": pl.Int32, "bet": pl.Int32, "game": pl.Enum(sorted({game for _, game in wanted.values()}))},
        orient="row",
    )
    keys = pl.DataFrame(log.stream.connection.sql(f"select key, {key_columns} from {keys_table(log)}"))
    keys = keys.join(bets, on="key")

    def part(start: int) -> Part:
        rows = pl.scan_parquet(copy, glob=False).slice(start, PART_ROWS).collect()
        rows = rows.join(keys, on=list(texts), nulls_equal=True, maintain_order="left").drop(*texts)
        rounds = rows.with_columns(_as_typed(rows["server"]), _as_typed(rows["client"]))
        _require_no_errors(log, rounds.filter(pl.col("server") != ""))
        rounds = rounds.filter(_revealed(rounds["server"]))
        rounds = rounds.with_columns(
            _nonces(log, rounds), session=_session(), server_id=pl.col("server").hash()
        )
        rounds.write_ipc(path := folder / f"{start}.arrow", compression="lz4")
        return Part(path, rounds.height, rows.height - rounds.height)

    return in_parallel(part, range(0, total, PART_ROWS))
