"""A whole round off the top of a shoe, under the best play."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import TypeVar

import numpy as np

from oddsdb.core.arrays import Doubles
from oddsdb.games.blackjack.best_play import HandSolver, Strategy
from oddsdb.games.blackjack.dealer import BLACKJACK, Shoe, shoe_of
from oddsdb.games.blackjack.hands import all_hands
from oddsdb.games.blackjack.kernels import ACTIONS, SPLIT, Actions
from oddsdb.games.blackjack.rules import Rules
from oddsdb.games.blackjack.splits import LOWEST_HALVES, Split
from oddsdb.runtime.threads import in_parallel

Result = TypeVar("Result")


@dataclass(frozen=True)
class Solution:
    """Arrays are by hand and upcard. `values` and `actions` add splitting to those of `strategy`."""

    game: HandSolver
    strategy: Strategy
    splits: Mapping[int, Split]
    # The chance of being dealt each hand.
    dealt: Doubles
    values: Doubles
    actions: Actions
    # The chance of holding each hand without a split, and the masses of the endings of those rounds.
    reach: Doubles
    masses: Doubles

    def _split_weights(self, card: int) -> Doubles:
        hands = all_hands()
        is_pair = (hands.size == 2) & (hands.counts[:, card] == 2)
        weights: Doubles = self.dealt[is_pair] @ (self.actions[is_pair] == SPLIT)
        return weights

    @cached_property
    def _peeked(self) -> float:
        """The chance that a peek ends the round."""
        peeks = self.game.rules.hole_card == "peek"
        return float(self.game.shoe.results[0, :, BLACKJACK].sum()) if peeks else 0.0

    def law(self) -> dict[Fraction, float]:
        """The chance of each net result."""
        law: dict[Fraction, float] = defaultdict(float)
        for nets, masses in zip(self.game.payoffs.nets, self.masses.sum(axis=0).tolist(), strict=True):
            for net, mass in zip(nets, masses, strict=True):
                # Less is what subtraction leaves of a bust that cannot happen.
                if mass > 1e-16:
                    law[net] += mass
        halves = sum(split.law(self._split_weights(card)) for card, split in self.splits.items())
        for slot, mass in enumerate(np.atleast_1d(halves).tolist()):
            if mass > 0:
                law[Fraction(LOWEST_HALVES + slot, 2)] += mass
        return dict(law)

    def house_edge(self) -> float:
        """From the values of the actions, and so without the splits' laws."""
        best = np.take_along_axis(self.values, self.actions[:, :, None].astype(int), axis=2)[:, :, 0]
        hands, shoe, rules = all_hands(), self.game.shoe, self.game.rules
        spared = 0.0
        if self._peeked:
            # A peek that finds a blackjack takes the stake, unless the player has one too.
            natural = np.flatnonzero((hands.size == 2) & (hands.total == 21))[0]
            both = self.dealt[natural] * shoe.results[shoe.rows[natural], :, BLACKJACK].sum()
            spared = both * (1 + float(rules.blackjack_pays) if rules.twenty_one_wins else 1)
        return float(self._peeked - spared - self.dealt @ best.sum(axis=1))

    def average_wager(self) -> float:
        split = sum(s.staked_in_play() @ self._split_weights(card) for card, s in self.splits.items())
        return float(self._peeked + split + (self.masses * self.game.payoffs.staked_in_play).sum())


def solve(rules: Rules, shoe: Shoe | None = None) -> Solution:
    game, hands = HandSolver(rules, shoe or shoe_of(*_shoe_key(rules))), all_hands()
    strategy, dealt = game.strategy(), np.zeros(len(hands.cards))
    for first, chance in enumerate(game.shoe.cards / game.shoe.cards.sum()):
        places, chances = game.second_cards(first)
        dealt[places] += chance * chances

    values = np.full((len(dealt), 10, len(ACTIONS)), -np.inf)
    values[:, :, :SPLIT] = np.where(strategy.allowed[:, None], strategy.values, -np.inf)
    splits = {card: Split(game, card) for card in range(10) if rules.max_hands > 1}
    for card, split in splits.items():
        values[(hands.size == 2) & (hands.counts[:, card] == 2), :, SPLIT] = split.values
    actions = values.argmax(axis=2).astype(np.int8)
    reach = dealt[:, None] * (actions != SPLIT)
    return Solution(game, strategy, splits, dealt, values, actions, reach, game.played_out(strategy, reach))


@lru_cache(maxsize=2)
def solved(rules: Rules) -> Solution:
    """A command that prices a bet and then plays it solves it once."""
    return solve(rules)


def _shoe_key(rules: Rules) -> tuple[tuple[int, ...], bool, bool]:
    return rules.shoe, rules.decks is None, rules.dealer_hits_soft_17


def solve_all(sets: Iterable[Rules], keep: Callable[[Solution], Result]) -> dict[Rules, Result]:
    """What `keep` takes from each solution. Rules with one shoe and dealer share the dealer's results."""
    groups: dict[tuple[tuple[int, ...], bool, bool], list[Rules]] = defaultdict(list)
    for rules in dict.fromkeys(sets):
        groups[_shoe_key(rules)].append(rules)

    def solve_group(group: list[Rules]) -> dict[Rules, Result]:
        shoe = shoe_of(*_shoe_key(group[0]))
        return {rules: keep(solve(rules, shoe)) for rules in group}

    solved = in_parallel(solve_group, sorted(groups.values(), key=len, reverse=True))
    return {rules: result for group in solved for rules, result in group.items()}
