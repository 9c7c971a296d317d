"""Tables and views that a user made by hand, exported and published by name."""

import csv
import json
import math
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from uuid import UUID

import duckdb
import frictionless
import openpyxl
import pytest

import oddsdb
from oddsdb import OddsError
from oddsdb.core.sqltext import identifier
from support.servers import database_of

pytestmark = pytest.mark.slow

NOTES = """
    create table "My notes" (Day date, seat integer, note varchar, primary key (seat, day));
    insert into "My notes" values ('2024-02-29', 2, 'cold'), ('2024-02-28', 1, 'hot');
    comment on table "My notes" is 'One row per sitting.';
    comment on column "My notes".note is 'What I saw.'"""
ID = "123e4567-e89b-12d3-a456-426614174000"
HUGE = 2**127 - 1
WIDE = "1234567890123456789012345678.0123456789"
# For each column: its SQL, and what PostgreSQL, SQLite and a worksheet must hold.
VALUES = {
    "total": ("(select sum(range) from range(5))", 10, 10, 10),
    "huge": (f"{HUGE}::hugeint", HUGE, str(HUGE), str(HUGE)),
    "unsigned": (f"{2**64 - 1}::ubigint", 2**64 - 1, str(2**64 - 1), str(2**64 - 1)),
    "byte": ("255::utinyint", 255, 255, 255),
    "wide": (f"'{WIDE}'::decimal(38, 10)", Decimal(WIDE), WIDE, WIDE),
    "roomy": ("123456789.12::decimal(38, 10)", Decimal("123456789.12"), 123456789.12, 123456789.12),
    "long": ("123456789012345.678", Decimal("123456789012345.678"), *["123456789012345.678"] * 2),
    "single": ("0.1::float", 0.1, 0.1, 0.1),
    "endless": ("'-inf'::double", -math.inf, -math.inf, "-inf"),
    "colour": ("'red'::enum('red', 'HUGEINT)')", "red", "red", "red"),
    "list": ("['a,b', null]", '["a,b",null]', '["a,b",null]', "['a,b', NULL]"),
    "sums": (f"[{2**70}::hugeint]", *[f"[{2**70}]"] * 3),
    "huge_sums": (f"[{HUGE}::hugeint]", *[f"[{HUGE}]"] * 3),
    "struct": (f"{{'n': '{WIDE}'::decimal(38, 10)}}", *[f'{{"n":{WIDE}}}'] * 2, f"{{'n': {WIDE}}}"),
    "waits": ("{'a': interval '-1 day'}", *['{"a":"-1 day"}'] * 2, "{'a': -1 day}"),
    "map": ("map {'a': 1}", '{"a":1}', '{"a":1}', "{a=1}"),
    "id": (f"'{ID}'::uuid", UUID(ID), ID, ID),
    "wait": ("interval '90 minutes'", timedelta(minutes=90), "01:30:00", "01:30:00"),
    "early": ("interval '-2 days'", timedelta(days=-2), "-2 days", "-2 days"),
    "brief": ("interval '1 microsecond'", timedelta(microseconds=1), *["00:00:00.000001"] * 2),
    "clock": ("time '01:02:03.5'", time(1, 2, 3, 500000), "01:02:03.5", "01:02:03.5"),
    "seconds": (
        "'2024-02-29 01:02:03'::timestamp_ns",
        datetime(2024, 2, 29, 1, 2, 3),
        *["2024-02-29 01:02:03"] * 2,
    ),
    "micros": (
        "timestamp '2024-02-29 01:02:03.000001'",
        datetime(2024, 2, 29, 1, 2, 3, 1),
        *["2024-02-29 01:02:03.000001"] * 2,
    ),
    "nanos": ("'2024-02-29 01:02:03.123456789'::timestamp_ns", *["2024-02-29 01:02:03.123456789"] * 3),
    "day": ("date '2024-02-29'", date(2024, 2, 29), "2024-02-29", datetime(2024, 2, 29)),
    "bytes": (r"'\x00\xFFa'::blob", b"\x00\xffa", b"\x00\xffa", r"\x00\xFFa"),
    "bits": ("'0101'::bit", "0101", "0101", "0101"),
}
# These come back in forms that depend on the driver or the time zone.
AWKWARD = {
    "nan": "'nan'::double",
    "moment": "timestamptz '2024-02-29 01:02:03+02'",
    "zoned": "timetz '01:02:03+05:30'",
    "never": "date 'infinity'",
    "ides": "date '0044-03-15 (BC)'",
}


