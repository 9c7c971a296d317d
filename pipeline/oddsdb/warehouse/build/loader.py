"""Runs a stage and writes what it yields into the `raw` schema."""

from collections import deque
from collections.abc import Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from fractions import Fraction
from typing import Self

import polars as pl
from duckdb import DuckDBPyConnection

from oddsdb.core.bets import Bet, BetFrames
from oddsdb.core.chances import nearest_double
from oddsdb.core.game import Item, Note, Settings, Table
from oddsdb.core.sqltext import identifier, literal
from oddsdb.core.stage import Inputs, Stage
from oddsdb.runtime.progress import note
from oddsdb.warehouse.build.stored_answers import StoredAnswers
from oddsdb.warehouse.catalog import Catalog, Owned
from oddsdb.warehouse.frames import frame_of, register
from oddsdb.warehouse.stored_bets import (
    BET_COLUMNS,
    BET_TABLES,
    read_bets,
    read_bets_of_few_payouts,
    read_win_or_lose_bets,
)

_TYPES = {"varchar": str, "boolean": bool, "integer": int, "double": float}
# In `bet_order`, a bet that is added to a game follows those that the game lists.
_AFTER_ALL_LISTED = 50_000_000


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

    def create_table(self, table: Owned, columns: Mapping[str, str]) -> None:
        self._writes.append(self._thread.submit(self.catalog.create_table, table, columns))

    def append(self, table: Owned, frame: pl.DataFrame, select: str = "*") -> None:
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

    def __init__(self, loader: Loader, stage: str, bets_before: int = 0) -> None:
        self._loader, self._stage = loader, stage
        self._pending: list[Bet] = []
        self._bets_written = bets_before

    def _table(self, name: str) -> Owned:
        return Owned("raw", name, "table", stage=self._stage)

    def create_bet_tables(self) -> None:
        for suffix, columns in BET_TABLES.items():
            self._loader.create_table(self._table(f"{self._stage}_{suffix}"), columns)

    def write(self, items: Iterable[Item]) -> None:
        for item in items:
            if isinstance(item, Note):
                note(item.text)
            elif isinstance(item, Table):
                self._loader.append(self._table(item.name), frame_of(item.rows))
            elif isinstance(item, BetFrames):
                self._flush()
                self._write_frames(item)
            else:
                self._pending.append(item)
                if len(self._pending) == 50_000:
                    self._flush()
        self._flush()

    def _append(self, suffix: str, frame: pl.DataFrame, select: str = "*") -> None:
        self._loader.append(self._table(f"{self._stage}_{suffix}"), frame, select)

    def _flush(self) -> None:
        bets: list[tuple[object, ...]] = []
        outcomes: list[tuple[object, ...]] = []
        for order, bet in enumerate(self._pending, self._bets_written + 1):
            bets.append(_bet_row(bet, order))
            start = bet.bet_id, bet.game, bet.is_featured
            outcomes += (
                (*start, o.name, *_both(o.probability), *_both(o.net_units), order) for o in bet.outcomes
            )
        for suffix, rows in (("bets", bets), ("outcomes", outcomes)):
            if rows:
                schema = {name: _TYPES[kind] for name, kind in BET_TABLES[suffix].items()}
                self._append(suffix, pl.DataFrame(rows, schema, orient="row"))
        self._bets_written += len(bets)
        self._pending = []

    def _write_frames(self, frames: BetFrames) -> None:
        game = literal(frames.game)
        bets = frames.bets.with_row_index("bet_order", self._bets_written + 1)
        variant = "null" if frames.variant is None else literal(frames.variant)
        rtp = "null" if frames.rtp is None else literal(float(frames.rtp))
        rules = "null" if frames.rules is None else f"if(is_featured, {literal(frames.rules)}, null)"
        given = {"game": game, "method": "'exact'", "variant": variant, "rtp": rtp, "rules": rules}
        given |= {name: name for name in ("bet_id", "bet_name", "is_featured", "bet_order", "wager")}
        cells = (
            given.get(name, "false" if kind == "boolean" else "null") for name, kind in BET_COLUMNS.items()
        )
        self._append("bets", bets, ", ".join(cells))
        outcomes = frames.outcomes.hstack(bets.drop("bet_name", "wager")[frames.outcomes["bet"]])
        fractions = f"{_fraction_columns('probability')}, {_fraction_columns('net')}"
        self._append("outcomes", outcomes, f"bet_id, {game}, is_featured, outcome, {fractions}, bet_order")
        self._bets_written += bets.height


def _bet_row(bet: Bet, order: int) -> tuple[object, ...]:
    """The other columns are named as the bet's fields are."""
    jackpot = bet.jackpot.as_text() if bet.jackpot else None
    rtp = None if bet.rtp is None else float(bet.rtp)
    synonyms = "; ".join(bet.synonyms) or None
    special = {"bet_name": bet.name, "bet_order": order, "rtp": rtp, "jackpot": jackpot, "synonyms": synonyms}
    return tuple(special[name] if name in special else getattr(bet, name) for name in BET_COLUMNS)


def _both(value: Fraction) -> tuple[float, str]:
    return nearest_double(value), str(value)


def run_stage(loader: Loader, stage: Stage, settings: Settings, answers: StoredAnswers) -> None:
    def connection() -> DuckDBPyConnection:
        loader.wait()
        return loader.catalog.connection

    inputs = Inputs(
        settings,
        table=lambda name: pl.DataFrame(connection().sql(f"from {identifier('raw', name)}")),
        featured_bets=lambda: read_bets(connection(), "is_featured"),
        win_or_lose_bets=lambda below: read_win_or_lose_bets(connection(), below),
        bets_of_few_payouts=lambda most: read_bets_of_few_payouts(connection(), most),
        recall=answers.recall,
    )
    writer = StageWriter(loader, stage.name, _AFTER_ALL_LISTED if stage.adds_bets else 0)
    if stage.has_bets:
        writer.create_bet_tables()
    writer.write(stage.run(inputs))
    writer.write(answers.tables())
