"""Splitting a pair: its exact value, and the distribution of the hands' total.

Every split hand follows one strategy, so other hands' draws matter to it only through what they say of the pair's
cards. A round is therefore a *layout*: some second cards paired again and were resplit, some are known not to have,
and once the limit of hands is reached the rest are anything. "Not a pair card" is "any card" less "a pair card", so
each hand's law in each layout is an alternating sum of its laws with 1, 2, ... pair cards gone.

That gives every hand's joint law with the dealer's result exactly, and so the mean. For their total, the hands are
taken as independent given the layout and the dealer's result, which is exact only in an infinite shoe.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from math import comb

import numpy as np

from oddsdb.core.arrays import Doubles, Ints
from oddsdb.games.blackjack.best_play import HandSolver, Strategy
from oddsdb.games.blackjack.dealer import BLACKJACK
from oddsdb.games.blackjack.hands import ACE, all_hands
from oddsdb.games.blackjack.kernels import RESULT_COUNT
from oddsdb.games.blackjack.rules import MAX_HANDS

# A split hand nets from -2 to 3, in halves. Laws are arrays over those halves, from the lowest up.
_LOWEST, _SLOTS = -4, 11
LOWEST_HALVES = _LOWEST * MAX_HANDS
TOTAL_SLOTS = (_SLOTS - 1) * MAX_HANDS + 1
# Below this share of a layout's mass, the alternating sums leave only noise.
_NOISE = 1e-13


@cache
def layouts(limit: int, resplits: int = 0, unpaired: int = 0) -> Counter[tuple[int, int, int]]:
    """The number of orders in which each (resplits, unpaired hands, free hands) comes about.

    >>> dict(layouts(3))
    {(1, 0, 3): 1, (1, 1, 2): 1, (0, 2, 0): 1}
    """
    if (hands := 2 + resplits) in (limit, unpaired):
        return Counter({(resplits, unpaired, hands - unpaired): 1})
    return layouts(limit, resplits + 1, unpaired) + layouts(limit, resplits, unpaired + 1)


@dataclass(frozen=True)
class _Layout:
    """`hands` has a count and a mass by upcard, ending and result for each kind of hand."""

    orders: int
    hands: list[tuple[int, Doubles]]


class Split:
    """All figures are given the pair, and joint with the upcard."""

    def __init__(self, game: HandSolver, card: int) -> None:
        rules = game.rules
        self._game, self._card, self._is_peeked = game, card, rules.hole_card == "peek"
        self.strategy: Strategy = game.strategy(card)
        most = rules.max_hands if card != ACE or rules.resplit_aces else 2
        self._unpaired, self._any = zip(*map(self._masses, range(2 * most - 3)), strict=True)
        self._layouts = {limit: self._laid_out(limit) for limit in range(2, most + 1)}
        values = np.array([self._sum(limit, game.payoffs.in_play) for limit in self._layouts])
        # By upcard, the number of hands up to which to resplit. A gain within the noise of doubles is none.
        self.limits: Ints = 2 + np.argmax(values > values.max(axis=0) - 1e-15, axis=0)
        self.values: Doubles = values[self.limits - 2, np.arange(10)]

    def _masses(self, more: int) -> tuple[Doubles, Doubles]:
        """One hand's masses when `more` other cards pair: if its own second card does not, and in any case."""
        game, card, hands = self._game, self._card, all_hands()
        chance = 1.0
        for gone in range(2, 2 + more):
            left = game.shoe.without(card, gone)
            chance *= left[card] / left.sum()
        places, chances = game.second_cards(card, 1 + more)
        parts = []
        for is_pair in (False, True):
            reach = np.zeros((len(hands.cards), 10))
            reach[places] = (chance * chances * ((hands.counts[places, card] == 2) == is_pair))[:, None]
            parts.append(game.played_out(self.strategy, reach, 1 + more))
        return parts[0], parts[0] + parts[1]

    def _laid_out(self, limit: int) -> list[_Layout]:
        def given(masses: tuple[Doubles, ...], paired: int, unpaired: int) -> Doubles:
            terms = ((-1) ** n * comb(unpaired, n) * masses[paired + n] for n in range(unpaired + 1))
            return sum(terms, np.zeros_like(masses[0]))

        found = []
        for (resplits, unpaired, free), orders in layouts(limit).items():
            hands = [(unpaired, given(self._unpaired, resplits, unpaired - 1))] if unpaired else []
            hands += [(free, given(self._any, resplits, unpaired))] if free else []
            found.append(_Layout(orders, hands))
        return found

    def _sum(self, limit: int, by_ending: Doubles) -> Doubles:
        """By upcard, the sum over all hands of a figure that each ending and result has."""
        parts = (
            layout.orders * count * (masses * by_ending).sum(axis=(1, 2))
            for layout in self._layouts[limit]
            for count, masses in layout.hands
        )
        return sum(parts, np.zeros(10))

    def staked_in_play(self) -> Doubles:
        stakes = np.array([self._sum(limit, self._game.payoffs.staked_in_play) for limit in self._layouts])
        staked: Doubles = stakes[self.limits - 2, np.arange(10)]
        return staked

    def law(self, weights: Doubles) -> Doubles:
        """The law of the total in halves from LOWEST_HALVES, over the upcards with these weights."""
        slots = np.rint(2 * self._game.payoffs.in_play).astype(int)[:, :, None] == _LOWEST + np.arange(_SLOTS)
        total = np.zeros((RESULT_COUNT, TOTAL_SLOTS))
        for limit in np.unique(self.limits[weights > 0]).tolist():
            ups = (weights > 0) & (self.limits == limit)
            for layout in self._layouts[limit]:
                mass = layout.hands[0][1][ups].sum(axis=1)
                law, lowest = (layout.orders * weights[ups, None] * mass)[:, :, None], 0
                for count, masses in layout.hands:
                    hand = np.einsum("uer,ers->urs", masses[ups], slots)
                    hand /= np.maximum(mass, 1e-300)[:, :, None]
                    hand *= (hand > _NOISE) & (mass > _NOISE**2)[:, :, None]
                    for _ in range(count):
                        law, lowest = _convolved(law, hand), lowest + _LOWEST
                total[:, lowest - LOWEST_HALVES :][:, : law.shape[2]] += law.sum(axis=0)
        if self._is_peeked:
            # Against a blackjack the round ended before the split, for one stake.
            total[BLACKJACK] = np.roll(total[BLACKJACK], -2)
        summed: Doubles = total.sum(axis=0)
        return summed


def _convolved(law: Doubles, hand: Doubles) -> Doubles:
    longer = np.zeros((*law.shape[:2], law.shape[2] + _SLOTS - 1))
    for slot in np.flatnonzero(hand.any(axis=(0, 1))).tolist():
        longer[:, :, slot : slot + law.shape[2]] += law * hand[:, :, slot, None]
    return longer
