"""A hero's share of the pot on one board, over all deals to one, two and three opponents.

The unseen cards are the vertices of a graph and the hands its edges, so a deal is a set of edges that share no card.
docs/poker-matchups.md derives the count. The graph has one row for each label of card: see `one_suit`.
"""

from typing import Any

import numpy as np

from oddsdb.core.arrays import Ints, Shorts
from oddsdb.runtime.jit import kernel

OPPONENTS = 3
# A pot of this many chips splits evenly among up to four players.
POT = 12
# Simpson's rule: the mean of a cubic from 0 to 1, in sixths of its values at 0, 1/2 and 1.
_SIMPSON = (1, 4, 1)

# Room for 26 labels of card. With rows of a fixed length and 16 bits, one instruction takes 16 labels.
_PADDED_LABELS = 32
_SAME = np.eye(_PADDED_LABELS, dtype=np.int16)
_ROW, _SQUARE = (np.int16, (_PADDED_LABELS,)), (np.int16, (_PADDED_LABELS, _PADDED_LABELS))
_GRAPH = np.dtype(
    [
        # For two different cards: the weight of that hand, and of all paths between them by way of a third card.
        # A hand weighs 0, 1 or 2, and a path or triangle the product of its hands.
        ("weight", *_SQUARE),
        ("paths", *_SQUARE),
    ]
)
_CARDS = np.dtype(
    [
        # How many cards the label has.
        ("count", *_ROW),
        # For one of them, sums over its hands: of the weight, of its square, and of weight × the other card's degree.
        ("degree", *_ROW),
        ("squares", *_ROW),
        ("onward", *_ROW),
        # Its triangles, each in both directions.
        ("triangles", *_ROW),
    ]
)


@kernel
def _add_weight(graph: Any, cards: Any, first: int, second: int, labels: int) -> None:
    """Adds 1 to the weight of every hand of these two labels. Only `onward` and `triangles` fall out of date."""
    weight = graph.weight[first, second]
    for end, middle in ((first, second), (second, first)):
        middles, between_ends = cards.count[middle] - _SAME[middle, end], graph.paths[end, end]
        cards.degree[end] += middles
        cards.squares[end] += middles * (2 * weight + 1)
        for far in range(_PADDED_LABELS):
            graph.paths[end, far] += (middles - _SAME[middle, far]) * graph.weight[middle, far]
        # Between two cards of the end's label, both steps of the path grow.
        graph.paths[end, end] = between_ends + (middles - _SAME[middle, end]) * (2 * weight + 1)
        for far in range(labels):
            graph.paths[far, end] = graph.paths[end, far]
        if first == second:
            break
    graph.weight[first, second] = graph.weight[second, first] = weight + 1


@kernel
def _sum_paths(graph: Any, cards: Any, labels: int) -> None:
    # Two steps from a card either come back to it, or are a path to another.
    for card in range(_PADDED_LABELS):
        cards.onward[card], cards.triangles[card] = cards.squares[card], 0
    for other in range(labels):
        count = cards.count[other]
        for card in range(_PADDED_LABELS):
            paths, weight = (count - _SAME[other, card]) * graph.paths[other, card], graph.weight[other, card]
            cards.onward[card] += paths
            cards.triangles[card] += paths * weight


@kernel
def _take_out(graph: Any, cards: Any, first: int, second: int, rest: Any) -> None:
    """Fills `rest` with what is left of `cards` once the hero holds one card of each of these two labels."""
    own, first_degree, second_degree = graph.weight[first, second], cards.degree[first], cards.degree[second]
    for card in range(_PADDED_LABELS):
        to_first, to_second = graph.weight[first, card], graph.weight[second, card]
        # Without those by way of the hero's other card. Numba would widen them to 64 bits.
        paths_to_first = np.int16(graph.paths[first, card] - to_second * own)
        paths_to_second = np.int16(graph.paths[second, card] - to_first * own)
        lost_onward = to_first * first_degree + to_second * second_degree + paths_to_first + paths_to_second
        lost_triangles = to_first * paths_to_first + to_second * paths_to_second + to_first * to_second * own
        rest.count[card] = cards.count[card] - _SAME[first, card] - _SAME[second, card]
        rest.degree[card] = cards.degree[card] - to_first - to_second
        rest.squares[card] = cards.squares[card] - to_first * to_first - to_second * to_second
        rest.onward[card] = cards.onward[card] - lost_onward
        rest.triangles[card] = cards.triangles[card] - 2 * lost_triangles


