from dataclasses import replace

import pytest
from pytest import approx

import oddsdb
from oddsdb.games.hilo import rules
from oddsdb.warehouse.plugins.bet_finder import bet_finder
from support.toys import toy_bet, toy_game

IDS = [
    "hilo/per_call/0.99/K/same",
    "hilo/once/0.95/4/lower_or_same",
    "hilo/per_call/0.99/ladder/12x10",
    "hilo/per_call/0.99/ladder/7x3",
    "hilo/per_call/0.99/run/12-10-9",
    "hilo/per_call/0.99/strategy/likelier/5",
    "hilo/once/0.985/strategy/random/3",
    "hilo/per_call/0.95/strategy/cheaper/2",
    "limbo/0.99/1.01",
    "limbo/0.99/100.00",
]


def test_play_agrees_with_the_stored_figures(rows):
    stored = {row["bet_id"]: row for row in rows(f"from bet_metrics where bet_id in {tuple(IDS)}")}
    played = oddsdb.simulate(IDS, rounds=1_000_000, seed=3)
    assert played["bet_id"].unique(maintain_order=True).to_list() == IDS
    for found in played.to_dicts():
        assert found["exact"] == stored[found["bet_id"]][found["statistic"]]
        assert abs(found["observed"] - found["exact"]) < 4 * found["standard_error"], found
        assert (found["rounds"], found["seed"], found["method"]) == (1_000_000, 3, "simulated")


def test_it_deals_cards_and_so_notices_a_wrong_table(monkeypatch):
    monkeypatch.setattr("oddsdb.games.hilo.runs.chance", lambda calls: rules.chance(calls) * 99 / 100)
    assert oddsdb.simulate("hilo/once/0.99/run/12-10-9")["z_score"][0] > 6


def test_the_seed_alone_decides(monkeypatch):
    first = oddsdb.simulate(IDS[5], rounds=300_001, seed=1)
    monkeypatch.setattr("oddsdb.runtime.threads.cores", lambda: 1)
    assert first.equals(oddsdb.simulate(IDS[5], rounds="300,001", seed=1))
    assert not first["observed"].equals(oddsdb.simulate(IDS[5], rounds=300_001, seed=2)["observed"])


def test_ids_that_were_not_built_are_priced_on_demand(cli, full):
    run, ladder = "hilo/per_call/0.9/run/7-1-12", "hilo/once/0.99/ladder/1x100"
    strategy, limbo = "hilo/once/0.5/strategy/unlikelier/5", "limbo/0.97/2.50"
    found = cli(
        "simulate", "Limbo/97%/2.5", run, ladder, strategy, "--rounds", 1, "--db", full, "--format", "json"
    )
    exact = {(row["bet_id"], row["statistic"]): row["exact"] for row in found.json}
    assert (exact[limbo, "win_probability"], exact[limbo, "house_edge"]) == (0.388, 0.03)
    # 1.85 × 13 × 1.08 × 0.9 = 23.3766
    assert exact[run, "return_to_player"] == approx(23.37 * 84 / 13**3)
    assert exact[ladder, "house_edge"] == 0.01
    assert exact[strategy, "house_edge"] == approx(0.5, abs=1e-4)


@pytest.mark.parametrize(
    ("bet_id", "words"),
    [
        ("limbo/0.99/2.005", ["off the grid", "limbo/0.99/2.00", "limbo/0.99/2.01"]),
        ("limbo/0.99/1000000.01", ["out of range"]),
        ("limbo/1.5/2.00", ["(0, 1]"]),
        ("limbo/2.00", ["limbo/0.99/2.00"]),
        ("limob/0.99/2.00", ["limbo/0.99/2.00"]),
        ("hilo/percall/0.95/K/same", ["hilo/per_call/0.95/K/same"]),
        ("hilo/once/0.9/K/higher_or_same", ["hilo/once/0.9/K/lower_or_same"]),
        ("hilo/once/0.99/run/12-13", ["13", "1 to 12"]),
        ("hilo/once/0.99/run/" + "-".join("1" * 101), ["100 calls"]),
        ("hilo/once/0.99/strategy/cheap/1", ["cheaper"]),
        ("'; drop table bets", ["Unknown bet id"]),
    ],
)
def test_a_wrong_id_says_what_is_wrong(cli, bet_id, words):
    assert cli("simulate", bet_id).refused(*words)


def test_a_wrong_id_gets_the_same_advice_beside_a_database(cli, small):
    assert cli("simulate", "hilo/percall/0.95/K/same").refused("hilo/per_call/0.95/K/same")
    assert cli("simulate", "'; drop table bets").refused("Unknown bet id")


def test_refusals(cli):
    assert cli("simulate", IDS[0], "--rounds", 0).refused("rounds")
    assert cli("simulate", IDS[0], "--rounds", "1e12").refused("2,000,000,000")
    assert cli("simulate", IDS[0], "--rounds", "1.500").refused("whole number")
    assert cli("simulate", IDS[0], "--seed", -1).refused("seed")
    assert cli("simulate", IDS[0], "--db", "none.duckdb").refused("none.duckdb")


def test_a_game_without_pricing_or_rules_is_found_and_not_played(cli):
    with toy_game([toy_bet("push", {0: 1})]):
        assert cli("simulate", "toy/push").refused("no rules to play")


@pytest.mark.slow
def test_a_built_bet_is_taken_as_it_was_built():
    bet = toy_bet("push", {0: 1})
    with toy_game([bet]):
        oddsdb.build("toy")
    with toy_game([replace(bet, name="changed since the build")]), bet_finder(None) as finder:
        assert finder.find("TOY/Push") == bet
