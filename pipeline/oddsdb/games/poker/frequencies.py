"""Counts every hand of five to seven cards by category, without dealing them one by one.

Only one suit can hold five of seven cards. So the flushes are counted by the ranks in that suit, and all
other hands by their multiset of ranks, weighted by its suitings that make no flush.
"""

from collections.abc import Sequence
from math import comb

import numpy as np

from oddsdb.core.arrays import Ints
from oddsdb.equipment.cards.deck import DECK
from oddsdb.equipment.cards.evaluator import (
    BIT_COUNT,
    CATEGORIES,
    CATEGORY_SHIFT,
    FLUSH_STRENGTH,
    MASKS,
    RANK_BITS,
    rank_multisets,
    rank_strength,
)

_CHOOSE = np.array([[comb(n, k) for k in range(9)] for n in range(5)])


def count_categories(cards: int, held: Sequence[int] = ()) -> dict[str, int]:
    """How many hands of `cards` cards fall in each category, among those that contain the `held` cards."""
    drawn = rank_multisets(cards - len(held))
    held_counts = np.bincount(np.array(held, dtype=int) // 4, minlength=13)
    drawn = drawn[(drawn + held_counts <= 4).all(axis=1)]
    without_flush = _CHOOSE[4 - held_counts, drawn].prod(axis=1)

    totals = np.zeros(len(CATEGORIES), dtype=np.int64)
    for suit in range(4):
        held_mask = sum(1 << card // 4 for card in held if card % 4 == suit)
        suited = int(BIT_COUNT[held_mask])
        without_flush -= _suitings(drawn, held_counts, held_mask)[:, 5 - suited :].sum(axis=1)

        masks = MASKS[(MASKS & held_mask == held_mask) & (BIT_COUNT >= 5)]
        others_left = len(DECK) - 13 - (len(held) - suited)
        others_drawn = cards - (len(held) - suited) - BIT_COUNT[masks]
        ways = np.array([0, *(comb(others_left, n) for n in range(cards))])[others_drawn.clip(-1) + 1]
        np.add.at(totals, FLUSH_STRENGTH[masks] >> CATEGORY_SHIFT, ways)

    np.add.at(totals, rank_strength(drawn + held_counts) >> CATEGORY_SHIFT, without_flush)
    return dict(zip(CATEGORIES, totals.tolist(), strict=True))


def _suitings(drawn: Ints, held_counts: Ints, held_mask: int) -> Ints:
    """For each multiset, its suitings by how many of the drawn cards are of one given suit."""
    ways = np.zeros((len(drawn), 8), dtype=np.int64)
    ways[:, 0] = 1
    for rank in range(13):
        available = not held_mask & RANK_BITS[rank]
        other_suits = _CHOOSE[4 - held_counts[rank] - available]
        count = drawn[:, rank]
        with_suit = (other_suits[count - 1] * (count > 0) * available)[:, None] * ways[:, :-1]
        ways *= other_suits[count][:, None]
        ways[:, 1:] += with_suit
    return ways
