from fractions import Fraction
from itertools import combinations, combinations_with_replacement
from math import comb

import numpy as np
import pytest

from oddsdb.equipment.cards.evaluator import CATEGORY_SHIFT, strength
from support.plain_poker import best_value, five_card_value

# Royal flush first. From Brian Alspach's counts of 5-, 6- and 7-card poker hands.
PUBLISHED = {
    5: [4, 36, 624, 3744, 5108, 10200, 54912, 123552, 1098240, 1302540],
    6: [188, 1656, 14664, 165984, 205792, 361620, 732160, 2532816, 9730740, 6612900],
    7: [4324, 37260, 224848, 3473184, 4047644, 6180020, 6461620, 31433400, 58627800, 23294460],
}


@pytest.mark.parametrize("cards", PUBLISHED)
def test_published_frequencies(rows, cards):
    found = rows(f"from poker_hand_frequencies where cards = {cards} order by category_rank")
    assert [category["combinations"] for category in found] == PUBLISHED[cards]
    assert (found[0]["category"], found[2]["category"]) == ("royal_flush", "four_of_a_kind")
    for category, count in zip(found, PUBLISHED[cards], strict=True):
        assert category["probability_fraction"] == str(Fraction(count, comb(52, cards)))
        assert category["probability"] == pytest.approx(count / comb(52, cards), rel=1e-12)
        assert category["one_in"] == pytest.approx(comb(52, cards) / count, rel=1e-12)


def assert_same_order(hands, plain_values):
    fast = strength(np.array(hands)).tolist()
    pairs = sorted(set(zip(plain_values, fast, strict=True)))
    assert [s for _, s in pairs] == sorted(set(fast))
    assert len(pairs) == len(set(plain_values))
    assert all(value[0] == s >> CATEGORY_SHIFT for value, s in pairs)


def test_all_7462_five_card_classes_rank_as_the_rule_book_says():
    flushes = [[4 * rank for rank in ranks] for ranks in combinations(range(13), 5)]
    others = [
        [4 * rank + place % 4 for place, rank in enumerate(ranks)]
        for ranks in combinations_with_replacement(range(13), 5)
        if ranks[0] != ranks[4]
    ]
    values = [five_card_value(hand) for hand in flushes + others]
    assert len(set(values)) == 7462
    assert_same_order(flushes + others, values)


@pytest.mark.parametrize("size", [6, 7])
def test_random_hands_rank_as_their_best_five_cards(size):
    random = np.random.default_rng(size)
    # Short decks make the rare categories common.
    decks = [range(52), range(28, 52), [c for c in range(52) if c % 4 < 2], [*range(16), *range(48, 52)]]
    hands = [random.choice(deck, size, replace=False).tolist() for deck in decks for _ in range(1000)]
    assert_same_order(hands, [best_value(hand) for hand in hands])


def test_starting_hands(rows, row, value):
    kinds = rows("select kind, combos, count(*) as n from poker_starting_hands group by all order by combos")
    assert [tuple(kind.values()) for kind in kinds] == [
        ("suited", 4, 78),
        ("pair", 6, 13),
        ("offsuit", 12, 78),
    ]
    assert row("from poker_starting_hands where hand = 'AA'")["one_in"] == 221
    assert value("select count(distinct combo) from poker_starting_combos") == comb(52, 2)
    aces = value("select list(combo order by combo_order) from poker_starting_combos where hand = 'AA'")
    assert aces == ["AsAh", "AsAd", "AsAc", "AhAd", "AhAc", "AdAc"]
    assert value("select hand from poker_starting_combos where combo = 'Ah9d'") == "A9o"
