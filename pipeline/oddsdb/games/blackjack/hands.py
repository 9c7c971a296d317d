"""Every hand that a player can hold, as a graph: an edge leads from a hand to that hand with one more card.

A card is its value less one, so an ace is 0 and a ten 9. Suits matter only on the way to 6-7-8 and 7-7-7, so
those hands alone stand three times in a row: mixed, suited and in spades.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from oddsdb.core.arrays import Doubles, Ints

CARDS = "A23456789T"
ACE, SEVEN, TEN = 0, 6, 9
SUITS = ("mixed", "suited", "spades")
BONUS_HANDS = ((5, 6, 7), (6, 6, 6))
_ON_THE_WAY = ((5, 6), (5, 7), (6, 7), (6, 6))


@dataclass(frozen=True)
class Hands:
    """Arrays by hand. A hand stands before all that it can become."""

    cards: tuple[tuple[int, ...], ...]
    suits: Ints
    # How many of each card it holds.
    counts: Ints
    # The first of the hands that each further card makes; -1 for a bust.
    child: Ints
    size: Ints
    # With every ace as 1, and at its best.
    hard: Ints
    total: Ints


def _grown(cards: tuple[int, ...], room: int) -> Iterator[tuple[int, ...]]:
    for card in range(cards[-1] if cards else 0, min(room, 10)):
        yield (*cards, card)
        yield from _grown((*cards, card), room - card - 1)


@cache
def all_hands() -> Hands:
    """Hands 0 to 9 are the single cards."""
    listed = [
        (cards, suit)
        for cards in sorted(_grown((), 21), key=lambda cards: (len(cards), cards))
        for suit in range(3 if cards in (*_ON_THE_WAY, *BONUS_HANDS) else 1)
    ]
    places = {cards: place for place, (cards, suit) in enumerate(listed) if not suit}
    counts = np.array([[cards.count(card) for card in range(10)] for cards, _ in listed])
    child = np.array([[places.get(tuple(sorted((*cards, n))), -1) for n in range(10)] for cards, _ in listed])
    hard = counts @ np.arange(1, 11)
    total = hard + 10 * ((counts[:, ACE] > 0) & (hard <= 11))
    hands, suits = zip(*listed, strict=True)
    return Hands(hands, np.array(suits), counts, child, counts.sum(axis=1), hard, total)


@cache
def suit_shares(decks: int | None, suits_matter: bool) -> Doubles:
    """By hand and further card, the chances that the new hand is the first, second or third of its row."""
    hands = all_hands()
    shares = np.zeros((len(hands.cards), 10, 3))
    shares[:, :, 0] = 1
    for place in np.flatnonzero((hands.size <= 2) & suits_matter).tolist():
        cards, suit = hands.cards[place], hands.suits[place]
        for card in range(10):
            held = cards.count(card)
            matches = max(decks - held, 0) / (4 * decks - held) if decks else 1 / 4
            if (made := tuple(sorted((*cards, card)))) in _ON_THE_WAY:
                shares[place, card] = 1 - matches, matches * 3 / 4, matches / 4
            elif made in BONUS_HANDS and suit:
                shares[place, card, 0], shares[place, card, suit] = 1 - matches, matches
    return shares
