"""Solves a walk with many long jumps on a fine lattice, where elimination would take too long.

The expected visits to each position solve a Toeplitz system. GMRES finds them, preconditioned by the
Wiener-Hopf factors of the same walk, slightly damped, on a half-line. The sum of the residual's absolute
values bounds the error of the chance of ruin, whatever the iteration did.
"""

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft
from scipy.sparse.linalg import LinearOperator, gmres

from oddsdb.core.arrays import Complexes, Doubles
from oddsdb.risk.walks.lattice import Lattice


def visits_from(lattice: Lattice, origin: Doubles) -> tuple[Doubles, Doubles]:
    """The expected visits to each position by a walker who starts as `origin` says, and the residual."""
    size = lattice.size
    length = next_fast_len(2 * size + 1, real=True)
    circle = np.zeros(length)
    np.add.at(circle, np.arange(-lattice.down, lattice.up + 1), lattice.band())
    symbol = rfft(circle)

    def convolve(spectrum: Complexes, vector: Doubles) -> Doubles:
        result: Doubles = irfft(spectrum * rfft(vector, length), length)[:size]
        return result

    # The damping lets the factors die out within the transform's length.
    drift, variance = lattice.drift_and_variance()
    damping = 2 * abs(drift) / size + 4 * variance / size**2 + 1e-13
    cepstrum = irfft(-np.log(1 + damping - symbol), length)
    upward = np.arange(length) < length // 2
    rising, falling = np.exp(rfft(cepstrum * upward)), np.exp(rfft(cepstrum * ~upward))

    def precondition(vector: Doubles) -> Doubles:
        return convolve(rising, convolve(falling, vector))

    def outflow(visits: Doubles) -> Doubles:
        return visits - convolve(symbol, visits)

    system = LinearOperator((size, size), lambda vector: outflow(precondition(vector)), dtype=float)
    visits, residual = np.zeros(size), origin
    for _ in range(8):
        correction, _ = gmres(system, residual, rtol=0, atol=2e-11 / size**0.5, restart=20, maxiter=1)
        visits += precondition(correction)
        residual = origin - outflow(visits)
        if np.abs(residual).sum() < 1e-10:
            break
    return visits, residual


def solve(lattice: Lattice) -> tuple[float, float, float]:
    """The chance of ruin, the expected moves, and a bound on the error of the first."""
    origin = np.zeros(lattice.size)
    origin[lattice.start] = 1
    visits, residual = visits_from(lattice, origin)
    return float(visits @ lattice.exits()[0]), float(visits.sum()), float(np.abs(residual).sum())
