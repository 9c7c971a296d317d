"""A session in SQL and on the command line, against plain fractions and against each other."""

import random
from fractions import Fraction as F
from itertools import product
from pathlib import Path

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import oddsdb
from oddsdb.core.terms import House, Terms
from oddsdb.risk.sessions import Session
from oddsdb.risk.walks.to_goal import ruin_before_goal
from support.toys import distributions, seeded_distributions, toy_bet, toy_database
from support.walks import final_balances, session_figures, solve_within, steps_of

SEEDED = seeded_distributions(40)
FINE = {F(10**17 + 1, 10**17 + 3): F(1, 2), -1: F(1, 2)}


def close_to(figures):
    return {
        name: approx(x, rel=1e-9, abs=2e-10) if isinstance(x, float) else x for name, x in figures.items()
    }


def some_of(row, names):
    return {name: row[name] for name in names}


@pytest.mark.parametrize(
    ("bet_id", "bankroll", "stake", "rounds", "goal", "chances"),
    [
        ("roulette/american/red", 10, 10, 60, None, {1: F(18, 38), -1: F(20, 38)}),
        ("roulette/american/red", 10, 10, 60, 15, {1: F(18, 38), -1: F(20, 38)}),
        ("roulette/american/red", None, 10, 60, None, {1: F(18, 38), -1: F(20, 38)}),
        ("roulette/american/red", None, 10, 60, 5, {1: F(18, 38), -1: F(20, 38)}),
        # Two calls of one in 13, with the edge taken once.
        pytest.param(
            *("hilo/per_call/0.99/ladder/1x2", 100, 5, 300, None),
            {F("0.99") * 169 - 1: F(1, 169), -1: F(168, 169)},
            marks=pytest.mark.slow,
        ),
    ],
)
def test_the_macro_and_the_command_match_fractions(row, full, bet_id, bankroll, stake, rounds, goal, chances):
    expected = session_figures(chances, bankroll, rounds, goal, stake)
    money = {"bankroll": bankroll and bankroll * stake, "goal": goal and goal * stake}
    call = f"'{bet_id}', {money['bankroll']}, {rounds}, stake := {stake}, goal := {money['goal']}"
    in_sql = row(f"from session_odds({call})".replace("None", "null"))
    assert list(in_sql) == [*expected, "method"]
    for found in (
        in_sql,
        oddsdb.session(bet_id, rounds=rounds, stake=stake, db=full, **money).row(0, named=True),
    ):
        assert some_of(found, expected) == close_to(expected)
        assert found["method"] == "exact"


@pytest.fixture(scope="module")
def toys(tmp_path_factory):
    bets = [toy_bet(n, chances, is_featured=False) for n, chances in enumerate(SEEDED)]
    return toy_database(tmp_path_factory, [*bets, toy_bet("fine", FINE, is_featured=False)])


def seeded_questions():
    """In stakes, with terms. Many land exactly on ruin or on the goal."""
    draw = random.Random(31)
    for n in [*range(len(SEEDED))] * 3:
        bankroll = draw.choice([None, F(1), F(5, 2), F(4), F(31, 10)])
        goal = draw.choice([None, (bankroll or 0) + draw.choice([F(1, 10), F(1), F(7, 2), F(6)])])
        house = House(
            decimals=draw.choice([None, None, 2]),
            max_multiplier=draw.choice([None, None, F(7, 2), F(21, 10)]),
        )
        yield (
            n,
            bankroll,
            draw.randint(1, 9),
            goal,
            Terms(draw.choice([F(1), F("0.1"), F("0.35"), F(30)]), house),
        )


