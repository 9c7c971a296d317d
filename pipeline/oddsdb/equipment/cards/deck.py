"""Cards, two-card combos and their 169 classes, written as players write them.

A card is the number 4 × rank + suit, with rank 0 for a deuce and suit 0 for clubs. The higher number is
written first, which puts a pair in the order s, h, d, c.
"""

import re
from collections.abc import Sequence
from typing import Any

from oddsdb.core.arrays import Array, Random
from oddsdb.core.errors import OddsError
from oddsdb.intake.values.typed import several

RANKS = "23456789TJQKA"
SUITS = "cdhs"
DECK = range(52)

Combo = tuple[int, int]


# Of cards or a range, as players type or paste them.
MAX_LENGTH = 50_000

# Each character becomes one other, so that positions stay those of the user's text.
PLAIN_SYMBOLS = str.maketrans("♠♤♥♡♦♢♣♧–—−\u00a0", "sshhddcc--- ")
EMOJI_STYLE = "\ufe0f"
# A card such as kd or 10h, what may stand between two cards, or a stray character.
_CARD = re.compile(rf"(?P<rank>10|[2-9tjqka])(?P<suit>[{SUITS}])|[\s,;\[\]{EMOJI_STYLE}-]+|(?P<stray>.)")


def card_name(card: int) -> str:
    return RANKS[card // 4] + SUITS[card % 4]


def combo_name(combo: Combo) -> str:
    """
    >>> combo_name((50, 29))
    'Ah9d'
    """
    return card_name(combo[0]) + card_name(combo[1])


def kind_of(combo: Combo) -> str:
    high, low = combo
    return "pair" if high // 4 == low // 4 else "suited" if high % 4 == low % 4 else "offsuit"


def hand_name(combo: Combo) -> str:
    """
    >>> hand_name((50, 29)), hand_name((51, 50))
    ('A9o', 'AA')
    """
    suffix = {"pair": "", "suited": "s", "offsuit": "o"}[kind_of(combo)]
    return RANKS[combo[0] // 4] + RANKS[combo[1] // 4] + suffix


def hand_columns(combo: Combo) -> dict[str, str]:
    """Its class, as the tables of starting hands describe it."""
    hand = hand_name(combo)
    return {"hand": hand, "kind": kind_of(combo), "high_rank": hand[0], "low_rank": hand[1]}


def _chart_order(combo: Combo) -> tuple[int, int, bool, int, int]:
    high, low = combo
    return -(high // 4), -(low // 4), kind_of(combo) != "suited", -high, -low


# AA, AKs, AKo, AQs, ... 22, with the combos of a class next to each other.
COMBOS: tuple[Combo, ...] = tuple(sorted(((a, b) for a in DECK for b in range(a)), key=_chart_order))
HANDS = tuple(dict.fromkeys(map(hand_name, COMBOS)))


# As a caller gives them: "AsKh" or ["As", "Kh"].
Cards = str | Sequence[str]


def cards_text(cards: Cards) -> str:
    return " ".join(map(str, several(cards)))


def parse_cards(text: str, what: str, skipped: re.Pattern[str] | None = None) -> list[int]:
    """`what` names the text in an error. Whatever `skipped` matches, such as a joker, is left to the caller.

    >>> [card_name(card) for card in parse_cards("As, 10♥ 2C", "board")]
    ['As', 'Th', '2c']
    """
    # Spaces stand in, so that a mistake keeps its position.
    kept = skipped.sub(lambda found: " " * len(found[0]), text) if skipped else text
    cards = []
    for found in _CARD.finditer(kept[:MAX_LENGTH].translate(PLAIN_SYMBOLS).lower()):
        if found["stray"]:
            raise OddsError(
                f"Cannot read the {what} {text[:60]!r} at position {found.start() + 1}. Write cards like AsTh2c."
            )
        if found["rank"]:
            rank = found["rank"].replace("10", "t").upper()
            cards.append(4 * RANKS.index(rank) + SUITS.index(found["suit"]))
    return cards


def refuse_repeats(cards: Sequence[int]) -> None:
    for place, card in enumerate(cards):
        if card in cards[:place]:
            raise OddsError(f"The card {card_name(card)} is given twice. A deck has it once.")


def deal(decks: int, cards: int, random: Random, rounds: int, dtype: Any = "int64") -> Array:
    """The top cards of a shuffled shoe, a row for each round. A deal that repeats a card is made again."""
    import numpy as np

    dealt, again = np.empty((rounds, cards), dtype=dtype), np.arange(rounds)
    while len(again):
        dealt[again] = random.integers(52 * decks, size=(len(again), cards), dtype=dtype)
        again = again[(np.diff(np.sort(dealt[again])) == 0).any(axis=1)]
    return dealt % 52
