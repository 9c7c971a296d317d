"""The macro `ruin_before`, against fractions and the Python solver."""

import random
from fractions import Fraction as F

import pytest
from pytest import approx

from oddsdb.risk.walks.to_goal import ruin_before_goal
from support.toys import seeded_distributions, toy_bet, toy_database
from support.walks import solve_to_goal, steps_of


def win_or_lose(net, rtp=F(99, 100)):
    return {F(net): rtp / (1 + F(net)), -1: 1 - rtp / (1 + F(net))}


BETS = {
    **{str(n): chances for n, chances in enumerate(seeded_distributions(40))},
    "even": {1: F(9, 20), 0: F(1, 10), -1: F(9, 20)},
    "jackpot": {10**30: F(1, 10**32), 799: F(1, 4000), 2: F(1, 4), -1: F(2999, 4000) - F(1, 10**32)},
    "favoured": {2: F(9, 10), -1: F(1, 10)},
    "fine": win_or_lose("0.8371"),
    "fair": win_or_lose("0.8371", rtp=1),
    "endless": win_or_lose(F(13, 7) ** 20 / 10**5),
    "tenths": {F(3, 10): F(1, 4), F(-1, 10): F(3, 4)},
    "prizes": {F("4.0137"): F(1, 10), F("0.6251"): F(3, 10), -1: F(3, 5)},
    "rarely_wins": {1: F(1, 10**400), -1: 1 - F(1, 10**400)},
    "never_wins": {0: F(1, 2), F(-1, 10**20): F(1, 2)},
    "never_loses": {0: F(1, 2), F(1, 3): F(1, 2)},
    "push": {0: 1},
}


@pytest.fixture(scope="module")
def toys(tmp_path_factory):
    return toy_database(tmp_path_factory, [toy_bet(*bet, is_featured=False) for bet in BETS.items()])


def joined(cases):
    """One lateral join, whose columns have the names of the macro's parameters."""
    rows = ", ".join(f"({n}, 'toy/{name}', {start}, {goal})" for n, (name, start, goal) in enumerate(cases))
    return f"""
        select r.* from (values {rows}) as cases (n, bet_id, bankroll, goal),
            ruin_before(bet_id, bankroll, goal) as r
        order by n"""


def solved(name, bankroll, goal):
    ruin = ruin_before_goal(steps_of(BETS[name]), F(str(bankroll)), F(str(goal)))
    assert ruin.is_solved
    return ruin.lower


def test_seeded_walks_match_fractions(toys, answers):
    draw = random.Random(1)
    cases = [(str(n), draw.choice([1, 2.5, 4]), draw.choice([4.25, 7, 12])) for n in range(40)]
    cases += [("tenths", 1.1, 2.3), ("tenths", 1.3, 1.6), ("even", 2.5, 7.2), ("favoured", 30, 40)]
    for (name, bankroll, goal), found in zip(cases, *answers(toys, joined(cases)), strict=True):
        ruin, _ = solve_to_goal(BETS[name], F(str(bankroll)), F(str(goal)))
        method = "approximate" if min(BETS[name]) < -1 else "exact"
        assert found == [approx(float(ruin), rel=1e-10, abs=0)] * 3 + [method], name


def test_long_and_fine_walks_match_the_solver(toys, answers):
    cases = [("jackpot", 400, 1500), ("jackpot", 5, 700), ("fine", 10, 20), ("fair", 7.5, 16)]
    for case, found in zip(cases, *answers(toys, joined(cases)), strict=True):
        assert found == [approx(solved(*case), abs=1e-10)] * 3 + ["exact"], case


def test_a_payout_on_no_grid_is_exact_between_its_neighbours(toys, answers):
    (([ruin, _, _, method],),) = answers(toys, "from ruin_before('toy/endless', 5, 15)")
    assert (ruin, method) == (approx(solved("endless", 5, 15), abs=1e-9), "exact")


@pytest.mark.slow
def test_what_is_too_long_to_solve_is_bounded(toys, answers):
    cases = [("prizes", 5, 12), ("fair", 300, 500)]
    prizes, fair = answers(toys, joined(cases))[0]
    assert prizes[1] < solved(*cases[0]) < prizes[2] < prizes[1] + 0.05
    # A fair walk keeps its mean, and ends between 0 and 1, or between 500 and 500.8371.
    assert 200 / 500 < fair[1] < fair[0] < fair[2] < 200.8371 / 499.8371
    assert prizes[3] == fair[3] == "bounded"


def test_a_chance_is_0_or_1_only_if_that_is_certain(toys, answers):
    expected = {
        ("never_wins", 5, 10**9): 1,
        ("never_loses", 5, 10): 0,
        ("push", 5, 10): 0,
        ("rarely_wins", 5, 10): 0.999999999999999,
        ("fine", 20_000, 40_000): 0.999999999999999,
        ("favoured", 900, 1000): 1e-300,
        ("even", 10**8, 4 * 10**8): 0.75,
    }
    assert answers(toys, joined(expected)) == [[[ruin] * 3 + ["exact"] for ruin in expected.values()]]


def test_bad_and_null_arguments(toys, answers):
    refusals = {
        "'toy/even', 0.5, 10": "the bankroll must be 1 or more",
        "'toy/even', 10, 10": "the bankroll must be 1 or more, and the goal a balance above it",
        "'toy/even', 10, 'nan'": "the bankroll must be",
        "'nothing', 10, 20": "no bet has the id nothing",
        "'toy/jackpot', 10, 10001": "for this bet the goal is past the limit of 10,000 stakes; use oddsdb ruin",
    }
    queries = [f"select method from ruin_before({arguments})" for arguments in refusals]
    *errors, nulls = answers(toys, *queries, joined([("even", "null", 5), ("even", 5, "null")]))
    for error, words in zip(errors, refusals.values(), strict=True):
        assert f"ruin_before: {words}" in error
    assert nulls == [[None] * 4] * 2


@pytest.mark.slow
def test_it_refuses_to_read_the_bets_of_another_database(toys, tiny, answers):
    (error,) = answers(
        tiny, f"attach '{toys}' as own (read_only); from own.main.ruin_before('toy/even', 1, 3)"
    )
    assert "ruin_before: a macro reads the current database" in error


def test_it_gives_the_rows_of_risk_of_ruin(rows):
    found = rows("""
        with listed as materialized (from risk_of_ruin where is_featured and goal_units = 200)
        select listed.ruin_probability as listed, r.ruin_probability, listed.method = r.method as is_same_method
        from listed, ruin_before(listed.bet_id, listed.bankroll_units, listed.goal_units) as r""")
    assert len(found) > 500
    for row in found:
        assert row["is_same_method"]
        assert row["ruin_probability"] == approx(row["listed"], rel=1e-11)
