"""The one writer of output files. It loses nothing.

It refuses a file that the command reads, keeps any other that is not ours, and after a failure leaves the earlier
files whole. A new file takes the permissions of the one that it replaces, and goes where a symlink of its name points.
"""

import filecmp
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import duckdb
import filelock

from oddsdb.core.errors import OddsError, first_line
from oddsdb.delivery.file_names import free_name
from oddsdb.delivery.seals import is_sealed, seal
from oddsdb.runtime.inputs import identity, overwrite_refusal, record_input, reserve_output
from oddsdb.runtime.paths import copy_permissions, database_path, real_path
from oddsdb.runtime.progress import note
from oddsdb.runtime.threads import in_parallel
from oddsdb.warehouse.settings.file import read_settings

_PREFIX = ".oddsdb-writing-"


def reserve(paths: Iterable[Path]) -> None:
    """Refuses to write to a file that the command has read, or reads from here on.

    The writer does this itself. A command calls it first only to be refused before its long work.
    """
    if existing := list(filter(identity, paths)):
        # These are the project's inputs, even if this command has no need of them.
        record_input(database_path(None))
        with suppress(OddsError):
            read_settings()
        for path in existing:
            reserve_output(path)


def _refuse_project_files(paths: list[Path]) -> None:
    """To keep a user's model, or their game's data, under another name would still break their project."""
    try:
        files = {identity(file): file for file in read_settings().files()} if paths else {}
    except OddsError:
        return
    for path in paths:
        if file := files.get(identity(path)):
            raise overwrite_refusal(path, file)


def reserve_file(path: Path) -> None:
    """As `reserve`, for a file that the user named. It also refuses a name that can be no file."""
    try:
        if real_path(path).is_dir():
            raise OddsError(f"{path} is a folder. Name a file.")
        if blocking := next((parent for parent in path.parents if parent.is_file()), None):
            raise OddsError(f"{blocking} is a file, so it cannot hold {path.name}. Name another folder.")
        reserve([path])
        if path.is_file() and not is_sealed(path):
            _refuse_project_files([path])
    except OSError as error:
        raise OddsError(f"Cannot write to {path}: {error.strerror}. Choose another name.") from error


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
            raise OddsError(f"{path} is {kind}. Move it away, or choose another name.")
        if (other := names_at.setdefault(target, name)) != name:
            raise OddsError(f"{folder / other} and {path} lead to one file. Remove the link.")
    return {name: target for target, name in names_at.items()}


def _spare_name(path: Path, coming: list[Path]) -> Path:
    """`bets.yours.csv`, or else `bets.yours_2.csv` and so on."""
    suffix = path.suffix.lower()
    taken = [file.stem for file in (*path.parent.iterdir(), *coming) if file.suffix.lower() == suffix]
    return path.with_stem(free_name(f"{path.stem}.yours", taken))


def _are_equal(old: Path, new: Path) -> bool:
    return os.access(old, os.R_OK) and filecmp.cmp(old, new, shallow=False)


def _move_in(scratch: Path, folder: Path, is_ours: Callable[[Path], bool]) -> dict[Path, Path]:
    """Returns the files that were kept, with their new names.

    If one file cannot be replaced, as when Excel holds it open, the others are put back.
    """
    written = (path.relative_to(scratch / "new") for path in (scratch / "new").rglob("*") if path.is_file())
    targets = _targets(sorted(path.as_posix() for path in written), folder)
    reserve(folder / name for name in targets)

    def is_in_the_way(name: str) -> bool:
        target, new = targets[name], scratch / "new" / name
        # Comparing comes first, as `is_ours` may hash the file, which is slower.
        return target.exists() and not _are_equal(target, new) and not is_ours(folder / name)

    to_keep = [folder / name for name in compress(targets, in_parallel(is_in_the_way, targets))]
    _refuse_project_files(to_keep)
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
def writing_into(folder: Path, is_ours: Callable[[Path], bool] | None = None) -> Iterator[Path]:
    """Yields a scratch folder, whose files are moved into `folder` once all are written.

    A file in the way is kept under another name, unless it is ours or equals the new one. The writer knows ours by
    their seals. An export has its own record of its sheets, and gives `is_ours` instead.
    """
    try:
        if folder.exists() and not folder.is_dir():
            raise OddsError(f"{folder} is a file. Name a folder with --out.")
        with _scratch_in(real_path(folder)) as scratch:
            yield scratch / "new"
            for file in () if is_ours else list((scratch / "new").iterdir()):
                seal(file)
            kept = _move_in(scratch, folder, is_ours or is_sealed)
    except (OSError, duckdb.IOException) as error:
        raise OddsError(
            f"Cannot write to {folder}: {first_line(error)}. Check free space and permissions, "
            "and close the files in other programs."
        ) from error
    for path, spare in kept.items():
        note(f"{path} was not as oddsdb wrote it, so it is kept as {spare}.")


@contextmanager
def writing_file(path: Path) -> Iterator[Path]:
    """Yields the scratch file that is to become `path`."""
    reserve_file(path)
    with writing_into(path.parent) as scratch:
        yield scratch / path.name
