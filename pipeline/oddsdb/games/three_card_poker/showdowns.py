"""How each three-card hand fares against every hand that the dealer can hold. No payout enters here."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations, permutations
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsdb.equipment.cards.deck import DECK, RANKS
from oddsdb.equipment.cards.three_cards import CATEGORIES, category, strength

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


def keys_of(hands: NDArray[Any]) -> NDArray[np.int64]:
    """A number that hands share if renaming the suits turns one into the other: their largest mask of cards."""
    cards = np.arange(52)
    bits = (1 << (cards - cards % 4 + np.take(suits, cards % 4)) for suits in permutations(range(4)))
    first, second, third = hands.T
    keys: NDArray[np.int64] = np.max([bit[first] | bit[second] | bit[third] for bit in bits], axis=0)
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
