"""The bets that the logs name, each found once however it is spelled."""

from bisect import bisect_left
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import fsum, inf

from oddsdb.core.bets import Bet, require_true_prizes
from oddsdb.core.errors import OddsError
from oddsdb.core.game import Game, Offer
from oddsdb.core.runs import Run
from oddsdb.core.seeds import Replay
from oddsdb.paytables.options import PlayedStakes
from oddsdb.pricing.resolver import Resolver
from oddsdb.pricing.sources import BetSource
from oddsdb.risk.walks.steps import Steps
from oddsdb.warehouse.catalog import Stored
from oddsdb.warehouse.plugins.known_games import games_for_reading


@dataclass(frozen=True)
class AuditedBet:
    bet_id: str
    game: str
    steps: Steps
    is_lumped: bool
    is_exact: bool
    # By the name of the scheme.
    replays: Mapping[str, Replay] = field(default_factory=dict, compare=False)
    # If the log has the steps that its rounds took.
    run: Run | None = field(default=None, compare=False)

    @cached_property
    def multipliers(self) -> list[float]:
        """Payouts per unit staked, in rising order. Below 0 where a round loses more than its stake."""
        return [(net.numerator + net.denominator) / net.denominator for net in self.steps.nets]

    @cached_property
    def chances(self) -> list[float]:
        return list(map(float, self.steps.chances))

    @cached_property
    def return_to_player(self) -> float:
        return fsum(chance * paid for chance, paid in zip(self.chances, self.multipliers, strict=True))

    def nearest(self, ratio: float, cap: float = inf) -> Fraction:
        """The multiplier that comes nearest to this payout / stake, once it is cut to `cap`."""
        above = bisect_left(self.multipliers, ratio)
        around = range(max(above - 1, 0), min(above + 1, len(self.multipliers)))
        return self.steps.nets[min(around, key=lambda n: abs(min(self.multipliers[n], cap) - ratio))] + 1


class Catalogue:
    """With `steps_taken`, an id of a game with steps says how far a round went, and not what was planned."""

    def __init__(self, resolver: Resolver, steps_taken: bool) -> None:
        self._resolver, self._steps_taken = resolver, steps_taken
        self.bets: list[AuditedBet] = []
        self._places: dict[str, int] = {}

    @cached_property
    def _games_with_steps(self) -> dict[str, Game]:
        games = games_for_reading(Stored()).games
        return {name: found.game for name, found in games.items() if found.game.read_run}

    def run_of(self, bet_id: str) -> Run | None:
        wanted = bet_id.strip().strip("/")
        game = self._games_with_steps.get(wanted.partition("/")[0].lower())
        return (
            game.read_run(wanted, self._resolver.finder.settings_of(game.name))
            if game and game.read_run
            else None
        )

    def _add(self, bet: Bet, offer: Offer, run: Run | None = None) -> int:
        if bet.bet_id not in self._places:
            require_true_prizes(bet)
            self._places[bet.bet_id] = len(self.bets)
            replays = {replay.draw.scheme.name.lower(): replay for replay in offer.replays}
            self.bets.append(
                AuditedBet(
                    bet.bet_id, bet.game, Steps.of(bet), bet.is_lumped, bet.method == "exact", replays, run
                )
            )
        return self._places[bet.bet_id]

    def id_of(self, source: BetSource, played: PlayedStakes) -> str:
        """Enters a bet by its id, or from its file or frame. `place_of` then knows the id that this gives."""
        bet, offer = self._resolver.one(source, played)
        run = self.run_of(bet.bet_id) if self._steps_taken else None
        if run and not run.has_one_reading:
            raise OddsError(
                f"--steps taken needs each round's own last step, and --bet gives all rounds that of {bet.bet_id}. "
                "Take it from a column with --bet-template, or give --steps planned."
            )
        self._add(bet, offer, run)
        return bet.bet_id

    def require_steps(self) -> None:
        if self._steps_taken and not any(bet.run for bet in self.bets):
            raise OddsError(
                f"--steps taken is for the ids of {', '.join(sorted(self._games_with_steps))}, and the log has "
                f"none. {self.bets[0].bet_id} is fixed before its round, so leave out --steps."
            )

    def _place_as_taken(self, bet_id: str) -> int | None:
        run = self.run_of(bet_id)
        if run and run.refusal:
            raise OddsError(f"{run.bet.bet_id} cannot be tested by --steps taken. {run.refusal}")
        return self._add(run.bet, Offer(), run) if run else None

    def _place_as_planned(self, bet_id: str, cure: str) -> int:
        try:
            return self._add(*self._resolver.one(bet_id))
        except OddsError as error:
            cure = "" if "/" in bet_id else cure
            with suppress(OddsError):
                cure = "If the log has the steps taken, give --steps taken." if self.run_of(bet_id) else cure
            raise OddsError(f"{error} {cure}".strip()) from error

    def place_of(self, bet_id: str, cure: str = "") -> int:
        """The bet's place in `bets`. `cure` is added to the error for an id that names no game."""
        if bet_id not in self._places:
            taken = self._place_as_taken(bet_id) if self._steps_taken else None
            self._places[bet_id] = self._place_as_planned(bet_id, cure) if taken is None else taken
        return self._places[bet_id]
