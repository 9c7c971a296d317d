"""Deals from the top of shuffled shoes, for games that are played by their rules."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


def deal(decks: int, cards: int, random: np.random.Generator, rounds: int) -> NDArray[Any]:
    """A row of cards for each round, numbered as in `cards.py`. A deal that repeats a card is made again."""
    import numpy as np

    dealt, again = np.empty((rounds, cards), dtype=np.int64), np.arange(rounds)
    while len(again):
        dealt[again] = random.integers(52 * decks, size=(len(again), cards))
        again = again[(np.diff(np.sort(dealt[again])) == 0).any(axis=1)]
    return dealt % 52
