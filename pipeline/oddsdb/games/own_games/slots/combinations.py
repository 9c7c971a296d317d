"""Counts the combinations behind every result of one spin, reel by reel.

Lanes whose futures are alike become one node, and a lane that can win no more is dropped. Windows that leave
the same nodes and the same winnings are merged, so few of them are ever looked at one by one.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from oddsdb.core.errors import OddsError
from oddsdb.games.own_games.slots.kernels import COMBINATIONS, WON, Longs, Nodes, add_reel
from oddsdb.games.own_games.slots.lanes import Lane, Win, check_cases, lanes
from oddsdb.games.own_games.slots.limits import MAX_RESULTS, MAX_SPINS
from oddsdb.games.own_games.slots.rules import Column, Reels, Slot, cycle
from oddsdb.runtime.threads import in_parallel

# Steps won and free spins won travel in one integer.
_SPAN = MAX_SPINS + 1
# The states that one thread holds for one reel, and their cells. Memory does not grow with the game.
BATCH = 2**18
_CELLS = 2**23
# A fixed split, so that a refusal does not depend on the number of cores.
_SHARES = 4
# In the kernel's units, of a few nanoseconds.
MAX_WORK = 4e10


@dataclass(frozen=True)
class Spin:
    """One spin of one set of reels, counted over its cycle."""

    cycle: int
    # Combinations by the steps and the free spins that they win.
    results: Mapping[tuple[int, int], int]
    # How often each win occurs, over all lanes.
    wins: Mapping[Win, int]

    @property
    def triggers(self) -> dict[tuple[int, int], int]:
        """The results that win free spins."""
        return {result: count for result, count in self.results.items() if result[1]}

    @property
    def without_free_spins(self) -> dict[int, int]:
        """The other combinations, by the steps that they win."""
        return {steps: count for (steps, spins), count in self.results.items() if not spins}


@dataclass(frozen=True)
class _Layer:
    """One reel: by column and node, the next node and the gain. Node 0 can win no more."""

    successors: Nodes
    gains: Longs
    weights: Longs


class _Graph:
    """Gives lanes their nodes, from the last reel backwards. A gain is counted as soon as it is certain."""

    def __init__(self, columns: list[Counter[Column]]) -> None:
        self._columns = columns
        # A node is known by its (next node, gain) for each column, as bytes. Those of node 0 are all zeros.
        self._nodes = [{np.zeros((len(shown), 2), np.int64).tobytes(): 0} for shown in columns]

    def add(self, lane: Lane, cases: list[Counter[Any]]) -> tuple[int, int]:
        """The lane's first node, and what it wins for certain."""
        settled = {case: lane.settle(case) for case in cases[-1]}
        ahead = {case: (0, win.steps * _SPAN + win.spins) for case, win in settled.items()}
        for reel in reversed(range(len(self._columns))):
            sights: dict[Any, int] = {}
            seen = [sights.setdefault(lane.see(reel, column), len(sights)) for column in self._columns[reel]]
            moves = np.array(
                [[ahead[lane.step(case, reel, sight)] for sight in sights] for case in cases[reel]], np.int64
            )
            gains = moves[:, :, 1]
            certain = gains.min(axis=1)
            gains -= certain[:, None]
            nodes, by_column = self._nodes[reel], np.array(seen)
            ahead = {
                case: (nodes.setdefault(move[by_column].tobytes(), len(nodes)), gain)
                for case, move, gain in zip(cases[reel], moves, certain.tolist(), strict=True)
            }
            check_cases(len(nodes))
        return ahead[lane.start]

    def layers(self) -> Iterator[_Layer]:
        for nodes, shown in zip(self._nodes, self._columns, strict=True):
            successors, gains = np.frombuffer(b"".join(nodes), np.int64).reshape(len(nodes), -1, 2).T
            weights = np.array(list(shown.values()), np.int64)
            yield _Layer(successors.astype(np.uint16, order="C"), gains.copy(order="C"), weights)


