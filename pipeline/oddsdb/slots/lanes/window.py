"""Rules that read the whole window: the count of a symbol, and the multiplier for reels that are full of one.

Symbols are counted before any wild expands.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

from oddsdb.slots.lanes.rule import BONUS, NOTHING, TRIGGER, Rule, Win, award_of, one_lane, paired, win_of
from oddsdb.slots.rules import Bonus, Column, FreeSpins, FullScreen, Pay, Slot, reached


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
    settle = partial(award_of, TRIGGER, feature.symbol, feature.spins)
    return _counter(slot, slot.members(feature.symbol), settle)


def window_bonus(slot: Slot, bonus: Bonus) -> Rule:
    return _counter(slot, bonus.symbols, partial(award_of, BONUS, bonus.name, bonus.plays))


class _Blocks(NamedTuple):
    # Each symbol that fills the last reel, with the number of neighbouring reels that it fills.
    widths: tuple[tuple[str, int], ...]
    multiplier: int


def _blocks(slot: Slot, screen: FullScreen) -> Rule:
    def fills(symbol: str, seen: str) -> bool:
        stands_in = screen.wilds_count and seen in slot.wilds and symbol in slot.wilds[seen].replaces
        return seen == symbol or stands_in

    @cache
    def see(column: Column, _: int) -> tuple[str, ...]:
        shown = slot.expanded(column)
        return tuple(
            symbol for symbol in sorted(screen.symbols) if all(fills(symbol, seen) for seen in shown)
        )

    def step(blocks: _Blocks, reel: int, filling: tuple[str, ...]) -> _Blocks:
        widths = [(symbol, dict(blocks.widths).get(symbol, 0) + 1) for symbol in filling]
        # A block that starts too late can never earn a multiplier.
        latest = 0 if screen.from_left else len(slot.reels) - min(screen.multipliers)
        widths = [(symbol, width) for symbol, width in widths if reel + 1 - width <= latest]
        widest = reached(screen.multipliers, max((width for _, width in widths), default=0))
        return _Blocks(tuple(widths), max(blocks.multiplier, screen.multipliers.get(widest, 1)))

    return Rule(one_lane(slot), see, _Blocks((), 1), step, lambda _: NOTHING)


def on_full_screen(slot: Slot, screen: FullScreen, rule: Rule) -> Rule:
    """The same rule, with its wins multiplied."""

    def settle(case: Any, blocks: _Blocks) -> Win:
        win, times = rule.settle(case), blocks.multiplier
        return win._replace(steps=win.steps * times, screen=times) if win.steps else win

    return paired(rule, _blocks(slot, screen), settle)
