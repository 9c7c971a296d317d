"""The inner loop of counting a slot's windows."""

import numpy as np
from numpy.typing import NDArray

from oddsdb.runtime.jit import kernel

Longs = NDArray[np.int64]
Nodes = NDArray[np.uint16]

# The columns of a tally.
WON, COMBINATIONS = range(2)
# The multiplier of xorshift64*, which spreads a small change over a hash's upper bits.
_MIXER = 0x2545F4914F6CDD1D


@kernel
def add_reel(
    nodes: Nodes,
    tallies: Longs,
    successors: Nodes,
    gains: Longs,
    weights: Longs,
    new_nodes: Nodes,
    new_tallies: Longs,
    table: NDArray[np.int32],
) -> tuple[int, int, int]:
    """Extends states by every column of one reel, and merges those that come out equal.

    A state is a row of `nodes` (its live lanes in rising order, then a 0) and a row of `tallies` (what it has won,
    and its combinations). `table` is a hash table of zeros: a power of two, longer than `new_nodes`.
    Stops when the next state's extensions might not fit. Returns the states read, those written, and the work done.
    """
    mask, written, work = len(table) - 1, 0, 0
    for state in range(len(nodes)):
        if written + len(weights) > len(new_nodes):
            return state, written, work
        for column in range(len(weights)):
            won, lane, live, digest = tallies[state, WON], 0, 0, np.int64(0)
            while nodes[state, lane]:
                won += gains[column, nodes[state, lane]]
                node = successors[column, nodes[state, lane]]
                lane += 1
                if node:
                    place = live
                    while place and new_nodes[written, place - 1] > node:
                        new_nodes[written, place] = new_nodes[written, place - 1]
                        place -= 1
                    new_nodes[written, place] = node
                    live += 1
            new_nodes[written, live] = 0
            work += 8 + lane + 4 * live
            for lane in range(live):
                digest = (digest + np.int64(new_nodes[written, lane])) * _MIXER
            digest = (digest + won) * _MIXER
            place = int(((digest ^ (digest >> 29)) * _MIXER) >> 32) & mask
            while table[place]:
                other = table[place] - 1
                if new_tallies[other, WON] == won:
                    lane = 0
                    while lane <= live and new_nodes[other, lane] == new_nodes[written, lane]:
                        lane += 1
                    if lane > live:
                        break
                place = (place + 1) & mask
            if not table[place]:
                new_tallies[written, WON], new_tallies[written, COMBINATIONS] = won, 0
                written += 1
                table[place] = written
            new_tallies[table[place] - 1, COMBINATIONS] += tallies[state, COMBINATIONS] * weights[column]
    return len(nodes), written, work
