"""Counts how each hand fares against all that the dealer can hold behind each upcard. No payout enters here.

The dealer can make a flush only in the upcard's suit. So all that matters of the player's suits is whether they make a
flush, and which ranks the player holds in that suit. A *view* is one of the 7,462 hands that differ in strength,
with those ranks.

The dealer's four hole cards are first counted by their ranks, as if there were no flush. Those that are all in the
upcard's suit are then taken out again, and put back with the strength of a flush.
"""

from dataclasses import dataclass
from functools import cache
from math import comb, prod

import numpy as np

from oddsdb.core.arrays import Array, Ints
from oddsdb.equipment.cards.deck import RANKS
from oddsdb.equipment.cards.evaluator import (
    BIT_COUNT,
    CATEGORY_SHIFT,
    CHOOSE,
    FLUSH_STRENGTH,
    MASK_COUNTS,
    MASKS,
    RANK_BITS,
    rank_multisets,
    rank_strength,
)

RESULTS = ("dealer_does_not_qualify", "win", "tie", "lose")
HOLE_CARDS = comb(46, 4)
# The weakest hand with which the dealer plays.
ACE_KING = int(rank_strength(np.array([rank in "AK432" for rank in RANKS])))


@dataclass(frozen=True)
class Views:
    """Each array has a row for each view, in the order of `keys`: from the weakest hand up."""

    # How many cards of each rank the player holds.
    ranks: Array
    strengths: Ints
    # The ranks held in the upcard's suit, as a mask.
    in_suit: Ints
    # By the upcard's rank: how many deals of the player's cards and the upcard give the view. It can be 0.
    deals: Ints
    # By the upcard's rank and RESULTS: how many of the dealer's HOLE_CARDS give that result.
    results: Array

    @property
    def categories(self) -> Ints:
        return self.strengths >> CATEGORY_SHIFT

    @property
    def keys(self) -> Ints:
        return _key(self.strengths, self.in_suit)


def _key(strengths: Ints, in_suit: Ints) -> Ints:
    return strengths << 13 | in_suit


def keys_of(hands: Array, upcards: Array, strengths: Ints) -> Ints:
    """The key of the view of each row of five cards."""
    in_suit = (RANK_BITS[hands // 4] * (hands % 4 == upcards[:, None] % 4)).sum(axis=1)
    return _key(strengths, in_suit)


def _list_views(hands: Array) -> tuple[Ints, Ints, Ints, Ints]:
    """Each view's row of `hands`, strength and ranks in the upcard's suit, and the ways to give the hand such suits."""
    held, found = (hands > 0) @ RANK_BITS, []
    plain, flush = rank_strength(hands), FLUSH_STRENGTH[held]
    for in_suit in MASKS[BIT_COUNT <= 5]:
        rows = np.flatnonzero(held & in_suit == in_suit)
        ways = CHOOSE[3, hands[rows] - MASK_COUNTS[in_suit]].prod(axis=1)
        # Five different ranks make a flush in the upcard's suit, or in any of the three others.
        flushes = (flush[rows] > 0) * {5: 1, 0: 3}.get(BIT_COUNT[in_suit], 0)
        for strengths, count in ((plain, ways - flushes), (flush, flushes)):
            found.append(np.stack([rows, strengths[rows], np.full_like(rows, in_suit), count])[:, count > 0])
    rows, strengths, masks, ways = np.concatenate(found, axis=1)
    order = np.argsort(_key(strengths, masks))
    return rows[order], strengths[order], masks[order], ways[order]


def _results(left: Array, rows: Ints, players: Ints, holes: Array, dealers: Ints) -> Array:
    """For each view, the ways to draw hole cards that give each of RESULTS.

    A row of `left` counts the cards of each rank to draw from. A view has one of these `rows`, and the strength
    `players`. A row of `holes` counts the ranks drawn, and gives the dealer the strength `dealers`.
    """
    order = np.argsort(dealers)
    ways_to_take = CHOOSE.T.astype(np.int32)[:, left.T.clip(0)]
    weaker = np.zeros((len(holes) + 1, len(left)), np.int32)
    for place, hole in enumerate(holes[order].tolist()):
        ways = prod(ways_to_take[taken, rank] for rank, taken in enumerate(hole) if taken)
        weaker[place + 1] = weaker[place] + ways
    # In order of strength the dealer's hands fall into four runs, one for each of RESULTS.
    qualified = np.searchsorted(dealers[order], ACE_KING)
    tied, better = (np.searchsorted(dealers[order], players + step).clip(qualified) for step in (0, 1))
    return np.diff([weaker[end, rows] for end in (0, qualified, tied, better, len(holes))], axis=0).T


@cache
def views() -> Views:
    hands, holes = rank_multisets(5), rank_multisets(4)
    rows, strengths, in_suit, ways = _list_views(hands)
    suit_masks, suit_rows = np.unique(in_suit, return_inverse=True)
    results = np.empty((len(rows), 13, len(RESULTS)), np.int32)
    for rank, upcard in enumerate(np.eye(13, dtype=np.int8)):
        suited = holes[(holes + upcard).max(axis=1) == 1]
        left, left_in_suit = 4 - hands - upcard, 1 - MASK_COUNTS[suit_masks]
        flushes = FLUSH_STRENGTH[(suited + upcard) @ RANK_BITS]
        results[:, rank] = (
            _results(left, rows, strengths, holes, rank_strength(holes + upcard))
            - _results(left_in_suit, suit_rows, strengths, suited, rank_strength(suited + upcard))
            + _results(left_in_suit, suit_rows, strengths, suited, flushes)
        )
    # The upcard has any of four suits, and is no card of the player's.
    deals = 4 * ways[:, None] * (1 - MASK_COUNTS[in_suit])
    return Views(hands.astype(np.int8)[rows], strengths, in_suit, deals, results)
