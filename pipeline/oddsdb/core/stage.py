"""A stage: one unit of the build. Every game is one, and internal stages make tables from other stages' tables."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from oddsdb.core.bets import Bet
from oddsdb.core.game import Game, Item, Settings

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Inputs:
    """What a stage may read besides its settings, so that it never opens a database itself."""

    settings: Settings
    table: Callable[[str], pl.DataFrame]
    featured_bets: Callable[[], list[Bet]]
    # The other bets with one size of loss, and one size of win that is below the given units: `bet_id`, `win` and
    # `loss` as fractions in text, `win_units`, and the `chance` that a round which is no push wins.
    win_or_lose_bets: Callable[[int], pl.DataFrame]
    # The bets that are not featured and have from three to the given number of different results, pushes aside.
    bets_of_few_payouts: Callable[[int], list[Bet]]
    # `recall(questions, solve)` gives `solve(questions)`, but passes on only those that the last build did not answer
    # with the same code and settings. A question's repr must hold all else that matters; an answer is plain JSON.
    recall: Callable[[Sequence[Any], Callable[[list[Any]], Sequence[Any]]], list[Any]]


@dataclass(frozen=True)
class Section:
    """A stage's part of the settings file. The fields mean what they do in `Game`."""

    name: str
    defaults: Settings = field(default_factory=dict)
    parsers: Mapping[str, Callable[[Any], Any]] = field(default_factory=dict)
    check: Callable[[Settings], None] | None = None


@dataclass(frozen=True)
class Stage:
    """A game's module lists any further stages of its own in `STAGES`."""

    name: str
    summary: str
    run: Callable[[Inputs], Iterable[Item]]
    section: Section = Section("")
    # Stages whose tables this one reads.
    needs: tuple[str, ...] = ()
    # Whether it reads the featured bets of every game in the file.
    reads_bets: bool = False
    # Whether it is built whenever any bets are.
    comes_with_bets: bool = False
    # Whether it is built only when it is named, or the settings list it. Once built, it stays like any other.
    on_request: bool = False
    # Whether it has bets of other games, which those do not list.
    adds_bets: bool = False
    game: Game | None = None

    @property
    def has_bets(self) -> bool:
        return self.adds_bets or bool(self.game and self.game.bets)


def stage_of(game: Game) -> Stage:
    def run(inputs: Inputs) -> Iterator[Item]:
        for make in filter(None, (game.bets, game.tables)):
            yield from make(inputs.settings)

    section = Section(game.name, game.defaults, game.parsers, game.check_settings)
    return Stage(game.name, game.summary, run, section, game=game)
