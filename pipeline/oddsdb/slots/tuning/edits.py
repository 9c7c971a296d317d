"""One symbol more or fewer on a reel, at the place where a designer would make the edit."""

from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction

from oddsdb.core.errors import OddsError
from oddsdb.slots.expectation import SlotCounter
from oddsdb.slots.file.checks import check_wilds
from oddsdb.slots.limits import MAX_STOPS, MAX_WEIGHT, check_cycles
from oddsdb.slots.rules import Reel, Slot


@dataclass(frozen=True)
class Edit:
    # From 0.
    reel: int
    symbol: str
    # 1 or -1.
    change: int
    # Whether it is to the free spins' own reels.
    is_free: bool = False


@dataclass(frozen=True)
class Edited:
    slot: Slot
    # From 1: the stop that was added, removed or reweighted.
    stop: int


def _most_in_view(symbols: tuple[str, ...], rows: int) -> Counter[str]:
    most: Counter[str] = Counter()
    for stop in range(len(symbols)):
        most |= Counter((symbols + symbols[:rows])[stop : stop + rows])
    return most


def _place_to_add(reel: Reel, symbol: str) -> int:
    """As far from the symbol's other stops as can be, and not inside a stack."""
    length, others = len(reel.symbols), reel.stops_of(symbol)

    def merit(place: int) -> tuple[bool, int]:
        apart = (min((place - 1 - other) % length, (other - place) % length) for other in others)
        return reel.symbols[place - 1] != reel.symbols[place % length], min(apart, default=0)

    return max(range(1, length + 1), key=merit)


def _stop_to_remove(reel: Reel, symbol: str, rows: int) -> int:
    """The first whose gap brings no more of any symbol into view than the reel can show already."""
    stops, most = reel.stops_of(symbol), _most_in_view(reel.symbols, rows)

    def keeps_spacing(stop: int) -> bool:
        around = [reel.symbols[(stop + step) % len(reel.symbols)] for step in range(1 - rows, rows) if step]
        return all(Counter(around[top : top + rows]) <= most for top in range(rows - 1))

    return next(filter(keeps_spacing, stops), stops[0])


def _edited_reel(reel: Reel, edit: Edit, rows: int) -> tuple[Reel, int] | None:
    """On a reel with weights, the symbol's heaviest stop gains or loses a virtual stop."""
    symbols, weights = list(reel.symbols), list(reel.weights)
    stops = reel.stops_of(edit.symbol)
    stop = max(stops, key=weights.__getitem__, default=0)
    if stops and max(weights) > 1 and 0 < weights[stop] + edit.change <= MAX_WEIGHT:
        weights[stop] += edit.change
    elif edit.change > 0 and len(symbols) < MAX_STOPS:
        symbols.insert(stop := _place_to_add(reel, edit.symbol), edit.symbol)
        weights.insert(stop, 1)
    elif edit.change < 0 and stops and len(symbols) > rows:
        stop = _stop_to_remove(reel, edit.symbol, rows)
        del symbols[stop], weights[stop]
    else:
        return None
    return Reel(tuple(symbols), tuple(weights)), stop + 1


def edited(slot: Slot, edit: Edit) -> Edited | None:
    """None if the reel does not allow it. Free spins without reels of their own are played on the edited ones."""
    reels = list(slot.games[-1 if edit.is_free else 0].reels)
    if not (found := _edited_reel(reels[edit.reel], edit, slot.rows)):
        return None
    reels[edit.reel], stop = found
    if edit.is_free and slot.free_spins:
        return Edited(replace(slot, free_spins=replace(slot.free_spins, reels=tuple(reels))), stop)
    return Edited(replace(slot, reels=tuple(reels)), stop)


def return_of(slot: Slot, counter: SlotCounter) -> Fraction | None:
    """Before `max_win`. None if the edits have made a slot that is refused, such as one with endless free spins."""
    try:
        check_wilds(slot)
        check_cycles(slot)
        return counter.expectation(slot).returned
    except OddsError:
        return None
