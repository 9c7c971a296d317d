"""The inner loops of the three-way matchups. Each counts for one hero, against every two villains.

Counts come in twos along their first axis: the boards on which the hero is ahead of both villains, and those on which
it is behind neither. Strengths are whole numbers, so the second count is the first with a head start of 1.
"""

import numpy as np

from oddsdb.core.arrays import Ints, Shorts
from oddsdb.games.poker.matchup_kernels import Int32s, bit_count
from oddsdb.runtime.jit import kernel

_HEAD_STARTS = 2
# A set of boards is nine words of 32 bits, which just holds the 286 ways to have three cards in a suit.
_WORDS, _WORD_BITS = 9, 32
BLOCK_BOARDS = _WORDS * _WORD_BITS
# The 338 kinds of hand, padded to whole vectors. Sizes are constants, so that the compiler unrolls and vectorizes.
_VECTOR = 16
PADDED_KINDS = 22 * _VECTOR
# The strength of a hand that shares a card with the board. Nobody beats or ties it.
BLOCKED = 2**15 - 1
_PLAIN, _TRUE = range(2)


@kernel
def add_flush_changes(
    strengths: Shorts, free: Int32s, held: Int32s, is_paired: bool, hero: int, firsts: int, changes: Int32s
) -> None:
    """Adds to `changes[head start, first, second]` what flushes change on one block of boards.

    It covers the kinds `first < firsts` and `second >= first`. Other cells, and those of kinds that cannot be dealt
    together, mean nothing. `strengths[plain or true, board, kind]` is without and with flushes. Each of the boards' two
    off-suit cards can be any of `free[card]`, less `held[card, kind]` for each hand. `is_paired` if they share a rank.
    """
    beaten = np.empty((2, _WORDS, PADDED_KINDS), dtype=np.uint32)
    for head_start in range(_HEAD_STARTS):
        # For each kind, a bit for each board on which the hero beats it.
        beaten.fill(0)
        for reading in (_PLAIN, _TRUE):
            for board in range(BLOCK_BOARDS):
                if strengths[reading, board, hero] != BLOCKED:
                    mine = np.int16(strengths[reading, board, hero] + head_start)
                    word, bit = board // _WORD_BITS, np.uint32(1 << board % _WORD_BITS)
                    for kind in range(PADDED_KINDS):
                        is_beaten = mine > strengths[reading, board, kind]
                        beaten[reading, word, kind] |= bit if is_beaten else np.uint32(0)

        for first in range(firsts):
            free_one = free[0] - held[0, hero] - held[0, first]
            free_other = free[1] - held[1, hero] - held[1, first]
            # From the start of a vector. An unsigned index is not tested for counting from the end.
            for second in range(np.uint64(first - first % _VECTOR), np.uint64(PADDED_KINDS)):
                gained = np.int32(0)
                for word in range(_WORDS):
                    true = bit_count(np.uint32(beaten[_TRUE, word, first] & beaten[_TRUE, word, second]))
                    plain = bit_count(np.uint32(beaten[_PLAIN, word, first] & beaten[_PLAIN, word, second]))
                    gained = np.int32(gained + true - plain)
                suitings = np.int32((free_one - held[0, second]) * (free_other - held[1, second]))
                # Two cards of one rank were counted in either order.
                changes[head_start, first, second] += gained * (suitings // 2 if is_paired else suitings)


@kernel
def sum_over_combos(
    by_ranks: Int32s, changes: Int32s, bits: Ints, pair_of: Ints, kind_of: Ints, hand_of: Ints, totals: Ints
) -> None:
    """Adds one hero combo's deals, and its two counts over them, to `totals[figure, first class, second class]`.

    `changes[suit]` is for the hero's kind in that suit. The arrays after it describe the combos that the hero leaves,
    of which each two are dealt in one order only.
    """
    counts = np.empty((_HEAD_STARTS, len(bits)), dtype=np.int32)
    for first in range(len(bits)):
        for head_start in range(_HEAD_STARTS):
            count, by_pair = counts[head_start], by_ranks[head_start, pair_of[first]]
            for second in range(first):
                count[second] = by_pair[pair_of[second]]
            for suit in range(4):
                by_kind = changes[suit, head_start, kind_of[suit, first]]
                for second in range(first):
                    count[second] += by_kind[kind_of[suit, second]]
        hand = hand_of[first]
        deals, ahead, not_behind = totals[0, hand], totals[1, hand], totals[2, hand]
        for second in range(first):
            if not bits[first] & bits[second]:
                deals[hand_of[second]] += 1
                ahead[hand_of[second]] += counts[0, second]
                not_behind[hand_of[second]] += counts[1, second]
