"""Rounds in which the player survives step after step, and may stop after any. One wrong step loses the stake."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from oddsdb.core.bets import Bet


class RunStep(NamedTuple):
    """The steps of one `number` are counted together, under their `name`. `chance` is that of surviving.

    `risk` is the chance of losing. Where many small steps are taken as one, it is the sum of theirs.
    """

    number: int
    name: str
    chance: float
    risk: float


@dataclass(frozen=True)
class Run:
    """What an id says of a round, in a log of the steps taken.

    A round that was paid has survived the steps in `won`, and `bet` says what it is due. One that was not has
    survived all but the last of `lost`. Runs of one `name` differ only in their steps, and are tested together.
    """

    name: str
    bet: Bet
    won: Sequence[RunStep]
    lost: Sequence[RunStep]
    # Why its steps cannot be tested, if the player saw more than the id shows.
    refusal: str = ""

    @property
    def has_one_reading(self) -> bool:
        """Whether it is all the same if the steps were planned or taken."""
        return len(self.won) == 1 and self.won == self.lost


def run_of(name: str, bet: Bet, noun: str, chances: Iterable[Fraction]) -> Run:
    """For an id whose last step is the one that lost, if any did. `chances` are those of surviving each."""
    steps = [
        RunStep(n, f"{noun} {n}", float(chance), float(1 - chance)) for n, chance in enumerate(chances, 1)
    ]
    return Run(name, bet, steps, steps)
