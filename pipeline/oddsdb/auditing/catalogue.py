"""The bets that the logs name, each found once however it is spelled."""

from bisect import bisect_left
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import fsum, inf

from oddsdb.auditing.options import AuditOptions
from oddsdb.auditing.payouts.rules import PayoutRules
from oddsdb.auditing.terms import TermsInForce
from oddsdb.core.bets import Bet, require_true_prizes
from oddsdb.core.errors import OddsError
from oddsdb.core.game import Game, Offer
from oddsdb.core.house_games import HouseGame, is_pattern, name_key
from oddsdb.core.jackpots import Jackpot
from oddsdb.core.runs import Run
from oddsdb.core.seeds import Replay
from oddsdb.pricing.resolver import Resolver
from oddsdb.risk.walks.steps import Steps
from oddsdb.warehouse.catalog import Stored
from oddsdb.warehouse.plugins.bet_finder import Listed
from oddsdb.warehouse.plugins.known_games import games_for_reading


@dataclass(frozen=True)
class AuditedBet:
    """A bet as one of the house's games offers it. `name` is that game's, or "" for rounds that have only an id."""

    name: str
    bet_id: str
    game: str
    rules: PayoutRules
    # What the house says that players' mistakes add to the edge.
    extra_edge: float
    steps: Steps
    is_lumped: bool
    is_exact: bool
    jackpot: Jackpot | None = None
    # By the name of the scheme.
    replays: Mapping[str, Replay] = field(default_factory=dict, compare=False)
    # If the log has the steps that its rounds took.
    run: Run | None = field(default=None, compare=False)

    def __str__(self) -> str:
        return f"{self.name} ({self.bet_id})" if self.name else self.bet_id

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


def only_bet(resolver: Resolver, game: HouseGame) -> Listed:
    """For rounds that say no more than the game's name. An honest game is accused if its bet is a guess."""
    if game.is_stand_in:
        raise OddsError(
            f"{game.name} is known only by its edge and deviation, so its payouts cannot be tested. Give it a bet "
            "or a paytable under [house], or leave its rounds out and give their totals to oddsdb hold."
        )
    first, *others = game.bets
    if others or is_pattern(first) or (found := resolver.listed(game.name))[1:]:
        what = "has shares, which are only typical" if others else "stands for several bets"
        start = first.partition("*")[0].partition("?")[0].rpartition("/")[0]
        raise OddsError(
            f"{game.name} {what}, and an audit needs each round's own bet. Log that in a column, and give the game "
            f'a template under [house] that spells its id, such as template = "{start or "game"}/{{wager}}".'
        )
    return found[0]


class Catalogue:
    """In a log of the steps taken, an id of a game with steps says how far a round went, and not what was planned."""

    def __init__(self, resolver: Resolver, terms: TermsInForce, options: AuditOptions) -> None:
        self.resolver, self.terms, self.options = resolver, terms, options
        self.bets: list[AuditedBet] = []
        # By the house's name, and the id as it is spelled.
        self._places: dict[tuple[str, str | None], int] = {}

    @cached_property
    def _games_with_steps(self) -> dict[str, Game]:
        games = games_for_reading(Stored()).games
        return {name: found.game for name, found in games.items() if found.game.read_run}

    def run_of(self, bet_id: str) -> Run | None:
        wanted = bet_id.strip().strip("/")
        game = self._games_with_steps.get(wanted.partition("/")[0].lower())
        if not (game and game.read_run):
            return None
        return game.read_run(wanted, self.resolver.finder.settings_of(game.name))

    def _add(self, name: str, bet: Bet, offer: Offer, run: Run | None = None) -> int:
        if (name, bet.bet_id) not in self._places:
            require_true_prizes(bet)
            game = self.resolver.house_game(name) if name else None
            self._places[name, bet.bet_id] = len(self.bets)
            self.bets.append(
                AuditedBet(
                    name=name,
                    bet_id=bet.bet_id,
                    game=bet.game,
                    rules=self.terms.of(name),
                    extra_edge=float(game.extra_edge or 0) if game else 0.0,
                    steps=Steps.of(bet),
                    is_lumped=bet.is_lumped,
                    is_exact=bet.method == "exact",
                    jackpot=bet.jackpot,
                    replays={replay.draw.scheme.name.lower(): replay for replay in offer.replays},
                    run=run,
                )
            )
        return self._places[name, bet.bet_id]

    def enter(self, name: str, listed: Listed) -> int:
        """The one bet of `--bet` or of a name. `place_of` then knows its id, even if it came from a file."""
        bet, offer = listed
        run = self.run_of(bet.bet_id) if self.options.has_steps_taken(name) else None
        if run and not run.has_one_reading:
            way = "a template under [house]" if name else "--bet-template"
            planned = self.options.way_to_say(name, "planned")
            raise OddsError(
                f"A log of the steps taken needs each round's own last step, and {name or '--bet'} gives all rows that "
                f"of {bet.bet_id}. Take it from a column with {way}, or give {planned}."
            )
        return self._add(name, bet, offer, run)

    def require_steps(self) -> None:
        if self.options.steps == "taken" and not any(bet.run for bet in self.bets):
            raise OddsError(
                f"--steps taken is for the ids of {', '.join(sorted(self._games_with_steps))}, and the log has "
                f"none. {self.bets[0].bet_id} is fixed before its round, so leave out --steps."
            )

    def _place_as_taken(self, name: str, bet_id: str) -> int | None:
        run = self.run_of(bet_id)
        if run and run.refusal:
            raise OddsError(f"{run.bet.bet_id} cannot be tested by --steps taken. {run.refusal}")
        return self._add(name, run.bet, Offer(), run) if run else None

    def _place_as_planned(self, name: str, bet_id: str, cure: str) -> int:
        try:
            return self._add(name, *self.resolver.finder.offer(bet_id))
        except OddsError as error:
            # If this is a name that a mistake in the settings hid, that mistake is raised.
            if self.resolver.house_game(bet_id):
                raise OddsError(
                    f"{bet_id} is a name of the house, and no id. Give a column of names with --bet-column."
                ) from error
            cure = "" if "/" in bet_id else cure
            with suppress(OddsError):
                if self.run_of(bet_id):
                    cure = f"If the log has the steps taken, give {self.options.way_to_say(name, 'taken')}."
            raise OddsError(f"{error} {cure}".strip()) from error

    def _find(self, name: str, bet_id: str | None, cure: str) -> int:
        if bet_id is None:
            return self.enter(name, only_bet(self.resolver, self.resolver.house_games[name_key(name)]))
        taken = self._place_as_taken(name, bet_id) if self.options.has_steps_taken(name) else None
        return self._place_as_planned(name, bet_id, cure) if taken is None else taken

    def place_of(self, name: str, bet_id: str | None, cure: str = "") -> int:
        """The place in `bets` of an id, or else of the name's one bet. `cure` is for an id that names no game."""
        if (name, bet_id) not in self._places:
            self._places[name, bet_id] = self._find(name, bet_id, cure)
        return self._places[name, bet_id]
