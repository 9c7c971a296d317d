"""The closed forms and bounds of `risk_of_ruin`, without the solver."""

from fractions import Fraction as F
from itertools import starmap

import pytest
from pytest import approx

import oddsdb
from support.toys import seeded_distributions, toy_bet, toy_database
from support.walks import solve_to_goal

CLOSED = [
    {1: F(18, 38), -1: F(20, 38)},
    {1: F(1, 2), -1: F(1, 2)},
    {1: F(3, 5), -1: F(2, 5)},
    {1: F(2, 5), 0: F(1, 5), -1: F(2, 5)},
    {1: F(949, 1980), 0: F(55, 1980), -1: F(976, 1980)},
    {F(1, 10): F(49, 100), F(-1, 10): F(51, 100)},
    {19: F(1, 40), 50: F(1, 200), 0: F(1, 10), -1: F(87, 100)},
    {0: F(12, 13), -1: F(1, 13)},
    {F(-3, 100): F(12, 13), -1: F(1, 13)},
    {0: 1},
    {0: F(1, 2), 3: F(1, 2)},
]
HARD = [
    {10**9: F(1, 10**11), 1: F(48, 100), -1: F(52, 100) - F(1, 10**11)},
    {2: F(1, 10**6), -1: 1 - F(1, 10**6)},
    {2: F(99, 100), -1: F(1, 100)},
    {2: F(1, 3) - F(1, 10**12), -1: F(2, 3) + F(1, 10**12)},
]
GROUPS = {"seeded": seeded_distributions(100), "closed": CLOSED, "hard": HARD}
NEAR = [[1, 2], [2, 7], [5, 6], [4, 9]]


@pytest.fixture(scope="module")
def ruin_of(tmp_path_factory):
    """Gives each distribution of a group with its row for each of some scenarios."""
    bets = {f"{group}/{n}": chances for group, each in GROUPS.items() for n, chances in enumerate(each)}
    settings = f"[risk]\nscenarios = {[*NEAR, [10, 20], [30, 60]]}"
    db = toy_database(tmp_path_factory, starmap(toy_bet, bets.items()), settings)
    everything = oddsdb.query(
        "from risk_of_ruin order by bet_order, bankroll_units, goal_units", db=db
    ).to_dicts()

    def rows_of(group, scenarios):
        found = [
            (bets[row["bet_id"].removeprefix("toy/")], row)
            for row in everything
            if group in row["bet_id"] and [row["bankroll_units"], row["goal_units"]] in scenarios
        ]
        assert len(found) == len(GROUPS[group]) * len(scenarios)
        return found

    return rows_of


def truth(chances, row):
    return solve_to_goal(chances, row["bankroll_units"], row["goal_units"])[0]


def test_bounds_hold_the_truth_and_exact_means_exact(ruin_of):
    for chances, row in ruin_of("seeded", NEAR):
        lower, upper, true_ruin = row["ruin_lower"], row["ruin_upper"], truth(chances, row)
        if lower == upper:
            assert row["ruin_probability"] == lower == approx(true_ruin, abs=1e-12)
            assert (lower in (0, 1)) == (true_ruin in (0, 1))
        else:
            assert lower <= true_ruin <= upper
        assert row["ruin_probability"] == (None if upper - lower > 0.01 else approx(true_ruin, abs=0.005))
        solved = "exact" if lower == upper else "bounded"
        assert row["method"] == ("approximate" if min(chances) < -1 else solved)


def test_closed_forms_are_exact(ruin_of):
    for chances, row in ruin_of("closed", [[10, 20]]):
        assert (row["method"], row["ruin_probability"]) == ("exact", approx(truth(chances, row), abs=1e-12))


def test_hard_roots_give_tight_bounds(ruin_of):
    """With whole payouts and a loss of one unit, the lower bound is near the truth only if theta is right."""
    found = ruin_of("hard", [[30, 60]])
    for chances, row in found:
        assert row["ruin_lower"] <= truth(chances, row) <= row["ruin_upper"]
    assert all(row["ruin_upper"] - row["ruin_lower"] < 0.01 for _, row in found[1:])
    assert found[2][1]["ruin_upper"] < 1e-55


@pytest.mark.parametrize(
    ("target", "true_ruin", "method"),
    [
        ("1000.00", 0.9056982939, "exact"),
        ("2.00", 0.8808040778, "exact"),
        ("1.98", 0.8862472198, "bounded"),
        ("10.00", 0.5627391305, "bounded"),
        ("100.00", 0.5866326270, "bounded"),
    ],
)
def test_limbo_at_100_for_200(row, target, true_ruin, method):
    found = row(f"from raw.ruin_bounds where bet_id = 'limbo/0.99/{target}' and goal_units = 200")
    assert found["method"] == method
    assert found["ruin_lower"] - 1e-10 <= true_ruin <= found["ruin_upper"] + 1e-10


@pytest.mark.slow
def test_every_bet_has_a_sound_row_for_every_scenario(row, value):
    assert row("""
        select count(*) as n, bool_and(coalesce(
            ruin_lower >= 0 and ruin_upper <= 1 and if(
                ruin_upper - ruin_lower > 0.01,
                ruin_probability is null,
                ruin_probability between ruin_lower and ruin_upper
            ), false)) as sound
        from risk_of_ruin
    """) == {"n": 4 * value("select count(*) from bets"), "sound": True}
