"""What is left of a bankroll that must be staked for a number of rounds before it is cashed out.

All amounts are in stakes. A balance below one stake before the last round is ruin, and is forfeited.

A raise is made even if the balance does not cover it, so a walk can end in debt. No house lends that money, and the
walks that won with it are too rich by as much as the others owe. So the debts are taken off the cash-outs.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from math import ceil, floor

import numpy as np

from oddsdb.core.arrays import Doubles
from oddsdb.risk.walks.lattice import Lattice
from oddsdb.risk.walks.many_rounds import quickest_walk
from oddsdb.risk.walks.reach import OUT_OF_REACH, RATES, log_mean_exp, reach
from oddsdb.risk.walks.round_by_round import WalkState
from oddsdb.risk.walks.steps import Steps, TooLargeError, round_grids

# In nanoseconds on one core, estimated: the most for an exact answer, and for any answer.
EXACT_WORK = 1.5e10
MAX_WORK = 6e10
# Payouts that are too fine are spread over this many points per stake, or ever fewer.
_FINEST_GRID = 1000


@dataclass(frozen=True)
class Cashout:
    """`clear` is the chance of ending with money. `scale` is the largest term in the sum for `expected`."""

    clear: float
    expected: float
    # None where the walk was not needed.
    expected_rounds: float | None
    scale: float

    @property
    def noise(self) -> float:
        """What floats may add to `clear`, and times `scale` to `expected`: a little for each round played."""
        return 1e-12 + 5e-17 * (self.expected_rounds or 0)


@dataclass(frozen=True)
class Plan:
    """A way to the answer, with its work in rough nanoseconds. It has a `grid` if it is not exact."""

    work: float
    solve: Callable[[], Cashout]
    grid: int | None = None


@dataclass(frozen=True)
class Playthrough:
    """`sticky` is taken back from the last balance, as far as that goes. The `cap` is on what is then left."""

    steps: Steps
    bankroll: Fraction
    rounds: int
    cap: Fraction | None = None
    sticky: Fraction = Fraction(0)

    def plan(self, exact_work: float = EXACT_WORK) -> Plan:
        """The exact way if it is within that work, else one on the finest grid that is quick."""
        exact = self._cheapest(exact_work)
        if exact.work <= exact_work:
            return exact
        if self._is_surely_lost:
            return Plan(0, partial(Cashout, 0.0, 0.0, None, 1.0))
        # Whole stakes, the last grid, get the greater limit below.
        for grid in round_grids(_FINEST_GRID)[:-1]:
            coarse = replace(self, steps=self.steps.spread(grid))._cheapest(exact_work)
            if coarse.work <= exact_work:
                return replace(coarse, grid=grid)
        exact = self._cheapest(MAX_WORK)
        coarse = replace(self, steps=self.steps.spread(1))._cheapest(MAX_WORK)
        if min(exact.work, coarse.work) > MAX_WORK:
            raise TooLargeError(f"{self.rounds:,} rounds are past the limit on work for this bet.")
        return exact if exact.work <= min(2 * coarse.work, MAX_WORK) else replace(coarse, grid=1)

    def clears_if_always(self, net: Fraction) -> bool:
        """Whether a player clears who has this result in every round."""
        before_last = self.bankroll + (self.rounds - 1) * net
        return self.rounds == 0 or (before_last >= 1 and before_last + net > 0)

    @property
    def may_be_short_of_a_raise(self) -> bool:
        """Where the balance cannot plausibly fall that far, it makes no difference."""
        is_possible = self.steps.may_be_short_of_a_raise(self.bankroll, self.rounds)
        return is_possible and self.bankroll < reach(self.steps, self.rounds, -1)

    @property
    def _is_surely_lost(self) -> bool:
        """Whether ending with money is out of reach even for a player who could play on in debt."""
        log_chance = RATES * float(self.bankroll) + self.rounds * log_mean_exp(RATES, *self.steps.doubles)
        # The same bound, divided by the rate, holds for the expected cash-out.
        return bool((log_chance - np.log(np.minimum(RATES, 1))).min() < -OUT_OF_REACH)

    @cached_property
    def _binding_cap(self) -> Fraction | None:
        """The balance from which the cap holds, if that is within reach."""
        if self.cap is None or self.cap + self.sticky >= self.bankroll + reach(self.steps, self.rounds, 1):
            return None
        return self.cap + self.sticky

    def _cheapest(self, limit: float) -> Plan:
        """The walk covers all rounds but the last, after which any balance above 0 is kept."""
        steps, cap, walked = self.steps, self._binding_cap, self.rounds - 1
        # Above this last balance, the cash-out is a straight line.
        bend = cap or self.sticky
        # From here up, a balance is never ruined, and ends above the bend.
        safe = max(bend, Fraction(1)) + reach(self.steps, self.rounds, -1)
        if self.bankroll >= safe or not self.rounds:
            free = self.bankroll + self.rounds * steps.mean if cap is None else cap
            return Plan(0, partial(Cashout, 1.0, float(free - self.sticky), self.rounds, float(free)))
        # The lattice leaves out wins that lead to safety from anywhere, but counting wins needs its one win.
        longest_kept = steps.nets[-1] if len(steps.nets) == 2 else steps.nets[0]
        lattice = Lattice.of(steps, self.bankroll, max(safe, longest_kept + 2))
        # Above these positions, the last round can lead neither to nothing nor below the bend.
        watched = ceil(bend / lattice.unit) - lattice.jumps[0] + 1
        work, walk = quickest_walk(lattice, walked, watched, limit)
        return Plan(work, lambda: self._cashout(lattice, walk()))

    def _shortfall(self, balances: Doubles, level: float) -> Doubles:
        """By how much one more round is expected to leave each balance short of the level."""
        nets, chances = self.steps.doubles
        short = np.searchsorted(nets, level - balances)
        chance, mean = (np.append(0, np.cumsum(terms))[short] for terms in (chances, chances * nets))
        return np.asarray((level - balances) * chance - mean)

    def _cashout(self, lattice: Lattice, end: WalkState) -> Cashout:
        """Plays the last round, and adds up."""
        lowest = self.bankroll - lattice.start * lattice.unit
        balances = float(lowest) + end.positions * float(lattice.unit)
        emptied = sum(
            float(chance) * end.chances[end.positions <= floor((-net - lowest) / lattice.unit)].sum()
            for net, chance in self.steps.pairs()
            if net <= -lowest
        )
        played = self.rounds - end.unplayed - end.ruin
        ruined_with = float(lowest) + end.ruined_at * float(lattice.unit)
        forfeited = end.ruin_chances @ ruined_with.clip(0)
        last_debts = end.chances @ self._shortfall(balances, 0)
        debts = last_debts - end.ruin_chances @ ruined_with.clip(None, 0)
        # Wald's identity: every round played moves the expected balance by the bet's mean.
        mean = float(self.steps.mean)
        expected = max(float(self.bankroll) + mean * played - forfeited, 0.0)
        scale = float(self.bankroll) + abs(mean) * self.rounds
        # The debts take the same share of every part of the last balances.
        kept = expected / (expected + debts) if debts > 0 and self.may_be_short_of_a_raise else 1

        def up_to(level: float) -> float:
            """The mean of the last balance, counted up to this level."""
            return float(
                kept * (level * (1 - end.ruin) - end.chances @ self._shortfall(balances, level) + last_debts)
            )

        if self._binding_cap is not None:
            scale = float(self._binding_cap)
            expected = up_to(scale)
        if self.sticky:
            expected -= up_to(float(self.sticky))
        return Cashout(float(1 - end.ruin - emptied), float(expected), float(played), scale)
