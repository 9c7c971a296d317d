"""The rounds behind one row of the result, as the house pays them."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import fsum, sqrt

from oddsdb.core.bets import Bet
from oddsdb.core.terms import House
from oddsdb.mixes.lines import Line
from oddsdb.risk.steps import Steps
from oddsdb.risk.totals import Total


@dataclass(frozen=True, eq=False)
class Paid:
    """A bet at one stake. `steps` are the player's, in stakes."""

    steps: Steps
    stake: Fraction
    is_exact: bool

    @cached_property
    def house_wins(self) -> Steps:
        """In money."""
        return Steps(tuple(-net * self.stake for net in reversed(self.steps.nets)), self.steps.chances[::-1])


@dataclass(frozen=True, eq=False)
class Entry:
    """A line with its bet before any terms, and with the rounds at each stake that stands for its stakes."""

    line: Line
    bet: Bet
    house: House
    played: Sequence[tuple[Paid, int]]


def _sum_if_known(amounts: Iterable[Fraction | None]) -> Fraction | None:
    listed = list(amounts)
    return None if None in listed else sum(filter(None, listed), Fraction(0))


@dataclass(frozen=True)
class Pool:
    """Money is the house's. Its rounds are taken as independent."""

    entries: tuple[Entry, ...]

    def _sum(self, amount: Callable[[Line], Fraction]) -> Fraction:
        return sum((amount(entry.line) for entry in self.entries), Fraction(0))

    @cached_property
    def played(self) -> Counter[Paid]:
        rounds: Counter[Paid] = Counter()
        for entry in self.entries:
            for paid, count in entry.played:
                rounds[paid] += count
        return rounds

    @cached_property
    def rounds(self) -> int:
        return sum(entry.line.stakes.rounds for entry in self.entries)

    @cached_property
    def turnover(self) -> Fraction:
        return self._sum(lambda line: line.stakes.turnover)

    @cached_property
    def extra_win(self) -> float:
        """What players' mistakes are expected to add."""
        return float(self._sum(lambda line: line.extra_edge * line.stakes.turnover))

    @cached_property
    def theoretical_win(self) -> float:
        return self.extra_win - fsum(paid.steps.mean * paid.stake * n for paid, n in self.played.items())

    @cached_property
    def std_dev(self) -> float:
        return sqrt(fsum(paid.steps.variance * paid.stake**2 * n for paid, n in self.played.items()))

    @cached_property
    def win(self) -> Fraction | None:
        return _sum_if_known(entry.line.win for entry in self.entries)

    @cached_property
    def win_error(self) -> float:
        return float(self._sum(lambda line: line.win_error))

    @cached_property
    def drop(self) -> Fraction | None:
        return _sum_if_known(entry.line.drop for entry in self.entries)

    @cached_property
    def is_fully_known(self) -> bool:
        """Whether the file settles every stake, and players' mistakes play no part."""
        return all(entry.line.stakes.are_flat and not entry.line.extra_edge for entry in self.entries)

    def total(self) -> Total:
        """The distribution of the win, less `extra_win`."""
        return Total.of([(paid.house_wins, rounds) for paid, rounds in self.played.items()])
