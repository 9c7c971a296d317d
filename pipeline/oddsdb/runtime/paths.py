"""Where the package's SQL and data live, where outputs go by default, and who may read them."""

import errno
import os
import shutil
from contextlib import suppress
from pathlib import Path

StrPath = str | os.PathLike[str]

PACKAGE = Path(__file__).parents[1]
# A wheel carries sql/, dbt_like_models/ and data/ inside the package; a checkout has them at its root.
ASSETS = PACKAGE / "_assets" if (PACKAGE / "_assets").is_dir() else PACKAGE.parents[1]

DEFAULT_DATABASE = Path("data/odds.duckdb")
DEFAULT_BOOK = Path("data/odds-book.html")
DEFAULT_DASHBOARD = Path("data/odds-dashboard.zip")
DEFAULT_SHEETS = Path("data/sheets")


def user_path(path: StrPath) -> Path:
    """With `~` expanded. Unlike `Path.expanduser`, it leaves `~name` alone if there is no such user."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def written_path(text: str) -> Path:
    """A path in a settings file, which may have been written on Windows."""
    return user_path(text.strip().replace("\\", "/"))


def real_path(path: Path) -> Path:
    """Where the symlinks lead, whether or not a file is there yet. A loop is an OSError in every Python."""
    real = Path(os.path.realpath(path))
    if real.is_symlink():
        raise OSError(errno.ELOOP, os.strerror(errno.ELOOP), str(path))
    return real


def database_path(db: StrPath | None) -> Path:
    """The given path, else `ODDSDB_DB`, else the default."""
    return user_path(db or os.environ.get("ODDSDB_DB") or DEFAULT_DATABASE)


def copy_owner(old: Path, new: Path) -> None:
    status = old.stat()
    if hasattr(os, "chown"):
        # Apart, as a member of the group may set it, and only root the owner.
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):
                os.chown(new, owner, group)


def copy_permissions(old: Path, new: Path) -> None:
    """The owner, group and mode of the file that it replaces, as far as this user and the file system allow."""
    # First, as a change of owner clears some bits of the mode.
    copy_owner(old, new)
    with suppress(PermissionError):
        shutil.copymode(old, new)
