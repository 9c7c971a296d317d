"""Finds the bet behind an id: from its game's rules, or among the bets that are built."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from difflib import get_close_matches
from fnmatch import translate
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import chain, islice
from typing import Any, NamedTuple, NoReturn

import polars as pl
from duckdb import DuckDBPyConnection

from oddsdb.core.bets import Bet, BetFrames
from oddsdb.core.errors import OddsError, unknown
from oddsdb.core.game import Game, Item, Offer, Settings
from oddsdb.core.house_games import HouseGame, is_file, is_pattern
from oddsdb.core.sqltext import identifier, literal
from oddsdb.intake.values.typed import parse_rtp
from oddsdb.runtime.paths import StrPath, database_path
from oddsdb.warehouse.catalog import Stored, read_stored
from oddsdb.warehouse.plugins.known_games import KnownGames, games_for_reading, require_known
from oddsdb.warehouse.reading.connections import reading
from oddsdb.warehouse.settings.file import (
    SettingsFile,
    overridden,
    overrides_of,
    read_settings,
    require_known_overrides,
    stored_settings,
)
from oddsdb.warehouse.settings.house_files import prefixes_of
from oddsdb.warehouse.settings.overrides import Overrides
from oddsdb.warehouse.stored_bets import read_bets

# How many of a game's ids are compared with a wrong one. Its featured ids always are.
_SAMPLE = 1300
MOST_MATCHES = 1_000
_RTP_SEGMENT = re.compile(r"/(0\.\d+)/")


class Listed(NamedTuple):
    """A bet before any terms, and what else its game can do with it."""

    bet: Bet
    offer: Offer


class Building(NamedTuple):
    """A database that is being built has not yet recorded what it holds."""

    known: KnownGames
    stored: Stored
    file: SettingsFile


class _Deferred(Mapping[str, Any]):
    """Settings that are read when first asked for. Many an id says all, and needs none."""

    def __init__(self, read: Callable[[], Settings]) -> None:
        self._read = cache(read)

    def __getitem__(self, key: str) -> Any:
        return self._read()[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._read())

    def __len__(self) -> int:
        return len(self._read())


def _items(game: Game, settings: Settings) -> Iterable[Item]:
    return game.bets(settings) if game.bets else ()


def _by_id(items: Iterable[Item]) -> dict[str, Bet]:
    return {bet.bet_id.lower(): bet for bet in items if isinstance(bet, Bet)}


def _needs_its_code(*_: object) -> NoReturn:
    raise OddsError("Playing your game takes its code. Run this in the folder whose oddsdb.toml lists it.")


class BetFinder:
    """A built game has its stored settings here, and any other those that a build would give it."""

    def __init__(
        self,
        connect: Callable[[], DuckDBPyConnection | None] = lambda: None,
        overrides: Overrides | None = None,
        building: Building | None = None,
    ) -> None:
        self._connect, self._overrides, self._building = connect, overrides or {}, building
        stored = Stored()
        # A database that is busy matters only to the ids that need it.
        with suppress(OddsError):
            stored = self._stored
        self._known = building.known if building else games_for_reading(stored, overrides)
        require_known_overrides(self._overrides, self._known.stages.values())
        self._games = {name: found.game for name, found in self._known.games.items() if found.game.bets}
        self._settings: dict[str, Settings] = {
            name: _Deferred(partial(self._read_settings, name)) for name in self._games
        }
        self._users_prefixes = {game.game: game.stage for game in stored.games if game.origin != "oddsdb"}
        # These are read now, so that a wrong value is refused even if no id needs it.
        self._settings |= {
            name: self._read_settings(name) for name in self._games if self._is_overridden(name)
        }
        self._owner = cache(self._find_owner)
        self._built, self._unbuilt = cache(self._list_built), cache(self._list_unbuilt)

    @cached_property
    def _connection(self) -> DuckDBPyConnection | None:
        return self._connect()

    @cached_property
    def _stored(self) -> Stored:
        if self._building:
            return self._building.stored
        return read_stored(self._connection) if self._connection else Stored()

    def _is_overridden(self, name: str) -> bool:
        return bool(overrides_of(self._known.stages[name], self._overrides))

    def _is_stored(self, name: str) -> bool:
        return name in self._stored.stages and name in self._known.stored

    def _is_built(self, name: str) -> bool:
        """Whether the database has the game's bets under the settings in force."""
        return self._is_stored(name) and not self._is_overridden(name)

    def _built_ids(self, query: str) -> list[str]:
        rows = self._connection.execute(query).fetchall() if self._connection and self._stored.stages else ()
        return [bet_id for (bet_id,) in rows]

    def _read_settings(self, name: str) -> Settings:
        stage = self._known.stages[name]
        if self._is_stored(name):
            return overridden(stage, stored_settings(stage, self._stored.stages), self._overrides)
        file = self._building.file if self._building else read_settings(overrides=self._overrides)
        require_known(file, self._known)
        return file.settings_of(stage)

    def _find_owner(self, prefix: str) -> Game | None:
        """The game that has this name, that was built with this prefix, or that declares it."""
        for name in (prefix, self._users_prefixes.get(prefix)):
            if name in self._games:
                return self._games[name]
        for name, game in self._games.items():
            if prefix in game.owned_prefixes(self._settings[name]):
                return game
        return None

    def _list_unbuilt(self, name: str) -> dict[str, Bet]:
        return {} if self._is_built(name) else _by_id(_items(self._games[name], self._settings[name]))

    def _list_built(self, condition: str) -> dict[str, Bet]:
        return (
            _by_id(read_bets(self._connection, condition)) if self._connection and self._stored.stages else {}
        )

    def _listed(self, bet_id: str, owner: Game | None) -> Bet | None:
        """Among the built bets, else among those of its game, or of any game of the user's."""
        prefix = bet_id.partition("/")[0]
        condition = f"lower(game) = {literal(prefix)}"
        if owner and owner.is_large:
            condition += f" and lower(bet_id) = {literal(bet_id)}"
        names = [owner.name] if owner else [name for name in self._games if self._known.games[name].is_users]
        is_outdated = owner and self._is_overridden(owner.name)
        listings = chain([] if is_outdated else [self._built(condition)], map(self._unbuilt, names))
        return next((listing[bet_id] for listing in listings if bet_id in listing), None)

    def _require_as_built(self, bet: Bet, game: Game) -> None:
        """A user's code can change after a build, and one id must not have two answers."""
        built = self._listed(bet.bet_id.lower(), game) if self._is_built(game.name) else None
        if built and set(built.outcomes) != set(bet.outcomes):
            raise OddsError(
                f"Your game {game.name} has changed since the build. Run `oddsdb build {game.name}`."
            )

    def _read(self, bet_id: str) -> Offer:
        prefix, offer = bet_id.partition("/")[0].lower(), None
        owner = self._owner(prefix)
        if owner and owner.read_id:
            offer = owner.read_id(bet_id, self._settings[owner.name])
            is_users = self._known.games[owner.name].is_users
            # A user's game may read only some of its ids. Ours read them all.
            if offer is None and not is_users:
                return Offer()
            if offer and offer.bet and is_users:
                self._require_as_built(offer.bet, owner)
        elif self._users_prefixes.get(prefix) in self._known.absent:
            offer = Offer(play=_needs_its_code)
        if offer and offer.bet:
            return offer
        return replace(offer or Offer(), bet=self._listed(bet_id.lower(), owner))

    def offer(self, bet_id: str) -> Listed:
        """Raises OddsError, with the nearest ids, if there is none."""
        wanted = bet_id.strip().strip("/")
        try:
            offer = self._read(wanted)
        except OddsError as error:
            raise OddsError(str(error) if wanted in str(error) else f"{wanted[:80]}: {error}") from error
        if not offer.bet:
            raise self._unknown(wanted)
        return Listed(offer.bet, offer)

    def _ids_built(self, stage: str, pattern: str) -> list[str]:
        if stage not in self._stored.stages or (stage in self._games and not self._is_built(stage)):
            return []
        return self._built_ids(f"""
            select bet_id from {identifier("raw", f"{stage}_bets")}
            where lower(bet_id) glob {literal(pattern.replace("[", "[[]"))}
            order by bet_order limit {MOST_MATCHES + 1}""")

    def _ids_listed(self, game: Game, pattern: str) -> Iterator[str]:
        """Under the settings that the pattern states, which need not be those in force."""
        stated = game.settings_in_id(pattern) if game.settings_in_id else {}
        settings = {**self._settings[game.name], **stated}
        if (rtp := _RTP_SEGMENT.search(pattern)) and isinstance(settings.get("rtp"), tuple):
            settings["rtp"] = (parse_rtp(rtp[1]),)
        matches = re.compile(translate(pattern.replace("[", "[[]")), re.IGNORECASE).match
        for item in _items(game, settings):
            if isinstance(item, BetFrames):
                yield from filter(matches, item.bets["bet_id"])
            elif isinstance(item, Bet) and matches(item.bet_id):
                yield item.bet_id

    def matching(self, pattern: str) -> list[Listed]:
        """In a pattern, * stands for any text and ? for one character. It starts with its game."""
        pattern = pattern.strip(" /").lower()
        prefix = pattern.partition("/")[0]
        owner = self._owner(prefix)
        ids = self._ids_built(owner.name if owner else self._users_prefixes.get(prefix, ""), pattern)
        if owner and not ids:
            ids = list(islice(self._ids_listed(owner, pattern), MOST_MATCHES + 1))
        if not ids:
            raise OddsError(f"{pattern[:80]!r} matches no bet. Start it with its game, like mines/0.99/3/*.")
        if len(ids) > MOST_MATCHES:
            raise OddsError(
                f"{pattern[:80]!r} matches over {MOST_MATCHES:,} bets, which is the limit. Narrow it."
            )
        return list(map(self.offer, ids))

    def _in_file(self, file: str) -> list[Listed]:
        """All bets of a paytable, or the paid spin of a slot."""
        for name, game in self._games.items():
            if game.locate and (prefixes := prefixes_of(file, game, self._settings[name])):
                found = self.matching(f"{min(prefixes)}/*")
                return found[:1] if file.lower().endswith(".toml") else found
        raise OddsError(f"The database was built without {file}. Run `oddsdb build house`.")

    def of_house(self, game: HouseGame) -> Iterator[tuple[Listed, Fraction | None]]:
        """Its bets, each with its share of the rounds if it has one."""
        for text, share in game.bets.items():
            if is_file(text):
                found = self._in_file(text)
            else:
                found = self.matching(text) if is_pattern(text) else [self.offer(text)]
            if share and found[1:]:
                raise OddsError(
                    f"A share belongs to one bet, and {text} has {len(found)}. Give an id, like {found[0].bet.bet_id}."
                )
            yield from ((each, share) for each in found)

    def users_games_among(self, bet_ids: Iterable[str]) -> set[str]:
        """The first parts of those ids that are the user's own."""
        prefixes = {bet_id.strip(" /").partition("/")[0].lower() for bet_id in bet_ids}
        return {
            prefix
            for prefix in prefixes
            if not (owner := self._owner(prefix)) or owner.locate or self._known.games[owner.name].is_users
        }

    def settings_of(self, game: str) -> Settings:
        return self._settings[game]

    def find(self, bet_id: str) -> Bet:
        return self.offer(bet_id).bet

    def _unknown(self, wanted: str) -> OddsError:
        """A bare word such as `insurance` is rather a part of an id than a misspelt one."""
        ids = dict.fromkeys(self._suggestions(wanted))
        if "/" in wanted:
            return OddsError(f"{unknown('bet id', wanted, ids, listed=False)} `bets` lists the built ones.")
        parts = {part for bet_id in ids for part in bet_id.split("/")}
        nearest = get_close_matches(wanted[:80].lower(), parts, n=1, cutoff=0.75)
        close = [bet_id for bet_id in ids if set(nearest) & set(bet_id.split("/"))][:3]
        close = close or get_close_matches(wanted[:80].lower(), ids, n=3)
        hint = f" Did you mean {' or '.join(close)}?" if close else ""
        return OddsError(
            f"Unknown bet id {wanted[:80]!r}, and no file has that name.{hint} `bets` lists the built ones."
        )

    def _suggestions(self, bet_id: str) -> list[str]:
        ids = self._built_ids(f"""
            select bet_id from raw.bets where is_featured or bet_order <= {_SAMPLE}
            order by is_featured desc, game, bet_order""")
        unbuilt = [name for name in self._games if not self._is_built(name)]
        prefix = bet_id.partition("/")[0].lower()
        owner = self._owner(prefix)
        for name in get_close_matches(owner.name if owner else prefix, unbuilt, n=1):
            for item in islice(_items(self._games[name], self._settings[name]), _SAMPLE):
                if isinstance(item, BetFrames):
                    ids += item.bets.filter(pl.col("is_featured"))["bet_id"].to_list()
                elif isinstance(item, Bet):
                    ids.append(item.bet_id)
        return ids


@contextmanager
def bet_finder(db: StrPath | None, overrides: Overrides | None = None) -> Iterator[BetFinder]:
    """No database is needed, unless one was named."""
    with ExitStack() as stack:
        named = stack.enter_context(reading(db)) if db else None
        exists = database_path(db).exists()
        yield BetFinder(lambda: named or (stack.enter_context(reading(db)) if exists else None), overrides)
