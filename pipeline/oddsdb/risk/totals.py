"""The distribution of the total result of many rounds, with no limit on the bankroll."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor, isqrt

import numpy as np
from numpy.fft import irfft, rfft
from scipy.special import betainc

from oddsdb.bets import Method
from oddsdb.risk.kernels import Doubles
from oddsdb.risk.steps import Steps, grain

PERCENTILES = (1, 5, 25, 50, 75, 95, 99)
MAX_POINTS = 2**22
# Where the exact lattice is too large, payouts are spread onto one of this many points.
COARSE_POINTS = 2**19


@dataclass(frozen=True)
class _Law:
    """The total is `origin + unit * k` for a whole k from `low` to `high`."""

    origin: Fraction
    unit: Fraction
    low: int
    high: int
    at_most: Callable[[int], float]
    above: Callable[[int], float]
    method: Method = "exact"

    def percentile(self, percent: int) -> Fraction:
        """The least total whose cumulative chance reaches the level. The margin lets an exact tie count."""
        points = range(self.low, self.high + 1)
        return self.origin + self.unit * (
            self.low + bisect_left(points, percent / 100 - 1e-11, key=self.at_most)
        )


def _binomial(steps: Steps, rounds: int) -> _Law:
    p, q = float(steps.chances[-1]), float(steps.chances[0])

    def at_most(k: int) -> float:
        return float(k >= 0) if k < 0 or k >= rounds else float(betainc(rounds - k, k + 1, q))

    def above(k: int) -> float:
        return float(k < 0) if k < 0 or k >= rounds else float(betainc(k + 1, rounds - k, p))

    def at_most_precisely(k: int) -> float:
        # q = 1 - p has lost the digits of a tiny p, and a million rounds would magnify that.
        return 1 - above(k) if above(k) < 0.99 else at_most(k)

    return _Law(rounds * steps.nets[0], steps.nets[1] - steps.nets[0], 0, rounds, at_most_precisely, above)


def _window(jumps: Doubles, chances: Doubles, rounds: int) -> tuple[int, int]:
    """Totals beyond these have a chance below 1e-14, by Chernoff's bound."""
    tilts = np.geomspace(1e-6 / jumps[-1], 40, 150)[:, None]

    def reach(values: Doubles) -> float:
        exponents = tilts * values + np.log(chances)
        top = exponents.max(axis=1, keepdims=True)
        cumulants = top + np.log(np.exp(exponents - top).sum(axis=1, keepdims=True))
        return float(((rounds * cumulants + 33) / tilts).min())

    return max(floor(-reach(-jumps)), 0), ceil(min(reach(jumps), rounds * jumps[-1]))


def _power(jumps: Doubles, chances: Doubles, rounds: int, low: int, high: int) -> Doubles:
    """The chances of the totals from `low` to `high`: one round's transform to the power of the rounds."""
    length = min(n for n in (first << (max(high - low, 8) // first).bit_length() for first in (2, 3, 5)))
    places = (jumps % length).astype(np.int64)
    # The transform less 1, from tail sums. Subtracting 1 would lose the digits that the power magnifies.
    tails = np.cumsum(np.bincount(places, chances, length)[:0:-1])[::-1]
    angles = -2 * np.pi / length * np.arange(length // 2 + 1)
    less_one = (2j * np.sin(angles / 2) * np.exp(0.5j * angles)) * rfft(tails, length)
    shrink = np.maximum(2 * less_one.real + np.abs(less_one) ** 2, -1 + 1e-16)
    kept = np.flatnonzero(rounds * shrink > -90)
    spectrum = np.zeros(len(angles), dtype=complex)
    spectrum[kept] = np.exp(rounds * (np.log1p(shrink[kept]) / 2 + 1j * np.angle(1 + less_one[kept])))
    return np.roll(irfft(spectrum, length), -(low % length))[: high - low + 1]


def _lattice_law(steps: Steps, rounds: int, coarsen: bool) -> _Law | None:
    unit = grain(net - steps.nets[0] for net in steps.nets)
    jumps = np.array([float((net - steps.nets[0]) / unit) for net in steps.nets])
    chances = np.array(steps.chances, dtype=float)
    low, high = _window(jumps, chances, rounds)
    method: Method = "exact"
    if high - low >= MAX_POINTS or jumps[-1] > 2**52:
        if not coarsen:
            return None
        # Each payout is split between its two neighbours on a coarser lattice, which keeps its mean.
        factor, method = ceil((high - low) / COARSE_POINTS), "approximate"
        below, share = np.divmod(jumps / factor, 1)
        jumps, places = np.unique(np.concatenate([below, below + 1]), return_inverse=True)
        chances = np.bincount(places, np.concatenate([chances * (1 - share), chances * share])).astype(float)
        jumps, chances, unit = jumps[chances > 0], chances[chances > 0], unit * factor
        low, high = _window(jumps, chances, rounds)
    cumulative = np.cumsum(_power(jumps, chances, rounds, low, high))

    def at_most(k: int) -> float:
        return (
            0.0
            if k < low
            else 1.0
            if k >= high
            else min(max(round(float(cumulative[k - low]), 11), 0.0), 1.0)
        )

    return _Law(rounds * steps.nets[0], unit, low, high, at_most, lambda k: round(1 - at_most(k), 11), method)


def _law(steps: Steps, rounds: int, band_top: Fraction) -> _Law:
    if len(steps.nets) == 2:
        return _binomial(steps, rounds)
    if law := _lattice_law(steps, rounds, coarsen=False):
        return law
    # One jackpot above `cap` puts the total beyond every level asked about, so its size does not matter.
    level = max(band_top, Fraction(0))
    cap = Fraction(ceil(level - rounds * min(steps.nets[0], Fraction(0))) + 1)
    if steps.nets[-1] > cap:
        capped = Steps.merged((min(net, cap), chance) for net, chance in steps.pairs())
        law = (
            _binomial(capped, rounds) if len(capped.nets) == 2 else _lattice_law(capped, rounds, coarsen=True)
        )
        if law and law.percentile(PERCENTILES[-1]) <= level:
            return law
    law = _lattice_law(steps, rounds, coarsen=True)
    assert law
    return law


def session_result(steps: Steps, rounds: int) -> dict[str, float | str]:
    """The chance of ending ahead or over three deviations from the mean, and the percentiles of the total."""
    mean = rounds * steps.mean
    # Exact where the square root is rational, which is the only way for a total to lie on the band's edge.
    top, bottom = (9 * rounds * steps.variance).as_integer_ratio()
    band = Fraction(isqrt(top * bottom * 10**60), bottom * 10**30)
    if len(steps.nets) == 1:
        law = _Law(mean, Fraction(1), 0, 0, lambda k: float(k >= 0), lambda k: float(k < 0))
    else:
        law = _law(steps, rounds, mean + band)
    lowest_inside, highest_inside = (
        ceil((mean - band - law.origin) / law.unit),
        floor((mean + band - law.origin) / law.unit),
    )
    return {
        "ahead_probability": float(f"{law.above(floor(-law.origin / law.unit)):.12g}"),
        "outside_band_probability": float(
            f"{law.at_most(lowest_inside - 1) + law.above(highest_inside):.10g}"
        ),
        **{f"net_p{percent:02d}_units": float(law.percentile(percent)) for percent in PERCENTILES},
        "method": law.method,
    }
