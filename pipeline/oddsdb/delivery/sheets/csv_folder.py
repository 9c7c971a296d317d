"""Writes many CSV files at once."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from oddsdb.core.sqltext import identifier
from oddsdb.delivery.file_names import free_name
from oddsdb.delivery.selection import is_bets
from oddsdb.delivery.sheets.csv_files import CsvSheet, Dialect, write_csv
from oddsdb.delivery.sheets.datapackage import Json, describe_file
from oddsdb.warehouse.reading.published import Relation, naming_failures


def beside(relations: list[Relation], cards: Iterable[CsvSheet]) -> list[CsvSheet]:
    """A card of a wall sheet that is named like a relation gives way."""
    taken, named = [relation.name for relation in relations], []
    for card in cards:
        taken.append(free_name(card.relation.name, taken))
        named.append(replace(card, relation=replace(card.relation, name=taken[-1])))
    return named


def write_csv_files(
    connection: DuckDBPyConnection,
    relations: list[Relation],
    cards: Callable[[], Iterable[CsvSheet]],
    scratch: Path,
    dialect: Dialect,
) -> list[Json]:
    """Small sheets keep only one core busy, so published relations go on two sessions beside the wall sheets.

    Returns the resources of a data package.
    """
    has_bets = any(map(is_bets, relations))
    sessions: list[DuckDBPyConnection] = []
    (database,) = connection.execute("select current_database()").fetchall()[0]

    def write(session: DuckDBPyConnection, sheet: CsvSheet) -> Json:
        with naming_failures(sheet.relation):
            headings = write_csv(session, sheet, scratch, dialect)
        return describe_file(sheet, headings, scratch, dialect, has_bets)

    def write_apart(relation: Relation) -> Json:
        with connection.cursor() as session:
            sessions.append(session)
            session.execute(f"set enable_progress_bar = false; use {identifier(database)}")
            return write(session, CsvSheet(relation))

    # A query's result is a temporary table, which only its own session sees.
    apart = [relation for relation in relations if not relation.source.startswith("temp.")]
    pool = ThreadPoolExecutor(2)
    try:
        published = pool.map(write_apart, apart)
        sheets = [CsvSheet(relation) for relation in relations if relation not in apart]
        own = [write(connection, sheet) for sheet in sheets + beside(relations, cards())]
        return [*published, *own]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for session in sessions:
            with suppress(duckdb.Error):
                session.interrupt()
        pool.shutdown()
