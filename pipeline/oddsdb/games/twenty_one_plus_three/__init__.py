"""21+3, a side bet of blackjack: the two cards of the player and the upcard, as a three-card poker hand."""

from collections import Counter

from oddsdb.core.arrays import Array, Random
from oddsdb.equipment.cards.deck import deal
from oddsdb.equipment.cards.first_cards import THREE_CARD_HANDS, all_first_cards
from oddsdb.equipment.side_bet import side_bet

PAID_HANDS = THREE_CARD_HANDS[:5]


def _count(decks: int) -> list[int]:
    deals = Counter[str]()
    for cards in all_first_cards():
        deals[cards.three_card_hand] += cards.deals(decks)
    return [*(deals[hand] for hand in PAID_HANDS), deals["pair"] + deals["high_card"]]


def _deal(decks: int, random: Random, rounds: int) -> Array:
    import numpy as np

    (low, middle, high), suits = np.divmod(np.sort(deal(decks, 3, random, rounds)).T, 4)
    is_flush, is_trips = (suits == suits[0]).all(axis=0), low == high
    # The second case is ace, two, three.
    is_straight = (middle == low + 1) & ((high == middle + 1) | ((low == 0) & (high == 12)))
    hands = [is_trips & is_flush, is_straight & is_flush, is_trips, is_straight, is_flush]
    return np.select(hands, list(range(len(PAID_HANDS))), len(PAID_HANDS))


GAME = side_bet(
    "twenty_one_plus_three",
    "21+3",
    "21+3: blackjack's side bet on a poker hand of the first two cards and the upcard",
    rules="The player's first two cards and the dealer's upcard make a poker hand, in which an ace is high or low.",
    lines=PAID_HANDS,
    count=_count,
    deal=_deal,
    headline_variant="8d",
    synonyms=("blackjack 21+3", "21 plus 3"),
)
