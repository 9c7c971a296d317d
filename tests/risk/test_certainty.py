"""A chance is 0 or 1 only if it is, in every published relation and macro."""

from fractions import Fraction as F

import pytest

import oddsdb
from oddsdb.risk.totals import session_result
from oddsdb.risk.walks.steps import Ruin
from support.toys import toy_bet, toy_game
from support.walks import steps_of

HAS_NO_PUSH = "bet_id not in (select bet_id from bet_outcomes where net_units = 0)"
NEVER_LOSES_ALL = "bet_id not in (select bet_id from bet_outcomes where net_units <= -1)"
LASTS = """bankroll_units + rounds * (select min(net_units) from bet_outcomes as o
    where o.is_featured and o.bet_id = session_risk.bet_id) >= 1"""
# The rows in which a column may hold 0 or 1, for a reason that no rounding enters. In other columns, none may.
CERTAIN = {
    "push_probability": HAS_NO_PUSH,
    "hit_probability": NEVER_LOSES_ALL,
    "bet_outcomes.probability": "probability_fraction in ('0', '1')",
    "bingo_calls.probability": "probability_fraction = '0'",
    "bingo_calls.cumulative_probability": "cumulative_probability_fraction in ('0', '1')",
    "keno_catches.at_least_probability": "catches = 0",
    **{f"session_risk.ruin_{end}": LASTS for end in ("probability", "lower", "upper")},
    "risk_of_ruin.ruin_upper": "ruin_lower < ruin_upper",
}
# These count deals, rolls or hundredths, far too few for a count to round to none or all.
COUNTED = (
    "blackjack_dealer_totals",
    "dice_totals",
    "limbo_outcome_bands",
    "mississippi_stud_strategy",
    "poker_flop_odds",
    "poker_hand_frequencies",
    "poker_river_odds",
    "poker_turn_odds",
    "short_deck_hand_frequencies",
)


@pytest.mark.slow
def test_no_published_chance_is_falsely_certain(rows, row):
    relations = rows(f"""
        select table_name, list(column_name) as chances from duckdb_columns()
        where schema_name = 'main' and data_type = 'DOUBLE' and table_name not in {COUNTED}
            and regexp_matches(column_name, 'probability$|^ruin_')
        group by all""")
    assert len(relations) > 40
    faults = []
    for name, chances in (each.values() for each in relations):
        extremes = ", ".join(f"min({chance}) <= 0 or max({chance}) >= 1 as {chance}" for chance in chances)
        for chance, reaches in row(f"select {extremes} from {name}").items():
            certain = CERTAIN.get(f"{name}.{chance}", CERTAIN.get(chance, "false"))
            if reaches and rows(
                f"from {name} where ({chance} <= 0 or {chance} >= 1) and not ({certain}) limit 1"
            ):
                faults.append(f"{name}.{chance}")
    assert faults == []


@pytest.mark.parametrize(
    "call",
    [
        "at_least_once(0.5, 1000)",
        "bingo_separate_games_chance(1000, 2)",
        "gamblers_ruin(0.4, 1000, 2000)",
        "gamblers_ruin(0.6, 10000, 20000)",
        "streak_probability(0.5, 2, 1000)",
        "streak_probability(0.5, 2000, 3000)",
        "poker_risk_of_ruin(30, 60, 1e6)",
        "poker_behind_probability(-5, 60, 1e7)",
        "poker_behind_probability(5, 60, 1e9)",
        "at_least_probability from keno_odds(1000, 500, 100) where catches = 1",
    ],
)
def test_a_macro_keeps_a_doubt(value, call):
    assert 0 < value(f"select {call}") < 1


@pytest.mark.parametrize(
    ("call", "chance"),
    [
        ("at_least_once(0, 5)", 0),
        ("at_least_once(0.5, 0)", 0),
        ("at_least_once(1, 5)", 1),
        ("streak_probability(0, 2, 10)", 0),
        ("streak_probability(1, 2, 10)", 1),
        ("poker_risk_of_ruin(30, 60, 0)", 1),
        ("at_least_probability from keno_odds(1000, 500, 100) where catches = 0", 1),
        ("probability from keno_odds(10, 10, 3)", 1),
    ],
)
def test_a_macro_keeps_a_certainty(value, call, chance):
    assert value(f"select {call}") == chance


@pytest.mark.parametrize(
    "weights", [{-1: 6, 1: 4}, {-1: 4, 1: 6}, {-1: 6, 0: 1, 2: 2}, {-1: 2, F(1, 2): 1, 2: 6}]
)
def test_a_long_session_may_end_either_way(weights):
    assert 0 < session_result(steps_of(weights), 1_000_000)["ahead_probability"] < 1


def test_a_session_without_a_win_or_a_loss_is_certain():
    assert session_result(steps_of({-1: 1, 0: 1}), 100)["ahead_probability"] == 0
    assert session_result(steps_of({1: 1, 2: 1}), 100)["ahead_probability"] == 1


def test_bounds_over_a_point_apart_give_no_figure():
    assert Ruin(0.5, 0.511, None).columns()["ruin_probability"] is None
    assert Ruin(0.5, 0.508, None).columns()["ruin_probability"] == 0.504


def test_a_bet_that_all_but_always_wins_is_not_priced_as_certain():
    with toy_game([toy_bet("nearly", {1: 1 - F(1, 10**20), -1: F(1, 10**20)})]):
        chances = oddsdb.price("toy/nearly").select(
            "hit_probability", "win_probability", "top_payout_probability"
        )
    assert all(1 - 1e-12 < chance < 1 for chance in chances.row(0))
