"""Digests that tell a build what has changed since the last one."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from oddsdb import games
from oddsdb.runtime.paths import ASSETS, PACKAGE

# No raw table depends on the code in these.
_AFTER_THE_BUILD = ("analysis", "auditing", "cli", "delivery")


def fingerprint_of(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def files_digest(paths: Iterable[Path]) -> str:
    digests = []
    for path in sorted(paths):
        with path.open("rb") as file:
            digests.append((path.name, hashlib.file_digest(file, "sha256").hexdigest()))
    return fingerprint_of(digests)


def code_digest() -> str:
    """Changes whenever our code or packaged data behind any raw table may have."""
    code = {
        path
        for root in (PACKAGE, *map(Path, games.__path__))
        for path in root.rglob("*.py")
        if path.relative_to(root).parts[0] not in _AFTER_THE_BUILD
    }
    data = (path for path in (ASSETS / "data").glob("*/*.toml") if path.parent.name != "examples")
    return files_digest([*code, *data])
