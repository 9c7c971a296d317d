"""Insurance in blackjack: under an ace, the hole card is worth ten. No other card is taken as seen."""

from oddsdb.core.arrays import Array, Random
from oddsdb.equipment.cards.deck import deal
from oddsdb.equipment.side_bet import side_bet

_TEN, _KING, _ACE = 8, 11, 12


def _count(decks: int) -> list[int]:
    """The hole cards that are worth ten, and the others, once the ace is out."""
    return [16 * decks, 36 * decks - 1]


def _deal(decks: int, random: Random, rounds: int) -> Array:
    """Only deals with an ace up count."""
    import numpy as np

    holes = np.empty(0, dtype=np.int64)
    while len(holes) < rounds:
        upcards, hidden = deal(decks, 2, random, 2 * rounds + 50).T // 4
        holes = np.append(holes, hidden[upcards == _ACE])
    return np.where((holes >= _TEN) & (holes <= _KING), 0, 1)[:rounds]


GAME = side_bet(
    "insurance",
    "Insurance",
    "Insurance: blackjack's side bet that the dealer's ace hides a ten",
    rules="Under the dealer's ace, the hole card must be worth ten. No other card is taken as seen. Figures are per "
    "unit of the insurance stake.",
    lines=("dealer_blackjack",),
    count=_count,
    deal=_deal,
    headline_variant="6d",
    synonyms=("blackjack insurance",),
)
