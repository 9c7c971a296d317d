"""Plays hi-lo by dealing cards, many runs at a time."""

from collections.abc import Sequence
from functools import cache
from math import lcm

import numpy as np
from numpy.typing import NDArray

from oddsdb.core.arrays import Doubles, Random
from oddsdb.core.game import Player
from oddsdb.games.hilo.ids import Plan
from oddsdb.games.hilo.rules import RANKS, Button
from oddsdb.games.hilo.strategies import picks

Cards = NDArray[np.uint8]


class _Call:
    """For each table card, the buttons of which one is pressed at random."""

    def __init__(self, options: Sequence[Sequence[Button]]) -> None:
        self.width = lcm(*map(len, options))
        slots = [buttons[slot % len(buttons)] for buttons in options for slot in range(self.width)]
        self.lowest = np.array([button.wins_on[0] - 1 for button in slots], dtype=np.uint8)
        self.spans = np.array([button.winning_ranks for button in slots], dtype=np.uint8)

    def press(self, random: Random, table: Cards) -> tuple[Cards, Cards]:
        """The lowest winning card and the number of winning ranks of each run's button."""
        slots = table * np.uint8(self.width) + random.integers(self.width, size=len(table), dtype=np.uint8)
        index = slots.astype(np.intp)
        return self.lowest.take(index), self.spans.take(index)


def _after_skipping(wanted: Sequence[Button]) -> _Call:
    """The first fresh card that offers the call is any of those that do, so all its skips are one draw."""
    return _Call([[button for button in wanted if button.rank == rank] or wanted for rank in RANKS])


def _deal(random: Random, count: int) -> Cards:
    return random.integers(len(RANKS), size=count, dtype=np.uint8)


def player(plan: Plan) -> Player:
    """Rounds are independent, so the order of results is free: those that were right come first."""
    if plan.strategy:
        calls = [_Call(picks(plan.pricing, plan.strategy))] * plan.calls
    else:
        calls = [_after_skipping(wanted) for wanted in plan.wanted]

    @cache
    def net_units(made: tuple[int, ...]) -> float:
        return float(plan.pricing.payout(made) - 1)

    def play(random: Random, rounds: int) -> Doubles:
        table = _deal(random, rounds)
        history = np.zeros((rounds, 0), dtype=np.uint8)
        for call in calls:
            lowest, spans = call.press(random, table)
            drawn = _deal(random, len(table))
            # Unsigned, so a card below the lowest wraps round to far above the span.
            right = drawn - lowest < spans
            table = drawn.compress(right)
            if plan.strategy:
                history = np.column_stack([history, spans])[right]

        results = np.full(rounds, -1.0)
        if plan.strategy:
            history.sort(axis=1)
            # A run's calls as the digits of one number, so that equal runs are priced once.
            codes = history @ len(RANKS) ** np.arange(plan.calls)
            _, first, kinds = np.unique(codes, return_index=True, return_inverse=True)
            nets = np.array([net_units(tuple(made)) for made in history[first].tolist()])
            results[: len(table)] = nets[kinds]
        else:
            results[: len(table)] = net_units(tuple(wanted[0].winning_ranks for wanted in plan.wanted))
        return results

    return play
