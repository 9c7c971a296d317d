"""Every hi-lo bet at the given settings, and the raw tables that say what each one is."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from statistics import fmean
from typing import Any

from oddsdb.core.bets import Bet
from oddsdb.core.decimals import decimal_text
from oddsdb.core.game import Table
from oddsdb.games.hilo import strategies
from oddsdb.games.hilo.routes import TARGETS, best_route
from oddsdb.games.hilo.rules import BUTTONS, CALLS, RANKS, ROUNDINGS, SKIP_ALLOWANCE, Pricing
from oddsdb.games.hilo.runs import MAX_CALLS, button_bet, ladder, run_bet

# A raw table, a bet, and its row in that table.
Listed = tuple[str, Bet, dict[str, Any]]


def _buttons(pricing: Pricing) -> Iterator[Listed]:
    for button in BUTTONS:
        k = button.winning_ranks
        row = {
            "card_rank": button.rank,
            "card": button.card,
            "button": button.name,
            "winning_ranks": k,
            "step_multiplier": pricing.step(k),
            "payout_multiplier": pricing.payout([k]),
            "shown_step": pricing.shown_step(k),
        }
        yield "hilo_buttons", button_bet(pricing, button), row


def _ladders(pricing: Pricing) -> Iterator[Listed]:
    for k in CALLS:
        for calls, (bet, payout) in enumerate(ladder(pricing, k), 1):
            row = {
                "winning_ranks": k,
                "calls": calls,
                "payout": decimal_text(payout, pricing.decimals),
                "payout_multiplier": payout,
            }
            yield "hilo_ladders", bet, row


def _strategies(pricing: Pricing) -> Iterator[Listed]:
    for strategy in strategies.STRATEGIES:
        for calls in range(1, strategies.MAX_CALLS + 1):
            bet = strategies.strategy_bet(pricing, strategy, calls)
            yield "hilo_strategies", bet, {"strategy": strategy, "calls": calls}


def _routes(pricing: Pricing) -> Iterator[Listed]:
    # The search counts on the rtp being charged once.
    for target in () if pricing.rounding == "compounding" else TARGETS:
        route = best_route(pricing, target)
        row = {"target": target, "calls": len(route), "payout_multiplier": pricing.payout(route)}
        yield "hilo_routes", run_bet(pricing, route), row


def _ladder_skips(winning_ranks: int) -> Iterator[dict[str, float]]:
    """For 1, 2, ... calls: the skips of a run that gets there, and of any attempt.

    A skip is free and draws a fresh card. The card drawn for a right call is the next table card, and may offer the
    call again. That chance is the same for all buttons with these winning ranks, so each call's skips are independent.
    """
    buttons = [button for button in BUTTONS if button.winning_ranks == winning_ranks]
    offering = {button.rank for button in buttons}
    fresh = len(offering) / len(RANKS)
    again = fmean(len(offering.intersection(button.wins_on)) / winning_ranks for button in buttons)

    used = [1.0] + [0.0] * SKIP_ALLOWANCE
    expected = per_attempt = 0.0
    for calls in range(1, MAX_CALLS + 1):
        offered = fresh if calls == 1 else again
        searching = 0.0
        for skips, before in enumerate(used):
            used[skips] = before * offered + searching * fresh
            searching = before * (1 - offered) + searching * (1 - fresh)
        expected += (1 - offered) / fresh
        per_attempt += (1 - offered) / fresh * (winning_ranks / len(RANKS)) ** (calls - 1)
        yield {
            "winning_ranks": winning_ranks,
            "calls": calls,
            "expected_skips": expected,
            "expected_skips_per_attempt": per_attempt,
            "skips_suffice_probability": sum(used),
        }


def all_bets(rules: tuple[str, ...], rtps: tuple[Fraction, ...]) -> Iterator[Bet | Table]:
    tables = defaultdict(list)
    listed = set()
    for pricing in (Pricing(rounding, rtp) for rounding in ROUNDINGS if rounding in rules for rtp in rtps):
        for kind in (_buttons, _ladders, _strategies, _routes):
            for table, bet, row in kind(pricing):
                keys = {"bet_id": bet.bet_id, "rounding": pricing.rounding, "rtp": pricing.rtp}
                tables[table].append(keys | row)
                if bet.bet_id not in listed:
                    listed.add(bet.bet_id)
                    yield bet
    yield from (Table(name, rows) for name, rows in tables.items())
    yield Table("hilo_skips", [row for k in CALLS for row in _ladder_skips(k)])
