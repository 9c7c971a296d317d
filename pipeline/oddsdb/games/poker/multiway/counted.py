"""Exact equity against one, two and three random hands: counted by ranks alone, then corrected one suit at a time."""

from fractions import Fraction
from functools import cache
from math import comb, prod

import numpy as np

from oddsdb.core.arrays import Ints, Shorts
from oddsdb.equipment.cards.deck import COMBOS, hand_name
from oddsdb.equipment.cards.evaluator import CHOOSE, RANK_BITS
from oddsdb.equipment.cards.strength_tables import CARDS, tables
from oddsdb.games.poker.multiway.graph_kernels import OPPONENTS, POT, chips_won
from oddsdb.games.poker.one_suit import CARDS_BY_LABEL, IN_SUIT, LABELS, kinds_of, suited_boards
from oddsdb.runtime.threads import in_parallel


def _chips(hands: Ints, strengths: Shorts, counts: Ints) -> tuple[Ints, Ints]:
    """`[board, hand]` combos of each pair of labels, and `[opponents - 1, board, hand]` chips for each combo."""
    is_one_label = hands[:, 0] == hands[:, 1]
    few = counts.astype(np.int8)
    combos = few.take(hands[:, 0], axis=1) * (few.take(hands[:, 1], axis=1) - is_one_label)
    combos[:, is_one_label] //= 2
    return combos, chips_won(hands, np.where(combos > 0, strengths, np.int16(-1)), counts)


@cache
def _kinds() -> tuple[Ints, Ints, Ints]:
    """Each kind of hand's rank pair, its mask in the suit, and the labels of its two cards."""
    kinds, kind_of = kinds_of(np.arange(len(COMBOS)))
    cards = CARDS[np.unique(kind_of[0], return_index=True)[1]]
    return kinds[:, 0], kinds[:, 1], cards // 4 + IN_SUIT * (cards % 4 == 0)


def chips_by_ranks(rank_boards: Ints) -> tuple[Ints, Ints]:
    """The combos of each rank pair on these rank boards, and what each wins as if flushes did not exist."""
    lookup = tables()
    hands = CARDS[np.unique(lookup.pair_of_combo, return_index=True)[1]] // 4
    return _chips(hands, lookup.by_ranks.T.take(rank_boards, axis=0), 4 - lookup.boards[rank_boards])


def chips_in_suit(off_suit: Ints, masks: Ints, rank_boards: Ints) -> tuple[Ints, Ints]:
    """The same by kind of hand and with flushes, on boards with `masks` in the suit and the ranks `off_suit`."""
    lookup, (pairs, held, hands) = tables(), _kinds()
    counts = np.tile(CARDS_BY_LABEL - np.bincount(off_suit, minlength=LABELS), (len(masks), 1))
    counts[:, IN_SUIT:] -= masks[:, None] & RANK_BITS > 0
    by_ranks = lookup.by_ranks.T[rank_boards].take(pairs, axis=1)
    return _chips(hands, np.maximum(by_ranks, lookup.flushes.take(masks[:, None] | held)), counts)


def showdowns(opponents: int) -> int:
    """Of one combo: the boards, times the deals to the opponents in order."""
    return comb(50, 5) * prod(comb(45 - 2 * seated, 2) for seated in range(opponents))


def exact_equities() -> dict[str, list[Fraction]]:
    """For each class, against one, two and three opponents."""
    lookup, pairs, kind_of = tables(), _kinds()[0], kinds_of(np.arange(len(COMBOS)))[1]
    pair_combos, plain = chips_by_ranks(np.arange(len(lookup.boards)))
    by_pair = np.einsum("b,bh,obh->ho", CHOOSE[4, lookup.boards].prod(axis=1), pair_combos, plain)

    def flush_change(boards: tuple[Ints, Ints, Ints]) -> Ints:
        off_suit, _, rank_boards = boards
        combos, chips = chips_in_suit(*boards)
        chips -= plain.take(rank_boards, axis=1).take(pairs, axis=2)
        suitings = CHOOSE[3, np.bincount(off_suit)].prod()
        change: Ints = suitings * np.einsum("bh,obh->ho", combos.astype(np.int64), chips)
        return change

    by_kind = np.sum(in_parallel(flush_change, suited_boards()), axis=0)
    # Those are sums over the combos of a rank pair, or of a kind, to which each adds the same.
    by_pair //= np.bincount(lookup.pair_of_combo)[:, None]
    by_kind //= np.bincount(kind_of[0])[:, None]
    by_combo = by_pair[lookup.pair_of_combo] + by_kind[kind_of].sum(axis=0)
    return {
        hand_name(combo): [Fraction(chips[n], POT * showdowns(n + 1)) for n in range(OPPONENTS)]
        for combo, chips in zip(COMBOS, by_combo.tolist(), strict=True)
    }
