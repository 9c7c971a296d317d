"""Figures are those of the Betkyo Journal's limbo article, or recomputed here in fractions."""

from fractions import Fraction

import pytest
from pytest import approx


def test_every_target_is_there_once_and_in_hundredths(row):
    assert row("""
        select count(*) as n, count(distinct target) as targets, min(target) as low, max(target) as high,
            bool_and(target = round(target * 100) / 100) as on_grid from limbo_targets
    """) == {"n": 999_900, "targets": 999_900, "low": 1.01, "high": 10_000, "on_grid": True}


def test_all_targets_have_one_edge_without_float_noise(rows):
    assert rows("select distinct house_edge from limbo_targets") == [{"house_edge": 0.01}]
    assert rows("select distinct return_to_player as r from bet_metrics where game = 'limbo'") == [
        {"r": 0.99}
    ]


def test_published_figures(row):
    assert row("from limbo_targets where target = 1.98")["win_probability"] == 0.5
    assert row("from limbo_targets where bet_id = 'limbo/0.99/1000.00'")["std_dev"] == approx(
        31.4487, abs=5e-5
    )
    assert row("from limbo_targets where target = 2")["fair_multiplier"] == approx(2.0202, abs=5e-5)
    assert row("from limbo_targets where target = 10000")["one_in"] == approx(10_101, abs=0.5)


def test_every_deviation_matches_the_closed_form(value):
    assert value("select max(abs(std_dev / sqrt(0.99 * target - 0.9801) - 1)) from limbo_targets") < 1e-12


def test_outcomes_are_exact_fractions_in_lowest_terms(rows):
    outcomes = rows("from bet_outcomes where game = 'limbo' and (is_featured or bet_order % 997 = 0)")
    assert len(outcomes) > 2000
    for outcome in outcomes:
        target = Fraction(outcome["bet_id"].split("/")[2])
        chance = Fraction(99, 100) / target
        p, net = (chance, target - 1) if outcome["outcome"] == "win" else (1 - chance, Fraction(-1))
        assert (outcome["probability_fraction"], outcome["net_units_fraction"]) == (str(p), str(net))
        assert (outcome["probability"], outcome["net_units"]) == (float(p), float(net))


def test_the_customary_targets_are_featured(value):
    featured = value("select list(target order by target) from limbo_targets where is_featured")
    assert featured == [1.01, 1.1, 1.5, 1.98, 2, 3, 5, 10, 20, 50, 100, 1000, 10000]


@pytest.mark.slow
def test_further_settings_and_a_fair_game(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("oddsdb.games.limbo.HIGHEST_BUILT", 20_000)
    (tmp_path / "oddsdb.toml").write_text('[limbo]\nrtp = ["98,5 %", 1]')
    cli("build", "limbo")
    edges = cli(
        "query",
        "select rtp, house_edge, count(*) as n from limbo_targets group by all order by 1",
        "--format",
        "json",
    )
    assert edges.json == [
        {"rtp": 0.985, "house_edge": 0.015, "n": 19_900},
        {"rtp": 1, "house_edge": 0, "n": 19_900},
    ]
    (fair,) = cli(
        "query", "from risk_of_ruin where bet_id = 'limbo/1/100.00' and goal_units = 200", "--format", "json"
    ).json
    assert fair["ruin_lower"] < 0.5807544875 < fair["ruin_upper"]
    assert fair["ruin_probability"] is None
