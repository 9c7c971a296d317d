"""How often a walk visits each position before ruin, where a visit after n rounds counts z**n.

A path splits at its lowest point into a fall and a rise, which are independent. Their Fourier transforms are the
Wiener-Hopf factors of the walk without a barrier. The paths without ruin are those whose fall ends at position 0
or above, so it is enough to cut the deeper falls and put the two factors together again.

An FFT's array is a ring: offsets from the start of 0, 1, 2... fill its first half, and ...-2, -1 its second.
"""

from dataclasses import dataclass
from functools import cached_property
from math import ceil

import numpy as np
from scipy.fft import fft, fftfreq, ifft, next_fast_len

from oddsdb.core.arrays import Complexes
from oddsdb.risk.walks.lattice import Lattice
from oddsdb.risk.walks.reach import log_mean_exp

# What wraps round a ring has shrunk by e**-31.
WRAPPED = 31
# Taking the tilt out again magnifies the noise above the start, by e**3 at most.
_MAGNIFIED = 3
_RATES = np.geomspace(1e-12, 1, 400)


@dataclass(frozen=True)
class Visits:
    """To the positions below `watched`, for any z whose size is exp(-damping)."""

    lattice: Lattice
    watched: int
    damping: float

    @cached_property
    def _decay_rates(self) -> tuple[float, float]:
        """Below and above the start, the visits die out at least as exp(-rate * distance)."""
        jumps, chances = np.array(self.lattice.jumps, dtype=float), np.array(self.lattice.chances)
        below, above = (
            _RATES[log_mean_exp(_RATES, way * jumps, chances) < self.damping].max(initial=_RATES[0])
            for way in (-1, 1)
        )
        return below, above

    @cached_property
    def _tilt(self) -> float:
        """Offset x is weighted by exp(-tilt * x). That evens the two tails, so a jackpot fits a short ring."""
        below, above = self._decay_rates
        highest_offset = max(self.watched - self.lattice.start, 1)
        return float(np.clip((below - above) / 2, 0, _MAGNIFIED / highest_offset))

    @cached_property
    def length(self) -> int:
        """The shortest ring that holds the tails, the watched positions and the longest jump either way."""
        (below, above), start = self._decay_rates, self.lattice.start
        tail = WRAPPED / min(below - self._tilt, above + self._tilt)
        longest_jump = max(-self.lattice.jumps[0], self.lattice.jumps[-1])
        return ceil(max(tail + max(start, self.watched), start + self.watched, 2 * longest_jump) + 2)

    def one_minus_transform(self, tilt: float = 0) -> Complexes:
        """1 - E[exp(-(tilt + iw) * jump)] at each frequency w of the ring.

        A plain subtraction would lose the digits where this is nearly 0. Summing by parts keeps them: it is the
        mass that the ring lacks, plus (1 - exp(-iw)) times the transform of the tail sums.
        """
        length = next_fast_len(self.length, real=True)
        jumps, chances = np.array(self.lattice.jumps), np.array(self.lattice.chances)
        ring = np.bincount(jumps % length, chances * np.exp(-tilt * jumps), length)
        wins, losses = np.split(ring, [length // 2])
        # The chance of a jump above x for x >= 0, then minus that of a jump of x or less for x < 0.
        tail_sums = np.concatenate([np.cumsum(wins[:0:-1])[::-1], [0], -np.cumsum(losses)])
        lacking = self.lattice.escape - chances @ np.expm1(-tilt * jumps)
        return np.asarray(lacking - np.expm1(-2j * np.pi * fftfreq(length)) * fft(tail_sums))

    @cached_property
    def _one_minus_tilted(self) -> Complexes:
        return self.one_minus_transform(self._tilt)

    def at(self, log_z: complex) -> Complexes:
        start, length = self.lattice.start, len(self._one_minus_tilted)
        # Without a barrier the visits have the transform 1 / (1 - z * transform), which is fall * rise.
        denominator = np.exp(log_z) * self._one_minus_tilted - np.expm1(log_z)
        # In its logarithm, the offsets below 0 are the fall's and the others the rise's.
        logarithm = ifft(-np.log(np.abs(denominator)) - 1j * np.angle(denominator))
        logarithm[: length // 2] = 0
        fall = np.exp(fft(logarithm))
        rise = 1 / (denominator * fall)

        # Only the falls to the offsets from -start to 0 escape ruin.
        safe_falls = ifft(fall)
        safe_falls[1 : length - start] = 0
        offsets = np.arange(self.watched) - start
        return np.asarray(ifft(fft(safe_falls) * rise)[offsets] * np.exp(self._tilt * offsets))
