"""Provably fair rounds. A scheme turns seeds into numbers, and a game turns numbers into a result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import inf
from typing import NamedTuple

from oddsdb.core.arrays import Array, Doubles, Random
from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError, unknown

# Numbers from 0 to 1. The last axis runs over those of one round.
Numbers = Doubles

WORDS_IN_A_DIGEST = {"sha256": 8, "sha512": 16}


@dataclass(frozen=True)
class Scheme:
    """The HMAC of `message`, keyed by the server seed's text, for block 0, 1 and so on.

    Each number is `words` big-endian 32-bit words of the digests, read as a fraction. With `bits`, it takes as many
    words as hold them, and drops the rest of the last.
    """

    name: str
    message: str
    words: int = 1
    bits: int | None = None
    hash: str = "sha256"
    # If there are any, an audit looks for the scheme only in rounds that have one of these as their client seed.
    salts: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.hash not in WORDS_IN_A_DIGEST:
            raise unknown("hash", str(self.hash), WORDS_IN_A_DIGEST)
        if self.bits is not None:
            if not isinstance(self.bits, int) or not 1 <= self.bits <= 64:
                raise OddsError(f"A number takes from 1 to 64 bits, not {self.bits!r}.")
            object.__setattr__(self, "words", -(-self.bits // 32))
        object.__setattr__(self, "salts", (self.salts,) if isinstance(self.salts, str) else tuple(self.salts))

    def blocks(self, count: int) -> int:
        """How many digests hold this many numbers."""
        return -(-count * self.words // WORDS_IN_A_DIGEST[self.hash])

    def numbers(self, words: Array, count: int) -> Numbers:
        """A row of `count` numbers for each row of a round's digests, given as 32-bit words."""
        parts = words[:, : count * self.words].reshape(len(words), count, self.words)
        if dropped := -(self.bits or 0) % 32:
            parts = parts.copy()
            parts[:, :, -1] &= 2**32 - 2**dropped
        numbers: Numbers = sum(
            (parts[:, :, n] / 2.0 ** (32 * n + 32) for n in range(1, self.words)), parts[:, :, 0] / 2.0**32
        )
        return numbers


@dataclass(frozen=True)
class GameScheme:
    """A user's scheme for one of our games, which a file of theirs lists in `SCHEMES`.

    Its numbers become a result as under our scheme `like`, which is Stake's by default. Or else `result` takes a
    round's first number, and gives the multiplier, roll or pocket that the game shows.
    """

    game: str
    scheme: Scheme
    like: str | None = None
    result: Callable[[float], float] | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.scheme, Scheme):
            raise OddsError('Write GameScheme("limbo", Scheme("my_casino", "{client}:{nonce}")).')


@dataclass(frozen=True)
class Results:
    """Those of a game whose round comes down to one figure. They run from 0, in steps of the last decimal."""

    name: str
    decimals: int
    highest: float = inf

    def steps(self, results: Sequence[float]) -> Doubles:
        """Operators round in different ways, so a result between two steps is refused."""
        import numpy as np

        given = np.array(results, dtype=float)
        scaled = given * 10**self.decimals
        steps: Doubles = np.rint(scaled)
        is_on_a_step = np.isfinite(given) & np.isclose(scaled, steps, rtol=1e-14, atol=1e-9)
        if (is_odd := ~is_on_a_step | (given < 0) | (given > self.highest)).any():
            upper = f" to {self.highest:g}" if self.highest < inf else ""
            raise OddsError(
                f"result= gave {results[is_odd.argmax()]!r}, which is no {self.name}. Those run from 0{upper} in "
                f"steps of {10**-self.decimals:g}. Round it as the operator does."
            )
        return steps

    def text(self, steps: float) -> str:
        return decimal_text(Fraction(int(steps), 10**self.decimals), 1) if self.decimals else str(int(steps))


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
