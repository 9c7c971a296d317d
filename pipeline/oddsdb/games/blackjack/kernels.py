"""Compiled passes over the graph of hands.

Every value and mass is joint with the upcard, which is dealt last. So one pass serves all ten upcards, and the
chance of a card depends on the player's cards alone. What busts is what the other cards leave of the dealer's
results, so busted hands need no place in the graph.
"""

import numpy as np
from numpy.typing import NDArray

from oddsdb.core.arrays import Doubles, Flags, Ints
from oddsdb.runtime.jit import kernel

ACTIONS = ("stand", "hit", "double", "surrender", "split")
STAND, HIT, DOUBLE, SURRENDER, SPLIT = range(5)
# `endings` numbers the others, of which there are `ENDINGS` in all.
BUSTED, DOUBLED_BUSTED, SURRENDERED, RESCUED, ENDINGS = 12, 13, 14, 15, 21
# The dealer ends on 17 to 21, busts, or has a blackjack.
RESULT_COUNT = 7

Actions = NDArray[np.int8]
# `Hands.child`, `suit_shares` and `Hands.counts`.
Graph = tuple[Ints, Doubles, Ints]
# The cards left before the hand's own, the depletion, each hand's row (-1 to leave it out) and `Shoe.results`.
Cards = tuple[Doubles, float, Ints, Doubles]

# Shoes go through the dealer's tree this many at a time, so that the inner loops are vectors.
_BATCH = 32
# No hand of the dealer's is this long.
_MOST_DEALT = 16
# The columns of a branch of the dealer's tree, and of a leaf.
_PARENT, _CARD, _COPIES_BEFORE, _CARDS_BEFORE = range(4)
_BRANCH, _SLOT, _ORDERS = range(3)


@kernel
def dealer_results(shoes: Doubles, depletion: float, branches: Ints, leaves: Ints) -> Doubles:
    """By shoe, the chance of each upcard and result together, in the slot `upcard * RESULT_COUNT + result`."""
    slots = 10 * RESULT_COUNT
    results = np.zeros((len(shoes), slots))
    chances, sums = np.ones((len(branches), _BATCH)), np.zeros((slots, _BATCH))
    left, per_card = np.zeros((10, _BATCH)), np.zeros((_MOST_DEALT, _BATCH))
    for first in range(0, len(shoes), _BATCH):
        width = min(_BATCH, len(shoes) - first)
        for n in range(width):
            in_shoe = 0.0
            for card in range(10):
                left[card, n] = shoes[first + n, card]
                in_shoe += shoes[first + n, card]
            for dealt in range(_MOST_DEALT):
                per_card[dealt, n] = 1 / max(in_shoe - depletion * dealt, 1)
        for branch in range(1, len(branches)):
            above, mine = chances[branches[branch, _PARENT]], chances[branch]
            held, each = left[branches[branch, _CARD]], per_card[branches[branch, _CARDS_BEFORE]]
            gone = depletion * branches[branch, _COPIES_BEFORE]
            for n in range(width):
                mine[n] = above[n] * (held[n] - gone) * each[n]
        sums.fill(0)
        for leaf in range(len(leaves)):
            mine, into = chances[leaves[leaf, _BRANCH]], sums[leaves[leaf, _SLOT]]
            orders = float(leaves[leaf, _ORDERS])
            for n in range(width):
                into[n] += orders * mine[n]
        for n in range(width):
            for slot in range(slots):
                results[first + n, slot] = sums[slot, n]
    return results


@kernel
def next_card(left: Doubles, depletion: float, held: Ints, chances: Doubles) -> None:
    """Fills `chances`."""
    total = 0.0
    for card in range(10):
        chances[card] = max(left[card] - depletion * held[card], 0)
        total += chances[card]
    for card in range(10):
        chances[card] /= max(total, 1)


@kernel
def _worth(pays: Doubles, ending: int, results: Doubles, row: int, up: int) -> float:
    worth = 0.0
    for result in range(RESULT_COUNT):
        worth += pays[ending, result] * results[row, up, result]
    return worth


