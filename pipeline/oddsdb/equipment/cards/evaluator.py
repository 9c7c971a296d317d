"""The strength of the best five cards among five to seven, for whole arrays of hands.

A strength is an integer that compares as hands do: the category from bit 26, then the ranks that make the
category as a 13-bit mask, then the kickers as another. Masks with equally many bits compare as their
highest differing rank does, so no sorting is needed.

With at most seven cards a flush excludes quads and a full house. A hand's strength is therefore the
greater of `rank_strength`, which ignores suits, and `FLUSH_STRENGTH` of its longest suit.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from oddsdb.core.arrays import Ints

CATEGORIES = (
    "high_card",
    "one_pair",
    "two_pair",
    "three_of_a_kind",
    "straight",
    "flush",
    "full_house",
    "four_of_a_kind",
    "straight_flush",
    "royal_flush",
)
HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH, ROYAL_FLUSH = range(10)
CATEGORY_SHIFT = 26

RANK_BITS: Ints = 1 << np.arange(13, dtype=np.int64)
MASKS: Ints = np.arange(1 << 13, dtype=np.int64)
BIT_COUNT: Ints = np.bitwise_count(MASKS).astype(np.int64)


def _highest(count: int) -> Ints:
    """For every mask, its `count` highest ranks."""
    kept = MASKS
    for _ in range(13 - count):
        kept = np.where(BIT_COUNT[kept] > count, kept & (kept - 1), kept)
    return kept


def _straight_tops() -> Ints:
    """For every mask, the bit of its best straight's top card, or 0. The ace also plays below the deuce."""
    ranks = MASKS << 1 | MASKS >> 12
    lowest_of_five = ranks & ranks >> 1 & ranks >> 2 & ranks >> 3 & ranks >> 4
    return _TOP[1].take(lowest_of_five << 3)


def _strength(category: int | Ints, made: Ints, kickers: int | Ints = 0) -> Ints:
    return category << CATEGORY_SHIFT | made << 13 | kickers


_TOP = {count: _highest(count) for count in (1, 2, 3, 5)}
STRAIGHT_TOP = _straight_tops()

# By the ranks held in one suit; 0 where they are fewer than five.
FLUSH_STRENGTH: Ints = np.select(
    [RANK_BITS[-1] == STRAIGHT_TOP, STRAIGHT_TOP > 0, BIT_COUNT >= 5],
    [
        _strength(ROYAL_FLUSH, STRAIGHT_TOP),
        _strength(STRAIGHT_FLUSH, STRAIGHT_TOP),
        _strength(FLUSH, _TOP[5]),
    ],
)


def rank_strength(counts: NDArray[np.integer]) -> Ints:
    """Strength as if flushes did not exist. The last axis counts the cards of each of the 13 ranks."""
    held, twice, thrice, quads = ((counts >= n) @ RANK_BITS for n in (1, 2, 3, 4))
    trips, pairs = _TOP[1][thrice], _TOP[2][twice]
    return np.select(
        [
            quads > 0,
            (trips > 0) & (twice != trips),
            STRAIGHT_TOP[held] > 0,
            trips > 0,
            BIT_COUNT[twice] >= 2,
            twice > 0,
        ],
        [
            _strength(QUADS, quads, _TOP[1][held ^ quads]),
            _strength(FULL_HOUSE, trips, _TOP[1][twice ^ trips]),
            _strength(STRAIGHT, STRAIGHT_TOP[held]),
            _strength(TRIPS, trips, _TOP[2][held ^ trips]),
            _strength(TWO_PAIR, pairs, _TOP[1][held ^ pairs]),
            _strength(PAIR, twice, _TOP[3][held ^ twice]),
        ],
        _strength(HIGH_CARD, _TOP[5][held]),
    )


def strength(cards: Ints) -> Ints:
    """The strength of hands whose last axis lists five to seven different cards."""
    bits = RANK_BITS[cards // 4]
    suits = np.stack([(bits * (cards % 4 == suit)).sum(axis=-1) for suit in range(4)], axis=-1)
    counts = ((suits[..., None] & RANK_BITS) > 0).sum(axis=-2)
    best: Ints = np.maximum(rank_strength(counts), FLUSH_STRENGTH[suits].max(axis=-1))
    return best


@cache
def rank_multisets(size: int) -> Ints:
    """Every way to hold `size` cards when suits are ignored, as rows of 13 counts."""
    counts = np.zeros((1, 0), dtype=np.int8)
    for _ in range(13):
        room = size - counts.sum(axis=1)
        counts = np.concatenate([np.insert(counts[room >= n], 0, n, axis=1) for n in range(5)])
    complete: Ints = counts[counts.sum(axis=1) == size].astype(np.int64)
    return complete
