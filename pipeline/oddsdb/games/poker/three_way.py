"""Three classes all-in before the flop, over every deal and board. docs/poker-matchups.md explains how."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import comb

import numpy as np
import polars as pl

from oddsdb.core.arrays import Ints, Shorts
from oddsdb.equipment.cards.deck import COMBOS, HANDS
from oddsdb.equipment.cards.strength_tables import COMBO_BITS, HAND_OF, tables
from oddsdb.games.poker.matchup_kernels import Int32s, count_by_ranks
from oddsdb.games.poker.matchups import suitings
from oddsdb.games.poker.one_suit import kinds_of, suited_boards
from oddsdb.games.poker.three_way_kernels import (
    BLOCK_BOARDS,
    BLOCKED,
    PADDED_KINDS,
    add_flush_changes,
    sum_over_combos,
)
from oddsdb.runtime.threads import in_parallel

_BOARDS = comb(46, 5)
# About 600,000 rows, so that the whole table is never in memory as text.
_HEROES_PER_FRAME = 22


@dataclass(frozen=True)
class _Block:
    """Boards with three or more cards of one suit, and the same ranks outside it. See `add_flush_changes`."""

    strengths: Shorts
    free: Int32s
    held: Int32s
    is_paired: bool
    # So many kinds have enough of the suit for a flush on these boards. They come first.
    flush_kinds: int


def _blocks(kinds: Ints) -> Iterator[_Block]:
    lookup = tables()
    pairs, hand_masks, in_suit, off_suit_ranks = kinds[:, 0], kinds[:, 1], kinds[:, 2], kinds[:, 3:]
    for off_suit, all_masks, all_rank_boards in suited_boards():
        is_paired = len(set(off_suit)) < len(off_suit)
        # Where the boards have fewer than two off-suit cards, there is one way to have none.
        free, held = np.ones(2, dtype=np.int32), np.zeros((2, PADDED_KINDS), dtype=np.int32)
        for card, rank in enumerate(off_suit):
            free[card] = 2 if card and is_paired else 3
            held[card, : len(kinds)] = (off_suit_ranks == rank).sum(axis=1)
        for start in range(0, len(all_masks), BLOCK_BOARDS):
            block = slice(start, start + BLOCK_BOARDS)
            masks = all_masks[block, None]
            plain = lookup.by_ranks[pairs, all_rank_boards[block, None]]
            true = np.maximum(plain, lookup.flushes[masks | hand_masks])
            strengths = np.full((2, BLOCK_BOARDS, PADDED_KINDS), BLOCKED, dtype=np.int16)
            strengths[:, : len(masks), : len(kinds)] = np.where(masks & hand_masks, BLOCKED, [plain, true])
            yield _Block(strengths, free, held, is_paired, int((in_suit >= len(off_suit)).sum()))


class _Counter:
    """Holds the tables that the counts of all heroes share."""

    def __init__(self) -> None:
        kinds, kind_of = kinds_of(np.arange(len(COMBOS)))
        most_in_suit_first = np.argsort(-kinds[:, 2], kind="stable")
        self._kinds = len(kinds)
        self._kind_of = np.argsort(most_in_suit_first)[kind_of]
        self._blocks = list(_blocks(kinds[most_in_suit_first]))
        self._ways = suitings(np.full(13, 4))

    def _by_ranks(self, hero: int) -> Int32s:
        """The counts for a rank pair as if flushes did not exist, by the rank pairs of both villains."""
        lookup = tables()
        first, second = np.triu_indices(len(lookup.pairs))
        deals = np.column_stack([np.full_like(first, hero), first, second])
        counts = np.empty((2, len(lookup.pairs), len(lookup.pairs)), dtype=np.int32)
        counts[:, first, second] = count_by_ranks(lookup.by_ranks, self._ways, lookup.pairs, deals)
        counts[:, second, first] = counts[:, first, second]
        return counts

    def _flush_changes(self, hero: int) -> Int32s:
        """What one suit's flushes change for a kind of hero, by the kinds of both villains."""
        changes = np.zeros((2, PADDED_KINDS, PADDED_KINDS), dtype=np.int32)
        for block in self._blocks:
            # Nothing changes unless somebody can flush, and the second villain can only if the first can.
            firsts = self._kinds if hero < block.flush_kinds else block.flush_kinds
            add_flush_changes(block.strengths, block.free, block.held, block.is_paired, hero, firsts, changes)
        return np.triu(changes) + np.triu(changes, 1).transpose(0, 2, 1)

    def count(self, hands: Sequence[int]) -> Ints:
        """For classes of the same two ranks: `[hero, (deals, wins, wins or splits), villain, second villain]`."""
        lookup = tables()
        # Swapping suits turns a combo into any other of its class, so the first stands for them all.
        heroes = np.searchsorted(HAND_OF, hands)
        by_ranks = self._by_ranks(lookup.pair_of_combo[heroes[0]])
        changes = {kind: self._flush_changes(kind) for kind in np.unique(self._kind_of[:, heroes])}
        totals = np.zeros((len(hands), 3, len(HANDS), len(HANDS)), dtype=np.int64)
        for hero, total in zip(heroes, totals, strict=True):
            by_suit = np.stack([changes[kind] for kind in self._kind_of[:, hero]])
            left = np.flatnonzero(COMBO_BITS & COMBO_BITS[hero] == 0)
            pair_of, kind_of = lookup.pair_of_combo[left], self._kind_of.take(left, axis=1)
            sum_over_combos(by_ranks, by_suit, COMBO_BITS[left], pair_of, kind_of, HAND_OF[left], total)
            total *= np.count_nonzero(HAND_OF[hero] == HAND_OF)
        in_both_orders: Ints = totals + totals.swapaxes(2, 3)
        return in_both_orders


