"""Heads-up wins before the flop, over every board, without dealing one. docs/poker-matchups.md explains how."""

from collections.abc import Collection, Sequence
from functools import cache
from itertools import product
from math import comb

import numpy as np
import polars as pl

from oddsdb.core.arrays import Ints, Shorts
from oddsdb.equipment.cards.deck import COMBOS, hand_name
from oddsdb.equipment.cards.evaluator import CARD_BITS, CHOOSE, FULL_DECK, RANK_BITS, Deck
from oddsdb.equipment.cards.strength_tables import CARDS, COMBO_BITS, tables
from oddsdb.games.poker.matchup_kernels import add_flush_wins, count_by_ranks
from oddsdb.games.poker.one_suit import kinds_of, suited_boards
from oddsdb.runtime.threads import cores, in_parallel


def suitings(left: Ints, deck: Deck = FULL_DECK) -> Shorts:
    """The `ways` of `count_by_ranks`, if `left[rank]` cards exist. Three hands can ask for six of a rank."""
    free = (left[:, None] - np.arange(7)).clip(0)
    return np.ascontiguousarray(CHOOSE[free[:, :, None], tables(deck).boards.T[:, None, :]], dtype=np.int16)


def _wins_by_ranks(heroes: Ints, villains: Ints, left: Ints, deck: Deck) -> Ints:
    lookup, ways = tables(deck), suitings(left, deck)
    mine, my_row = np.unique(lookup.pair_of_combo[heroes], return_inverse=True)
    theirs, their_column = np.unique(lookup.pair_of_combo[villains], return_inverse=True)
    shares = np.array_split(np.array(list(product(mine.tolist(), theirs.tolist()))), cores())
    counts = in_parallel(lambda deals: count_by_ranks(lookup.by_ranks, ways, lookup.pairs, deals)[0], shares)
    wins = np.concatenate(counts, dtype=np.int64).reshape(len(mine), len(theirs))
    return wins.take(my_row, axis=0).take(their_column, axis=1)


def _flush_wins(heroes: Ints, villains: Ints, dead_mask: int, left: Ints, deck: Deck) -> Ints:
    """By kinds: what one suit's flushes change. `left` counts the cards of each rank outside that suit."""
    lookup, boards = tables(deck), suited_boards(deck)

    def share(first: int) -> Ints:
        change = np.zeros((len(heroes), len(villains)), dtype=np.int64)
        for off_suit, masks, rank_boards in boards[first :: cores()]:
            live = masks & dead_mask == 0
            live_boards = masks[live], rank_boards[live], off_suit
            add_flush_wins(lookup.by_ranks, lookup.flushes, heroes, villains, *live_boards, left, change)
        return change

    total: Ints = np.sum(in_parallel(share, range(cores())), axis=0)
    return total


def board_count(dead: Collection[int] = (), deck: Deck = FULL_DECK) -> int:
    return comb(48 - len({*dead, *deck.missing}), 5)


def can_meet(
    heroes: Sequence[int] | Ints, villains: Sequence[int] | Ints, dead: Collection[int] = ()
) -> Ints:
    """1 for each pair of combos (indices into COMBOS) that share no card and hold no dead one, else 0."""
    mine, theirs = COMBO_BITS[heroes][:, None], COMBO_BITS[villains]
    gone = CARD_BITS[list(dead)].sum()
    meeting: Ints = ((mine & theirs == 0) & (mine & gone == 0) & (theirs & gone == 0)).astype(np.int8)
    return meeting


def preflop_wins(
    heroes: Sequence[int] | Ints,
    villains: Sequence[int] | Ints,
    dead: Collection[int] = (),
    deck: Deck = FULL_DECK,
) -> Ints:
    """On how many boards each hero combo (rows) beats each villain combo (columns); 0 where they cannot meet.

    Swap the two for the losses. The rest of `board_count` are ties. The work grows with the combos asked for.
    """
    mine, theirs, gone = np.asarray(heroes), np.asarray(villains), {*dead, *deck.missing}
    live = np.ones((13, 4), dtype=np.int64)
    live.flat[list(gone)] = 0
    wins = _wins_by_ranks(mine, theirs, live.sum(axis=1), deck)

    (my_kinds, my_kind_of), (their_kinds, their_kind_of) = kinds_of(mine), kinds_of(theirs)
    changes: dict[int, Ints] = {}
    for suit in range(4):
        # Suits with the same dead cards share one table, so without dead cards there is one in all.
        dead_mask = int(RANK_BITS @ (1 - live[:, suit]))
        if dead_mask not in changes:
            left_outside = live.sum(axis=1) - live[:, suit]
            changes[dead_mask] = _flush_wins(my_kinds, their_kinds, dead_mask, left_outside, deck)
        wins += changes[dead_mask].take(their_kind_of[suit], axis=1).take(my_kind_of[suit], axis=0)
    return wins * can_meet(mine, theirs, gone)


def combos_of(deck: Deck) -> Ints:
    """As indices into COMBOS."""
    return np.flatnonzero(CARDS[:, 1] >= len(deck.missing))


@cache
def all_wins(deck: Deck = FULL_DECK) -> Ints:
    """`preflop_wins` of each of `combos_of` the deck against every other. Its transpose holds the losses."""
    return preflop_wins(combos_of(deck), combos_of(deck), deck=deck)


def matchup_rows() -> pl.DataFrame:
    """One row per ordered pair of combos that can meet, numbered from 1 in the order of COMBOS."""
    everyone, wins = np.arange(len(COMBOS)), all_wins()
    heroes, villains = np.nonzero(can_meet(everyone, everyone))
    counts = {"wins": wins[heroes, villains], "losses": wins[villains, heroes]}
    frame = pl.DataFrame({"hero_order": heroes + 1, "villain_order": villains + 1, **counts})
    return frame.with_columns(ties=board_count() - pl.col("wins") - pl.col("losses"))


def hand_ranking(deck: Deck = FULL_DECK) -> list[str]:
    """The deck's classes by equity against a random hand, which orders them as wins less losses does."""
    wins, hands = all_wins(deck), (hand_name(COMBOS[index]) for index in combos_of(deck))
    lead = dict(zip(hands, (wins.sum(axis=1) - wins.sum(axis=0)).tolist(), strict=True))
    return sorted(lead, key=lambda hand: -lead[hand])
