"""The bets that the logs name, each found once however it is spelled."""

from bisect import bisect_left
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from oddsdb.errors import OddsError
from oddsdb.risk.steps import Steps
from oddsdb.warehouse.finding import BetFinder


@dataclass(frozen=True)
class AuditedBet:
    bet_id: str
    game: str
    steps: Steps

    @cached_property
    def multipliers(self) -> list[float]:
        """Payouts per unit staked, in rising order. Below 0 where a round loses more than its stake."""
        return [(net.numerator + net.denominator) / net.denominator for net in self.steps.nets]

    def nearest(self, ratio: float) -> Fraction:
        above = bisect_left(self.multipliers, ratio)
        around = range(max(above - 1, 0), min(above + 1, len(self.multipliers)))
        return self.steps.nets[min(around, key=lambda n: abs(self.multipliers[n] - ratio))] + 1


class Catalogue:
    def __init__(self, finder: BetFinder) -> None:
        self._finder = finder
        self.bets: list[AuditedBet] = []
        self._places: dict[str, int] = {}

    def place_of(self, bet_id: str, cure: str = "") -> int:
        """The bet's place in `bets`. `cure` is added to the error for an id that names no game."""
        if bet_id not in self._places:
            try:
                bet = self._finder.find(bet_id)
            except OddsError as error:
                raise OddsError(f"{error} {cure * ('/' not in bet_id)}".strip()) from error
            if bet.bet_id not in self._places:
                self._places[bet.bet_id] = len(self.bets)
                self.bets.append(AuditedBet(bet.bet_id, bet.game, Steps.of(bet)))
            self._places[bet_id] = self._places[bet.bet_id]
        return self._places[bet_id]