def test_seeded_sessions_under_terms_in_one_lateral_join(toys, answers):
    questions = list(seeded_questions())
    values = ", ".join(
        f"({case}, 'toy/{n}', {bankroll and float(bankroll * terms.stake)}, {rounds}, {float(terms.stake)}, "
        f"{goal and float(goal * terms.stake)}, {terms.house.decimals}, "
        f"{terms.house.max_multiplier and float(terms.house.max_multiplier)})"
        for case, (n, bankroll, rounds, goal, terms) in enumerate(questions)
    ).replace("None", "null")
    cases = f"(values {values}) as cases(n, bet_id, bankroll, rounds, stake, goal, decimals, cap)"
    arguments = (
        "bet_id, bankroll, rounds, stake := stake, goal := goal, decimals := decimals, max_multiplier := cap"
    )
    odds, balances = answers(
        toys,
        f"select odds.* from {cases}, session_odds({arguments}) as odds order by n",
        f"""select list([balance, probability] order by balance) from {cases}, session_balances({arguments})
        group by n order by n""",
    )
    for (n, bankroll, rounds, goal, terms), (*figures, method), (listed,) in zip(
        questions, odds, balances, strict=True
    ):
        paid = {}
        for net, p in SEEDED[n].items():
            paid[terms.net_units(net)] = paid.get(terms.net_units(net), 0) + p
        expected = session_figures(paid, bankroll, rounds, goal, terms.stake)
        assert dict(zip(expected, figures, strict=True)) == close_to(expected), (
            n,
            bankroll,
            rounds,
            goal,
            terms,
        )
        assert [x in (0, 1) for x in figures[:3]] == [x in (0, 1) for x in list(expected.values())[:3]]
        may_lack_a_raise = bankroll and min(paid) < -1 and bankroll + rounds * min(paid) < 0
        assert method == ("approximate" if may_lack_a_raise else "exact")
        ends = final_balances(paid, bankroll, rounds, goal)[0].items()
        assert listed == [approx([balance * terms.stake, p], abs=1e-10) for balance, p in ends if p > 1e-15]


def test_ruin_within_matches_fractions(toys):
    cases = list(product([1, 2.5, 4], range(1, 13)))
    values = ", ".join(
        f"({n}, 'toy/{n}', {bankroll}, {rounds})" for n, (bankroll, rounds) in enumerate(cases)
    )
    sql = f"""
        select ruin_probability, expected_rounds
        from (values {values}) as cases(n, bet_id, bankroll, rounds), ruin_within(bet_id, bankroll, rounds)
        order by n"""
    expected = [tuple(map(float, solve_within(SEEDED[n], *case))) for n, case in enumerate(cases)]
    assert oddsdb.query(sql, toys).rows() == [approx(each, abs=1e-10) for each in expected]


def test_payouts_too_fine_for_the_macro_are_labelled(toys):
    assert oddsdb.query("select method from session_odds('toy/fine', 3, 20)", toys).item() == "approximate"


@given(
    distributions(),
    st.sampled_from([None, F(1), F(5, 2), F(6), F(1000)]),
    st.integers(1, 12),
    st.sampled_from([None, F(1, 10), F(1), F(7, 2), F(900)]),
)
def test_the_solver_matches_fractions(chances, bankroll, rounds, to_goal):
    ending = Session(steps_of(chances), rounds, bankroll, to_goal).ending()
    expected = session_figures(chances, bankroll, rounds, to_goal and (bankroll or 0) + to_goal)
    ruin, goal, ahead, played, _, *percentiles = expected.values()
    assert (ending.ruin, ending.goal, ending.ahead) == approx((ruin, goal or 0, ahead), abs=1e-10)
    assert [x in (0, 1) for x in (ending.ruin, ending.ahead)] == [x in (0, 1) for x in (ruin, ahead)]
    assert ending.expected_rounds == approx(played)
    assert [ending.percentiles[level] for level in (0.05, 0.5, 0.95)] == approx(percentiles)


@pytest.mark.parametrize(
    ("bet_id", "bankroll", "rounds", "goal"),
    [
        ("video_poker/jacks_or_better/9_6", 50, 80, None),
        ("video_poker/jacks_or_better/9_6", 50, 150, 120),
        ("baccarat/8d/banker", 10.5, 150, None),
        ("limbo/0.99/1.07", 5, 400, 7),
        pytest.param("limbo/0.99/1000.00", 2000, 5000, None, marks=pytest.mark.slow),
        ("hilo/once/0.99/ladder/1x100", 10, 20, None),
    ],
)
def test_long_sessions_in_sql_match_the_command(row, full, bet_id, bankroll, rounds, goal):
    in_sql = row(f"from session_odds('{bet_id}', {bankroll}, {rounds}, goal := {goal or 'null'})")
    solved = oddsdb.session(bet_id, bankroll=bankroll, rounds=rounds, goal=goal, db=full).row(0, named=True)
    assert in_sql == close_to(some_of(solved, in_sql))


