"""A user's models and sheets."""

from pathlib import Path

import duckdb
import pytest

import oddsdb
from support.toys import game_module

pytestmark = pytest.mark.slow

TABLE = "{{ config(materialized='table') }}\n"


def test_a_table_that_joins_one_games_bets_to_all_bets_follows_every_game(sevens, write):
    write(
        "models/cheaper_than_red.sql",
        TABLE
        + """select other.bet_id from {{ ref('roulette_bets') }} as red
        join {{ ref('bet_metrics') }} as other on other.house_edge < red.house_edge and other.game = 'coin'
        where red.bet_id = 'roulette/european/red'""",
    )
    settings = Path("oddsdb.toml").read_text()
    write("oddsdb.toml", settings + '[coin.payouts]\ntoss = "1 to 2"')
    oddsdb.build(["roulette", "coin"])
    assert oddsdb.query("from cheaper_than_red").rows() == [("coin/fair",)]
    write("oddsdb.toml", settings + '[coin.payouts]\ntoss = "99 to 100"')
    oddsdb.build("coin")
    assert oddsdb.query("from cheaper_than_red order by 1").rows() == [("coin/fair",), ("coin/toss",)]


def test_a_table_is_kept_unless_it_reads_what_a_build_cannot_follow(lean, sevens, write):
    write("stakes.csv", "stake\n1\n")
    write("models/kept.sql", TABLE + "with b as (from {{ ref('bets') }}) select uuid()::varchar as id from b")
    oddsdb.build("sevens")
    assert not oddsdb.build("sevens").changed
    first = oddsdb.query("from kept").item()
    write("models/a_total.sql", TABLE + "select sum(stake) as total from z_stakes")
    write("models/z_stakes.sql", "from 'stakes.csv'")
    oddsdb.build("sevens")
    write("stakes.csv", "stake\n1\n5\n")
    oddsdb.build("sevens")
    assert (oddsdb.query("from a_total").item(), oddsdb.query("from kept").item()) == (6, first)


def test_a_model_needs_no_yaml_and_inherits_only_the_meanings_of_what_it_reads(lean, sevens, write):
    Path("models/Mine.sql").write_text(
        "-- Größte Kante.\r\nselect house_edge, 'é;' as total from {{ ref('bet_metrics') }}; -- done\r\n",
        "utf-16",
    )
    oddsdb.build("sevens")
    edge, total = oddsdb.describe("mine").to_dicts()
    assert (edge["object_description"], total["description"]) == ("Größte Kante.", "Not described.")
    assert "expected loss" in edge["description"]
    assert oddsdb.query("select total from mine").item() == "é;"


def test_a_model_of_a_stage_that_is_not_built_waits(cli, sevens, write):
    write("models/reds.sql", "from {{ ref('roulette_bets') }}")
    assert "models/reds.sql waits for roulette_bets" in cli("build", "sevens").err


@pytest.mark.parametrize(
    ("file", "text", "words"),
    [
        ("m.sql", "-- Mine.\nselect\n  hous_edge\nfrom {{ ref('bet_metrics') }}", ["line 3", "hous_edge"]),
        ("m.sql", "{{ config(\n materialized='table'\n) }}\nselect 1\nfrom from", ["line 5", "syntax"]),
        ("m.sql", "select 1\nfrom {{ ref('bet_metric') }}", ["line 2", "Did you mean bet_metrics"]),
        ("m.sql", "select 1\nfrom {{ ref('bets' }}", ["line 2"]),
        ("m.sql", "select 1\nfrom {{ reff('bets') }}", ["line 2", "reff"]),
        ("m.sql", "select\nbet_id::integer as n\nfrom {{ ref('bets') }}", ["line 2", "Could not convert"]),
        ("m.sql", "select 1;\ndrop table raw.coin_bets", ["one SELECT"]),
        ("m.sql", "create view m as select 1", ["one SELECT"]),
        ("m.sql", "", ["one SELECT"]),
        ("m.sql", "select 1\nfrom {{ ref('m') }}", ["line 2", "circle"]),
        ("m.sql", "from {{ ref('bets') }} a, {{ ref('bets') }} b", ["Two columns", "bet_id"]),
        ("m.yml", "models:\n  - name: one\n    config: {meta: {order_by: nope}}", ["line 2", "nope"]),
        ("m.yml", "models:\n  - name: one\n    config: {meta: {chart: {y: nope}}}", ["line 2", "nope"]),
        ("my model.sql", "select 1", ["underscores"]),
        ("m.yml", "models:\n  - name: one\n   description: x", ["line 3", "YAML"]),
        ("m.yml", "models:\n  - name: onee", ["line 2", "no model onee.sql"]),
        (
            "m.yml",
            "models:\n  - name: one\n    config: {materialized: tabel}",
            ["line 2", "Did you mean table"],
        ),
        ("m.yml", "models: one", ["dbt's YAML"]),
    ],
)
def test_a_mistake_names_the_file_and_line_and_leaves_the_database_whole(
    cli, tiny, lean, sevens, write, file, text, words
):
    before = tiny.read_bytes()
    write("models/one.sql", "select 1 as one")
    write(f"models/{file}", text)
    assert cli("build", "coin").refused(f"models/{file}", *words)
    assert tiny.read_bytes() == before


def test_a_model_never_replaces_a_table_made_by_hand(cli, tiny, sevens, write):
    with duckdb.connect(tiny) as connection:
        connection.execute("create table notes as select 1 as n")
    write("models/notes.sql", "select 2 as n")
    assert cli("build", "coin").refused("models/notes.sql", "by hand")
    assert oddsdb.query("from notes").item() == 1


def test_a_sheet_needs_no_build_and_its_mistakes_are_named(cli, small, sevens, write):
    write("sheets/aces.sql", "select hand\nfrom {{ ref('poker_starting_hands') }} where hand = 'AA'")
    assert oddsdb.export(["wall_aces"], out="out")[0].read_text("utf-8-sig").split() == ["Hand", "AA"]
    write("sheets/aces.sql", "-- title: Aces\nselect hnad\nfrom {{ ref('poker_starting_hands') }}")
    assert cli("export", "wall_aces").refused("sheets/aces.sql, line 2", "hnad")
    assert cli("build", "poker").refused("sheets/aces.sql, line 2", "hnad")
    write("sheets/aces.sql", "-- title: Aces\n-- spilt: hand\nselect 1")
    assert cli("export", "wall_aces").refused("sheets/aces.sql, line 2", "spilt")


def test_a_shared_module_among_our_games_is_no_game():
    with game_module("shared_rules", "DECKS = 6"):
        assert "shared_rules" not in oddsdb.stages()["stage"]
