"""What publishing needs of a server, and the rules that hold on every one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol

from duckdb import DuckDBPyConnection
from sqlalchemy import Connection, CursorResult

from oddsdb.core.errors import OddsError
from oddsdb.core.sqltext import identifier
from oddsdb.delivery.column_types import always
from oddsdb.warehouse.reading.published import Column, Relation

# How long to wait for another publish, or for a reader that holds a lock.
LOCK_WAIT_SECONDS = 60


class Target(Protocol):
    """One open transaction on a server, which no other publish can enter."""

    def ours(self) -> set[str]:
        """The tables that an earlier publish created, and that still stand under their names."""

    def exists(self, name: str) -> bool:
        """Whether anything has this name."""

    def columns(self, name: str) -> dict[str, str]:
        """The columns that hold data in a table of ours, with their types."""

    def made_columns(self, name: str) -> set[str]:
        """Those columns of a user's relation that a publish made, as against those added on the server."""

    def type_of(self, column: Column) -> str:
        """The column's type, spelled as `columns` spells it."""

    def comment(self, name: str) -> str:
        """The description of a table of ours."""

    def bet_ids(self, name: str) -> set[str]:
        """Those in a table of ours."""

    def linked(self) -> set[str]:
        """The tables of ours that have our foreign key to `bets`."""

    def unlink(self, name: str) -> None:
        """Drops that foreign key."""

    def link(self, names: Sequence[str]) -> None:
        """Declares that foreign key on these tables, once all are filled."""

    def create(self, relation: Relation) -> None:
        """Makes an empty table, marked as ours."""

    def empty(self, relation: Relation) -> None:
        """Empties a table of ours, and gives it the relation's columns. All that depends on the table stays."""

    def fill(self, relation: Relation) -> int:
        """Copies the rows, and sees to their key. Returns their number."""


def run(connection: Connection, statement: str) -> CursorResult[*tuple[Any, ...]]:
    """Runs SQL as it stands: a % or a colon in a name or a description is no placeholder."""
    return connection.exec_driver_sql(statement, execution_options={"no_parameters": True})


def key_of(relation: Relation) -> list[str]:
    return [column.name for column in relation.columns if column.is_key]


def primary_key_of(relation: Relation) -> list[str]:
    return key_of(relation) if relation.key_holds else []


def with_key_checked(source: DuckDBPyConnection, relation: Relation) -> Relation:
    """A key with a NULL cannot be primary. The build has checked that our own keys are unique."""
    key = [identifier(name) for name in key_of(relation)]
    if not key:
        return relation
    holds = always(source, relation, " and ".join(f"{column} is not null" for column in key))
    if holds and relation.is_users:
        repeated = (
            f"select 1 from (from {relation.source}) group by {', '.join(key)} having count(*) > 1 limit 1"
        )
        holds = not source.execute(repeated).fetchall()
    return replace(relation, key_holds=holds)


def refuse_lost_columns(target: Target, relation: Relation) -> None:
    """Refuses a table of ours in which new rows would lose or distort something.

    Our relations only gain columns. A user's may change in any way, but what was added on the server is never emptied.
    """
    found = target.columns(relation.name)
    if relation.is_users:
        if added := found.keys() - target.made_columns(relation.name):
            raise OddsError(
                f"The table {relation.name} has a column {min(added)!r} on the server that oddsdb did not make for it, "
                "and publishing would empty it. Move it to a table of your own, or drop the table."
            )
        return
    wanted = {column.name: target.type_of(column) for column in relation.columns}
    for name, data_type in found.items():
        if name not in wanted:
            raise OddsError(
                f"The table {relation.name} has a column {name!r} that this database lacks, and publishing "
                "would empty it. Move it to a table of your own, or publish a newer build."
            )
        if data_type != wanted[name]:
            raise OddsError(
                f"The column {relation.name}.{name} is {data_type} on the server, and must be {wanted[name]}. "
                "Change its type, or drop the table."
            )
