"""Runs a stage and writes what it yields into the `raw` schema."""

from collections import deque
from collections.abc import Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from fractions import Fraction
from itertools import chain
from typing import Any, Self

import polars as pl
from duckdb import DuckDBPyConnection

from oddsdb.core.bets import Bet, BetFrames
from oddsdb.core.chances import nearest_double
from oddsdb.core.errors import OddsError
from oddsdb.core.game import Item, Note, Settings, Table
from oddsdb.core.sqltext import identifier, literal
from oddsdb.core.stage import Inputs, Stage
from oddsdb.runtime.progress import SILENT, Progress
from oddsdb.warehouse.build.stored_answers import Memo, memo_table
from oddsdb.warehouse.catalog import Catalog, Owned
from oddsdb.warehouse.stored_bets import SHARED, read_bets, read_bets_of_few_payouts, read_win_or_lose_bets

_TYPES = {"varchar": str, "boolean": bool, "integer": int, "double": float}


class _ArrowStream:
    """Shows DuckDB only a frame's Arrow stream, which it reads without pyarrow."""

    def __init__(self, frame: pl.DataFrame) -> None:
        # One thread reads each batch, so a frame in one piece would load on one core.
        self._frame = pl.concat(frame.iter_slices(122_880), rechunk=False) if frame.height else frame

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._frame.__arrow_c_stream__(requested_schema)


def register(connection: DuckDBPyConnection, name: str, frame: pl.DataFrame) -> None:
    connection.register(name, _ArrowStream(frame))


def frame_of(rows: pl.DataFrame | Iterable[Mapping[str, Any]]) -> pl.DataFrame:
    if isinstance(rows, pl.DataFrame):
        return rows
    if not (listed := list(rows)):
        raise OddsError("A Table needs at least one row, to name its columns.")
    columns = {
        name: [
            nearest_double(cell) if isinstance(cell := row.get(name), Fraction) else cell for row in listed
        ]
        for name in dict.fromkeys(chain.from_iterable(listed))
    }
    # DuckDB cannot read a column that has no type.
    return pl.DataFrame(columns, strict=False).cast({pl.Null: pl.String})


def _fraction_columns(prefix: str) -> str:
    """SQL for the nearest double and the reduced text of a fraction given as two integer columns."""
    top, bottom = f"{prefix}_numerator", f"{prefix}_denominator"
    divisor = f"gcd({top}, {bottom})"
    # As in `nearest_double`, a fraction below 1 stays below it.
    return f"""
        least({top}::double / {bottom}, case when {top} < {bottom} then 1 - pow(2, -53) end),
        concat({top} // {divisor}, '/' || nullif({bottom} // {divisor}, 1))"""


class Loader:
    """Writes frames in the background and in order, so that Python enumerates while DuckDB compresses.

    Nobody else may use the connection until `wait` has returned, or the block has ended.
    """

    # The frames that may wait in memory.
    _BACKLOG = 4

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._thread = ThreadPoolExecutor(1)
        self._writes: deque[Future[None]] = deque()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        try:
            if kind is None:
                self.wait()
        finally:
            self._thread.shutdown(cancel_futures=True)

    def wait(self, backlog: int = 0) -> None:
        while len(self._writes) > backlog:
            self._writes.popleft().result()

    def create(self, table: Owned, definition: str) -> None:
        self._writes.append(self._thread.submit(self.catalog.create, table, definition))

    def append(self, table: Owned, frame: pl.DataFrame, select: str) -> None:
        if frame.height > 100_000:
            self.wait(self._BACKLOG)
        self._writes.append(self._thread.submit(self._write, table, frame, f"select {select} from incoming"))

    def _write(self, table: Owned, frame: pl.DataFrame, query: str) -> None:
        connection = self.catalog.connection
        register(connection, "incoming", frame)
        if table.key in self.catalog.ours:
            connection.execute(f"insert into {identifier(table.schema, table.name)} {query}")
        else:
            self.catalog.create(table, f"as {query}")
        connection.unregister("incoming")


