"""Cards as players type or paste them."""

import re
from collections.abc import Sequence

from oddsdb.core.errors import OddsError
from oddsdb.equipment.cards.deck import RANKS, SUITS, card_name

MAX_LENGTH = 50_000

# Each character becomes one other, so that positions stay those of the user's text.
PLAIN_SYMBOLS = str.maketrans("♠♤♥♡♦♢♣♧–—−\u00a0", "sshhddcc--- ")
EMOJI_STYLE = "\ufe0f"
# A card such as kd or 10h, what may stand between two cards, or a stray character.
_CARD = re.compile(rf"(?P<rank>10|[2-9tjqka])(?P<suit>[{SUITS}])|[\s,;\[\]{EMOJI_STYLE}-]+|(?P<stray>.)")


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
            cards.append(
                4 * RANKS.index(found["rank"].replace("10", "t").upper()) + SUITS.index(found["suit"])
            )
    return cards


def refuse_repeats(cards: Sequence[int]) -> None:
    for place, card in enumerate(cards):
        if card in cards[:place]:
            raise OddsError(f"The card {card_name(card)} is given twice. A deck has it once.")
