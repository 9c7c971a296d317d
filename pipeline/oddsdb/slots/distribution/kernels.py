"""The inner loop of counting a slot's windows."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsdb.core.arrays import Ints
from oddsdb.runtime.jit import kernel

Nodes = NDArray[np.uint16]
Gains = NDArray[np.int32 | np.int64]

# The columns of a tally.
WON, COMBINATIONS = range(2)
# The multiplier of xorshift64*, which spreads a small change over a hash's upper bits.
_MIXER = 0x2545F4914F6CDD1D


class Layer(NamedTuple):
    """What one reel does to the lanes. Node 0 can win no more."""

    # By node and column, the next node and the gain.
    successors: Nodes
    gains: Gains
    # By node, whether any column keeps it alive.
    can_last: NDArray[np.bool_]
    # By column.
    weights: Ints
    # By next node, a random number, and 0 for node 0. A state is hashed by their sum.
    marks: Ints

    @classmethod
    def of(cls, successors: Ints, gains: Ints, weights: Ints, lanes: int) -> "Layer":
        """Gains are added up much faster in 32 bits, so they have those if the sum over all `lanes` fits."""
        narrowed: Gains = gains.astype(np.int32 if lanes * int(gains.max()) < 2**31 else np.int64, order="C")
        can_last = np.asarray(successors.any(axis=1))
        marks = np.append(0, np.random.default_rng(0).integers(2**63, size=successors.max()))
        return cls(successors.astype(np.uint16, order="C"), narrowed, can_last, weights, marks)


@kernel
def add_reel(
    nodes: Nodes,
    tallies: Ints,
    layer: Layer,
    new_nodes: Nodes,
    new_tallies: Ints,
    by_win: Ints,
    table: NDArray[np.uint32],
    gained: Gains,
) -> tuple[int, np.uint64, int]:
    """Extends states by every column of one reel, and merges those that come out equal.

    A state is a row of `nodes` (its live lanes, then a 0) and a row of `tallies` (what it has won, and its
    combinations). Lanes keep their order, so some equal states stay apart: that costs less than sorting them.

    New states are written from row 1 on. But if none of a state's lanes can last, and `by_win` is long enough, its
    combinations are added there instead, under what they win. That needs no hashing, and is twice as fast.

    `table` is a hash table of the new rows: all zeros, a power of two, and longer than `new_nodes`. `gained` is working
    space, an entry for each column. Stops when the next state's extensions might not fit. Returns the states read,
    the first row not written, and the work done. Work counts the passes through the inner loops, each weighted by
    roughly what it costs.
    """
    successors, gains, can_last, weights, marks = layer
    # Indices are unsigned where it counts, which spares a test for negative ones at every access.
    one, mask = np.uint64(1), np.uint64(len(table) - 1)
    free_row, columns, work = one, len(weights), 0
    for state in range(len(nodes)):
        if np.int64(free_row) + columns > len(new_nodes):
            return state, free_row, work

        # What each column adds to the state's win. No lane after the first `lasting` can outlive this reel.
        before, combinations = tallies[state, WON], tallies[state, COMBINATIONS]
        for column in range(columns):
            gained[column] = 0
        lanes = lasting = most_gained = 0
        while nodes[state, lanes]:
            node = nodes[state, lanes]
            for column in range(columns):
                gained[column] += gains[node, column]
            lanes += 1
            if can_last[node]:
                lasting = lanes
        for column in range(columns):
            most_gained = max(most_gained, gained[column])
        work += columns * (1 + lanes // 8)

        if not lasting and before + most_gained < len(by_win):
            for column in range(columns):
                by_win[np.uint64(before + gained[column])] += combinations * weights[column]
            continue

        work += columns * (2 + 2 * lasting)
        for column in range(columns):
            # The new state goes in the free row. A dead lane is written and then overwritten, to avoid a branch.
            won = before + gained[column]
            live, digest = np.uint64(0), won
            for lane in range(lasting):
                node = successors[nodes[state, lane], column]
                new_nodes[free_row, live] = node
                live += np.uint64(node != 0)
                digest += marks[node]
            new_nodes[free_row, live] = 0

            # It stays there only if the table knows no equal one.
            place = np.uint64(digest * _MIXER >> 32) & mask
            row = table[place]
            while row:
                if new_tallies[row, WON] == won:
                    same = np.uint64(0)
                    while same <= live and new_nodes[row, same] == new_nodes[free_row, same]:
                        same += one
                    if same > live:
                        break
                place = (place + one) & mask
                row = table[place]
            if not row:
                new_tallies[free_row, WON], new_tallies[free_row, COMBINATIONS] = won, 0
                row = table[place] = np.uint32(free_row)
                free_row += one
            new_tallies[row, COMBINATIONS] += combinations * weights[column]
    return len(nodes), free_row, work
