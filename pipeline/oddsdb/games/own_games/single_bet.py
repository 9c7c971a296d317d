"""A paytable or slot file that a command is given in place of a bet's id."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from oddsdb.core.bets import Bet
from oddsdb.core.errors import OddsError
from oddsdb.core.game import Offer, Player, on_first_round
from oddsdb.games.own_games.files import game_name, is_slot, read_game
from oddsdb.paytables.options import PlayedStakes, parse_options
from oddsdb.runtime.progress import note

_BUILD_IT = "list the file with its options under [own_games], and give the bet's id"


def slot_file_player(path: Path, wager: str = "spin") -> Player:
    from oddsdb.slots import slot_player
    from oddsdb.slots.file.reader import read_slot

    return slot_player(read_slot(path), wager)


def _paytable_player(bet: Bet) -> Player:
    """A paytable has no rules but its chances, so rounds are drawn from those."""
    import numpy as np

    chances = np.array([float(outcome.probability) for outcome in bet.outcomes])
    nets = np.array([float(outcome.net_units) for outcome in bet.outcomes])
    return lambda random, rounds: random.choice(nets, size=rounds, p=chances / chances.sum())


def _with_cure(message: str, given: Mapping[str, Any]) -> str:
    """The reader's messages name the options of `price`, and other commands have only the `given` ones."""
    named = {option.replace("-", "_") for option in re.findall(r"(?<!\S)--([a-z-]+)", message)}
    return (
        message if named <= given.keys() else f"{message} For an option that only `price` has, {_BUILD_IT}."
    )


def read_file(path: Path, given: Mapping[str, Any]) -> Offer:
    """`stake` is the command's `--stake`, and `logged_stakes` are those of a log or a mix."""
    stake, logged = given.get("stake"), given.get("logged_stakes", ())
    played = PlayedStakes((stake,), may_be_for_prizes=True) if stake else PlayedStakes(tuple(logged))
    own = {key: value for key, value in given.items() if key not in ("stake", "logged_stakes")}
    options = replace(parse_options(own), played=played)
    try:
        game = read_game(path, game_name(path, options), options)
    except OddsError as error:
        raise OddsError(_with_cure(str(error), given)) from error
    if len(game.bets) > 1 and is_slot(path):
        note(f"This is the paid spin of {path}. For {game.bets[1].bet_id}, {_BUILD_IT}.")
    elif len(game.bets) > 1:
        raise OddsError(f"{path} holds {len(game.bets)} bets, and this takes one. To choose, {_BUILD_IT}.")
    for text in game.notes:
        note(_with_cure(text, given))
    bet = game.bets[0]
    return Offer(
        bet, on_first_round(lambda: slot_file_player(path) if is_slot(path) else _paytable_player(bet))
    )
