"""A slot as its rule card states it. Every pay here is a multiple of the total bet."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import lcm, prod
from operator import add, mul
from typing import TypeVar

Prize = TypeVar("Prize", int, Fraction)
# The symbols that one reel shows, from the top down.
Column = tuple[str, ...]
# What the multipliers of two wilds in one win make together.
STACKINGS: dict[str, Callable[[int, int], int]] = {"multiply": mul, "add": add, "once": max}


def reached(table: Mapping[int, Prize], count: int) -> int:
    """The entry that a count wins: the highest at or below it, or 0 for none.

    >>> reached({3: 10, 5: 100}, 4), reached({3: 10, 5: 100}, 2)
    (3, 0)
    """
    return max((needed for needed in table if needed <= count), default=0)


@dataclass(frozen=True)
class Reel:
    """A circular strip. A stop's weight is the number of virtual stops that bring it to the middle row."""

    symbols: tuple[str, ...]
    weights: tuple[int, ...]

    def column(self, stop: int, rows: int) -> Column:
        top = stop - (rows - 1) // 2
        return tuple(self.symbols[(top + row) % len(self.symbols)] for row in range(rows))

    def columns(self, rows: int) -> Counter[Column]:
        """Each distinct column, with its weight."""
        found: Counter[Column] = Counter()
        for stop, weight in enumerate(self.weights):
            found[self.column(stop, rows)] += weight
        return found


Reels = tuple[Reel, ...]


def cycle(reels: Reels) -> int:
    """The number of equally likely combinations of virtual stops."""
    return prod(sum(reel.weights) for reel in reels)


@dataclass(frozen=True)
class Pay:
    """What one symbol, or any mix of a group's symbols, pays by count."""

    name: str
    symbols: frozenset[str]
    prizes: Mapping[int, Fraction]


@dataclass(frozen=True)
class Wild:
    replaces: frozenset[str]
    # It multiplies a win in which it stands in, unless the win is of wilds alone.
    multiplier: int = 1
    # Whether it fills its reel for line and ways pays.
    expands: bool = False


@dataclass(frozen=True)
class FreeSpins:
    symbol: str
    # Spins won by the count of the symbol in the window: in a paid spin, and in a free one.
    spins: Mapping[int, int]
    retriggers: Mapping[int, int]
    multiplier: int
    reels: Reels


@dataclass(frozen=True)
class Slot:
    name: str
    rows: int
    reels: Reels
    # Each line's row on every reel, 0 at the top. With no lines, `pays` are by ways.
    lines: tuple[tuple[int, ...], ...]
    # Runs from the leftmost reel.
    pays: tuple[Pay, ...]
    # Counted anywhere on a line. They compete with `pays` for the line's one win.
    pays_anywhere: tuple[Pay, ...] = ()
    # Counted anywhere in the window, and added to all other wins.
    scatters: tuple[Pay, ...] = ()
    wilds: Mapping[str, Wild] = field(default_factory=dict)
    free_spins: FreeSpins | None = None
    # The total bet in line bets, if the file gave its pays in line bets.
    line_bets: int | None = None
    # A key of STACKINGS.
    stacking: str = "multiply"
    # What the reader of the file should be told.
    notes: tuple[str, ...] = ()

    @cached_property
    def stake(self) -> int:
        """The total bet in steps, where a step is the largest amount that divides it and every pay."""
        tables = (*self.pays, *self.pays_anywhere, *self.scatters)
        return lcm(*(prize.denominator for pay in tables for prize in pay.prizes.values()))

    def worth(self, symbol: str, pay: Pay) -> int:
        """0 if the symbol ends a run of the pay, else what it multiplies the win by."""
        if symbol in pay.symbols:
            return 1
        wild = self.wilds.get(symbol)
        return wild.multiplier if wild and wild.replaces & pay.symbols else 0

    def stacked(self, times: int, worth: int) -> int:
        """A win's multiplier once a symbol of this worth has joined its run. A worth of 1 changes nothing."""
        return STACKINGS[self.stacking](times, worth) if min(times, worth) > 1 else times * worth

    def expanded(self, column: Column) -> Column:
        """The column as line and ways pays see it. Scatters and triggers are counted before a wild expands."""
        filling = (symbol for symbol in column if symbol in self.wilds and self.wilds[symbol].expands)
        return next(((symbol,) * len(column) for symbol in filling), column)
