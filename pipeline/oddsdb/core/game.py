"""What it takes to be a game, ours or a user's. docs/adding-a-game.md shows each part at work."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, Literal, get_args

from oddsdb.core.arrays import Doubles, Random
from oddsdb.core.bets import Bet, BetFrames
from oddsdb.core.errors import OddsError, unknown
from oddsdb.core.runs import Run
from oddsdb.core.seeds import ChainRound, Replay, Results, SeedDraw
from oddsdb.core.words import label_of

if TYPE_CHECKING:
    import polars as pl

Family = Literal["originals", "table", "cards", "lottery", "slots", "own"]
Settings = Mapping[str, Any]
# Plays a number of rounds by a game's rules, and returns the net units of each. Several threads call it at once.
Player = Callable[[Random, int], Doubles]


@dataclass(frozen=True)
class Table:
    """Rows that a model reads with `source(game, name)`. Fractions become doubles. A repeated name appends."""

    name: str
    rows: pl.DataFrame | Sequence[Mapping[str, Any]]


@dataclass(frozen=True)
class Note:
    """Something that the person who runs the build should be told."""

    text: str


Item = Bet | BetFrames | Table | Note


@dataclass(frozen=True)
class Offer:
    """All that a game can do with one id. Without `bet`, the odds are those that the game lists under that id."""

    bet: Bet | None = None
    play: Player | None = None
    # One for each scheme under which a log's rounds of this bet can be recomputed.
    replays: Sequence[Replay] = ()
    # For a game with `results`: the multiplier due on each of them, given in steps. NaN leaves a round open.
    pays_result: Callable[[Doubles], Doubles] | None = None


@dataclass(frozen=True, kw_only=True)
class Game:
    """A module or folder is a game if it has `GAME = Game(...)`. A name, a summary and `bets` are enough."""

    name: str
    summary: str
    # Lists the bets to build, and any tables that fall out of the same work.
    bets: Callable[[Settings], Iterable[Item]] | None = None
    # Odds without a stake.
    tables: Callable[[Settings], Iterable[Table]] | None = None
    # Reads one id, built or not. None if there is no such bet.
    read_id: Callable[[str, Settings], Offer | None] | None = None
    # For a game that the player may stop at any step: reads an id as the steps that a round took.
    read_run: Callable[[str, Settings], Run | None] | None = None
    # The settings, other than an rtp, that the start of an id states. A pattern then lists bets that are not built.
    settings_in_id: Callable[[str], Settings] | None = None
    # The first parts of its ids, where they are not its name.
    prefixes: Sequence[str] | Callable[[Settings], Iterable[str]] = ()

    # For `verify`: how a round is drawn under each scheme, the default first. It gets the command's options, whose
    # defaults stand in `draw_options`; None there means that the option must be given.
    draws: Callable[[Settings], Sequence[SeedDraw]] | None = None
    draw_options: Settings = field(default_factory=dict)
    # A column in which `verify` repeats the result as a number.
    result_column: str | None = None
    # If a round comes down to one figure. A user's scheme may then have a formula of its own for that.
    results: Results | None = None
    # `verify` prefers this to `draws`: the rounds back along a chain, from a hash, salt, number, scheme and rtp.
    chain: Callable[[str, str, int | None, str | None, Fraction], Iterable[ChainRound]] | None = None

    # The name as a reader writes it, such as "Sic bo".
    game_label: str | None = None
    family: Family = "own"
    # The variant that stands for the game among others. If it is not built, the first that is featured does.
    headline_variant: str | None = None
    # What else players call it, for a search.
    synonyms: Sequence[str] = ()

    # The keys of its section in the settings file. A key with no parser is read like its default.
    defaults: Settings = field(default_factory=dict)
    # A parser raises OddsError, and accepts its own result back from JSON.
    parsers: Mapping[str, Callable[[Any], Any]] = field(default_factory=dict)
    # Raises OddsError if the parsed settings do not fit together.
    check_settings: Callable[[Settings], None] | None = None
    # For a game made of a user's files. It finds them from the settings file's folder, and adds their digests to
    # the settings. Such a game runs only with today's settings, since the stored files may have changed or gone.
    locate: Callable[[Settings, Path], Settings] | None = None
    # Whether `build --rtp` goes to this game alone, wherever it is among the stages that are built.
    takes_rtp_option: bool = False
    # Whether it has millions of rows. It then runs early, and they are stored while other games compute.
    is_large: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not re.fullmatch(r"[a-z][a-z0-9_]*", self.name):
            raise OddsError(f"A game's name is in lower snake case, like sic_bo. {self.name!r} is not.")
        if self.family not in get_args(Family):
            raise unknown("family", str(self.family), get_args(Family))
        if not (callable(self.bets) or (self.bets is None and callable(self.tables))):
            raise OddsError(f"The game {self.name} needs bets=, a function from its settings to its bets.")

    @property
    def label(self) -> str:
        return self.game_label or label_of(self.name)

    def owned_prefixes(self, settings: Settings) -> set[str]:
        given = self.prefixes(settings) if callable(self.prefixes) else self.prefixes
        return {self.name, *map(str.lower, [given] if isinstance(given, str) else given)}


def on_first_round(make: Callable[[], Player]) -> Player:
    """A player that is set up only if somebody plays, so that pricing an id does not wait for it."""
    made, lock = cache(make), Lock()

    def play(random: Random, rounds: int) -> Doubles:
        with lock:
            player = made()
        return player(random, rounds)

    return play
