from fractions import Fraction as F

import pytest
from pytest import approx

import oddsdb
from support.toys import toy_bet, toy_game
from support.walks import solve_within

DOUBLE = "limbo/0.99/2.00"


def ruin(cli, *arguments):
    (found,) = cli("ruin", *arguments, "--format", "json").json
    return found


def test_a_stake_turns_money_into_units(cli):
    found = ruin(cli, "limbo/1/100", "--bankroll", "25", "--goal", "50", "--stake", "0,25")
    assert (found["bankroll_units"], found["goal_units"], found["method"]) == (100, 200, "exact")
    assert found["ruin_probability"] == approx(0.5807544875, abs=1e-10)


def test_a_run_with_goal_and_rounds(cli):
    found = ruin(cli, "hilo/per_call/0.99/run/7-12", "--bankroll", 3.5, "--goal", 7, "--rounds", 30)
    expected = solve_within({F("0.97"): F(84, 169), F(-1): F(85, 169)}, F(7, 2), 30, 7)
    assert [found["ruin_probability"], found["expected_rounds"]] == approx(
        [float(x) for x in expected], abs=1e-10
    )


@pytest.mark.parametrize("stop", [{"rounds": 1000}, {"goal": 300}, {"goal": 60, "rounds": 200}])
def test_risk_finds_the_smallest_bankroll(stop):
    found = oddsdb.ruin(DOUBLE, risk="5 %", **stop).row(0, named=True)
    one_less = oddsdb.ruin(DOUBLE, bankroll=found["bankroll_units"] - 1, **stop)["ruin_probability"][0]
    assert found["ruin_probability"] <= 0.05 < one_less


def test_without_goal_or_rounds(cli):
    result = cli("ruin", DOUBLE, "--bankroll", 10, "--format", "json")
    assert (result.json[0]["ruin_probability"], result.json[0]["expected_rounds"]) == (1, 1000)
    assert "ruin is certain" in result.err
    with toy_game([toy_bet("edge", {1: F(3, 5), -1: F(2, 5)})]):
        found = ruin(cli, "toy/edge", "--bankroll", 10)
        assert (found["ruin_probability"], found["expected_rounds"]) == (
            approx((2 / 3) ** 10, rel=1e-10),
            None,
        )
        assert ruin(cli, "toy/edge", "--risk", "1%")["bankroll_units"] == 12


RAISED = {2: F(1, 4), 1: F(1, 5), -1: F(3, 10), -3: F(1, 4)}


@pytest.mark.parametrize(
    ("question", "method"),
    [
        ("--bankroll 9 --rounds 3", "exact"),
        ("--bankroll 9 --rounds 3 --goal 12", "exact"),
        ("--bankroll 8 --rounds 3", "approximate"),
        ("--bankroll 9 --goal 12", "approximate"),
        ("--bankroll 9", "approximate"),
        ("--risk 30% --rounds 20", "approximate"),
    ],
)
def test_a_raise_that_may_not_be_covered_is_approximate(cli, question, method):
    with toy_game([toy_bet("raised", RAISED)]):
        result = cli("ruin", "toy/raised", *question.split(), "--format", "json")
    assert result.json[0]["method"] == method
    assert ("every raise" in result.err) == (method == "approximate")


def test_the_expected_balance_forgives_no_debt(cli):
    with toy_game([toy_bet("raised", RAISED)]):
        found = ruin(cli, "toy/raised", "--bankroll", 1, "--rounds", 2)
    second = sum(net * chance for net, chance in RAISED.items())
    ends = sum(chance * (1 + net + (second if net > 0 else 0)) for net, chance in RAISED.items())
    assert found["expected_balance"] == approx(float(ends))


@pytest.mark.parametrize(
    ("question", "certain"),
    [
        ("--bankroll 3000 --goal 9000", None),
        ("--bankroll 5000 --rounds 5000", None),
        ("--bankroll 1 --rounds 400000", None),
        ("--bankroll 5001 --rounds 5000", 0),
        ("--bankroll 5000", 1),
    ],
)
def test_a_chance_is_0_or_1_only_if_it_is(cli, question, certain):
    found = ruin(cli, "roulette/american/red", *question.split())
    assert found["ruin_lower"] == found["ruin_probability"] == found["ruin_upper"]
    assert (0 < found["ruin_probability"] < 1) if certain is None else (found["ruin_probability"] == certain)


def test_a_favourable_bet_is_never_safe_for_certain(cli):
    with toy_game([toy_bet("edge", {1: F(3, 5), -1: F(2, 5)})]):
        assert 0 < ruin(cli, "toy/edge", "--bankroll", 10_000)["ruin_probability"] < 1e-299


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        ("", "--bankroll"),
        ("--bankroll 10 --risk 1%", "either"),
        ("--bankroll 0 --rounds 5", "above 0"),
        ("--bankroll -5 --rounds 5", "above 0"),
        ("--bankroll 5 --stake 10 --rounds 5", "less than one stake"),
        ("--bankroll 5 --stake 0", "stake"),
        ("--bankroll 10 --goal 10", "above the bankroll"),
        ("--bankroll 10 --rounds 0", "rounds"),
        ("--bankroll 10 --rounds 1e9", "10,000,000"),
        ("--bankroll 1e8 --goal 1e9", "limit"),
        ("--risk 1%", "certain"),
        ("--risk 5 --rounds 10", "between 0 and 1"),
        ("--risk 1% --goal 20", "No bankroll"),
    ],
)
def test_refusals(cli, arguments, word):
    assert cli("ruin", DOUBLE, *arguments.split()).refused(word)
