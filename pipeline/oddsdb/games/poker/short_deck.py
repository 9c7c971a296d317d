"""Short deck: hold'em with the 36 cards from the sixes up. Its ranking of hands is `evaluator.short_deck`."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from oddsdb.core.game import Table
from oddsdb.equipment.cards.deck import COMBOS, hand_columns, hand_name
from oddsdb.equipment.cards.evaluator import Deck, short_deck
from oddsdb.equipment.cards.frequencies import frequency_rows
from oddsdb.games.poker.matchups import all_wins, board_count, can_meet, combos_of


def _classes(deck: Deck) -> Iterator[dict[str, Any]]:
    """Against a random hand. The combos of a class fare alike, so its first one stands for all."""
    indices, wins = combos_of(deck), all_wins(deck)
    hands = [hand_name(COMBOS[index]) for index in indices]
    for order, (hand, combos) in enumerate(Counter(hands).items(), 1):
        first = hands.index(hand)
        yield {
            **hand_columns(COMBOS[indices[first]]),
            "hand_order": order,
            "combos": combos,
            "wins": int(wins[first].sum()),
            "losses": int(wins[:, first].sum()),
            "showdowns": int(can_meet([indices[first]], indices).sum()) * board_count(deck=deck),
        }


def tables(trips_beat_straight: bool) -> Iterator[Table]:
    deck, rule = short_deck(trips_beat_straight), {"trips_beat_straight": trips_beat_straight}
    yield Table("short_deck_categories", [row | rule for row in frequency_rows(deck)])
    yield Table("short_deck_classes", [row | rule for row in _classes(deck)])
