"""Seeded deals to a full table. One deal serves every number of opponents, and every hero among the cards left over."""

import numpy as np
from numpy.typing import NDArray

from oddsdb.core.arrays import Doubles, Ints, Shorts
from oddsdb.equipment.cards.deck import COMBOS, DECK, HANDS
from oddsdb.equipment.cards.evaluator import ALL_RANKS, CARD_BITS
from oddsdb.equipment.cards.strength_tables import COMBO_OF, HAND_OF, tables
from oddsdb.runtime.jit import kernel
from oddsdb.runtime.threads import in_parallel

# An unsigned index spares Numba its test for a negative one.
Unsigned = NDArray[np.uint16]

MOST_OPPONENTS = 8

_SEED = 0
_BATCHES, _DEALS_IN_A_BATCH = 400, 1_000
# It splits evenly among up to nine players.
_POT = 2520
_BOARD_CARDS = 5
_COMBO_COUNT = len(COMBOS)


@kernel
def _tally(
    decks: Unsigned,
    by_ranks: Shorts,
    suit_bits: Unsigned,
    flushes: Shorts,
    pair_of: Unsigned,
    class_of: Unsigned,
    fewest: int,
    chips: Ints,
) -> None:
    """Adds to `chips[class, n]` what the heroes win against the first n opponents, for each n from `fewest` up.

    A deck starts with the board and the opponents' hands. Its row of `by_ranks` has the strength of each rank pair
    on that board, and its row of `suit_bits` the rank bit of each card that is in the board's long suit.
    """
    best, split = np.empty(MOST_OPPONENTS + 1, dtype=np.int64), np.empty(MOST_OPPONENTS + 1, dtype=np.int64)
    classes, strengths = np.empty(_COMBO_COUNT, dtype=np.uint16), np.empty(_COMBO_COUNT, dtype=np.int16)
    for deal in range(len(decks)):
        deck, plain, bits = decks[deal], by_ranks[deal], suit_bits[deal]
        board = bits[0] | bits[1] | bits[2] | bits[3] | bits[4]
        top = leaders = 0
        for seat in range(1, MOST_OPPONENTS + 1):
            first = _BOARD_CARDS + 2 * (seat - 1)
            suited = board | bits[first] | bits[first + 1]
            strength = max(plain[pair_of[deck[first], deck[first + 1]]], flushes[suited])
            leaders = 1 if strength > top else leaders + (strength == top)
            top = max(top, strength)
            best[seat], split[seat] = top, _POT // (leaders + 1)
        # Most heroes lose at once. The next one is written over them, which is faster than a branch.
        alive, to_match = 0, best[fewest]
        for first in range(_BOARD_CARDS + 2 * MOST_OPPONENTS, len(deck)):
            card, with_first = deck[first], board | bits[first]
            for second in range(_BOARD_CARDS + 2 * MOST_OPPONENTS, first):
                strength = max(plain[pair_of[card, deck[second]]], flushes[with_first | bits[second]])
                classes[alive], strengths[alive] = class_of[card, deck[second]], strength
                alive += strength >= to_match
        for seat in range(fewest, MOST_OPPONENTS + 1):
            to_beat, tied = best[seat], split[seat]
            for hero in range(alive):
                won = _POT * (strengths[hero] > to_beat) + tied * (strengths[hero] == to_beat)
                chips[classes[hero], seat] += won


def kept_shares(fewest: int, batches: int = _BATCHES) -> tuple[Doubles, Doubles]:
    """`[class, opponents]`: the share of its equity against `fewest` that a class keeps, and its standard error.

    The heroes of one deal are not independent, so the error comes from the spread between batches of deals.
    """
    lookup = tables()
    by_board = np.ascontiguousarray(lookup.by_ranks.T)
    pair_of, class_of = (by_combo[COMBO_OF].astype(np.uint16) for by_combo in (lookup.pair_of_combo, HAND_OF))
    in_order = np.tile(DECK, (_DEALS_IN_A_BATCH, 1))

    def batch(number: int) -> Ints:
        decks = np.random.default_rng([_SEED, number]).permuted(in_order, axis=1)
        bits = CARD_BITS[decks]
        boards = lookup.read(bits[:, :_BOARD_CARDS].sum(axis=1))
        suit_bits = (bits >> boards.shifts[:, None] & ALL_RANKS).astype(np.uint16)
        chips = np.zeros((len(HANDS), MOST_OPPONENTS + 1), dtype=np.int64)
        by_ranks = by_board[boards.rank_boards]
        _tally(decks.astype(np.uint16), by_ranks, suit_bits, lookup.flushes, pair_of, class_of, fewest, chips)
        return chips

    won = np.array(in_parallel(batch, range(batches)))
    against_fewest = won[:, :, [fewest]]
    kept = won.mean(axis=0) / against_fewest.mean(axis=0)
    spread = (won - kept * against_fewest).std(axis=0, ddof=1)
    return kept, spread / against_fewest.mean(axis=0) / np.sqrt(batches)
