"""Programs that some tests need besides our own environment."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def require(found, what, cure):
    """Skips on a user's machine, and fails in CI."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is missing: {cure}")
    return found


def side_environment(name):
    """The bin folder of `.venv-<name>`."""
    folder = ROOT / f".venv-{name}"
    require((folder / "stamp").exists(), f"The {name} environment", f"run `make .venv-{name}/stamp`")
    return folder / "bin"


def run_oddsdb(*arguments, **options):
    """Runs the command in a process of its own."""
    command = [sys.executable, "-m", "oddsdb", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)
