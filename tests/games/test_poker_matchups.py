from functools import cache
from itertools import chain, combinations

import numpy as np
import pytest
from pytest import approx

from oddsdb.equipment.cards.deck import COMBOS, combo_name
from oddsdb.equipment.cards.evaluator import FLUSH_STRENGTH, RANK_BITS, rank_strength
from oddsdb.games.poker.matchups import board_count, preflop_wins
from support.plain_poker import cards


def deal_every_board(hero, villain, dead=()):
    """(wins, ties, losses), card by card. The evaluator is checked against the rule book elsewhere."""
    deck = np.array(sorted(set(range(52)) - {*hero, *villain, *dead}))
    boards = places(len(deck))
    keys, kinds = np.unique((5 ** (deck // 4))[boards].sum(axis=1), return_inverse=True)
    board_counts = keys[:, None] // 5 ** np.arange(13) % 5
    suits = (1 << (deck % 4 * 13 + deck // 4))[boards].sum(axis=1)

    def strengths(hand):
        counts = board_counts + np.bincount(np.array(hand) // 4, minlength=13)
        best = rank_strength(counts)[kinds]
        for suit in range(4):
            held = sum(RANK_BITS[card // 4] for card in hand if card % 4 == suit)
            best = np.maximum(best, FLUSH_STRENGTH[suits >> 13 * suit & 8191 | held])
        return best

    lead = strengths(hero) - strengths(villain)
    return int((lead > 0).sum()), int((lead == 0).sum()), int((lead < 0).sum())


@cache
def places(deck):
    return np.fromiter(chain.from_iterable(combinations(range(deck), 5)), np.int8).reshape(-1, 5)


# Shared suits and ranks are where the correction for flushes can go wrong.
DEALS = [cards("AsKsQsJs"), cards("5h4h5d4d"), cards("8c8d8h7c")]
DEALS += [np.random.default_rng([6, n]).choice(52, 4, replace=False).tolist() for n in range(4)]


@pytest.mark.parametrize(
    "deal", [DEALS[0], *(pytest.param(deal, marks=pytest.mark.slow) for deal in DEALS[1:])]
)
def test_a_seeded_sample_matches_dealing_every_board(row, deal):
    hero, villain = (tuple(sorted(hand, reverse=True)) for hand in (deal[:2], deal[2:]))
    where = f"hero_combo = '{combo_name(hero)}' and villain_combo = '{combo_name(villain)}'"
    found = row(f"select wins, ties, losses from poker_combo_matchups where {where}")
    assert tuple(found.values()) == deal_every_board(hero, villain)


@pytest.mark.parametrize("seed", range(6))
def test_dead_cards(seed):
    deal = np.random.default_rng(seed).choice(52, 24, replace=False).tolist()
    hero, villain, dead = (
        tuple(sorted(deal[:2], reverse=True)),
        tuple(sorted(deal[2:4], reverse=True)),
        deal[4:],
    )
    mine, theirs = [COMBOS.index(hero)], [COMBOS.index(villain)]
    wins, losses = preflop_wins(mine, theirs, dead).item(), preflop_wins(theirs, mine, dead).item()
    assert (wins, board_count(dead) - wins - losses, losses) == deal_every_board(hero, villain, dead)


def test_published_counts(row):
    """Ah9d against AsKc is from the poker article. The totals are those that OMPEval enumerates."""
    combo = row("from poker_combo_matchups where hero_combo = 'Ah9d' and villain_combo = 'AsKc'")
    assert (combo["wins"], combo["ties"], combo["equity"]) == (407_694, 79_513, approx(0.261, abs=5e-4))
    aces = row("from poker_matchups where hero = 'AA' and villain = 'KK'")
    assert (aces["wins"], aces["ties"], aces["losses"]) == (50_371_344, 285_228, 10_986_372)
    assert row("from poker_matchups where hero = 'A9o' and villain = 'AKo'")["equity"] == approx(
        0.257585, abs=5e-7
    )
    for relation, count in (("poker_combo_matchups", 1_624_350), ("poker_matchups", 169**2)):
        totals = row(f"select count(*) as n, sum(wins) as wins, sum(ties) as ties from {relation}")
        assert totals == {"n": count, "wins": 1_334_125_369_292, "ties": 113_130_263_816}


def test_equity_against_a_random_hand(rows):
    hands = {hand["hand"]: hand for hand in rows("from poker_starting_hands")}
    assert [hands[h]["equity_vs_random"] for h in ("AA", "76s", "76o")] == approx(
        [0.852037, 0.453718, 0.423227], abs=5e-7
    )
    # Wins and splits of AA in 2,097,572,400 showdowns, from github.com/cardrank/cardrank.
    assert hands["AA"]["win_share_vs_random"] == approx(1_781_508_418 / 2_097_572_400, rel=1e-12)
    assert hands["AA"]["tie_share_vs_random"] == approx(11_402_312 / 2_097_572_400, rel=1e-12)
    assert (hands["AA"]["equity_rank"], hands["32o"]["equity_rank"], hands["AA"]["suited_bonus"]) == (
        1,
        169,
        None,
    )
    assert hands["76s"]["suited_bonus"] == hands["76o"]["suited_bonus"] == approx(0.03049, abs=5e-6)


@pytest.mark.parametrize(
    ("hero", "villain", "dominates"),
    [
        ("AKo", "A9s", True),
        ("AKo", "KQs", True),
        ("AQs", "KQo", True),
        ("QQ", "JJ", True),
        ("QQ", "AQs", True),
        ("AKs", "AKo", False),
        ("AKs", "QJo", False),
        ("QQ", "AKo", False),
        ("AQs", "QQ", False),
    ],
)
def test_domination(value, hero, villain, dominates):
    assert (
        value(f"select hero_dominates from poker_matchups where hero = '{hero}' and villain = '{villain}'")
        == dominates
    )
    assert (
        value(f"select hero_is_dominated from poker_matchups where villain = '{hero}' and hero = '{villain}'")
        == dominates
    )
