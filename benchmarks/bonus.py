"""The cost of a bonus over 35,000 rounds of a slot, against a walk that takes one FFT a round."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from scipy.signal import fftconvolve

from benchmarks.bench import Bench, Measurement, seconds
from oddsdb.pricing.bet_finder import BetFinder
from oddsdb.risk.walks.lattice import Lattice
from oddsdb.risk.walks.playthrough import Playthrough
from oddsdb.risk.walks.steps import Steps
from oddsdb.runtime.paths import ASSETS

BANKROLL, ROUNDS, SAMPLE = Fraction(1000), 35_000, 200


def measure(bench: Bench) -> Iterator[Measurement]:
    steps = Steps.of(BetFinder().offer_in(ASSETS / "data/examples/slot_five_reels.toml")[0])
    lattice = Lattice.of(steps, BANKROLL, 5 * BANKROLL)
    band, mass = lattice.band(), np.full(lattice.size, 1 / lattice.size)
    yield Measurement(
        f"A bonus over {ROUNDS:,} rounds of a five-reel slot",
        seconds(lambda: Playthrough(steps, BANKROLL, ROUNDS).plan().solve()),
        f"an FFT a round, scaled from {SAMPLE}",
        ROUNDS / SAMPLE * seconds(lambda: [fftconvolve(mass, band).sum() for _ in range(SAMPLE)]),
        5,
        faster=True,
    )
