"""The dealer's results, for every set of cards that a player's hands can take out of the shoe.

Cards are exchangeable, so the dealer's may be thought of as dealt last, upcard included. A finished hand's chance
depends only on which cards it holds, times the number of orders in which the dealer can draw them.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np

from oddsdb.core.arrays import Doubles, Ints
from oddsdb.games.blackjack.hands import ACE, all_hands
from oddsdb.games.blackjack.kernels import RESULT_COUNT, dealer_results
from oddsdb.games.blackjack.rules import MAX_HANDS

RESULTS = ("17", "18", "19", "20", "21", "bust", "blackjack")
BUST, BLACKJACK = 5, 6
# A split hand is valued with up to this many more of its pair's cards gone; `splits` says why.
MOST_GONE = 2 * MAX_HANDS - 3
# A set of cards is one number, with a digit in this base for the count of each card.
_BASE = 32


@dataclass(frozen=True)
class Shoe:
    cards: Doubles
    # 1, or 0 where dealing takes nothing out.
    depletion: float
    # By row, upcard and result: the chance of that upcard and that result together.
    results: Doubles
    # The row for each hand. `split_rows[card, n]` is for hands with that card, when n + 1 more of it are gone too.
    rows: Ints
    split_rows: Ints

    def without(self, card: int, count: int) -> Doubles:
        left: Doubles = np.maximum(self.cards - self.depletion * count * (np.arange(10) == card), 0)
        return left


def _result(cards: tuple[int, ...], hits_soft_17: bool) -> int | None:
    """None while the dealer must draw."""
    hard = sum(cards) + len(cards)
    total = hard + 10 * (ACE in cards and hard <= 11)
    if total < 17 or (hits_soft_17 and total == 17 and hard < 17):
        return None
    return BUST if total > 21 else BLACKJACK if (total, len(cards)) == (21, 2) else total - 17


@cache
def _finished_hands(hits_soft_17: bool) -> tuple[Ints, Ints]:
    """A tree of the dealer's hands by sorted cards, and its leaves.

    A branch is (parent, card, copies of it before, cards before); a leaf (branch, upcard and result, orders).
    """
    drawing: dict[tuple[int, ...], Ints] = {(card,): np.eye(10, dtype=np.int64)[card] for card in range(10)}
    places: dict[tuple[int, ...], int] = {(): 0}
    branches, leaves = [(0, 0, 0, 0)], []

    def place_of(cards: tuple[int, ...]) -> int:
        if cards not in places:
            branches.append((place_of(cards[:-1]), cards[-1], cards.count(cards[-1]) - 1, len(cards) - 1))
            places[cards] = len(branches) - 1
        return places[cards]

    while drawing:
        longer: dict[tuple[int, ...], Ints] = defaultdict(lambda: np.zeros(10, dtype=np.int64))
        for cards, orders in drawing.items():
            for card in range(10):
                longer[tuple(sorted((*cards, card)))] += orders
        drawing = {}
        for cards, orders in longer.items():
            if (result := _result(cards, hits_soft_17)) is None:
                drawing[cards] = orders
            else:
                place = place_of(cards)
                leaves += [
                    (place, RESULT_COUNT * up + result, n) for up, n in enumerate(orders.tolist()) if n
                ]
    return np.array(branches), np.array(leaves)


@cache
def _removals() -> tuple[Ints, Ints, Ints]:
    """The distinct sets of cards gone, the first of them empty, and `Shoe`'s rows into them."""
    counts, digits = all_hands().counts, _BASE ** np.arange(10)
    own = counts @ digits
    more_gone = np.outer(digits, np.arange(1, MOST_GONE + 1))
    split = np.where(counts.T[:, None] > 0, own + more_gone[:, :, None], 0)
    codes, rows = np.unique(np.concatenate([own, split.ravel()]), return_inverse=True)
    split_rows = np.where(split > 0, rows[len(own) :].reshape(split.shape), -1)
    return codes[:, None] // digits % _BASE, rows[: len(own)], split_rows


def shoe_of(cards: tuple[int, ...], is_infinite: bool, hits_soft_17: bool) -> Shoe:
    gone, rows, split_rows = _removals()
    if is_infinite:
        gone, rows, split_rows = gone[:1], np.zeros_like(rows), np.minimum(split_rows, 0)
    full, depletion = np.array(cards, dtype=float), float(not is_infinite)
    results = dealer_results(np.maximum(full - gone, 0), depletion, *_finished_hands(hits_soft_17))
    return Shoe(full, depletion, results.reshape(-1, 10, RESULT_COUNT), rows, split_rows)
