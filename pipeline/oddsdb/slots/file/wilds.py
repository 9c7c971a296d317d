"""Reads the wilds of a slot's file."""

import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from oddsdb.core.errors import OddsError, unknown
from oddsdb.intake.values.typed import parse_whole
from oddsdb.slots import limits
from oddsdb.slots.expectation import SlotCounter
from oddsdb.slots.file.strips import BLANK
from oddsdb.slots.file.values import by_symbol, known_symbol, known_symbols, switch, table_of
from oddsdb.slots.rules import STACKINGS, Slot, Wild

_KEYS = ("replaces", "except", "multiplier", "stacking", "expands", "counts_as")


def read_wilds(table: dict[str, Any], symbols: set[str], game: Slot, within: str = "") -> Mapping[str, Wild]:
    """`game` has its pays, scatters and free spins. A scatter can be replaced by name if it also pays in runs."""
    scattered = game.scattered
    never_in_runs = scattered.difference(*(pay.symbols for pay in game.pays))
    given, wilds = by_symbol(table, "wilds", within), {}
    ordinary = frozenset(symbols.difference(scattered, given, [BLANK]))
    for name, value in given.items():
        where = f"[{within}wilds] {known_symbol(name, symbols, f'[{within}wilds]')}"
        rule = table_of(value if isinstance(value, dict) else {"replaces": value}, where, _KEYS)
        listed = rule.get("replaces", "all")
        is_all = listed is True or unicodedata.normalize("NFKC", str(listed)).strip().lower() == "all"
        replaces = ordinary if is_all else known_symbols(listed, symbols, where)
        if strays := replaces & never_in_runs:
            raise OddsError(
                f'{where}: {min(strays)!r} is a scatter. Write counts_as = "{min(strays)}" for it.'
            )
        if isinstance(rule.get("multiplier"), list | dict):
            raise OddsError(f"{where}: a multiplier drawn at random is not modelled. Give one whole number.")
        wilds[name] = Wild(
            replaces - known_symbols(rule.get("except", []), symbols, where),
            parse_whole(rule.get("multiplier", 1), f"multiplier of {name!r}", 1, limits.MAX_MULTIPLIER),
            switch(rule, "expands", where),
            known_symbols(rule.get("counts_as", []), symbols, f"{where}, counts_as"),
        )
    return wilds


def read_stacking(tables: list[dict[str, Any]]) -> str | None:
    """Of the slot, or of the wilds in these tables. None if nothing says. Wilds meet in one win, so all must agree."""
    wilds = (
        rule for table in tables for rule in by_symbol(table, "wilds").values() if isinstance(rule, dict)
    )
    rules = (table_of(rule, "[wilds]", _KEYS) for rule in wilds)
    given = {str(rule["stacking"]).strip().lower() for rule in (*tables, *rules) if "stacking" in rule}
    if strangers := given - STACKINGS.keys():
        raise OddsError(f"[wilds]: {unknown('stacking', min(strangers), STACKINGS)}")
    if len(given) > 1:
        raise OddsError(f"The file has the stackings {' and '.join(sorted(given))}. Keep one.")
    return next(iter(given), None)


def require_no_stacking_needed(slot: Slot) -> None:
    """For a file that does not say how multipliers stack. It must, wherever that changes the return."""

    def reels_with_one(game: Slot) -> int:
        boosting = {name for name, wild in game.wilds.items() if wild.multiplier > 1}
        return sum(not boosting.isdisjoint(reel.symbols) for reel in game.reels)

    if max(map(reels_with_one, slot.games)) < 2:
        return
    choices = {stacking: replace(slot, stacking=stacking) for stacking in ("once", "add", "multiply")}
    expected = {stacking: SlotCounter(each).expectation(each) for stacking, each in choices.items()}
    # Free spins that can only be bought are no part of a paid spin's return.
    if len({(each.returned, each.worth_of(Fraction(1))) for each in expected.values()}) > 1:
        lines = (
            f'stacking = "{stacking}" ({float(each.returned):.4%})' for stacking, each in expected.items()
        )
        raise OddsError(
            "Several multiplying wilds can meet in one win, and the file does not say what they then pay. Add one "
            f"of these lines at its top, each given with the return{' before max_win' * bool(slot.max_win)}: "
            f"{', '.join(lines)}."
        )
