"""Tells ids, files and frames apart, and gives the files of one call ids that differ."""

import os
import re
from collections.abc import Collection, Iterable, Sequence
from itertools import count, islice
from pathlib import Path

from oddsdb.core.errors import OddsError
from oddsdb.equipment.own_game import id_part
from oddsdb.games.own_games.files import RESERVED, game_name
from oddsdb.intake.tables.frames import Frame, as_polars
from oddsdb.intake.tables.sources import Source, name_of
from oddsdb.intake.values.typed import several
from oddsdb.paytables.options import Options
from oddsdb.runtime.paths import StrPath, user_path

# As a caller gives them: ids, paths and frames, one or several.
Bets = StrPath | Frame | Iterable[StrPath | Frame]
# A text is an id.
BetSource = str | Source


def as_source(given: object, what: str) -> Source:
    """A path or a frame. `what` it should be starts the error, as in "A log"."""
    if isinstance(given, str | os.PathLike):
        return user_path(given)
    if (frame := as_polars(given)) is None:
        raise OddsError(
            f"{what} must be a path, or a Polars or pandas frame, and not {type(given).__name__}. "
            "Make a frame of rows with polars.DataFrame(rows)."
        )
    return frame


def _names_a_file(text: str) -> bool:
    """A file exists, or has an extension, or lies in a folder that exists. Even a bare word is otherwise an id.

    >>> [_names_a_file(text) for text in ("limbo/0.99/2.00", "/coin/fair", "wheel", "games/wheel.csv", "./wheel")]
    [False, False, False, True, True]
    """
    # Unlike Path's, these functions take a name that is too long for a file.
    path = user_path(text)
    if re.search(r"^[.~]|\.[A-Za-z]\w*$", text) or (path.is_absolute() and os.path.isdir(path.parent)):  # noqa: PTH112
        return True
    return os.path.exists(path) and not os.path.isdir(path)  # noqa: PTH110, PTH112


def bet_sources(bets: Bets | None) -> list[BetSource]:
    def source(given: object) -> BetSource:
        if isinstance(given, str | os.PathLike) and not _names_a_file(os.fspath(given).strip()):
            return given if isinstance(given, str) else Path(given).as_posix()
        return as_source(given, "A bet that is no id")

    return list(map(source, several(bets)))


def source_key(source: Source) -> object:
    return os.path.realpath(source) if isinstance(source, Path) else id(source)


def names_apart(
    sources: Sequence[Source], taken: Collection[str] = (), game: str | None = None
) -> dict[object, str]:
    """A name for each source that would share its game with another, or with a `taken` one. By `source_key`.

    Files of one name are told apart by their folders, their extensions or else a number.

    >>> list(names_apart([*map(Path, ["a/g.csv", "b/g.csv", "h.csv", "h.xlsx", "i.csv"])]).values())
    ['a/g', 'b/g', 'h.csv', 'h.xlsx']
    """
    rivals: dict[str, dict[object, Source]] = {}
    for source in sources:
        rivals.setdefault(game_name(source, Options(game=game)), {}).setdefault(source_key(source), source)
    names: dict[object, str] = {}
    used = {*taken, *rivals, *RESERVED}
    for shared, group in rivals.items():
        if len(group) > 1 or shared in taken:
            spellings = zip(*(_longer_names(source, game) for source in group.values()), strict=True)
            fitting = (each for each in spellings if len({*map(id_part, each)} - used) == len(group))
            numbered = (name for number in count(1) if id_part(name := f"{shared[:50]} {number}") not in used)
            chosen = next(fitting, None) or list(islice(numbered, len(group)))
            names.update(zip(group, chosen, strict=True))
            used.update(map(id_part, chosen))
    return names


def _longer_names(source: Source, game: str | None) -> list[str]:
    path = source.absolute() if isinstance(source, Path) else Path(name_of(source))
    names = [path.stem, f"{path.parent.name}/{path.stem}", path.name]
    return [f"{game} {name}" if game else name for name in names]
