"""Names in a mix that the settings lack. All are refused at once, each with an entry to paste."""

import re
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches

import tomlkit

from oddsdb.core.errors import OddsError
from oddsdb.core.house_games import HouseGame, name_key
from oddsdb.core.words import counted
from oddsdb.intake.tables.headers import words_of
from oddsdb.intake.values.house_entries import MAX_GAMES
from oddsdb.pricing.resolver import Resolver
from oddsdb.runtime.paths import StrPath
from oddsdb.runtime.progress import note
from oddsdb.warehouse.reading.connections import reading

_LIKE_AN_ID = re.compile(r"/?[a-z0-9_]+/\S*")
_SUGGESTED = 3
# We guess no game's odds. These run as they are pasted, and `is_blank` keeps every verdict off them.
_BLANK = 'edge = "0%"  # Fill in both figures, or put a bet in their place.\nstd_dev = 1'


def is_blank(game: HouseGame | None) -> bool:
    return game is not None and game.edge == 0 and game.std_dev == 1


def _is_unknown(text: str, resolver: Resolver) -> bool:
    """A wrong id is left to its own error. A name may have a slash too, as "Blackjack 6/5" does."""
    if resolver.house_game(text) or _LIKE_AN_ID.fullmatch(text):
        return False
    with suppress(OddsError):
        return "/" not in text or " " in text or not resolver.listed(text)
    return True


def _featured_ids(db: StrPath | None) -> list[str]:
    with suppress(OddsError), reading(db) as connection:
        found = connection.sql("select bet_id from raw.bets where is_featured order by game, bet_order")
        return [bet_id for (bet_id,) in found.fetchall()]
    return []


def _like(name: str, bet_ids: Sequence[str]) -> list[str]:
    """The ids whose game is in the name or that have it as a part. Those that share most of its words come first.

    >>> _like("American Roulette", ["roulette/european/red", "roulette/american/red", "craps/pass"])
    ['roulette/american/red', 'roulette/european/red']
    """
    words = words_of(name)
    parts = {bet_id: list(map(words_of, bet_id.split("/"))) for bet_id in bet_ids}
    alike = [bet_id for bet_id, own in parts.items() if f" {own[0]} " in f" {words} " or words in own]
    return sorted(alike, key=lambda bet_id: -len({*words.split()} & {*words_of(bet_id).split()}))[:_SUGGESTED]


def _entry(name: str, bet_ids: Sequence[str], resolver: Resolver) -> str:
    lines = ["[[house.games]]", f"name = {tomlkit.string(name).as_string()}", _BLANK]
    lines += [f'# bet = "{bet_id}"' for bet_id in _like(name, bet_ids)]
    for key in get_close_matches(name_key(name), resolver.house_games, n=1, cutoff=0.8):
        lines.append(f"# If this is your {resolver.house_games[key].name}, correct the mix instead.")
    return "\n".join(lines)


def require_known_names(resolver: Resolver, db: StrPath | None) -> None:
    """Among the resolver's sources."""
    texts = (source for source in resolver.sources if isinstance(source, str))
    unknown: dict[str, str] = {}
    for text in texts:
        if _is_unknown(text, resolver):
            unknown.setdefault(name_key(text), " ".join(text.split()))
    if not (names := list(unknown.values())):
        return
    listed = f"{counted(len(names), 'name')} that no bet id, file or game of the house has"
    if len(names) > MAX_GAMES:
        raise OddsError(
            f"The mix has {listed}, such as {names[0]!r}. Name the bets' column with --column bet_id=HEADING."
        )
    bet_ids = _featured_ids(db)
    entries = "\n\n".join(_entry(name, bet_ids, resolver) for name in names)
    note(
        f"Entries for oddsdb.toml. If `games` under [house] names a table, add them as its rows.\n\n{entries}\n"
    )
    error = OddsError(
        f"The mix has {listed}: {', '.join(repr(name[:80]) for name in names)}. Paste the [[house.games]] entries "
        "into oddsdb.toml. In each, fill in edge and std_dev, or put a bet in their place."
    )
    # A Python caller sees no notes.
    error.add_note(entries)
    raise error
