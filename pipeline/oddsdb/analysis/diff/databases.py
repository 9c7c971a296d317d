"""Opens two databases side by side, and gives them one shape whatever was built and by which release."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import duckdb

from oddsdb.core.errors import OddsError
from oddsdb.core.sqltext import literal
from oddsdb.core.terms import House
from oddsdb.intake.values.house_terms import house_of
from oddsdb.warehouse.catalog import OBJECTS, Name, StoredStage, no_rows, raw_tables, read_stored
from oddsdb.warehouse.models.precedence import private_name
from oddsdb.warehouse.reading.connections import refusal_to_open
from oddsdb.warehouse.stored_bets import BET_COLUMNS, OUTCOME_COLUMNS

_HOUSE_GAME_COLUMNS = {
    **dict.fromkeys(("name", "bet_id", "game", "method"), "varchar"),
    **dict.fromkeys(("share", "stake", "house_edge", "std_dev"), "double"),
}


@dataclass(frozen=True)
class Database:
    path: Path
    stages: Mapping[str, StoredStage]
    # The terms and stakes of stake_metrics, if the file has it.
    house: House | None
    stakes: frozenset[Fraction]


def _attach(connection: duckdb.DuckDBPyConnection, path: Path, alias: str) -> None:
    if not path.exists():
        raise OddsError(f"There is no database at {path}. Name two files that `oddsdb build` made.")
    try:
        connection.execute(
            f"attach if not exists {literal(path.resolve())} as {alias} (type duckdb, read_only)"
        )
    except duckdb.Error as error:
        raise OddsError(str(refusal_to_open(path, error)).replace(" with --db", "")) from error
    connection.execute(f"use {alias}")
    if OBJECTS.name not in raw_tables(connection):
        raise OddsError(f"{path} holds no odds. Name two files that `oddsdb build` made.")


def _terms(connection: duckdb.DuckDBPyConnection) -> tuple[House | None, frozenset[Fraction]]:
    if "oddsdb_house_terms" not in raw_tables(connection):
        return None, frozenset()
    # Beside the stake, its columns are those terms of `House` that the file's release knew.
    rows = [row for (row,) in connection.sql("select terms from raw.oddsdb_house_terms as terms").fetchall()]
    stakes = frozenset(Fraction(row.pop("stake")) for row in rows)
    terms: dict[str, Any] = {
        key: Fraction(str(term)) if isinstance(term, float) else term for key, term in rows[0].items()
    }
    return house_of(terms), stakes


def open_as(connection: duckdb.DuckDBPyConnection, side: str, path: Path, alias: str) -> Database:
    """Attaches the file read-only, and makes the views `<side>_bets`, `<side>_outcomes` and `<side>_house_games`.

    What the file lacks is empty or NULL in them. They call none of its macros, and read nothing that a user made.
    """
    _attach(connection, path, alias)
    stages = read_stored(connection).stages
    ours = {
        Name(*row) for row in connection.sql(f"select schema_name, object_name from {OBJECTS.key}").fetchall()
    }
    database = Database(path, stages, *_terms(connection))
    connection.execute("use memory")
    for name, columns in (
        (Name("raw", "bets"), BET_COLUMNS),
        (Name("raw", "outcomes"), OUTCOME_COLUMNS),
        (Name("main", "house_games"), _HOUSE_GAME_COLUMNS),
    ):
        found = [f"from {alias}.{place}" for place in (name, private_name(name)) if place in ours]
        rows = " union all by name ".join([no_rows(columns), *found])
        listed = ", ".join("method::method as method" if column == "method" else column for column in columns)
        connection.execute(f"create view {side}_{name.name} as select {listed} from ({rows})")
    return database
