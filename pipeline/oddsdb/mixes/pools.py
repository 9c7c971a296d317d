"""The rounds behind one row of the result, as the house pays them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import floor, fsum, log, sqrt

from oddsdb.auditing.payouts.limits import SMALLEST_P_VALUE
from oddsdb.core.decimals import sum_of_products
from oddsdb.mixes.lines import Line
from oddsdb.mixes.pays import HouseBet, Paid
from oddsdb.risk.totals import Total
from oddsdb.runtime.threads import kept

# A sum of doubles may miss its true value by this share.
NOISE = 1e-9
# In a pool of more stakes than this, mean stakes within this ratio are taken at their own mean. That keeps the
# turnover, and narrows the band by under 0.5%.
_MANY_STAKES, _ALIKE = 100, 1.2


@dataclass(frozen=True, eq=False)
class Entry:
    """A line with its bet, and with the rounds at each stake that stands for its stakes."""

    line: Line
    bet: HouseBet
    played: Sequence[tuple[Paid, int]]

    @classmethod
    def of(cls, line: Line, bet: HouseBet, stated_stake: Fraction | None) -> "Entry":
        stakes = line.stakes
        if stakes.are_flat:
            return cls(line, bet, [(bet.flat(stakes.mean, stakes.mean == stated_stake), stakes.rounds)])
        return cls(line, bet, [(bet.uneven(stake), rounds) for stake, rounds in stakes.likely()])

    @property
    def extra_win(self) -> float:
        """What players' mistakes are expected to add."""
        return float(self.line.extra_edge * self.line.stakes.turnover) if self.line.extra_edge else 0.0

    @property
    def rounded_rounds(self) -> float:
        """How many payouts are expected to be rounded by an amount that `played` does not allow for."""
        return 0.0 if self.line.stakes.are_flat else self.line.stakes.rounds * self.bet.rounded_chance


def _sum_if_known(amounts: Iterable[Fraction | None]) -> Fraction | None:
    listed = list(amounts)
    known = [(amount, 1) for amount in listed if amount is not None]
    return sum_of_products(known) if len(known) == len(listed) else None


@dataclass(frozen=True, eq=False)
class Pool:
    """Money is the house's. Its rounds are taken as independent."""

    entries: Sequence[Entry]

    @kept
    def _each_played(self) -> Counter[Paid]:
        rounds: Counter[Paid] = Counter()
        for entry in self.entries:
            for paid, count in entry.played:
                rounds[paid] += count
        return rounds

    @kept
    def played(self) -> dict[Paid, int]:
        """The rounds at each stake."""
        each = self._each_played
        if len(each) <= _MANY_STAKES:
            return each
        classes: dict[Hashable, list[Paid]] = defaultdict(list)
        for paid in each:
            classes[paid if paid.is_flat else (paid.pays, paid.least, floor(log(paid.stake, _ALIKE)))].append(
                paid
            )
        played = {}
        for alike in classes.values():
            rounds = sum(each[paid] for paid in alike)
            turnover = sum_of_products((paid.stake * each[paid], 1) for paid in alike)
            played[replace(alike[0], stake=turnover / rounds) if alike[1:] else alike[0]] = rounds
        return played

    @kept
    def rounds(self) -> int:
        return sum(entry.line.stakes.rounds for entry in self.entries)

    @kept
    def turnover(self) -> Fraction:
        return sum_of_products((entry.line.stakes.turnover, 1) for entry in self.entries)

    @kept
    def extra_win(self) -> float:
        return fsum(entry.extra_win for entry in self.entries)

    @kept
    def theoretical_win(self) -> float:
        return self.extra_win - fsum(paid.pays.steps.mean * paid.stake * n for paid, n in self.played.items())

    @kept
    def std_dev(self) -> float:
        return sqrt(
            fsum(paid.pays.variance * float(paid.stake) ** 2 * n for paid, n in self._each_played.items())
        )

    @kept
    def win(self) -> Fraction | None:
        return _sum_if_known(entry.line.win for entry in self.entries)

    @kept
    def win_error(self) -> float:
        return fsum(entry.line.win_error for entry in self.entries)

    @kept
    def drop(self) -> Fraction | None:
        return _sum_if_known(entry.line.drop for entry in self.entries)

    @kept
    def is_fully_known(self) -> bool:
        """Whether the file settles every stake, and players' mistakes play no part."""
        return all(entry.line.stakes.are_flat and not entry.line.extra_edge for entry in self.entries)

    def rounding(self, sign: int) -> float:
        """The most that rounding the payouts of uneven stakes adds to `sign` times the win.

        By Bernstein's inequality, more payouts than are allowed for here have a chance below the smallest p-value.
        """
        rounded = [entry for entry in self.entries if entry.rounded_rounds]
        expected, third = fsum(entry.rounded_rounds for entry in rounded), -log(SMALLEST_P_VALUE) / 3
        most = expected + third + sqrt(third**2 + 6 * third * expected)
        rounds = sum(entry.line.stakes.rounds for entry in rounded)
        return min(most, rounds) * self.entries[0].bet.most_rounding(sign)

    def total(self) -> Total:
        """The distribution of the win, less `extra_win`."""
        return Total.of([(paid.house_wins, rounds) for paid, rounds in self.played.items()])
