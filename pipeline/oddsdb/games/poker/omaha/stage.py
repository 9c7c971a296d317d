"""The raw tables of the stage `omaha`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import comb

import numpy as np

from oddsdb.core.arrays import Ints
from oddsdb.core.game import Table
from oddsdb.equipment.cards.deck import RANKS, card_name
from oddsdb.equipment.cards.evaluator import CARD_BITS, suit_masks
from oddsdb.equipment.cards.frequencies import category_rows
from oddsdb.equipment.cards.strength_tables import subsets
from oddsdb.games.poker.omaha.against_random import wins_and_ties
from oddsdb.games.poker.omaha.spots import omaha_categories
from oddsdb.games.poker.omaha.strengths import HOLE_CARDS

# By the sizes of a hand's groups of one rank, and of one suit.
_PAIRINGS = {"1111": "unpaired", "211": "paired", "22": "double_paired", "31": "trips", "4": "quads"}
_SUIT_PATTERNS = {
    "1111": "rainbow",
    "211": "single_suited",
    "22": "double_suited",
    "31": "three_of_a_suit",
    "4": "monotone",
}


def classes() -> tuple[Ints, Ints]:
    """One hand of each class, as four cards from the highest down, and how many hands differ from it only by suits.

    It is the hand whose best holding of one suit is in spades, the next in hearts, and so on, as in `omaha_class`.
    """
    holdings = np.sort(suit_masks(subsets(CARD_BITS, HOLE_CARDS)).T)
    bits, combos = np.unique((holdings << 13 * np.arange(4)).sum(axis=1), return_counts=True)
    return np.nonzero(bits[:, None] & CARD_BITS)[1].reshape(-1, HOLE_CARDS)[:, ::-1], combos


def _group_sizes(values: Sequence[int]) -> str:
    return "".join(str(size) for _, size in Counter(values).most_common())


def _class_row(hand: Sequence[int], combos: int, wins: int, ties: int) -> dict[str, int | str]:
    return {
        "hand": "".join(map(card_name, hand)),
        "hand_ranks": "".join(RANKS[card // 4] for card in hand),
        "pairing": _PAIRINGS[_group_sizes([card // 4 for card in hand])],
        "suit_pattern": _SUIT_PATTERNS[_group_sizes([card % 4 for card in hand])],
        "combos": combos,
        "wins": wins,
        "ties": ties,
        "showdowns": comb(48, 4) * comb(44, 5),
    }


def tables() -> Iterator[Table]:
    yield Table("omaha_categories", category_rows(omaha_categories(None, (), (), 5)))
    hands, combos = classes()
    wins, ties = wins_and_ties(hands).T.tolist()
    yield Table("omaha_classes", list(map(_class_row, hands.tolist(), combos.tolist(), wins, ties)))
