"""Every Omaha hand's wins and ties against one random hand, without dealing them. docs/poker-matchups.md explains how.

A *kind* of hand, or of part of a hand, is its cards' labels in order.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import combinations, combinations_with_replacement
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsdb.core.arrays import Ints, Shorts
from oddsdb.equipment.cards.evaluator import CHOOSE
from oddsdb.equipment.cards.strength_tables import STRENGTHS, tables
from oddsdb.games.poker.omaha.strengths import HOLE_CARDS, PLAYED, five_cards, pair_strengths
from oddsdb.games.poker.one_suit import CARDS_BY_LABEL, IN_SUIT, LABELS, suited_boards
from oddsdb.runtime.jit import kernel
from oddsdb.runtime.threads import in_parallel

# Unsigned, so that a kernel need not test them for counting from the end.
Places = NDArray[np.uint16]
# For each kind of hand, on one board: how many opponents it beats, and how many it ties with.
Results = NDArray[np.int32]

# The cards of each label in the deck, when suits are ignored.
_BY_RANKS: Ints = np.repeat([4, 0], 13)
# A hand's parts are its subsets of none to three cards.
_PARTS = 15
_PAIRS = len(PLAYED)
# A multiple of the number of ways to hold any kind of part, so that dividing by that number leaves an integer.
_SCALE = 4**3 * 3**3
_NO_HAND = 2**16 - 1
# The boards are counted in so many shares, for the threads and the progress bar.
_SHARES = 100
# The kinds of hand with no card in the suit come first, and then those with one. These are too few for a flush.
_RANK_HANDS = comb(13 + 3, 4)
_FLUSHLESS_HANDS = _RANK_HANDS + 13 * comb(13 + 2, 3)


class _Kinds(NamedTuple):
    """The kinds of hand, and after them the kinds of part from the largest down to the empty one."""

    # A kind is `copies` cards of its `last` label, and the smaller kind `rest`.
    last: Places
    copies: Places
    rest: Places
    # For inclusion and exclusion: 1 for an even number of cards, and -1 for an odd one.
    signs: Ints
    # Of each kind of hand: its parts, its pairs' places among 26 × 26, and its kind when suits are ignored.
    parts: Places
    pairs: Places
    by_ranks: Places


class _SuitedBoard(NamedTuple):
    labels: list[int]
    rank_board: int

    def is_paired(self) -> bool:
        return len({label % 13 for label in self.labels}) < len(self.labels)


@cache
def _places() -> dict[tuple[int, ...], int]:
    kinds = [
        kind
        for size in range(HOLE_CARDS, -1, -1)
        for kind in combinations_with_replacement(range(LABELS), size)
        if not any(a == b >= IN_SUIT for a, b in combinations(kind, 2))
    ]
    kinds.sort(key=lambda kind: (-len(kind), sum(label >= IN_SUIT for label in kind)))
    return {kind: place for place, kind in enumerate(kinds)}


@cache
def _kinds() -> _Kinds:
    place = _places()
    filled, hands = [kind for kind in place if kind], [kind for kind in place if len(kind) == HOLE_CARDS]

    def places(numbers: Sequence[int] | Sequence[Sequence[int]]) -> Places:
        return np.array(numbers, dtype=np.uint16)

    return _Kinds(
        last=places([kind[-1] for kind in filled]),
        copies=places([kind.count(kind[-1]) for kind in filled]),
        rest=places([place[kind[: kind.index(kind[-1])]] for kind in filled]),
        signs=np.array([(-1) ** len(kind) for kind in place]),
        parts=places(
            [[place[p] for n in range(HOLE_CARDS) for p in combinations(hand, n)] for hand in hands]
        ),
        pairs=places([[LABELS * hand[a] + hand[b] for a, b in PLAYED] for hand in hands]),
        by_ranks=places([place[tuple(sorted(label % 13 for label in hand))] for hand in hands]),
    )


@kernel
def _fill_ways(kinds: _Kinds, left: Ints, ways: Ints) -> None:
    """In how many ways each kind can be held, if `left[label]` cards are there."""
    ways[-1] = 1
    for kind in range(len(kinds.last) - 1, -1, -1):
        ways[kind] = ways[kinds.rest[kind]] * CHOOSE[left[kinds.last[kind]], kinds.copies[kind]]


@kernel
def _sweep(kinds: _Kinds, pairs: Shorts, ways: Ints, results: Results) -> None:
    """Fills in the results on one board among the first `len(results)` kinds of hand.

    Going up in strength, `passed[part]` counts the hands so far that hold some given cards of that kind, times its sign
    and `_SCALE`. Its sum over a hand's parts leaves those that share no card with it.
    """
    parts = kinds.parts
    passed, step = np.empty(len(ways), dtype=np.int32), np.empty(len(ways), dtype=np.int32)
    for part in range(len(parts), len(ways)):
        passed[part], step[part] = 0, kinds.signs[part] * _SCALE / max(ways[part], 1)

    # The hands of each strength, as a linked list.
    first, following = np.empty(STRENGTHS, dtype=np.uint16), np.empty(len(results), dtype=np.uint16)
    for strength in range(STRENGTHS):
        first[strength] = _NO_HAND
    for hand in range(len(results)):
        if ways[hand]:
            strength = 0
            for n in range(_PAIRS):
                strength = max(strength, pairs[kinds.pairs[hand, n]])
            following[hand], first[strength] = first[strength], hand

    level = np.empty(len(results), dtype=np.uint16)
    for strength in range(STRENGTHS):
        size, hand = 0, first[strength]
        while hand != _NO_HAND:
            weaker = 0
            for n in range(_PARTS):
                weaker += passed[parts[hand, n]]
            results[hand, 0] = weaker // _SCALE
            level[size], size, hand = hand, size + 1, following[hand]
        for place in range(size):
            hand, held = level[place], ways[level[place]]
            for n in range(_PARTS):
                part = parts[hand, n]
                passed[part] += held * step[part]
        for place in range(size):
            hand, not_stronger = level[place], 0
            for n in range(_PARTS):
                not_stronger += passed[parts[hand, n]]
            # The hand itself is among them now, and its parts have counted it 1 - 4 + 6 - 4 = -1 times.
            results[hand, 1] = not_stronger // _SCALE + 1 - results[hand, 0]


@kernel
def _add_change(kinds: _Kinds, boards: int, ways: Ints, true: Results, plain: Results, totals: Ints) -> None:
    """Adds what the true results have over those by ranks, for all hands of each kind on so many boards."""
    for hand, by_ranks in enumerate(kinds.by_ranks):
        if ways[hand]:
            for n in range(2):
                totals[hand, n] += boards * ways[hand] * (true[hand, n] - plain[by_ranks, n])


def _ways(deck: Ints, board: Sequence[int] | Ints = ()) -> tuple[int, Ints]:
    """In how many ways the deck gives a board with these labels, and after it each kind."""
    taken = np.bincount(np.array(board, dtype=int), minlength=LABELS)
    ways = np.empty(len(_places()), dtype=np.int64)
    _fill_ways(_kinds(), deck - taken, ways)
    return int(CHOOSE[deck, taken].prod()), ways


def _count_by_ranks(rank_boards: Ints, plain: Results) -> Ints:
    """The wins and ties of all hands of each kind, as if flushes did not exist. Each board's go into `plain`."""
    totals = np.zeros((_RANK_HANDS, 2), dtype=np.int64)
    boards = np.array([np.repeat(range(13), counts) for counts in tables().boards[rank_boards]])
    for rank_board, board, pairs in zip(rank_boards, boards, pair_strengths(boards), strict=True):
        suitings, ways = _ways(_BY_RANKS, board)
        _sweep(_kinds(), pairs.ravel(), ways, plain[rank_board])
        totals += suitings * ways[:_RANK_HANDS, None] * plain[rank_board]
    return totals


