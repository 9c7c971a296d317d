"""Casino games as rule cards: what is drawn, and how each wager settles on it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from oddsdb.core.bets import Bet, Outcome
from oddsdb.core.game import Player
from oddsdb.core.seeds import Replay, SeedDraw

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Event = TypeVar("Event")
# Gives the net units of a win on a line of the paytable.
Pays = Callable[[str], Fraction]
# An outcome's name and its net units.
Result = tuple[str, Fraction]

LOSE: Result = ("lose", Fraction(-1))
PUSH: Result = ("push", Fraction(0))


@dataclass(frozen=True)
class Draw(Generic[Event]):
    """The ways in which a round can go."""

    events: Sequence[Event]
    # Counts each event. The counts may be on any scale.
    weights: Callable[[], Sequence[int | Fraction]]
    # Plays rounds with the game's own equipment, never from `weights`, and gives each one's place in `events`.
    deal: Callable[[np.random.Generator, int], NDArray[np.integer[Any]]]
    # If rounds come from seeds: how they are drawn, and the place in `events` of each row of numbers.
    seeded: tuple[SeedDraw, Callable[[Any], Any]] | None = None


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


def wins_if(wins: Callable[[Event], bool], line: str) -> Callable[[Event, Pays], Result]:
    """Settles a wager that is paid by one line of the paytable, or else lost."""
    return lambda event, pays: ("win", pays(line)) if wins(event) else LOSE


def _results(wager: Wager[Any], pays: Pays) -> list[Result]:
    return [wager.settle(event, pays) for event in wager.draw.events]


def lines_of(wager: Wager[Any]) -> set[str]:
    """The lines of the paytable that can pay it."""
    asked: set[str] = set()

    def note(line: str) -> Fraction:
        asked.add(line)
        return Fraction(1)

    _results(wager, note)
    return asked


def bet_of(game: str, wager: Wager[Any], pays: Pays) -> Bet:
    weights: dict[Result, int | Fraction] = defaultdict(int)
    for result, weight in zip(_results(wager, pays), wager.draw.weights(), strict=True):
        weights[result] += weight
    total = sum(weights.values())
    outcomes = [
        Outcome(name, Fraction(weight, total), net) for (name, net), weight in weights.items() if weight
    ]
    return Bet(
        f"{game}/{wager.path}",
        wager.name,
        tuple(outcomes),
        wager.is_featured,
        variant=wager.variant,
        wager=wager.wager or wager.path.removeprefix(f"{wager.variant}/"),
        rtp=wager.rtp,
        is_paid_in_parts=wager.is_paid_in_parts,
        variant_label=wager.variant_label,
        wager_label=wager.wager_label,
        payout_label=wager.payout_label(pays) if wager.payout_label else None,
    )


def player_of(wager: Wager[Any], pays: Pays) -> Player:
    import numpy as np

    nets = np.array([float(net) for _, net in _results(wager, pays)])
    return lambda rng, rounds: nets[wager.draw.deal(rng, rounds)]


def replays_of(wager: Wager[Any], pays: Pays) -> list[Replay]:
    if not wager.draw.seeded:
        return []
    draw, places = wager.draw.seeded

    def paid(numbers: Any) -> Any:
        import numpy as np

        return np.take([float(net + 1) for _, net in _results(wager, pays)], places(numbers))

    return [Replay(draw, paid)]
