"""Side bets against counts made another way, their SQL examples, and play by their rules.

The edges and deviations in docs/side-bets.md come from an independent count, and are tested with the docs.
"""

from collections import Counter
from itertools import permutations
from math import comb

import pytest
from pytest import approx

import oddsdb
from oddsdb.equipment.cards.first_cards import all_first_cards, first_cards_of
from oddsdb.games.baccarat.coups import count_coups
from support.tools import ROOT


@pytest.mark.parametrize(
    ("example", "bet"),
    [
        ("baccarat/examples/price_dragon_7", "baccarat/{}d/dragon_7"),
        ("blackjack/examples/price_a_three_card_side_bet", "twenty_one_plus_three/{}d"),
    ],
)
def test_an_example_prices_the_built_bet(rows, value, example, bet):
    priced = rows((ROOT / "sql" / f"{example}.sql").read_text())
    assert len(priced) > 1
    for row in priced:
        built = value(f"select house_edge from bet_metrics where bet_id = '{bet.format(row['decks'])}'")
        assert row["house_edge"] == approx(built, abs=1e-11)


def test_the_first_cards_price_perfect_pairs(value):
    pays = "case player_suit_match when 'suited' then 25 when 'same_colour' then 12 else 6 end"
    edge = value(f"""select -sum(probability * if(higher_rank = lower_rank, {pays}, -1))
        from blackjack_first_cards where decks = 8""")
    assert edge == approx(17 / 415)


def test_first_cards_by_dealing_out_three_decks_of_three_ranks():
    dealt = Counter(first_cards_of(*cards) for cards in permutations(list(range(12)) * 3, 3))
    assert dealt == {cards: cards.deals(3) for cards in all_first_cards() if max(cards[:3]) <= 4}


def test_one_deck_has_the_three_card_hands_of_poker():
    hands = Counter()
    for cards in all_first_cards():
        hands[cards.three_card_hand] += cards.deals(1) // 2
    straights, flushes = 12 * 4**3, 4 * comb(13, 3)
    expected = {
        "suited_trips": 0,
        "straight_flush": 48,
        "three_of_a_kind": 13 * 4,
        "straight": straights - 48,
    }
    assert {hand: hands[hand] / 3 for hand in [*expected, "flush"]} == expected | {"flush": flushes - 48}


def test_baccarats_pairs_are_counted_by_rank():
    by_pairs = Counter()
    for (_, pairs), count in count_coups(1).items():
        by_pairs[pairs] += count
    # The banker's pair is of the player's rank, or of one of the twelve others.
    both = 52 * 3 * (2 * 1 + 48 * 3) * 48 * 47
    one = 52 * 3 * 50 * 49 * 48 * 47 - both
    assert [by_pairs[True, True], by_pairs[True, False], by_pairs[False, True]] == [both, one, one]


@pytest.mark.slow
@pytest.mark.parametrize(
    "bet",
    ["perfect_pairs/2d", "twenty_one_plus_three/4d", "insurance/1d"]
    + [f"baccarat/1d/{w}" for w in ("dragon_bonus_player", "dragon_7", "panda_8", "banker_no_commission")],
)
def test_play_by_the_rules_agrees_with_the_count(bet):
    played = oddsdb.simulate(bet, rounds=1_000_000, seed=1)
    assert played["z_score"].abs().max() < 4
