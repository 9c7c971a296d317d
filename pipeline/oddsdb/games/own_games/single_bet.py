"""A paytable or slot file that a command is given in place of a bet's id."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from oddsdb.core.errors import OddsError
from oddsdb.core.game import Offer
from oddsdb.games.own_games.files import file_player, game_name, is_slot, read_game
from oddsdb.paytables.options import PlayedStakes, parse_options
from oddsdb.runtime.progress import note

_BUILD_IT = "list the file with its options under [own_games], and give the bet's id"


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
    return Offer(bet, file_player(path, bet))