@kernel
def _weigh_deals(cards: Any) -> tuple[np.integer, ...]:
    """The weight of all deals to one, two and three opponents in order. A deal weighs the product of its hands."""
    # Sums over all cards, named as in the docs: d is the degree, q the squares, s onward and r the triangles.
    d = q = r = dd = ddd = dq = ds = np.int32(0)
    for card in range(_PADDED_LABELS):
        count, degree, squares = cards.count[card], cards.degree[card], cards.squares[card]
        degrees = np.int16(count * degree)
        d = np.int32(d + degrees)
        q = np.int32(q + count * squares)
        r = np.int32(r + count * cards.triangles[card])
        dd = np.int32(dd + degrees * degree)
        ddd = np.int32(ddd + degrees * np.int16(degree * degree))
        dq = np.int32(dq + degrees * squares)
        ds = np.int32(ds + degrees * cards.onward[card])
    # For the weights 0, 1 and 2, w³ is 3w² − 2w.
    hands, clashes, cubes = d // 2, dd - q // 2, 3 * q - 2 * d
    three = hands * (hands * hands - 3 * clashes) + 2 * ddd + 3 * ds - 6 * dq + 2 * cubes - r
    return hands, hands * hands - clashes, three


@kernel
def _sweep(
    graph: Any, unseen: Any, rest: Any, labels: int, hands: Ints, strengths: Shorts, orders: Ints, sums: Ints
) -> None:
    """Goes up in strength on each board. Beaten hands weigh 2, and the hero's equals 0, then 1, then 2."""
    for board in range(len(strengths)):
        for first in range(labels):
            for second in range(_PADDED_LABELS):
                graph.weight[first, second] = graph.paths[first, second] = 0
        cards, order, stop = unseen[board], orders[board], 0
        while stop < len(order):
            start, level = stop, strengths[board, order[stop]]
            while stop < len(order) and strengths[board, order[stop]] == level:
                stop += 1
            if level < 0:
                continue
            for tied_weight in range(3):
                if tied_weight:
                    for place in range(start, stop):
                        _add_weight(graph, cards, hands[order[place], 0], hands[order[place], 1], labels)
                    _sum_paths(graph, cards, labels)
                for place in range(start, stop):
                    hero = order[place]
                    _take_out(graph, cards, hands[hero, 0], hands[hero, 1], rest)
                    deals = _weigh_deals(rest)
                    for row in range(OPPONENTS):
                        sums[row, board, hero] += _SIMPSON[tied_weight] * deals[row]


def chips_won(hands: Ints, strengths: Shorts, counts: Ints) -> Ints:
    """`[opponents - 1, board, hand]`: the chips that one such hand wins, summed over all deals to the opponents.

    `hands` lists every pair of labels once, and `counts[board, label]` the unseen cards, at most 47 in all.
    `strengths[board, hand]` is -1 where the hand cannot be dealt.
    """
    boards, labels = counts.shape
    graph, unseen, rest = np.zeros(1, _GRAPH)[0], np.zeros(boards, _CARDS), np.zeros(1, _CARDS)[0]
    unseen["count"][:, :labels] = counts
    sums = np.zeros((OPPONENTS, *strengths.shape), dtype=np.int64)
    _sweep(graph, unseen, rest, labels, hands, strengths, strengths.argsort(kind="stable"), sums)
    # The sums are in sixths of a pot, and doubled for each opponent. For one opponent, that makes twelfths.
    sums[1] //= 2
    sums[2] //= 4
    return sums
