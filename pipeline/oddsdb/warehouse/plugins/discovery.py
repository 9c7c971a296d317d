"""Finds the games: ours in `oddsdb.games`, a user's in their folders, and those of installed packages."""

import os
import pkgutil
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module, invalidate_caches
from importlib.metadata import EntryPoints, entry_points
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Literal

from oddsdb import games, risk
from oddsdb.core.charts import Chart, Widget
from oddsdb.core.errors import OddsError, first_line
from oddsdb.core.game import Game
from oddsdb.core.seeds import GameScheme
from oddsdb.core.stage import Stage, stage_of
from oddsdb.warehouse.fingerprints import files_digest
from oddsdb.warehouse.plugins.blame import BlamedError, in_python, shown_path
from oddsdb.warehouse.plugins.user_games import guarded
from oddsdb.warehouse.plugins.user_schemes import UserScheme
from oddsdb.warehouse.settings.file import PROJECT

ENTRY_POINT = "oddsdb.games"

# Each folder is imported as a package of this name and a number, so a file `random.py` hides nothing.
_PACKAGE = "oddsdb_project_"
# No game's bets depend on these: its SQL, and what Python and a build write.
_NO_INPUTS = ("*.sql", "*.md", "*.pyc", "*.html", "*.duckdb*", "models/*.yml", "models/*.yaml")

# What the last import added to `sys.path`, so that a game can `import` a module beside it.
_on_path: list[str] = []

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
            home = _import_afresh(name) if self.is_users else import_module(name)
        return tuple(getattr(home, "CHARTS", ()))


def our_games() -> list[Found]:
    """A module without `GAME` is code that games share."""
    modules = (
        import_module(f"{games.__name__}.{found.name}") for found in pkgutil.iter_modules(games.__path__)
    )
    return [Found(module.GAME, module) for module in modules if hasattr(module, "GAME")]


def _modules_in(folder: Path) -> dict[str, Path]:
    """Each file or folder of Python, by its name."""
    return {
        path.stem: path
        for path in sorted(folder.iterdir())
        if not path.name.startswith((".", "__")) and "." not in path.stem
        if (path.suffix == ".py" and path.is_file()) or (path.is_dir() and any(path.glob("*.py")))
    }


def _is_beside_a_game(name: str, module: object) -> bool:
    top = name.partition(".")[0]
    file = vars(module).get("__file__") if isinstance(module, ModuleType) else None
    homes = tuple(f"{folder}{os.sep}{top}{end}" for folder in _on_path for end in (os.sep, ".py"))
    return isinstance(file, str) and file.startswith(homes)


def _forget() -> None:
    """Undoes the last import of a user's folders, if there was one."""
    if f"{_PACKAGE}0" not in sys.modules:
        return
    for name, module in list(sys.modules.items()):
        if name.startswith(_PACKAGE) or _is_beside_a_game(name, module):
            del sys.modules[name]
    sys.path[:] = [entry for entry in sys.path if entry not in _on_path]
    _on_path.clear()


def _import_afresh(name: str) -> ModuleType:
    """Python would reuse cached bytecode after an edit in the same second that keeps the size, so none is written."""
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        return import_module(name)
    finally:
        sys.dont_write_bytecode = before


def _modules_of(folders: Sequence[Path]) -> Iterator[tuple[ModuleType, Path]]:
    """Each module with its file or folder. A folder without `__init__.py` gives each of its files."""
    _forget()
    folders = [folder.resolve() for folder in folders]
    _on_path.extend(entry for entry in map(str, folders) if entry not in sys.path)
    sys.path.extend(_on_path)
    for number, folder in enumerate(folders):
        package = ModuleType(f"{_PACKAGE}{number}")
        package.__path__ = [str(folder)]
        sys.modules[package.__name__] = package
        invalidate_caches()
        for name, path in _modules_in(folder).items():
            if name.startswith("_"):
                continue
            is_loose = path.is_dir() and not (path / "__init__.py").exists()
            for inner in [f"{name}.{stem}" for stem in _modules_in(path)] if is_loose else [name]:
                with in_python(path, folder):
                    module = _import_afresh(f"{package.__name__}.{inner}")
                yield module, path


def _inputs_in(path: Path) -> list[Path]:
    files = path.rglob("*") if path.is_dir() else [path]
    return [
        file
        for file in files
        if file.is_file() and not any(map(file.match, _NO_INPUTS))
        if not any(part.startswith(".") for part in file.relative_to(path.parent).parts)
    ]


