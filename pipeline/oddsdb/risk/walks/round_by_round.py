"""How a walk stands after a number of rounds, found by playing them one by one."""

from dataclasses import dataclass
from math import inf, log, sqrt
from typing import NamedTuple

import numpy as np

from oddsdb.core.arrays import Doubles, Ints
from oddsdb.risk.walks import kernels
from oddsdb.risk.walks.lattice import Lattice

# Smaller chances are dropped.
_FLOOR = 1e-22
_MAX_POSITIONS = 20_000_000


class Visited(NamedTuple):
    """The rounds that are expected to be played from some positions, and from all of the lattice.

    The positions take in every one from which a jump can pass the lattice's top.
    """

    positions: Ints
    rounds: Doubles
    all_rounds: float


@dataclass(frozen=True)
class WalkState:
    """A walk that is neither ruined nor at one of `positions` is so high that its position does not matter."""

    # The positions, all below 0, at which ruin strikes, and the chance of each. One may be listed many times.
    ruined_at: Ints
    ruin_chances: Doubles
    # The rounds that ruin is expected to leave unplayed.
    unplayed: float
    positions: Ints
    chances: Doubles
    # Only a walk that is played round by round knows these.
    visits: Visited | None = None

    @property
    def ruin(self) -> float:
        return float(self.ruin_chances.sum())


def counting_work(lattice: Lattice, rounds: int) -> float:
    """In rough nanoseconds, as all work is. It does not depend on how fine the payout is."""
    if not lattice.is_win_or_lose or lattice.jumps[0] >= 0:
        return inf
    if (lattice.jumps[1] - lattice.jumps[0]) * (rounds + 2) + lattice.size >= 2**62:
        return inf
    deviation = sqrt(rounds * lattice.chances[0] * lattice.chances[1])
    return 0.3 * rounds * (sqrt(-2 * log(_FLOOR)) * deviation + 200)


def by_counting_wins(lattice: Lattice, rounds: int) -> WalkState:
    (loss, win), (q, p), start = lattice.jumps, lattice.chances, lattice.start
    ruined, by_wins, arrived = kernels.count_wins(win, -loss, p, q, lattice.size, start, rounds, _FLOOR)
    wins = np.flatnonzero(by_wins)
    # In each round, only the highest position below 0 that the walk can have is one that it has just fallen to.
    all_lost = start + loss * np.arange(1, rounds + 1)
    # Likewise, only the lowest position above the top can be one that it has just risen to.
    arrived_at = lattice.size + (all_lost - lattice.size) % (win - loss)
    return WalkState(
        ruined_at=all_lost % (win - loss) - (win - loss),
        ruin_chances=np.diff(ruined),
        unplayed=float(ruined[:-1].sum()),
        positions=start + wins * win + (rounds - wins) * loss,
        chances=by_wins[wins],
        visits=Visited(arrived_at - win, arrived[1:] / p, float((1 - ruined - arrived.cumsum())[:-1].sum())),
    )


def stepping_work(lattice: Lattice, rounds: int) -> float:
    if lattice.size - lattice.jumps[0] > _MAX_POSITIONS:
        return inf
    return 0.25 * rounds * (len(lattice.jumps) + 1) * (lattice.size + 50)


def by_stepping(lattice: Lattice, rounds: int) -> WalkState:
    jumps, chances = np.array(lattice.jumps), np.array(lattice.chances)
    mass, by_round, by_depth, visits = kernels.look_ahead(
        jumps, chances, lattice.size, lattice.start, rounds, _FLOOR
    )
    positions = np.flatnonzero(mass)
    return WalkState(
        ruined_at=-1 - np.arange(len(by_depth)),
        ruin_chances=by_depth,
        unplayed=float((by_round * np.arange(rounds, -1, -1)).sum()),
        positions=positions,
        chances=mass[positions],
        visits=Visited(np.flatnonzero(visits), visits[visits > 0], float(visits.sum())),
    )
