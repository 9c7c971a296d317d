"""Playing without skips: a rule picks one of the two buttons on whatever card is on the table."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from math import prod

from oddsdb.core.bets import Bet, Outcome
from oddsdb.core.decimals import decimal_text
from oddsdb.core.words import counted
from oddsdb.games.hilo.rules import CALLS, RANKS, Button, Pricing, buttons_on, chance

MAX_CALLS = 5

# A strategy takes the button that scores higher. The score knows a call's winning ranks and its return.
STRATEGIES: dict[str, Callable[[int, Fraction], Fraction | int]] = {
    "cheaper": lambda ranks, returns: returns,
    "dearer": lambda ranks, returns: -returns,
    "likelier": lambda ranks, returns: ranks,
    "unlikelier": lambda ranks, returns: -ranks,
    "random": lambda ranks, returns: 0,
}

# For each card, two equally likely picks: both buttons if they score the same, else the better one twice.
Picks = tuple[tuple[Button, Button], ...]


@cache
def picks(pricing: Pricing, strategy: str) -> Picks:
    score = {k: STRATEGIES[strategy](k, chance([k]) * pricing.payout([k])) for k in CALLS}

    def pick(first: Button, second: Button) -> tuple[Button, Button]:
        lead = score[first.winning_ranks] - score[second.winning_ranks]
        return (first if lead >= 0 else second), (second if lead <= 0 else first)

    return tuple(pick(*buttons_on(rank)) for rank in RANKS)


@cache
def _right_runs(chosen: Picks, calls: int) -> dict[tuple[int, ...], list[int]]:
    """Counts the sequences of cards and picks that are right so far: by the calls made, then the table card."""
    if calls == 0:
        return {(): [1] * len(RANKS)}
    runs: dict[tuple[int, ...], list[int]] = {}
    for made, by_card in _right_runs(chosen, calls - 1).items():
        for ways, pair in zip(by_card, chosen, strict=True):
            for button in pair if ways else ():
                after = runs.setdefault(tuple(sorted((*made, button.winning_ranks))), [0] * len(RANKS))
                for rank in button.wins_on:
                    after[rank - 1] += ways
    return runs


def right_chance(pricing: Pricing, strategy: str, calls: int) -> Fraction:
    """The chance that so many calls are all right."""
    ways = sum(map(sum, _right_runs(picks(pricing, strategy), calls).values()))
    return Fraction(ways, len(RANKS) * (2 * len(RANKS)) ** calls)


def _text(ticks: int | Fraction, decimals: int) -> str:
    if isinstance(ticks, Fraction):
        return decimal_text(ticks / 10**decimals, decimals)
    return f"{ticks // 10**decimals}.{ticks % 10**decimals:0{decimals}d}"


def strategy_bet(pricing: Pricing, strategy: str, calls: int) -> Bet:
    """The first card is random, each drawn card is the next table card, and the run is cashed out at the end."""
    tops, bottoms = ({k: pricing.step(k).as_integer_ratio()[side] for k in CALLS} for side in (0, 1))
    ways: Counter[int | Fraction] = Counter()
    for made, by_card in _right_runs(picks(pricing, strategy), calls).items():
        top, bottom = prod(map(tops.__getitem__, made)), prod(map(bottoms.__getitem__, made))
        ways[pricing.ticks(top, bottom, calls)] += sum(by_card)

    cases, unit = len(RANKS) * (2 * len(RANKS)) ** calls, 10**pricing.decimals
    outcomes = [
        Outcome(
            f"pays_{_text(ticks, pricing.decimals)}", Fraction(count, cases), Fraction(ticks - unit, unit)
        )
        for ticks, count in sorted(ways.items(), reverse=True)
    ]
    return pricing.bet(
        f"strategy/{strategy}/{calls}",
        f"{strategy} button for {counted(calls, 'call')}",
        (*outcomes, Outcome("wrong", 1 - right_chance(pricing, strategy, calls), Fraction(-1))),
        "The first card is random, and no card is skipped.",
    )
