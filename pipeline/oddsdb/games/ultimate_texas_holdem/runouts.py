"""Between the flop and the river: sums over the 1,081 runouts that can follow each flop and hand.

Adding a board's whole row of hands at once takes a few vector instructions, but includes the hands that hold the turn
or the river. So both kernels also keep a sum for each card, and take those hands out by inclusion and exclusion.
"""

import numpy as np

from oddsdb.core.arrays import Array, Flags, Ints
from oddsdb.equipment.cards.strength_tables import CARDS
from oddsdb.games.ultimate_texas_holdem.kinds import (
    IMPOSSIBLE,
    NO_SUIT,
    OFF_SUIT_HANDS,
    board_kinds,
    flops,
    hand_kinds,
)
from oddsdb.runtime.jit import kernel
from oddsdb.runtime.threads import in_parallel

# The sums for the 52 cards are followed by the sum over everything.
ALL = 52


@kernel
def _sum_runouts(values: Array, boards: Array, suits: Array, kind_of: Ints, cards: Ints, sums: Ints) -> None:
    """Fills one flop's `sums[combo]`."""
    kinds = values.shape[1]
    with_card = np.zeros((ALL + 1, NO_SUIT + 1, kinds), dtype=np.int64)
    for runout in range(len(cards)):
        board, suit = boards[runout], suits[runout]
        if board != IMPOSSIBLE:
            for card in (cards[runout, 0], cards[runout, 1], ALL):
                for kind in range(OFF_SUIT_HANDS if suit == NO_SUIT else kinds):
                    with_card[card, suit, kind] += values[board, kind]
    for combo in range(len(cards)):
        if boards[combo] != IMPOSSIBLE:
            a, b = cards[combo, 0], cards[combo, 1]
            # The runout that has both of the hand's cards is taken off twice below.
            sums[combo] = values[boards[combo], kind_of[suits[combo], combo]]
            for suit in range(NO_SUIT + 1):
                kind = kind_of[suit, combo]
                sums[combo] += (
                    with_card[ALL, suit, kind] - with_card[a, suit, kind] - with_card[b, suit, kind]
                )


@kernel
def _add_deals(
    chosen: Flags, copies: int, boards: Array, suits: Array, kind_of: Ints, cards: Ints, deals: Array
) -> None:
    """Adds one flop's chosen combos to `deals[board, hand]`."""
    kinds = deals.shape[1]
    with_card = np.zeros((ALL + 1, NO_SUIT + 1, kinds), dtype=np.int32)
    for combo in range(len(cards)):
        if chosen[combo] and boards[combo] != IMPOSSIBLE:
            for card in (cards[combo, 0], cards[combo, 1], ALL):
                for suit in range(NO_SUIT + 1):
                    with_card[card, suit, kind_of[suit, combo]] += copies
            # On the runout that has both of its cards, the hand is taken off twice below.
            deals[boards[combo], kind_of[suits[combo], combo]] += copies
    for runout in range(len(cards)):
        board, suit, a, b = boards[runout], suits[runout], cards[runout, 0], cards[runout, 1]
        if board != IMPOSSIBLE:
            for kind in range(OFF_SUIT_HANDS if suit == NO_SUIT else kinds):
                deals[board, kind] += (
                    with_card[ALL, suit, kind] - with_card[a, suit, kind] - with_card[b, suit, kind]
                )


def sum_over_runouts(values: Array) -> Ints:
    """From `values[board, hand]` to their sums `[flop, combo]`, which are 0 where the two share a card."""
    each, kind_of = flops(), hand_kinds().of_combo
    sums = np.zeros(each.boards.shape, dtype=np.int64)
    in_parallel(
        lambda flop: _sum_runouts(values, each.boards[flop], each.suits[flop], kind_of, CARDS, sums[flop]),
        range(len(sums)),
    )
    return sums


def deals_on_the_river(chosen: Flags) -> Array:
    """From `chosen[flop, combo]` to `[board, hand]`: the number of real hands, flops and runouts that lead there."""
    each, hands = flops(), hand_kinds()
    deals = np.zeros((len(board_kinds().keys), len(hands.cards)), dtype=np.int32)
    for flop, copies in enumerate(each.copies):
        _add_deals(chosen[flop], copies, each.boards[flop], each.suits[flop], hands.of_combo, CARDS, deals)
    return deals
