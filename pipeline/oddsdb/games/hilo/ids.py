"""Reads a hi-lo bet id, at any setting, into the bet and the way it is played."""

import re
from dataclasses import dataclass, replace
from itertools import islice, pairwise

from oddsdb.core.bets import Bet
from oddsdb.core.errors import OddsError, unknown
from oddsdb.core.runs import Run, run_of
from oddsdb.games.hilo import strategies
from oddsdb.games.hilo.rules import BUTTONS, CALLS, ROUNDINGS, Button, Pricing, chance
from oddsdb.games.hilo.runs import MAX_CALLS, button_bet, ladder, run_bet
from oddsdb.intake.values.typed import parse_rtp, parse_whole


@dataclass(frozen=True)
class Plan:
    """Each call is made with the buttons in `wanted` (skipping to a card that has one), or by a strategy."""

    pricing: Pricing
    bet: Bet
    wanted: tuple[tuple[Button, ...], ...] = ()
    strategy: str | None = None
    calls: int = 0

    def run(self) -> Run:
        if not self.strategy:
            chances = (chance([buttons[0].winning_ranks]) for buttons in self.wanted)
            return run_of(self.pricing.bet_id("*"), self.bet, "call", chances)
        right = (strategies.right_chance(self.pricing, self.strategy, n) for n in range(self.calls + 1))
        chances = (after / before for before, after in pairwise(right))
        return replace(
            run_of(self.pricing.bet_id("strategy", self.strategy, "*"), self.bet, "call", chances),
            refusal="The player sees a card before each call, and a strategy's id does not say which. Log the "
            f"winning ranks of each call, as in {self.pricing.bet_id('run', '12-10-9')}.",
        )


def _offering(winning_ranks: int) -> tuple[Button, ...]:
    return tuple(button for button in BUTTONS if button.winning_ranks == winning_ranks)


def _call(text: str) -> int:
    return parse_whole(text, "number of winning ranks", CALLS[0], CALLS[-1])


def read_plan(bet_id: str) -> Plan | None:
    """None if the id has no hi-lo shape. An id with the shape and a wrong part gets an error that says so."""
    parts = bet_id.lower().split("/")[1:]
    if len(parts) < 4 or parts[0] not in ROUNDINGS:
        return None
    pricing = Pricing(parts[0], parse_rtp(parts[1]))
    match parts[2:]:
        case ["run", route]:
            if route.count("-") >= MAX_CALLS:
                raise OddsError(f"A run has at most {MAX_CALLS} calls.")
            calls = [_call(text) for text in route.split("-")]
            return Plan(pricing, run_bet(pricing, calls), tuple(map(_offering, calls)))
        case ["ladder", shape] if found := re.fullmatch(r"(\d+)[x×](\d+)", shape):
            k, length = _call(found[1]), parse_whole(found[2], "number of calls", 1, MAX_CALLS)
            bet, _ = next(islice(ladder(pricing, k), length - 1, None))
            return Plan(pricing, bet, (_offering(k),) * length)
        case ["strategy", strategy, count]:
            if strategy not in strategies.STRATEGIES:
                raise unknown("strategy", strategy, strategies.STRATEGIES)
            length = parse_whole(count, "number of calls", 1, strategies.MAX_CALLS)
            return Plan(pricing, strategies.strategy_bet(pricing, strategy, length), (), strategy, length)
        case [card, name]:
            on_card = [button for button in BUTTONS if button.card.lower() == card]
            for button in on_card:
                if button.name == name:
                    return Plan(pricing, button_bet(pricing, button), ((button,),))
            if on_card:
                raise unknown("bet id", bet_id, [pricing.bet_id(b.card, b.name) for b in on_card])
    return None
