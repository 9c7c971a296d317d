"""Wins by the count of a symbol anywhere in the window. They are counted before any wild expands."""

from collections.abc import Callable, Mapping

from oddsdb.games.own_games.slots.lanes.rule import BONUS, NOTHING, TRIGGER, Rule, Win, one_lane, win_of
from oddsdb.games.own_games.slots.rules import Bonus, FreeSpins, Pay, Slot, reached


def _counter(slot: Slot, symbols: frozenset[str], settle: Callable[[int], Win]) -> Rule:
    counted = slot.with_stand_ins(symbols)
    return Rule(
        one_lane(slot),
        see=lambda column, _: sum(symbol in counted for symbol in column),
        start=0,
        step=lambda count, _, more: count + more,
        settle=settle,
    )


def _awarding(kind: str, name: str, plays: Mapping[int, int]) -> Callable[[int], Win]:
    return lambda count: Win(0, n, 0, kind, name, plays[n]) if (n := reached(plays, count)) else NOTHING


def scatter(slot: Slot, pay: Pay) -> Rule:
    return _counter(slot, pay.symbols, lambda count: win_of(slot, "scatter", pay, count))


def trigger(slot: Slot, feature: FreeSpins) -> Rule:
    return _counter(slot, slot.members(feature.symbol), _awarding(TRIGGER, feature.symbol, feature.spins))


def window_bonus(slot: Slot, bonus: Bonus) -> Rule:
    return _counter(slot, bonus.symbols, _awarding(BONUS, bonus.name, bonus.plays))
