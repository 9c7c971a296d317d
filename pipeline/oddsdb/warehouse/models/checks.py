"""Runs the data checks. Each selects offending rows."""

from collections.abc import Callable, Container
from dataclasses import dataclass

import duckdb

from oddsdb.core.errors import CheckError, first_line
from oddsdb.core.sqltext import identifier
from oddsdb.runtime.interrupts import CONNECTIONS
from oddsdb.runtime.progress import note
from oddsdb.runtime.threads import in_parallel
from oddsdb.warehouse.catalog import BUILT_EARLIER, Name
from oddsdb.warehouse.models.project import Project
from oddsdb.warehouse.models.templates import render
from oddsdb.warehouse.plugins.blame import BlamedError, in_sql


@dataclass(frozen=True)
class CheckResult:
    check_name: str
    passed: bool
    offending_rows: int | None
    example: str | None


def run_checks(
    connection: duckdb.DuckDBPyConnection,
    project: Project,
    exists: Callable[[Name], bool],
    may_lack_columns: Container[str] = (),
) -> list[CheckResult]:
    """Runs every check whose relations are in the file. Those that `may_lack_columns` are left out if they do.

    Two run at a time, since small checks use one core. More would only compete for memory.
    """
    (database,) = connection.execute("select current_database()").fetchall()[0]
    rendered = {name: render(check, project, exists) for name, check in project.checks.items()}

    def run(name: str) -> CheckResult | None:
        check = project.checks[name]
        query = f"select count(*), min(offender::varchar) from ({rendered[name].sql}\n) as offender"
        with connection.cursor() as cursor:
            CONNECTIONS.add(cursor)
            cursor.execute(f"use {identifier(database)}; set enable_progress_bar = false")
            try:
                with in_sql(check.file, check.sql):
                    # `sql` would bind the query twice, which on a small file takes longer than running it.
                    count, example = cursor.execute(query).fetchall()[0]
            except (duckdb.ProgrammingError, duckdb.DataError, BlamedError) as error:
                if name in may_lack_columns and isinstance(error, duckdb.BinderException):
                    return None
                return CheckResult(name, False, None, first_line(error))
        return CheckResult(name, count == 0, count, example and example[:300])

    results = in_parallel(run, (name for name in rendered if not rendered[name].missing), threads=2)
    if None in results:
        note(BUILT_EARLIER)
    return list(filter(None, results))


def require_passed(results: list[CheckResult]) -> None:
    if failed := [result for result in results if not result.passed]:
        names = ", ".join(result.check_name for result in failed[:5])
        raise CheckError(
            f"{len(failed)} of {len(results)} data checks failed ({names}), "
            f"first on {failed[0].example}. The database was not changed."
        )
