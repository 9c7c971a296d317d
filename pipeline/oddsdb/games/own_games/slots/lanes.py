"""The rules of winning, each as a lane: something that reads one reel after another and then settles.

A payline is a lane, and so are the ways of one symbol, a scatter, and the trigger of free spins.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from oddsdb.core.errors import OddsError
from oddsdb.games.own_games.slots.limits import MAX_CASES
from oddsdb.games.own_games.slots.rules import Column, Pay, Slot, reached


class Win(NamedTuple):
    """Ordered so that the better win is the greater. Of equal ones, the longer and then the first listed is."""

    steps: int = 0
    length: int = 0
    precedence: int = 0
    kind: str = ""
    name: str = ""
    spins: int = 0


NOTHING = Win()
_Run = tuple[int, tuple[tuple[int, int], ...]]


@dataclass(frozen=True)
class Lane:
    # All that the lane needs to know of a reel's column.
    see: Callable[[int, Column], Hashable]
    start: Hashable
    # From a case, the reel and what was seen on it to the next case.
    step: Callable[[Any, int, Any], Hashable]
    settle: Callable[[Any], Win]

    def cases(self, columns: list[Counter[Column]]) -> list[Counter[Any]]:
        """The combinations that lead to each case: before every reel, and after the last."""
        layers: list[Counter[Any]] = [Counter({self.start: 1})]
        for reel, shown in enumerate(columns):
            sights: Counter[Hashable] = Counter()
            for column, weight in shown.items():
                sights[self.see(reel, column)] += weight
            after: Counter[Any] = Counter()
            for case, count in layers[-1].items():
                for sight, weight in sights.items():
                    after[self.step(case, reel, sight)] += count * weight
                check_cases(len(after))
            layers.append(after)
        return layers


def check_cases(count: int) -> None:
    if count > MAX_CASES:
        raise OddsError(
            f"The pays overlap in over {MAX_CASES:,} different cases, which is the limit. "
            "Use fewer wilds, groups or pays_anywhere."
        )


class _Line(NamedTuple):
    # The unbroken runs: the pay's place, the multiplier of its wilds, and whether it holds the symbol itself.
    runs: tuple[tuple[int, int, bool], ...]
    # The count of each of `pays_anywhere`.
    counts: tuple[int, ...]
    best: Win


def _win(slot: Slot, kind: str, pay: Pay, count: int, times: int = 1, place: int = 0) -> Win:
    length = reached(pay.prizes, count)
    return (
        Win(int(pay.prizes[length] * slot.stake) * times, length, -place, kind, pay.name)
        if length
        else NOTHING
    )


def _lines(slot: Slot) -> Iterator[Lane]:
    @cache
    def step(line: _Line, reel: int, symbol: str) -> _Line:
        runs, best = [], line.best
        for place, times, is_natural in line.runs:
            pay = slot.pays[place]
            if worth := slot.worth(symbol, pay):
                times, is_natural = slot.stacked(times, worth), is_natural or symbol in pay.symbols
                runs.append((place, times, is_natural))
                # Where the pays are equal, wilds alone are listed under their own name.
                order = place if is_natural else place + len(slot.pays)
                best = max(best, _win(slot, "line", pay, reel + 1, times if is_natural else 1, order))
        counts = (n + (symbol in pay.symbols) for n, pay in zip(line.counts, slot.pays_anywhere, strict=True))
        return _Line(tuple(runs), tuple(counts), best)

    @cache
    def settle(line: _Line) -> Win:
        counted = zip(slot.pays_anywhere, line.counts, strict=True)
        return max([line.best, *(_win(slot, "line_anywhere", pay, count) for pay, count in counted)])

    start = _Line(
        tuple((place, 1, False) for place in range(len(slot.pays))), (0,) * len(slot.pays_anywhere), NOTHING
    )

    expanded = cache(slot.expanded)

    def along(rows: tuple[int, ...]) -> Lane:
        return Lane(lambda reel, column: expanded(column)[rows[reel]], start, step, settle)

    return map(along, slot.lines)


def _ways(slot: Slot, pay: Pay) -> Lane:
    """A run is its length, and its ways by their multiplier."""

    def see(_: int, column: Column) -> tuple[int, ...]:
        return tuple(sorted(filter(None, (slot.worth(symbol, pay) for symbol in slot.expanded(column)))))

    def step(run: _Run, reel: int, worths: tuple[int, ...]) -> _Run:
        length, ways = run
        if not worths or length < reel:
            return run
        longer: Counter[int] = Counter()
        for (times, count), worth in product(ways, worths):
            longer[slot.stacked(times, worth)] += count
        if slot.stacking == "multiply":
            # A doubled way then has the same future as two plain ones, which leaves far fewer cases.
            return length + 1, ((1, _times_paid(longer.items())),)
        return length + 1, tuple(sorted(longer.items()))

    return Lane(see, (0, ((1, 1),)), step, lambda run: _win(slot, "ways", pay, run[0], _times_paid(run[1])))


def _times_paid(ways: Iterable[tuple[int, int]]) -> int:
    return sum(times * count for times, count in ways)


def _counter(symbols: frozenset[str], settle: Callable[[int], Win]) -> Lane:
    return Lane(
        see=lambda _, column: sum(symbol in symbols for symbol in column),
        start=0,
        step=lambda count, _, more: count + more,
        settle=settle,
    )


def _scatter(slot: Slot, pay: Pay) -> Lane:
    return _counter(pay.symbols, lambda count: _win(slot, "scatter", pay, count))


def _trigger(symbol: str, awards: Mapping[int, int]) -> Lane:
    def settle(count: int) -> Win:
        length = reached(awards, count)
        return Win(length=length, kind="trigger", name=symbol, spins=awards[length]) if length else NOTHING

    return _counter(frozenset([symbol]), settle)


def lanes(slot: Slot, awards: Mapping[int, int]) -> list[Lane]:
    """A spin wins the sum of what its lanes settle. `awards` are its free spins by count."""
    found = list(_lines(slot)) if slot.lines else [_ways(slot, pay) for pay in slot.pays]
    found += [_scatter(slot, pay) for pay in slot.scatters]
    if slot.free_spins and awards:
        found.append(_trigger(slot.free_spins.symbol, awards))
    return found
