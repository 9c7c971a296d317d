from collections import Counter
from itertools import combinations
from math import comb

import numpy as np
import pytest
from pytest import approx

from oddsdb.equipment.cards.evaluator import CATEGORIES, CATEGORY_SHIFT, strength
from support.plain_draws import plain_events, straights
from support.plain_poker import cards


@pytest.mark.parametrize(("hand", "combo"), [("JTs", "JhTh"), ("88", "8s8c"), ("A4o", "Ad4c")])
def test_flop_events_match_dealing_every_flop(rows, hand, combo):
    hole = cards(combo)
    expected = Counter(
        e for flop in combinations(set(range(52)) - set(hole), 3) for e in plain_events(hole, flop)
    )
    assert {
        r["event"]: r["flops"] for r in rows(f"from poker_flop_odds where hand = '{hand}' and flops > 0")
    } == expected


def test_published_flop_odds(row, value):
    made = [
        row(f"from poker_flop_odds where hand = 'JTs' and event = '{e}'")["flops"]
        for e in ("straight", "flush")
    ]
    assert made == [252, 161]
    hit = row("from poker_flop_odds where hand = '55' and event = 'pocket_pair_hit'")
    assert (hit["flops"], hit["probability"]) == (2304, approx(0.1176, abs=5e-5))
    assert (
        value("select distinct sum(flops) from poker_flop_odds where is_made_category group by hand")
        == 19_600
    )


def test_river_odds_add_up_to_the_seven_card_frequencies(rows, value):
    weighted = """
        select category, sum(boards::bigint * combos) as n
        from poker_river_odds join poker_starting_hands using (hand) group by all"""
    sevens = {
        r["category"]: comb(7, 2) * r["combinations"]
        for r in rows("from poker_hand_frequencies where cards = 7")
    }
    assert {r["category"]: r["n"] for r in rows(weighted)} == sevens
    # Q, J and T of the suit with any two others, or a royal flush of another suit on the board.
    assert (
        value("select boards from poker_river_odds where hand = 'AKs' and category = 'royal_flush'")
        == comb(47, 2) + 3
    )


def test_turn_odds_add_up_to_the_six_card_frequencies(rows):
    weighted = """
        select category, sum(boards::bigint * combos) as n
        from poker_turn_odds join poker_starting_hands using (hand) group by all"""
    sixes = rows("from poker_hand_frequencies where cards = 6")
    assert {r["category"]: r["n"] for r in rows(weighted)} == {
        r["category"]: comb(6, 2) * r["combinations"] for r in sixes
    }


@pytest.mark.parametrize(
    ("hand", "combo"), [("AKs", "AhKh"), pytest.param("55", "5s5c", marks=pytest.mark.slow)]
)
def test_turn_odds_match_dealing_every_board(rows, hand, combo):
    hole = cards(combo)
    hands = np.array([[*hole, *board] for board in combinations(set(range(52)) - set(hole), 4)])
    counts = np.bincount(strength(hands) >> CATEGORY_SHIFT, minlength=len(CATEGORIES))[::-1]
    table = rows(f"from poker_turn_odds where hand = '{hand}' order by category_rank")
    assert [r["boards"] for r in table] == counts.tolist()
    assert [r["cumulative_probability"] for r in table] == approx(counts.cumsum() / comb(50, 4))


def test_flop_textures(row):
    assert row("""
        select count(*) as n, sum(flops) as flops, sum(flops) filter (suit_pattern = 'rainbow') as rainbow,
            sum(flops) filter (suit_pattern = 'monotone') as monotone, sum(flops) filter (pairing = 'paired') as paired,
            sum(flops) filter (is_straight_possible) as straights
        from poker_flop_textures
    """) == {
        "n": 1755,
        "flops": 22_100,
        "rainbow": 8788,
        "monotone": 1144,
        "paired": 3744,
        "straights": 4**3 * len({frozenset(three) for s in straights() for three in combinations(s, 3)}),
    }


def test_outs(rows):
    table = rows("from poker_outs order by outs")
    for outs, found in zip(range(1, 22), table, strict=True):
        two_cards = 1 - comb(47 - outs, 2) / comb(47, 2)
        figures = [
            found[f"{name}_probability"] for name in ("flop_to_turn", "turn_to_river", "flop_to_river")
        ]
        assert figures == approx([outs / 47, outs / 46, two_cards], rel=1e-12)
        assert found["rule_of_4_error"] == approx(0.04 * outs - two_cards, abs=1e-12)
    assert table[8]["flop_to_river_probability"] == approx(0.349676, abs=5e-7)
