"""Bets whose calls are fixed in advance: a button, a ladder of one call, or any mixed run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from oddsdb.core.bets import Bet, Outcome, win_or_lose
from oddsdb.games.hilo.rules import CARD_NAMES, RANKS, Button, Pricing, chance

MAX_CALLS = 100
_WITH_SKIPS = (
    "A call is named by its number of winning ranks, and cards are skipped for free until it is offered."
)


def _outcomes(pricing: Pricing, calls: Sequence[int]) -> tuple[Outcome, ...]:
    return win_or_lose(chance(calls), pricing.payout(calls), "right", "wrong")


def button_bet(pricing: Pricing, button: Button) -> Bet:
    path, what = f"{button.card}/{button.name}", f"{button.name.replace('_', ' ')} on {button.card}"
    bet = pricing.bet(path, what, _outcomes(pricing, [button.winning_ranks]))
    card = CARD_NAMES.get(button.card, button.card)
    full_name = bet.name.replace(f" on {button.card} ", f" on {card} ")
    return replace(bet, is_featured=True, full_name=full_name, synonyms=(card,))


def ladder(pricing: Pricing, winning_ranks: int) -> Iterator[tuple[Bet, Fraction]]:
    """The bet and its payout, after 1, 2, ... right calls of one kind."""
    step, right = pricing.step(winning_ranks), Fraction(winning_ranks, len(RANKS))
    product = all_right = Fraction(1)
    for calls in range(1, MAX_CALLS + 1):
        product, all_right = product * step, all_right * right
        payout = pricing.cash_out(product, calls)
        path, what = f"ladder/{winning_ranks}x{calls}", f"ladder of {calls} × {winning_ranks} in 13"
        yield pricing.bet(path, what, win_or_lose(all_right, payout, "right", "wrong"), _WITH_SKIPS), payout


def run_bet(pricing: Pricing, calls: Sequence[int]) -> Bet:
    route = "-".join(map(str, calls))
    return pricing.bet(f"run/{route}", f"run {route}", _outcomes(pricing, calls), _WITH_SKIPS)
