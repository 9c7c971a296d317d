"""Counts hands of five to seven cards by category, without dealing them one by one.

The count goes by ranks alone first. Only one suit can hold five of seven cards, so it is then corrected one suit at a
time: each hand with a flush leaves the category of its ranks for that of its flush.
"""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from oddsdb.core.arrays import Ints
from oddsdb.equipment.cards.evaluator import (
    CATEGORIES,
    CATEGORY_SHIFT,
    CHOOSE,
    FULL_DECK,
    MASK_COUNTS,
    RANK_BITS,
    Deck,
    rank_multisets,
    rank_strength,
)


def _suitings(drawn: Ints, left: Ints) -> Ints:
    """The ways to draw so many cards of each rank from those left; none if a count is negative."""
    ways: Ints = (CHOOSE.astype(np.int8)[left, drawn.clip(0)] * (drawn >= 0)).prod(axis=-1, dtype=np.int64)
    return ways


def _by_ranks(cards: int, held: Ints, left: Ints, deck: Deck) -> Ints:
    """One hand's counts as if flushes did not exist. `held` and `left` count cards by rank."""
    drawn = rank_multisets(cards - int(held.sum()), deck)
    ways = _suitings(drawn, left)
    totals = np.zeros(len(CATEGORIES), dtype=np.int64)
    np.add.at(totals, rank_strength(drawn[ways > 0] + held, deck) >> CATEGORY_SHIFT, ways[ways > 0])
    return totals


@cache
def _flushes(in_suit: int, outside: int, deck: Deck) -> tuple[Ints, Ints, NDArray[np.int8]]:
    """The masks of a flush, the rank counts of the cards outside its suit, and `moves[mask, counts, category]`.

    That is 1 for the category of the flush, and -1 for the one that the ranks alone would have.
    """
    masks, off_suit = deck.masks(in_suit), rank_multisets(outside, deck)
    counts = MASK_COUNTS[masks, None] + off_suit.astype(np.int8)
    only = np.eye(len(CATEGORIES), dtype=np.int8)
    gained = only[deck.flush_strength[masks, None] >> CATEGORY_SHIFT]
    return masks, off_suit, gained - only[rank_strength(counts, deck) >> CATEGORY_SHIFT]


def _flush_changes(cards: int, held: Ints, live: Ints, suit: int, deck: Deck) -> Ints:
    """What one suit's flushes change, for each hand. `held[hand, rank, suit]` and `live[rank, suit]` are 0 or 1."""
    held_masks, mask_of = np.unique(held[:, :, suit] @ RANK_BITS, return_inverse=True)
    dead_mask = (1 - live[:, suit]) @ RANK_BITS
    held_outside = np.delete(held, suit, axis=2).sum(axis=2)[:, None]
    left_outside = np.delete(live, suit, axis=1).sum(axis=1) - held_outside
    changes = np.zeros((len(held), len(CATEGORIES)), dtype=np.int64)
    for in_suit in range(5, cards + 1):
        masks, off_suit, moves = _flushes(in_suit, cards - in_suit, deck)
        # A flush is possible if it has the hand's cards of the suit, and none of the dead ones.
        moved = np.array([moves[masks & (mask | dead_mask) == mask].sum(axis=0) for mask in held_masks])
        ways = _suitings(off_suit - held_outside, left_outside)
        changes += (ways[:, :, None] * moved[mask_of]).sum(axis=1)
    return changes


def categories_by_hand(cards: int, hands: Ints, dead: Sequence[int] = (), deck: Deck = FULL_DECK) -> Ints:
    """`[hand, category]`: the ways to fill a row of `hands` up to `cards` cards, in the order of `deck.categories`."""
    held = (hands[:, :, None] == np.arange(52)).sum(axis=1).reshape(-1, 13, 4)
    live = np.ones((13, 4), dtype=np.int64)
    live.flat[[*dead, *deck.missing]] = 0
    rank_counts, ranks_of = np.unique(held.sum(axis=2), axis=0, return_inverse=True)
    by_ranks = np.array([_by_ranks(cards, each, live.sum(axis=1) - each, deck) for each in rank_counts])
    totals: Ints = by_ranks[ranks_of.ravel()]
    for suit in range(4):
        totals += _flush_changes(cards, held, live, suit, deck)
    return totals


def count_categories(cards: int, deck: Deck = FULL_DECK) -> dict[str, int]:
    """How many hands of `cards` cards fall in each category, from the weakest up."""
    (totals,) = categories_by_hand(cards, np.zeros((1, 0), dtype=np.int64), deck=deck).tolist()
    return dict(zip(deck.categories, totals, strict=True))


def category_rows(counts: Mapping[str, int]) -> list[dict[str, int | str]]:
    """From counts with the weakest category first. The best has the rank 1."""
    return [
        {"category": category, "category_rank": len(counts) - place, "combinations": count}
        for place, (category, count) in enumerate(counts.items())
    ]


def frequency_rows(deck: Deck = FULL_DECK) -> list[dict[str, int | str]]:
    """Of hands of five, six and seven cards."""
    return [{"cards": n, **row} for n in (5, 6, 7) for row in category_rows(count_categories(n, deck))]
