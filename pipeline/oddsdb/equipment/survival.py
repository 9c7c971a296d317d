"""Games in which the player survives step after step, and cashes out: one wrong step loses the stake."""

from collections.abc import Sequence
from fractions import Fraction
from math import prod
from typing import NamedTuple

from oddsdb.core.arrays import Doubles, Random
from oddsdb.core.bets import Bet
from oddsdb.core.game import Offer
from oddsdb.core.runs import Run, run_of


class Step(NamedTuple):
    """The player picks one of `choices`, of which `safe` go on."""

    safe: int
    choices: int


def survival_chance(steps: Sequence[Step]) -> Fraction:
    """
    >>> survival_chance([Step(22, 25), Step(21, 24)])
    Fraction(77, 100)
    """
    return Fraction(prod(step.safe for step in steps), prod(step.choices for step in steps))


class Survival(NamedTuple):
    """A bet on surviving these steps. Its id ends in their number."""

    bet: Bet
    steps: Sequence[Step]

    def offer(self) -> Offer:
        """The bet, with a player who takes the steps one by one."""
        won = float(self.bet.outcomes[0].net_units)

        def play(random: Random, rounds: int) -> Doubles:
            import numpy as np

            alive = np.ones(rounds, dtype=bool)
            for step in self.steps:
                alive &= random.integers(step.choices, size=rounds) < step.safe
            return np.where(alive, won, -1.0)

        return Offer(self.bet, play)

    def run(self, noun: str) -> Run:
        any_length = f"{self.bet.bet_id.rpartition('/')[0]}/*"
        return run_of(any_length, self.bet, noun, (Fraction(*step) for step in self.steps))
