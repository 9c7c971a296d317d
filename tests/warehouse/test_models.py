"""The model runner, and that each kind of check can fail and stop the swap."""

import shutil
from dataclasses import replace
from fractions import Fraction as F
from pathlib import Path

import duckdb
import pytest
import yaml

import oddsdb
from support.toys import toy_bet, toy_game


@pytest.fixture
def project(lean):
    """With a table of two hands."""
    folder = lean / "dbt_like_models" / "models" / "toy"
    folder.mkdir()
    (folder / "glossary.yml").write_text("hand: A class of starting hand.\ncombos: How many it has.")
    add_model(lean, "hands", "from (values ('AA', 6), ('AKs', 4)) as hands(hand, combos)")
    return lean


def add_model(project, name, sql, **entry):
    folder = project / "dbt_like_models" / "models" / "toy"
    (folder / f"{name}.sql").write_text(sql)
    (folder / f"{name}.yml").write_text(
        yaml.dump({"models": [{"name": name, "description": "It's a toy.", **entry}]})
    )


def test_models_run_in_ref_order_as_views_or_tables_with_comments(project):
    add_model(
        project,
        "a_last",
        "select hand from {{ ref('z_first') }}",
        columns=[{"name": "hand", "description": "Only aces."}],
    )
    add_model(
        project,
        "z_first",
        "select hand from {{ ref('hands') }} where hand = 'AA'",
        config={"materialized": "table"},
    )
    oddsdb.build("coin")
    assert oddsdb.query("from a_last").item() == "AA"
    assert (
        oddsdb.query("select comment from duckdb_tables() where table_name = 'z_first'").item()
        == "It's a toy."
    )
    assert (
        oddsdb.query("select comment from duckdb_views() where view_name = 'a_last'").item() == "It's a toy."
    )
    comment = oddsdb.query("select comment from duckdb_columns() where table_name = 'a_last'").item()
    assert comment.startswith("A class of starting hand")
    assert comment.endswith("Only aces.")

    add_model(project, "z_first", "select 'KK' as hand", config={"materialized": "table"})
    assert oddsdb.build("coin").built == ()
    assert oddsdb.query("from a_last").item() == "KK"


def hand_test(test):
    return {"columns": [{"name": "hand", "data_tests": [test]}]}


def test_each_yaml_test_can_fail_and_stops_the_swap(cli, tiny, project):
    before = tiny.read_bytes()
    known_hand = {"relationships": {"to": "ref('hands')", "field": "hand"}}
    faults = {
        "relationships: a.hand": ("'AA', 'XX'", hand_test(known_hand)),
        "unique: b.hand": ("'AA', 'AA'", hand_test("unique")),
        "not_null: c.hand": ("'AA', null", hand_test("not_null")),
        "accepted_values: d.hand": (
            "'AA', 'KK'",
            hand_test({"accepted_values": {"arguments": {"values": ["AA"]}}}),
        ),
        "key: e": ("'AA', 'AA'", {"config": {"meta": {"key": ["hand"]}}}),
    }
    for name, (values, entry) in zip("abcde", faults.values(), strict=True):
        add_model(project, name, f"select unnest([{values}]) as hand", **entry)
    result = cli("build", "coin")
    assert result.code == 1
    assert f"({', '.join(faults)}), first on {{'hand': XX}}" in result.err
    assert tiny.read_bytes() == before


@pytest.mark.parametrize(
    ("sql", "entry", "message"),
    [
        ("select 1 as mystery", {}, "toy.mystery is undescribed"),
        ("select sum(1) as combos", {}, "HUGEINT"),
        ("select 1 as combos", {"description": ""}, "no description"),
        ("from {{ ref('nothing') }}", {}, "names no model"),
        ("from {{ source('poker', 'nothing') }}", {}, "not declared"),
        ("from {{ ref('toy') }}", {}, "circle"),
        ("select 'AA' as hand", hand_test("uniqe"), "unknown test"),
    ],
)
@pytest.mark.slow
def test_a_faulty_model_fails_the_build(project, sql, entry, message):
    add_model(project, "toy", sql, **entry)
    with pytest.raises(oddsdb.CheckError, match=message):
        oddsdb.build("coin")


