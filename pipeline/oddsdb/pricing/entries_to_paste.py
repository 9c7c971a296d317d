"""Names in a mix or a log that the settings lack. All are refused at once, each with an entry to paste."""

from collections.abc import Mapping
from difflib import get_close_matches

import tomlkit

from oddsdb.core.errors import OddsError
from oddsdb.core.house_games import HouseGame, name_key
from oddsdb.core.words import counted
from oddsdb.runtime.progress import note


def _entry(name: str, to_fill_in: str, games: Mapping[str, HouseGame]) -> str:
    lines = ["[[house.games]]", f"name = {tomlkit.string(name).as_string()}", to_fill_in]
    for key in get_close_matches(name_key(name), games, n=1, cutoff=0.8):
        lines.append(f"# If this is your {games[key].name}, correct the spelling instead.")
    return "\n".join(lines)


def unknown_names(
    who_has: str, to_fill_in: Mapping[str, str], games: Mapping[str, HouseGame], how: str
) -> OddsError:
    """Notes the entries. `to_fill_in` has the lines under each name, and `how` says what to do with them."""
    entries = "\n\n".join(_entry(name, lines, games) for name, lines in to_fill_in.items())
    note(
        f"Entries for oddsdb.toml. If `games` under [house] names a table, add them as its rows.\n\n{entries}\n"
    )
    names = ", ".join(repr(name[:80]) for name in to_fill_in)
    error = OddsError(
        f"{who_has} {counted(len(to_fill_in), 'name')} that no bet id or game of the house has: "
        f"{names}. Paste the [[house.games]] entries into oddsdb.toml. {how}"
    )
    # A Python caller sees no notes.
    error.add_note(entries)
    return error
