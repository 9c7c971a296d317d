"""Publishing, on a real PostgreSQL and a real SQLite."""

import traceback
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from threading import Event

import pytest
import sqlalchemy

import oddsdb
from oddsdb import OddsError
from oddsdb.warehouse.reading.published import published_relations
from support.postgres import PASSWORD
from support.servers import After, database_of, edition
from support.tools import ROOT

pytestmark = pytest.mark.slow

BOTH = "select a.n, b.n from a, b"
TEXTS = ["", None, "\\.", "\\N", 'a,"b"\r\n\\.\nc', "'); drop table a; --", "100% ♠ :x", " NULL "]


def test_rows_and_the_dashboard_are_those_of_the_database(server, full, connection):
    """Long relations are left out, or cut to their featured bets, to keep this quick."""
    relations = [
        relation
        for relation in published_relations(connection)
        if connection.sql(f"select count(*) from {relation.source}").fetchall()[0][0] < 30_000
    ]
    server.publish(full, "limbo_targets", featured=True)
    counts = server.publish(full, *(relation.name for relation in relations))
    for relation in relations:
        if relation.name == "data_dictionary":  # It describes the copy.
            continue
        expected = connection.sql(relation.select()).fetchall()
        if "sqlite" in server.url:
            expected = [tuple(float(v) if isinstance(v, Decimal) else v for v in row) for row in expected]
        found = server(f"select * from {relation.name}")
        assert counts[relation.name] == len(found) == len(expected), relation.name
        assert set(found) == set(expected), relation.name
    queries = [path.read_text("utf-8") for path in (ROOT / "sql" / "examples").glob("dashboard_*.sql")]
    assert queries
    for query in queries:
        assert server(query) == connection.sql(query).fetchall() != [], query


def test_rows_are_chosen_as_in_export(sqlite, small, cli):
    featured, every = oddsdb.query("select count(*) filter (is_featured), count(*) from bets").row(0)
    assert featured < every
    assert f"1 table, with {featured:,} rows" in cli("publish", sqlite.url, "bets").err
    assert cli("publish", sqlite.url, "BETS", "--all").code == 0
    assert sqlite("select count(*) from bets") == [(every,)]
    assert sqlite("select name from sqlite_master where type = 'table'") == [("bets",)]
    assert cli("publish", sqlite.url, "bet").refused("bets")


def test_every_type_and_any_text_arrive_whole(server):
    texts = ", ".join("null" if text is None else f"$${text}$$" for text in TEXTS)
    numbers = """select 1 as id, true as yes, 9007199254740993 as big, 5e-324 as least, 0.1::double + 0.2 as sum,
        12.87::decimal(18, 4) as price, date '2024-02-29' as day, timestamp '2024-02-29 01:02:03.5' as moment"""
    server.publish(
        database_of(a=numbers, b=f"select unnest(range({len(TEXTS)})) as id, unnest([{texts}]) as word")
    )
    rest = (Decimal("12.87"), date(2024, 2, 29), datetime(2024, 2, 29, 1, 2, 3, 500000))
    if "sqlite" in server.url:
        rest = (12.87, "2024-02-29", "2024-02-29 01:02:03.5")
    assert server("select * from a") == [(1, True, 2**53 + 1, 5e-324, 0.1 + 0.2, *rest)]
    assert server("select word from b order by id") == [(text,) for text in TEXTS]
    assert server.publish("tiny.duckdb") == {"a": 1, "b": len(TEXTS)}


def test_postgres_gets_types_comments_and_a_key(postgres):
    schema = 'My "odds" 100% :x'
    db = database_of(a="select 'x' as id, 0.5::double as p")
    for scheme in ("postgres:", "postgresql+psycopg2:"):
        oddsdb.publish(postgres.url.replace("postgresql:", scheme), db=db, schema=schema)
    seen = sqlalchemy.inspect(sqlalchemy.create_engine("postgresql+psycopg://", creator=postgres.connect))
    assert seen.get_table_comment("a", schema) == {"text": "It's 5% :of */ a \\ row"}
    assert [(c["name"], str(c["type"]), c["comment"]) for c in seen.get_columns("a", schema)] == [
        ("id", "TEXT", "About id"),
        ("p", "DOUBLE PRECISION", "About p"),
    ]
    assert seen.get_pk_constraint("a", schema)["constrained_columns"] == ["id"]
    assert seen.get_indexes("a", schema) == []
    seen.engine.dispose()


def test_sqlite_gets_types_comments_and_a_key(sqlite):
    for _ in range(2):
        sqlite.publish(database_of(a="select 'x' as id, 0.5::double as p"))
    ((table,),) = sqlite("select sql from sqlite_master where sql is not null")
    assert all(text in table for text in ("It's 5% :of", '"id" /* About id */ TEXT', "About p */ DOUBLE"))
    assert 'primary key ("id")' in table


