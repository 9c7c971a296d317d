"""Casino games as rule cards: what is drawn, and how each wager settles on it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import nan
from typing import Any, Generic, TypeVar

from oddsdb.core.arrays import Array, Doubles, Random
from oddsdb.core.bets import Bet, Outcome
from oddsdb.core.decimals import percent_text
from oddsdb.core.game import Offer
from oddsdb.core.seeds import Replay, SeedDraw

Event = TypeVar("Event")
# Gives the net units of a win on a line of the paytable.
Pays = Callable[[str], Fraction]
# An outcome's name and its net units.
Result = tuple[str, Fraction]
# A bet's rows for each table `raw.<game>_<name>`, without its id.
RawRows = Mapping[str, Iterable[Mapping[str, Any]]]

LOSE: Result = ("lose", Fraction(-1))
PUSH: Result = ("push", Fraction(0))
OPEN = -1


@dataclass(frozen=True)
class Draw(Generic[Event]):
    """The ways in which a round can go."""

    events: Sequence[Event]
    # Counts each event. The counts may be on any scale.
    weights: Callable[[], Sequence[int | Fraction]]
    # Plays rounds with the game's own equipment, never from `weights`, and gives each one's place in `events`.
    deal: Callable[[Random, int], Array]
    # If rounds come from seeds: how they are drawn, and the place in `events` of each row of numbers.
    # The place is OPEN where the rule does not say how that round ends.
    seeded: tuple[SeedDraw, Callable[[Any], Any]] | None = None
    # Likewise the place of each of the game's `results`, given in steps.
    place_of_result: Callable[[Any], Any] | None = None


def equally_likely(events: Iterable[Event]) -> Draw[Event]:
    """A wheel, a coin or a throw of dice."""
    listed = tuple(events)
    return Draw(listed, lambda: [1] * len(listed), lambda rng, rounds: rng.integers(len(listed), size=rounds))


@dataclass(frozen=True)
class Wager(Generic[Event]):
    # The bet's id without its game.
    path: str
    name: str
    draw: Draw[Event]
    settle: Callable[[Event, Pays], Result]
    # Columns of the bet's row in `raw.<game>_wagers`, for the game's own model.
    facts: Mapping[str, Any] = field(default_factory=dict)
    is_featured: bool = True
    # The labels of `Bet`. Left out, `wager` is the path without the variant.
    variant: str | None = None
    wager: str | None = None
    rtp: Fraction | None = None
    is_paid_in_parts: bool = False
    variant_label: str | None = None
    wager_label: str | None = None
    # A function of the paytable, since the settings can change that. It may give None for the usual wording.
    payout_label: Callable[[Pays], str | None] | None = None
    # A text, or a function of the paytable where it quotes that.
    rules: str | Callable[[Pays], str] | None = None
    is_side_bet: bool = False
    synonyms: tuple[str, ...] = ()

    def _results(self, pays: Pays) -> list[Result]:
        return [self.settle(event, pays) for event in self.draw.events]

    @property
    def lines(self) -> set[str]:
        """The lines of the paytable that can pay it."""
        asked: set[str] = set()

        def note(line: str) -> Fraction:
            asked.add(line)
            return Fraction(1)

        self._results(note)
        return asked

    def _bet(self, game: str, results: list[Result], pays: Pays) -> Bet:
        weights: dict[Result, int | Fraction] = defaultdict(int)
        for result, weight in zip(results, self.draw.weights(), strict=True):
            weights[result] += weight
        total = sum(weights.values())
        return Bet(
            f"{game}/{self.path}",
            self.name,
            tuple(Outcome(name, Fraction(ways, total), net) for (name, net), ways in weights.items() if ways),
            self.is_featured,
            variant=self.variant,
            wager=self.wager or self.path.removeprefix(f"{self.variant}/"),
            rtp=self.rtp,
            is_paid_in_parts=self.is_paid_in_parts,
            variant_label=self.variant_label,
            wager_label=self.wager_label,
            payout_label=self.payout_label(pays) if self.payout_label else None,
            rules=self.rules(pays) if callable(self.rules) else self.rules,
            is_side_bet=self.is_side_bet,
            synonyms=self.synonyms,
        )

    def listed(self, game: str, pays: Pays) -> tuple[Bet, RawRows]:
        return self._bet(game, self._results(pays), pays), {"wagers": [self.facts]} if self.facts else {}

    def offer(self, game: str, pays: Pays) -> Offer:
        results = self._results(pays)
        # OPEN is the last place.
        multipliers = [*(float(net + 1) for _, net in results), nan]
        replays = []
        if self.draw.seeded:
            draw, places = self.draw.seeded
            replays.append(Replay(draw, _by_event(multipliers, places)))
        play = _by_event([float(net) for _, net in results], self.draw.deal)
        pays_result = self.draw.place_of_result and _by_event(multipliers, self.draw.place_of_result)
        return Offer(self._bet(game, results, pays), play, replays, pays_result)


def _by_event(amounts: Sequence[float], places: Callable[..., Array]) -> Callable[..., Doubles]:
    """Turns a function that gives each round's place among the events into one that gives its amount."""

    def looked_up(*arguments: Any) -> Doubles:
        import numpy as np

        return np.take(amounts, places(*arguments))

    return looked_up


def on_a_tie(pays: Pays) -> Result:
    """For a bet on one of two sides: a push, unless the line `tie_refund` keeps some of the stake."""
    net = pays("tie_refund")
    return ("tie", net) if net else PUSH


def tie_rule(pays: Pays) -> str:
    """What `on_a_tie` does, in words."""
    if (net := pays("tie_refund")) in (0, -1):
        return "A tie loses." if net else "A tie pushes."
    return f"A tie returns {percent_text(1 + net)} of the stake."


def wins_if(wins: Callable[[Event], bool], line: str) -> Callable[[Event, Pays], Result]:
    """Settles a wager that is paid by one line of the paytable, or else lost."""
    return lambda event, pays: ("win", pays(line)) if wins(event) else LOSE
