"""Which paytable hands five cards can show, for whole arrays of sets of cards."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from oddsdb.core.arrays import Flags, Ints
from oddsdb.equipment.cards.deck import RANKS
from oddsdb.equipment.cards.draw_poker.hands import Hand, Wild
from oddsdb.equipment.cards.evaluator import ALL_RANKS, BIT_COUNT, MASKS, STRAIGHT_TOP, suit_masks

_STRAIGHTS = MASKS[(BIT_COUNT == 5) & (STRAIGHT_TOP > 0)]
_FITS_A_STRAIGHT: Flags = (MASKS[:, None] & ~_STRAIGHTS == 0).any(axis=1)


def _mask(ranks: str) -> int:
    return sum(1 << RANKS.index(rank) for rank in ranks)


@dataclass(frozen=True, eq=False)
class Shapes:
    """All that matters of each set of five cards. Only `wilds` counts the wild cards."""

    wilds: Ints
    is_suited: Flags
    # Row n has the ranks that are held n times or more, for n from 0 to 5.
    held: Ints

    def of_a_kind(self, count: int) -> Ints:
        """The ranks of which the wild cards can complete this many."""
        ranks: Ints = np.take_along_axis(self.held, np.maximum(count - self.wilds, 0)[None], axis=0)[0]
        return ranks

    @property
    def is_run(self) -> Flags:
        runs: Flags = (self.held[2] == 0) & _FITS_A_STRAIGHT[self.held[1]]
        return runs

    @property
    def is_royal(self) -> Flags:
        royals: Flags = self.is_suited & (self.held[1] & ~_mask("TJQKA") == 0)
        return royals

    def has_four(self, hand: Hand) -> Flags:
        """The fifth card is one of another rank. If there is none, it is a wild card, and any kicker."""
        made = np.zeros(len(self.wilds), dtype=bool)
        fours = self.of_a_kind(4)
        for rank in map(_mask, hand.ranks):
            others = self.held[1] & ~rank
            made |= (fours & rank > 0) & ((others == 0) | (others & _mask(hand.kickers) > 0))
        return made


def shapes_of(sets: Ints, wild: Wild) -> Shapes:
    natural = ALL_RANKS & ~_mask("2") if wild == "deuces" else ALL_RANKS
    suits = suit_masks(sets) & natural
    held = np.zeros((6, len(sets)), dtype=np.int64)
    held[0] = ALL_RANKS
    for mask in suits:
        held[1:] |= held[:-1] & mask
    lengths = BIT_COUNT[suits]
    return Shapes(5 - lengths.sum(axis=0), lengths.max(axis=0) == lengths.sum(axis=0), held)


_RULES: dict[str, Callable[[Shapes, Hand], Flags]] = {
    "royal_flush": lambda cards, _: cards.is_royal & (cards.wilds == 0),
    "four_deuces": lambda cards, hand: (cards.wilds == 4) & (cards.held[1] & _mask(hand.kickers) > 0),
    "wild_royal_flush": lambda cards, _: cards.is_royal & (cards.wilds > 0),
    "five_of_a_kind": lambda cards, hand: cards.of_a_kind(5) & _mask(hand.ranks) > 0,
    "straight_flush": lambda cards, _: cards.is_run & cards.is_suited,
    "four_of_a_kind": Shapes.has_four,
    "full_house": lambda cards, _: (BIT_COUNT[cards.held[1]] <= 2) & (cards.held[4] == 0),
    "flush": lambda cards, _: cards.is_suited,
    "straight": lambda cards, _: cards.is_run,
    "three_of_a_kind": lambda cards, _: cards.of_a_kind(3) > 0,
    "two_pair": lambda cards, _: BIT_COUNT[cards.held[2]] + cards.wilds >= 2,
    "pair": lambda cards, hand: cards.of_a_kind(2) & _mask(hand.ranks) > 0,
}


def shows(cards: Shapes, hand: Hand) -> Flags:
    """Whether each set makes this hand, whatever else it makes too."""
    return _RULES[hand.kind](cards, hand)
