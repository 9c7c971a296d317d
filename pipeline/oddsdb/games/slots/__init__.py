"""Slot machines from users' files. docs/slots.md has the rules and the method."""

from oddsdb.games.slots.rules import Slot
from oddsdb.own_game import OwnGame
from oddsdb.stage import Player

# A slot joins a build as a user's own game.
STAGES = ()


def slot_game(slot: Slot, game: str) -> OwnGame:
    """The bet `<game>/spin`, whose one unit is the total bet of a paid spin, and the tables of its PAR sheet."""
    from oddsdb.games.slots.pricing import price

    return price(slot, game)


def slot_player(slot: Slot) -> Player:
    """Spins the reels, and plays out every free spin that a round wins."""
    from oddsdb.games.slots.spinning import player

    return player(slot)
