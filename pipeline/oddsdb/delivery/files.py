"""Writes output files so that a failure leaves the earlier ones whole.

A new file takes the permissions of the one that it replaces, and goes where a symlink of its name points.
"""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import duckdb
import filelock

from oddsdb.core.errors import OddsError, first_line
from oddsdb.delivery.file_names import free_name
from oddsdb.runtime.paths import real_path
from oddsdb.runtime.permissions import copy_permissions
from oddsdb.runtime.progress import SILENT, Progress
from oddsdb.runtime.threads import in_parallel

_PREFIX = ".oddsdb-writing-"
_BLOCK = 2**17


def _remove_abandoned(folder: Path) -> None:
    """A scratch folder whose lock is free belongs to a process that was killed."""
    for lock in folder.glob(f"{_PREFIX}*/.lock"):
        try:
            filelock.FileLock(lock, timeout=0).acquire().lock.release()
        except OSError:
            continue
        shutil.rmtree(lock.parent, ignore_errors=True)


@contextmanager
def _scratch_in(folder: Path) -> Iterator[Path]:
    """Holds `new` for the files to come, and `earlier` for those that they replace."""
    folder.mkdir(parents=True, exist_ok=True)
    _remove_abandoned(folder)
    with tempfile.TemporaryDirectory(prefix=_PREFIX, dir=folder) as name, filelock.FileLock(f"{name}/.lock"):
        for part in ("new", "earlier"):
            Path(name, part).mkdir()
        yield Path(name)


def _duplicate(file: Path, copy: Path) -> None:
    try:
        copy.hardlink_to(file)
    except FileExistsError:
        raise
    except OSError:
        shutil.copy2(file, copy)
        copy_permissions(file, copy)


@dataclass(frozen=True)
class _Move:
    """All three are on one file system, so that doing and undoing are each one rename."""

    new: Path
    target: Path
    earlier: Path

    def prepare(self) -> None:
        if self.target.exists():
            _duplicate(self.target, self.earlier)
            copy_permissions(self.target, self.new)

    def undo(self) -> None:
        if self.new.exists():
            return
        if self.earlier.exists():
            self.earlier.replace(self.target)
        else:
            self.target.unlink()


def _targets(names: list[str], folder: Path) -> dict[str, Path]:
    """Where each name in the folder leads."""
    names_at: dict[Path, str] = {}
    for name in names:
        path, target = folder / name, real_path(folder / name)
        if target.exists() and not target.is_file():
            kind = "a folder" if target.is_dir() else "a pipe or a device"
            raise OddsError(f"{path} is {kind}. Move it away, or choose another --out.")
        if (other := names_at.setdefault(target, name)) != name:
            raise OddsError(f"{folder / other} and {path} lead to one file. Remove the link.")
    return {name: target for target, name in names_at.items()}


def _spare_name(path: Path, coming: list[Path]) -> Path:
    """`bets.yours.csv`, or else `bets.yours_2.csv` and so on."""
    taken = [file.stem for file in (*path.parent.iterdir(), *coming) if file.suffix.lower() == path.suffix]
    return path.with_stem(free_name(f"{path.stem}.yours", taken))


def _are_equal(old: Path, new: Path) -> bool:
    """Twice as quick as `filecmp`, whose blocks are small."""
    if not os.access(old, os.R_OK) or old.stat().st_size != new.stat().st_size:
        return False
    with old.open("rb") as first, new.open("rb") as second:
        while block := first.read(_BLOCK):
            if block != second.read(_BLOCK):
                return False
    return True


def _move_in(scratch: Path, folder: Path, may_replace: Callable[[Path], bool]) -> dict[Path, Path]:
    """Returns the files that were kept, with their new names.

    If one file cannot be replaced, as when Excel holds it open, the others are put back.
    """
    written = (path.relative_to(scratch / "new") for path in (scratch / "new").rglob("*") if path.is_file())
    targets = _targets(sorted(path.as_posix() for path in written), folder)

    def is_in_the_way(name: str) -> bool:
        target, new = targets[name], scratch / "new" / name
        # Comparing comes first, as `may_replace` may hash the file, which is slower.
        return target.exists() and not _are_equal(target, new) and not may_replace(folder / name)

    to_keep = [folder / name for name in compress(targets, in_parallel(is_in_the_way, targets))]
    with ExitStack() as scratches, ExitStack() as undoing:
        moves, kept, scratch_of = [], {}, {scratch.parent: scratch}
        for number, (name, target) in enumerate(targets.items()):
            if target.parent not in scratch_of:
                scratch_of[target.parent] = scratches.enter_context(_scratch_in(target.parent))
            near, new = scratch_of[target.parent], scratch / "new" / name
            if near != scratch:
                new = Path(shutil.move(new, near / "new" / str(number)))
            moves.append(_Move(new, target, near / "earlier" / str(number)))
            moves[-1].prepare()
        for path in to_keep:
            kept[path] = _spare_name(path, list(targets.values()))
            _duplicate(real_path(path), kept[path])
            undoing.callback(_drop_spare, kept[path], real_path(path))
        for move in moves:
            undoing.callback(move.undo)
            move.new.replace(move.target)
        undoing.pop_all()
    return kept


def _drop_spare(spare: Path, original: Path) -> None:
    """Only if the original is back in its place."""
    if _are_equal(spare, original):
        spare.unlink()


@contextmanager
def writing_into(
    folder: Path, may_replace: Callable[[Path], bool] = lambda _: True, progress: Progress = SILENT
) -> Iterator[Path]:
    """Yields a scratch folder, whose files are moved into `folder` once all are written.

    A file in the way that `may_replace` denies is kept under another name, unless it equals the new one.
    """
    try:
        if folder.exists() and not folder.is_dir():
            raise OddsError(f"{folder} is a file. Name a folder with --out.")
        with _scratch_in(real_path(folder)) as scratch:
            yield scratch / "new"
            kept = _move_in(scratch, folder, may_replace)
    except (OSError, duckdb.IOException) as error:
        raise OddsError(
            f"Cannot write to {folder}: {first_line(error)}. Check free space and permissions, "
            "and close the files in other programs."
        ) from error
    for path, spare in kept.items():
        progress.note(f"{path} was not as oddsdb wrote it, so it is kept as {spare}.")
