"""All lanes of a spin as one graph, with a layer for each reel. Lanes whose futures are alike share a node."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from oddsdb.core.arrays import Ints
from oddsdb.slots.distribution.kernels import Layer
from oddsdb.slots.lanes.rule import NOTHING, Course, Rule
from oddsdb.slots.limits import MAX_NODES, OutOfReachError
from oddsdb.slots.rules import Slot

TOO_MANY_ALIVE = "too many of its lines or ways stay alive too long"
# A move is a pair of the next node and the gain.
_NODE, _GAIN = range(2)


class LaneGraph:
    """Gives lanes their nodes, from the last reel backwards. A gain is counted as soon as it is certain.

    A lane that wins free spins or a bonus ends on the node of that feature, and any other lane on node 0.
    """

    def __init__(self, slot: Slot) -> None:
        self._columns = [reel.columns(slot.rows) for reel in slot.reels]
        # A node is known by its (next node, gain) for each column, as bytes. Those of node 0 are all zeros.
        self._nodes = [{np.zeros((len(shown), 2), np.int64).tobytes(): 0} for shown in self._columns]
        self._lanes = 0
        self.features = {NOTHING: 0}

    def add(self, rule: Rule, course: Course) -> Iterator[tuple[int, int]]:
        """Each lane's first node, and what it wins for certain."""
        self._lanes += len(rule.lanes)
        ends = [
            (self.features.setdefault(win, len(self.features)) if win.plays else 0, win.steps)
            for win in course.wins
        ]

        @cache
        def ahead(rows: tuple[int, ...]) -> Ints:
            """For a lane that has these rows left to read, the node and the certain gain of each case."""
            if not rows:
                return np.array(ends, np.int64)
            reel = len(self._columns) - len(rows)
            # By case and sight.
            moves = ahead(rows[1:])[course.moves[reel]]
            certain = moves[:, :, _GAIN].min(axis=1)
            moves[:, :, _GAIN] -= certain[:, None]
            sights = course.sights[reel]
            seen = np.array([sights[rule.see(column, rows[0])] for column in self._columns[reel]])
            nodes = self._nodes[reel]
            # Many cases have the same future, and it is spelled out for all columns only once.
            futures = [move.tobytes() for move in moves]
            alike = dict(zip(futures, moves, strict=True))
            numbers = {key: nodes.setdefault(move[seen].tobytes(), len(nodes)) for key, move in alike.items()}
            if len(nodes) > MAX_NODES:
                raise OutOfReachError(TOO_MANY_ALIVE)
            return np.column_stack([[numbers[future] for future in futures], certain])

        # With lanes that end alike side by side, equal states nearly always list their nodes in the same order.
        lanes = sorted(rule.lanes, key=lambda rows: rows[::-1])
        return (tuple(ahead(lane)[0].tolist()) for lane in lanes)

    def layers(self) -> Iterator[Layer]:
        for nodes, shown in zip(self._nodes, self._columns, strict=True):
            moves = np.frombuffer(b"".join(nodes), np.int64).reshape(len(nodes), -1, 2)
            weights = np.array(list(shown.values()), np.int64)
            yield Layer.of(moves[:, :, _NODE], moves[:, :, _GAIN], weights, self._lanes)
