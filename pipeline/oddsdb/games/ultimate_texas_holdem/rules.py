"""The player makes an ante and an equal blind. Player and dealer get two cards each, and share a board of five.

The player may make one play bet: four antes before the flop, two on the flop, or one on the river. A player who has not
bet by then folds, and loses the ante and the blind. Otherwise the higher hand takes all three bets, except that

- the ante pushes unless the dealer qualifies with a pair or better, and
- a winning blind is paid by the paytable, and pushes with less than a straight.

Tables also allow three antes before the flop. A hand's value is linear in its play bet, so that is never better than
both four antes now and two on every flop.
"""

from collections.abc import Mapping
from fractions import Fraction

from oddsdb.equipment.solved_wager import Ending

Lines = Mapping[str, Fraction]

# The play bet, in antes.
BEFORE_FLOP, ON_FLOP, ON_RIVER = PLAY_BETS = (4, 2, 1)
RESULTS = ("win", "win_no_qualifier", "tie", "lose", "lose_no_qualifier")
WIN, WIN_NO_QUALIFIER, TIE, LOSE, LOSE_NO_QUALIFIER = range(len(RESULTS))
FOLD = Ending("fold", Fraction(-2), wagered_units=2)


def settle(hand: str, result: str, play_bet: int, pays: Lines) -> Ending:
    """A showdown in which the player's hand is of this category."""
    blind = pays.get(f"blind_{hand}", Fraction(0))
    net: dict[str, Fraction | int] = {
        "win": pays["ante"] + blind + play_bet * pays["play"],
        "win_no_qualifier": blind + play_bet * pays["play"],
        "tie": 0,
        "lose": -2 - play_bet,
        "lose_no_qualifier": -1 - play_bet,
    }
    name = f"{result}_with_{hand}" if blind and result.startswith("win") else result
    return Ending(f"{name}_on_{2 + play_bet}", Fraction(net[result]), wagered_units=2 + play_bet)
