"""The multiplier for reels that are full of one symbol."""

from functools import cache
from typing import Any, NamedTuple

from oddsdb.slots.lanes.rule import NOTHING, Rule, Win, one_lane, paired
from oddsdb.slots.rules import Column, FullScreen, Slot, reached


class _Blocks(NamedTuple):
    # Each symbol that fills the last reel, with the number of neighbouring reels that it fills.
    widths: tuple[tuple[str, int], ...]
    multiplier: int


def _blocks(slot: Slot, screen: FullScreen) -> Rule:
    def fills(symbol: str, seen: str) -> bool:
        return seen == symbol or (
            screen.wilds_count and seen in slot.wilds and symbol in slot.wilds[seen].replaces
        )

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
        win = rule.settle(case)
        return (
            win._replace(steps=win.steps * blocks.multiplier, screen=blocks.multiplier) if win.steps else win
        )

    return paired(rule, _blocks(slot, screen), settle)
