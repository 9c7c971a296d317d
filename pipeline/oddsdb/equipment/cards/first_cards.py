"""The first three cards of a blackjack round, the player's two and the dealer's upcard, up to suits."""

from collections import Counter
from functools import cache
from itertools import product
from math import perm
from typing import NamedTuple

from oddsdb.equipment.cards.deck import DECK, SUITS

MAX_DECKS = 8
THREE_CARD_HANDS = (
    "suited_trips",
    "straight_flush",
    "three_of_a_kind",
    "straight",
    "flush",
    "pair",
    "high_card",
)
_ACE = 14
RED_SUITS = (SUITS.index("d"), SUITS.index("h"))
# By whether the higher card, and the lower, has the upcard's suit.
_UPCARD_SUIT_MATCH = {
    (True, True): "both",
    (True, False): "higher",
    (False, True): "lower",
    (False, False): "neither",
}


class FirstCards(NamedTuple):
    """Ranks run from 2 to 14, the ace. `upcard_suit_match` says which of the player's cards have the upcard's suit."""

    higher_rank: int
    lower_rank: int
    upcard_rank: int
    player_suit_match: str
    upcard_suit_match: str

    @property
    def three_card_hand(self) -> str:
        """An ace is high or low in a straight."""
        ranks = sorted({self.higher_rank, self.lower_rank, self.upcard_rank})
        is_flush = self.upcard_suit_match == "both"
        if len(ranks) == 1:
            return "suited_trips" if is_flush else "three_of_a_kind"
        if len(ranks) == 3 and (ranks[2] - ranks[0] == 2 or ranks == [2, 3, _ACE]):
            return "straight_flush" if is_flush else "straight"
        return "flush" if is_flush else "pair" if len(ranks) == 2 else "high_card"

    def deals(self, decks: int) -> int:
        """How many ordered deals of three cards from the shoe these stand for."""
        return sum(ways * _picks(decks, distinct) for distinct, ways in _ways()[self].items())


def suit_match(first: int, second: int) -> str:
    """Of two cards, numbered as in `deck.py`."""
    if first % 4 == second % 4:
        return "suited"
    return "same_colour" if (first % 4 in RED_SUITS) == (second % 4 in RED_SUITS) else "mixed"


def first_cards_of(first: int, second: int, upcard: int) -> FirstCards:
    """Of a pair in two suits, the card that has the upcard's suit counts as the higher."""
    (lower, lower_matches), (higher, higher_matches) = sorted(
        (card // 4 + 2, card % 4 == upcard % 4) for card in (first, second)
    )
    match = _UPCARD_SUIT_MATCH[higher_matches, lower_matches]
    return FirstCards(higher, lower, upcard // 4 + 2, suit_match(first, second), match)


def _picks(decks: int, distinct: int) -> int:
    """The ways to take three named cards from the shoe, of which so many are distinct."""
    if distinct == 1:
        return perm(decks, 3)
    return perm(decks, 2) * decks if distinct == 2 else decks**3


@cache
def _ways() -> dict[FirstCards, Counter[int]]:
    """The ordered triples of named cards, by how many are distinct. The first is a club, and stands for four."""
    ways: dict[FirstCards, Counter[int]] = {}
    for cards in product(DECK[::4], DECK, DECK):
        ways.setdefault(first_cards_of(*cards), Counter())[len(set(cards))] += 4
    return dict(sorted(ways.items()))


def all_first_cards() -> list[FirstCards]:
    return list(_ways())