@pytest.fixture
def make(tiny):
    def run(sql):
        with duckdb.connect(tiny) as connection:
            connection.execute(sql)

    return run


@pytest.fixture
def every_type(make):
    """A row of values, and a row of NULLs."""
    columns = {name: sql for name, (sql, *_) in VALUES.items()} | AWKWARD
    cells = ", ".join(f"{sql} as {identifier(name)}" for name, sql in columns.items())
    make(f"create table kinds as select {cells}; insert into kinds default values")
    return ", ".join(map(identifier, VALUES))


def cells(path):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def resources():
    return json.loads(Path("out/datapackage.json").read_text("utf-8"))["resources"]


@pytest.mark.parametrize("name", ["my NOTES", '"My notes"', "main.my notes", ' "main"."My notes" '])
def test_a_table_is_exported_with_its_comments_and_key(make, name):
    make(NOTES)
    file, _ = oddsdb.export([name, "My notes"], out="out")
    assert file.name == "My notes.csv"
    assert cells(file) == [["Day", "seat", "note"], ["2024-02-29", "2", "cold"], ["2024-02-28", "1", "hot"]]
    (resource,) = resources()
    assert (resource["name"], resource["description"]) == ("my_notes", "One row per sitting.")
    assert resource["schema"]["primaryKey"] == ["Day", "seat"]
    assert resource["schema"]["fields"][2]["description"] == "What I saw."


def test_nothing_made_by_hand_goes_unnamed(make, sqlite, tiny, cli):
    make(f"{NOTES}; create table gone (a int); create view broken as from gone; drop table gone")
    files = {file.stem for file in oddsdb.export(to="parquet")}
    assert files == sqlite.publish(tiny).keys()
    assert "bets" in files and not {"My notes", "broken"} & files
    sqlite.publish(tiny, "my notes")
    assert "only if you name them: My notes." in cli("publish", sqlite.url).err


def test_any_name_gives_a_file_and_a_worksheet_of_its_own(make):
    files = {
        "a/b": "a_b_2",
        "a:b": "a_b_3",
        "a_b": "a_b",
        "a b": "a b",
        "bet/metrics": "bet_metrics_2",
        "../up": "__up",
        'it\'s "5%"': "it's _5__",
        "aux": "_aux",
        "v1.2": "v1.2",
        "History": "History",
        "Contents": "Contents",
        "'": "'",
        "é" * 150: "é" * 100,
        "🎲" * 20: "🎲" * 20,
    }
    make("; ".join(f"create table {identifier(name)} as select {n} as n" for n, name in enumerate(files)))
    written = oddsdb.export(list(files), out="out")[:-1]
    assert written == [Path("out", f"{stem}.csv") for stem in files.values()]
    assert [cells(file)[1] for file in written] == [[str(n)] for n in range(len(files))]
    assert len({resource["name"] for resource in resources()}) == len(files)
    assert frictionless.validate("out/datapackage.json").valid
    assert oddsdb.export("a:b", out="out", to="parquet") == [Path("out/a_b_3.parquet")]

    sheets = openpyxl.load_workbook(oddsdb.export(list(files), to="xlsx")[0]).worksheets[1:]
    assert [sheet["A2"].value for sheet in sheets] == list(range(len(files)))
    assert all(
        0 < len(sheet.title.encode("utf-16-le")) <= 62 and sheet.title != "History" for sheet in sheets
    )


