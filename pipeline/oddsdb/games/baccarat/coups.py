"""The coups of punto banco, counted and dealt. A hand is worth the last digit of its cards' sum.

With 8 or 9 in either hand both stand. Otherwise the player draws on 0 to 5, and then the banker by the
tableau. Every coup is counted as an ordered deal of six cards, used or not.
"""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product
from math import perm, prod
from typing import NamedTuple

from oddsdb.core.arrays import Array, Random
from oddsdb.equipment.cards.deck import deal

STOOD = 10
# The player's third cards on which each banker total draws. If the player stood, 0 to 5 draw.
TABLEAU: dict[int, tuple[int, ...]] = {
    **dict.fromkeys((0, 1, 2), (*range(10), STOOD)),
    3: (0, 1, 2, 3, 4, 5, 6, 7, 9, STOOD),
    4: (2, 3, 4, 5, 6, 7, STOOD),
    5: (4, 5, 6, 7, STOOD),
    6: (6, 7),
}


class Coup(NamedTuple):
    player_total: int
    banker_total: int
    player_card_count: int
    banker_card_count: int

    @property
    def winner(self) -> str:
        lead = self.player_total - self.banker_total
        return "player" if lead > 0 else "banker" if lead < 0 else "tie"

    @property
    def is_natural(self) -> bool:
        """Whether the first two cards of either hand made 8 or 9."""
        nobody_drew = self.player_card_count == self.banker_card_count == 2
        return nobody_drew and max(self.player_total, self.banker_total) >= 8


COUPS = tuple(Coup(*each) for each in product(range(10), range(10), (2, 3), (2, 3)))
# Whether the first two cards of the player, and those of the banker, are of one rank.
Pairs = tuple[bool, bool]
Hand = tuple[int, ...]


def _finishes(player: int, banker: int, shoe: list[int]) -> Iterator[tuple[tuple[int, ...], int]]:
    """The coup after each choice of third cards, and the ways to deal two more cards that give it."""
    left = sum(shoe)
    if max(player, banker) >= 8:
        yield (player, banker, 2, 2), left * (left - 1)
        return
    for third in range(10) if player <= 5 else (STOOD,):
        # A card that nobody takes is counted last, among whatever remains.
        total, cards, ways = (
            (player, 2, left - 1) if third == STOOD else ((player + third) % 10, 3, shoe[third])
        )
        if third in TABLEAU.get(banker, ()):
            for card, count in enumerate(shoe):
                yield (total, (banker + card) % 10, cards, 3), ways * (count - (card == third))
        else:
            yield (total, banker, cards, 2), ways * (left if third == STOOD else left - 1)


def _pair_shares(decks: int, player: Hand, banker: Hand) -> dict[Pairs, Fraction]:
    """The share of these two starting hands, given as card values, in which each is a pair.

    Two cards of one value from 1 to 9 are always a pair. Two worth 0 may be tens, jacks, queens or kings, so
    their ranks are dealt out.
    """
    hands, shares = (player, banker), Counter[Pairs]()
    ranks_of = [list(product(range(4), repeat=2)) if hand == (0, 0) else [()] for hand in hands]
    for tens in product(*ranks_of):
        first, second = (len(set(ranks or hand)) == 1 for ranks, hand in zip(tens, hands, strict=True))
        shares[first, second] += prod(perm(4 * decks, n) for n in Counter(tens[0] + tens[1]).values())
    return {pairs: Fraction(ways, shares.total()) for pairs, ways in shares.items()}


@cache
def count_coups(decks: int) -> dict[tuple[Coup, Pairs], int]:
    """How many six-card deals give each coup and pairs."""
    counts = Counter[tuple[tuple[int, ...], Pairs]]()
    for player, banker in product(combinations_with_replacement(range(10), 2), repeat=2):
        shoe = [16 * decks, *[4 * decks] * 9]
        # A hand of two different values can come in either order.
        ways = len(set(player)) * len(set(banker))
        for card in (*player, *banker):
            ways *= shoe[card]
            shoe[card] -= 1
        for pairs, share in _pair_shares(decks, player, banker).items():
            starts = int(ways * share)
            for coup, finishes in _finishes(sum(player) % 10, sum(banker) % 10, shoe):
                counts[coup, pairs] += starts * finishes
    return {(Coup(*coup), pairs): count for (coup, pairs), count in sorted(counts.items()) if count}


def coup_weights(decks: int) -> list[int]:
    """The deals of each of COUPS."""
    weights = dict.fromkeys(COUPS, 0)
    for (coup, _), count in count_coups(decks).items():
        weights[coup] += count
    return list(weights.values())


def _ranks(decks: int, cards: int, rng: Random, rounds: int) -> Array:
    """A row for each of the top cards of shuffled shoes, from 1 (ace) to 13."""
    ranks: Array = deal(decks, cards, rng, rounds, "int16").T % 13 + 1
    return ranks


def deal_coups(decks: int, rng: Random, rounds: int) -> Array:
    """The place in COUPS of each round."""
    import numpy as np

    cards = np.minimum(_ranks(decks, 6, rng, rounds), 10) % 10
    player, banker = (cards[0] + cards[2]) % 10, (cards[1] + cards[3]) % 10
    is_open = np.maximum(player, banker) < 8
    player_draws = is_open & (player <= 5)
    third = np.where(player_draws, cards[4], STOOD)
    draws = np.array([[card in TABLEAU.get(total, ()) for card in range(11)] for total in range(10)])
    banker_draws = is_open & draws[banker, third]
    banker = (banker + banker_draws * np.where(player_draws, cards[5], cards[4])) % 10
    coups = ((player + third) % 10, banker, player_draws, banker_draws)
    return np.asarray(np.ravel_multi_index(coups, (10, 10, 2, 2)))


def deal_pairs(decks: int, rng: Random, rounds: int) -> Array:
    first, second = _ranks(decks, 2, rng, rounds)
    is_pair: Array = (first == second).astype(int)
    return is_pair
