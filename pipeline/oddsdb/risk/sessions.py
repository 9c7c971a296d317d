"""Where a session of flat stakes ends: in ruin, at a goal, or after its rounds. All amounts are in stakes.

A session that can plausibly meet neither ruin nor a goal is a plain total. Any other is walked on a lattice.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from math import ceil, inf

import numpy as np

from oddsdb.core.arrays import Doubles, Ints
from oddsdb.core.chances import uncertain
from oddsdb.risk.totals import Total
from oddsdb.risk.totals.laws import ListedLaw
from oddsdb.risk.walks.lattice import Lattice
from oddsdb.risk.walks.many_rounds import quickest_walk
from oddsdb.risk.walks.reach import longest_play, reach
from oddsdb.risk.walks.round_by_round import WalkState, by_stepping, stepping_work
from oddsdb.risk.walks.steps import Steps, TooLargeError, round_grids

# The chances at which percentiles are found: three to publish, and the two ends of a chart.
PUBLISHED_LEVELS, CHART_LEVELS = (0.05, 0.5, 0.95), (0.001, 0.99)
# In nanoseconds on one core, estimated.
_MAX_WORK = 2e10
# The most pairs of a balance and a win that may lead past the goal. Each is listed.
_MAX_ARRIVALS = 20_000_000
# Payouts that are too fine are spread over a grid, with the first of these points per stake that is quick.
_GRIDS = [grid for grid in round_grids(10_000) if grid >= 10]
# A cumulative chance that misses a level by less than this reaches it. session_odds has the same margin.
_TIE = 1e-10


@dataclass(frozen=True)
class Ending:
    """A result is the final balance less the bankroll. `curve` gives the chance of each result or less."""

    ruin: float
    goal: float
    ahead: float
    expected_rounds: float
    percentiles: dict[float, float]
    curve: Callable[[Doubles], Doubles]
    is_exact: bool = True


def _published(chance: float, is_possible: bool, is_certain: bool) -> float:
    """To ten decimals, and 0 or 1 only if it is so."""
    return uncertain(round(chance, 10)) if is_possible and not is_certain else float(is_certain)


@dataclass(frozen=True)
class Session:
    """Without a `bankroll` the money is unlimited. `to_goal` is the profit at which play stops."""

    steps: Steps
    rounds: int
    bankroll: Fraction | None
    to_goal: Fraction | None

    @property
    def may_be_short_of_a_raise(self) -> bool:
        return self.bankroll is not None and self.steps.may_be_short_of_a_raise(self.bankroll, self.rounds)

    def ending(self) -> Ending:
        """Exact if that is within the limit on work, and else with the payouts on the finest grid that is."""
        if self.to_goal is not None and self.to_goal <= self.steps.nets[0]:
            return replace(Session(self.steps, 1, None, None).ending(), goal=1.0)
        solved = self._as_a_walk() if self._start or self._profit else self._as_a_total()
        # The worst result in every round leads to `lowest`, and the best to `highest`.
        lowest, highest = (self.rounds * self.steps.nets[end] for end in (0, -1))
        ruinous = -inf if self.bankroll is None else 1 - self.bankroll
        enough = inf if self.to_goal is None else self.to_goal
        return replace(
            solved,
            ruin=_published(solved.ruin, lowest < ruinous, highest < ruinous),
            goal=_published(solved.goal, highest >= enough, lowest >= enough),
            ahead=_published(solved.ahead, highest > 0, lowest > 0),
        )

    @cached_property
    def _fall(self) -> int:
        return reach(self.steps, self.rounds, -1)

    @cached_property
    def _rise(self) -> int:
        return reach(self.steps, self.rounds, 1)

    @property
    def _start(self) -> Fraction | None:
        """The bankroll, if ruin is within reach."""
        return self.bankroll if self.bankroll is not None and self.bankroll - self._fall < 1 else None

    @property
    def _profit(self) -> Fraction | None:
        """The way to the goal, if that is within reach."""
        return self.to_goal if self.to_goal is not None and self.to_goal <= self._rise else None

    @cached_property
    def _total(self) -> Total:
        return Total.of([(self.steps, self.rounds)])

    def _as_a_total(self) -> Ending:
        total = self._total
        ahead, percentiles = total.above(0), {level: total.percentile(level) for level in PUBLISHED_LEVELS}
        is_exact = total.method == "exact"
        percentiles |= {level: total.percentile(level) for level in CHART_LEVELS}
        return Ending(0, 0, ahead, self.rounds, percentiles, total.curve, is_exact)

    @cached_property
    def _highest_percentile(self) -> int:
        """No percentile lies above this result, since a session that ends ahead has not been stopped by ruin."""
        found = self._total.percentile(CHART_LEVELS[-1] + 0.001)
        return max(ceil(found + 10 * self._total.resolution), 0) + 1

    def _as_a_walk(self) -> Ending:
        if exactly := self._walked(self.steps):
            return exactly
        for grid in _GRIDS:
            if on_a_grid := self._walked(self.steps.spread(grid)):
                return replace(on_a_grid, is_exact=False)
        raise TooLargeError(
            f"{self.rounds:,} rounds are past the limit on work. Ask for fewer, or for a bankroll of fewer stakes."
        )

    def _walked(self, steps: Steps) -> Ending | None:
        """None past the limit on work. Unlimited money is a bankroll that is out of ruin's reach."""
        start = self._start or Fraction(1 + self._fall)
        if self._profit:
            return self._to_the_goal(steps, start, self._profit)
        return self._to_the_end(steps, start)

    def _to_the_end(self, steps: Steps, start: Fraction) -> Ending | None:
        """A balance is followed until it is too high to fall back to any percentile."""
        highest = self._highest_percentile
        lattice = Lattice.of(steps, start, start + min(highest + self._fall, self._rise + 1))
        watched = max(lattice.start + ceil(highest / lattice.unit), -lattice.jumps[0]) + 1
        work, walk = quickest_walk(lattice, self.rounds, watched, _MAX_WORK)
        if work > _MAX_WORK:
            return None
        end = walk()
        return _ending(lattice, end, [], self.rounds - end.unplayed)

    def _to_the_goal(self, steps: Steps, start: Fraction, profit: Fraction) -> Ending | None:
        lattice = Lattice.of(steps, start, start + profit)
        rounds = ceil(min(self.rounds, longest_play(steps, start - 1, profit)))
        wins = [(net, chance) for net, chance in steps.pairs() if net > 0]
        if lattice.is_win_or_lose and not lattice.escape:
            work, walk = quickest_walk(lattice, rounds, None, _MAX_WORK)
        elif sum(min(net // lattice.unit, lattice.size) for net, _ in wins) <= _MAX_ARRIVALS:
            work, walk = stepping_work(lattice, rounds), partial(by_stepping, lattice, rounds)
        else:
            return None
        if work > _MAX_WORK:
            return None
        end, arrivals = walk(), []
        assert end.visits
        for net, chance in wins:
            arrives = end.visits.positions >= max(lattice.start + ceil((profit - net) / lattice.unit), 0)
            before = _results(lattice, end.visits.positions[arrives])
            arrivals.append((before + float(net), float(chance) * end.visits.rounds[arrives]))
        return _ending(lattice, end, arrivals, end.visits.all_rounds)


def _results(lattice: Lattice, positions: Ints) -> Doubles:
    return (positions - lattice.start).astype(np.float64) * float(lattice.unit)


def _ending(
    lattice: Lattice, end: WalkState, arrivals: list[tuple[Doubles, Doubles]], played: float
) -> Ending:
    """`arrivals` are results at the goal or past it, with their chances."""
    ruined = _results(lattice, end.ruined_at), end.ruin_chances
    playing = _results(lattice, end.positions), end.chances
    results, chances = map(np.concatenate, zip(ruined, playing, *arrivals, strict=True))
    order = results.argsort()
    law = ListedLaw(results[order], chances[order].clip(0))
    return Ending(
        ruin=end.ruin,
        goal=float(sum(each.sum() for _, each in arrivals)),
        ahead=float(1 - end.ruin - end.chances[end.positions <= lattice.start].sum()),
        expected_rounds=played,
        percentiles={level: law.first_past(level - _TIE) for level in (*PUBLISHED_LEVELS, *CHART_LEVELS)},
        curve=lambda amounts: np.array([law.at_most(amount) for amount in amounts]),
    )
