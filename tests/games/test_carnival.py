"""Expected values are published, or are counted here card by card, with no use of suit symmetry."""

from collections import Counter
from fractions import Fraction as F
from itertools import combinations, pairwise, permutations
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import oddsdb
from oddsdb.games import casino_war
from oddsdb.games.three_card_poker import showdowns as three_cards
from oddsdb.games.three_card_poker.showdowns import showdowns

GAMES = ["three_card_poker", "let_it_ride", "mississippi_stud", "casino_war"]
# Edges and deviations from a separate count of every deal.
FIGURES = {
    "three_card_poker/ante_and_play": (0.0337298094, 1.639253),
    "three_card_poker/pair_plus": (0.0231674208, 2.910646),
    "let_it_ride/best_play": (0.0350567919, 5.168277),
    "mississippi_stud/best_play": (0.0491485825, 9.836641),
    "casino_war/6d/best_play": (0.02877134, 1.0497),
    "casino_war/6d/tie": (0.18649518, 2.8787),
}


def plain_strength(hand):
    ranks = sorted((card // 4 for card in hand), reverse=True)
    ranks = [1, 0, -1] if ranks == [12, 1, 0] else sorted(ranks, key=ranks.count, reverse=True)
    flush, kinds = len({card % 4 for card in hand}) == 1, len(set(ranks))
    straight = kinds == 3 and ranks[0] - ranks[2] == 2
    return straight and flush, kinds == 1, straight, flush, kinds == 2, ranks


@pytest.mark.parametrize("bet_id", FIGURES)
def test_the_edge_and_deviation_under_the_best_play(bet_id):
    priced = oddsdb.price(bet_id).row(0, named=True)
    assert priced["house_edge"] == approx(FIGURES[bet_id][0], abs=1e-8)
    assert priced["std_dev"] == approx(FIGURES[bet_id][1], abs=1e-4)


def test_three_card_hands_rank_as_the_plain_rules_say():
    hands = sorted(combinations(range(52), 3), key=plain_strength)
    plain = [plain_strength(hand) for hand in hands]
    steps = np.sign(np.diff(three_cards.strength(np.array(hands))))
    assert steps.tolist() == [int(a != b) for a, b in pairwise(plain)]


@pytest.mark.slow
def test_showdowns_match_a_count_of_the_dealers_hands():
    for hand in showdowns()[::150]:
        own, counts = plain_strength(hand.cards), Counter()
        for other in map(plain_strength, combinations(set(range(52)) - set(hand.cards), 3)):
            if not any(other[:5]) and other[5][0] < 10:
                counts["dealer_does_not_qualify"] += 1
            else:
                counts["win" if own > other else "tie" if own == other else "lose"] += 1
        assert counts == Counter(hand.results)


def test_a_second_tie_in_one_deck():
    pairs = list(permutations(range(2, 52), 2))
    assert casino_war.second_tie_chance(1) == F(sum(a // 4 == b // 4 for a, b in pairs), len(pairs))


def test_the_player_surrenders_where_a_war_is_worth_less():
    priced = oddsdb.price("casino_war/1d/best_play", overrides={"casino_war.payouts.war_tie": "lose"})
    assert priced["house_edge"][-1] == approx(3 / 51 / 2)


def test_an_unknown_line_is_refused(cli):
    cli("price", "let_it_ride/best_play", "--set", "let_it_ride.payouts.flsh=9 to 1").refused("flsh")


@pytest.mark.slow
@pytest.mark.parametrize("bet_id", FIGURES)
def test_dealt_cards_agree_with_the_count_under_other_payouts(bet_id):
    overrides = {
        "three_card_poker.payouts.play": "3 to 2",
        "let_it_ride.payouts.straight": "23 to 2",
        "mississippi_stud.payouts.sixes_to_tens": "1 for 3",
        "casino_war.payouts.war_tie": "2 to 1",
    }
    played = oddsdb.simulate(bet_id, rounds=500_000, overrides=overrides)
    assert played["z_score"].abs().max() < 4


@pytest.mark.slow
def test_one_game_is_built_without_the_others():
    oddsdb.build("casino_war")
    tie = oddsdb.query("from casino_war_bets where bet_id = 'casino_war/6d/tie'").row(0, named=True)
    # 23 of the 311 cards that are left tie.
    assert (tie["variant"], tie["win_probability"], tie["average_wager_units"]) == ("6d", approx(23 / 311), 1)


@pytest.mark.slow
def test_the_built_strategies_and_their_cards(cli, full, row):
    stud = row("from mississippi_stud_bets")
    # John Grochowski, "House edge and element of risk", Casino City Times.
    assert stud["average_wager_units"] == approx(3.59, abs=0.005)
    assert stud["house_edge_per_wagered"] == approx(0.0137, abs=0.00005)
    # Eight of 48 cards make a straight at 5 to 1, and the rest lose.
    draw = row("from let_it_ride_strategy where seen_ranks = '9876' and not is_one_suit")
    assert (draw["ride_gain_units"], draw["best_choice"]) == (8 * 5 - 40, "ride")
    assert cli("export", *(f"wall_{game}_strategy" for game in GAMES), "--out", "out", "--db", full).code == 0
    _, play, fold = Path("out/wall_three_card_poker_strategy.csv").read_text("utf-8").splitlines()[:3]
    assert play.startswith("Play,A-K-Q (straight flush),Q-6-4")
    assert fold.startswith("Fold,Q-6-3")
