"""The build's ruin for bets that are neither featured nor win-or-lose."""

from fractions import Fraction as F
from math import lcm

import numpy as np
import pytest
from pytest import approx


def test_only_hilo_strategies_of_several_payouts_stay_bounded(row):
    assert row("""
        select bool_and(bet_id like 'hilo/%/strategy/%') as are_strategies, min(payouts) > 2 as have_several
        from (
            select bet_id, count(distinct net_units) filter (net_units != 0) as payouts from bet_outcomes
            where bet_id in (select bet_id from risk_of_ruin where method = 'bounded')
            group by bet_id
        )""") == {"are_strategies": True, "have_several": True}


@pytest.mark.parametrize(
    ("bet_id", "bankroll", "goal"),
    [
        ("video_poker/jacks_or_better/9_5", 100, 200),
        ("plinko/9/high", 20, 40),
        ("keno/10_of_40/high/6", 10, 20),
    ],
)
def test_they_match_a_linear_system(row, rows, bet_id, bankroll, goal):
    outcomes = rows(f"select net_units_fraction, probability from bet_outcomes where bet_id = '{bet_id}'")
    steps = [(F(each["net_units_fraction"]), each["probability"]) for each in outcomes]
    per_unit = lcm(*(net.denominator for net, _ in steps))
    size = (goal - 1) * per_unit
    system, ruined = np.eye(size), np.zeros(size)
    for net, chance in steps:
        system -= chance * np.eye(size, k=int(net * per_unit))
        ruined[: max(-int(net * per_unit), 0)] += chance
    truth = np.linalg.solve(system, ruined)[(bankroll - 1) * per_unit]
    found = row(f"from risk_of_ruin where bet_id = '{bet_id}' and goal_units = {goal}")
    assert (found["method"], found["is_featured"]) == ("exact", False)
    assert found["ruin_probability"] == approx(truth, abs=1e-9)
