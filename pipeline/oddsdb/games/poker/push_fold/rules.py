"""What each choice is worth, in big blinds. A strategy is one frequency for each hand, in the order of HANDS."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from oddsdb.equipment.cards.deck import COMBOS, HANDS, hand_name

Floats = NDArray[np.float64]

SMALL_BLIND, BIG_BLIND = 0.5, 1.0


@dataclass(frozen=True)
class Deals:
    """The small blind's hand is the row, and the big blind's the column."""

    # The chance of the deal, with card removal. It is symmetric.
    chance: Floats
    # That chance, times the small blind's chance to win a showdown less its chance to lose it.
    lead: Floats
    # The chance of one player's hand.
    hand_chance: Floats


def deals_of(showdowns: pl.DataFrame) -> Deals:
    """Sums the combo pairs by class. The sums are whole numbers below 2^53, so they are exact."""
    hand_of = np.array([HANDS.index(hand_name(combo)) for combo in COMBOS])
    heroes, villains = (hand_of[showdowns[side].to_numpy() - 1] for side in ("hero_order", "villain_order"))
    cells = heroes * len(HANDS) + villains
    wins, ties, losses = (
        np.bincount(cells, showdowns[result].to_numpy()).reshape(len(HANDS), -1)
        for result in ("wins", "ties", "losses")
    )
    boards = wins + ties + losses
    return Deals(boards / boards.sum(), (wins - losses) / boards.sum(), boards.sum(axis=1) / boards.sum())


@dataclass(frozen=True)
class Game:
    deals: Deals
    stack: float
    ante: float

    @property
    def steal(self) -> Floats:
        """What pushing each hand adds to the small blind's value if nobody calls: the blinds and antes."""
        return (SMALL_BLIND + BIG_BLIND + 2 * self.ante) * self.deals.hand_chance

    @property
    def called(self) -> Floats:
        """What a call changes in that, by deal: a showdown for the stacks, in place of the big blind's posts."""
        return self.stack * self.deals.lead - (BIG_BLIND + self.ante) * self.deals.chance

    def push_gains(self, call: Floats) -> Floats:
        """Pushing less folding, for a small blind who holds the hand."""
        return (self.steal + self.called @ call) / self.deals.hand_chance

    def call_gains(self, push: Floats) -> Floats:
        """Calling less folding, for a big blind who holds the hand and faces a push."""
        return -(push @ self.called) / (push @ self.deals.chance)

    def value(self, push: Floats, call: Floats) -> float:
        """The small blind's expected net result of one deal."""
        return float(push @ (self.steal + self.called @ call)) - SMALL_BLIND - self.ante

    def exploitability(self, push: Floats, call: Floats) -> float:
        """What the two players would gain, in sum, if each alone changed to a best response."""
        best_push, best_call = (np.array([self.push_gains(call), self.call_gains(push)]) > 0).astype(float)
        return max(0.0, self.value(best_push, call) - self.value(push, best_call))
