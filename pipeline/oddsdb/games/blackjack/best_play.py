"""The best play of one hand, dealt or split, and where it leads."""

from dataclasses import dataclass

import numpy as np

from oddsdb.core.arrays import Doubles, Flags
from oddsdb.games.blackjack import kernels
from oddsdb.games.blackjack.dealer import Shoe
from oddsdb.games.blackjack.endings import allowed_actions, doubled_endings, payoffs, standing_endings
from oddsdb.games.blackjack.hands import all_hands, suit_shares
from oddsdb.games.blackjack.rules import Rules


@dataclass(frozen=True)
class Strategy:
    """The results of `kernels.best_play`. `split_card` is None for the hand as dealt."""

    split_card: int | None
    allowed: Flags
    values: Doubles
    actions: kernels.Actions
    rescues: Flags


class HandSolver:
    """Rules and a shoe. `gone` counts the cards of a split pair that are out of the shoe and not in this hand."""

    def __init__(self, rules: Rules, shoe: Shoe) -> None:
        hands = all_hands()
        self.rules, self.shoe, self.payoffs = rules, shoe, payoffs(rules)
        self._graph = hands.child, suit_shares(rules.decks, rules.pays_bonuses), hands.counts
        self._standing = [standing_endings(rules, is_split) for is_split in (False, True)]
        self._doubled = doubled_endings(rules)

    def _cards(self, card: int | None, gone: int) -> kernels.Cards:
        shoe = self.shoe
        if card is None:
            return shoe.cards, shoe.depletion, shoe.rows, shoe.results
        return shoe.without(card, gone), shoe.depletion, shoe.split_rows[card, gone - 1], shoe.results

    def strategy(self, split_card: int | None = None) -> Strategy:
        """A split hand knows of the pair's other card, and of no further one."""
        allowed, standing = allowed_actions(self.rules, split_card), self._standing[split_card is not None]
        cards, pays = self._cards(split_card, 1), self.payoffs.in_play
        found = kernels.best_play(
            self._graph, cards, pays, standing, self._doubled, allowed, self.rules.double_rescue
        )
        return Strategy(split_card, allowed, *found)

    def second_cards(self, first: int, gone: int = 0) -> tuple[list[int], Doubles]:
        """The two-card hands that a first card can become, and their chances."""
        child, shares, counts = self._graph
        chances = np.zeros(10)
        kernels.next_card(self.shoe.without(first, gone), self.shoe.depletion, counts[first], chances)
        cards, suits = np.nonzero(shares[first])
        return (child[first, cards] + suits).tolist(), chances[cards] * shares[first, cards, suits]

    def played_out(self, strategy: Strategy, reach: Doubles, gone: int = 0) -> Doubles:
        """The mass of each upcard, ending and result, from that of each starting hand against each upcard."""
        cards = self._cards(strategy.split_card, gone)
        standing = self._standing[strategy.split_card is not None]
        return kernels.played_out(
            self._graph, cards, standing, self._doubled, strategy.actions, strategy.rescues, reach
        )
