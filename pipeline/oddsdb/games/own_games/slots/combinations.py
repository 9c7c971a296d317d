"""Counts the combinations behind every result of one spin, reel by reel.

Lanes whose futures are alike become one node, and a lane that can win no more is dropped. Windows that leave
the same nodes and the same winnings are merged, so few of them are ever looked at one by one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, reduce
from math import lcm, prod

import numpy as np

from oddsdb.games.own_games.slots.bonuses import PrizeAdder
from oddsdb.games.own_games.slots.hits import HitCounter
from oddsdb.games.own_games.slots.kernels import COMBINATIONS, WON, Longs, Nodes, add_reel
from oddsdb.games.own_games.slots.lanes.course import Course
from oddsdb.games.own_games.slots.lanes.rule import NOTHING, TRIGGER, Rule, Win
from oddsdb.games.own_games.slots.limits import MAX_NODES, MAX_RESULTS, OutOfReachError
from oddsdb.games.own_games.slots.rules import Slot
from oddsdb.runtime.threads import in_parallel

# The states that one thread holds for one reel, and their cells. Memory does not grow with the game.
BATCH = 2**18
_CELLS = 2**23
_LAST_EXTENSIONS = 2**22
# A fixed split, so that giving up does not depend on the number of cores.
_SHARES = 4
# In the kernel's units, of a few nanoseconds.
MAX_WORK = 4e10
_TOO_MUCH = "too many of its lines or ways stay alive too long"


@dataclass(frozen=True)
class Spin:
    """All that one spin can win."""

    # Weights by the steps and the free spins won. Without bonuses, they are the combinations of the reels.
    results: Mapping[tuple[int, int], int]

    @property
    def total(self) -> int:
        return sum(self.results.values())

    @property
    def triggers(self) -> dict[tuple[int, int], int]:
        """The results that win free spins."""
        return {result: count for result, count in self.results.items() if result[1]}

    @property
    def without_free_spins(self) -> dict[int, int]:
        """The other weights, by the steps that they win."""
        return {steps: count for (steps, spins), count in self.results.items() if not spins}


@dataclass(frozen=True)
class _Layer:
    """One reel: by column and node, the next node and the gain. Node 0 can win no more."""

    successors: Nodes
    gains: Longs
    weights: Longs


class _Graph:
    """Gives lanes their nodes, from the last reel backwards. A gain is counted as soon as it is certain.

    A lane that wins free spins or a bonus ends on the node of that feature, and any other lane on node 0.
    """

    def __init__(self, slot: Slot) -> None:
        self._columns = [reel.columns(slot.rows) for reel in slot.reels]
        # A node is known by its (next node, gain) for each column, as bytes. Those of node 0 are all zeros.
        self._nodes = [{np.zeros((len(shown), 2), np.int64).tobytes(): 0} for shown in self._columns]
        self.features = {NOTHING: 0}

    def add(self, rule: Rule, course: Course) -> Iterator[tuple[int, int]]:
        """Each lane's first node, and what it wins for certain."""
        ends = [
            (self.features.setdefault(win, len(self.features)) if win.plays else 0, win.steps)
            for win in course.wins
        ]

        @cache
        def ahead(rows: tuple[int, ...]) -> Longs:
            """For a lane that has these rows left to read, the node and the certain gain of each case."""
            if not rows:
                return np.array(ends, np.int64)
            reel = len(self._columns) - len(rows)
            moves = ahead(rows[1:])[course.moves[reel]]
            certain = moves[:, :, 1].min(axis=1)
            moves[:, :, 1] -= certain[:, None]
            seen = np.array(
                [course.sights[reel][rule.see(column, rows[0])] for column in self._columns[reel]]
            )
            nodes = self._nodes[reel]
            # Many cases have the same future, and it is spelled out for all columns only once.
            alike = {move.tobytes(): move for move in moves}
            numbers = {key: nodes.setdefault(move[seen].tobytes(), len(nodes)) for key, move in alike.items()}
            if len(nodes) > MAX_NODES:
                raise OutOfReachError(_TOO_MUCH)
            return np.column_stack([[numbers[move.tobytes()] for move in moves], certain])

        return (tuple(ahead(lane)[0].tolist()) for lane in rule.lanes)

    def layers(self) -> Iterator[_Layer]:
        for nodes, shown in zip(self._nodes, self._columns, strict=True):
            successors, gains = np.frombuffer(b"".join(nodes), np.int64).reshape(len(nodes), -1, 2).T
            weights = np.array(list(shown.values()), np.int64)
            yield _Layer(successors.astype(np.uint16, order="C"), gains.copy(order="C"), weights)


