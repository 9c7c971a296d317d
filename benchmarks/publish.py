"""The time of publishing to PostgreSQL, on a cluster of its own with the default settings."""

import subprocess
from collections.abc import Iterator
from statistics import median

from tests.support.postgres import binaries, running_cluster

from benchmarks.bench import REPEATS, Bench, Measurement, oddsdb, seconds
from oddsdb.core.sqltext import literal
from oddsdb.delivery.copy_descriptions import described_as_copy
from oddsdb.warehouse.reading.connections import reading
from oddsdb.warehouse.reading.published import published_relations


def measure(bench: Bench) -> Iterator[Measurement]:
    """psql is handed finished CSV files. Our side includes start-up, reading DuckDB, indexes and statistics."""
    programs = binaries()
    if not programs:
        raise SystemExit("PostgreSQL is missing: install it, or name other groups with ONLY.")
    with reading(bench.database) as connection:
        files = {}
        for relation in described_as_copy(connection, published_relations(connection)):
            files[relation.name] = literal(bench.folder / f"psql-{relation.name}.csv")
            connection.execute(f"copy ({relation.select()}) to {files[relation.name]} (header false)")

    with running_cluster(programs) as cluster:

        def psql(*commands: str) -> float:
            command = [str(programs / "psql"), "-Xq1", "-v", "ON_ERROR_STOP=1", "-f", "-", cluster.url()]
            script = "\n".join(commands).encode()
            return seconds(lambda: subprocess.run(command, input=script, check=True), 1)

        def publish() -> float:
            psql("checkpoint;")
            return oddsdb("publish", cluster.url(), "--db", bench.database).seconds

        def copy(schema: str, *first: str) -> float:
            psql("checkpoint;")
            return psql(*first, *(f"\\copy {schema}.{name} from {file} csv" for name, file in files.items()))

        runs = []
        for _ in range(REPEATS):
            first = publish()
            psql("create schema bare;", *(f"create table bare.{n} (like odds.{n});" for n in files))
            bare = copy("bare")
            psql(
                "create schema kept;",
                *(f"create table kept.{n} (like odds.{n} including all);" for n in files),
            )
            copy("kept")
            again = publish()
            refill = copy("kept", *(f"delete from kept.{name};" for name in files))
            psql("set client_min_messages = warning;", "drop schema odds, bare, kept cascade;")
            runs.append((first, bare, again, refill))
    first, bare, again, refill = map(median, zip(*runs, strict=True))
    yield Measurement("`publish` to PostgreSQL", first, "psql's `\\copy` into tables without indexes", bare)
    yield Measurement("`publish` again", again, "psql's DELETE and `\\copy`, with the indexes", refill)
