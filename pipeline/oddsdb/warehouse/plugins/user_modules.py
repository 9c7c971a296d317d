"""Imports a user's modules from the folders that the settings list, afresh each time."""

import importlib
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from types import ModuleType

from oddsdb.warehouse.build.fingerprints import files_digest
from oddsdb.warehouse.plugins.blame import in_python

# Each folder is imported as a package of this name and a number, so a file `random.py` hides nothing.
_PACKAGE = "oddsdb_project_"
# No game's bets depend on these: its SQL, and what Python and a build write.
_NO_INPUTS = ("*.sql", "*.md", "*.pyc", "*.html", "*.duckdb*", "models/*.yml", "models/*.yaml")

# What the last import added to `sys.path`, so that a game can `import` a module beside it.
_on_path: list[Path] = []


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
    homes = [home for folder in _on_path for home in (folder / top, folder / f"{top}.py")]
    return bool(file and any(map(Path(file).is_relative_to, homes)))


def _forget() -> None:
    for name, module in list(sys.modules.items()):
        if name.startswith(_PACKAGE) or (_on_path and _is_beside_a_game(name, module)):
            del sys.modules[name]
    for folder in _on_path:
        if str(folder) in sys.path:
            sys.path.remove(str(folder))
    _on_path.clear()
    importlib.invalidate_caches()


def import_afresh(name: str) -> ModuleType:
    """Python would reuse cached bytecode after an edit in the same second that keeps the size, so none is written."""
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        return importlib.import_module(name)
    finally:
        sys.dont_write_bytecode = before


def modules_of(folders: Sequence[Path]) -> Iterator[tuple[ModuleType, Path]]:
    """Each module with its file or folder. A folder without `__init__.py` gives each of its files."""
    _forget()
    for folder in map(Path.resolve, folders):
        if str(folder) not in sys.path:
            sys.path.append(str(folder))
            _on_path.append(folder)
    for number, folder in enumerate(map(Path.resolve, folders)):
        package = ModuleType(f"{_PACKAGE}{number}")
        package.__path__ = [str(folder)]
        sys.modules[package.__name__] = package
        for name, path in _modules_in(folder).items():
            if name.startswith("_"):
                continue
            is_loose = path.is_dir() and not (path / "__init__.py").exists()
            for inner in [f"{name}.{stem}" for stem in _modules_in(path)] if is_loose else [name]:
                with in_python(path, folder):
                    module = import_afresh(f"{package.__name__}.{inner}")
                yield module, path


def _inputs_in(path: Path) -> list[Path]:
    files = path.rglob("*") if path.is_dir() else [path]
    return [
        file
        for file in files
        if file.is_file() and not any(map(file.match, _NO_INPUTS))
        if not any(part.startswith(".") for part in file.relative_to(path.parent).parts)
    ]


def package_digest(path: Path) -> str:
    return files_digest(_inputs_in(path))


def _imported_by(path: Path, modules: Mapping[str, Path]) -> set[Path]:
    """The modules whose name stands on one of its lines that say `import`."""
    code = "\n".join(file.read_text("utf-8", "replace") for file in _inputs_in(path) if file.suffix == ".py")
    # A statement in brackets may go on over several lines.
    statements = re.findall(r"^.*import[^(\n]*(?:\([^)]*\))?", code, re.MULTILINE)
    return {modules[word] for word in re.findall(r"\w+", " ".join(statements)) if word in modules}


def digest_with_neighbours(path: Path) -> str:
    """Of a game's own files, the modules beside it that it imports, and every data file beside it."""
    modules = _modules_in(path.parent)
    reached, waiting = {path}, [path]
    while waiting:
        imported = _imported_by(waiting.pop(), modules)
        waiting += imported - reached
        reached |= imported
    data = set(path.parent.iterdir()) - set(modules.values())
    return files_digest(file for each in reached | data for file in _inputs_in(each))
