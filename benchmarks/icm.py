"""ICM at a final table against PokerKit, which walks every finishing order."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import oddsdb
from benchmarks.bench import Bench, Measurement, seconds

STACKS = (150_000, 98_750, 87_000, 64_250, 45_500, 39_000, 27_500, 13_250, 8_000)
PRIZES = (3000, 2000, 1400, 1000, 800, 650, 500, 375, 275)


def measure(bench: Bench) -> Iterator[Measurement]:
    from pokerkit import calculate_icm

    ours, theirs = partial(oddsdb.icm, STACKS, PRIZES), partial(calculate_icm, PRIZES, STACKS)
    np.testing.assert_allclose(ours()["prize_equity"].to_numpy(), theirs(), rtol=1e-9)
    yield Measurement(
        "ICM, 9 players and 9 prizes", seconds(ours, 25), "PokerKit", seconds(theirs), faster=True
    )
