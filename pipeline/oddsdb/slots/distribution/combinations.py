"""Counts the combinations behind every result of one spin, reel by reel.

A *state* stands for all windows so far that leave the same nodes of the lane graph and the same winnings, so few
windows are ever looked at one by one.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, reduce
from math import lcm, prod

import numpy as np

from oddsdb.core.arrays import Ints
from oddsdb.runtime.threads import in_parallel
from oddsdb.slots.distribution.bonus_prizes import PrizeAdder
from oddsdb.slots.distribution.kernels import COMBINATIONS, WON, Layer, Nodes, add_reel
from oddsdb.slots.distribution.lane_graph import TOO_MANY_ALIVE, LaneGraph
from oddsdb.slots.expectation import HitCounter
from oddsdb.slots.lanes.rule import TRIGGER, Win
from oddsdb.slots.limits import MAX_NODES, MAX_RESULTS, OutOfReachError

# The states that one thread holds for one reel, and their cells. Memory does not grow with the game.
BATCH = 2**18
_CELLS = 2**23
# The extensions by the last reel that are made between two looks at the pace.
_LAST_EXTENSIONS = 2**22
# A fixed split, so that giving up does not depend on the number of cores.
_SHARES = 4
# The first nodes of a state, by which it is given to a share.
_SORTED_NODES = 4
# In the kernel's units, of a few nanoseconds.
MAX_WORK = 4e10
# The part of that which may be spent before any of the count is done.
_HEAD_START = 0.01
# After the last reel, wins of fewer steps than this are counted in a plain array.
SMALL_WINS = 2**17
_NO_WINS = np.zeros(0, np.int64)
_IDLE_REEL = Layer.of(
    successors=np.arange(MAX_NODES + 1)[:, None],
    gains=np.zeros((MAX_NODES + 1, 1), np.int64),
    weights=np.ones(1, np.int64),
    lanes=0,
)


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


def _cleared(nodes: Nodes) -> Nodes:
    """What follows a state's closing 0 is left over from other states. Here it is all 0."""
    is_live = np.logical_and.accumulate(nodes != 0, axis=1)
    return np.where(is_live, nodes, 0)


@dataclass(frozen=True)
class _States:
    """A row of each array for every state, as `add_reel` describes them."""

    nodes: Nodes
    tallies: Ints

    def __len__(self) -> int:
        return len(self.nodes)

    def __getitem__(self, rows: slice) -> "_States":
        return _States(self.nodes[rows], self.tallies[rows])

    def finished(self, width: int) -> "_States":
        """After the last reel, the nodes left are features. In falling order, equal outcomes are equal states."""
        falling = np.sort(_cleared(self.nodes[:, :width]), axis=1)[:, ::-1]
        return _States(np.ascontiguousarray(falling), self.tallies)

    def split(self, parts: int) -> list["_States"]:
        """States that begin with the same nodes stay together, since their extensions are likely to merge."""
        keys = _cleared(self.nodes[:, :_SORTED_NODES]).T
        order = np.lexsort(keys[::-1])
        return [_States(self.nodes[rows], self.tallies[rows]) for rows in np.array_split(order, parts)]


