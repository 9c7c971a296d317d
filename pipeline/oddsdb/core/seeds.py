"""Provably fair rounds. A scheme turns seeds into numbers, and a game turns numbers into a result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from oddsdb.core.arrays import Array, Doubles, Random

# Numbers from 0 to 1. The last axis runs over those of one round.
Numbers = Doubles

WORDS_IN_A_DIGEST = 8


@dataclass(frozen=True)
class Scheme:
    """HMAC-SHA256 of `message`, keyed by the server seed's text, for block 0, 1 and so on.

    Each number is `words` big-endian 32-bit words of the digests, read as a fraction.
    """

    name: str
    message: str
    words: int = 1

    def blocks(self, count: int) -> int:
        """How many digests hold this many numbers."""
        return -(-count * self.words // WORDS_IN_A_DIGEST)

    def numbers(self, words: Array, count: int) -> Numbers:
        """A row of `count` numbers for each row of a round's digests, given as 32-bit words."""
        parts = words[:, : count * self.words].reshape(len(words), count, self.words)
        numbers: Numbers = sum(
            (parts[:, :, n] / 2.0 ** (32 * n + 32) for n in range(1, self.words)), parts[:, :, 0] / 2.0**32
        )
        return numbers


@dataclass(frozen=True)
class SeedDraw:
    """How a game draws one round under a scheme. `text` writes the result of that round's `count` numbers."""

    scheme: Scheme
    count: int
    text: Callable[[Numbers], str]


@dataclass(frozen=True)
class PrizeTable:
    """A multiplier and a weight for each result of a draw. `result` gives each row of numbers its place in them."""

    multipliers: Sequence[float]
    weights: Sequence[int]
    result: Callable[[Numbers], Array]

    def pays(self, numbers: Numbers) -> Doubles:
        import numpy as np

        return np.take(self.multipliers, self.result(numbers))


@dataclass(frozen=True)
class Replay:
    """`pays` gives the multiplier that each row of numbers pays a bet. It is NaN where the rule leaves that open.

    With a `table`, an operator may list the same prizes in another order.
    """

    draw: SeedDraw
    pays: Callable[[Numbers], Doubles]
    table: PrizeTable | None = None

    def play(self, random: Random, rounds: int) -> Doubles:
        """The same rule as a player, on random numbers."""
        return self.pays(random.random((rounds, self.draw.count))) - 1


class ChainRound(NamedTuple):
    """A round of a game whose seeds are a chain of hashes. `nonce` is the game's number, if that is known."""

    nonce: int | None
    result: str
    game_hash: str
    scheme: str
