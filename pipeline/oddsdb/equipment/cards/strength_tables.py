"""Hand strength by lookup: 91 rank pairs against 6,175 rank boards, and 8,192 flush masks.

Strengths are renumbered from 0 to below `STRENGTHS`, so that they fit 16 bits.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from oddsdb.core.arrays import Ints, Shorts
from oddsdb.equipment.cards.deck import COMBOS
from oddsdb.equipment.cards.evaluator import (
    BIT_COUNT,
    CATEGORY_SHIFT,
    FULL_DECK,
    MASKS,
    RANK_BITS,
    Deck,
    rank_multisets,
    rank_strength,
)

# The 7,462 distinct poker hands, and 0 for no flush.
STRENGTHS = 7463
CARDS: Ints = np.array(COMBOS)
# A set of cards as one number: 13 rank bits for each suit.
CARD_BITS: Ints = 1 << (np.arange(52) % 4 * 13 + np.arange(52) // 4)
_ONE_SUIT = 2**13 - 1
COMBO_BITS: Ints = CARD_BITS[CARDS].sum(axis=1)
# A multiset of ranks as one number. Adding two keys joins their multisets.
RANK_KEYS: Ints = 8 ** np.arange(13)
MASK_KEYS: Ints = (MASKS[:, None] & RANK_BITS > 0) @ RANK_KEYS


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
        for shift in range(0, 52, 13):
            masks = bits >> shift & _ONE_SUIT
            keys += MASK_KEYS[masks]
            shifts[BIT_COUNT[masks] >= 3] = shift
        return Boards(bits, np.searchsorted(self.board_keys, keys), shifts)

    def strength(self, combos: Ints, boards: Boards) -> Shorts:
        """Of each combo on its board; the arrays broadcast."""
        flushes = self.flushes[(COMBO_BITS[combos] | boards.bits) >> boards.shifts & _ONE_SUIT]
        best: Shorts = np.maximum(self.by_ranks[self.pair_of_combo[combos], boards.rank_boards], flushes)
        return best


def _by_key(size: int, deck: Deck) -> Ints:
    multisets = rank_multisets(size, deck)
    return multisets[np.argsort(multisets @ RANK_KEYS)]


@cache
def tables(deck: Deck = FULL_DECK) -> Tables:
    """The rank pairs have the same numbers in every deck. The rank boards are the deck's own."""
    pairs, boards, sevens = _by_key(2, FULL_DECK), _by_key(5, deck), _by_key(7, deck)
    strengths = np.concatenate([deck.flush_strength, rank_strength(sevens, deck)])
    distinct, places = np.unique(strengths, return_inverse=True)
    flushes, by_sevens = np.split(places.astype(np.int16), [len(MASKS)])
    # Five cards of a rank, or ranks that the deck lacks, find some other hand here. They are never dealt.
    keys = (pairs @ RANK_KEYS)[:, None] + boards @ RANK_KEYS
    hands = np.searchsorted(sevens @ RANK_KEYS, keys).clip(max=len(sevens) - 1)
    pair_of_combo = np.searchsorted(pairs @ RANK_KEYS, RANK_KEYS[CARDS // 4].sum(axis=1))
    return Tables(
        pairs,
        boards,
        boards @ RANK_KEYS,
        by_sevens[hands],
        flushes,
        pair_of_combo,
        distinct >> CATEGORY_SHIFT,
    )


def subsets(bits: Ints, size: int) -> Ints:
    """Every way to choose `size` of these single bits, each as their sum."""
    chosen = [np.zeros(1, dtype=np.int64)] + [np.zeros(0, dtype=np.int64)] * size
    for bit in bits:
        chosen[1:] = [np.concatenate([chosen[n], chosen[n - 1] | bit]) for n in range(1, size + 1)]
    return chosen[size]
