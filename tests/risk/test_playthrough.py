"""Each way of solving a playthrough against a plain walk in fractions, and the leap against the other two."""

from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oddsdb.risk.walks import round_by_round
from oddsdb.risk.walks.many_rounds import ManyRounds
from oddsdb.risk.walks.playthrough import Playthrough
from oddsdb.risk.walks.steps import Steps, TooLargeError
from support.toys import distributions


def bet(weights):
    return Steps.merged((Fraction(net), Fraction(weight)) for net, weight in weights.items())


BETS = {
    "even money": bet({-1: 19, 1: 18}),
    "fine payout": bet({-1: 1, "0.0725": 12}),
    "push": bet({-1: 46, 0: 10, "0.95": 44}),
    "doubles": bet({-2: 4, -1: 44, "-0.5": 4, 0: 8, 1: 30, "1.5": 5, 2: 5}),
    "always raised": bet({"-2.5": 51, "2.5": 49}),
    "jackpot": bet({-1: 7000, "-0.5": 1000, 1: 1500, 7: 499, 300: 1}),
    "far jackpot": bet({-1: 700_000, 1: 200_000, 4: 99_999, "50000.01": 1}),
    "odd results only": bet({-1: 70, 1: 16, 3: 14}),
    "player's edge": bet({-1: 5, 0: 1, 2: 4}),
    "never loses": bet({0: 1, "0.5": 1}),
    "always loses": bet({-1: 1}),
    "never loses all": bet({"-0.8": 3, "-0.2": 1}),
}


def plain_walk(steps, bankroll, rounds, cap):
    """The chance of clearing, the expected cash-out and the expected rounds."""
    balances, played, debts = {bankroll: Fraction(1)}, 0, 0
    for _ in range(rounds):
        after = Counter()
        for balance, mass in balances.items():
            if balance >= 1:
                played += mass
                for net, chance in steps.pairs():
                    after[balance + net] += mass * chance
        balances = after
        debts -= sum(balance * mass for balance, mass in balances.items() if balance < 0)
    kept = {balance: mass for balance, mass in balances.items() if balance > 0}
    won = sum(balance * mass for balance, mass in kept.items())
    paid = sum(min(balance, cap or balance) * mass for balance, mass in kept.items())
    return sum(kept.values()), paid * (1 - debts / won) if won > debts else 0, played


def figures(cashout):
    return cashout.clear, cashout.expected, cashout.expected_rounds


def without(monkeypatch, *ways):
    for way in ways:
        monkeypatch.setattr(*way, lambda *_: float("inf"))


COUNTING, STEPPING, AT_ONCE = (
    (round_by_round, "counting_work"),
    (round_by_round, "stepping_work"),
    (ManyRounds, "work"),
)


@pytest.mark.parametrize("name", BETS)
@pytest.mark.parametrize(
    ("bankroll", "rounds", "cap"),
    [(1, 1, None), (3, 0, 2), ("2.5", 12, None), (3, 11, "4.25"), (2, 6, "0.5"), (30, 5, 29), (40, 5, None)],
)
def test_it_is_the_plain_walk(name, bankroll, rounds, cap):
    case = BETS[name], Fraction(bankroll), rounds, cap and Fraction(cap)
    assert figures(Playthrough(*case).plan().solve()) == pytest.approx(plain_walk(*case), abs=1e-11)


@given(distributions(), st.integers(4, 24), st.integers(1, 10), st.sampled_from([None, 2, 7]))
def test_no_bet_with_an_edge_pays_out_more_than_the_balance(chances, quarters, rounds, cap):
    case = bet(chances), Fraction(quarters, 4), rounds, cap and Fraction(cap)
    found = Playthrough(*case).plan().solve()
    assert figures(found) == pytest.approx(plain_walk(*case), abs=1e-10)
    if case[0].mean < 0:
        assert found.expected < quarters / 4


@pytest.mark.parametrize("name", ["even money", "doubles", "odd results only"])
def test_a_short_leap_is_the_plain_walk(monkeypatch, name):
    without(monkeypatch, COUNTING, STEPPING)
    case = BETS[name], Fraction(5, 2), 12, Fraction(6)
    assert figures(Playthrough(*case).plan().solve()) == pytest.approx(plain_walk(*case), abs=1e-11)


@pytest.mark.parametrize(
    ("name", "rounds", "cap"),
    [
        ("even money", 3001, None),
        ("doubles", 2000, 90),
        ("jackpot", 1000, None),
        ("far jackpot", 1000, 100),
        ("odd results only", 2000, 100),
        ("player's edge", 2000, 1200),
        pytest.param("jackpot", 10_000, None, marks=pytest.mark.slow),
        pytest.param("doubles", 40_000, 200, marks=pytest.mark.slow),
        pytest.param("even money", 200_000, None, marks=pytest.mark.slow),
    ],
)
def test_a_leap_is_the_walk_round_by_round(monkeypatch, name, rounds, cap):
    walk = Playthrough(BETS[name], Fraction(rounds, 35), rounds, cap and Fraction(cap))
    with monkeypatch.context() as patch:
        without(patch, AT_ONCE)
        walked = walk.plan(1e11).solve()
    without(monkeypatch, COUNTING, STEPPING)
    leapt = walk.plan(1e11).solve()
    assert leapt.clear == pytest.approx(walked.clear, abs=walked.noise)
    assert leapt.expected == pytest.approx(walked.expected, abs=walked.noise * walked.scale)
    assert leapt.expected_rounds == pytest.approx(walked.expected_rounds, abs=walked.noise * rounds)


def test_a_coarser_grid_says_so_and_stays_close():
    walk = Playthrough(bet({-1: 600, "0.37": 250, "2.913": 140, "6.001": 10}), Fraction(40), 300)
    exact, coarse = walk.plan(), walk.plan(1e7)
    assert exact.grid is None
    assert coarse.grid > 1
    assert figures(coarse.solve()) == pytest.approx(figures(exact.solve()), rel=5e-3)


def test_a_balance_that_is_surely_lost_needs_no_walk():
    walk = Playthrough(bet({-1: 6, 1: 4}), Fraction(50), 4000)
    assert walk.plan(0).work == 0
    assert figures(walk.plan(0).solve())[:2] == pytest.approx(figures(walk.plan().solve())[:2], abs=1e-10)


@pytest.mark.slow
def test_too_much_work_is_refused():
    with pytest.raises(TooLargeError):
        Playthrough(BETS["far jackpot"], Fraction(300_000), 10_000_000).plan()
