"""Digests that tell a build what has changed since the last one."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from oddsdb import games
from oddsdb.runtime.paths import ASSETS, PACKAGE

# The packages above this one. No stage can import them, so no raw table depends on their code.
AFTER_THE_BUILD = ("cli", "mixes", "analysis", "auditing", "delivery", "pricing")


def fingerprint_of(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def files_digest(paths: Iterable[Path]) -> str:
    digests = []
    for path in sorted(paths):
        with path.open("rb") as file:
            digests.append((path.name, hashlib.file_digest(file, "sha256").hexdigest()))
    return fingerprint_of(digests)


@cache
def _digest_of_code_in(*folders: Path) -> str:
    """Taken once, since a process goes on running the code that it has imported."""
    code = {file for folder in folders for file in folder.rglob("*.py")}
    return files_digest(code.difference(*((PACKAGE / name).rglob("*.py") for name in AFTER_THE_BUILD)))


def code_digest() -> str:
    """Changes whenever our code or packaged data behind any raw table may have."""
    data = (path for path in (ASSETS / "data").glob("*/*.toml") if path.parent.name != "examples")
    return fingerprint_of(_digest_of_code_in(PACKAGE, *map(Path, games.__path__)), files_digest(data))
