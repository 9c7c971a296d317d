"""Groups the boards and hands that play alike, so that each group is counted once.

Only a suit with three or more cards on the board can make a flush. All that matters about a card is then its rank, and
whether it is in that suit. That leaves 42,783 kinds of board and 338 kinds of hand.

A combo is a place in `COMBOS`. It stands for two hole cards, or for a *runout*: the turn and the river.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from oddsdb.core.arrays import Array, Ints
from oddsdb.equipment.cards.deck import COMBOS
from oddsdb.equipment.cards.evaluator import ALL_RANKS, BIT_COUNT, CARD_BITS, RANK_BITS
from oddsdb.equipment.cards.strength_tables import CARDS, COMBO_BITS, COMBO_OF, SUIT_SWAPS, subsets, tables

# The flush suit of a board that has none. No card is in it.
NO_SUIT = 4
# The kinds of hand with no card in the suit come first. They are the only ones on a board of NO_SUIT.
OFF_SUIT_HANDS = 91
# Of a runout or a hand that repeats a card of the flop.
IMPOSSIBLE = -1


@dataclass(frozen=True)
class HandKinds:
    # `[flush suit, combo]`
    of_combo: Ints
    # Each kind's two cards: the rank, plus 13 if the card is in the suit.
    cards: Ints
    # Its rank pair in the strength tables, and its ranks in the suit as a mask.
    pairs: Ints
    masks: Ints


@cache
def hand_kinds() -> HandKinds:
    ranks, suits = np.divmod(CARDS, 4)
    in_suit = suits == np.arange(NO_SUIT + 1)[:, None, None]
    keys = (RANK_BITS[ranks] * in_suit).sum(axis=2) * OFF_SUIT_HANDS + tables().pair_of_combo
    distinct, first, of_combo = np.unique(keys, return_index=True, return_inverse=True)
    masks, pairs = np.divmod(distinct, OFF_SUIT_HANDS)
    return HandKinds(of_combo.reshape(keys.shape), (ranks + 13 * in_suit).reshape(-1, 2)[first], pairs, masks)


def _keys_and_suits(boards: Ints) -> tuple[Ints, Ints]:
    """Boards are sums of CARD_BITS. A key is the rank board, and below it the mask of the flush suit."""
    read = tables().read(boards)
    masks = boards >> read.shifts & ALL_RANKS
    has_suit = BIT_COUNT[masks] >= 3
    return read.rank_boards << 13 | masks * has_suit, np.where(has_suit, read.shifts // 13, NO_SUIT)


@dataclass(frozen=True)
class BoardKinds:
    keys: Ints

    @property
    def rank_boards(self) -> Ints:
        """Each kind's place in the strength tables."""
        return self.keys >> 13

    @property
    def masks(self) -> Ints:
        """Its ranks in the flush suit, or 0."""
        return self.keys & ALL_RANKS

    def find(self, boards: Ints) -> tuple[Ints, Ints]:
        """The kind and the flush suit of each board, given as a sum of CARD_BITS."""
        keys, suits = _keys_and_suits(boards)
        return np.searchsorted(self.keys, keys), suits


@cache
def board_kinds() -> BoardKinds:
    """A board's ranks go with no flush suit, or with any three or more of them in one."""
    keys = []
    for place, held in enumerate(((tables().boards > 0) @ RANK_BITS).tolist()):
        mask = held
        while mask:
            if mask.bit_count() >= 3:
                keys.append(place << 13 | mask)
            # The next smaller subset of the ranks held.
            mask = (mask - 1) & held
        keys.append(place << 13)
    return BoardKinds(np.sort(keys))


def _renamings(flops: Ints) -> tuple[Ints, Ints]:
    """For rows of three cards: the largest sum of CARD_BITS that renaming suits can give, and a renaming that does."""
    bits = sum(CARD_BITS[SUIT_SWAPS].T[cards] for cards in flops.T)
    return np.max(bits, axis=1), np.argmax(bits, axis=1)


@dataclass(frozen=True)
class Flops:
    """The 1,755 flops up to the names of their suits."""

    bits: Ints
    # How many of the 22,100 flops each stands for.
    copies: Ints
    # `[flop, runout]`: the board's kind or IMPOSSIBLE, and its flush suit.
    boards: Array
    suits: Array

    def find(self, flops: Ints, holes: Ints) -> tuple[Ints, Ints]:
        """The flop and the combo that stand for each row of three and two cards."""
        bits, renamings = _renamings(flops)
        first, second = SUIT_SWAPS[renamings, holes.T]
        return np.searchsorted(self.bits, bits), COMBO_OF[first, second]


@cache
def flops() -> Flops:
    cards = np.nonzero(subsets(CARD_BITS, 3)[:, None] & CARD_BITS)[1].reshape(-1, 3)
    bits, copies = np.unique(_renamings(cards)[0], return_counts=True)
    boards = np.full((len(bits), len(COMBOS)), IMPOSSIBLE, dtype=np.int32)
    suits = np.zeros(boards.shape, dtype=np.int8)
    for flop, flop_bits in enumerate(bits):
        runouts = COMBO_BITS & flop_bits == 0
        boards[flop, runouts], suits[flop, runouts] = board_kinds().find(COMBO_BITS[runouts] | flop_bits)
    return Flops(bits, copies, boards, suits)
