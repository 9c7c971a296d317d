"""Showdowns of ranges over given boards. `strengths[board, hand]` is -1 where the two share a card."""

import numpy as np

from oddsdb.core.arrays import Doubles, Ints, Shorts
from oddsdb.equipment.cards.strength_tables import STRENGTHS
from oddsdb.runtime.jit import kernel

# Weights are kept by card, and their sum after the last card.
_ALL = 52


@kernel
def sweep(strengths: Shorts, cards: Ints, mine: Doubles, theirs: Doubles) -> tuple[float, float]:
    """The weight of the hero's wins and of the villain's, for two ranges over the same hands.

    Going up in strength, a hand beats all weight passed so far, less that of the hands holding one of its cards.
    """
    first, following = np.empty(STRENGTHS, dtype=np.int32), np.empty(len(cards), dtype=np.int32)
    wins = losses = 0.0
    for board in strengths:
        for level in range(STRENGTHS):
            first[level] = -1
        for hand in range(len(cards)):
            if board[hand] >= 0:
                following[hand], first[board[hand]] = first[board[hand]], hand
        my_passed, their_passed = np.zeros(_ALL + 1), np.zeros(_ALL + 1)
        won = lost = 0.0
        for level in range(STRENGTHS):
            hand = first[level]
            while hand >= 0:
                high, low = cards[hand, 0], cards[hand, 1]
                won += mine[hand] * (their_passed[_ALL] - their_passed[high] - their_passed[low])
                lost += theirs[hand] * (my_passed[_ALL] - my_passed[high] - my_passed[low])
                hand = following[hand]
            hand = first[level]
            while hand >= 0:
                for place in (cards[hand, 0], cards[hand, 1], _ALL):
                    my_passed[place] += mine[hand]
                    their_passed[place] += theirs[hand]
                hand = following[hand]
        wins, losses = wins + won, losses + lost
    return wins, losses


@kernel
def tally(strengths: Shorts, deals: Ints, weights: Doubles) -> Doubles:
    """`[player, n]` is the weight of the showdowns in which the player is one of n best hands."""
    players = deals.shape[1]
    shared = np.zeros((players, players + 1))
    for board in strengths:
        for deal in range(len(deals)):
            best, worst, winners = -1, 0, 0
            for player in range(players):
                strength = board[deals[deal, player]]
                best, worst = max(best, strength), min(worst, strength)
            if worst < 0:
                continue
            for player in range(players):
                winners += board[deals[deal, player]] == best
            for player in range(players):
                shared[player, winners] += weights[deal] * (board[deals[deal, player]] == best)
    return shared