def test_other_schemas_and_their_tables_in_raw(make, cli):
    make("""create schema lab; create schema odds; create table lab.runs as select 1 n;
        create table raw.mine as select 2 n; create table odds.odds.bets as select 3 n;
        create table lab.twin as select 4 n; create table "lab.twin" as select 5 n""")
    files = oddsdb.export(["LAB.runs", "raw.mine", "odds.bets", "lab.twin", '"lab"."twin"'])[:-1]
    assert [(file.stem, cells(file)[1][0]) for file in files] == [
        ("lab.runs", "1"),
        ("raw.mine", "2"),
        ("odds.bets", "3"),
        ("lab.twin", "5"),
        ("lab.twin_2", "4"),
    ]
    assert cli("export", "runs").refused("Did you mean lab.runs?")
    assert cli("export", "raw.oddsdb_stages").refused("Unknown")
    assert cli("publish", "sqlite:///x.sqlite", "lab.twin", 'lab."twin"').refused("Rename one")


def test_a_users_name_wins(make, cli):
    make("""create table wall_street as select 1 n; create table limbo_targets as select 2 n;
        drop view data_dictionary; create table data_dictionary as select 3 n;
        drop view build_info; create table build_info as select 4 n; create macro twice(x) as 2 * x""")
    files = oddsdb.export(["Wall_Street", "limbo_targets", "data_dictionary", "build_info", "bet_metrics"])
    assert [cells(file) for file in files[:4]] == [[["n"], [str(n)]] for n in (1, 2, 3, 4)]
    assert "house_edge" in cells(files[4])[0]
    assert cli("export", "twice").refused("macro")
    assert cli("export", "at_least_once").refused("macro")
    assert cli("export", "wall_nothing").refused("wall sheet")


@pytest.mark.parametrize("to", ["csv", "parquet"])
def test_every_type_can_be_read_back_from_a_file(every_type, tiny, to):
    file = oddsdb.export("kinds", to=to)[0]
    source = f"read_csv('{file}', all_varchar = true)" if to == "csv" else f"'{file}'"
    with duckdb.connect(tiny) as connection:
        connection.execute(f"create table back as from kinds limit 0; insert into back from {source}")
        as_text = "select columns(*)::varchar from "
        assert (
            connection.execute(as_text + "back").fetchall()
            == connection.execute(as_text + "kinds").fetchall()
        )


def test_parquet_keeps_numbers_as_numbers_where_they_fit(every_type):
    (file,) = oddsdb.export("kinds", to="parquet")
    types = duckdb.execute(f"select typeof(total), typeof(sums), typeof(wait), typeof(huge) from '{file}'")
    assert types.fetchall()[0] == ("DECIMAL(38,0)", "DECIMAL(38,0)[]", "INTERVAL", "VARCHAR")


def test_every_type_in_a_workbook(every_type):
    headings, values = list(openpyxl.load_workbook(oddsdb.export("kinds", to="xlsx")[0])["kinds"].values)[:2]
    found = dict(zip(headings, values, strict=True))
    assert datetime.fromisoformat(found.pop("moment")) == datetime(2024, 2, 28, 23, 2, 3, tzinfo=UTC)
    assert found == {name: expected[3] for name, expected in VALUES.items()} | {
        "nan": "nan",
        "zoned": "01:02:03+05:30",
        "never": "infinity",
        "ides": "0044-03-15 (BC)",
    }


def test_every_type_on_a_server(every_type, server, tiny):
    for _ in range(2):
        assert server.publish(tiny, "kinds") == {"kinds": 2}
    is_sqlite = "sqlite" in server.url
    expected = tuple(value[2 if is_sqlite else 1] for value in VALUES.values())
    assert server(f"select {every_type} from kinds") == [expected, (None,) * len(VALUES)]
    moment = "datetime(moment)" if is_sqlite else "(moment at time zone 'UTC')::text"
    texts = ", ".join(f"cast({name} as text)" for name in ("nan", "zoned", "never", "ides"))
    ides = "0044-03-15 (BC)" if is_sqlite else "0044-03-15 BC"
    assert server(f"select {moment}, {texts} from kinds")[0] == (
        "2024-02-28 23:02:03",
        "NaN",
        "01:02:03+05:30",
        "infinity",
        ides,
    )


