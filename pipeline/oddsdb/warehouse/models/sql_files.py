"""Collects the SQL side of the product: ours by each game's name, and a user's from their folders or database."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from oddsdb.intake.text import read_text
from oddsdb.runtime.paths import ASSETS
from oddsdb.warehouse.catalog import SqlFile
from oddsdb.warehouse.plugins.blame import shown_path
from oddsdb.warehouse.settings.file import SettingsFile

KINDS = ("models", "macros", "checks", "sheets")
MAX_BYTES = 2**20


def _read(kind: str, folder: Path, home: str = "") -> Iterator[SqlFile]:
    """A user's files of one kind, in a folder and the folders inside it."""
    suffixes = (".sql", ".yml", ".yaml") if kind == "models" else (".sql",)
    for path in sorted(folder.rglob("*")):
        is_hidden = any(part.startswith((".", "~")) for part in path.relative_to(folder).parts)
        if path.suffix.lower() in suffixes and path.is_file() and not is_hidden:
            yield SqlFile(kind, shown_path(path).as_posix(), read_text(path, MAX_BYTES), home)


def our_files(home: str = "*") -> list[SqlFile]:
    """`dbt_like_models/models/<home>/` and `sql/<home>/<kind>/`. What all games share is in `sql/<kind>/`."""
    folders = [("models", folder, folder.name) for folder in ASSETS.glob(f"dbt_like_models/models/{home}")]
    for kind in KINDS:
        folders += [(kind, folder, "") for folder in ASSETS.glob(f"sql/{kind}")]
        folders += [(kind, folder, folder.parent.name) for folder in ASSETS.glob(f"sql/{home}/{kind}")]
    return [
        SqlFile(kind, f"{folder.name}/{path.name}", path.read_text("utf-8"), folders_home)
        for kind, folder, folders_home in sorted(folders, key=lambda each: (KINDS.index(each[0]), each[2]))
        for path in sorted(folder.glob("[!.~]*"))
        if path.suffix in (".sql", ".yml")
    ]


def listed_files(kind: str, settings: SettingsFile, stored: Sequence[SqlFile]) -> list[SqlFile]:
    """A user's models or sheets: those in the folders, and the stored ones that this project has not deleted."""
    found = {file.path: file for folder in settings.present(kind) for file in _read(kind, folder)}
    here = [replace(file, project_id=settings.project_id) for file in found.values()]
    names = {file.stem for file in here if file.is_sql}
    names |= {Path(file.path).name.lower() for file in here}
    return here + [
        file
        for file in stored
        if file.kind == kind and not file.home and not settings.has_deleted(kind, file.project_id)
        if names.isdisjoint([file.stem, Path(file.path).name.lower()])
    ]


def users_files(
    settings: SettingsFile,
    game_folders: Mapping[str, Path],
    absent: Collection[str],
    stored: Sequence[SqlFile],
) -> list[SqlFile]:
    """All of a user's SQL. That of an `absent` game comes from the database."""
    files = [file for file in stored if file.home in absent]
    for game, folder in game_folders.items():
        own = (file for kind in KINDS for file in _read(kind, folder / kind, game))
        files += (replace(file, project_id=settings.project_id) for file in own)
    # A game's folder may also lie in a folder of models.
    of_games = {file.path for file in files}
    listed = listed_files("models", settings, stored) + listed_files("sheets", settings, stored)
    return files + [file for file in listed if file.path not in of_games]
