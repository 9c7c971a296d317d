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


@pytest.mark.parametrize("bet_id", IDS)
def test_play_agrees_with_the_stored_figures(row, bet_id):
    stored = row(f"from bet_metrics where bet_id = '{bet_id}'")
    for found in oddsdb.simulate(bet_id, rounds=2_000_000, seed=3).to_dicts():
        assert found["exact"] == stored[found["statistic"]]
        assert abs(found["observed"] - found["exact"]) < 4 * found["standard_error"]
        assert (found["rounds"], found["seed"], found["method"]) == (2_000_000, 3, "simulated")


def test_it_deals_cards_and_so_notices_a_wrong_table(monkeypatch):
    monkeypatch.setattr("oddsdb.games.hilo.runs.chance", lambda calls: rules.chance(calls) * 99 / 100)
    assert oddsdb.simulate("hilo/once/0.99/run/12-10-9")["z_score"][0] > 6


def test_the_seed_alone_decides(monkeypatch):
    first = oddsdb.simulate(IDS[5], rounds=300_001, seed=1)
    monkeypatch.setattr("oddsdb.runtime.threads.cores", lambda: 1)
    assert first.equals(oddsdb.simulate(IDS[5], rounds="300,001", seed=1))
    assert not first["observed"].equals(oddsdb.simulate(IDS[5], rounds=300_001, seed=2)["observed"])


def test_ids_that_were_not_built_are_priced_on_demand(cli, full):
    def exact(bet_id):
        found = cli("simulate", bet_id, "--rounds", 1, "--db", full, "--format", "json").json
        return found[0]["bet_id"], {figure["statistic"]: figure["exact"] for figure in found}

    bet_id, figures = exact("Limbo/97%/2.5")
    assert (bet_id, figures["win_probability"], figures["house_edge"]) == ("limbo/0.97/2.50", 0.388, 0.03)
    # 1.85 × 13 × 1.08 × 0.9 = 23.3766
    assert exact("hilo/per_call/0.9/run/7-1-12")[1]["return_to_player"] == approx(23.37 * 84 / 13**3)
    assert exact("hilo/once/0.99/ladder/1x100")[1]["house_edge"] == 0.01
    assert exact("hilo/once/0.5/strategy/unlikelier/5")[1]["house_edge"] == approx(0.5, abs=1e-4)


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
def test_a_wrong_id_says_what_is_wrong(cli, small, bet_id, words):
    assert cli("simulate", bet_id).refused(*words)


def test_refusals(cli):
    assert cli("simulate", IDS[0], "--rounds", 0).refused("rounds")
    assert cli("simulate", IDS[0], "--rounds", "1e12").refused("2,000,000,000")
    assert cli("simulate", IDS[0], "--rounds", "1.500").refused("whole number")
    assert cli("simulate", IDS[0], "--seed", -1).refused("seed")
    assert cli("simulate", IDS[0], "--db", "none.duckdb").refused("none.duckdb")


def test_a_game_without_pricing_or_rules_is_found_built_or_not(cli):
    bet = toy_bet("push", {0: 1})
    with toy_game([bet]):
        assert cli("simulate", "toy/push").refused("no rules to play")
        oddsdb.build("toy")
    with toy_game([replace(bet, name="changed since the build")]), bet_finder(None) as finder:
        assert finder.find("TOY/Push") == bet
