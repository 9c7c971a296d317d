"""Every bet with one size of win and one of loss has exact ruin, featured or not."""

import random
from dataclasses import replace
from fractions import Fraction as F
from math import isnan
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scipy.signal import lfilter

import oddsdb
from oddsdb.risk.win_or_lose import Batch, solve
from support.toys import toy_bet, toy_game
from support.walks import solve_to_goal


def plain_walk(chance, win, bankroll, goal):
    """Win by win until nobody is left, for a loss of one unit. Place n holds those who can lose n times."""
    mass, ruin, wins = np.zeros(goal - 1), 0.0, 0
    mass[bankroll - 1] = 1
    top, bottom = win.as_integer_ratio()
    losses = np.array([1.0]), np.array([1, chance - 1])
    while mass.sum() > 1e-11:
        passing = lfilter(*losses, mass[::-1])[::-1]
        ruin += (1 - chance) * passing[0]
        rise = (wins + 1) * top // bottom - wins * top // bottom
        mass, wins = np.concatenate([np.zeros(rise), chance * passing])[: goal - 1], wins + 1
    return ruin


def test_the_plain_walk_is_right():
    truth, _ = solve_to_goal({F(5, 4): F(2, 5), F(-1): F(3, 5)}, 3, 8)
    assert plain_walk(0.4, F(5, 4), 3, 8) == approx(float(truth), abs=1e-10)


@pytest.mark.parametrize(("bankroll", "goal"), [(1, 2), (1, 3), (8, 9), (3, 17), (24, 25), (10, 30)])
@pytest.mark.parametrize("whole", [0, 1, 7])
def test_lanes_agree_with_the_plain_walk(bankroll, goal, whole):
    """Payouts in cents and not, at returns from a fifth to beyond fair."""
    rng, walks = random.Random(whole), []
    for bottom in (4, 100, 100, 100, 7, 10_000, 10**17 + 3):
        win = whole + F(rng.randrange(bottom // 4, bottom), bottom)
        walks.append((float(min(rng.choice([0.2, 0.9, 0.99, 1, 1.1]) / (1 + win), 0.9)), str(win), "-1"))
    expected = [plain_walk(chance, F(win), bankroll, goal) for chance, win, _ in walks]
    assert solve(Batch(bankroll, goal, True, walks)) == approx(expected, abs=2e-10)


@pytest.mark.parametrize(("win", "loss"), [("1/2", "-1"), ("5/2", "-1"), ("1", "-2")])
def test_a_tiny_chance_of_ruin_keeps_its_digits(win, loss):
    truth, _ = solve_to_goal({F(win): F(9, 10), F(loss): F(1, 10)}, 20, 25)
    assert 0 < truth < 1e-6
    found = solve(Batch(20, 25, loss == "-1", [(0.9, win, loss)]))
    assert found == approx([float(truth)], rel=1e-9, abs=0)


def test_a_walk_that_is_too_long_has_no_answer():
    assert isnan(*solve(Batch(2, 4, True, [(1 / (1 + 1e-7), "1/10000000", "-1")])))


@pytest.mark.slow
def test_a_seeded_sample_of_the_default_build(rows):
    sample = rows("""
        with bets as materialized (
            select bet_id, goal_units, probability, net_units_fraction
            from bet_outcomes, (select distinct goal_units from raw.scenarios)
            where net_units between 0.001 and goal_units - 1 and bet_id not like '%/strategy/%'
                and game in ('limbo', 'dice', 'hilo', 'mines', 'tower', 'crash') and bet_id like '%/%/%'
            qualify row_number() over (partition by game, goal_units order by md5(bet_id)) <= 2
        )
        select bets.*, bankroll_units, ruin_probability from bets join risk_of_ruin using (bet_id, goal_units)""")
    assert len(sample) == 48
    for found in sample:
        bet = found["probability"], F(found["net_units_fraction"])
        expected = plain_walk(*bet, found["bankroll_units"], found["goal_units"])
        assert found["ruin_probability"] == approx(expected, abs=1e-9), found


def ruin_of_unfeatured(all_chances, settings):
    Path("oddsdb.toml").write_text(f"[risk]\nscenarios = [[3, 7], [3, 12], [3, 13]]\n{settings}")
    with toy_game(replace(toy_bet(n, chances), is_featured=False) for n, chances in enumerate(all_chances)):
        oddsdb.build(["toy", "risk"])
    return oddsdb.query("from risk_of_ruin order by bet_order, goal_units").to_dicts()


def test_pushes_other_losses_and_long_fractions_up_to_the_goal_of_the_setting():
    bets = [
        {F(5, 4): F(3, 10), 0: F(3, 10), -1: F(2, 5)},
        {F(3, 4): F(2, 5), F(-1, 2): F(3, 5)},
        {F(3, 2): F(1, 2), -2: F(1, 2)},
    ]
    long_win = F(5, 4) + F(1, 3 * 10**18)
    everything = ruin_of_unfeatured([*bets, {long_win: F(2, 5), -1: F(3, 5)}], "solve_all_up_to = 12")
    assert [row["method"] for row in everything[:3]] == ["exact", "exact", "bounded"]
    *found, _, _ = solved = [row for row in everything if row["goal_units"] <= 12]
    for row in found:
        chances = {F(net): chance for net, chance in bets[row["bet_order"] - 1].items()}
        truth, _ = solve_to_goal(chances, 3, row["goal_units"])
        assert row["ruin_lower"] == row["ruin_upper"] == approx(float(truth), abs=1e-9)
        assert row["method"] == ("approximate" if -2 in chances else "exact")
    for row in solved[-2:]:
        truth = plain_walk(0.4, long_win, 3, row["goal_units"])
        assert (row["method"], row["ruin_probability"]) == ("exact", approx(truth, abs=1e-9))


@pytest.mark.slow
def test_a_setting_of_0_solves_none():
    found = ruin_of_unfeatured([{F(5, 4): F(2, 5), -1: F(3, 5)}], "solve_all_up_to = 0")
    assert [row["method"] for row in found] == ["bounded"] * 3
