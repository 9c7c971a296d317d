"""Hand strength by lookup: 91 rank pairs against 6,175 rank boards, and 8,192 flush masks.

Strengths are renumbered from 0 to below `STRENGTHS`, so that they fit 16 bits.
"""

from dataclasses import dataclass
from functools import cache
from itertools import permutations

import numpy as np

from oddsdb.core.arrays import Ints, Shorts
from oddsdb.equipment.cards.deck import COMBOS, HANDS, hand_name
from oddsdb.equipment.cards.evaluator import (
    ALL_RANKS,
    BIT_COUNT,
    CARD_BITS,
    CATEGORY_SHIFT,
    FULL_DECK,
    MASK_COUNTS,
    MASKS,
    Deck,
    rank_multisets,
    rank_strength,
    suit_masks,
)

# The 7,462 distinct poker hands, and 0 for no flush.
STRENGTHS = 7463
CARDS: Ints = np.array(COMBOS)
COMBO_BITS: Ints = CARD_BITS[CARDS].sum(axis=1)
# Each combo's place in HANDS.
HAND_OF: Ints = np.array([HANDS.index(hand_name(combo)) for combo in COMBOS])
# The combo of two cards, in either order.
COMBO_OF: Ints = np.zeros((52, 52), dtype=np.int64)
COMBO_OF[CARDS, CARDS[:, ::-1]] = np.arange(len(COMBOS))[:, None]
# `[swap, card]`: the card under each of the 24 ways to rename the suits.
SUIT_SWAPS: Ints = np.array(
    [[4 * rank + suit for rank in range(13) for suit in suits] for suits in permutations(range(4))]
)
# A multiset of ranks as one number. Adding two keys joins their multisets. `rank_multisets` is in their order.
RANK_KEYS: Ints = 8 ** np.arange(13)
MASK_KEYS: Ints = MASK_COUNTS @ RANK_KEYS


@dataclass(frozen=True)
class Boards:
    """Five-card boards: their cards, their rank board, and the bit at which their suit of three or more starts."""

    bits: Ints
    rank_boards: Ints
    shifts: Ints


@dataclass(frozen=True)
class Tables:
    pairs: Ints
    boards: Ints
    board_keys: Ints
    by_ranks: Shorts
    flushes: Shorts
    pair_of_combo: Ints
    # For each strength, its place in the deck's categories.
    categories: Ints

    def read(self, bits: Ints) -> Boards:
        keys, shifts = np.zeros_like(bits), np.zeros_like(bits)
        for suit, masks in enumerate(suit_masks(bits)):
            keys += MASK_KEYS[masks]
            shifts[BIT_COUNT[masks] >= 3] = 13 * suit
        return Boards(bits, np.searchsorted(self.board_keys, keys), shifts)

    def strength(self, combos: Ints, boards: Boards) -> Shorts:
        """Of each combo on its board; the arrays broadcast."""
        flushes = self.flushes[(COMBO_BITS[combos] | boards.bits) >> boards.shifts & ALL_RANKS]
        best: Shorts = np.maximum(self.by_ranks[self.pair_of_combo[combos], boards.rank_boards], flushes)
        return best


@cache
def tables(deck: Deck = FULL_DECK) -> Tables:
    """The rank pairs have the same numbers in every deck. The rank boards are the deck's own."""
    pairs, boards, sevens = rank_multisets(2), rank_multisets(5, deck), rank_multisets(7, deck)
    strengths = np.concatenate([deck.flush_strength, rank_strength(sevens, deck)])
    distinct, places = np.unique(strengths, return_inverse=True)
    flushes, by_sevens = np.split(places.astype(np.int16), [len(MASKS)])
    # Five cards of a rank, or ranks that the deck lacks, find some other hand here. They are never dealt.
    pair_keys, board_keys = pairs @ RANK_KEYS, boards @ RANK_KEYS
    hands = np.searchsorted(sevens @ RANK_KEYS, pair_keys[:, None] + board_keys).clip(max=len(sevens) - 1)
    pair_of_combo = np.searchsorted(pair_keys, RANK_KEYS[CARDS // 4].sum(axis=1))
    return Tables(
        pairs, boards, board_keys, by_sevens[hands], flushes, pair_of_combo, distinct >> CATEGORY_SHIFT
    )


def subsets(bits: Ints, size: int) -> Ints:
    """Every way to choose `size` of these single bits, each as their sum."""
    chosen = [np.zeros(1, dtype=np.int64)] + [np.zeros(0, dtype=np.int64)] * size
    for bit in bits:
        chosen[1:] = [np.concatenate([chosen[n], chosen[n - 1] | bit]) for n in range(1, size + 1)]
    return chosen[size]
