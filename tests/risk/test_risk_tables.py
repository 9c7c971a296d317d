from fractions import Fraction as F
from math import log

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import oddsdb


@pytest.mark.parametrize(
    ("bet_id", "goal", "ruin"),
    [
        ("hilo/per_call/0.99/2/higher_or_same", 20, 0.9985644739),
        ("limbo/0.99/1.50", 20, 0.6050117409),
        ("limbo/0.99/1.98", 200, 0.8862472198),
        ("limbo/0.99/10.00", 200, 0.5627391305),
        ("limbo/0.99/100.00", 200, 0.5866326270),
    ],
)
def test_the_view_prefers_the_solver(row, bet_id, goal, ruin):
    found = row(f"from risk_of_ruin where bet_id = '{bet_id}' and goal_units = {goal}")
    assert (found["method"], found["ruin_probability"]) == ("exact", approx(ruin, abs=1e-10))
    assert found["ruin_lower"] == found["ruin_upper"]


def test_no_featured_bet_is_left_bounded(value):
    assert value("select count(*) from risk_of_ruin where is_featured and method = 'bounded'") == 0
    assert value("select count(*) from session_risk where method = 'bounded'") == 0


def test_a_raise_that_may_not_be_covered_is_approximate(rows):
    methods = "select distinct bet_id, method from {} where bet_id like 'craps/pass%' and {} order by all"
    for relation in ("risk_of_ruin", "featured_ruin", "session_risk"):
        found = dict(row.values() for row in rows(methods.format(relation, "bankroll_units = 100")))
        assert found.pop("craps/pass") == "exact"
        assert set(found.values()) == {"approximate"}


def test_the_textbook_is_far_off_on_a_long_shot(row):
    found = row("from risk_of_ruin where bet_id = 'limbo/0.99/1000.00' and goal_units = 200")
    assert (found["ruin_probability"], found["ruin_normal_approx"]) == approx((0.905698, 0.5005), abs=5e-5)


@pytest.mark.parametrize(
    ("target", "bankroll", "rounds", "ruin"),
    [
        ("2.00", 10, 100, 0.3524173259),
        ("100.00", 100, 100, 0.3697481853),
        ("100.00", 100, 1000, 0.7609145349),
    ],
)
def test_sessions_by_table_macro_and_command(row, target, bankroll, rounds, ruin):
    bet_id = f"limbo/0.99/{target}"
    stored = row(
        f"from session_risk where bet_id = '{bet_id}' and bankroll_units = {bankroll} and rounds = {rounds}"
    )
    asked = oddsdb.ruin(bet_id, bankroll=bankroll, rounds=rounds).row(0, named=True)
    for found in (stored, asked, row(f"from ruin_within('{bet_id}', {bankroll}, {rounds})")):
        assert found["ruin_probability"] == approx(ruin, abs=1e-10)
        assert found["expected_rounds"] == approx(stored["expected_rounds"], rel=1e-10)


def test_the_macro_takes_columns_and_huge_prizes(rows, value):
    found = rows("""
        select b.bet_id, r.ruin_probability from bets as b, ruin_within(b.bet_id, 10, 100) as r
        where b.bet_id in ('limbo/0.99/2.00', 'hilo/once/0.99/ladder/1x100') order by b.bet_id""")
    assert [bet["ruin_probability"] for bet in found] == approx([1, 0.3524173259])
    assert value("select ruin_probability from ruin_within('limbo/0.99/2.00', null, 5)") is None


def test_session_results(row):
    double, hundred = (
        row(f"from session_results where bet_id = 'limbo/0.99/{t}.00' and rounds = 100") for t in (2, 100)
    )
    assert (double["ahead_probability"], hundred["ahead_probability"]) == approx(
        (0.4206741534, 0.2605409740), abs=1e-10
    )
    assert (double["expected_loss_units"], double["band_upper_units"]) == approx((1, 3 * 99.99**0.5 - 1))
    assert (hundred["net_p05_units"], hundred["net_p50_units"]) == (-100, 0)
    # 0.01 n > 2 sqrt(0.9999 n) from n = 39,996 + 1
    assert double["rounds_to_two_sigma_loss"] == 39_997


