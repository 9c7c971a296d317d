"""The files that `games` under [house] names: tables of further entries, and paytables and slots.

A paytable or slot is built as if the game that has `locate` listed it among its `files`.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from oddsdb.core.game import Game, Settings
from oddsdb.core.house_games import is_file
from oddsdb.intake.values.house_entries import house_games, parse_entries
from oddsdb.runtime.inputs import record_input
from oddsdb.runtime.paths import written_path


def with_tables_read(value: Any, folder: Path) -> list[dict[str, Any]]:
    """All entries. As in the settings file, a table names files from the settings' `folder`."""
    entries = []
    for entry in parse_entries(value):
        if isinstance(entry, str):
            from oddsdb.intake.tables.house_table import read_entries

            entries += read_entries(folder / written_path(entry))
        else:
            entries.append(entry)
    for file in _files(entries):
        record_input(folder / written_path(file))
    return entries


def _files(entries: Iterable[Mapping[str, Any]]) -> list[str]:
    return [bet for game in house_games(entries).values() for bet in game.bets if is_file(bet)]


def with_files_of_the_house(given: Mapping[str, Any], entries: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """A file that is listed already keeps its options."""
    listed = given.get("files") or []
    listed = listed if isinstance(listed, list) else [listed]
    paths = {written_path(str(each.get("file", "") if isinstance(each, dict) else each)) for each in listed}
    more = {written_path(file): file for file in _files(entries) if written_path(file) not in paths}
    return {**given, "files": [*listed, *more.values()]} if more else dict(given)


def prefixes_of(file: str, game: Game, settings: Settings) -> set[str]:
    """The first parts of the ids of a file of the house. `settings` have been located, and so start with a folder."""
    parts = written_path(file).parts
    ending = [entry for entry in settings["files"] if Path(entry["file"]).parts[-len(parts) :] == parts]
    nearest = min((entry["file"] for entry in ending), key=len, default=None)
    files = [entry for entry in ending if entry["file"] == nearest]
    return game.owned_prefixes({"files": files}) - {game.name}
