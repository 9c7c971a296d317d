"""Ranks three-card hands, and counts how each fares against all that the dealer can hold. No payout enters here.

Three cards make a straight less often than a flush, and three of a kind less often still, so they rank in that order.
A strength compares as hands do. It is a number in base 13: the category, then the ranks that settle a tie.
"""

from dataclasses import dataclass
from functools import cache
from itertools import combinations
from math import comb

import numpy as np

from oddsdb.core.arrays import Array, Ints
from oddsdb.equipment.cards.deck import DECK, RANKS
from oddsdb.equipment.cards.strength_tables import SUIT_SWAPS

CATEGORIES = ("high_card", "pair", "flush", "straight", "three_of_a_kind", "straight_flush")
HIGH_CARD, PAIR, FLUSH, STRAIGHT, TRIPS, STRAIGHT_FLUSH = range(6)
ACE = 12


def strength(cards: Array) -> Ints:
    """The strength of each row of three different cards."""
    low, middle, high = np.sort(cards // 4).astype(np.int64).T
    is_flush = (cards % 4 == cards[:, :1] % 4).all(axis=1)
    has_pair = (middle == low) | (middle == high)
    is_ace_low = (low == 0) & (middle == 1) & (high == ACE)
    is_straight = ~has_pair & ((high - low == 2) | is_ace_low)
    category = np.select(
        [is_straight & is_flush, low == high, is_straight, is_flush, has_pair],
        [STRAIGHT_FLUSH, TRIPS, STRAIGHT, FLUSH, PAIR],
        HIGH_CARD,
    )
    # The middle card is always one of a pair, and it orders the straights, with A-2-3 as the lowest.
    tie_break = np.select(
        [is_ace_low, is_straight, has_pair],
        [0, middle, 13 * middle + (low + high - middle)],
        13 * (13 * high + middle) + low,
    )
    strengths: Ints = category * 13**3 + tie_break
    return strengths


def category(strengths: Ints) -> Ints:
    """Each strength's place in CATEGORIES."""
    return strengths // 13**3


DEALER_HANDS = comb(49, 3)
# The weakest hand with which the dealer plays: queen, three, two, of mixed suits.
QUEEN_HIGH = int(strength(np.array([[4 * RANKS.index("Q"), 4 * RANKS.index("3"), 1]]))[0])
RESULTS = ("dealer_does_not_qualify", "win", "tie", "lose")


@dataclass(frozen=True)
class Showdown:
    """A hand, which stands for all that differ from it only by the names of their suits."""

    cards: tuple[int, ...]
    key: int
    combinations: int
    category: str
    strength: int
    # How many of the dealer's hands give each of RESULTS.
    results: dict[str, int]


def keys_of(hands: Array) -> Ints:
    """A number that hands share if renaming the suits turns one into the other: their largest mask of cards."""
    first, second, third = hands.T
    keys: Ints = np.max([bit[first] | bit[second] | bit[third] for bit in 1 << SUIT_SWAPS], axis=0)
    return keys


@cache
def showdowns() -> list[Showdown]:
    """The 1,755 hands up to suits, from the strongest down."""
    hands = np.array(list(combinations(DECK, 3)))
    hands = hands[np.argsort(strength(hands))]
    strengths, masks = strength(hands), (1 << hands).sum(axis=1)
    keys, copies = np.unique(keys_of(hands), return_counts=True)
    first_qualified = np.searchsorted(strengths, QUEEN_HIGH)
    places = {mask: place for place, mask in enumerate(masks.tolist())}
    found = []
    for key, count in zip(keys.tolist(), copies.tolist(), strict=True):
        place = places[key]
        # In order of strength the dealer's hands fall into four runs, one for each of RESULTS.
        first_tied, first_better = np.searchsorted(strengths, strengths[place] + [0, 1]).clip(first_qualified)
        runs = np.split(masks & key == 0, [first_qualified, first_tied, first_better])
        results = {result: int(np.count_nonzero(run)) for result, run in zip(RESULTS, runs, strict=True)}
        cards, kind = tuple(hands[place].tolist()[::-1]), CATEGORIES[category(strengths[place])]
        found.append(Showdown(cards, key, count, kind, int(strengths[place]), results))
    return sorted(found, key=lambda hand: (hand.strength, hand.key), reverse=True)
