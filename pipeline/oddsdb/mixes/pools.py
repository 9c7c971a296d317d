"""The rounds behind one row of the result: what their bets pay at their stakes, and what they add up to."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from math import floor, fsum, log, sqrt

import numpy as np

from oddsdb.auditing.payouts.rules import ROUNDING_ERRORS
from oddsdb.auditing.payouts.total_bounds import bernstein_margin
from oddsdb.core.arrays import Doubles
from oddsdb.core.bets import Bet
from oddsdb.core.chances import NEARLY_NEVER
from oddsdb.core.decimals import sum_of_products
from oddsdb.core.house_games import HouseGame
from oddsdb.core.terms import House, Terms
from oddsdb.mixes.reported_rows import ReportedRow
from oddsdb.mixes.unknown_names import is_blank
from oddsdb.pricing.paid_bets import as_paid
from oddsdb.risk.totals import Total
from oddsdb.risk.walks.steps import Steps, grain
from oddsdb.runtime.threads import kept

# The `bet_id` of a pool of several bets.
TOTAL = "total"
PERCENTILES = {"win_p01": 0.01, "win_p05": 0.05, "win_p50": 0.5, "win_p95": 0.95, "win_p99": 0.99}
# In a pool of more stakes than this, mean stakes within this ratio are taken at their own mean. That keeps the
# turnover, and narrows the band by under 0.5%.
_MANY_STAKES, _ALIKE = 100, 1.2


@dataclass(frozen=True, eq=False)
class Distribution:
    """The player's net results of a round, in stakes. Rows share one, and it is compared by identity, for speed."""

    steps: Steps

    @kept
    def nets(self) -> Doubles:
        return np.array(self.steps.nets, dtype=float)

    @kept
    def chances(self) -> Doubles:
        return np.array(self.steps.chances, dtype=float)

    @kept
    def mean(self) -> float:
        return float(self.steps.mean)

    @kept
    def variance(self) -> float:
        return float(self.steps.variance)

    @kept
    def grain(self) -> Fraction:
        return grain(self.steps.nets)


@dataclass(frozen=True, eq=False)
class StakedBet:
    """A bet at one stake. The figures take its `results` as the terms state them. The verdicts take the `least` and
    the `most` that rounding may have paid.

    A stake that is not flat only stands for others. How those were rounded is unknown, so its `least` and `most`
    are not rounded, and `Pool.rounding` allows for that.
    """

    stake: Fraction
    results: Distribution
    least: Distribution
    most: Distribution
    is_flat: bool
    is_exact: bool

    def favouring(self, sign: int) -> Distribution:
        """What makes a high win of the house likeliest, or for a `sign` of -1 a low one."""
        return self.least if sign > 0 else self.most

    @kept
    def house_wins(self) -> Steps:
        """In money."""
        steps = self.results.steps
        return Steps(tuple(-net * self.stake for net in reversed(steps.nets)), steps.chances[::-1])


