"""The files that the running command reads, so that it writes over none of them.

Readers record their files and the writer reserves its own. Whichever comes second is refused, so a command that
reserves its output first stops as soon as it opens the file.
"""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from oddsdb.core.errors import OddsError


@dataclass
class _Files:
    """Each by its `identity`."""

    inputs: dict[Hashable, Path] = field(default_factory=dict)
    outputs: dict[Hashable, Path] = field(default_factory=dict)


_FILES: ContextVar[_Files | None] = ContextVar("files", default=None)


@contextmanager
def tracking_files() -> Iterator[None]:
    """Wraps one command. One that runs inside another shares its files."""
    token = _FILES.set(_FILES.get() or _Files())
    try:
        yield
    finally:
        _FILES.reset(token)


def identity(path: Path) -> Hashable | None:
    """The same for every name of a file, links included. None if there is no such file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    # Some network drives number no files.
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()


def overwrite_refusal(output: Path, source: Path) -> OddsError:
    named = str(output) if output == source else f"{output}, which is {source}"
    return OddsError(
        f"Will not overwrite {named}: a file that the command or the settings read is never changed. "
        "Give the output another name or folder."
    )


def record_input(path: Path) -> bool:
    """Returns whether the file exists and is new to the running command."""
    if not (files := _FILES.get()) or not (key := identity(path)):
        return False
    is_new = key not in files.inputs
    files.inputs.setdefault(key, path)
    if key in files.outputs:
        raise overwrite_refusal(files.outputs[key], path)
    return is_new


def inputs_so_far() -> list[Path]:
    return list((_FILES.get() or _Files()).inputs.values())


def is_input(path: Path) -> bool:
    return identity(path) in (_FILES.get() or _Files()).inputs


def reserve_output(path: Path) -> None:
    if (files := _FILES.get()) and (key := identity(path)):
        files.outputs[key] = path
        if key in files.inputs:
            raise overwrite_refusal(path, files.inputs[key])
