"""`price --target-rtp`: edits a slot's strips until its return is on target, and writes the result to a new file."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from oddsdb.core.bets import Bet
from oddsdb.core.decimals import percent_text
from oddsdb.core.errors import CheckError, OddsError
from oddsdb.delivery.files import reserve_file, writing_file
from oddsdb.games.own_games.files import is_slot
from oddsdb.pricing.metrics import bet_metrics
from oddsdb.runtime.progress import Progress
from oddsdb.slots.bets import slot_game
from oddsdb.slots.expectation import SlotCounter
from oddsdb.slots.file.reader import read_slot
from oddsdb.slots.rules import Slot
from oddsdb.slots.tuning.edits import return_of
from oddsdb.slots.tuning.search import MAX_EDITS, TOLERANCE, Tuned, tune
from oddsdb.slots.tuning.tuned_file import with_reels

_FIGURES = {"return_to_player": float, "hit_probability": float, "std_dev": float, "method": str}
_COLUMNS = {"step": str, "symbol": str, "reel": int, "stop": int, **_FIGURES}
# Quick searches under a cap on the win, each of which allows for what the cap cut off in the one before.
_QUICK_SEARCHES = 3
_LITTLE_CUT_OFF = 0.01


def _search(slot: Slot, returned: Fraction, target: Fraction, progress: Progress) -> Tuned:
    """It goes by the return before `max_win`, which is quick to count, for as long as that is a good guide."""
    counter = SlotCounter(slot)
    start, uncapped = Tuned(slot, counter.expectation(slot).returned), partial(return_of, counter=counter)
    if not slot.max_win:
        return tune(start, target, uncapped)

    def capped(edited: Slot) -> Fraction | None:
        return uncapped(edited) and 1 - slot_game(edited, "slot").bets[0].house_edge

    nearest, cut_off = Tuned(slot, returned), start.returned - returned
    for _ in range(_QUICK_SEARCHES if cut_off < _LITTLE_CUT_OFF else 0):
        found = tune(start, target + cut_off, uncapped)
        paid = capped(found.slot) or Fraction(0)
        is_in_reach = abs(found.returned - target - cut_off) <= TOLERANCE
        nearest = min(nearest, replace(found, returned=paid), key=lambda each: abs(each.returned - target))
        if abs(nearest.returned - target) <= TOLERANCE or not is_in_reach:
            return nearest
        cut_off = found.returned - paid
    progress.note("max_win cuts off so much that every edit must be priced in full. That can take minutes.")
    return tune(nearest, target, capped)


def _on_target(slot: Slot, before: Bet, target: Fraction, progress: Progress) -> Tuned:
    if slot.max_win and before.method == "simulated":
        raise OddsError(
            "Under max_win this slot's return is only simulated, so it cannot be tuned. Tune it without."
        )
    tuned = _search(slot, 1 - before.house_edge, target, progress)
    if abs(tuned.returned - target) > TOLERANCE:
        raise CheckError(
            f"The search did not get within 0.01 points of {percent_text(target)} in {MAX_EDITS} edits. The slot "
            f"returns {float(1 - before.house_edge):.4%}, and the nearest was {float(tuned.returned):.4%}. Nothing "
            "was written. Change the pays, or lengthen the strips for finer steps."
        )
    return tuned


def _rows(tuned: Tuned, before: Bet, after: Bet) -> list[dict[str, Any]]:
    first, last = (bet_metrics([bet]).select(list(_FIGURES)).row(0, named=True) for bet in (before, after))
    edits = [
        {
            "step": "add" if step.edit.change > 0 else "remove",
            "symbol": step.edit.symbol,
            "reel": step.edit.reel + 1,
            "stop": step.stop,
        }
        for step in tuned.steps
    ]
    return [{"step": "before", **first}, *edits, {"step": "after", **last}]


def tune_slot(path: Path, target: Fraction, new: Path | None, progress: Progress) -> pl.DataFrame:
    """A row for the slot as it is, one for each edit in order, and one for the result."""
    if new:
        if new.is_dir() or not is_slot(new):
            raise OddsError(f"--out names the new slot file. Give a name that ends in .toml, not {new}.")
        reserve_file(new)
    slot = read_slot(path)
    before = slot_game(slot, "slot").bets
    with progress.step("tuning"):
        tuned = _on_target(slot, before[0], target, progress)
    game = slot_game(tuned.slot, "slot")
    after = game.bets
    # They say how far the figures can be trusted.
    for text in game.notes:
        progress.note(text)
    if not tuned.steps:
        progress.note("The slot is on target as it is.")
    if any(len(set(slot.reels[step.edit.reel].weights)) > 1 for step in tuned.steps):
        progress.note("On a reel with weights, an edit adds or removes one virtual stop.")
    if after[1:] and after[1].house_edge != before[1].house_edge:
        progress.note(
            f"The bought free spins use these reels too, and now return {float(1 - after[1].house_edge):.4%}."
        )
    if new:
        text = with_reels(path, tuned.slot.reels, new)
        with writing_file(new) as scratch:
            scratch.write_text(text, encoding="utf-8")
    return pl.DataFrame(_rows(tuned, before[0], after[0]), _COLUMNS)
