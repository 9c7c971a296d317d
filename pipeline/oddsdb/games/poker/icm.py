"""The Independent Chip Model (Malmuth-Harville): each place goes to one of those left, in proportion to chips.

Who takes the next place depends on which players are placed already, and not on their order. So the work is
over the sets of players who can fill the better places, not over finishing orders.
"""

from functools import cache
from itertools import permutations
from math import comb

import numpy as np

from oddsdb.core.arrays import Doubles, Ints
from oddsdb.runtime.jit import kernel
from oddsdb.runtime.threads import in_parallel


def steps(players: int, places: int) -> int:
    """The work of `place_probabilities`: each player, for each set that can stand above a paid place."""
    return players * sum(comb(players, placed) for placed in range(places))


@cache
def _binomials(players: int, places: int) -> Ints:
    return np.array([[comb(n, k) for k in range(places + 1)] for n in range(players + 1)], np.int64)


@kernel
def _place(stacks: Doubles, choose: Ints, above: Doubles, placed: int, chances: Doubles) -> Doubles:
    """Fills `chances` with each player's chance of the place below the first `placed`. All stacks are positive.

    Returns, for each set of `placed` players, the chance that it fills those places, divided by the chips
    outside it. `above` is the same for sets of one fewer. Sets are in colex order, where the index of
    a < b < c is C(a, 1) + C(b, 2) + C(c, 3). No double is subtracted, so tiny stacks keep their digits.
    """
    players = len(stacks)
    per_chip = np.empty(choose[players, placed])
    members, outside = np.arange(placed + 1), np.ones(players)
    members[placed] = players + 1
    for index in range(len(per_chip)):
        reach, lower, higher = 0.0 if placed else 1.0, 0, 0
        for i in range(placed - 1, -1, -1):
            lower += choose[members[i], i + 1]
            reach += above[index - lower + higher] * stacks[members[i]]
            higher += choose[members[i], i]
            outside[members[i]] = 0.0
        chips = 0.0
        for player in range(players):
            chips += stacks[player] * outside[player]
        share = reach / chips
        per_chip[index] = share
        for player in range(players):
            chances[player] += share * stacks[player] * outside[player]
            outside[player] = 1.0
        for i in range(placed):
            members[i] += 1
            if members[i] < members[i + 1]:
                break
            members[i] = i
    return per_chip


def place_probabilities(stacks: Doubles, places: int) -> Doubles:
    """Indexed by place, then player. Players without chips share the last places equally."""
    has_chips = stacks > 0
    live = stacks[has_chips]
    contested = np.zeros((min(places, len(live)), len(live)))
    choose, above = _binomials(len(live), len(contested)), np.empty(0)
    for placed, chances in enumerate(contested):
        above = _place(live, choose, above, placed, chances)
    result = np.zeros((places, len(stacks)))
    result[: len(live), has_chips] = contested
    result[len(live) :, ~has_chips] = 1 / max(len(stacks) - len(live), 1)
    return result


def required_equities(stacks: Doubles, prizes: Doubles) -> Doubles:
    """The chance of winning at which a player (row) can call an opponent's (column) all-in, with no dead money.

    NaN where there is no such bet, or the prize equity at stake is too small to give the ratio six decimals.
    """
    # Whoever busts now still finishes ahead of those who have no chips already.
    seats = np.flatnonzero(stacks)
    live, paid = stacks[seats], prizes[: len(seats)]
    if len(paid) == len(live):
        paid = paid - paid[-1]

    def after_all_in(pair: tuple[int, int]) -> Doubles:
        winner, loser = pair
        after, bet = live.copy(), min(live[winner], live[loser])
        after[winner] += bet
        after[loser] -= bet
        return paid @ place_probabilities(after, len(paid))

    pairs = list(permutations(range(len(live)), 2))
    won, lost = np.zeros((2, len(live), len(live)))
    for (winner, loser), equities in zip(pairs, in_parallel(after_all_in, pairs), strict=True):
        won[winner, loser], lost[loser, winner] = equities[winner], equities[loser]
    folded = (paid @ place_probabilities(live, len(paid)))[:, None]
    at_stake = np.where(won - lost > 1e-7 * won, won - lost, np.nan)
    result = np.full((len(stacks), len(stacks)), np.nan)
    result[np.ix_(seats, seats)] = np.clip((folded - lost) / at_stake, 0, 1)
    return result
