"""Replaces the database file in one step, or not at all.

A build works on a copy in a folder beside the file, and renames it over the old one when all is well.
The copy carries everything that a user added. Meanwhile the old file is attached read-only, which lets
readers in and keeps writers out, so nobody's work can fall between the copy and the rename.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import duckdb
import filelock

from oddsdb.core.errors import OddsError, first_line
from oddsdb.core.sqltext import identifier, literal
from oddsdb.runtime.interrupts import CONNECTIONS
from oddsdb.runtime.paths import copy_owner, copy_permissions, real_path
from oddsdb.runtime.progress import Progress
from oddsdb.warehouse.reading.connections import NO_DOWNLOADS, attach, in_memory, refusal_to_open

# The oldest storage format, which every client from DuckDB 1.1 on reads.
STORAGE_VERSION = "v1.0.0"
# DuckDB spills to disk beyond this, which bounds a build's memory whatever the settings.
MEMORY_LIMIT = "1400MB"


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def _sync(path: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


class Replacement:
    """One attempt to replace `path`. `old` reads the present file, if there is one."""

    def __init__(self, path: Path, resources: ExitStack, progress: Progress) -> None:
        self._path, self._resources, self._progress = path, resources, progress
        self._log = _beside(path, ".wal")
        self._folder = _beside(path, ".building")
        self._staged = self._folder / path.name
        self.old: duckdb.DuckDBPyConnection | None = None

        shutil.rmtree(self._folder, ignore_errors=True)
        resources.callback(shutil.rmtree, self._folder, ignore_errors=True)
        self._settle_log()
        # Closing any handle of a file drops the process's lock on it, so this one stays open to the end.
        self._source = resources.enter_context(ExitStack())
        if path.exists():
            self.old = resources.enter_context(attach(path))
            self._identity = path.stat()

    def _settle_log(self) -> None:
        """A log left beside the file would be replayed into the new one, and may hold a user's work."""
        if not self._log.exists():
            return
        if not self._path.exists():
            numbered = (_beside(self._log, f".orphan{n or ''}") for n in range(10_000))
            aside = self._log.rename(next(name for name in numbered if not name.exists()))
            self._progress.note(f"Moved the log of a deleted database to {aside}.")
            return
        attach(self._path).close()
        try:
            with in_memory() as connection:
                connection.execute(f"attach {literal(self._path)} as logged (type duckdb); checkpoint logged")
        except duckdb.Error as error:
            if "lock" not in str(error) and "conflict" not in str(error):
                raise refusal_to_open(self._path, error) from error
            raise OddsError(
                f"{self._log} holds changes of a writer that did not finish, and they cannot be saved while "
                "the database is open elsewhere. Close the programs that read it, and build again."
            ) from error

    def stage(self) -> duckdb.DuckDBPyConnection:
        """Opens the working copy."""
        self._folder.mkdir()
        if self.old and not self._convert(self.old):
            with self._staged.open("wb") as target:
                shutil.copyfileobj(self._source.enter_context(self._path.open("rb")), target, 2**22)
        settings = {
            "storage_compatibility_version": STORAGE_VERSION,
            "memory_limit": MEMORY_LIMIT,
            "checkpoint_threshold": "1GB",
        }
        self._new = self._resources.enter_context(
            duckdb.connect(self._staged, config=NO_DOWNLOADS | settings)
        )
        CONNECTIONS.add(self._new)
        self._new.execute("set enable_progress_bar = false")
        return self._new

    def _convert(self, old: duckdb.DuckDBPyConnection) -> bool:
        """Rewrites a user's own database in the old storage format, if it has a newer one and can be."""
        about = "select database_name, tags['storage_version'] from duckdb_databases() where path is not null"
        name, version = old.sql(about).fetchall()[0]
        if version.startswith(STORAGE_VERSION):
            return False
        kept = f"{self._path} keeps its storage format {version}, which older clients cannot read, since"
        # The old format would drop the types of their parameters, and say nothing.
        typed = "from duckdb_functions() where not internal and list_count(parameter_types) > 0"
        if macros := old.sql(f"select function_name {typed}").fetchall():
            self._progress.note(f"{kept} your macro {macros[0][0]} has typed parameters.")
            return False
        old.execute(f"attach {literal(self._staged)} as oddsdb_copy (storage_version '{STORAGE_VERSION}')")
        try:
            old.execute(f"copy from database {identifier(name)} to oddsdb_copy")
            old.execute("checkpoint oddsdb_copy")
        except duckdb.Error as error:
            self._progress.note(f"{kept} one of your objects needs it: {first_line(error)}")
            return False
        finally:
            old.execute("detach oddsdb_copy")
            _beside(self._staged, ".wal").unlink(missing_ok=True)
        return True

    def commit(self) -> None:
        self._new.execute("checkpoint")
        self._new.close()
        if self.old:
            copy_permissions(self._path, self._staged)
        _sync(self._staged)
        if self._log.exists() or self._changed_meanwhile():
            raise OddsError(f"{self._path} was changed during the build, and is left as it is. Build again.")
        if self.old and os.name == "nt":
            # Windows replaces no open file, ours included.
            self.old.close()
            self._source.close()
        self._staged.replace(self._path)
        _sync(self._path.parent)

    def _changed_meanwhile(self) -> bool:
        if not self.old:
            return self._path.exists()
        now, then = self._path.stat(), self._identity
        return (now.st_ino, now.st_size, now.st_mtime_ns) != (then.st_ino, then.st_size, then.st_mtime_ns)


@contextmanager
def replacing(path: Path, progress: Progress) -> Iterator[Replacement]:
    """Takes the build lock, which the system releases however the process ends."""
    path = real_path(path)
    if path.name.lower().split(".")[0] == "raw":
        raise OddsError(
            f"DuckDB would confuse a file named {path.name} with its schema `raw`. Choose another name."
        )
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = _beside(path, ".lock")
        is_new_lock = not lock.exists()
        with filelock.FileLock(lock, timeout=0), ExitStack() as resources:
            if is_new_lock and path.exists():
                # A lock that root left behind would shut out the database's owner.
                copy_owner(path, lock)
            yield Replacement(path, resources, progress)
    except filelock.Timeout as error:
        raise OddsError(f"Another build of {path} is running. Wait for it to finish.") from error
    except (OSError, duckdb.OperationalError, duckdb.FatalException) as error:
        raise OddsError(
            f"Cannot write {path}: {first_line(error)}. Check free space and permissions. Nothing was changed."
        ) from error
