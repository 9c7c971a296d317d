"""Expected values are published, come from a separate C++ count of every deal, or are dealt here card by card."""

from collections import Counter
from fractions import Fraction as F
from itertools import combinations
from math import comb
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import oddsdb
from oddsdb.equipment.cards.evaluator import CARD_BITS, CATEGORY_SHIFT, strength
from oddsdb.equipment.cards.strength_tables import COMBO_OF
from oddsdb.games.ultimate_texas_holdem import ANTE_LINES, best_play
from oddsdb.games.ultimate_texas_holdem.kinds import board_kinds, flops, hand_kinds
from oddsdb.games.ultimate_texas_holdem.rules import RESULTS
from oddsdb.games.ultimate_texas_holdem.runouts import deals_on_the_river, sum_over_runouts
from oddsdb.games.ultimate_texas_holdem.showdowns import count_showdowns, results
from support.plain_poker import best_value, cards

GAME = "ultimate_texas_holdem"
BEST_PLAY, TRIPS = f"{GAME}/best_play", f"{GAME}/trips"
# Unlike any table's, with a top prize whose sums pass 32 bits.
ODD_PAYS = dict(zip(ANTE_LINES, map(F, ("3/2", "1/2", "5000000", "40", "7", "0", "5/2", "-1")), strict=True))
# The same in half antes, with the blind by category from high card up.
ANTE, PLAY, BLIND = 3, 1, np.array([0, 0, 0, 0, -2, 5, 0, 14, 80, 10_000_000])
TWO_OF_45 = np.array(list(combinations(range(45), 2)))


def seeded(count, size):
    random = np.random.default_rng(size)
    return [random.choice(52, size, replace=False).tolist() for _ in range(count)]


def pairs_without(seen):
    return list(combinations(sorted(set(range(52)) - set(seen)), 2))


def place_of(hole, board):
    (kind,), (suit,) = board_kinds().find(CARD_BITS[board].sum(keepdims=True))
    return kind, hand_kinds().of_combo[suit, COMBO_OF[hole[0], hole[1]]]


def dealt_values(hole, board):
    """The half antes won against all of the dealer's hands, by play bet."""
    own = strength(np.array([*hole, *board]))
    dealers = np.setdiff1d(range(52), [*hole, *board])[TWO_OF_45]
    dealer = strength(np.hstack([dealers, np.tile(board, (len(dealers), 1))]))
    wins, loses, qualifies = own > dealer, own < dealer, dealer >> CATEGORY_SHIFT > 0
    ante = ANTE * (wins & qualifies).sum() - 2 * (loses & qualifies).sum()
    blind = BLIND[own >> CATEGORY_SHIFT] * wins.sum() - 2 * loses.sum()
    return {bet: ante + blind + bet * (PLAY * wins.sum() - 2 * loses.sum()) for bet in (1, 2)}


@pytest.fixture(scope="module")
def showdowns():
    return count_showdowns()


@pytest.fixture(scope="module")
def odd_strategy(showdowns):
    return best_play.best_strategy(showdowns, ODD_PAYS)


@pytest.fixture
def no_solver(monkeypatch):
    monkeypatch.setattr(best_play, "solve", lambda lines: pytest.fail("It was solved."))


def test_trips_never_waits_for_the_solver(no_solver):
    # wizardofodds.com gives 3.50%.
    assert oddsdb.price(TRIPS)["house_edge"][0] == approx(0.034979372807, abs=1e-12)
    # 4,047,644 of all seven-card hands are flushes.
    cut = oddsdb.price(TRIPS, overrides={f"{GAME}.payouts.trips_flush": "6 to 1"})
    assert cut["house_edge"][-1] == approx(0.034979372807 + 4_047_644 / comb(52, 7), abs=1e-12)
    assert oddsdb.simulate(TRIPS, rounds=100_000)["z_score"].abs().max() < 4


def test_an_unknown_line_is_refused(cli, no_solver):
    cli("price", BEST_PLAY, "--set", f"{GAME}.payouts.blind_flsh=2 to 1").refused("blind_flush")


def test_payouts_too_fine_for_whole_numbers_are_refused(cli):
    finest = ("--set", f"{GAME}.payouts.ante=1 to 999983", "--set", f"{GAME}.payouts.play=1 to 999979")
    cli("price", BEST_PLAY, *finest).refused("fewer digits")