def _of_all_players(counts: Ints) -> Ints:
    """The sum of the hero's count and those of both villains in the same matchup."""
    total: Ints = counts + counts.transpose(1, 0, 2) + counts.transpose(1, 2, 0)
    return total


def _split_sixths(showdowns: Ints, wins: Ints, splits: Ints) -> Ints:
    """The hero's share of its split pots. A split pot is counted by two players, or once more if all three share it."""
    split_pots = showdowns - _of_all_players(wins)
    among_three = _of_all_players(splits) - 2 * split_pots
    return 3 * (splits - among_three) + 2 * among_three


def _counts(chosen: list[int]) -> Ints:
    counter = _Counter()
    same_ranks = [list(group) for _, group in groupby(chosen, lambda hand: HANDS[hand][:2])]
    parts = in_parallel(
        lambda hands: counter.count(hands)[..., chosen, :][..., chosen], same_ranks, bar=(0, 1)
    )
    return np.concatenate(parts).swapaxes(0, 1)


def three_way_rows(hands: Sequence[str] = HANDS) -> Iterator[pl.DataFrame]:
    """One row per ordered triple of these classes that can be dealt, in chart order, a few heroes at a time.

    `deals` counts the triples of combos. `split_sixths` is the hero's share of the split pots, in sixths of a pot.
    """
    chosen = sorted({HANDS.index(hand) for hand in hands})
    deals, wins, wins_or_splits = _counts(chosen)
    split_sixths = _split_sixths(deals * _BOARDS, wins, wins_or_splits - wins)
    names = pl.Series([HANDS[hand] for hand in chosen])
    for start in range(0, len(chosen), _HEROES_PER_FRAME):
        heroes, villains, second_villains = np.nonzero(deals[start : start + _HEROES_PER_FRAME])
        cells = start + heroes, villains, second_villains
        yield pl.DataFrame(
            {
                "hero": names[start + heroes],
                "villain": names[villains],
                "second_villain": names[second_villains],
                "deals": deals[cells],
                "wins": wins[cells],
                "split_sixths": split_sixths[cells],
            }
        )
