"""Places to publish to, seen as a dashboard sees them, and a tiny database to publish."""

import sqlite3
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import psycopg
import pytest

import oddsdb
from oddsdb.runtime.progress import Progress
from support.postgres import binaries, running_cluster
from support.tools import require


class Server:
    def __init__(self, url, connect):
        self.url, self.connect = url, connect

    def __call__(self, *statements):
        """Runs statements on a connection of their own, and returns the last one's rows."""
        with closing(self.connect()) as connection:
            for statement in statements:
                cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def publish(self, db, *names, **options):
        return oddsdb.publish(self.url, names, db=db, **options)


def postgres_at(url):
    return Server(url, lambda: psycopg.connect(url, autocommit=True, options="-c search_path=odds"))


class After(Progress):
    """Calls `action` in the middle of a publish, once the named table is filled."""

    def __init__(self, name, action):
        self.name, self.action = name, action

    @contextmanager
    def step(self, label):
        yield
        if label == self.name:
            self.action()


@cache
def _database_file(**relations):
    with TemporaryDirectory() as folder, duckdb.connect(path := Path(folder, "made.duckdb")) as connection:
        connection.execute("""
            create schema raw;
            create table raw.oddsdb_objects (name text);
            create table raw.oddsdb_relations (object_name text, order_by text, featured_only boolean)""")
        for name, query in relations.items():
            connection.execute(f"create table {name} as {query}")
            connection.execute("insert into raw.oddsdb_relations values (?, 'all', false)", [name])
        connection.execute(r"""
            create table raw.oddsdb_dictionary as
            select table_name as object_name, 'It''s 5% :of */ a \ row' as object_description, column_name, data_type,
                column_index as column_order, column_index = 1 as is_key, 'About ' || column_name as description
            from duckdb_columns() where not internal and schema_name = 'main'""")
        connection.close()
        return path.read_bytes()


def database_of(path="tiny.duckdb", **relations):
    """A database that publishes these queries. The first column of each is its key."""
    Path(path).write_bytes(_database_file(**relations))
    return path


def edition(n):
    return database_of(f"edition{n}.duckdb", a=f"select 1 as id, {n} as n", b=f"select 1 as id, {n} as n")


@pytest.fixture(scope="session")
def cluster():
    programs = require(binaries(), "PostgreSQL", "install the postgresql package")
    with running_cluster(programs, "fsync=off", "wal_level=minimal", "max_wal_senders=0") as started:
        yield started


@pytest.fixture
def postgres(cluster):
    """All tests share one database, as a new one takes longer than most of them. Each leaves it empty."""
    server = postgres_at(cluster.url())
    yield server
    schemas = server(
        "select oid::regnamespace::text from pg_namespace where nspname !~ '^(pg_|information_)'"
    )
    server(*(f"drop schema {name} cascade" for (name,) in schemas), "create schema public")


@pytest.fixture
def sqlite(tmp_path):
    path = tmp_path / "odds.sqlite"
    return Server(f"sqlite:///{path}", lambda: sqlite3.connect(path, isolation_level=None))


@pytest.fixture(params=["postgres", "sqlite"])
def server(request):
    return request.getfixturevalue(request.param)
