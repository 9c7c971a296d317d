"""The decision macros against the published figures and the situations that they describe."""

import math
from fractions import Fraction
from itertools import combinations

import duckdb
import numpy as np
import pytest
from pytest import approx
from scipy.optimize import linprog, minimize_scalar
from scipy.stats import norm

import oddsdb

# A valid call of each macro, and its published or hand-worked result.
CALLS = [
    ("required_equity", (10, 30), 0.25),
    ("call_ev", (0.35, 10, 30), 0.35 * 30 - 0.65 * 10),
    ("implied_odds_needed", (0.2, 10, 30), 10),
    ("protection_bet", (20, 9), 180 / 28),
    ("set_mining_needed", (3, 4.5), 3 * 17296 / 2304 - 4.5),
    ("bluff_break_even", (15, 30), 1 / 3),
    ("caller_price", (15, 30), 1 / 4),
    ("minimum_defence", (15, 30), 2 / 3),
    ("bluff_share", (30, 30), 1 / 3),
    ("geometric_bet_fraction", (10, 130, 3), 1),
    ("jam_ev", (10, 0.6, 0.4), 0.6 * 1 + 0.4 * (0.4 * 10 - 0.6 * 10) + 0.5),
    ("icm_required_equity", (30, 20), 0.6),
    ("akq_bluff_frequency", (1, 3), 1 / 4),
    ("akq_call_frequency", (1, 3), 1 / 2),
    ("zero_one_calls", (1, 3), 24 / 35),
    ("zero_one_value_bets", (1, 3), 12 / 35),
    ("zero_one_bluffs", (1, 3), 3 / 35),
    ("card_combinations", (52, 7), 133_784_560),
    ("showdown_equity", (407694, 79513, 1712304), 447450.5 / 1712304),
    ("outs_rule_of_thumb", (9, 2), 0.36),
    ("poker_expected_result", (5, 10000), 500),
    ("poker_result_margin", (100, 10000), 1960),
    ("poker_win_rate_margin", (100, 10000), 19.6),
    ("poker_behind_probability", (5, 100, 10000), norm.cdf(-0.5)),
    ("poker_risk_of_ruin", (30, 600, 15000), math.exp(-2.5)),
    ("poker_bankroll", (30, 600, math.exp(-2.5)), 15000),
    ("poker_buy_ins", (1000, 0.5), 20),
    ("poker_move_down_level", (20, 0.5), 1000),
]


def calling(name, arguments):
    return f"select {name}({', '.join(map(str, arguments))})"


@pytest.mark.parametrize(("name", "arguments", "expected"), CALLS, ids=[call[0] for call in CALLS])
def test_a_macro_gives_its_figure_passes_null_and_refuses_the_impossible(value, name, arguments, expected):
    assert value(calling(name, arguments)) == approx(expected, rel=1e-12)
    for place in range(len(arguments)):
        before, after = arguments[:place], arguments[place + 1 :]
        assert value(calling(name, (*before, "null", *after))) is None
        for impossible in ("'nan'::double", "'inf'::double"):
            with pytest.raises(duckdb.Error, match=f"{name}: "):
                value(calling(name, (*before, impossible, *after)))
    with pytest.raises(duckdb.Error, match=f"{name}: "):
        value(calling(name, (*arguments[:-1], -1)))


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("protection_bet(20, 23)", None),
        ("implied_odds_needed(0, 10, 30)", None),
        ("icm_required_equity(0, 0)", None),
        ("poker_bankroll(0, 600, 0.05)", None),
        ("poker_bankroll(30, 600, 0)", None),
        ("poker_win_rate_margin(100, 0)", None),
        ("poker_risk_of_ruin(0, 600, 1e9)", 1),
        ("poker_risk_of_ruin(-1, 600, 1e9)", 1),
        ("call_ev(required_equity(7, 23), 7, 23)", 0),
        ("call_ev(0.251, 10, 30)", 0.04),
        ("required_equity(2000000000, 2000000000)", 0.5),
        ("poker_buy_ins(1000, 0.5, buy_in_bb := 40)", 50),
        ("poker_result_margin(100, 10000, z := 3)", 3000),
        ("expected_value([0.1, 0.2, 0.7], [3, 2, -1])", 0),
        ("expected_value([0.5, 0.5], [3, null])", None),
    ],
)
def test_edges(value, call, expected):
    assert value(f"select {call}") == expected


