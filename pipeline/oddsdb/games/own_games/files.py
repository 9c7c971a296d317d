"""Reads a user's file, of whichever kind, as a game."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

from oddsdb.core.errors import OddsError
from oddsdb.equipment.own_game import OwnGame, id_part
from oddsdb.intake.tables.layout import Source, name_of
from oddsdb.paytables.options import NOT_PLAYED, Options
from oddsdb.paytables.returns import IN_A_LOOKUP_TABLE, IN_A_SLOT, odd_return_notes, return_of
from oddsdb.runtime.paths import real_path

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


def names_apart(
    sources: Sequence[Source], taken: Collection[str] = (), game: str | None = None
) -> list[str | None]:
    """The `game` option for each source, so that no two different ones share an id, nor one with a `taken` game.

    Files of one name are told apart by their folders, their extensions or else a number.

    >>> names_apart([Path("a/g.csv"), Path("b/g.csv"), Path("h.csv"), Path("h.xlsx"), Path("i.csv")])
    ['a/g', 'b/g', 'h.csv', 'h.xlsx', None]
    """
    keys = [real_path(source) if isinstance(source, Path) else id(source) for source in sources]
    rivals: dict[str, dict[object, Source]] = {}
    for key, source in zip(keys, sources, strict=True):
        rivals.setdefault(game_name(source, Options(game=game)), {}).setdefault(key, source)
    names: dict[object, str | None] = dict.fromkeys(keys, game)
    used = {*taken, *rivals, *RESERVED}
    for shared, group in rivals.items():
        if len(group) > 1 or shared in taken:
            spellings = zip(*(_longer_names(source, game) for source in group.values()), strict=True)
            fitting = (each for each in spellings if len({*map(id_part, each)} - used) == len(group))
            numbered = (name for number in count(1) if id_part(name := f"{shared[:50]} {number}") not in used)
            chosen = next(fitting, None) or list(islice(numbered, len(group)))
            names.update(zip(group, chosen, strict=True))
            used.update(map(id_part, chosen))
    return [names[key] for key in keys]


def _longer_names(source: Source, game: str | None) -> list[str]:
    path = source.absolute() if isinstance(source, Path) else Path(name_of(source))
    names = [path.stem, f"{path.parent.name}/{path.stem}", path.name]
    return [f"{game} {name}" if game else name for name in names]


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
        from oddsdb.slots import slot_game
        from oddsdb.slots.file.reader import read_slot

        if replace(options, game=None, played=NOT_PLAYED) != Options():
            raise OddsError(
                f"{path} is a slot, and options for a paytable's columns do not apply. Leave them out."
            )
        slot = read_slot(path)
        return slot_game(
            replace(slot, name=options.game) if options.game and slot.name == path.stem else slot, game
        )

    if options.video_poker:
        from oddsdb.paytables.video_poker import video_poker_game

        return video_poker_game(path, options.game or name_of(path), game, options)

    if options.lookup_table:
        from oddsdb.paytables.lookup_table import read_lookup_table

        return read_lookup_table(path, game, options).as_game()

    from oddsdb.paytables.bets import paytable_game

    try:
        return paytable_game(path, options.game or name_of(path), game, options)
    except OddsError as error:
        from oddsdb.intake.tables.lookalikes import REEL_STRIPS
        from oddsdb.slots.file.strip_files import starter_for

        if isinstance(path, Path) and REEL_STRIPS in str(error):
            raise OddsError(starter_for(path)) from error
        raise
