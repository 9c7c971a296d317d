"""The symbols on each reel, and what one more or one fewer of them does to the return."""

from collections import Counter
from collections.abc import Iterator

from oddsdb.equipment.own_game import Detail, Row
from oddsdb.slots.expectation import SlotCounter
from oddsdb.slots.rules import Slot
from oddsdb.slots.tuning.edits import Edit, edited, return_of


def symbols_table(title: str, slot: Slot) -> Detail:
    """In virtual stops, where the stops are weighted."""
    counts = {f"reel_{number}": reel.counts for number, reel in enumerate(slot.reels, 1)}
    rows: list[Row] = [
        {"symbol": slot.spelled(symbol)} | {reel: counted[symbol] for reel, counted in counts.items()}
        for symbol in sorted(sum(counts.values(), Counter()))
    ]
    rows.append({"symbol": "All symbols"} | {reel: counted.total() for reel, counted in counts.items()})
    return Detail(title, rows, "The product of the last row is the number of combinations.")


def _edit_rows(slot: Slot, counter: SlotCounter, is_free: bool) -> Iterator[Row]:
    reels, before = slot.games[-1 if is_free else 0].reels, counter.expectation(slot).returned

    def cells(edit: Edit, name: str, where: str) -> Row:
        found = edited(slot, edit)
        if not found or (after := return_of(found.slot, counter)) is None:
            return {name: None, where: None}
        return {name: after - before, where: found.stop}

    for symbol in sorted({symbol for reel in reels for symbol in reel.symbols}):
        for number, reel in enumerate(reels):
            yield {
                "symbol": slot.spelled(symbol),
                "reel": number + 1,
                "count": reel.counts[symbol],
                **cells(Edit(number, symbol, 1, is_free), "one_more_return", "added_as_stop"),
                **cells(Edit(number, symbol, -1, is_free), "one_fewer_return", "removed_stop"),
            }


def edit_tables(slot: Slot, counter: SlotCounter) -> list[Detail]:
    figure = "the return before the max win" if slot.max_win else "the return"
    explanation = (
        f"The change in {figure}, in points, counted on the edited reel. "
        "A new stop goes as far from the symbol's others as it can. On a reel with weights, the stop's weight changes "
        "by one. A cell is empty where the edit is impossible."
    )
    titles = {False: "One symbol more or fewer"}
    if slot.free_spins and slot.free_spins.reels:
        titles[True] = "One symbol more or fewer in free spins"
    return [
        Detail(title, list(_edit_rows(slot, counter, is_free)), explanation)
        for is_free, title in titles.items()
    ]