def _room(nodes: Nodes, layer: _Layer) -> int:
    return max(min(BATCH, _CELLS // int(nodes.shape[1])), len(layer.weights))


def _extend(nodes: Nodes, tallies: Longs, layer: _Layer, room: int) -> tuple[Nodes, Longs, int, int]:
    """As many extended states as there is room for, the number of states used, and the work."""
    room = min(room, len(nodes) * len(layer.weights))
    new_nodes, new_tallies = np.empty((room, nodes.shape[1]), np.uint16), np.empty((room, 2), np.int64)
    table = np.zeros(2 << (room - 1).bit_length(), np.int32)
    used, written, work = add_reel(
        nodes, tallies, layer.successors, layer.gains, layer.weights, new_nodes, new_tallies, table
    )
    return new_nodes[:written], new_tallies[:written], used, work


def _merged(parts: list[tuple[Nodes, Longs]]) -> tuple[Nodes, Longs]:
    """Equal states are merged by one more reel, which has one column and changes nothing."""
    nodes, tallies = (np.concatenate(each) for each in zip(*parts, strict=True))
    same = np.arange(MAX_NODES + 1, dtype=np.uint16)[None]
    idle = _Layer(same, np.zeros(same.shape, np.int64), np.ones(1, np.int64))
    nodes, tallies, _, _ = _extend(nodes, tallies, idle, len(nodes))
    if len(nodes) > MAX_RESULTS:
        raise OutOfReachError(f"a spin has over {MAX_RESULTS:,} different outcomes")
    return nodes, tallies


def _finish(nodes: Nodes, tallies: Longs, layers: list[_Layer], width: int) -> tuple[Nodes, Longs]:
    """Takes states through the remaining reels, depth first and a batch at a time. `width` holds their last nodes."""
    found, spent, done = (nodes[:0, :width], tallies[:0]), 0, 0.0

    def descend(nodes: Nodes, tallies: Longs, reel: int, share: float) -> None:
        nonlocal found, spent, done
        if reel == len(layers):
            found, done = _merged([found, (nodes[:, :width], tallies)]), done + share
            # The pace so far foretells the whole, so a hopeless count ends early.
            if spent > MAX_WORK / _SHARES * (done + 0.01):
                raise OutOfReachError(_TOO_MUCH)
            return
        share /= len(nodes)
        layer = layers[reel]
        # All states fit in one batch after the last reel, so there they are taken in parts, to learn the pace early.
        most = _LAST_EXTENSIONS // len(layer.weights) if reel == len(layers) - 1 else len(nodes)
        while len(nodes):
            new_nodes, new_tallies, used, work = _extend(
                nodes[:most], tallies[:most], layer, _room(nodes, layer)
            )
            spent += work
            descend(new_nodes, new_tallies, reel + 1, share * used)
            nodes, tallies = nodes[used:], tallies[used:]

    descend(nodes, tallies, 0, 1.0)
    return found


def _count_windows(counter: HitCounter) -> dict[tuple[Win, ...], dict[int, int]]:
    """Combinations by the features that they trigger, and then by the steps that they win."""
    graph, width = _Graph(counter.slot), 1
    starts: list[tuple[int, int]] = []
    for rule in counter.rules:
        course = counter.course(rule, counter.slot.reels)
        starts += graph.add(rule, course)
        width += len(rule.lanes) * any(win.plays for win in course.wins)
    live = sorted(node for node, _ in starts if node)
    nodes = np.array([[*live, *[0] * max(width - len(live), 1)]], np.uint16)
    tallies = np.array([[sum(gain for _, gain in starts), 1]], np.int64)
    layers = list(graph.layers())
    while layers and len(nodes) * len(layers[0].weights) <= (room := _room(nodes, layers[0])):
        nodes, tallies, _, _ = _extend(nodes, tallies, layers.pop(0), room)
    pieces = min(_SHARES, len(nodes))
    shares = zip(np.array_split(nodes, pieces), np.array_split(tallies, pieces), strict=True)
    nodes, tallies = _merged(in_parallel(lambda share: _finish(share[0], share[1], layers, width), shares))

    features = list(graph.features)
    found: dict[tuple[Win, ...], dict[int, int]] = defaultdict(dict)
    for ends, tally in zip(nodes.tolist(), tallies.tolist(), strict=True):
        found[tuple(features[node] for node in ends[: ends.index(0)])][tally[WON]] = tally[COMBINATIONS]
    return found


def count_spin(counter: HitCounter) -> Spin:
    """Raises OutOfReachError if that would take too long."""
    adder, bonuses = PrizeAdder(counter.slot.stake), {bonus.name: bonus for bonus in counter.slot.bonuses}
    prize = cache(lambda win: adder.prize(bonuses[win.name], win.plays))
    windows = _count_windows(counter)
    prizes = {features: [prize(win) for win in features if win.kind != TRIGGER] for features in windows}
    # A window that plays bonuses has its weight multiplied by theirs, so the others are scaled up to match.
    scales = {features: prod(sum(each.values()) for each in played) for features, played in prizes.items()}
    common = lcm(*scales.values())
    results: Counter[tuple[int, int]] = Counter()
    for features, wins in windows.items():
        spins, scale = sum(win.plays for win in features if win.kind == TRIGGER), common // scales[features]
        paid = adder.added(wins, reduce(adder.added, prizes[features])) if prizes[features] else wins
        for steps, weight in paid.items():
            results[steps, spins] += weight * scale
    return Spin(dict(sorted(results.items())))
