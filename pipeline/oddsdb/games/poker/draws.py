"""What two hole cards have on a board, in players' words: top pair, a set, a flush draw, a gutshot.

`poker_flop_odds` and `oddsdb hands --draws` both count these events. docs/poker-hands.md defines them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from oddsdb.core.arrays import Flags, Ints
from oddsdb.equipment.cards.deck import DECK, Combo
from oddsdb.equipment.cards.evaluator import (
    BIT_COUNT,
    CARD_BITS,
    CATEGORY_SHIFT,
    FULL_DECK,
    RANK_BITS,
    STRAIGHT,
    Deck,
    rank_strength,
    suit_masks,
)


def ranks_by_suit(cards: Ints) -> Ints:
    """`suit_masks` of the cards that the last axis lists."""
    return suit_masks(CARD_BITS[cards].sum(axis=-1))


@dataclass(frozen=True)
class Boards:
    """Boards of one size. Those that differ only in suits share a row of `rank_counts`."""

    suits: Ints
    rank_counts: Ints
    ranks_of: Ints
    size: int

    @classmethod
    def of(cls, cards: Ints) -> "Boards":
        counts = (cards[:, :, None] // 4 == np.arange(13)).sum(axis=1)
        _, first, ranks_of = np.unique(counts @ 8 ** np.arange(13), return_index=True, return_inverse=True)
        return cls(ranks_by_suit(cards), counts[first], ranks_of, cards.shape[1])

    @classmethod
    def flops(cls, dead: Sequence[int] = ()) -> "Boards":
        return cls.of(np.array(list(combinations(sorted({*DECK} - {*dead}), 3))))


def _straight_outs(hole: int, boards: Ints, deck: Deck) -> Ints:
    """For masks of ranks: those that would make a straight, and a better one than the board would then show."""
    cards = RANK_BITS[deck.lowest :]
    with_card = boards[:, None] | cards
    outs: Ints = (deck.straight_top[with_card | hole] > deck.straight_top[with_card]) @ cards
    return outs


def events(combo: Combo, boards: Boards, deck: Deck = FULL_DECK) -> dict[str, Flags]:
    """For each event, which boards have it. Boards that hold a card of the combo are left out.

    The ten categories come first, from the best down. The other events overlap with them and with each other.
    """
    hole_suits, (high, low) = ranks_by_suit(np.array([combo])), RANK_BITS[np.array(combo) // 4]
    possible = ~(boards.suits & hole_suits).any(axis=0)
    suits, ranks_of = boards.suits[:, possible] | hole_suits, boards.ranks_of[possible]

    with_hole = boards.rank_counts + np.bincount(np.array(combo) // 4, minlength=13)
    by_ranks = rank_strength(with_hole, deck)[ranks_of]
    place = np.maximum(by_ranks, deck.flush_strength[suits].max(axis=0)) >> CATEGORY_SHIFT
    made = {name: place == number for number, name in reversed(list(enumerate(deck.categories)))}

    # Masks of ranks, for each board.
    shown = (boards.rank_counts > 0) @ RANK_BITS
    outs = _straight_outs(high | low, shown, deck)[ranks_of]
    shown, shown_twice = shown[ranks_of], ((boards.rank_counts > 1) @ RANK_BITS)[ranks_of]
    matched = shown & (high | low)

    is_pair = high == low
    hits, pairs_a_hole_card = matched > 0, (matched > 0) & ~is_pair
    # How many of the board's ranks lie above the higher hole card, and above the best one that it pairs.
    overcards = BIT_COUNT[shown // (2 * high)]
    above_match = np.where(matched & high, overcards, BIT_COUNT[shown // (2 * low)])
    one_hole_pair = pairs_a_hole_card & made["one_pair"]

    has_card_to_come = boards.size < 5
    suited = (BIT_COUNT[suits] * (hole_suits > 0)).max(axis=0)
    flush_draw = (suited == 4) & has_card_to_come
    outs = outs * (place < deck.order.index(STRAIGHT)) * has_card_to_come
    # Two outs that lie five ranks apart are the two ends of four in a row.
    is_open = deck.with_low_ace(outs) & deck.with_low_ace(outs) >> 5 > 0
    return made | {
        "flush_draw": flush_draw,
        "backdoor_flush_draw": (suited == 3) & (boards.size == 3),
        "open_ender": is_open,
        "double_gutshot": (BIT_COUNT[outs] > 1) & ~is_open,
        "gutshot": BIT_COUNT[outs] == 1,
        "flush_and_straight_draw": flush_draw & (outs > 0),
        "hole_card_paired": pairs_a_hole_card,
        "top_pair": one_hole_pair & (above_match == 0),
        "pocket_pair_hit": hits & is_pair,
        "overpair": is_pair & (shown < high),
        "overcard_to_pair": is_pair & (overcards > 0),
        "set": is_pair & hits & made["three_of_a_kind"],
        "trips": pairs_a_hole_card & made["three_of_a_kind"],
        "top_pair_on_paired_board": (
            pairs_a_hole_card & (above_match == 0) & (shown_twice > 0) & made["two_pair"]
        ),
        "second_pair": one_hole_pair & (above_match == 1),
        "weak_pair": one_hole_pair & (above_match > 1),
        "pocket_pair_below_top": is_pair & (overcards > 0) & made["one_pair"],
        "two_overcards": (shown < low) & made["high_card"],
    }