@kernel
def best_play(
    graph: Graph,
    cards: Cards,
    pays: Doubles,
    standing: Ints,
    doubled: Ints,
    allowed: Flags,
    may_rescue: bool,
) -> tuple[Doubles, Actions, Flags]:
    """By hand and upcard: each action's value (0 if not allowed), the best one, and by card whether to rescue."""
    (child, shares, counts), (left, depletion, rows, results) = graph, cards
    values, best = np.zeros((len(child), 10, 4)), np.zeros((len(child), 10))
    actions, rescues = np.zeros((len(child), 10), np.int8), np.zeros((len(child), 10, 10), np.bool_)
    chances = np.zeros(10)
    for hand in range(len(child) - 1, 9, -1):
        if rows[hand] < 0:
            continue
        next_card(left, depletion, counts[hand], chances)
        for up in range(10):
            values[hand, up, STAND] = _worth(pays, standing[hand, up], results, rows[hand], up)
            if allowed[hand, HIT]:
                hit = _worth(pays, BUSTED, results, rows[hand], up)
                double = _worth(pays, DOUBLED_BUSTED, results, rows[hand], up)
                for card in range(10):
                    made = child[hand, card]
                    if made < 0:
                        break
                    hit -= chances[card] * _worth(pays, BUSTED, results, rows[made], up)
                    for suit in range(3):
                        if shares[hand, card, suit]:
                            hit += chances[card] * shares[hand, card, suit] * best[made + suit, up]
                    if allowed[hand, DOUBLE]:
                        kept = _worth(pays, doubled[hand, card], results, rows[made], up)
                        saved = _worth(pays, RESCUED, results, rows[made], up) if may_rescue else kept
                        if saved > kept:
                            kept, rescues[hand, up, card] = saved, True
                        double += chances[card] * (
                            kept - _worth(pays, DOUBLED_BUSTED, results, rows[made], up)
                        )
                values[hand, up, HIT] = hit
                values[hand, up, DOUBLE] = double if allowed[hand, DOUBLE] else 0.0
            if allowed[hand, SURRENDER]:
                values[hand, up, SURRENDER] = _worth(pays, SURRENDERED, results, rows[hand], up)
            for action in range(1, 4):
                if allowed[hand, action] and values[hand, up, action] > values[hand, up, actions[hand, up]]:
                    actions[hand, up] = action
            best[hand, up] = values[hand, up, actions[hand, up]]
    return values, actions, rescues


@kernel
def _add_mass(masses: Doubles, ending: int, chance: float, results: Doubles, row: int, up: int) -> None:
    for result in range(RESULT_COUNT):
        masses[up, ending, result] += chance * results[row, up, result]


@kernel
def played_out(
    graph: Graph,
    cards: Cards,
    standing: Ints,
    doubled: Ints,
    actions: Actions,
    rescues: Flags,
    reach: Doubles,
) -> Doubles:
    """The mass of each upcard, ending and result. `reach` has the starting hands, and gains all later ones."""
    (child, shares, counts), (left, depletion, rows, results) = graph, cards
    masses, chances = np.zeros((10, ENDINGS, RESULT_COUNT)), np.zeros(10)
    for hand in range(10, len(child)):
        is_dealt = False
        for up in range(10):
            mass, action = reach[hand, up], actions[hand, up]
            if not mass:
                continue
            if action == STAND or action == SURRENDER:  # noqa: SIM109
                ending = standing[hand, up] if action == STAND else SURRENDERED
                _add_mass(masses, ending, mass, results, rows[hand], up)
                continue
            if not is_dealt:
                next_card(left, depletion, counts[hand], chances)
                is_dealt = True
            bust = BUSTED if action == HIT else DOUBLED_BUSTED
            _add_mass(masses, bust, mass, results, rows[hand], up)
            for card in range(10):
                made = child[hand, card]
                if made < 0:
                    break
                drawn = mass * chances[card]
                _add_mass(masses, bust, -drawn, results, rows[made], up)
                if action == DOUBLE:
                    ending = RESCUED if rescues[hand, up, card] else doubled[hand, card]
                    _add_mass(masses, ending, drawn, results, rows[made], up)
                    continue
                for suit in range(3):
                    if shares[hand, card, suit]:
                        reach[made + suit, up] += drawn * shares[hand, card, suit]
    return masses
