"""Puts a walk between two barriers on whole-number positions."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor

import numpy as np

from oddsdb.core.arrays import Doubles
from oddsdb.risk.walks.steps import Steps, grain


@dataclass(frozen=True)
class Lattice:
    """Positions 0 to size - 1 are in play. Below them lies ruin, and above them the goal.

    Wins that reach the goal from anywhere are left out of the jumps, and so never make the lattice finer.
    """

    jumps: tuple[int, ...]
    chances: tuple[float, ...]
    # The chance of such a win.
    escape: float
    size: int
    start: int
    # The stakes between two positions.
    unit: Fraction = Fraction(1)

    @classmethod
    def of(cls, moves: Steps, bankroll: Fraction, goal: Fraction) -> "Lattice":
        inside = [(net, chance) for net, chance in moves.pairs() if 1 + net < goal]
        unit = grain(net for net, _ in inside)
        start = floor((bankroll - 1) / unit)
        return cls(
            jumps=tuple(int(net / unit) for net, _ in inside),
            chances=tuple(float(chance) for _, chance in inside),
            escape=float(1 - sum(chance for _, chance in inside)),
            size=start + ceil((goal - bankroll) / unit),
            start=start,
            unit=unit,
        )

    @property
    def down(self) -> int:
        """The longest loss, cut to what ruins from anywhere."""
        return min(-self.jumps[0], self.size)

    @property
    def up(self) -> int:
        return max(self.jumps[-1], 0)

    @property
    def is_win_or_lose(self) -> bool:
        return len(self.jumps) == 2 and self.jumps[1] > 0

    def drift_and_variance(self) -> tuple[float, float]:
        jumps, chances = np.array(self.jumps, dtype=float), np.array(self.chances)
        drift = float(chances @ jumps)
        return drift, float(chances @ (jumps - drift) ** 2)

    def band(self) -> Doubles:
        """The chance of each jump from -down to up."""
        offsets = [max(jump, -self.down) + self.down for jump in self.jumps]
        return np.bincount(offsets, self.chances, self.down + self.up + 1).astype(np.float64)

    def exits(self) -> tuple[Doubles, Doubles]:
        """For each position, the chances that one move ends in ruin, and at the goal."""
        band = self.band()
        ruined, arrived = np.zeros(self.size), np.zeros(self.size)
        ruined[: self.down] = np.cumsum(band[: self.down])[::-1]
        arrived[: self.up] = np.cumsum(band[: self.down : -1])[::-1][: self.size]
        return ruined, arrived[::-1] + self.escape