@pytest.mark.parametrize("lists", ["[0.5, 0.4], [1, 2]", "[1], [1, 2]", "[2, -1], [1, 2]"])
def test_expected_value_wants_a_distribution(value, lists):
    with pytest.raises(duckdb.Error, match="expected_value: "):
        value(f"select expected_value({lists})")


def test_card_combinations_are_exact(rows):
    for found in rows("select n, k, card_combinations(n, k) as ways from range(61) a(n), range(61) b(k)"):
        assert found["ways"] == math.comb(found["n"], found["k"])


def test_set_mining_breaks_even_over_every_flop(value):
    later = value("select set_mining_needed(3, 4.5)")
    results = [4.5 + later if min(flop) < 2 else -3 for flop in combinations(range(50), 3)]
    assert math.fsum(results) == approx(0, abs=1e-7)


@pytest.mark.parametrize("streets", [1, 2, 3, 4])
def test_geometric_bets_end_all_in(value, streets):
    pot, stack = 6.5, 97
    fraction = value(f"select geometric_bet_fraction({pot}, {stack}, {streets})")
    for _ in range(streets):
        pot, stack = pot + 2 * fraction * pot, stack - fraction * pot
    assert stack == approx(0, abs=1e-9)


def test_bet_sizes_leave_both_players_indifferent(rows):
    for size in rows("from poker_bet_sizes"):
        bet = size["bet_to_pot"]
        for share in (size["caller_price"], size["bluff_share"], 1 / (1 + size["pot_odds"])):
            assert share * (1 + bet) == approx((1 - share) * bet)
        for folds in (size["bluff_break_even"], 1 - size["minimum_defence"]):
            assert folds == approx((1 - folds) * bet)


def test_pot_odds_against_counted_cards(rows):
    for draw in rows("from poker_pot_odds"):
        bet, outs = Fraction(draw["bet_to_pot"]).limit_denominator(100), draw["outs"]
        for hits, deals, ev, implied in (
            (outs, 47, "flop_call_ev_pots", "flop_implied_pots"),
            (outs, 46, "turn_call_ev_pots", "turn_implied_pots"),
            (math.comb(47, 2) - math.comb(47 - outs, 2), math.comb(47, 2), "flop_all_in_ev_pots", None),
        ):
            total = hits * (1 + bet) - (deals - hits) * bet
            assert draw[ev] == approx(float(total / deals), abs=1e-12)
            assert (draw[ev] == 0) == (total == 0)
            assert not implied or draw[implied] == approx(float(-total / hits), abs=1e-10)
        protection = draw["protection_bet_to_pot"]
        assert outs * (1 + protection) == approx((46 - outs) * protection)


def test_variance_against_scipy(rows):
    for sample in rows("from poker_variance"):
        blocks = sample["hands_played"] / 100
        mean, spread = sample["win_rate_bb_100"] * blocks, sample["std_dev_bb_100"] * blocks**0.5
        assert sample["behind_probability"] == approx(norm.cdf(0, mean, spread), rel=1e-10, abs=0)
        assert sample["expected_result_bb"] == approx(mean)
        for side, level in (("lower", 0.025), ("upper", 0.975)):
            assert norm.cdf(sample[f"result_{side}_bb"], mean, spread) == approx(level, abs=3e-6)
            assert sample[f"win_rate_{side}_bb_100"] * blocks == approx(sample[f"result_{side}_bb"])


def test_bankrolls_against_a_fine_random_walk(rows):
    """Steps of ±h with the same drift and variance are ruined with probability (q / p) ^ (bankroll / h)."""
    for need in rows("from poker_bankrolls"):
        step = 0.01
        up = (1 + need["win_rate_bb_100"] * step / need["std_dev_bb_100"] ** 2) / 2
        assert ((1 - up) / up) ** (need["bankroll_bb"] / step) == approx(need["accepted_risk"], rel=1e-6)
        assert need["bankroll_buy_ins"] * 100 == approx(need["bankroll_bb"])


def test_the_normal_approximation_is_labelled(rows):
    assert rows("select method from poker_variance union select method from poker_bankrolls") == [
        {"method": "approximate"}
    ]


