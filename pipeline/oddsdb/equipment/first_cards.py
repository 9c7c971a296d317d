"""The first three cards of a blackjack round, the player's two and the dealer's upcard, up to suits."""

from collections import Counter
from functools import cache
from itertools import product
from math import perm, prod
from typing import NamedTuple

from oddsdb.equipment.cards import DECK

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
# Diamonds and hearts.
_RED = (1, 2)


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
        ranks, is_flush = sorted(set(self[:3])), self.upcard_suit_match == "both"
        if len(ranks) == 1:
            return "suited_trips" if is_flush else "three_of_a_kind"
        if len(ranks) == 3 and (ranks[2] - ranks[0] == 2 or ranks == [2, 3, _ACE]):
            return "straight_flush" if is_flush else "straight"
        return "flush" if is_flush else "pair" if len(ranks) == 2 else "high_card"

    def deals(self, decks: int) -> int:
        """How many ordered deals of three cards from the shoe these stand for."""
        return sum(ways * _picks(decks, copies) for copies, ways in _ways()[self].items())


def suit_match(first: int, second: int) -> str:
    """Of two cards, numbered as in `cards.py`."""
    if first % 4 == second % 4:
        return "suited"
    return "same_colour" if (first % 4 in _RED) == (second % 4 in _RED) else "mixed"


def first_cards_of(first: int, second: int, upcard: int) -> FirstCards:
    """Of a pair in two suits, the card that has the upcard's suit counts as the higher."""
    low, high = sorted((card // 4 + 2, card % 4 == upcard % 4) for card in (first, second))
    match = ("both" if low[1] else "higher") if high[1] else "lower" if low[1] else "neither"
    return FirstCards(high[0], low[0], upcard // 4 + 2, suit_match(first, second), match)


@cache
def _picks(decks: int, distinct: int) -> int:
    """The ways to take three named cards from the shoe, of which so many are distinct."""
    return prod(perm(decks, copies) for copies in (4 - distinct, *[1] * (distinct - 1)))


@cache
def _ways() -> dict[FirstCards, Counter[int]]:
    """The ordered triples of named cards, by how many are distinct. The first is a club, and stands for four."""
    ways: dict[FirstCards, Counter[int]] = {}
    for cards in product(DECK[::4], DECK, DECK):
        ways.setdefault(first_cards_of(*cards), Counter())[len(set(cards))] += 4
    return dict(sorted(ways.items()))


def all_first_cards() -> list[FirstCards]:
    return list(_ways())
