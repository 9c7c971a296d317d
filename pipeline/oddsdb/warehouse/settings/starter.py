"""Starts a project: a settings file, and one example each of a game, a model and a sheet."""

from pathlib import Path

from oddsdb.core.errors import OddsError, first_line
from oddsdb.runtime.paths import ASSETS, StrPath, user_path
from oddsdb.runtime.progress import SILENT, Progress
from oddsdb.warehouse.settings.file import FOLDER_KINDS, LOCAL_FILE, PROJECT, read_settings

STARTER = ASSETS / "data" / "examples" / "project"


def _copy_if_new(source: Path, target: Path) -> bool:
    """An empty file holds nothing of the user's, and is what a run leaves that is killed as it writes."""
    if target.is_symlink() or target.is_dir() or (target.exists() and target.stat().st_size):
        return False
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("wb") as file:
        try:
            file.write(source.read_bytes())
            file.close()
        except OSError:
            # The next run would take half a file for the user's.
            target.unlink()
            raise
    return True


def init(folder: StrPath = ".", *, progress: Progress = SILENT) -> list[Path]:
    """Writes the starter files into `folder`, and returns those that it wrote. It overwrites nothing."""
    home, written = user_path(folder), []
    for source in sorted(file for file in STARTER.rglob("*.*") if "__pycache__" not in file.parts):
        target = home / source.relative_to(STARTER)
        try:
            is_written = _copy_if_new(source, target)
        except OSError as error:
            raise OddsError(
                f"Cannot write {target}: {first_line(error)}. Check free space and permissions, and run this again."
            ) from error
        if is_written:
            written.append(target)
        else:
            progress.note(f"{target} exists, and is left as it is.")
    settings = read_settings(home / LOCAL_FILE)
    if unlisted := [kind for kind in FOLDER_KINDS if home / kind not in settings.folders.get(kind, ())]:
        lines = ", ".join(f'{kind} = ["{kind}"]' for kind in unlisted)
        progress.note(
            f"To build the examples, list their folders under [{PROJECT}] in {settings.path}: {lines}."
        )
    return written
