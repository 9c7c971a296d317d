"""Finds the names in a mix that the settings lack, and the ids that they may stand for."""

import re
from collections.abc import Sequence
from contextlib import suppress

from oddsdb.core.errors import OddsError
from oddsdb.core.house_games import HouseGame, name_key
from oddsdb.intake.tables.headers import words_of
from oddsdb.intake.values.house_entries import MAX_GAMES
from oddsdb.pricing.entries_to_paste import unknown_names
from oddsdb.pricing.resolver import Resolver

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


def _spells(words: str, game: str) -> bool:
    """Whether some of the words make the game's name, however they are parted, as "hold em" or "black jack" do."""
    letters = map(re.escape, game.replace(" ", ""))
    return bool(re.search(rf"\b{' ?'.join(letters)}\b", words))


def _like(name: str, bet_ids: Sequence[str]) -> list[str]:
    """The ids whose game is in the name or that have it as a part. Those that share most of its words come first.

    >>> _like("American Roulette", ["roulette/european/red", "roulette/american/red", "craps/pass"])
    ['roulette/american/red', 'roulette/european/red']
    """
    words = words_of(name)
    parts = {bet_id: list(map(words_of, bet_id.split("/"))) for bet_id in bet_ids}
    alike = [bet_id for bet_id, own in parts.items() if _spells(words, own[0]) or words in own]
    return sorted(alike, key=lambda bet_id: -len({*words.split()} & {*words_of(bet_id).split()}))[:_SUGGESTED]


def require_known_names(resolver: Resolver) -> None:
    """Among the resolver's sources."""
    texts = (source for source in resolver.sources if isinstance(source, str))
    unknown: dict[str, str] = {}
    for text in texts:
        if _is_unknown(text, resolver):
            unknown.setdefault(name_key(text), " ".join(text.split()))
    if not (names := list(unknown.values())):
        return
    if len(names) > MAX_GAMES:
        raise OddsError(
            f"The mix has {len(names):,} names that no bet id or game of the house has, such as {names[0]!r}. "
            "Name the bets' column with --column bet_id=HEADING."
        )
    bet_ids = []
    with suppress(OddsError):
        bet_ids = resolver.featured_ids()
    raise unknown_names(
        "The mix has",
        {
            name: _BLANK + "".join(f'\n# bet = "{bet_id}"' for bet_id in _like(name, bet_ids))
            for name in names
        },
        resolver.house_games,
        "In each, fill in edge and std_dev, or put a bet in their place.",
    )