class HouseBet:
    """One bet at one house. `decimals` are taken where the house states none.

    It may be a `game` of the house's. If that is given by shares, the bets that they stand for are its `parts`.
    """

    def __init__(
        self, bet: Bet, house: House, decimals: int, game: HouseGame | None, parts: Sequence[Bet] = ()
    ) -> None:
        self.bet, self.house, self.game, self._listed = bet, house, game, Steps.of(bet)
        self.parts = [HouseBet(part, house, decimals, None) for part in parts]
        self.decimals = decimals if house.decimals is None else house.decimals
        # A whole multiple of a stake needs no rounding, and a stand-in's edge is the one as paid.
        rounded = sum(chance for net, chance in self._listed.pairs() if net.denominator > 1)
        self.rounded_chance: float = (
            0.0 if bet.is_stand_in else max([float(rounded), *(part.rounded_chance for part in self.parts)])
        )
        # A long file repeats its stakes, so each is worked out once, and equal distributions become one object.
        self._shared = cache(Distribution)
        for method in (self.at_flat_stake, self._under_terms, self._capped_at):
            setattr(self, method.__name__, cache(method))

    def at_flat_stake(self, stake: Fraction, is_stated: bool) -> StakedBet:
        if is_stated and not self.bet.is_stand_in:
            # For its notes, and its refusal of a stake that the house cannot take.
            as_paid(self.bet, stake, self.house, self.game)
        in_coins = self._in_whole_coins(stake)
        results, is_exact = self._under_terms(in_coins)
        least = most = results
        if self.house.decimals is None and not self.bet.is_stand_in:
            least, most = self._rounded_either_way(results, stake)
        return StakedBet(stake, results, least, most, is_flat=True, is_exact=is_exact and in_coins == stake)

    def at_uneven_stake(self, stake: Fraction) -> StakedBet:
        results = unrounded = self.unrounded(stake)
        if self.house.decimals is not None:
            results, _ = self._under_terms(self._in_whole_coins(stake))
        return StakedBet(stake, results, unrounded, unrounded, is_flat=False, is_exact=False)

    def on_a_handle(self, turnover: Fraction) -> StakedBet:
        """The terms that depend on the stake take the game's usual one. Without that they are left out."""
        usual = self.game and self.game.stake
        results = self.at_uneven_stake(usual).results if usual else self.unrounded(None)
        is_exact = self.bet.method == "exact" and not self.house.changes_payouts
        return StakedBet(turnover, results, results, results, is_flat=False, is_exact=is_exact)

    def unrounded(self, stake: Fraction | None) -> Distribution:
        """Under the caps at this stake, or without one under the cap on the multiplier alone."""
        multiplier = self.house.max_multiplier
        if stake and (cap := self.house.cap(stake)) is not None:
            multiplier = max(cap / stake, Fraction(1))
        return self._capped_at(multiplier if multiplier and multiplier < 1 + self._listed.nets[-1] else None)

    def most_rounding(self, sign: int) -> float:
        """The most that rounding one payout adds to the house's win, or for a `sign` of -1 takes from it."""
        cut, added = ROUNDING_ERRORS["unknown" if self.house.decimals is None else self.house.rounding]
        return (cut if sign > 0 else added) * 10.0**-self.decimals

    def _capped_at(self, multiplier: Fraction | None) -> Distribution:
        return self._shared(Steps.of(Terms(house=House(max_multiplier=multiplier)).paid(self.bet)))

    def _under_terms(self, stake: Fraction) -> tuple[Distribution, bool]:
        """And whether it is exact."""
        paid = Terms(stake, self.house).paid(self.bet)
        return self._shared(Steps.of(paid)), paid.method == "exact"

    def _in_whole_coins(self, stake: Fraction) -> Fraction:
        """A mean need not be a whole coin, so it is paid at the rate of the nearest stake that is."""
        if self.house.decimals is None:
            return stake
        return max(replace(self.house, rounding="nearest").rounded(stake), Fraction(1, 10**self.decimals))

    def _rounded_either_way(
        self, results: Distribution, stake: Fraction
    ) -> tuple[Distribution, Distribution]:
        """The least and the most of a house that states nothing. It may round down, to the nearest, or not at all."""
        down, nearest = (House(decimals=self.decimals, rounding=way) for way in ("down", "nearest"))
        least, most = [], []
        for net, chance in results.steps.pairs():
            due = stake * (1 + net)
            least.append((down.rounded(due) / stake - 1, chance))
            most.append((max(nearest.rounded(due), due) / stake - 1, chance))
        return self._shared(Steps.merged(least)), self._shared(Steps.merged(most))


@dataclass(frozen=True, eq=False)
class PricedRow:
    """A row of the file with its bet, and with the rounds `played` at each stake that stands for its stakes."""

    reported: ReportedRow
    bet: HouseBet
    played: Sequence[tuple[StakedBet, int]]

    @classmethod
    def of(cls, reported: ReportedRow, bet: HouseBet, stated_stake: Fraction | None) -> "PricedRow":
        stakes = reported.stakes
        if not reported.has_rounds:
            return cls(reported, bet, [(bet.on_a_handle(stakes.turnover), 1)])
        if stakes.are_flat:
            flat = bet.at_flat_stake(stakes.mean, is_stated=stakes.mean == stated_stake)
            return cls(reported, bet, [(flat, stakes.rounds)])
        return cls(reported, bet, [(bet.at_uneven_stake(stake), rounds) for stake, rounds in stakes.likely()])

    @property
    def is_fully_known(self) -> bool:
        """Whether the file settles every round's stake and bet, and players' mistakes play no part."""
        reported, bet = self.reported, self.bet
        is_assumed = reported.estimated or reported.extra_edge or bet.parts or bet.bet.is_stand_in
        return reported.stakes.are_flat and not is_assumed

    @property
    def can_be_judged(self) -> bool:
        return self.reported.win is not None and self.reported.has_rounds and not is_blank(self.bet.game)

    @property
    def extra_win(self) -> float:
        """What players' mistakes are expected to add."""
        extra_edge = self.reported.extra_edge
        return float(extra_edge * self.reported.stakes.turnover) if extra_edge else 0.0

    @property
    def rounded_rounds(self) -> float:
        """How many payouts are expected to be rounded by an amount that `played` does not allow for."""
        return 0.0 if self.reported.stakes.are_flat else self.reported.stakes.rounds * self.bet.rounded_chance