def test_martingales(row, rows):
    ten = row(
        "from martingale_risk where bet_id = 'limbo/0.99/2.00' and bankroll_units = 10000 and table_limit_units = 1000"
    )
    assert (ten["losses_to_bust"], ten["next_stake_units"], ten["bust_probability"]) == (
        10,
        1024,
        approx(0.001079, abs=5e-7),
    )
    for series in rows("from martingale_risk where game = 'limbo'"):
        target = F(series["bet_id"].split("/")[2])
        p, reached, stake, lost, result, wagered = F("0.99") / target, F(1), 1, 0, 0, 0
        while stake <= min(series["table_limit_units"], series["bankroll_units"] - lost):
            result, wagered = result + reached * p * (stake * (target - 1) - lost), wagered + reached * stake
            reached, lost, stake = reached * (1 - p), lost + stake, 2 * stake
        figures = [
            series[name] for name in ("bust_probability", "expected_loss_units", "expected_wagered_units")
        ]
        assert figures == approx([float(reached), float(reached * lost - result), float(wagered)], rel=1e-10)
        assert series["house_edge"] == float((reached * lost - result) / wagered)


def test_house_reserves(row):
    double, hundred = (
        row(f"from house_reserves where bet_id = 'limbo/0.99/{t}.00' and accepted_risk = 0.01")
        for t in (2, 100)
    )
    assert double["reserve_units"] == approx(log(100) / log(505 / 495), rel=1e-11)
    assert (round(double["reserve_units"], 2), round(hundred["reserve_units"])) == (230.25, 22_720)
    assert (double["kelly_stake_share"], hundred["kelly_stake_share"]) == approx((0.01, 0.01 / 99), rel=1e-11)


@given(
    st.sampled_from([0, 0.01, 0.3, 0.5, 0.505, 0.75, 0.9, 0.99, 1]), st.integers(1, 14), st.integers(0, 1500)
)
def test_streaks_match_a_chain_over_the_current_run(value, p, length, rounds):
    runs, streak = [1.0] + [0.0] * (length - 1), 0
    for _ in range(rounds):
        runs, streak = [sum(runs) * (1 - p)] + [mass * p for mass in runs[:-1]], streak + runs[-1] * p
    assert value(f"select streak_probability({p}, {length}, {rounds})") == approx(streak, rel=1e-10, abs=0)


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("streak_probability(0.505, 10, 1000)", 0.4129769291),
        ("gamblers_ruin(0.495, 100, 200)", 0.8808040778),
        ("gamblers_ruin(0.5, 30, 100)", 0.7),
        ("gamblers_ruin(0.5 + 1e-15, 30, 100)", 0.7),
        ("gamblers_ruin(0.4, 1e9, 1e9 + 1)", 1 / 3),
        ("gamblers_ruin(0.6, 100, 1e12)", (2 / 3) ** 100),
        ("gamblers_ruin(0, 5, 6) + gamblers_ruin(1, 5, 6)", 1),
        ("kelly_fraction(0.25, 4)", 0.0625),
        ("kelly_fraction(0.495, 1)", 0),
        ("kelly_growth(0.25, 4, 0.1)", 0.25 * log(1.4) + 0.75 * log(0.9)),
        ("odds_against_to_probability(3, in_favour := 2)", 0.4),
        ("probability_to_american_odds(0.2)", 400),
        ("american_odds_to_probability(400)", 0.2),
        ("american_odds_to_probability(-400)", 0.8),
    ],
)
def test_scalar_macros(value, call, expected):
    assert value(f"select {call}") == approx(expected, rel=2e-10, abs=0)


@pytest.mark.parametrize(
    "call",
    [
        "select gamblers_ruin(0.5, 0, 10)",
        "select gamblers_ruin(0.5, 10, 10)",
        "select streak_probability(0.5, 0, 10)",
        "select kelly_fraction(0.5, 0)",
        "select kelly_growth(0.5, 1, 2)",
        "select probability_to_odds_against(1.5)",
        "select probability_to_american_odds(-1)",
        "select decimal_odds_to_probability(0.5)",
        "select american_odds_to_probability(50)",
        "from ruin_within('limbo/0.99/2.00', -1, 10)",
        "from ruin_within('limbo/0.99/2.00', 10, 0)",
        "from ruin_within('nothing', 10, 10)",
        "from session_odds('limbo/0.99/2.00', 9.99, 10, stake := 10)",
        "from session_odds('limbo/0.99/2.00', 10, 10, goal := 10)",
        "from session_balances('limbo/0.99/2.00', 10, 2.5)",
        "from ruin_within('hilo/once/0.99/strategy/random/5', 100, 1000)",
    ],
)
def test_impossible_arguments_raise(value, call):
    with pytest.raises(duckdb.InvalidInputException, match=call.split()[1].partition("(")[0]):
        value(call)


def test_no_finite_answer_is_null(value):
    assert (
        value(
            "select [probability_to_odds_against(0), probability_to_american_odds(1), kelly_growth(0.5, 1, 1)]"
        )
        == [None] * 3
    )
