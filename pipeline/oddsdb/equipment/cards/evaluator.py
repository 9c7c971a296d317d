"""The strength of the best five cards among five to seven, for whole arrays of hands.

A strength is an integer that compares as hands do: from bit 26 the category's place in the deck's order, then the
ranks that make the category as a 13-bit mask, then the kickers as another. Masks with equally many bits compare as
their highest differing rank does, so no sorting is needed.

With at most seven cards a flush excludes quads and a full house. A hand's strength is therefore the
greater of `rank_strength`, which ignores suits, and the deck's `flush_strength` of its longest suit.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from math import comb

import numpy as np
from numpy.typing import NDArray

from oddsdb.core.arrays import Ints
from oddsdb.equipment.cards.deck import RANKS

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
# A mask is a set of ranks, as the sum of their bits.
ALL_RANKS = 2**13 - 1
MASKS: Ints = np.arange(ALL_RANKS + 1, dtype=np.int64)
# `[mask, rank]` is 1 if the mask has the rank.
MASK_COUNTS = (MASKS[:, None] & RANK_BITS > 0).astype(np.int8)
BIT_COUNT: Ints = np.bitwise_count(MASKS).astype(np.int64)
# A set of cards is the sum of their bits: a mask for each suit, side by side.
CARD_BITS: Ints = 1 << (np.arange(52) % 4 * 13 + np.arange(52) // 4)
# `CHOOSE[n, k]`: the ways to take k of the n cards that are left of a rank.
CHOOSE: Ints = np.array([[comb(n, k) for k in range(5)] for n in range(5)])


def suit_masks(sets: Ints) -> Ints:
    """The ranks that sets of cards hold in each suit, along a new first axis."""
    return np.array([sets >> 13 * suit & ALL_RANKS for suit in range(4)])


def _highest(count: int) -> Ints:
    """For every mask, its `count` highest ranks."""
    kept = MASKS
    for _ in range(13 - count):
        kept = np.where(BIT_COUNT[kept] > count, kept & (kept - 1), kept)
    return kept


_TOP = {count: _highest(count) for count in (1, 2, 3, 5)}


@dataclass(frozen=True)
class Deck:
    """The ranks from `lowest` up to the ace, and the `order` of the categories from the weakest up.

    Cards keep their numbers in every deck.
    """

    lowest: int
    order: tuple[int, ...]

    @property
    def missing(self) -> range:
        """The cards that it lacks."""
        return range(4 * self.lowest)

    @property
    def categories(self) -> tuple[str, ...]:
        """The name for each `strength >> CATEGORY_SHIFT`."""
        return tuple(CATEGORIES[category] for category in self.order)

    def masks(self, size: int) -> Ints:
        """Every way to hold `size` of its cards in one suit."""
        return np.flatnonzero((size == BIT_COUNT) & (MASKS % RANK_BITS[self.lowest] == 0))

    def with_low_ace(self, masks: Ints) -> Ints:
        """Moves the ranks up one bit, and repeats the ace below the lowest: A-2-3-4-5 or A-6-7-8-9 is a straight."""
        return masks << 1 | masks >> 12 << self.lowest

    @cached_property
    def straight_top(self) -> Ints:
        """For every mask, the bit of its best straight's top card, or 0."""
        ranks = self.with_low_ace(MASKS)
        lowest_of_five = ranks & ranks >> 1 & ranks >> 2 & ranks >> 3 & ranks >> 4
        return _TOP[1].take(lowest_of_five << 3)

    @cached_property
    def flush_strength(self) -> Ints:
        """By the ranks held in one suit; 0 where they are fewer than five."""
        top = self.straight_top
        return np.select(
            [RANK_BITS[-1] == top, top > 0, BIT_COUNT >= 5],
            [self.packed(ROYAL_FLUSH, top), self.packed(STRAIGHT_FLUSH, top), self.packed(FLUSH, _TOP[5])],
        )

    def packed(self, category: int, made: Ints, kickers: int | Ints = 0) -> Ints:
        """A strength from its three parts."""
        return self.order.index(category) << CATEGORY_SHIFT | made << 13 | kickers


FULL_DECK = Deck(0, tuple(range(len(CATEGORIES))))
STRAIGHT_TOP, FLUSH_STRENGTH = FULL_DECK.straight_top, FULL_DECK.flush_strength


@cache
def short_deck(trips_beat_straight: bool) -> Deck:
    """The 36 cards from the sixes up. A flush beats a full house, and houses differ on trips against a straight."""
    disputed = (STRAIGHT, TRIPS) if trips_beat_straight else (TRIPS, STRAIGHT)
    order = (HIGH_CARD, PAIR, TWO_PAIR, *disputed, FULL_HOUSE, FLUSH, QUADS, STRAIGHT_FLUSH, ROYAL_FLUSH)
    return Deck(RANKS.index("6"), order)


def rank_strength(counts: NDArray[np.integer], deck: Deck = FULL_DECK) -> Ints:
    """Strength as if flushes did not exist. The last axis counts the cards of each of the 13 ranks."""
    held, twice, thrice, quads = ((counts >= n) @ RANK_BITS for n in (1, 2, 3, 4))
    trips, pairs, straight = _TOP[1][thrice], _TOP[2][twice], deck.straight_top[held]
    # What each category takes, and the strength that it gives. The best that a hand has counts.
    made = [
        (quads > 0, deck.packed(QUADS, quads, _TOP[1][held ^ quads])),
        ((trips > 0) & (twice != trips), deck.packed(FULL_HOUSE, trips, _TOP[1][twice ^ trips])),
        (straight > 0, deck.packed(STRAIGHT, straight)),
        (trips > 0, deck.packed(TRIPS, trips, _TOP[2][held ^ trips])),
        (BIT_COUNT[twice] >= 2, deck.packed(TWO_PAIR, pairs, _TOP[1][held ^ pairs])),
        (twice > 0, deck.packed(PAIR, twice, _TOP[3][held ^ twice])),
    ]
    best = deck.packed(HIGH_CARD, _TOP[5][held])
    for is_made, value in made:
        best = np.maximum(best, is_made * value)
    return best


def strength(cards: Ints, deck: Deck = FULL_DECK) -> Ints:
    """The strength of hands whose last axis lists five to seven different cards."""
    suits = suit_masks(CARD_BITS[cards].sum(axis=-1))
    by_ranks = rank_strength(MASK_COUNTS[suits].sum(axis=0, dtype=np.int8), deck)
    best: Ints = np.maximum(by_ranks, deck.flush_strength[suits].max(axis=0))
    return best


@cache
def rank_multisets(size: int, deck: Deck = FULL_DECK) -> Ints:
    """Every way to hold `size` cards when suits are ignored: rows of 13 counts, sorted by aces, kings and so on."""
    counts = np.zeros((1, 0), dtype=np.int8)
    for rank in range(13):
        room = size - counts.sum(axis=1)
        choices = range(5 if rank >= deck.lowest else 1)
        counts = np.concatenate([np.insert(counts[room >= n], rank, n, axis=1) for n in choices])
    complete: Ints = counts[counts.sum(axis=1) == size].astype(np.int64)
    return complete
