"""Finds the games: ours in `oddsdb.games`, a user's in their folders, and those of installed packages."""

import pkgutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Literal

from oddsdb import games, risk
from oddsdb.core.charts import Chart, Widget
from oddsdb.core.errors import OddsError, first_line
from oddsdb.core.game import Game
from oddsdb.core.stage import Stage, stage_of
from oddsdb.warehouse.plugins.blame import BlamedError, in_python, shown_path
from oddsdb.warehouse.plugins.user_games import guarded
from oddsdb.warehouse.plugins.user_modules import (
    digest_with_neighbours,
    import_afresh,
    modules_of,
    package_digest,
)
from oddsdb.warehouse.settings.file import PROJECT

ENTRY_POINT = "oddsdb.games"

Origin = Literal["oddsdb", "folder", "package"]


@dataclass(frozen=True)
class Found:
    game: Game
    module: ModuleType
    origin: Origin = "oddsdb"
    # A user's game has its file or folder, and a digest of the code and data there.
    path: Path | None = None
    digest: str = ""

    @property
    def is_users(self) -> bool:
        return self.origin != "oddsdb"

    @property
    def stages(self) -> list[Stage]:
        return [stage_of(self.game), *(() if self.is_users else getattr(self.module, "STAGES", ()))]

    def charts(self) -> Sequence[Chart | Widget]:
        """`CHARTS` of its module, or of the module `charts` in its folder."""
        home = self.module
        name = f"{home.__package__}.charts"
        is_folder = self.path.is_dir() if self.path else hasattr(home, "__path__")
        if not hasattr(home, "CHARTS") and is_folder and find_spec(name):
            home = import_afresh(name) if self.is_users else import_module(name)
        return tuple(getattr(home, "CHARTS", ()))


def our_games() -> list[Found]:
    """A module without `GAME` is code that games share."""
    modules = (
        import_module(f"{games.__name__}.{found.name}") for found in pkgutil.iter_modules(games.__path__)
    )
    return [Found(module.GAME, module) for module in modules if hasattr(module, "GAME")]


def _of_user(game: object, module: ModuleType, origin: Origin, path: Path, root: Path, digest: str) -> Found:
    """`root` holds all the code that counts as this user's."""
    file = Path(module.__file__ or path)
    if not isinstance(game, Game):
        raise BlamedError(
            shown_path(file), None, "GAME is no Game. Write GAME = Game(name=, summary=, bets=)."
        )
    if game.name in (PROJECT, "oddsdb", *(stage.name for stage in risk.STAGES)):
        raise BlamedError(shown_path(file), None, f"No game can be named {game.name!r}. Choose another name.")
    return Found(guarded(game, file, root), module, origin, path, digest)


def _installed() -> Iterator[Found]:
    """An entry point names a module with `GAME`, or the game itself."""
    for point in entry_points(group=ENTRY_POINT):
        package = point.module.partition(".")[0]
        if not (spec := find_spec(package)):
            raise OddsError(
                f"The installed game {point.name} has no module {package}. Reinstall or remove it."
            )
        root = Path(next(iter(spec.submodule_search_locations or ()), spec.origin or ""))
        with in_python(root, root):
            module = import_module(point.module)
            game = point.load() if point.attr else getattr(module, "GAME", None)
        file = Path(module.__file__ or root)
        path = file.parent if hasattr(module, "__path__") else file
        yield _of_user(game, module, "package", path, root, package_digest(root))


def _in_folders(folders: Sequence[Path]) -> Iterator[Found]:
    seen: set[tuple[str, Path]] = set()
    unclaimed: dict[Path, tuple[str, Game]] = {}
    for module, path in modules_of(folders):
        if hasattr(module, "GAME"):
            found = _of_user(module.GAME, module, "folder", path, path.parent, digest_with_neighbours(path))
            # One file of a folder may import the game from another.
            if (found.game.name, path) not in seen:
                seen.add((found.game.name, path))
                yield found
        elif misnamed := [name for name, value in vars(module).items() if isinstance(value, Game)]:
            unclaimed[shown_path(Path(module.__file__ or path))] = misnamed[0], getattr(module, misnamed[0])
    for file, (name, game) in unclaimed.items():
        if all(game.name != found for found, _ in seen):
            raise BlamedError(file, None, f"Write GAME = in place of {name} =, or the game is not found.")


def their_games(folders: Sequence[Path]) -> list[Found]:
    """The only place where a user's Python is started. A game in a folder wins over an installed one."""
    listed: dict[str, Found] = {}
    try:
        for found in _in_folders(folders):
            if (first := listed.setdefault(found.game.name, found)) is not found:
                files = " and ".join(str(shown_path(each.path)) for each in (first, found) if each.path)
                raise OddsError(f"{files} are both the game {found.game.name!r}. Rename one.")
        return list(({found.game.name: found for found in _installed()} | listed).values())
    except OSError as error:
        raise OddsError(f"Cannot read {error.filename}: {first_line(error)}.") from error
