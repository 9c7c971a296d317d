"""The releases that later ones must keep faith with. Each has a folder here, named for its commit."""

import shutil
import tomllib
from pathlib import Path

import tomlkit

HERE = Path(__file__).parent
# The oldest first.
COMMITS = ["682f183", "990ee5c"]


def copy_project(commit, folder):
    """A user's project that sets every key of the release. A release's folder holds what it added to the one before."""
    settings = {}
    for each in COMMITS[: COMMITS.index(commit) + 1]:
        shutil.copytree(HERE / each / "project", folder, dirs_exist_ok=True)
        for section, keys in tomllib.loads((folder / "oddsdb.toml").read_text("utf-8")).items():
            earlier = settings.setdefault(section, {})
            earlier |= {key: earlier[key] + value if key in earlier else value for key, value in keys.items()}
    if commit != COMMITS[0]:
        (folder / "oddsdb.toml").write_text(tomlkit.dumps(settings), "utf-8")
    return folder