def _room(nodes: Nodes, layer: _Layer) -> int:
    return max(min(BATCH, _CELLS // int(nodes.shape[1])), len(layer.weights))


def _extend(nodes: Nodes, tallies: Longs, layer: _Layer) -> tuple[Nodes, Longs, int, int]:
    """As many extended states as fit in a batch, the number of states used, and the work."""
    room = min(_room(nodes, layer), len(nodes) * len(layer.weights))
    new_nodes, new_tallies = np.empty((room, nodes.shape[1]), np.uint16), np.empty((room, 2), np.int64)
    table = np.zeros(2 << (room - 1).bit_length(), np.int32)
    used, written, work = add_reel(
        nodes, tallies, layer.successors, layer.gains, layer.weights, new_nodes, new_tallies, table
    )
    return new_nodes[:written], new_tallies[:written], used, work


def _merged(parts: list[Longs]) -> Longs:
    tallies = np.concatenate(parts)
    tallies = tallies[np.argsort(tallies[:, WON])]
    won, firsts = np.unique(tallies[:, WON], return_index=True)
    if len(won) > MAX_RESULTS:
        raise OddsError(
            f"A spin has over {MAX_RESULTS:,} different outcomes, which is the limit. Use rounder pays."
        )
    return np.column_stack([won, np.add.reduceat(tallies[:, COMBINATIONS], firsts)])


def _finish(nodes: Nodes, tallies: Longs, layers: list[_Layer]) -> Longs:
    """Takes states through the remaining reels, depth first and a batch at a time."""
    found, spent, done = np.empty((0, 2), np.int64), 0, 0.0

    def descend(nodes: Nodes, tallies: Longs, reel: int, share: float) -> None:
        nonlocal found, spent, done
        if reel == len(layers):
            found, done = _merged([found, tallies]), done + share
            # The pace so far foretells the whole, so a hopeless count ends early.
            if spent > MAX_WORK / _SHARES * (done + 0.01):
                raise OddsError(
                    "Counting this slot would pass the limit on work, as too many of its lines or ways stay alive "
                    "too long. Use fewer reels, stops, lines or wilds."
                )
            return
        share /= len(nodes)
        while len(nodes):
            new_nodes, new_tallies, used, work = _extend(nodes, tallies, layers[reel])
            spent += work
            descend(new_nodes, new_tallies, reel + 1, share * used)
            nodes, tallies = nodes[used:], tallies[used:]

    descend(nodes, tallies, 0, 1.0)
    return found


def count_spin(slot: Slot, reels: Reels, awards: Mapping[int, int]) -> Spin:
    """`awards` are the free spins that the spin wins, by the count of their symbol."""
    columns = [reel.columns(slot.rows) for reel in reels]
    graph, starts = _Graph(columns), []
    wins: Counter[Win] = Counter()
    for lane in lanes(slot, awards):
        cases = lane.cases(columns)
        starts.append(graph.add(lane, cases))
        for case, count in cases[-1].items():
            wins[lane.settle(case)] += count

    nodes = np.array([[*sorted(node for node, _ in starts if node), 0]], np.uint16)
    tallies = np.array([[sum(gain for _, gain in starts), 1]], np.int64)
    layers = list(graph.layers())
    while layers and len(nodes) * len(layers[0].weights) <= _room(nodes, layers[0]):
        nodes, tallies, _, _ = _extend(nodes, tallies, layers.pop(0))
    pieces = min(_SHARES, len(nodes))
    shares = zip(np.array_split(nodes, pieces), np.array_split(tallies, pieces), strict=True)
    totals = _merged(in_parallel(lambda share: _finish(share[0], share[1], layers), shares))
    return Spin(
        cycle(reels),
        {divmod(won, _SPAN): count for won, count in totals.tolist()},
        {win: count for win, count in wins.items() if win.length},
    )