@pytest.mark.slow
@pytest.mark.parametrize(
    "board",
    [
        *seeded(4, 5),
        *map(cards, ["AsKsQsJsTs", "9h8h7h6h6c", "2d3d4d2c2h", "7c7d7h7s2c", "Kc9c5c3c2c", "Kd9c7h4s2c"]),
    ],
)
def test_showdowns_match_a_count_of_the_dealers_hands(showdowns, board):
    values = {hole: best_value([*hole, *board]) for hole in pairs_without(board)}
    for hole, own in list(values.items())[::7]:
        counts = Counter()
        for (a, b), other in values.items():
            if a not in hole and b not in hole:
                result = "win" if own > other else "tie" if own == other else "lose"
                counts[result if other[0] or own == other else f"{result}_no_qualifier"] += 1
        place = place_of(hole, board)
        assert Counter(dict(zip(RESULTS, results(showdowns.counts, *place), strict=True))) == counts
        assert showdowns.categories[place] == own[0]


@pytest.mark.slow
def test_sums_over_runouts_match_dealing_each():
    values = np.random.default_rng(0).integers(-999, 999, (len(board_kinds().keys), 338), dtype=np.int32)
    sums = sum_over_runouts(values)
    for seen in [*seeded(4, 5), cards("AsKs2s3s4s"), cards("7c7d7h7s2s")]:
        hole, flop = seen[:2], seen[2:]
        dealt = sum(int(values[place_of(hole, [*flop, *runout])]) for runout in pairs_without(seen))
        assert sums[flops().find(np.array([flop]), np.array([hole]))] == dealt
    # Counting the deals first, and then adding up their values, must give the same total.
    chosen = np.random.default_rng(1).random(sums.shape) < 0.3
    by_deals = np.einsum("ij,ij->", deals_on_the_river(chosen), values, dtype=np.int64)
    assert by_deals == flops().copies @ (sums * chosen).sum(axis=1)


@pytest.mark.slow
@pytest.mark.parametrize("seen", [*seeded(1, 5), cards("9h2c9dTs4s"), cards("Ts2dAsKs7h")])
def test_choices_under_other_payouts_match_dealing_every_card(odd_strategy, seen):
    hole, flop = seen[:2], seen[2:]
    raised, checked = 0, 0
    for runout in pairs_without(seen):
        values, folded = dealt_values(hole, [*flop, *runout]), -4 * comb(45, 2)
        assert odd_strategy.on_river[place_of(hole, [*flop, *runout])] == (values[1] >= folded)
        raised, checked = raised + values[2], checked + max(values[1], folded)
    assert odd_strategy.on_flop[flops().find(np.array([flop]), np.array([hole]))] == (raised > checked)


@pytest.mark.slow
def test_dealt_cards_agree_with_the_count_under_other_payouts():
    overrides = {
        f"{GAME}.payouts.{line}": pay for line, pay in [("play", "3 to 2"), ("blind_straight", "push")]
    }
    assert oddsdb.simulate(BEST_PLAY, rounds=400_000, overrides=overrides)["z_score"].abs().max() < 4


def test_the_built_edge_and_first_choices(row, rows):
    bet = row(f"from {GAME}_bets where bet_id = '{BEST_PLAY}'")
    assert bet["house_edge"] == approx(0.021849713763, abs=1e-12)
    assert (bet["std_dev"], bet["average_wager_units"]) == approx((4.939311846, 4.152251565), abs=1e-9)
    hands = {hand["hand"]: hand for hand in rows(f"from {GAME}_strategy")}
    assert sum(hand["combos"] for hand in hands.values() if hand["best_choice"] == "raise_4x") == 500
    for hand, values in {"33": (0.088455582, 0.007454228), "22": (-0.287877699, -0.179478437)}.items():
        assert (hands[hand]["raise_4x_ev_units"], hands[hand]["check_ev_units"]) == approx(values, abs=1e-9)
    shares = {each["play_bet_units"]: each["probability"] for each in rows(f"from {GAME}_play_bets")}
    assert (shares[4], sum(shares.values())) == approx((500 / 1326, 1))
    assert sum((2 + bet) * share for bet, share in shares.items()) == approx(4.152251565, abs=1e-9)


@pytest.mark.slow
def test_a_built_database_answers_without_solving(full, no_solver, cli):
    assert oddsdb.price(BEST_PLAY, db=full)["house_edge"][0] == approx(0.021849713763, abs=1e-12)
    assert cli("ruin", BEST_PLAY, "--bankroll", "20", "--rounds", "10", "--db", str(full)).code == 0
    assert cli("export", f"wall_{GAME}_strategy", "--out", "out", "--db", str(full)).code == 0
    card = Path(f"out/wall_{GAME}_strategy.csv").read_text("utf-8").splitlines()
    # Any ace bets, and so does every pair but deuces.
    assert card[1].startswith("A" + ",4x" * 13) and card[13].startswith("2,4x" + ",Check" * 12)
