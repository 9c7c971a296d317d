"""Heads-up wins before the flop, over every board, without dealing one. docs/poker-matchups.md explains how."""

from collections.abc import Collection, Sequence
from functools import cache
from math import comb

import numpy as np
import polars as pl

from oddsdb.core.arrays import Ints
from oddsdb.equipment.cards.deck import COMBOS, hand_name
from oddsdb.equipment.cards.evaluator import CHOOSE, FULL_DECK, RANK_BITS, Deck
from oddsdb.equipment.cards.strength_tables import CARD_BITS, CARDS, COMBO_BITS, tables
from oddsdb.games.poker.matchup_kernels import add_flush_wins, count_by_ranks
from oddsdb.games.poker.one_suit import kinds_of, suited_boards
from oddsdb.runtime.threads import cores, in_parallel


def _wins_by_ranks(heroes: Ints, villains: Ints, left: Ints, deck: Deck) -> Ints:
    lookup = tables(deck)
    mine, theirs = lookup.pair_of_combo[heroes], lookup.pair_of_combo[villains]
    free = (left[:, None] - np.arange(5)).clip(0)
    ways = np.ascontiguousarray(CHOOSE[free[:, :, None], lookup.boards.T[:, None, :]], dtype=np.int16)
    wins = np.zeros((len(lookup.pairs),) * 2, dtype=np.int64)
    in_parallel(
        lambda share: count_by_ranks(lookup.by_ranks, ways, lookup.pairs, share, np.unique(theirs), wins),
        np.array_split(np.unique(mine), cores()),
    )
    return wins.take(mine, axis=0).take(theirs, axis=1)


def _flush_wins(heroes: Ints, villains: Ints, dead_mask: int, left: Ints, deck: Deck) -> Ints:
    """By kinds: what one suit's flushes change. `left` counts the cards of each rank outside that suit."""
    lookup, boards = tables(deck), suited_boards(deck)

    def share(first: int) -> Ints:
        change = np.zeros((len(heroes), len(villains)), dtype=np.int64)
        for off_suit, masks, rank_boards in boards[first :: cores()]:
            live = masks & dead_mask == 0
            add_flush_wins(
                lookup.by_ranks,
                lookup.flushes,
                heroes,
                villains,
                masks[live],
                rank_boards[live],
                off_suit,
                left,
                change,
            )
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
            changes[dead_mask] = _flush_wins(
                my_kinds, their_kinds, dead_mask, live.sum(axis=1) - live[:, suit], deck
            )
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
