"""Which games an export takes, by our names or by the house's, and which rows those have."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from duckdb import DuckDBPyConnection

from oddsdb.core.errors import OddsError, unknown
from oddsdb.core.house_games import name_key
from oddsdb.core.sqltext import literal
from oddsdb.core.words import first_few
from oddsdb.runtime.progress import note
from oddsdb.warehouse.catalog import raw_tables, read_stored
from oddsdb.warehouse.models.dictionary import AMONG_THE_GAMES
from oddsdb.warehouse.reading.published import topics

EVERY_ROW, NO_ROW = "true", "false"
# After one of our names, it says that the house's game of that name is not meant.
_ALL_OF_OURS = "/*"


def house_bets(connection: DuckDBPyConnection) -> dict[str, list[str]]:
    """The ids of each of the house's games, in its order. One that is known only by edge and deviation has none."""
    if "oddsdb_house_games" not in raw_tables(connection):
        return {}
    listed = connection.execute("""
        select name, coalesce(list(bet_id order by house_order) filter (bet_id is not null), [])
        from raw.oddsdb_house_games group by name order by min(house_order)""")
    return dict(listed.fetchall())


def game_of(bet_id: str) -> str:
    return bet_id.partition("/")[0].lower()


def _among(value: str, values: Iterable[str]) -> list[str]:
    listed = ", ".join(map(literal, sorted(values)))
    return [f"{value} in ({listed})"] if listed else []


@dataclass(frozen=True)
class GameChoice:
    """Whole `games` of ours, and the house's games by their `names`."""

    games: frozenset[str]
    names: frozenset[str]
    house: dict[str, list[str]] = field(repr=False)
    # The label of every game in the database, and the game of each published table that is about one.
    labels: dict[str, str] = field(repr=False)
    homes: dict[str, str] = field(repr=False)

    @property
    def bet_ids(self) -> set[str]:
        return {bet_id for name in self.names for bet_id in self.house[name]}

    @property
    def house_games(self) -> list[str]:
        """Those that are named, and those that have a bet of one of the `games`."""
        return [
            name
            for name, ids in self.house.items()
            if name in self.names or self.games.intersection(map(game_of, ids))
        ]

    def rules_out(self, game: str) -> bool:
        """Whether nothing of this game is chosen. What is about no one game has '', and is never ruled out."""
        return game not in {"", *self.games, *map(game_of, self.bet_ids)}

    def condition(self, table: str, columns: Collection[str]) -> str | None:
        """SQL that holds for the table's chosen rows. None if the table says nothing of games."""
        home, columns = self.homes.get(table, ""), set(map(str.lower, columns))
        if home in self.games:
            return EVERY_ROW
        if self.rules_out(home):
            return NO_ROW
        if {"name", "house_order"} <= columns:
            tests = _among("name", self.house_games)
        elif "bet_id" in columns:
            tests = _among("bet_id::varchar", self.bet_ids)
            tests += _among("lower(split_part(bet_id::varchar, '/', 1))", self.games)
        elif "game" in columns:
            # A user's table may spell a game as people do.
            spellings = {*self.games, *(self.labels[game] for game in self.games), *self.names}
            tests = _among("lower(game::varchar)", map(str.lower, spellings))
        else:
            return NO_ROW if home else None
        return " or ".join(tests) or NO_ROW


def choose_games(connection: DuckDBPyConnection, wanted: Sequence[str]) -> GameChoice:
    """In any letter case, and ours also by their labels. Where a name is both, the house's is meant."""
    house = house_bets(connection)
    labels = {row.game: row.game_label for row in read_stored(connection).games}
    ours = {name_key(spelling): game for game, label in labels.items() for spelling in (label, game)}
    theirs = {name_key(name): name for name in house}
    games, names = set(), set()
    for key in map(name_key, wanted):
        if key in theirs:
            names.add(theirs[key])
            if key in ours:
                note(f"{theirs[key]} is your house's game. For all of ours, give --game '{ours[key]}/*'.")
        elif game := ours.get(key.removesuffix(_ALL_OF_OURS)):
            games.add(game)
        else:
            known = unknown("game", key, dict.fromkeys([*theirs, *labels]))
            raise OddsError(f"{known} If it is not in this database yet, run `oddsdb build`.")
    by_label = {label: game for game, label in labels.items()}
    about_a_game = topics(connection, f"topic_order = {AMONG_THE_GAMES}")
    homes = {table: by_label[topic] for table, topic in about_a_game.items() if topic in by_label}
    return GameChoice(frozenset(games), frozenset(names), house, labels, homes)


def choose_house_games(connection: DuckDBPyConnection, wanted: Sequence[str] = ()) -> GameChoice:
    """For `--house`: all the house's games, or those that `wanted` names or has a bet of."""
    if not (house := house_bets(connection)):
        raise OddsError(
            "--house takes the house's games, and this database has none. "
            "List them under [[house.games]] in oddsdb.toml, and run `oddsdb build house`."
        )
    choice = choose_games(connection, wanted)
    if absent := choice.games - {game_of(bet_id) for ids in house.values() for bet_id in ids}:
        raise OddsError(
            f"None of the house's games is {min(absent)}. Name one of {first_few(list(house), 20)}."
        )
    return replace(choice, games=frozenset(), names=frozenset(choice.house_games if wanted else house))
