"""The strength of Omaha hands, by way of every two hole cards' strength on a board.

A board has at most one suit with three cards. So all that matters of a card is its label: see `one_suit`.
Strengths are renumbered from 0 to below `STRENGTHS`, so that they fit 16 bits.
"""

from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np

from oddsdb.core.arrays import Ints, Shorts
from oddsdb.equipment.cards.evaluator import (
    CATEGORY_SHIFT,
    FLUSH_STRENGTH,
    RANK_BITS,
    rank_multisets,
    rank_strength,
)
from oddsdb.equipment.cards.strength_tables import RANK_KEYS
from oddsdb.games.poker.one_suit import IN_SUIT, LABELS
from oddsdb.runtime.jit import kernel

HOLE_CARDS = 4
# The six ways to play two of the four hole cards.
PLAYED = tuple(combinations(range(HOLE_CARDS), 2))


@dataclass(frozen=True)
class FiveCards:
    """`plain[a, b, c, 13 * d + e]` is the strength of five ranks in mixed suits, and `suited` of the same in one."""

    plain: Shorts
    suited: Shorts
    category_of_strength: Ints


@cache
def five_cards() -> FiveCards:
    ranks = np.indices((13,) * 5).reshape(5, 13, 13, 13, 13 * 13)
    multisets = rank_multisets(5)
    # Five cards of a rank find some other hand here, but cannot be dealt and so never count.
    found = np.searchsorted(multisets @ RANK_KEYS, RANK_KEYS[ranks].sum(axis=0)).clip(max=len(multisets) - 1)
    plain, suited = rank_strength(multisets), FLUSH_STRENGTH
    ladder = np.union1d(plain, suited)
    return FiveCards(
        np.searchsorted(ladder, plain).astype(np.int16)[found],
        np.searchsorted(ladder, suited).astype(np.int16)[np.bitwise_or.reduce(RANK_BITS[ranks])],
        ladder >> CATEGORY_SHIFT,
    )


@kernel
def _fill_pairs(plain: Shorts, suited: Shorts, boards: Ints, pairs: Shorts) -> None:
    by_ranks, by_flush = np.empty(13 * 13, dtype=np.int16), np.empty(13 * 13, dtype=np.int16)
    for n, board in enumerate(boards):
        for held in range(13 * 13):
            by_ranks[held] = by_flush[held] = 0
        for third in range(len(board)):
            for second in range(third):
                for first in range(second):
                    a, b, c = board[first], board[second], board[third]
                    row = plain[a % 13, b % 13, c % 13]
                    for held in range(len(row)):
                        by_ranks[held] = max(by_ranks[held], row[held])
                    if min(a, b, c) >= IN_SUIT:
                        row = suited[a % 13, b % 13, c % 13]
                        for held in range(len(row)):
                            by_flush[held] = max(by_flush[held], row[held])
        for d in range(13):
            for e in range(13):
                strength = by_ranks[13 * d + e]
                pairs[n, d, e] = pairs[n, d, IN_SUIT + e] = pairs[n, IN_SUIT + d, e] = strength
                pairs[n, IN_SUIT + d, IN_SUIT + e] = max(strength, by_flush[13 * d + e])


def pair_strengths(boards: Ints) -> Shorts:
    """`[board, label, label]`: the best that two hole cards make with three of the board's, which are labels too."""
    pairs = np.empty((len(boards), LABELS, LABELS), dtype=np.int16)
    _fill_pairs(five_cards().plain, five_cards().suited, np.ascontiguousarray(boards), pairs)
    return pairs


def labels(cards: Ints, boards: Ints) -> Ints:
    """`[board, card]`: the cards' labels on each board. `cards` is one row for all boards, or a row for each."""
    longest = np.argmax([(boards % 4 == suit).sum(axis=1) for suit in range(4)], axis=0)
    labelled: Ints = cards // 4 + IN_SUIT * (cards % 4 == longest[:, None])
    return labelled


def hand_strengths(pairs: Shorts, held: Ints) -> Shorts:
    """`[board, player]`. A row of `held` has the labels of the first player's cards, then the second's, and so on."""
    hands, board = held.reshape(len(held), -1, HOLE_CARDS), np.arange(len(held))[:, None]
    best: Shorts = np.max([pairs[board, hands[..., a], hands[..., b]] for a, b in PLAYED], axis=0)
    return best
