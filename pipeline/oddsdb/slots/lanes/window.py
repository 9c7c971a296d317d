"""Wins by the count of a symbol anywhere in the window. They are counted before any wild expands."""

from collections.abc import Callable
from functools import partial

from oddsdb.slots.lanes.rule import BONUS, TRIGGER, Rule, Win, award_of, one_lane, win_of
from oddsdb.slots.rules import Bonus, FreeSpins, Pay, Slot


def _counter(slot: Slot, symbols: frozenset[str], settle: Callable[[int], Win]) -> Rule:
    counted = slot.with_stand_ins(symbols)
    return Rule(
        one_lane(slot),
        see=lambda column, _: sum(symbol in counted for symbol in column),
        start=0,
        step=lambda count, _, more: count + more,
        settle=settle,
    )


def scatter(slot: Slot, pay: Pay) -> Rule:
    return _counter(slot, pay.symbols, lambda count: win_of(slot, "scatter", pay, count))


def trigger(slot: Slot, feature: FreeSpins) -> Rule:
    return _counter(
        slot, slot.members(feature.symbol), partial(award_of, TRIGGER, feature.symbol, feature.spins)
    )


def window_bonus(slot: Slot, bonus: Bonus) -> Rule:
    return _counter(slot, bonus.symbols, partial(award_of, BONUS, bonus.name, bonus.plays))
