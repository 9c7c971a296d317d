"""Wins along paylines."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from oddsdb.slots.lanes.rule import BONUS, FROM_RIGHT, NOTHING, Rule, Win, award_of, better_of, win_of
from oddsdb.slots.rules import Bonus, Slot


class _Line(NamedTuple):
    # The unbroken runs: the pay's place, the multiplier of its wilds, and whether it holds the symbol itself.
    runs: tuple[tuple[int, int, bool], ...]
    # The count of each of `pays_anywhere`.
    counts: tuple[int, ...]
    # The best win that is certain, and the best of the unbroken runs that one more symbol could still spoil.
    certain: Win
    spoilable: Win = NOTHING

    @property
    def best(self) -> Win:
        return max(self.certain, self.spoilable)


def _from_left(slot: Slot) -> Rule:
    @cache
    def step(line: _Line, reel: int, symbol: str) -> _Line:
        runs, certain, spoilable = [], line.certain, NOTHING
        for place, times, is_natural in line.runs:
            pay = slot.pays[place]
            if worth := slot.worth(symbol, pay):
                times, is_natural = slot.stacked(times, worth), is_natural or symbol in pay.symbols
                runs.append((place, times, is_natural))
                if pay.ends_at:
                    spoilable = max(spoilable, win_of(slot, "line", pay, reel + 1, place=place))
                elif is_natural:
                    certain = max(certain, win_of(slot, "line", pay, reel + 1, times, place))
                elif slot.wilds_pay_as_symbols:
                    # Where the pays are equal, wilds alone are listed under their own name.
                    certain = max(certain, win_of(slot, "line", pay, reel + 1, 1, place + len(slot.pays)))
            elif pay.ends_at:
                certain = max(certain, win_of(slot, "line", pay, reel, place=place))
        counts = (n + (symbol in pay.symbols) for n, pay in zip(line.counts, slot.pays_anywhere, strict=True))
        return _Line(tuple(runs), tuple(counts), certain, spoilable)

    def settle(line: _Line) -> Win:
        counted = zip(slot.pays_anywhere, line.counts, strict=True)
        return max([line.best, *(win_of(slot, "line_anywhere", pay, count) for pay, count in counted)])

    start = _Line(
        tuple((place, 1, False) for place in range(len(slot.pays))), (0,) * len(slot.pays_anywhere), NOTHING
    )
    expanded = cache(slot.expanded)
    return Rule(slot.lines, lambda column, row: expanded(column)[row], start, step, settle)


def _from_right(slot: Slot, left: Rule) -> Rule:
    """A case is the last symbols of the line, as far back as they form a run. It is read backwards at the end."""

    @cache
    def read(symbols: Sequence[str]) -> _Line:
        line = left.step(read(symbols[:-1]), len(symbols) - 1, symbols[-1]) if symbols else left.start
        assert isinstance(line, _Line)
        return line

    def step(run: tuple[str, ...], _: int, symbol: str) -> tuple[str, ...]:
        run = (*run, symbol)
        while run and not read(run).runs:
            run = run[1:]
        return run

    def settle(run: tuple[str, ...]) -> Win:
        win = read(run[::-1]).best
        if len(run) == len(slot.reels) and (other := left.settle(read(run))).steps >= win.steps:
            return other
        return win._replace(kind=win.kind + FROM_RIGHT) if win.length else NOTHING

    return Rule(left.lanes, left.see, (), step, settle)


def line_rules(slot: Slot) -> list[Rule]:
    left = _from_left(slot)
    if not slot.both_ways:
        return [left]
    # A run across all reels is paid once. The rule from the right has seen it whole, and settles it.
    short = replace(left, settle=lambda line: NOTHING if line.runs else left.settle(line))
    right = _from_right(slot, left)
    return [better_of(short, right)] if slot.both_ways == "best" else [short, right]


def line_bonus(slot: Slot, bonus: Bonus) -> Rule:
    """A case is the length of the run from the left. Wilds do not stand in, nor hide a symbol by expanding."""
    return Rule(
        slot.lines,
        see=lambda column, row: column[row] in bonus.symbols,
        start=0,
        step=lambda run, reel, matches: run + 1 if matches and run == reel else run,
        settle=partial(award_of, BONUS, bonus.name, bonus.plays),
    )
