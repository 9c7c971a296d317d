"""Reads a user's file, of whichever kind, as a game."""

from dataclasses import replace
from pathlib import Path

from oddsdb.core.errors import OddsError
from oddsdb.equipment.own_game import OwnGame, id_part
from oddsdb.games.own_games.paytables.options import Options
from oddsdb.games.own_games.returns import IN_A_LOOKUP_TABLE, IN_A_SLOT, odd_return_notes, return_of
from oddsdb.intake.layout import Source, name_of

# A file with one of these names gets `own_` in front, and stored ids depend on that. The list never grows: any other
# name is the user's to keep, even once oddsdb has a game of that name.
RESERVED = frozenset(
    "baccarat bingo blackjack coin craps decisions dice flops hilo keno limbo lotto matchups own_games poker "  # noqa: SIM905
    "push_fold risk roulette scenarios sic_bo".split()
)


def is_slot(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def game_name(path: Source, options: Options) -> str:
    """The first part of its bets' ids."""
    name = id_part(options.game or name_of(path))
    if name in RESERVED and options.game:
        raise OddsError(f"The game name {options.game!r} is one of oddsdb's own. Choose another.")
    return f"own_{name}" if name in RESERVED else name


def read_game(path: Source, game: str, options: Options) -> OwnGame:
    read = _of_its_kind(path, game, options)
    if isinstance(path, Path) and is_slot(path):
        causes: str | None = IN_A_SLOT
    else:
        causes = IN_A_LOOKUP_TABLE if options.lookup_table else None
    warnings = odd_return_notes({bet.bet_id: return_of(bet) for bet in read.bets}, causes)
    return replace(read, notes=(*read.notes, *warnings))


def _of_its_kind(path: Source, game: str, options: Options) -> OwnGame:
    if isinstance(path, Path) and is_slot(path):
        from oddsdb.games.own_games.slots import slot_game
        from oddsdb.games.own_games.slots.slot_file import read_slot

        if replace(options, game=None) != Options():
            raise OddsError(
                f"{path} is a slot, and options for a paytable's columns do not apply. Leave them out."
            )
        return slot_game(read_slot(path), game)

    if options.video_poker:
        from oddsdb.games.own_games.paytables.video_poker import video_poker_game

        return video_poker_game(path, options.game or name_of(path), game, options)

    if options.lookup_table:
        from oddsdb.games.own_games.lookup_table import read_lookup_table

        return read_lookup_table(path, game, options).as_game()

    from oddsdb.games.own_games.paytables.bets import paytable_game

    try:
        return paytable_game(path, options.game or name_of(path), game, options)
    except OddsError as error:
        from oddsdb.games.own_games.slots.strip_files import starter_for
        from oddsdb.intake.lookalikes import REEL_STRIPS

        if isinstance(path, Path) and REEL_STRIPS in str(error):
            raise OddsError(starter_for(path)) from error
        raise
