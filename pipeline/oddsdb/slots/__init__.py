"""Slot machines from users' files. docs/slots.md has the rules, and docs/slot-method.md the method."""

from oddsdb.core.game import Player
from oddsdb.equipment.own_game import OwnGame
from oddsdb.slots.rules import SPIN, Slot


def slot_game(slot: Slot, game: str) -> OwnGame:
    """The bet `<game>/spin`, `<game>/buy` if free spins can be bought, and the tables of the PAR sheet."""
    from oddsdb.slots.spin_bet import price

    return price(slot, game)


def slot_player(slot: Slot, wager: str = SPIN) -> Player:
    """Spins the reels, and plays out every free spin that a round wins."""
    from oddsdb.slots.simulator import player

    return player(slot, wager)
