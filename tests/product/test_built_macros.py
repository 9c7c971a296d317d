"""A macro brings its own database's terms, and never answers from another database's bets."""

import json
import re
import shutil
import subprocess
import sys
from fractions import Fraction as F

import pytest

import oddsdb
from support.tools import side_environment
from support.toys import toy_bet, toy_game

pytestmark = pytest.mark.slow

CLIENTS = ["current", "old-client"]
CLIENT = """
import json, sys, duckdb
connection = duckdb.connect()
for name in ("capped", "plain", "other"):
    connection.execute(f"attach '{sys.argv[1]}/{name}.duckdb' as {name}_db (read_only)")

def answer(sql):
    try:
        return connection.execute(sql).fetchall()[0][0]
    except duckdb.Error as error:
        return str(error)

print(json.dumps([answer(sql) for sql in json.load(sys.stdin)]))
"""


@pytest.fixture(scope="module")
def houses(tmp_path_factory):
    """Two houses with the same long shot, of which one caps it, and a third where it wins half as often."""
    folder = tmp_path_factory.mktemp("houses")
    terms = ["house.max_profit=5000", "house.decimals=1", "house.rounding=nearest"]
    with toy_game([toy_bet("long", {999: F(99, 100_000), -1: F(99_901, 100_000)})]):
        oddsdb.build("toy", db=folder / "plain.duckdb")
        shutil.copy(folder / "plain.duckdb", folder / "capped.duckdb")
        oddsdb.build("house", db=folder / "capped.duckdb", overrides=terms)
    with toy_game([toy_bet("long", {999: F(99, 200_000), -1: F(199_901, 200_000)})]):
        oddsdb.build("toy", db=folder / "other.duckdb")
    return folder


def answers(client, folder, queries):
    python = sys.executable if client == "current" else side_environment(client) / "python"
    return json.loads(
        subprocess.check_output([python, "-c", CLIENT, folder], input=json.dumps(queries), text=True)
    )


@pytest.mark.parametrize("client", CLIENTS)
def test_the_built_terms_are_the_defaults_and_null_switches_one_off(houses, client):
    """Capped, a stake of 10 is paid 5,010, and 1 - 0.00099 × 501 is 0.50401."""
    expected = {
        "house_edge from bet_at_stake('toy/long', 10)": 0.50401,
        "house_edge from stake_metrics where stake = 10": 0.50401,
        "house_edge from bet_at_stake('toy/long', 10, max_profit := null)": 0.01,
        "max_payout from bet_at_stake('toy/long', 10, max_profit := 7000.5)": 7010.5,
        "max_payout from bet_at_stake('toy/long', 10, max_payout := 9000)": 5010,
        "payout_rounding || payout_decimals from bet_at_stake('toy/long', 10)": "nearest1",
        "payout_decimals from bet_at_stake('toy/long', 0.105, decimals := null)": None,
        "expected_result from session_odds('toy/long', 100, 1, stake := 10)": -5.0401,
        "expected_result from session_odds('toy/long', 100, 1, stake := 10, max_profit := null)": -0.1,
        "max(balance) from session_balances('toy/long', 100, 1, stake := 10)": 5100,
        "ruin_probability from ruin_within('toy/long', 1, 1)": 0.99901,
        "limbo_house_edge(10, 1000)": 0.50401,
        "limbo_house_edge(10, 1000, max_profit := null)": 0.01,
        "limbo_payout(10, 1000)": 5010,
        "limbo_payout(1, 1.25)": 1.3,
        "limbo_payout(1, 1.25, decimals := null)": 1.25,
        "signature like '%max_profit := 5000%' from data_dictionary where object_name = 'bet_at_stake'": True,
    }
    found = answers(client, houses, [f"use capped_db; select {sql}" for sql in expected])
    assert dict(zip(expected, found, strict=True)) == expected


@pytest.mark.parametrize("client", CLIENTS)
def test_a_macro_of_another_database_is_right_or_an_error(houses, client):
    edge = "select house_edge from capped_db.main.bet_at_stake('toy/long', 10)"
    ruin = "select ruin_probability from capped_db.main.ruin_within('toy/long', 1, 1)"
    queries = [f"use {name}_db; {sql}" for name in ("capped", "plain", "other") for sql in (edge, ruin)]
    *same_bets, wrong_edge, wrong_ruin = answers(client, houses, queries)
    assert same_bets == [0.50401, 0.99901] * 2
    assert "Error: bet_at_stake: a macro reads the current database, and other_db holds" in wrong_edge
    assert "Error: ruin_within: a macro reads the current database, and other_db holds" in wrong_ruin


def test_every_macro_that_takes_a_bet_has_the_guard(houses, rows):
    macros = rows("select object_name, example from data_dictionary where signature like '%(bet_id%'")
    calls = [
        re.sub(r"from (\w+)\('[^']+'", r"from plain_db.main.\1('toy/long'", m["example"]) for m in macros
    ]
    errors = answers("current", houses, [f"use other_db; {call}" for call in calls])
    assert len(macros) >= 4
    for macro, error in zip(macros, errors, strict=True):
        assert f"Error: {macro['object_name']}: a macro reads the current database" in error