def test_a_session_too_long_to_play_round_by_round_has_the_ruin_of_the_other_solver():
    asked = {"bet_id": "baccarat/8d/banker", "bankroll": 300, "rounds": 30_000}
    names = ("ruin_probability", "expected_rounds", "method")
    expected = some_of(oddsdb.ruin(**asked).row(0, named=True), names)
    assert some_of(oddsdb.session(**asked).row(0, named=True), names) == close_to(expected)


@pytest.mark.parametrize(
    ("bankroll", "loss_chance"), [(100, F(1, 50)), (2, F(1, 500))], ids=["falls", "rises"]
)
def test_rounds_that_play_never_reaches_cost_no_exactness(bankroll, loss_chance):
    """Ten million rounds on 10,000 balances are past the limit on work, but play ends long before."""
    steps = steps_of({F(1, 100): F(99, 100) - loss_chance, F(2, 100): F(1, 100), -1: loss_chance})
    endless = ruin_before_goal(steps, F(bankroll), F(101))
    ending = Session(steps, 10**7, F(bankroll), F(101 - bankroll)).ending()
    assert ending.is_exact
    assert (ending.ruin, ending.goal) == approx((endless.lower, 1 - endless.lower), abs=1e-9)
    assert ending.expected_rounds == approx(endless.expected_rounds, rel=1e-9)


def test_the_table_gives_no_digits_to_a_chance_that_has_none(cli):
    """Ruin takes 40 losses in a row, which has a chance of 2.7e-12."""
    assert "<0.00000001%" in cli("session", "roulette/european/red", "--bankroll", 40, "--rounds", 40).out


def test_payouts_too_fine_for_the_command_are_labelled_and_close(cli):
    Path("fine.csv").write_text("weight,multiplier\n3,2.0000001\n1,3.0000003\n6,0\n")
    result = cli("session", "fine.csv", "--bankroll", 5.5, "--rounds", 12, "--goal", 9, "--format", "json")
    expected = session_figures(
        {F("1.0000001"): F(3, 10), F("2.0000003"): F(1, 10), -1: F(6, 10)}, F(11, 2), 12, 9
    )
    assert result.json[0]["ruin_probability"] == approx(expected["ruin_probability"], abs=1e-6)
    assert (result.json[0]["method"], "coarser grid" in result.err) == ("approximate", True)


@pytest.mark.parametrize("call", ["'craps/pass', 10, 10001", "'hilo/once/0.99/strategy/random/5', 100, 1000"])
def test_the_macro_names_the_command_past_its_limit(value, call):
    with pytest.raises(duckdb.InvalidInputException, match=r"session_odds: .* limit.*oddsdb session"):
        value(f"select method from session_odds({call})")


def test_a_null_id_or_number_of_rounds_gives_nulls(row, rows):
    assert set(row("from session_odds(null, 10, 5)").values()) == {None}
    assert rows("from session_balances('craps/pass', 10, null)") == []


def test_hours_stand_for_rounds_and_add_the_cost(cli):
    ask = ("session", "roulette/american/red", "--bankroll", 100, "--stake", 10, "--format", "json")
    by_hours = cli(*ask, "--hours", 1.5, "--rounds-per-hour", 41)
    assert by_hours.json == [cli(*ask, "--rounds", 61).json[0] | {"cost_per_hour": approx(410 * 2 / 38)}]
    assert "61 whole rounds" in by_hours.err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--bankroll 10", "either --rounds"),
        ("--rounds 5 --hours 1 --rounds-per-hour 5", "either --rounds"),
        ("--hours 1", "Add --rounds-per-hour"),
        ("--hours 0.01 --rounds-per-hour 5", "between 1 and"),
        ("--rounds 5 --bankroll 5 --stake 10", "less than one stake"),
        ("--rounds 5 --bankroll 100 --goal 50", "a balance, not a profit"),
        ("--rounds 5 --report page.csv", ".html"),
    ],
)
def test_refusals(cli, arguments, words):
    cli("session", "craps/pass", *arguments.split()).refused(words)


def test_unlimited_money_is_said(cli):
    assert "the money is unlimited" in cli("session", "craps/pass", "--rounds", 5).err
