"""How each kind of hand fares against the dealer's 990 hands on each kind of board. No payout enters the count.

A table `[board, hand]` has a place for every two kinds. Where they would share a card, it holds a small number that
means nothing.
"""

from dataclasses import dataclass
from math import comb
from typing import Any

import numpy as np

from oddsdb.core.arrays import Array, Ints
from oddsdb.equipment.cards.evaluator import CATEGORIES, HIGH_CARD, RANK_BITS
from oddsdb.equipment.cards.strength_tables import tables
from oddsdb.games.ultimate_texas_holdem.kinds import board_kinds, hand_kinds
from oddsdb.games.ultimate_texas_holdem.rules import RESULTS
from oddsdb.runtime.jit import kernel
from oddsdb.runtime.threads import in_parallel

DEALER_HANDS = comb(45, 2)
# What is counted of the dealer's hands.
WEAKER, NOT_STRONGER, NOT_QUALIFIED = range(3)
_BLOCK = 512


@kernel
def _count_dealers(
    strengths: Array, order: Ints, left: Ints, cards: Ints, qualifies: int, counts: Array
) -> None:
    """Fills `counts[board, hand]`. `order` sorts a board's hands, and `left` counts its unseen cards of each kind.

    It passes over the hands from the weakest up, and keeps the number passed and the number that hold any one card.
    The dealer can have those passed, less the ones that hold either of the player's cards.
    """
    hands = len(cards)
    for board in range(len(strengths)):
        passed, with_card = 0, np.zeros(26, dtype=np.int64)
        start = 0
        while start < hands:
            level, end = strengths[board, order[board, start]], start
            while end < hands and strengths[board, order[board, end]] == level:
                hand = order[board, end]
                counts[board, hand, WEAKER] = passed - with_card[cards[hand, 0]] - with_card[cards[hand, 1]]
                end += 1
            for place in range(start, end):
                a, b = cards[order[board, place], 0], cards[order[board, place], 1]
                if a == b:
                    passed += left[board, a] * (left[board, a] - 1) // 2
                    with_card[a] += left[board, a] - 1
                else:
                    passed += left[board, a] * left[board, b]
                    with_card[a] += left[board, b]
                    with_card[b] += left[board, a]
            # The player's own hand is now among those passed. It holds both cards, and so is taken off twice.
            for place in range(start, end):
                hand = order[board, place]
                counts[board, hand, NOT_STRONGER] = (
                    passed - with_card[cards[hand, 0]] - with_card[cards[hand, 1]] + 1
                )
            if level < qualifies and (end == hands or strengths[board, order[board, end]] >= qualifies):
                for hand in range(hands):
                    others = passed - with_card[cards[hand, 0]] - with_card[cards[hand, 1]]
                    counts[board, hand, NOT_QUALIFIED] = others + (strengths[board, hand] < qualifies)
            start = end


@kernel
def results(counts: Array, board: int, hand: int) -> tuple[Any, ...]:
    """How many of the dealer's hands give each of RESULTS. Those that do not qualify are the weakest of all."""
    weaker, not_stronger = counts[board, hand, WEAKER], counts[board, hand, NOT_STRONGER]
    not_qualified = np.int64(counts[board, hand, NOT_QUALIFIED])
    win_no_qualifier, lose_no_qualifier = min(weaker, not_qualified), max(not_qualified - not_stronger, 0)
    return (
        weaker - win_no_qualifier,
        win_no_qualifier,
        not_stronger - weaker,
        DEALER_HANDS - not_stronger - lose_no_qualifier,
        lose_no_qualifier,
    )


@kernel
def _values(counts: Array, categories: Array, nets: Ints, values: Array) -> None:
    for board in range(counts.shape[0]):
        for hand in range(counts.shape[1]):
            dealers, value = results(counts, board, hand), 0
            for result in range(len(dealers)):
                value += dealers[result] * nets[categories[board, hand], result]
            values[board, hand] = value


@kernel
def _tally(counts: Array, categories: Array, deals: Array, totals: Ints) -> None:
    for board in range(counts.shape[0]):
        for hand in range(counts.shape[1]):
            if deals[board, hand]:
                dealers = results(counts, board, hand)
                for result in range(len(dealers)):
                    totals[categories[board, hand], result] += dealers[result] * deals[board, hand]


@dataclass(frozen=True)
class Showdowns:
    # `[board, hand]`: the three counts of the dealer's hands, and the category of the player's.
    counts: Array
    categories: Array

    def values(self, nets: Ints) -> Array:
        """`[board, hand]`: the sum of `nets[category, result]` over the dealer's hands."""
        is_small = np.abs(nets).max() * DEALER_HANDS < 2**31
        values = np.empty(self.categories.shape, dtype=np.int32 if is_small else np.int64)
        _values(self.counts, self.categories, nets, values)
        return values

    def tally(self, deals: Array) -> Ints:
        """`[category, result]`: how `deals[board, hand]` end, each against all of the dealer's hands."""
        totals = np.zeros((len(CATEGORIES), len(RESULTS)), dtype=np.int64)
        _tally(self.counts, self.categories, deals, totals)
        return totals


def count_showdowns() -> Showdowns:
    """It is not cached, since it takes 100 MB."""
    lookup, hands, boards = tables(), hand_kinds(), board_kinds()
    rank_boards, masks = boards.rank_boards, boards.masks[:, None]
    in_suit, has_suit = masks & RANK_BITS > 0, masks > 0
    off_suit = lookup.boards[rank_boards] - in_suit
    left = np.hstack([np.where(has_suit, 3, 4) - off_suit, has_suit & ~in_suit])
    by_ranks = np.ascontiguousarray(lookup.by_ranks[hands.pairs].T)
    category_of = lookup.categories.astype(np.int8)
    qualifies = int(np.count_nonzero(category_of == HIGH_CARD))
    counts = np.zeros((len(masks), len(hands.cards), 3), dtype=np.int16)
    categories = np.empty(counts.shape[:2], dtype=np.int8)

    def count(start: int) -> None:
        block = slice(start, start + _BLOCK)
        strengths = np.maximum(by_ranks[rank_boards[block]], lookup.flushes.take(masks[block] | hands.masks))
        categories[block] = category_of.take(strengths)
        order = np.argsort(strengths, kind="stable")
        _count_dealers(strengths, order, left[block], hands.cards, qualifies, counts[block])

    in_parallel(count, range(0, len(masks), _BLOCK))
    return Showdowns(counts, categories)
