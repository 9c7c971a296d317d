"""The inner loops of the matchups. Strengths are 16-bit, so that a loop compares 16 boards at a time."""

from typing import Any

import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from oddsdb.core.arrays import Ints, Shorts
from oddsdb.runtime.jit import kernel

Int32s = NDArray[np.int32]

# The columns of a kind of hand, relative to one suit. An off-suit rank is -1 where that card is in the suit.
_RANK_PAIR, _MASK, _IN_SUIT, _FIRST_OFF_SUIT, _SECOND_OFF_SUIT = range(5)
_WEAKEST, _STRONGEST = np.int64(-1), np.int64(2**15 - 1)


def _bit_count_instruction(typing_context: Any, word: Any) -> Any:
    """The processor's own instruction, for which Numba has no function."""
    return word(word), lambda context, builder, signature, words: builder.ctpop(words[0])


bit_count: Any = intrinsic(_bit_count_instruction)


@kernel
def count_by_ranks(strengths: Shorts, ways: Shorts, held: Ints, deals: Ints) -> Int32s:
    """`[2, deal]`: the boards on which the hero is ahead of all, and behind none, as if flushes did not exist.

    A deal is the hero's rank pair, and then those of one or two villains. `strengths[pair, board]` is over the rank
    boards, `held[pair, rank]` counts a pair's cards, and `ways[rank, n, board]` the suitings of the board's cards of
    that rank once n of its cards are held.
    """
    counts, suitings = np.empty((2, len(deals)), dtype=np.int32), np.empty(strengths.shape[1], dtype=np.int16)
    for deal, pairs in enumerate(deals):
        for board in range(len(suitings)):
            suitings[board] = 1
        for rank in range(13):
            taken = 0
            for pair in pairs:
                taken += held[pair, rank]
            factors = ways[rank, taken]
            for board in range(len(suitings)):
                suitings[board] *= factors[board]
        mine, first, last = strengths[pairs[0]], strengths[pairs[1]], strengths[pairs[-1]]
        ahead = not_behind = np.int32(0)
        for board in range(len(suitings)):
            theirs = max(first[board], last[board])
            ahead = np.int32(ahead + suitings[board] * (mine[board] > theirs))
            not_behind = np.int32(not_behind + suitings[board] * (mine[board] >= theirs))
        counts[0, deal], counts[1, deal] = ahead, not_behind
    return counts


@kernel
def _strengths(
    by_ranks: Shorts, flushes: Shorts, kinds: Ints, masks: Ints, rank_boards: Ints, blocked: np.int64
) -> tuple[Shorts, Shorts]:
    """Each kind's strength without and with flushes; `blocked` where a card is in both hand and board."""
    # Padded to whole vectors of boards.
    plain = np.empty((len(kinds), (len(masks) + 63) // 64 * 64), dtype=np.int16)
    true = np.empty(plain.shape, dtype=np.int16)
    for k in range(len(kinds)):
        pair, mask = by_ranks[kinds[k, _RANK_PAIR]], kinds[k, _MASK]
        for board in range(plain.shape[1]):
            if board >= len(masks) or masks[board] & mask:
                plain[k, board] = true[k, board] = blocked
            else:
                plain[k, board] = pair[rank_boards[board]]
                true[k, board] = max(plain[k, board], flushes[masks[board] | mask])
    return plain, true


@kernel
def add_flush_wins(
    by_ranks: Shorts,
    flushes: Shorts,
    heroes: Ints,
    villains: Ints,
    masks: Ints,
    rank_boards: Ints,
    off_suit: Ints,
    left: Ints,
    change: Ints,
) -> None:
    """Adds to `change[hero, villain]` the wins that flushes make or undo, over boards with the same off-suit ranks.

    The boards have `masks` in the suit and the ranks `off_suit` outside it, of which `left[rank]` cards exist.
    """
    # A blocked hero is weakest and a blocked villain strongest, so an impossible board never counts as a win.
    hero_plain, hero_true = _strengths(by_ranks, flushes, heroes, masks, rank_boards, _WEAKEST)
    villain_plain, villain_true = _strengths(by_ranks, flushes, villains, masks, rank_boards, _STRONGEST)
    for h in range(len(heroes)):
        my_plain, my_true = hero_plain[h], hero_true[h]
        for v in range(len(villains)):
            can_flush = max(heroes[h, _IN_SUIT], villains[v, _IN_SUIT]) >= len(off_suit)
            if heroes[h, _MASK] & villains[v, _MASK] or not can_flush:
                continue
            suitings = 1
            for n in range(len(off_suit)):
                rank = off_suit[n]
                free = left[rank]
                free -= (heroes[h, _FIRST_OFF_SUIT] == rank) + (heroes[h, _SECOND_OFF_SUIT] == rank)
                free -= (villains[v, _FIRST_OFF_SUIT] == rank) + (villains[v, _SECOND_OFF_SUIT] == rank)
                if n and off_suit[0] == rank:
                    # Two cards of one rank, in either order.
                    suitings = suitings * max(free - 1, 0) // 2
                else:
                    suitings *= max(free, 0)
            if suitings:
                their_plain, their_true = villain_plain[v], villain_true[v]
                total = np.int16(0)
                for board in range(len(my_plain)):
                    gained = np.int16(my_true[board] > their_true[board])
                    total = np.int16(total + gained - np.int16(my_plain[board] > their_plain[board]))
                change[h, v] += suitings * total
