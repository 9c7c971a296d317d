"""A slot as its rule card states it. Every pay here is a multiple of the total bet."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from math import lcm, prod
from operator import add, mul
from typing import Literal, TypeVar

Prize = TypeVar("Prize", int, Fraction)
# The symbols that one reel shows, from the top down.
Column = tuple[str, ...]
# The last part of the id of a paid spin, and of bought free spins.
SPIN, BUY = "spin", "buy"
# What the multipliers of two wilds in one win make together.
STACKINGS: dict[str, Callable[[int, int], int]] = {"multiply": mul, "add": add, "once": max}


def reached(table: Mapping[int, Prize], count: int) -> int:
    """The entry that a count wins: the highest at or below it. It is 0 if there is none, or its prize is 0.

    >>> reached({3: 10, 5: 100}, 4), reached({3: 10, 5: 100}, 2), reached({2: 4, 3: 0}, 4)
    (3, 0, 0)
    """
    entry = max((needed for needed in table if needed <= count), default=0)
    return entry if table.get(entry) else 0


@dataclass(frozen=True)
class Reel:
    """A circular strip. A stop's weight is the number of virtual stops that bring it to the middle row."""

    symbols: tuple[str, ...]
    weights: tuple[int, ...]

    @property
    def counts(self) -> Counter[str]:
        """Each symbol's virtual stops."""
        found: Counter[str] = Counter()
        for symbol, weight in zip(self.symbols, self.weights, strict=True):
            found[symbol] += weight
        return found

    def stops_of(self, symbol: str) -> list[int]:
        return [stop for stop, each in enumerate(self.symbols) if each == symbol]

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

    @cached_property
    def ends_at(self) -> list[int]:
        """The counts that are stated to pay 0, although fewer symbols pay."""
        return [count for count, prize in self.prizes.items() if not prize]


@dataclass(frozen=True)
class Wild:
    replaces: frozenset[str]
    # It multiplies a win in which it stands in, unless the win is of wilds alone.
    multiplier: int = 1
    # Whether it fills its reel for line and ways pays.
    expands: bool = False
    # The symbols that it counts as, where they are counted anywhere in the window.
    counts_as: frozenset[str] = frozenset()


@dataclass(frozen=True)
class FullScreen:
    """Multiplies a spin's line and ways wins when one symbol fills neighbouring reels."""

    symbols: frozenset[str]
    # By the number of those reels.
    multipliers: Mapping[int, int]
    # Whether they must start at the first reel.
    from_left: bool = False
    wilds_count: bool = False


@dataclass(frozen=True)
class Bonus:
    """A wheel, a pick game or a fixed jackpot. No multiplier applies to it."""

    name: str
    symbols: frozenset[str]
    # By the count of the symbols, the draws from the wheel or the picks.
    plays: Mapping[int, int]
    # Each prize with its weight on the wheel, or its copies among the picks.
    prizes: Mapping[Fraction, int]
    # Whether the symbols must run along a line from the left. Every such line then plays the bonus.
    on_line: bool = False
    # A prize that has been picked cannot come again.
    is_picked: bool = False
    # Further picks, which pay nothing and end the bonus.
    stoppers: int = 0

    def mean_prize(self, plays: int) -> Fraction:
        """In total bets."""
        prizes = sum(self.prizes.values())
        paying, still_on = Fraction(0), Fraction(1)
        for made in range(plays):
            if self.stoppers and still_on:
                still_on *= Fraction(prizes - made, prizes + self.stoppers - made)
            paying += still_on
        return paying * sum(prize * weight for prize, weight in self.prizes.items()) / prizes


@dataclass(frozen=True)
class Purchase:
    price: Fraction
    spins: int


@dataclass(frozen=True)
class FreeSpins:
    symbol: str
    # Spins won by the count of the symbol in the window: in a paid spin, and in a free one.
    spins: Mapping[int, int]
    retriggers: Mapping[int, int]
    multiplier: int
    # What is None is as in a paid spin.
    reels: Reels | None = None
    pays: tuple[Pay, ...] | None = None
    scatters: tuple[Pay, ...] | None = None
    wilds: Mapping[str, Wild] | None = None
    retrigger_symbol: str | None = None
    # The most that one round can play.
    max_spins: int | None = None
    purchase: Purchase | None = None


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
    # Whether a run of wilds alone may be paid as a symbol that they replace.
    wilds_pay_as_symbols: bool = True
    # Runs from the right are paid too: as well as those from the left, or only where they pay more.
    both_ways: Literal["both", "best"] | None = None
    full_screen: FullScreen | None = None
    bonuses: tuple[Bonus, ...] = ()
    # Of a whole round, with its free spins.
    max_win: Fraction | None = None
    groups: Mapping[str, frozenset[str]] = field(default_factory=dict)
    # How the file writes the name of each symbol, group and bonus.
    spellings: Mapping[str, str] = field(default_factory=dict, compare=False)
    # What the reader of the file should be told.
    notes: tuple[str, ...] = ()
    # These two are set in `free_game` alone.
    multiplier: int = 1
    paid_stake: int | None = None

    @cached_property
    def stake(self) -> int:
        """The total bet in steps, where a step is the largest amount that divides it and every other amount."""
        tables = [*self.pays, *self.pays_anywhere, *self.scatters]
        amounts = [self.max_win or Fraction(1), *(prize for bonus in self.bonuses for prize in bonus.prizes)]
        if feature := self.free_spins:
            tables += [*(feature.pays or ()), *(feature.scatters or ())]
            amounts += [feature.purchase.price] if feature.purchase else []
        amounts += [prize for pay in tables for prize in pay.prizes.values()]
        return self.paid_stake or lcm(*(amount.denominator for amount in amounts))

    @cached_property
    def free_game(self) -> "Slot | None":
        """The rules of a free spin, as a slot of their own. The spins that it awards are the retriggers."""
        if not (feature := self.free_spins):
            return None
        return replace(
            self,
            reels=feature.reels or self.reels,
            pays=self.pays if feature.pays is None else feature.pays,
            scatters=self.scatters if feature.scatters is None else feature.scatters,
            wilds=self.wilds if feature.wilds is None else feature.wilds,
            free_spins=FreeSpins(feature.retrigger_symbol or feature.symbol, feature.retriggers, {}, 1),
            multiplier=feature.multiplier,
            paid_stake=self.stake,
        )

    @property
    def games(self) -> "list[Slot]":
        """The rules of a paid spin, and those of a free one."""
        return [self, self.free_game] if self.free_game else [self]

    def steps(self, amount: Fraction) -> int:
        return int(amount * self.stake)

    @property
    def cap(self) -> int | None:
        """`max_win` in steps."""
        return self.steps(self.max_win) if self.max_win else None

    def spelled(self, name: str) -> str:
        return self.spellings.get(name, name)

    def members(self, name: str) -> frozenset[str]:
        return self.groups.get(name, frozenset([name]))

    @property
    def scattered(self) -> set[str]:
        """The symbols of scatters and free spins. A wild for "all" leaves them out."""
        trigger = self.members(self.free_spins.symbol) if self.free_spins else ()
        return set(trigger).union(*(pay.symbols for pay in self.scatters))

    def with_stand_ins(self, symbols: frozenset[str]) -> frozenset[str]:
        """What counts as one of these symbols anywhere in the window."""
        return symbols | {name for name, wild in self.wilds.items() if wild.counts_as & symbols}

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
