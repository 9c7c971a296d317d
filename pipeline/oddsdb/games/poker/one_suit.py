"""Boards and hands as one suit sees them: a card is its rank, and whether it is in that suit.

Only one suit can have three cards on a board. So a count goes by ranks alone, and is then corrected one suit at a time.
"""

from functools import cache
from itertools import combinations_with_replacement

import numpy as np

from oddsdb.core.arrays import Ints
from oddsdb.equipment.cards.evaluator import FULL_DECK, RANK_BITS, Deck
from oddsdb.equipment.cards.strength_tables import CARDS, MASK_KEYS, RANK_KEYS, tables

# A card's *label* is its rank, plus `IN_SUIT` if it is in the suit. Cards with one label play alike.
IN_SUIT = 13
LABELS = 26
CARDS_BY_LABEL: Ints = np.repeat([3, 1], 13)


@cache
def suited_boards(deck: Deck = FULL_DECK) -> list[tuple[Ints, Ints, Ints]]:
    """For each choice of up to two off-suit ranks: those, the masks that fill the board, and its rank boards."""
    found = []
    for count in range(3):
        masks = deck.masks(5 - count)
        for ranks in combinations_with_replacement(range(deck.lowest, 13), count):
            off_suit = np.array(ranks, dtype=np.int64)
            keys = MASK_KEYS[masks] + RANK_KEYS[off_suit].sum()
            found.append((off_suit, masks, np.searchsorted(tables(deck).board_keys, keys)))
    return found


def kinds_of(combos: Ints) -> tuple[Ints, Ints]:
    """The combos' distinct kinds relative to a suit (338 at most), and each combo's kind by suit."""
    ranks = CARDS[combos] // 4
    in_suit = CARDS[combos] % 4 == np.arange(4)[:, None, None]
    pairs = np.broadcast_to(tables().pair_of_combo[combos], in_suit.shape[:2])
    masks = (RANK_BITS[ranks] * in_suit).sum(axis=2)
    described = np.dstack([pairs, masks, in_suit.sum(axis=2), np.where(in_suit, -1, ranks)]).reshape(-1, 5)
    _, first, kind_of = np.unique(pairs << 13 | masks, return_index=True, return_inverse=True)
    return described[first], kind_of.reshape(4, -1)
