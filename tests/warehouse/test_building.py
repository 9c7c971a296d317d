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
    assert oddsdb.build("lotto").built == ("lotto",)
    names = oddsdb.describe()["object_name"].to_list()
    assert "lotto_matches" in names
    assert "hilo_buttons" not in names
    assert oddsdb.query("from bet_metrics").is_empty()
    assert cli("check").code == cli("export").code == 0
    assert cli("export", "hilo_buttons").refused("hilo_buttons", "oddsdb build")


def test_an_unchanged_build_leaves_the_file_alone(tiny):
    before = tiny.stat()
    assert not oddsdb.build("coin").changed
    assert (tiny.stat().st_ino, tiny.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


@pytest.mark.slow
def test_other_stages_keep_their_stored_settings(lean):
    def rtps():
        return oddsdb.query("select distinct rtp from bets where game = 'crash' order by 1")["rtp"].to_list()

    Path("mine.toml").write_text("[risk]\nscenarios = [[3, 6]]")
    oddsdb.build(["coin", "crash"])
    assert oddsdb.build("crash", rtp=["97%", 0.97, "0,9"], config="mine.toml").built == ("crash", "scenarios")
    assert oddsdb.build("coin", force=True).built == ("coin",)
    assert (stored_settings()["crash"]["rtp"], rtps()) == (["0.9", "0.97"], [0.9, 0.97])
    assert oddsdb.build("crash", rtp=np.array([0.99])).built == ("crash",)
    assert rtps() == [0.99]
    assert oddsdb.query("select bankroll_units, goal_units from raw.scenarios").rows() == [(3, 6)]


def test_rtp_says_when_it_has_no_effect(cli, tiny):
    assert "--rtp has no effect" in cli("build", "coin", "--rtp", "0.9").err


@pytest.mark.slow
def test_a_stage_is_refreshed_when_a_stage_that_it_reads_changes(lean):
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
        assert oddsdb.build("lotto", force=True).built == ("lotto",)
        assert oddsdb.build("hilo", rtp=0.9).built == ("hilo", "tally")
        assert not oddsdb.build("tally").changed
        assert oddsdb.query("from raw.tally").rows() == [(52, 52)]
    with pytest.raises(oddsdb.OddsError, match="'tally'"):
        oddsdb.build("lotto")


@pytest.mark.slow
def test_rebuilding_does_not_grow_the_file(lean):
    Path("oddsdb.toml").write_text('[hilo]\nrtp = 0.99\nrules = ["once"]')
    file = oddsdb.build("hilo").path
    before = file.stat().st_size
    for _ in range(3):
        oddsdb.build("hilo", force=True)
        assert file.stat().st_size < 1.3 * before


@pytest.mark.parametrize(
    "dropped",
    [["view bet_metrics", "table featured_bets", "macro table ruin_within"], ["table raw.coin_outcomes"]],
)
@pytest.mark.slow
def test_a_dropped_object_is_reported_and_restored(cli, tiny, dropped):
    with duckdb.connect(tiny) as connection:
        connection.execute("; ".join(f"drop {each}" for each in dropped))
    reported = cli("check", "--format", "csv")
    assert reported.code == 1
    assert all(each.split()[-1] in reported.out for each in dropped)
    assert oddsdb.build("scenarios").changed
    assert cli("check").code == 0


def test_no_package_above_the_warehouse_counts_as_a_stages_code():
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"][
        "contracts"
    ]
    packages = " ".join(contracts[0]["layers"]).replace("|", " ").split()
    assert set(AFTER_THE_BUILD) == set(packages[: packages.index("warehouse")])


@pytest.mark.slow
@pytest.mark.parametrize("is_as_built", [True, False], ids=["by an earlier release", "by the user"])
def test_a_check_is_left_out_only_for_a_column_that_was_never_built(cli, tiny, is_as_built):
    with duckdb.connect(tiny) as connection:
        connection.execute("alter table raw.oddsdb_house_terms drop column cashback")
        if is_as_built:
            connection.execute("""
                update raw.oddsdb_objects set column_names = replace(column_names, ' cashback', '')
                where object_name = 'oddsdb_house_terms'""")
    checked = cli("check", "--format", "csv")
    assert (checked.code == 0, checked.err.count("An earlier oddsdb")) == (is_as_built, is_as_built)
    assert ("stake_edges_add_up" not in checked.out) == is_as_built


def test_a_newer_format_is_refused(cli, tiny):
    assert cli("stages").code == 0
    with duckdb.connect(tiny) as connection:
        connection.execute("update raw.oddsdb_stages set format_version = 99")
    assert cli("build", "coin").refused("99", "Upgrade")
    assert cli("stages").refused("99", "Upgrade")


def test_the_engine_reads_comments_and_cannot_write(tiny):
    with oddsdb.engine(tiny).connect() as connection:
        metrics = sqlalchemy.Table("bet_metrics", sqlalchemy.MetaData(), autoload_with=connection)
        assert "expected loss" in metrics.c.house_edge.comment
        assert len(connection.execute(metrics.select()).all()) == 2
        with pytest.raises(sqlalchemy.exc.DBAPIError, match="read-only"):
            connection.execute(sqlalchemy.text("create table mine as select 1"))


@pytest.mark.slow
def test_the_engine_reflects_everything(full, value):
    engine, metadata = oddsdb.engine(full), sqlalchemy.MetaData()
    metadata.reflect(engine, views=True)
    published = value("select list(distinct object_name) from data_dictionary where column_name is not null")
    assert set(metadata.tables) == set(published)
    assert "expected loss" in metadata.tables["hilo_buttons"].c.house_edge.comment
    with engine.connect() as connection:
        for table in metadata.tables.values():
            assert not any(isinstance(column.type, sqlalchemy.types.NullType) for column in table.c)
            assert connection.execute(table.select().limit(1)).all() or table.name.startswith("house_")
