"""Every deal up to suits, and the 32 holds of each.

A set of cards is an integer with bit 13 × suit + rank for each card, and bit 52 for the joker. Sets that differ only
by an exchange of suits form a class, and play alike. A hold is a number from 0 to 31 with a bit for each of a deal's
cards, from its lowest.
"""

from dataclasses import dataclass
from functools import cache
from math import comb, lcm

import numpy as np

from oddsdb.core.arrays import Ints
from oddsdb.equipment.cards.evaluator import suit_masks

JOKER = 52
HOLDS = range(32)
KEEP_ALL = 31


def canonical(sets: Ints) -> Ints:
    """The set that stands for each one's class: its suits' masks are in falling order."""
    masks = list(suit_masks(sets).astype(np.int16))
    for a, b in ((0, 1), (2, 3), (0, 2), (1, 3), (1, 2)):
        masks[a], masks[b] = np.maximum(masks[a], masks[b]), np.minimum(masks[a], masks[b])
    ordered = sets & 1 << JOKER
    for suit, mask in enumerate(masks):
        ordered |= mask.astype(np.int64) << 13 * suit
    return ordered


def cards_of(sets: Ints) -> Ints:
    """Five rows: the lowest card of each set, the next, and so on."""
    cards = []
    for _ in range(5):
        lowest = sets & -sets
        cards.append(np.bitwise_count(lowest - 1))
        sets = sets ^ lowest
    return np.array(cards, dtype=np.int64)


@dataclass(frozen=True, eq=False)
class Deals:
    deck_size: int
    # One five-card set for each class, in rising order, and how many deals it stands for.
    sets: Ints
    weights: Ints
    # For each hold but KEEP_ALL and each deal, the class of the cards held. These classes have 0 to 4 cards.
    held_class: Ints
    # How many sets each of those classes has.
    class_sizes: Ints

    @property
    def draws(self) -> Ints:
        """For each hold, the ways to replace its discards."""
        return np.array([comb(self.deck_size - 5, 5 - hold.bit_count()) for hold in HOLDS])

    @property
    def common_draws(self) -> int:
        """A multiple of all `draws`. Counted this many times, every deal weighs the same whatever is held."""
        return lcm(*self.draws.tolist())


def _small_sets(deck_size: int) -> list[Ints]:
    """All sets of 0 to 4 cards, by size. In rising order, cards a < b < c are at place C(a,1) + C(b,2) + C(c,3)."""
    by_size = [np.zeros(1, dtype=np.int64)]
    for size in range(1, 5):
        by_size.append(
            np.concatenate([by_size[-1][: comb(top, size - 1)] | 1 << top for top in range(deck_size)])
        )
    return by_size


def _five_card_classes(fours: Ints, sizes: Ints, deck_size: int) -> tuple[Ints, Ints]:
    """Adds each card to each class of four. That reaches every deal five times, once by each of its cards."""
    grown = fours[:, None] | 1 << np.arange(deck_size)
    is_new = grown != fours[:, None]
    sets, places = np.unique(canonical(grown[is_new]), return_inverse=True)
    return sets, np.bincount(places, np.repeat(sizes, deck_size - 4)).astype(np.int64) // 5


@cache
def all_deals(deck_size: int) -> Deals:
    small = _small_sets(deck_size)
    classes, class_of, sizes = np.unique(
        canonical(np.concatenate(small)), return_inverse=True, return_counts=True
    )
    is_four = np.bitwise_count(classes) == 4
    sets, weights = _five_card_classes(classes[is_four], sizes[is_four], deck_size)

    cards = cards_of(sets)
    choose = np.array([[comb(card, size) for card in range(deck_size)] for size in range(5)])
    held_class = np.zeros((KEEP_ALL, len(sets)), dtype=np.int64)
    for hold in range(KEEP_ALL):
        kept = [cards[n] for n in range(5) if hold >> n & 1]
        start = sum(map(len, small[: len(kept)]))
        held_class[hold] = class_of[start + sum(choose[size][card] for size, card in enumerate(kept, 1))]
    return Deals(deck_size, sets, weights, held_class, sizes)
