"""`--featured`, `--exclude` and keys, on a real PostgreSQL and a real SQLite, and in exported files."""

import json
from pathlib import Path

import duckdb
import pytest
import yaml

import oddsdb
from oddsdb import OddsError
from support.postgres import binaries, running_cluster
from support.servers import After, database_of, postgres_at
from support.tools import require

WHOLE = {"bets": 2, "ladders": 4, "buttons": 1, "pairs": 25_001}


def house(featured="ab"):
    """Three bets, a table with every bet and a row without one, a table with one bet, and a bulk table."""
    db = database_of(
        f"{featured}.duckdb",
        bets=f"select unnest(['a', 'b', 'c']) as bet_id, contains('{featured}', bet_id) as is_featured",
        ladders="select unnest([1, 2, 3, 4]) as id, unnest(['a', 'b', 'c', null]) as bet_id",
        buttons="select 1 as id, 'a' as bet_id",
        pairs="select range as id from range(25001)",
    )
    with duckdb.connect(db) as connection:
        connection.execute("update raw.oddsdb_relations set featured_only = object_name = 'bets'")
    return db


def linked(server):
    if "sqlite" in server.url:
        assert server("pragma foreign_key_check") == []
        rows = server("select m.name from sqlite_master as m, pragma_foreign_key_list(m.name)")
    else:
        rows = server("select conrelid::regclass::text from pg_constraint where contype = 'f'")
    return {name for (name,) in rows}


def primary_key(server, table):
    if "sqlite" in server.url:
        rows = server(f"select name from pragma_table_info('{table}') where pk order by pk")
    else:
        rows = server(f"""
            select attname from pg_index join pg_attribute on attrelid = indrelid and attnum = any(indkey)
            where indrelid = '{table}'::regclass and indisprimary order by attnum""")
    return [name for (name,) in rows]


@pytest.mark.slow
def test_one_target_takes_every_kind_of_publish_in_turn(server):
    db, both = house(), {"ladders", "buttons"}
    for names, options, counts, links in [
        ([], {"featured": True}, {"bets": 2, "ladders": 3, "buttons": 1}, both),
        ([], {"featured": True, "exclude": "Buttons"}, {"bets": 2, "ladders": 3}, both),
        (["bets"], {}, {"bets": 2}, both),
        (["buttons"], {}, {"buttons": 1}, both),
        (["ladders"], {}, {"ladders": 4}, {"buttons"}),
        (["ladders", "pairs"], {"featured": True}, {"ladders": 3, "pairs": 25_001}, both),
        ([], {}, WHOLE, set()),
        ([], {"featured": True}, {"bets": 2, "ladders": 3, "buttons": 1}, both),
        (["bets"], {"all_bets": True}, {"bets": 3}, set()),
    ]:
        assert server.publish(db, *names, **options) == counts
        assert linked(server) == links
        assert all(server(f"select count(*) from {name}") == [(n,)] for name, n in counts.items())
    assert [primary_key(server, name) for name in ("bets", "ladders")] == [["bet_id"], ["id"]]


def test_other_featured_bets_drop_only_the_keys_that_fail(server):
    server.publish(house(), featured=True)
    server.publish(house("ac"), "bets", featured=True)
    assert linked(server) == {"buttons"}
    assert server("select count(*) from ladders") == [(3,)]


def test_a_failed_switch_keeps_rows_and_keys(server):
    db = house()
    server.publish(db, featured=True)
    with pytest.raises(ZeroDivisionError):
        server.publish(db, all_bets=True, progress=After("ladders", lambda: 1 / 0))
    assert (linked(server), server("select count(*) from bets")) == ({"ladders", "buttons"}, [(2,)])


def test_readers_do_not_wait_for_a_featured_refill(postgres):
    db, seen = house(), []
    postgres.publish(db, featured=True)
    query = ("set lock_timeout = 500", "select count(*) from ladders join bets using (bet_id)")
    postgres.publish(db, featured=True, progress=After("ladders", lambda: seen.extend(postgres(*query))))
    assert seen == [(2,)]


def test_a_key_is_primary_only_while_it_holds_no_null(server):
    for value, key in [("2", ["id"]), ("null", []), ("2", ["id"])]:
        assert server.publish(database_of(a=f"select unnest([1, {value}]) as id")) == {"a": 2}
        assert primary_key(server, "a") == key


def test_a_generated_column_outlives_a_new_definition(sqlite):
    sqlite.publish(database_of(a="select 1 as id"))
    sqlite("alter table a add column twice as (max(id, 0) * 2)")
    sqlite.publish(database_of(a="select 2 as id, 3 as n"))
    assert sqlite("select id, n, twice from a") == [(2, 3, 4)]


