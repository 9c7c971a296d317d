import json
import tomllib
from pathlib import Path

import duckdb
import numpy as np
import pytest
import sqlalchemy

import oddsdb
from oddsdb.warehouse.fingerprints import AFTER_THE_BUILD
from support.tools import ROOT
from support.toys import game_module


def stored_settings():
    return {
        stage: json.loads(text)
        for stage, text in oddsdb.query("select stage, settings from build_info").rows()
    }


def test_a_subset_publishes_what_it_can(cli):
    assert oddsdb.build("poker").built == ("poker",)
    names = oddsdb.describe()["object_name"].to_list()
    assert "poker_starting_hands" in names
    assert "hilo_buttons" not in names
    assert oddsdb.query("from bet_metrics").is_empty()
    assert cli("check").code == cli("export").code == 0
    assert cli("export", "hilo_buttons").refused("hilo_buttons", "oddsdb build")


def test_an_unchanged_build_leaves_the_file_alone(tiny):
    before = tiny.stat()
    assert not oddsdb.build("coin").changed
    assert (tiny.stat().st_ino, tiny.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)
    assert oddsdb.build("coin", force=True).built == ("coin",)


@pytest.mark.slow
def test_other_stages_keep_their_stored_settings(small):
    Path("mine.toml").write_text("[risk]\nscenarios = [[3, 6]]")
    assert oddsdb.build("hilo", rtp=["97%", 0.97, "0,9"], config="mine.toml").built == ("hilo", "scenarios")
    oddsdb.build("poker", force=True)
    assert stored_settings()["hilo"]["rtp"] == ["0.9", "0.97"]
    assert oddsdb.query("select distinct rtp from hilo_buttons order by 1")["rtp"].to_list() == [0.9, 0.97]
    assert oddsdb.build("hilo", rtp=np.array([0.99])).built == ("hilo",)
    assert oddsdb.query("select distinct bankroll_units, goal_units from risk_of_ruin").rows() == [(3, 6)]


def test_rtp_says_when_it_has_no_effect(cli, tiny):
    assert "--rtp has no effect" in cli("build", "coin", "--rtp", "0.9").err


@pytest.mark.slow
def test_a_stage_is_refreshed_when_a_stage_that_it_reads_changes():
    source = """
from oddsdb import Game, Table
from oddsdb.core.stage import Stage
def tables(inputs):
    yield Table("tally", [{"buttons": inputs.table("hilo_buttons").height, "bets": len(inputs.featured_bets())}])
GAME = Game(name="counts", summary="Counts", tables=lambda settings: ())
STAGES = [Stage("tally", "Counts", run=tables, needs=("hilo",), reads_bets=True)]
"""
    with game_module("tally", source):
        Path("two.toml").write_text("[hilo]\nrtp = [0.5, 0.6]")
        assert oddsdb.build(["hilo", "tally"], config="two.toml").built == (
            "hilo",
            "scenarios",
            "house",
            "featured",
            "tally",
        )
        assert oddsdb.query("from raw.tally").rows() == [(104, 104)]
        assert oddsdb.build("poker", force=True).built == ("poker",)
        assert oddsdb.build("hilo", rtp=0.9).built == ("hilo", "tally")
        assert not oddsdb.build("tally").changed
        assert oddsdb.query("from raw.tally").rows() == [(52, 52)]
    with pytest.raises(oddsdb.OddsError, match="'tally'"):
        oddsdb.build("poker")


@pytest.mark.slow
def test_builds_are_reproducible_by_any_route(small):
    oddsdb.build("poker", db="other.duckdb")
    oddsdb.build("hilo", rtp=0.5, db="other.duckdb")
    oddsdb.build("hilo", db="other.duckdb")
    first, second = (
        oddsdb.export(out="a", all_bets=True),
        oddsdb.export(out="b", all_bets=True, db="other.duckdb"),
    )
    assert [file.read_bytes() for file in first] == [file.read_bytes() for file in second]


@pytest.mark.slow
def test_rebuilding_does_not_grow_the_file(small):
    before = small.stat().st_size
    for _ in range(5):
        oddsdb.build("hilo", force=True)
    assert small.stat().st_size < 1.3 * before


@pytest.mark.parametrize("dropped", ["view bet_metrics", "table hilo_buttons", "table raw.hilo_outcomes"])
@pytest.mark.slow
def test_a_dropped_object_is_reported_and_restored(cli, small, dropped):
    with duckdb.connect(small) as connection:
        connection.execute(f"drop {dropped}")
    assert cli("check").code == 1
    assert oddsdb.build("poker").changed
    assert cli("check").code == 0


def test_no_package_above_the_warehouse_counts_as_a_stages_code():
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"][
        "contracts"
    ]
    packages = " ".join(contracts[0]["layers"]).replace("|", " ").split()
    assert set(AFTER_THE_BUILD) == set(packages[: packages.index("warehouse")])


def test_a_newer_format_is_refused(cli, tiny):
    with duckdb.connect(tiny) as connection:
        connection.execute("update raw.oddsdb_stages set format_version = 99")
    assert cli("build", "coin").refused("99", "Upgrade")


def test_the_engine_reflects_everything_and_cannot_write(full, value):
    engine, metadata = oddsdb.engine(full), sqlalchemy.MetaData()
    metadata.reflect(engine, views=True)
    published = value("select list(distinct object_name) from data_dictionary where column_name is not null")
    assert set(metadata.tables) == set(published)
    assert "expected loss" in metadata.tables["hilo_buttons"].c.house_edge.comment
    with engine.connect() as connection:
        for table in metadata.tables.values():
            assert not any(isinstance(column.type, sqlalchemy.types.NullType) for column in table.c)
            assert connection.execute(table.select().limit(1)).all() or table.name.startswith("house_")
        with pytest.raises(sqlalchemy.exc.DBAPIError, match="read-only"):
            connection.execute(sqlalchemy.text("create table mine as select 1"))