def test_readers_see_the_old_data_until_the_commit(server):
    server.publish(edition(1))
    seen = []
    server.publish(edition(2), progress=After("a", lambda: seen.extend(server(BOTH))))
    assert (seen, server(BOTH)) == ([(1, 1)], [(2, 2)])


def test_an_older_snapshot_never_sees_an_empty_table(postgres):
    postgres.publish(edition(1), "a")
    with postgres.connect() as dashboard:
        dashboard.execute("begin isolation level repeatable read; select 1")
        postgres.publish(edition(2))
        assert dashboard.execute(BOTH).fetchall() == [(1, 2)]


def test_a_later_release_adds_columns_under_users_views(server):
    server.publish(edition(1))
    server("create view mine as select n from a", "create index my_index on a (n)")
    server.publish(database_of(a="select 1 as id, 'new' as extra, 2 as n"))
    assert server("select * from mine") == [(2,)]
    assert server("select * from a") == [(1, 2, "new")]
    server("drop index my_index")


def test_grants_stay_and_a_schemas_owner_needs_no_other_right(postgres, cluster):
    postgres(*(f"create role {role} login password '{PASSWORD}'" for role in ("analyst", "viewer")))
    url = postgres.url.replace("admin", "analyst")
    with pytest.raises(OddsError, match=r"permission denied.*Publish as"):
        oddsdb.publish(url, db=edition(1))
    postgres("create schema odds authorization analyst")
    oddsdb.publish(url, db=edition(1))
    postgres("grant usage on schema odds to viewer", "grant select on a to viewer")
    oddsdb.publish(url, db=edition(2))
    assert postgres("set role viewer", "select n from a") == [(2,)]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            ["create table c as select * from b", "drop table b", "alter table c rename to b"],
            "did not create b",
        ),
        (["alter table b rename to c", "create view b as select * from c"], "did not create b"),
        (["alter table b add column note text"], "'note'"),
        (["alter table b drop column n", "alter table b add column n bigint default 1"], "must be"),
    ],
)
def test_what_a_user_made_is_never_overwritten(server, changes, message):
    server.publish(edition(1))
    server(*changes)
    with pytest.raises(OddsError, match=message):
        server.publish(edition(2))
    assert server(BOTH) == [(1, 1)]


def test_a_dropped_or_renamed_table_is_made_again(server):
    server.publish(edition(1))
    server("drop table a", "alter table b rename to kept")
    server.publish(edition(2))
    assert server("select a.n, b.n, kept.n from a, b, kept") == [(2, 2, 1)]


def test_a_foreign_key_never_deletes_a_users_rows(postgres):
    postgres.publish(edition(1))
    postgres(
        "create unique index on b (id)",
        "create table notes (id integer references b (id) on delete cascade)",
        "insert into notes values (1)",
    )
    with pytest.raises(OddsError, match="notes"):
        postgres.publish(edition(2))
    assert postgres("select a.n, notes.id from a, notes") == [(1, 1)]


def test_a_users_foreign_key_is_named_and_the_cure_works(postgres, cli):
    postgres.publish(edition(1))
    postgres(
        "create table notes (id integer constraint mine references b (id))", "insert into notes values (1)"
    )
    assert cli("publish", postgres.url, "--db", edition(2)).refused('"mine" on table "notes"', "DEFERRABLE")
    postgres("alter table notes alter constraint mine deferrable initially deferred")
    postgres.publish(edition(2))
    assert postgres(BOTH) == [(2, 2)]

    # This key is checked at the commit, and the server's refusal leaves no doubt of the outcome.
    refusal = cli("publish", postgres.url, "--db", database_of(b="select 7 as id, 3 as n"))
    assert refusal.refused("Nothing was published", "Key (id)=(1) is still referenced")
    assert postgres(BOTH) == [(2, 2)]


def test_row_security_is_named_and_the_cure_works(postgres, cli):
    postgres(f"create role guarded login password '{PASSWORD}'", "create schema odds authorization guarded")
    url = postgres.url.replace("admin", "guarded")
    oddsdb.publish(url, db=edition(1))
    postgres("alter table b enable row level security, force row level security")
    refusal = cli("publish", url, "--db", edition(2))
    assert refusal.refused('row-level security policy for table "b"', "NO FORCE ROW LEVEL SECURITY")
    assert "view" not in refusal.err
    postgres("alter table b no force row level security")
    oddsdb.publish(url, db=edition(2))
    assert postgres(BOTH) == [(2, 2)]


def test_an_encoding_that_lacks_a_character_is_named(postgres, cluster, cli):
    postgres("create database western encoding 'LATIN1' template template0")
    db = database_of(a="select 'A♠' as id")
    assert cli("publish", cluster.url("western"), "--db", db).refused('encoding "LATIN1"', "ENCODING 'UTF8'")
    assert postgres.publish(db) == {"a": 1}


