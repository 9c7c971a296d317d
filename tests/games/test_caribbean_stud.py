"""Published figures are those of toho-talent.com/2022/04/14/caribbean-stud-poker-strategy.

The others are counted here card by card.
"""

from collections import Counter
from fractions import Fraction as F
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import oddsdb
from oddsdb.equipment.cards.evaluator import strength
from oddsdb.games.caribbean_stud import GAME, rules
from oddsdb.games.caribbean_stud.showdowns import RESULTS, keys_of, views
from support.plain_poker import cards, five_card_value

BET = "caribbean_stud/best_play"
DEALS, BEST_LOSS, RULES_OF_THUMB_LOSS = 19_933_230_517_200, 1_041_372_912_372, 1_041_417_758_724


def loss(**payouts):
    bet = next(iter(GAME.bets({"payouts": payouts})))
    return -sum(outcome.probability * outcome.net_units for outcome in bet.outcomes)


def plain_results(hand, upcard):
    own, weakest, counts = five_card_value(hand), five_card_value(cards("AsKh4d3c2c")), Counter()
    for hole in combinations(set(range(52)) - {*hand, upcard}, 4):
        dealer = five_card_value((upcard, *hole))
        if dealer < weakest:
            counts["dealer_does_not_qualify"] += 1
        else:
            counts["win" if own > dealer else "tie" if own == dealer else "lose"] += 1
    return counts


def test_the_best_play_loses_the_published_amount_to_the_unit():
    assert loss() == F(BEST_LOSS, DEALS)


def test_a_payout_too_fine_for_64_bits_is_solved_exactly():
    # A royal flush is always raised, and never loses. So only its prize changes.
    step = F(1, 10**15)
    plain, fine = (
        rules.solve(lambda line, net=net: net if line == "royal_flush" else F(1)) for net in (1, 1 + step)
    )
    assert list(fine.endings.values()) == list(plain.endings.values())


@pytest.mark.slow
@pytest.mark.parametrize(
    "spot", ["AsKsQhTs7d Js", "7s7h9d3s2c 7d", "6h5h4c3d2s Ah", "Kd9d7d4d2d Qd", "9c8c7c6c5c Th"]
)
def test_showdowns_match_a_count_of_the_dealers_hole_cards(spot):
    hand, upcard = (np.array(cards(text)) for text in spot.split())
    (view,) = np.flatnonzero(views().keys == keys_of(hand[None], upcard, strength(hand[None])))
    counted = dict(zip(RESULTS, views().results[view, upcard[0] // 4].tolist(), strict=True))
    assert Counter(counted) == plain_results(hand.tolist(), int(upcard[0]))


@pytest.mark.slow
def test_the_choice_follows_the_suits_where_they_matter(row):
    published = row("""from caribbean_stud_strategy
        where seen_ranks = 'AKQT7' and holding = 'high_card' and upcard_rank = 11""")
    choices = {}
    for in_suit, hand in {"AKT": "AsKsQhTs7d", "AK": "AsKsQhTh7d"}.items():
        counts = plain_results(cards(hand), *cards("Js"))
        net = counts["dealer_does_not_qualify"] + 3 * counts["win"] - 3 * counts["lose"]
        choices[in_suit] = net >= -counts.total()
        assert (in_suit in published["raise_in_suit"].split()) == choices[in_suit]
    assert (published["best_choice"], choices) == ("by_suits", {"AKT": True, "AK": False})


@pytest.mark.slow
def test_the_card_costs_what_it_says_and_less_than_the_published_rules_of_thumb(cli, full, row):
    followed = row("""
        select -fsum(probability * if(hands.seen_order <= card.seen_order, raise_ev_units, -1)) as edge,
            max(threshold_house_edge) as stated
        from caribbean_stud_strategy as hands
        join caribbean_stud_thresholds as card using (upcard_rank, is_upcard_matched)""")
    assert followed["edge"] == approx(followed["stated"], abs=1e-10)
    assert BEST_LOSS < followed["edge"] * DEALS < RULES_OF_THUMB_LOSS
    assert cli("export", "wall_caribbean_stud_strategy", "--db", full, "--out", "out").code == 0
    lines = Path("out/wall_caribbean_stud_strategy.csv").read_text("utf-8").splitlines()
    # Those rules raise against an ace with a jack or a queen.
    assert lines[13].startswith("A,A-K-J-3-2,Any pair")


@pytest.mark.slow
def test_a_built_database_answers_without_solving(full, monkeypatch):
    monkeypatch.delattr(rules, "solve")
    priced = oddsdb.price(BET, db=full).row(0, named=True)
    assert priced["house_edge"] == approx(BEST_LOSS / DEALS)
    # From a separate count of every deal.
    assert priced["std_dev"] == approx(2.242950, abs=1e-6)


@pytest.mark.slow
def test_dealt_cards_agree_with_the_count_under_other_payouts(full):
    overrides = {"caribbean_stud.payouts.ante": "3 to 2", "caribbean_stud.payouts.one_pair": "1 to 2"}
    played = oddsdb.simulate(BET, rounds=300_000, overrides=overrides, db=full)
    assert played["z_score"].abs().max() < 4
    assert played.row(3, named=True)["exact"] == approx(float(loss(ante="3 to 2", one_pair="1 to 2")))
