"""Each method against a plain solution in fractions on small cases, and against simulation on large ones."""

from fractions import Fraction as F
from math import comb, sqrt

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import binom

from oddsdb.risk.walks import kernels, spectral, within
from oddsdb.risk.walks.lattice import Lattice
from oddsdb.risk.walks.lifetime import lifetime_ruin
from oddsdb.risk.walks.steps import TooLargeError
from oddsdb.risk.walks.to_goal import ruin_before_goal
from support.toys import distributions
from support.walks import solve_to_goal, solve_within, steps_of

bankrolls = st.fractions(1, 6, max_denominator=3)
distances = st.fractions(F(1, 2), 6, max_denominator=2)


def assert_exact(found, expected):
    assert found.method == "exact"
    assert found.lower == approx(float(expected[0]), abs=1e-10)
    assert found.expected_rounds == (None if expected[1] is None else approx(float(expected[1]), rel=1e-9))


@settings(max_examples=100)
@given(distributions(), bankrolls, distances)
def test_ruin_before_a_goal(chances, bankroll, distance):
    goal = bankroll + distance
    assert_exact(ruin_before_goal(steps_of(chances), bankroll, goal), solve_to_goal(chances, bankroll, goal))


@given(distributions(), bankrolls, distances)
def test_every_method_that_applies_gives_the_same(chances, bankroll, distance):
    assume(min(chances) < 0)
    moves = steps_of(chances).moves
    lattice = Lattice.of(moves, bankroll, bankroll + distance)
    expected = approx(
        [float(x) for x in solve_to_goal(dict(moves.pairs()), bankroll, bankroll + distance)],
        rel=1e-9,
        abs=1e-10,
    )
    assert list(kernels.eliminate(lattice.band(), lattice.down, *lattice.exits(), lattice.start)) == expected
    assert list(spectral.solve(lattice)[:2]) == expected
    if lattice.is_win_or_lose:
        (loss, win), (q, p) = lattice.jumps, lattice.chances
        assert list(kernels.by_wins(win, -loss, p, q, lattice.size, lattice.start, 10**7)[:2]) == expected


@settings(max_examples=100)
@given(distributions(), bankrolls, st.none() | distances, st.integers(1, 14))
def test_ruin_within_rounds(chances, bankroll, distance, rounds):
    goal = distance and bankroll + distance
    ((found,),) = within.ruin_within(steps_of(chances), [bankroll], [rounds], goal)
    assert_exact(found, solve_within(chances, bankroll, rounds, goal))


@pytest.mark.parametrize("method", ["_look_back", "_transform"])
@settings(max_examples=20)
@given(chances=distributions())
def test_several_bankrolls_and_horizons_by_each_method(method, chances):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(within._Passage, "cheapest", lambda self: (0, getattr(self, method)))
        found = within.ruin_within(steps_of(chances), [F(1), F(4), F(90)], [3, 10])
    for rounds, by_bankroll in zip([3, 10], found, strict=True):
        for bankroll, ruin in zip([1, 4, 90], by_bankroll, strict=True):
            assert_exact(ruin, solve_within(chances, bankroll, rounds))


def simulate(steps, bankroll, goal, rounds, walks=20_000):
    random = np.random.default_rng(11)
    nets, chances = np.array([int(net * 10**9) for net in steps.nets]), np.array(steps.chances, dtype=float)
    balances, ruined = np.full(walks, bankroll * 10**9), 0
    for _ in range(rounds):
        balances = balances + random.choice(nets, len(balances), p=chances)
        ruined += np.count_nonzero(balances < 10**9)
        balances = balances[(balances >= 10**9) & (balances < goal * 10**9)]
        if not len(balances):
            break
    return ruined / walks


@pytest.mark.parametrize(
    "chances",
    [
        {"0.8385": F(7, 13), -1: F(6, 13)},
        pytest.param({"3.142": "0.15", "0.235": "0.25", -1: "0.55"}, marks=pytest.mark.slow),
        {"99.37": "0.002", "11.25": "0.02", "1.31": "0.2", "-0.5": "0.1", 0: "0.03", -1: "0.648"},
        {-4: "0.05", -2: "0.1", -1: "0.3", "1.5": "0.2", 1: "0.3", 4: "0.05"},
    ],
)
def test_large_walks_agree_with_simulation(chances):
    steps = steps_of(chances)
    for found, simulated in [
        (ruin_before_goal(steps, F(20), F(40)), simulate(steps, 20, 40, 10**6)),
        (within.ruin_within(steps, [F(20)], [300])[0][0], simulate(steps, 20, 10**6, 300)),
    ]:
        assert found.method == "exact"
        assert abs(found.lower - simulated) < 4 * sqrt(found.lower * (1 - found.lower) / 20_000)


def test_payouts_too_fine_for_any_lattice_get_close_bounds(monkeypatch):
    chances = {F("7.123456789"): F(1, 20), F("1.987654321"): F(1, 5), F(-1): F(3, 4)}
    monkeypatch.setattr("oddsdb.risk.walks.to_goal.MAX_POSITIONS", 20_000)
    found = ruin_before_goal(steps_of(chances), F(4), F(10))
    # After 100 rounds, fewer than one walk in 1e12 is still going.
    assert found.lower - 1e-9 <= solve_within(chances, 4, 100, 10)[0] <= found.upper + 1e-9
    assert found.upper - found.lower < 1e-4
    ((found,),) = within.ruin_within(steps_of(chances), [F(5)], [30], limit=1e6)
    assert found.lower - 1e-9 <= solve_within(chances, 5, 30)[0] <= found.upper + 1e-9


def test_tiny_chances_keep_their_digits():
    favourable = steps_of({1: F(3, 4), -1: F(1, 4)})
    assert lifetime_ruin(favourable, F(100)).lower == approx(3.0**-100, rel=1e-10, abs=0)
    assert within.ruin_within(favourable, [F(100)], [102])[0][0].lower == approx(
        4.0**-100 * (1 + 100 * 3 / 16), rel=1e-10, abs=0
    )


def test_lifetimes():
    assert lifetime_ruin(steps_of({1: "0.495", -1: "0.505"}), F(10)).expected_rounds == approx(1000)
    fair = lifetime_ruin(steps_of({1: "0.5", -1: "0.5"}), F(10))
    assert (fair.lower, fair.expected_rounds) == (1, None)
    chances = {F(-2): F(1, 2), F(1): F(1, 2)}
    assert_exact(lifetime_ruin(steps_of(chances), F(3)), solve_to_goal(chances, 3, 90))


def test_a_long_session_matches_the_reflection_principle():
    rounds, bankroll = 20_000, 100
    ((found,),) = within.ruin_within(steps_of({1: "0.5", -1: "0.5"}), [F(bankroll)], [rounds])
    edge = (rounds - bankroll) // 2
    assert found.lower == approx(2 * binom.cdf(edge, rounds, 0.5) - comb(rounds, edge) / 2**rounds, abs=1e-11)


def test_work_past_the_limit_is_refused():
    steps = steps_of({"0.8385": F(7, 13), -1: F(6, 13)})
    with pytest.raises(TooLargeError, match="goal"):
        ruin_before_goal(steps, F(10**8), F(10**9))
    with pytest.raises(TooLargeError, match="rounds"):
        within.ruin_within(steps, [F(10**5)], [10**7])