def test_notes_and_refusals(sqlite, cli):
    publish = ("publish", sqlite.url, "--db", house())
    assert "loses rows of ladders." in cli(*publish).err
    notes = cli(*publish, "--featured").err
    assert "bulk tables: pairs." in notes
    assert "until you drop them: pairs." in notes
    assert "Empty" not in notes
    without_a = cli("publish", sqlite.url, "--db", house("b"), "--featured").err
    assert "Empty, for want of a featured bet: buttons." in without_a
    assert cli(*publish, "--featured", "--all").refused("Leave out one")
    assert cli(*publish, "--exclude", "pair").refused("pairs")
    assert cli(*publish, "bets", "--exclude", "bets").refused("nothing")
    with pytest.raises(OddsError, match="chooses its own rows"):
        oddsdb.export(query="select 1", featured=True)


@pytest.mark.slow
def test_the_copy_describes_itself(sqlite, small):
    with duckdb.connect(small) as connection:
        connection.execute("""
            create table picks as select bet_id from bets where game = 'hilo';
            create table tickets as select 'T1' as bet_id""")
    counts = sqlite.publish(small, featured=True, exclude=["hilo_calls", "limbo_targets"])
    assert {"poker_hand_frequencies", "hilo_buttons"} <= counts.keys()
    assert not {"poker_range_terms", "hilo_calls"} & counts.keys()
    assert dict(sqlite("select distinct object_name, object_type from data_dictionary")) == dict.fromkeys(
        counts, "table"
    )
    assert primary_key(sqlite, "data_dictionary") == ["object_name", "column_name"]
    assert not sqlite("select * from data_dictionary where description || object_description like '%macro%'")
    about_bets = "select distinct object_description from data_dictionary where object_name = 'bets'"
    assert sqlite(about_bets)[0][0].startswith("One row per featured bet")
    assert sqlite.publish(small, "picks", "tickets", featured=True) == {"picks": counts["bets"], "tickets": 1}
    assert linked(sqlite) & {"picks", "tickets"} == {"picks"}
    sqlite.publish(small, "bets", all_bets=True)
    assert sqlite(about_bets)[0][0].startswith("One row per bet")


def test_exported_files_declare_foreign_keys_while_they_hold(small):
    def foreign_keys():
        resources = json.loads(Path("out/datapackage.json").read_text("utf-8"))["resources"]
        return {r["name"]: r["schema"]["foreignKeys"] for r in resources if "foreignKeys" in r["schema"]}

    names = ["bets", "hilo_buttons", "hilo_ladders", "hilo_calls", "wall_poker_frequencies"]
    files = oddsdb.export(names, out="out", featured=True, exclude=names[3:])
    assert [file.stem for file in files] == [*names[:3], "datapackage"]
    key = [{"fields": ["bet_id"], "reference": {"resource": "bets", "fields": ["bet_id"]}}]
    assert foreign_keys() == {"hilo_buttons": key, "hilo_ladders": key}
    assert not duckdb.sql("from 'out/hilo_ladders.csv' anti join 'out/bets.csv' using (bet_id)").fetchall()
    oddsdb.export("bets", out="out", all_bets=True)
    assert foreign_keys() == {}


@pytest.mark.slow
def test_tables_without_keys_are_refilled_under_logical_replication():
    programs = require(binaries(), "PostgreSQL", "install the postgresql package")
    with running_cluster(programs, "fsync=off", "wal_level=logical") as started:
        server = postgres_at(started.url())
        db = database_of(a="select 1 as id", b="select 1 as id", nulls="select null::integer as id")
        server.publish(db)
        server(
            *(f"alter table {name} drop constraint {name}_pkey" for name in "ab"),
            "create index on a (id)",
            "insert into b values (1)",
            "create publication everything for all tables",
        )
        for _ in range(2):
            assert server.publish(db) == {"a": 1, "b": 1, "nulls": 1}
        assert [primary_key(server, name) for name in ("a", "b", "nulls")] == [["id"], ["id"], []]
        assert server("select indexname from pg_indexes where tablename = 'a'") == [("a_pkey",)]


def test_a_bulk_model_is_exported_only_by_name(cli, tiny, project):
    described = project / "dbt_like_models/models/bets/bets.yml"
    models = yaml.safe_load(described.read_text("utf-8"))
    (model,) = (model for model in models["models"] if model["name"] == "bet_outcomes")
    model["config"]["meta"]["bulk"] = True
    described.write_text(yaml.safe_dump(models), "utf-8")
    for n, options in enumerate([[], ["--all"], ["--featured"]]):
        export, sheet = ("export", "--to", "parquet", "--out", n, *options), Path(f"{n}/bet_outcomes.parquet")
        assert "Left out as bulk tables: bet_outcomes. Name one" in cli(*export).err
        assert sheet.with_stem("bets").exists() and not sheet.exists()
    assert "bulk" not in cli(*export, "bet_outcomes").err
    assert sheet.exists()
