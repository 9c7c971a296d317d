"""The bets that the logs name, each found once however it is spelled."""

from bisect import bisect_left
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import fsum, inf
from typing import Any

import numpy as np

from oddsdb.auditing.payouts.caps import Doubles
from oddsdb.core.bets import Bet, require_true_prizes
from oddsdb.core.errors import OddsError
from oddsdb.core.game import Game, Offer
from oddsdb.core.runs import Run
from oddsdb.core.seeds import Replay
from oddsdb.pricing.bet_finder import BetFinder
from oddsdb.risk.walks.steps import Steps
from oddsdb.runtime.paths import StrPath
from oddsdb.warehouse.catalog import Stored
from oddsdb.warehouse.plugins.known_games import games_for_reading


@dataclass(frozen=True)
class AuditedBet:
    bet_id: str
    game: str
    steps: Steps
    is_lumped: bool
    has_true_shape: bool
    # By the name of the scheme.
    replays: Mapping[str, Replay] = field(default_factory=dict, compare=False)
    # If the log has the steps that its rounds took.
    run: Run | None = field(default=None, compare=False)

    @cached_property
    def multipliers(self) -> list[float]:
        """Payouts per unit staked, in rising order. Below 0 where a round loses more than its stake."""
        return [(net.numerator + net.denominator) / net.denominator for net in self.steps.nets]

    @cached_property
    def chances_below(self) -> Doubles:
        """The chance of less than each multiplier, and then 1."""
        return np.cumsum([0.0, *map(float, self.steps.chances)])

    @cached_property
    def return_to_player(self) -> float:
        return fsum(
            float(chance) * paid for chance, paid in zip(self.steps.chances, self.multipliers, strict=True)
        )

    def nearest(self, ratio: float, cap: float = inf) -> Fraction:
        """The multiplier that comes nearest to this payout / stake, once it is cut to `cap`."""
        above = bisect_left(self.multipliers, ratio)
        around = range(max(above - 1, 0), min(above + 1, len(self.multipliers)))
        return self.steps.nets[min(around, key=lambda n: abs(min(self.multipliers[n], cap) - ratio))] + 1


def _steps(bet: Bet) -> Steps:
    """A bet that is won or lost has nothing to merge, and a log may name many thousands of them."""
    if len(bet.outcomes) == 2:
        win, loss = bet.outcomes
        if loss.net_units < win.net_units and win.probability and loss.probability and bet.method == "exact":
            return Steps((loss.net_units, win.net_units), (loss.probability, win.probability))
    return Steps.of(bet)


class Catalogue:
    """With `steps_taken`, an id of a game with steps says how far a round went, and not what was planned."""

    def __init__(self, finder: BetFinder, steps_taken: bool) -> None:
        self._finder, self._steps_taken = finder, steps_taken
        self.bets: list[AuditedBet] = []
        self._places: dict[str, int] = {}

    @cached_property
    def games_with_steps(self) -> dict[str, Game]:
        games = games_for_reading(Stored()).games
        return {name: found.game for name, found in games.items() if found.game.read_run}

    def run_of(self, bet_id: str) -> Run | None:
        wanted = bet_id.strip().strip("/")
        game = self.games_with_steps.get(wanted.partition("/")[0].lower())
        return game.read_run(wanted, self._finder.settings_of(game.name)) if game and game.read_run else None

    def _add(self, bet: Bet, offer: Offer, run: Run | None = None) -> int:
        if bet.bet_id not in self._places:
            require_true_prizes(bet)
            self._places[bet.bet_id] = len(self.bets)
            replays = {replay.draw.scheme.name.lower(): replay for replay in offer.replays}
            self.bets.append(
                AuditedBet(
                    bet.bet_id, bet.game, _steps(bet), bet.is_lumped, bet.method == "exact", replays, run
                )
            )
        return self._places[bet.bet_id]

    def id_of(self, given: StrPath, **file_options: Any) -> str:
        """Enters a bet by its id or from its file. `place_of` then knows the id that this gives."""
        bet, offer = self._finder.offer_in(given, **file_options)
        return self.bets[self._add(bet, offer, self.run_of(bet.bet_id) if self._steps_taken else None)].bet_id

    def _place_as_taken(self, bet_id: str) -> int | None:
        run = self.run_of(bet_id)
        if run and run.refusal:
            raise OddsError(f"{run.bet.bet_id} cannot be tested by --steps taken. {run.refusal}")
        return self._add(run.bet, Offer(), run) if run else None

    def _place_as_planned(self, bet_id: str, cure: str) -> int:
        try:
            return self._add(*self._finder.offer(bet_id))
        except OddsError as error:
            cure *= "/" not in bet_id
            with suppress(OddsError):
                cure = "If the log has the steps taken, give --steps taken." if self.run_of(bet_id) else cure
            raise OddsError(f"{error} {cure}".strip()) from error

    def place_of(self, bet_id: str, cure: str = "") -> int:
        """The bet's place in `bets`. `cure` is added to the error for an id that names no game."""
        if bet_id not in self._places:
            taken = self._place_as_taken(bet_id) if self._steps_taken else None
            self._places[bet_id] = self._place_as_planned(bet_id, cure) if taken is None else taken
        return self._places[bet_id]