def _imported_by(path: Path, modules: Mapping[str, Path]) -> set[Path]:
    """The modules whose name stands on one of its lines that say `import`."""
    code = "\n".join(file.read_text("utf-8", "replace") for file in _inputs_in(path) if file.suffix == ".py")
    # A statement in brackets may go on over several lines.
    statements = re.findall(r"^.*import[^(\n]*(?:\([^)]*\))?", code, re.MULTILINE)
    return {modules[word] for word in re.findall(r"\w+", " ".join(statements)) if word in modules}


def _digest_with_neighbours(path: Path) -> str:
    """Of a game's own files, the modules beside it that it imports, and every data file beside it."""
    modules = _modules_in(path.parent)
    reached, waiting = {path}, [path]
    while waiting:
        imported = _imported_by(waiting.pop(), modules)
        waiting += imported - reached
        reached |= imported
    data = set(path.parent.iterdir()) - set(modules.values())
    return files_digest(file for each in reached | data for file in _inputs_in(each))


def _of_user(game: object, module: ModuleType, origin: Origin, path: Path, root: Path, digest: str) -> Found:
    """`root` holds all the code that counts as this user's."""
    file = Path(module.__file__ or path)
    if not isinstance(game, Game):
        gist = "GAME is no Game. Write GAME = Game(name=, summary=, bets=)."
        raise BlamedError(shown_path(file), None, gist)
    if game.name in (PROJECT, "oddsdb", *(stage.name for stage in risk.STAGES)):
        raise BlamedError(shown_path(file), None, f"No game can be named {game.name!r}. Choose another name.")
    return Found(guarded(game, file, root), module, origin, path, digest)


@lru_cache(maxsize=1)
def _entry_points(*_places: tuple[Path, int]) -> EntryPoints:
    """Listing them reads a file of every installed package, so it is done again only if these places change."""
    return entry_points(group=ENTRY_POINT)


def _installed() -> Iterator[Found]:
    """An entry point names a module with `GAME`, or the game itself."""
    # Installing or removing a package changes the time of its folder.
    places = ((place, place.stat().st_mtime_ns) for place in map(Path, sys.path) if os.access(place, os.R_OK))
    for point in _entry_points(*places):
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
        yield _of_user(game, module, "package", path, root, files_digest(_inputs_in(root)))


def _in_folders(modules: Sequence[tuple[ModuleType, Path]]) -> Iterator[Found]:
    seen: set[tuple[str, Path]] = set()
    unclaimed: dict[Path, tuple[str, Game]] = {}
    for module, path in modules:
        if hasattr(module, "GAME"):
            found = _of_user(module.GAME, module, "folder", path, path.parent, _digest_with_neighbours(path))
            # One file of a folder may import the game from another.
            if (found.game.name, path) not in seen:
                seen.add((found.game.name, path))
                yield found
        elif misnamed := [name for name, value in vars(module).items() if isinstance(value, Game)]:
            unclaimed[shown_path(Path(module.__file__ or path))] = misnamed[0], getattr(module, misnamed[0])
    for file, (name, game) in unclaimed.items():
        if all(game.name != found for found, _ in seen):
            raise BlamedError(file, None, f"Write GAME = in place of {name} =, or the game is not found.")


def _schemes_in(module: ModuleType, path: Path) -> list[UserScheme]:
    """A game's file may use the name `SCHEMES` for something else."""
    listed, file = getattr(module, "SCHEMES", ()), Path(module.__file__ or path)
    items = listed if isinstance(listed, list | tuple) else [listed]
    return [UserScheme(item, file, path.parent) for item in items if isinstance(item, GameScheme)]


def their_code(folders: Sequence[Path]) -> tuple[list[Found], list[UserScheme]]:
    """The only place where a user's Python is started. A game in a folder wins over an installed one."""
    listed: dict[str, Found] = {}
    try:
        modules = list(_modules_of(folders))
        for found in _in_folders(modules):
            if (first := listed.setdefault(found.game.name, found)) is not found:
                files = " and ".join(str(shown_path(each.path)) for each in (first, found) if each.path)
                raise OddsError(f"{files} are both the game {found.game.name!r}. Rename one.")
        schemes = [scheme for module, path in modules for scheme in _schemes_in(module, path)]
        return list(({found.game.name: found for found in _installed()} | listed).values()), schemes
    except OSError as error:
        raise OddsError(f"Cannot read {error.filename}: {first_line(error)}.") from error