def test_kelly_fractions_maximise_growth(rows):
    for wager in rows("from kelly_fractions"):

        def growth(f, p=wager["win_probability"], odds=wager["net_odds"]):
            return p * math.log1p(odds * f) + (1 - p) * math.log1p(-f)

        best = minimize_scalar(lambda f: -growth(f), bounds=(0, 0.999), options={"xatol": 1e-9}).x
        assert wager["kelly_fraction"] == approx(best, abs=1e-6)
        assert wager["kelly_growth"] == approx(growth(best), abs=1e-7)
        assert wager["half_kelly_growth"] == approx(growth(wager["half_kelly_fraction"]))
        doubled = 2 * wager["kelly_fraction"]
        assert wager["double_kelly_growth"] == (approx(growth(doubled)) if doubled < 1 else None)


def gains(deals, wins, pot):
    """What a bet gains over a check if the caller folds, and what a call adds to that, by deal."""
    folded = deals * pot * (1 - wins)
    return folded, deals * (2 * wins - 1) - folded


def assert_equilibrium(game, deals, wins, bets, calls):
    """Neither player's best response moves the result from the published value."""
    folded, called = gains(deals, wins, game["pot_bets"])
    best_bettor = np.maximum(folded.sum(axis=1) + called @ calls, 0).sum()
    best_caller = bets @ folded.sum(axis=1) + np.minimum(bets @ called, 0).sum()
    assert [best_bettor, best_caller] == approx([game["betting_value_bets"]] * 2, abs=1e-10)
    assert game["bettor_ev_bets"] == approx((deals * wins).sum() * game["pot_bets"] + best_bettor)


def uniform_hands(edges):
    """Hands in bands, from the worst. Within a band, each player wins half the time."""
    widths, order = np.diff(edges), np.arange(len(edges) - 1)
    return np.outer(widths, widths), (1 + np.sign(order[:, None] - order)) / 2


def test_the_half_street_game_by_best_response(rows):
    for game in rows("from poker_half_street_game"):
        bets, calls = np.array([game["loser_bluff_frequency"], 1]), np.array([game["catcher_call_frequency"]])
        assert_equilibrium(game, np.full((2, 1), 0.5), np.array([[0], [1]]), bets, calls)
        assert game["bluff_share"] == approx(bets[0] / bets.sum())


def test_the_akq_game_by_best_response(rows):
    for game in rows("from poker_akq_game"):
        bets = np.array([game["queen_bluff_frequency"], 0, 1])
        calls = np.array([0, game["king_call_frequency"], 1])
        assert_equilibrium(game, (1 - np.eye(3)) / 6, np.tri(3, k=-1), bets, calls)


def test_the_zero_one_game_by_best_response(rows):
    for game in rows("from poker_zero_one_game"):
        bluff, call, value_bet = game["bluff_range"], 1 - game["calling_range"], 1 - game["value_bet_range"]
        edges = np.union1d(np.linspace(0, 1, 201), [bluff, call, value_bet])
        hands = (edges[1:] + edges[:-1]) / 2
        bets = (hands < bluff) | (hands > value_bet)
        assert_equilibrium(game, *uniform_hands(edges), bets * 1.0, (hands > call) * 1.0)


def test_the_zero_one_game_by_linear_program(row):
    game, n = row("from poker_zero_one_game where pot_bets = 3"), 70
    folded, called = gains(*uniform_hands(np.linspace(0, 1, n + 1)), 3)
    solved = linprog(
        -np.r_[folded.sum(axis=1), np.ones(n)],
        A_ub=np.c_[-called.T, np.eye(n)],
        b_ub=np.zeros(n),
        bounds=[(0, 1)] * n + [(None, 0)] * n,
    )
    assert -solved.fun == approx(game["betting_value_bets"], abs=1e-9)
    assert solved.x[: n // 2].sum() / n == approx(game["bluff_range"], abs=1e-6)
    assert solved.x[n // 2 : n].sum() / n == approx(game["value_bet_range"], abs=1e-6)


@pytest.mark.slow
def test_the_stage_needs_no_other():
    oddsdb.build("decisions")
    assert oddsdb.query(
        "select stage, round(set_mining_needed(3, 4.5), 4), king_call_frequency"
        " from build_info, poker_akq_game where pot_bets = 3"
    ).rows() == [("decisions", 18.0208, 0.5)]