def _boards_by_mask(rank_boards: Ints) -> list[list[_SuitedBoard]]:
    """The boards with three or more cards in the suit, grouped by those cards."""
    groups = defaultdict(list)
    for off_suit, masks, their_rank_boards in suited_boards():
        chosen = np.isin(their_rank_boards, rank_boards)
        for mask, rank_board in zip(masks[chosen].tolist(), their_rank_boards[chosen].tolist(), strict=True):
            in_suit = [IN_SUIT + rank for rank in range(13) if mask >> rank & 1]
            groups[mask].append(_SuitedBoard(off_suit.tolist() + in_suit, rank_board))
    return list(groups.values())


def _count_flush_changes(groups: Sequence[list[_SuitedBoard]], plain: Results) -> Ints:
    """What one suit's flushes change in the wins and ties of all hands of each kind."""
    kinds = _kinds()
    totals = np.zeros((len(kinds.parts), 2), dtype=np.int64)
    true = np.zeros(totals.shape, dtype=np.int32)
    for group in groups:
        boards, after_unpaired = sorted(group, key=_SuitedBoard.is_paired), False
        for board, pairs in zip(boards, pair_strengths(np.array([b.labels for b in boards])), strict=True):
            suitings, ways = _ways(CARDS_BY_LABEL, board.labels)
            # On an unpaired board only a flush beats a flush. So the flushes keep their results from the last such.
            keeps_flushes = after_unpaired and not board.is_paired()
            _sweep(kinds, pairs.ravel(), ways, true[:_FLUSHLESS_HANDS] if keeps_flushes else true)
            _add_change(kinds, suitings, ways, true, plain[board.rank_board], totals)
            after_unpaired = not board.is_paired()
    return totals


def _of_one_hand(totals: Ints, deck: Ints, labels: Ints) -> Ints:
    """From the totals of all hands of each kind, those of the hands with these labels."""
    kinds = [_places()[tuple(hand)] for hand in np.sort(labels).tolist()]
    results: Ints = totals[kinds] // _ways(deck)[1][kinds, None]
    return results


def wins_and_ties(hands: Ints, rank_boards: Sequence[int] | None = None) -> Ints:
    """For each row of four cards, its wins and its ties over all opponents and boards.

    `rank_boards`, which are places in `tables().boards`, keeps only the boards with those ranks.
    """
    chosen = np.array(range(len(tables().boards)) if rank_boards is None else rank_boards)
    plain = np.zeros((len(tables().boards), _RANK_HANDS, 2), dtype=np.int32)
    # Made here, and not by every thread at once.
    _kinds(), five_cards()

    shares = np.array_split(chosen, min(len(chosen), _SHARES))
    by_ranks = in_parallel(lambda share: _count_by_ranks(share, plain), shares, bar=(0, 0.1))
    results = _of_one_hand(np.sum(by_ranks, axis=0), _BY_RANKS, hands // 4)

    groups = _boards_by_mask(chosen)
    counted = in_parallel(
        lambda n: _count_flush_changes(groups[n::_SHARES], plain), range(_SHARES), bar=(0.1, 1)
    )
    changes = np.sum(counted, axis=0)
    for suit in range(4):
        results += _of_one_hand(changes, CARDS_BY_LABEL, hands // 4 + IN_SUIT * (hands % 4 == suit))
    return results
