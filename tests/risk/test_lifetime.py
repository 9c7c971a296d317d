"""Lifetime ruin and the final balance, against plain calculations in fractions."""

from collections import Counter
from fractions import Fraction as F
from math import ceil, log

import pytest
from pytest import approx
from scipy.optimize import brentq

import oddsdb
from oddsdb.risk.walks import lifetime
from oddsdb.risk.walks.steps import Steps
from support.toys import toy_bet, toy_game
from support.walks import solve_to_goal

FAIR = {1: F(1, 2), -1: F(1, 2)}
FRACTIONAL = {F(3, 2): F(4, 5), F(-1): F(1, 5)}


def ruin(chances, **question):
    with toy_game([toy_bet("bet", chances)]):
        return oddsdb.ruin("toy/bet", **question).row(0, named=True)


def test_a_jackpot_follows_the_root_of_its_generating_function():
    root = brentq(lambda r: 0.7 + 0.29999 * r**2 + 0.00001 * r**50_001 - r, 0.5, 1 - 1e-7, xtol=1e-16)
    found = ruin({-1: F("0.7"), 1: F("0.29999"), 50_000: F("0.00001")}, risk="5%")
    assert (found["bankroll_units"], found["method"]) == (ceil(log(0.05) / log(root)), "exact")
    assert found["ruin_probability"] == approx(root ** found["bankroll_units"], rel=1e-8)


def test_a_tiny_advantage_keeps_its_digits():
    p = F(1, 2) + F(1, 10**12)
    found = ruin({1: p, -1: 1 - p}, bankroll=10**9)
    assert log(found["ruin_probability"]) == approx(-4e-3, rel=1e-9)


@pytest.mark.parametrize("chances", [FRACTIONAL, {F(-2): F(1, 20), F(-1): F(1, 10), F(2): F(17, 20)}])
def test_a_walk_that_can_jump_past_zero_is_solved(chances):
    found = ruin(chances, bankroll=3)
    assert found["method"] == ("approximate" if -2 in chances else "exact")
    assert found["ruin_probability"] == approx(float(solve_to_goal(chances, 3, 24)[0]), abs=1e-10)
    assert ruin(chances, risk=found["ruin_probability"] * 1.001)["bankroll_units"] == 3


def test_without_the_solver_the_bounds_hold(monkeypatch):
    monkeypatch.setattr(lifetime, "_QUICK_WORK", 0)
    found = lifetime.lifetime_ruin(Steps.merged(FRACTIONAL.items()), F(3))
    assert found.method == "bounded"
    assert found.lower < solve_to_goal(FRACTIONAL, 3, 24)[0] < found.upper


@pytest.mark.parametrize("stop", [{"rounds": 9}, {"goal": 25, "rounds": 9}, {"goal": 25}, {}])
def test_the_expected_balance_is_the_mean_of_the_final_balances(stop):
    chances = {F(3, 2): F(1, 10), F(0): F(1, 10), F(-1): F(1, 2), F(-2): F(3, 10)}
    balances = {F(16): F(1)}
    for _ in range(stop.get("rounds", 70)):
        after = Counter()
        for balance, mass in balances.items():
            plays = 5 <= balance < stop.get("goal", 1000)
            for net, chance in chances.items() if plays else [(0, 1)]:
                after[balance + 5 * net] += mass * chance
        balances = after
    expected = float(sum(balance * mass for balance, mass in balances.items()))
    assert ruin(chances, bankroll=16, stake=5, **stop)["expected_balance"] == approx(expected, abs=1e-8)


@pytest.mark.parametrize(
    ("chances", "stop", "expected"),
    [
        (FAIR, {}, 0.5),
        (FAIR, {"goal": 200}, 100.5),
        ({1: F(1, 3), -1: F(2, 3)}, {}, 0.5),
        ({1: F(1, 3), -1: F(2, 3)}, {"goal": 300}, 0.5),
        (FRACTIONAL, {}, None),
        ({0: F(1)}, {"goal": 200}, None),
        ({0: F(1)}, {"rounds": 5}, 100.5),
    ],
)
def test_the_expected_balance_of_certain_ruin_and_endless_play(chances, stop, expected):
    assert ruin(chances, bankroll="100.5", **stop)["expected_balance"] == expected