def _room(states: _States, layer: Layer) -> int:
    """The states in one batch. All extensions of one state always fit."""
    return max(min(BATCH, _CELLS // int(states.nodes.shape[1])), len(layer.weights))


def _extend(states: _States, layer: Layer, room: int, by_win: Ints = _NO_WINS) -> tuple[_States, int, int]:
    """As many extended states as there is room for, the number of states used, and the work."""
    most = min(room, len(states) * len(layer.weights))
    # Row 0 stays unused, since 0 marks an empty place in the table.
    rows = 1 + most
    new = _States(np.empty((rows, states.nodes.shape[1]), np.uint16), np.empty((rows, 2), np.int64))
    # The table is never over half full, so a search of it soon finds an empty place.
    table = np.zeros(2 ** (2 * most - 1).bit_length(), np.uint32)
    gained = np.empty_like(layer.gains[0])
    used, end, work = add_reel(
        states.nodes, states.tallies, layer, new.nodes, new.tallies, by_win, table, gained
    )
    return new[1 : int(end)], used, work


def _merged(parts: list[_States]) -> _States:
    """Equal states are merged by one more reel, which changes nothing."""
    states = _States(np.concatenate([p.nodes for p in parts]), np.concatenate([p.tallies for p in parts]))
    states, _, _ = _extend(states, _IDLE_REEL, len(states))
    if len(states) > MAX_RESULTS:
        raise OutOfReachError(f"a spin has over {MAX_RESULTS:,} different outcomes")
    return states


def _finish(start: _States, layers: list[Layer], width: int) -> _States:
    """Takes states through the remaining reels, depth first and a batch at a time. `width` holds their last nodes."""
    found: list[_States] = []
    by_win = np.zeros(SMALL_WINS, np.int64)
    spent, done = 0, 0.0

    def descend(states: _States, reel: int, share: float) -> None:
        """`share` is the part of the whole count that these states stand for."""
        nonlocal found, spent, done
        if reel == len(layers):
            found = [_merged([*found, states.finished(width)])]
            done += share
            # The pace so far foretells the whole, so a hopeless count ends early.
            if spent > MAX_WORK / _SHARES * (done + _HEAD_START):
                raise OutOfReachError(TOO_MANY_ALIVE)
            return
        layer, share_of_one, is_last = layers[reel], share / len(states), reel == len(layers) - 1
        # All states fit in one batch after the last reel, so there they are taken in parts, to learn the pace early.
        most = _LAST_EXTENSIONS // len(layer.weights) if is_last else len(states)
        while states:
            extended, used, work = _extend(
                states[:most], layer, _room(states, layer), by_win if is_last else _NO_WINS
            )
            spent += work
            descend(extended, reel + 1, share_of_one * used)
            states = states[used:]

    descend(start, 0, 1.0)
    wins = np.flatnonzero(by_win)
    return _merged(
        [*found, _States(np.zeros((len(wins), width), np.uint16), np.column_stack([wins, by_win[wins]]))]
    )


def _first_state(counter: HitCounter, graph: LaneGraph) -> tuple[_States, int]:
    """Adds all lanes to the graph. The width holds a node for each lane that can win a feature, and a closing 0."""
    starts: list[tuple[int, int]] = []
    width = 1
    for rule in counter.rules:
        course = counter.course(rule, counter.slot.reels)
        starts += graph.add(rule, course)
        if any(win.plays for win in course.wins):
            width += len(rule.lanes)
    live = [node for node, _ in starts if node]
    nodes = np.zeros((1, max(width, len(live) + 1)), np.uint16)
    nodes[0, : len(live)] = live
    certain = sum(gain for _, gain in starts)
    return _States(nodes, np.array([[certain, 1]], np.int64)), width


def _count_windows(counter: HitCounter) -> dict[tuple[Win, ...], Counter[int]]:
    """Combinations by the features that they trigger, and then by the steps that they win."""
    graph = LaneGraph(counter.slot)
    states, width = _first_state(counter, graph)
    layers = list(graph.layers())
    # The first reels fit in one batch. The others are shared out among the cores.
    while layers and len(states) * len(layers[0].weights) <= (room := _room(states, layers[0])):
        states, _, _ = _extend(states, layers.pop(0), room)
    shares = states.split(min(_SHARES, len(states)))
    states = _merged(in_parallel(lambda share: _finish(share, layers, width), shares))

    features = list(graph.features)
    found: dict[tuple[Win, ...], Counter[int]] = defaultdict(Counter)
    for nodes, tally in zip(states.nodes[:, :width].tolist(), states.tallies.tolist(), strict=True):
        triggered = tuple(features[node] for node in nodes[: nodes.index(0)])
        found[triggered][tally[WON]] += tally[COMBINATIONS]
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
        spins = sum(win.plays for win in features if win.kind == TRIGGER)
        scale = common // scales[features]
        paid = adder.added(wins, reduce(adder.added, prizes[features])) if prizes[features] else wins
        for steps, weight in paid.items():
            results[steps, spins] += weight * scale
    return Spin(dict(sorted(results.items())))
