"""Perfect Pairs, a side bet of blackjack: the first two cards of the player are of one rank."""

from oddsdb.core.arrays import Array, Random
from oddsdb.equipment.cards.deck import deal
from oddsdb.equipment.cards.first_cards import RED_SUITS
from oddsdb.equipment.side_bet import side_bet

PERFECT, COLOURED, MIXED, NO_PAIR = range(4)


def _count(decks: int) -> list[int]:
    """The second cards that match the first in suit, in colour alone, in rank alone, and not at all."""
    return [decks - 1, decks, 2 * decks, 48 * decks]


def _deal(decks: int, random: Random, rounds: int) -> Array:
    import numpy as np

    ranks, suits = np.divmod(deal(decks, 2, random, rounds).T, 4)
    is_red = np.isin(suits, RED_SUITS)
    cases = [ranks[0] != ranks[1], suits[0] == suits[1], is_red[0] == is_red[1]]
    return np.select(cases, [NO_PAIR, PERFECT, COLOURED], MIXED)


GAME = side_bet(
    "perfect_pairs",
    "Perfect Pairs",
    "Perfect Pairs: blackjack's side bet that the first two cards are a pair",
    rules="The player's first two cards must be of one rank. "
    "A perfect pair is of one suit, and a coloured pair of one colour.",
    lines=("perfect_pair", "coloured_pair", "mixed_pair"),
    count=_count,
    deal=_deal,
    headline_variant="8d",
    synonyms=("blackjack pairs",),
)
