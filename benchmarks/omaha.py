"""The stage `omaha` against its budget, and against PokerHandEvaluator if `phevaluator` is installed."""

import ctypes
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from itertools import combinations
from typing import Any

import numba
import numpy as np

from benchmarks.bench import Bench, Measurement, fresh_build, seconds
from oddsdb.core.arrays import Ints
from oddsdb.games.poker.omaha.spots import omaha_showdowns
from oddsdb.runtime.threads import cores

# The boards that differ by more than a swap of suits.
DISTINCT_BOARDS = 134_459
SAMPLED_BOARDS = 20


def peer_seconds_per_board() -> float:
    """To evaluate every hand on a board. Its C function is called from compiled code, and Python costs it nothing."""
    evaluate = ctypes.CDLL(import_module("phevaluator._pheval").__file__).evaluate_plo4_cards
    evaluate.argtypes, evaluate.restype = [ctypes.c_int] * 9, ctypes.c_int

    def places_of(b: Ints, hands: Ints) -> Ints:
        found = np.empty(len(hands), dtype=np.int64)
        for n in range(len(hands)):
            found[n] = evaluate(
                b[0], b[1], b[2], b[3], b[4], hands[n, 0], hands[n, 1], hands[n, 2], hands[n, 3]
            )
        return found

    places: Any = numba.njit(places_of)
    random, choices, total = np.random.default_rng(0), np.array(list(combinations(range(47), 4))), 0.0
    for _ in range(SAMPLED_BOARDS):
        deck = random.permutation(52)
        board, hands = deck[:5], deck[5:][choices]
        # Its best hand has the least number. The first hand shares no card with those that begin at the fifth.
        found = places(board, hands)
        wins = omaha_showdowns([hands[0].tolist(), None], board.tolist(), [], 0).shared[0, 1]
        assert wins == (found[choices[:, 0] >= 4] > found[0]).sum()
        total += seconds(partial(places, board, hands))
    return total / SAMPLED_BOARDS


def measure(bench: Bench) -> Iterator[Measurement]:
    run = fresh_build(bench.folder / "omaha.duckdb", "omaha", repeats=1)
    yield Measurement("`build omaha`", run.seconds, "full floor", bench.full_floor, 10)
    yield Measurement("Its peak memory", run.peak_mb, "limit", 2000, 1, "MB")
    if find_spec("phevaluator"):
        peer = f"PokerHandEvaluator, only to evaluate, scaled to {DISTINCT_BOARDS:,} boards and all cores"
        scaled = peer_seconds_per_board() * DISTINCT_BOARDS / cores()
        yield Measurement("`build omaha`", run.seconds, peer, scaled, faster=True)
