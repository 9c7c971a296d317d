"""Odds sheets: the published relations, the wall sheets or a query, as CSV, Parquet or a workbook."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from duckdb import DuckDBPyConnection, ParserException

from oddsdb.delivery.column_kinds import columns_of
from oddsdb.delivery.csv_files import LOCALES, PLAIN, CsvSheet, Dialect, write_csv
from oddsdb.delivery.datapackage import (
    USUAL_NAME,
    describe_file,
    package_name,
    stored_settings,
    write_package,
)
from oddsdb.delivery.files import writing_into
from oddsdb.delivery.wall_sheets import PREFIX, WallSheet, wall_sheets
from oddsdb.errors import OddsError, unknown
from oddsdb.paths import DEFAULT_SHEETS, StrPath, user_path
from oddsdb.progress import SILENT, Progress
from oddsdb.warehouse.published import Relation, published_relations
from oddsdb.warehouse.reading import reading, user_sql
from oddsdb.warehouse.sqltext import literal

_FORMATS = ("csv", "parquet", "xlsx")


def _dialect(to: str, locale: str | None) -> Dialect:
    if to not in _FORMATS:
        raise unknown("format", to, _FORMATS)
    if locale is None:
        return PLAIN
    if locale.lower() not in LOCALES:
        raise unknown("locale", locale, LOCALES)
    if to != "csv":
        raise OddsError(f"--locale is for CSV, and {to} opens the same in every language. Leave it out.")
    return LOCALES[locale.lower()]


def _query_result(connection: DuckDBPyConnection, sql: str) -> Relation:
    """Runs the query once, before any file is written, so that counting and writing see the same rows."""
    with user_sql(connection, sql) as last:
        try:
            connection.execute(f"create temp table oddsdb_query as\n{last}")
        except ParserException:
            # DESCRIBE, SHOW and SUMMARIZE give rows only as subqueries.
            try:
                connection.execute(f"create temp table oddsdb_query as from (\n{last.strip().rstrip(';')}\n)")
            except ParserException:
                raise OddsError("The last statement of --query gives no table. End with a SELECT.") from None
    source = "temp.oddsdb_query"
    return Relation("query", f"The result of: {sql.strip()}", columns_of(connection, source), source)


def _chosen(
    connection: DuckDBPyConnection, names: list[str], all_bets: bool, to: str
) -> tuple[list[Relation], list[WallSheet]]:
    if not names:
        return published_relations(connection, (), all_bets), [] if to == "parquet" else wall_sheets(
            connection
        )
    walls = [name for name in names if name.startswith(PREFIX)]
    tables = [name for name in names if name not in walls]
    return (
        published_relations(connection, tables, all_bets) if tables else [],
        wall_sheets(connection, walls) if walls else [],
    )


def _write_csv_folder(
    connection: DuckDBPyConnection, sheets: list[CsvSheet], scratch: Path, package: Path, dialect: Dialect
) -> list[str]:
    # Each file is hashed while the next is written.
    with ThreadPoolExecutor(1) as pool:
        resources = [
            pool.submit(
                describe_file, sheet, write_csv(connection, sheet, scratch, dialect), scratch, dialect
            )
            for sheet in sheets
        ]
    write_package(
        package, scratch, [resource.result() for resource in resources], stored_settings(connection)
    )
    return [*(sheet.file_name for sheet in sheets), package.name]


def _write_parquet(connection: DuckDBPyConnection, relation: Relation, scratch: Path) -> str:
    name = f"{relation.name}.parquet"
    meanings = json.dumps({column.name: column.description for column in relation.columns})
    # Metadata is cast to BLOB, in which a backslash would start an escape, unless it is one already.
    notes = f"description: encode({literal(relation.description)}), columns: encode({literal(meanings)})"
    connection.execute(
        f"copy ({relation.select()}) to {literal(scratch / name)} (format parquet, kv_metadata {{{notes}}})"
    )
    return name


def export(
    names: Sequence[str] = (),
    *,
    out: StrPath = DEFAULT_SHEETS,
    to: str = "csv",
    query: str | None = None,
    locale: str | None = None,
    db: StrPath | None = None,
    all_bets: bool = False,
    progress: Progress = SILENT,
) -> list[Path]:
    """Writes everything, the named relations and wall sheets, or a query into the folder `out`.

    Returns the files. For a workbook, `out` may also be the path of an .xlsx file.
    """
    to = to.lower()
    dialect = _dialect(to, locale)
    wanted = list(
        dict.fromkeys(name.strip().lower() for name in ([names] if isinstance(names, str) else names))
    )
    if query is not None and (wanted or all_bets):
        raise OddsError("--query chooses its own rows. Leave out the names and --all, or leave out --query.")
    folder, workbook = user_path(out), "odds.xlsx" if query is None else "query.xlsx"
    if folder.suffix.lower() == ".xlsx" and not folder.is_dir():
        if to != "xlsx":
            raise OddsError(
                f"{folder} is the name of a workbook. Add --to xlsx, or name a folder with --out."
            )
        folder, workbook = folder.parent, folder.name

    with reading(db) as connection:
        relations, walls = (
            _chosen(connection, wanted, all_bets, to)
            if query is None
            else ([_query_result(connection, query)], [])
        )
        sheets = [*map(CsvSheet, relations), *(card for wall in walls for card in wall.as_csv())]
        with writing_into(folder) as scratch, progress.step("sheets"):
            if to == "csv":
                package = folder / package_name(folder)
                files = _write_csv_folder(connection, sheets, scratch, package, dialect)
                if package.name != USUAL_NAME:
                    progress.note(f"{folder / USUAL_NAME} is left to its owner. Ours is {package.name}.")
            elif to == "parquet":
                files = [_write_parquet(connection, sheet.relation, scratch) for sheet in sheets]
            else:
                from oddsdb.delivery.workbook import write_workbook

                files = [workbook]
                write_workbook(
                    connection,
                    scratch / workbook,
                    walls=walls,
                    relations=relations,
                    named=bool(wanted) or query is not None,
                    settings=stored_settings(connection),
                    progress=progress,
                )
    if any(relation.featured_only for relation in relations):
        progress.note("Sheets that span all games hold the featured bets. --all takes every bet.")
    return [folder / name for name in files]
