"""`oddsdb simulate` against NumPy drawing as many cards."""

from collections.abc import Iterator

import numpy as np

from benchmarks.bench import Bench, Measurement, oddsdb, seconds


def _draw_cards() -> None:
    """300 million cards, the fastest way that NumPy has: bytes, in pieces that stay in the cache."""
    random = np.random.default_rng(0)
    for _ in range(3000):
        random.integers(1, 14, size=100_000, dtype=np.uint8)


def measure(bench: Bench) -> Iterator[Measurement]:
    command = ("simulate", "hilo/per_call/0.99/ladder/12x10", "--rounds")
    took = seconds(lambda: oddsdb(*command, 30_000_000))
    yield Measurement(
        "`simulate`, 30 million runs of ten calls", took, "NumPy's 300 million cards", seconds(_draw_cards)
    )
    yield Measurement("Its peak memory", oddsdb(*command, 30_000_000).peak_mb, "the limit", 2000, 1, "MB")