class StageWriter:
    """Writes one stage's tables. Its bets go to `raw.<stage>_bets` and `raw.<stage>_outcomes`."""

    def __init__(self, loader: Loader, stage: str, progress: Progress = SILENT) -> None:
        self._loader, self._stage, self._progress = loader, stage, progress
        self._pending: list[Bet] = []
        self._bets_written = 0

    def create_bet_tables(self) -> None:
        for suffix, columns in SHARED.items():
            definition = ", ".join(f"{name} {kind}" for name, kind in columns.items())
            self._loader.create(
                Owned("raw", f"{self._stage}_{suffix}", "table", stage=self._stage), f"({definition})"
            )

    def write(self, items: Iterable[Item]) -> None:
        for item in items:
            if isinstance(item, Note):
                self._progress.note(item.text)
            elif isinstance(item, Table):
                self._append(item.name, frame_of(item.rows))
            elif isinstance(item, BetFrames):
                self._flush()
                self._write_frames(item)
            else:
                self._pending.append(item)
                if len(self._pending) == 50_000:
                    self._flush()
        self._flush()

    def write_unnamed(self, bet: Bet, outcomes: pl.DataFrame) -> None:
        """Adds a frame of `probability` and `net_units` to a bet. With no names or fractions, it only serves sums."""
        self.write([bet])
        labels = f"{literal(bet.bet_id)}, {literal(bet.game)}, {bet.is_featured}"
        columns = f"{labels}, null, probability, null, net_units, null, {self._bets_written}"
        self._append(f"{self._stage}_outcomes", outcomes, columns)

    def _append(self, table: str, frame: pl.DataFrame, select: str = "*") -> None:
        self._loader.append(Owned("raw", table, "table", stage=self._stage), frame, select)

    def _flush(self) -> None:
        numbered = list(enumerate(self._pending, self._bets_written + 1))
        bets = [
            (
                bet.bet_id,
                bet.game,
                bet.name,
                bet.is_featured,
                bet.method,
                n,
                bet.variant,
                bet.wager,
                _double(bet.rtp),
                bet.is_paid_in_parts,
                bet.variant_label,
                bet.wager_label,
                bet.payout_label,
                bet.has_best_play,
            )
            for n, bet in numbered
        ]
        outcomes = [
            (bet.bet_id, bet.game, bet.is_featured, o.name, *_both(o.probability), *_both(o.net_units), n)
            for n, bet in numbered
            for o in bet.outcomes
        ]
        for suffix, rows in (("bets", bets), ("outcomes", outcomes)):
            if rows:
                schema = {name: _TYPES[kind] for name, kind in SHARED[suffix].items()}
                self._append(f"{self._stage}_{suffix}", pl.DataFrame(rows, schema, orient="row"))
        self._bets_written += len(bets)
        self._pending = []

    def _write_frames(self, frames: BetFrames) -> None:
        game = literal(frames.game)
        bets = frames.bets.with_row_index("bet_order", self._bets_written + 1)
        variant, rtp = (
            "null" if label is None else literal(label) for label in (frames.variant, _double(frames.rtp))
        )
        columns = f"bet_id, {game}, bet_name, is_featured, 'exact', bet_order, {variant}, wager, {rtp}, false"
        self._append(f"{self._stage}_bets", bets, f"{columns}, null, null, null, false")
        outcomes = frames.outcomes.hstack(bets.drop("bet_name", "wager")[frames.outcomes["bet"]])
        fractions = f"{_fraction_columns('probability')}, {_fraction_columns('net')}"
        self._append(
            f"{self._stage}_outcomes",
            outcomes,
            f"bet_id, {game}, is_featured, outcome, {fractions}, bet_order",
        )
        self._bets_written += bets.height


def _double(value: Fraction | None) -> float | None:
    return None if value is None else float(value)


def _both(value: Fraction) -> tuple[float, str]:
    return nearest_double(value), str(value)


def run_stage(loader: Loader, stage: Stage, settings: Settings, memo: Memo, progress: Progress) -> None:
    def connection() -> DuckDBPyConnection:
        loader.wait()
        return loader.catalog.connection

    inputs = Inputs(
        settings,
        table=lambda name: pl.DataFrame(connection().sql(f"from {identifier('raw', name)}")),
        featured_bets=lambda: read_bets(connection(), "is_featured"),
        win_or_lose_bets=lambda below: read_win_or_lose_bets(connection(), below),
        bets_of_few_payouts=lambda most: read_bets_of_few_payouts(connection(), most),
        recall=memo.recall,
    )
    writer = StageWriter(loader, stage.name, progress)
    if stage.has_bets:
        writer.create_bet_tables()
    writer.write(stage.run(inputs))
    if answers := memo.rows():
        writer.write([Table(memo_table(stage.name), answers)])