def test_a_failure_half_way_changes_nothing(server, cli):
    server.publish(edition(1))
    server("create unique index one_each on b (n)")
    db = database_of(a="select 1 as id, 2 as n, 3 as extra", b="select unnest([1, 2]) as id, 2 as n")
    assert cli("publish", server.url, "--db", db).refused("Nothing was published")
    assert server("select * from a, b") == [(1, 1, 1, 1)]


@pytest.mark.parametrize(
    ("trigger", "message"),
    [
        ("trigger cut before insert on b", "Nothing was published"),
        ("constraint trigger cut after insert on b initially deferred", "all old or all new"),
    ],
    ids=["during COPY", "during the commit"],
)
def test_a_lost_connection_changes_nothing(postgres, cli, trigger, message):
    postgres.publish(edition(1))
    postgres(
        """create function cut() returns trigger language plpgsql as
        'begin perform pg_terminate_backend(pg_backend_pid()); perform pg_sleep(5); return new; end'""",
        f"create {trigger} for each row execute function cut()",
    )
    finished = cli("publish", postgres.url, "--db", edition(2))
    assert finished.refused(message)
    assert PASSWORD not in finished.err
    assert postgres(BOTH) == [(1, 1)]


def test_two_first_publishes_take_turns(server):
    first, second, waiting, started = edition(1), edition(2), Event(), []
    watcher = After(None, None)
    watcher.note = lambda _: waiting.set()

    def start_second():
        started.append(pool.submit(server.publish, second, progress=watcher))
        assert waiting.wait(0.3 if "sqlite" in server.url else 30) or not started[0].done()

    with ThreadPoolExecutor(1) as pool:
        server.publish(first, progress=After("a", start_second))
        assert started[0].result() == {"a": 1, "b": 1}
    assert server(BOTH) == [(2, 2)]


def test_a_held_lock_is_given_up_on(postgres):
    postgres.publish(edition(1))
    with postgres.connect() as other:
        other.execute("begin; lock table b")
        with pytest.raises(OddsError, match="holds a lock"):
            oddsdb.publish(postgres.url + "?options=-c%20lock_timeout%3D50", db=edition(2))
    assert postgres(BOTH) == [(1, 1)]


def test_a_table_that_is_no_longer_built_stays_with_a_note(sqlite, cli):
    sqlite.publish(edition(1))
    assert "published before: b." in cli("publish", sqlite.url, "--db", database_of(a="select 1 id, 2 n")).err
    assert sqlite(BOTH) == [(2, 1)]


@pytest.mark.parametrize(
    "form",
    [
        "postgresql://admin:hush@{at}/postgres",
        "postgresql://admin@{at}/postgres?password=hush",
        "postgresql://admin@{at}/postgres?password=x&hush=y",
        "postgresql://admin@{at}/postgres?password=hush&password=hush2",
        "postgresql://admin@{at}/postgres?sslmode=disable;password=hush",
        "postgresql://admin@{at}/postgres&password=hush",
        "postgresql://admin:hush@{at}/postgres?sslmode=hush",
        "postgresql://admin:x@hush@{at}/postgres",
        "postgresql://{at}/postgres?password=x@hush",
        "postgresql://admin:hush/postgres",
        "postgresql://admin:hush@{at}x/postgres",
        "postgresql://admin@/postgres?host={at}&port=hush",
        "postgresql:/admin:hush@{at}",
        "mysql://admin:hush@{at}/x",
        "host=127.0.0.1 password=hush",
        "sqlite:///x.sqlite?password=hush",
    ],
)
def test_a_password_is_never_shown(cluster, cli, form):
    url, db = form.format(at=f"127.0.0.1:{cluster.port}"), database_of(a="select 1 as id")
    finished = cli("publish", url, "--db", db)
    assert finished.refused()
    with pytest.raises(OddsError) as raised:
        oddsdb.publish(url, db=db)
    assert "hush" not in finished.err + "".join(traceback.format_exception(raised.value))


def test_bad_input_is_refused(cli, cluster):
    db = edition(1)
    before = Path(db).read_bytes()
    for arguments, word in [
        (["sqlite://"], "names a file"),
        (["sqlite:///no/folder.sqlite"], "folder that exists"),
        ([f"sqlite:///{db}"], "not a database"),
        (["sqlite:///x.sqlite", "--schema", "mine"], "no schemas"),
        (["sqlite:///x.sqlite", cluster.url()], "looks like a URL"),
        ([cluster.url(), "--schema", "x" * 64], "63 bytes"),
        ([cluster.url("missing")], "does not exist"),
    ]:
        assert cli("publish", *arguments, "--db", db).refused(word)
    assert Path(db).read_bytes() == before
    assert not Path("x.sqlite").exists()


def test_a_long_table_arrives_whole(postgres):
    n = 300_000
    assert postgres.publish(database_of(a=f"select range as id from range({n})")) == {"a": n}
    assert postgres("select count(distinct id), sum(id) from a") == [(n, n * (n - 1) // 2)]
