"""Reads a user's file, of whichever kind, as a game."""

from dataclasses import replace
from pathlib import Path
from typing import TypeGuard

from oddsdb.core.bets import Bet
from oddsdb.core.errors import OddsError
from oddsdb.core.game import Player, on_first_round
from oddsdb.equipment.own_game import OwnGame, id_part
from oddsdb.intake.tables.sources import Source, name_of
from oddsdb.paytables.options import NOT_PLAYED, Options
from oddsdb.paytables.returns import IN_A_LOOKUP_TABLE, IN_A_SLOT, odd_return_notes, return_to_check

# A file with one of these names gets `own_` in front, and stored ids depend on that. The list never grows: any other
# name is the user's to keep, even once oddsdb has a game of that name.
RESERVED = frozenset(
    "baccarat bingo blackjack coin craps decisions dice flops hilo keno limbo lotto matchups own_games poker "  # noqa: SIM905
    "push_fold risk roulette scenarios sic_bo".split()
)


def is_slot(source: Source) -> TypeGuard[Path]:
    return isinstance(source, Path) and source.suffix.lower() == ".toml"


def game_name(path: Source, options: Options) -> str:
    """The first part of its bets' ids."""
    name = id_part(options.game or name_of(path))
    if name in RESERVED and options.game:
        raise OddsError(f"The game name {options.game!r} is one of oddsdb's own. Choose another.")
    return f"own_{name}" if name in RESERVED else name


def _read_slot(path: Path, game: str, options: Options) -> OwnGame:
    from oddsdb.slots.bets import slot_game
    from oddsdb.slots.file.reader import read_slot

    if replace(options, game=None, played=NOT_PLAYED) != Options():
        raise OddsError(
            f"{path} is a slot, and options for a paytable's columns do not apply. Leave them out."
        )
    slot = read_slot(path)
    if options.game and slot.name == path.stem:
        slot = replace(slot, name=options.game)
    return slot_game(slot, game)


def _read_paytable(path: Source, game: str, options: Options) -> OwnGame:
    if options.video_poker:
        from oddsdb.paytables.video_poker import video_poker_game

        return video_poker_game(path, options.game or name_of(path), game, options)

    from oddsdb.intake.tables.lookalikes import ReelStripsError
    from oddsdb.paytables.bets import paytable_game

    try:
        return paytable_game(path, options.game or name_of(path), game, options)
    except ReelStripsError as error:
        from oddsdb.slots.file.strip_files import starter_for

        if isinstance(path, Path):
            raise OddsError(starter_for(path)) from error
        raise


def read_game(path: Source, game: str, options: Options) -> OwnGame:
    if is_slot(path):
        read, causes = _read_slot(path, game, options), IN_A_SLOT
    elif options.lookup_table:
        from oddsdb.paytables.lookup_table import read_lookup_table

        read, causes = read_lookup_table(path, game, options).as_game(), IN_A_LOOKUP_TABLE
    else:
        read, causes = _read_paytable(path, game, options), None
    warnings = odd_return_notes({bet.bet_id: return_to_check(bet) for bet in read.bets}, causes)
    return replace(read, notes=(*read.notes, *warnings))


def slot_file_player(path: Path, wager: str = "spin") -> Player:
    from oddsdb.slots.file.reader import read_slot
    from oddsdb.slots.simulator import slot_player

    return slot_player(read_slot(path), wager)


def _paytable_player(bet: Bet) -> Player:
    """A paytable has no rules but its chances, so rounds are drawn from those."""
    import numpy as np

    chances = np.array([float(outcome.probability) for outcome in bet.outcomes])
    nets = np.array([float(outcome.net_units) for outcome in bet.outcomes])
    return lambda random, rounds: random.choice(nets, size=rounds, p=chances / chances.sum())


def file_player(file: Source, bet: Bet) -> Player:
    return on_first_round(lambda: slot_file_player(file) if is_slot(file) else _paytable_player(bet))