def _sum_if_known(amounts: Iterable[Fraction | None]) -> Fraction | None:
    listed = list(amounts)
    known = [(amount, 1) for amount in listed if amount is not None]
    return sum_of_products(known) if len(known) == len(listed) else None


@dataclass(frozen=True, eq=False)
class Pool:
    """Money is the house's. Its rounds are taken as independent."""

    rows: Sequence[PricedRow]

    @kept
    def _each_played(self) -> Counter[StakedBet]:
        rounds: Counter[StakedBet] = Counter()
        for row in self.rows:
            for staked, count in row.played:
                rounds[staked] += count
        return rounds

    @kept
    def played(self) -> dict[StakedBet, int]:
        """The rounds at each stake."""
        each = self._each_played
        if len(each) <= _MANY_STAKES:
            return each
        classes: dict[Hashable, list[StakedBet]] = defaultdict(list)
        for staked in each:
            size = floor(log(staked.stake, _ALIKE))
            classes[staked if staked.is_flat else (staked.results, staked.least, size)].append(staked)
        played = {}
        for alike in classes.values():
            rounds = sum(each[staked] for staked in alike)
            turnover = sum_of_products((staked.stake * each[staked], 1) for staked in alike)
            played[replace(alike[0], stake=turnover / rounds) if alike[1:] else alike[0]] = rounds
        return played

    @kept
    def has_rounds(self) -> bool:
        """Without them it has a theoretical win, and no distribution."""
        return all(row.reported.has_rounds for row in self.rows)

    @kept
    def rounds(self) -> int:
        return sum(row.reported.stakes.rounds for row in self.rows)

    @kept
    def turnover(self) -> Fraction:
        return sum_of_products((row.reported.stakes.turnover, 1) for row in self.rows)

    @kept
    def extra_win(self) -> float:
        return fsum(row.extra_win for row in self.rows)

    @kept
    def theoretical_win(self) -> float:
        return self.extra_win - fsum(
            staked.results.steps.mean * staked.stake * n for staked, n in self.played.items()
        )

    @kept
    def std_dev(self) -> float:
        each = self._each_played.items()
        return sqrt(fsum(staked.results.variance * float(staked.stake) ** 2 * n for staked, n in each))

    @kept
    def win(self) -> Fraction | None:
        return _sum_if_known(row.reported.win for row in self.rows)

    @kept
    def win_error(self) -> float:
        return fsum(row.reported.win_error for row in self.rows)

    @kept
    def drop(self) -> Fraction | None:
        return _sum_if_known(row.reported.drop for row in self.rows)

    @kept
    def is_fully_known(self) -> bool:
        return all(row.is_fully_known for row in self.rows)

    def rounding(self, sign: int) -> float:
        """The most that rounding the payouts of uneven stakes adds to `sign` times the win.

        By Bernstein's inequality, more payouts than are allowed for here have a chance below the smallest p-value.
        """
        rounded = [row for row in self.rows if row.rounded_rounds]
        expected = fsum(row.rounded_rounds for row in rounded)
        most = expected + bernstein_margin(expected, 1, NEARLY_NEVER)
        rounds = sum(row.reported.stakes.rounds for row in rounded)
        each = max((bet.most_rounding(sign) for bet in {row.bet for row in rounded}), default=0)
        return min(most, rounds) * each

    def total(self) -> Total:
        """The distribution of the win, less `extra_win`."""
        return Total.of([(staked.house_wins, rounds) for staked, rounds in self.played.items()])