RISING = (
    "update raw.risk_to_goal set goal_units = 200, ruin_lower = bankroll_units, ruin_upper = bankroll_units"
)
FAIR = toy_bet("fair", {1: F(1, 2), -1: F(1, 2)})


@pytest.mark.parametrize(
    ("bets", "checks"),
    [
        (
            [toy_bet("short", {1: F(1, 2), -1: F(1, 3)}), replace(FAIR, method="guessed")],
            "accepted_values: bets.method.*probabilities_sum_to_one",
        ),
        (
            [toy_bet("empty", {}), toy_bet("negative", {1: F(3, 2), -1: F(-1, 2)})],
            "outcomes_are_numbers.*probabilities_sum_to_one",
        ),
        ([FAIR, FAIR], "unique: bets.bet_id"),
    ],
)
@pytest.mark.slow
def test_a_faulty_game_fails_the_build(bets, checks):
    with toy_game(bets), pytest.raises(oddsdb.CheckError, match=checks):
        oddsdb.build("toy")
    assert not Path("data/odds.duckdb").exists()


@pytest.mark.slow
def test_each_sql_check_finds_its_damage(full):
    damages = [
        (
            "update poker_hand_frequencies set combinations = 5 where combinations = 4",
            "poker_counts_every_hand",
        ),
        ("update blackjack_rules set house_edge = 0.005", "blackjack_laws_have_the_solved_edge"),
        ("update limbo_outcome_bands set probability = 0", "limbo_bands_sum_to_one"),
        ("update keno_catches set catches = picks - catches", "keno_catches_add_up"),
        ("update lotto_matches set tickets = tickets + 1 where matches = 3", "lotto_counts_every_ticket"),
        ("update bingo_calls set cumulative_probability = 0.5 where balls_drawn = 42", "bingo_calls_add_up"),
        (
            "update raw.bet_moments set mean = 0.5 where bet_id = 'hilo/per_call/0.99/K/same'",
            "hilo_never_pays_above_its_setting",
        ),
        (
            "update raw.risk_to_goal set ruin_lower = 0, ruin_upper = 0",
            "solved_ruin_lies_within_the_sql_bounds",
        ),
        ("update raw.scenarios set goal_units = 200; " + RISING, "ruin_never_rises_with_the_bankroll"),
        (
            "update session_risk set bankroll_units = -bankroll_units",
            "session_ruin_never_rises_with_the_bankroll",
        ),
        ("update poker_matchups set wins = wins + 1 where hero = 'AA'", "poker_matchups_count_every_board"),
        ("create or replace macro raw.exit_below(a, b, c) as 2", "ruin_lies_within_its_bounds"),
    ]
    copy = shutil.copy(full, "copy.duckdb")
    with duckdb.connect(copy) as connection:
        for damage, _ in damages:
            connection.execute(damage)
    assert {check for _, check in damages} <= set(oddsdb.check(copy).filter(passed=False)["check_name"])


def test_a_macro_is_published_with_its_example_and_follows_its_file(cli, project):
    file = project / "sql" / "macros" / "toy.sql"
    file.write_text(
        "-- Counts combos.\n-- Example: select n from combos_of('AA')\n-- Gives: 6\n"
        "create macro combos_of(name) as table\n"
        "select raw.scaled(combos) as n from {{ ref('hands') }} where hand = name;\n\n"
        "-- As it is.\ncreate macro raw.scaled(x) as x;\n"
    )
    oddsdb.build("coin")
    (entry,) = oddsdb.describe("combos_of").to_dicts()
    assert (entry["object_type"], entry["signature"]) == ("table_macro", "combos_of(name)")
    assert oddsdb.query(entry["example"]).item() == 6
    assert "Counts combos." in cli("describe", "combos_of").out

    # Only the macro that it calls changes.
    file.write_text(file.read_text().replace("as x;", "as 2 * x;"))
    oddsdb.build("coin")
    assert oddsdb.query(entry["example"]).item() == 12
    file.unlink()
    oddsdb.build("coin")
    assert cli("query", entry["example"]).refused("combos_of")