def test_an_empty_table(make, server, tiny):
    make("create table unused (total hugeint, wait interval)")
    assert cells(oddsdb.export("unused")[0]) == [["total", "wait"]]
    assert duckdb.sql(f"from '{oddsdb.export('unused', to='parquet')[0]}'").shape == (0, 2)
    workbook = openpyxl.load_workbook(oddsdb.export("unused", to="xlsx")[0])
    assert list(workbook["unused"].values) == [("total", "wait")]
    assert server.publish(tiny, "unused") == {"unused": 0}
    assert server("select total, wait from unused") == []


def test_a_broken_view_is_named(make, cli, server):
    make("""create table gone (a int); create view broken as from gone; drop table gone;
        create view late as select word::integer as n from (values ('1'), ('x')) as words (word)""")
    for command in (*(["export", "--to", to] for to in ("csv", "parquet", "xlsx")), ["publish", server.url]):
        assert cli(*command, "broken").refused("Your view broken", "gone")
        assert cli(*command, "late").refused("Cannot read late", "'x'")


def test_any_name_and_a_lone_column_are_published(make, server, tiny):
    name, column = 'a/b "5%" :x */', "what? 100%"
    make(rf"""create schema lab; create table lab.runs as select 1 n; create table {identifier(name)} as
        select unnest(['\.', '', null, 'last']) as {identifier(column)}""")
    for _ in range(2):
        assert server.publish(tiny, name.upper(), "lab.runs") == {name: 4, "lab.runs": 1}
    assert server(f"select {identifier(column)} from {identifier(name)}") == [
        ("\\.",),
        ("",),
        (None,),
        ("last",),
    ]
    assert server('select n from "lab.runs"') == [(1,)]


def test_postgres_gets_comments_and_the_key_and_cuts_no_name(make, postgres, tiny, cli):
    make(f"{NOTES}; create view wordy as select 1 as {'x' * 64}")
    postgres.publish(tiny, "my notes")
    table = """'"My notes"'::regclass"""
    assert postgres(f"select obj_description({table}), col_description({table}, 3)") == [
        ("One row per sitting.", "What I saw.")
    ]
    ((index,),) = postgres("select indexdef from pg_indexes where tablename = 'My notes'")
    assert index.endswith('("Day", seat)')
    assert cli("publish", postgres.url, "wordy").refused("63 bytes", "wordy")


def test_republishing_follows_changed_columns(make, server, tiny):
    make("create table mine (id int primary key, kept int, retyped int, dropped int)")
    server.publish(tiny, "mine")
    server("create view seen as select kept from mine", "create index my_index on mine (kept)")
    make("create or replace table mine as select 1 as kept, 'two' as retyped, 3 as added")
    server.publish(tiny, "mine")
    assert server("select * from mine") == [(1, "two", 3)]
    assert server("select * from seen") == [(1,)]
    server("drop index my_index")

    make("create or replace table mine as select 4 as other")
    with pytest.raises(OddsError, match=r"view (odds.)?seen.*Drop"):
        server.publish(tiny, "mine")
    server("drop view seen", "alter table mine add column remark text")
    with pytest.raises(OddsError, match="'remark'"):
        server.publish(tiny, "mine")
    assert server("select * from mine") == [(1, "two", 3, None)]
    server("alter table mine drop column remark")
    server.publish(tiny, "mine")
    assert server("select * from mine") == [(4,)]


def test_a_users_model_may_change_its_columns_and_ours_may_not(server):
    def database(query, is_users):
        path = database_of(a=query)
        with duckdb.connect(path) as connection:
            connection.execute(
                "create or replace table raw.oddsdb_topics as "
                "select 'a' object_name, 'Any' topic, 1 topic_order, ? is_users",
                [is_users],
            )
        return path

    server.publish(database("select 1 as id, 2 as n", True))
    with pytest.raises(OddsError, match="newer build"):
        server.publish(database("select 1 as id", False))
    server.publish(database("""select 1 as id, 3::hugeint as "Sum", [4] as list""", True))
    assert server("select * from a") == [(1, 3, "[4]")]
