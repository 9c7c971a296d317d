"""Reads the bonuses and jackpots of a slot's file."""

import re
from collections import Counter
from fractions import Fraction
from typing import Any

from oddsdb.core.errors import OddsError, at
from oddsdb.intake.values.typed import parse_number, parse_whole, shown
from oddsdb.slots import limits
from oddsdb.slots.file.strips import items, symbol_and_weight
from oddsdb.slots.file.values import by_count, by_symbol, choice, known_symbol, required, table_of
from oddsdb.slots.rules import Bonus, Slot

_KEYS = ("symbol", "count", "on", "prize", "prizes", "draws", "picks", "pays_per")
COLLECT = "collect"
# "1,000" and "1,5" could each be one prize or two.
_COMMA_IN_NUMBER = re.compile(r"\d,\d")


def _entries(value: Any) -> list[tuple[Any, Any]]:
    """Each prize with its weight: `"10:3 50"`, `[[10, 3], 50]` or `{ 10 = 3, 50 = 1 }`."""
    if isinstance(value, dict):
        if any(isinstance(weight, dict) for weight in value.values()):
            raise OddsError('Put quotes around a prize with a decimal point, like "2.5" = 10.')
        return list(value.items())
    if isinstance(value, str) and _COMMA_IN_NUMBER.search(value):
        raise OddsError(
            "A comma between digits is unclear. Part the prizes with spaces, and write 1000 or 1.5."
        )
    return list(map(symbol_and_weight, items(value, "prizes")))


def _prizes(table: dict[str, Any], bets: int) -> tuple[Counter[Fraction], int]:
    """The weight of each prize in total bets, and the number of picks that end the bonus."""
    if ("prize" in table) == ("prizes" in table):
        raise OddsError(
            'Give either one prize, like prize = 1000, or several, like prizes = "5:10 20:3 100:1".'
        )
    entries = _entries(table["prizes"]) if "prizes" in table else [(table["prize"], 1)]
    if len(entries) > limits.MAX_PRIZES:
        raise OddsError(f"There are {len(entries):,} prizes, and the limit is {limits.MAX_PRIZES:,}.")
    prizes: Counter[Fraction] = Counter()
    stoppers = 0
    for prize, given in entries:
        what = f"weight of the prize {shown(prize)}"
        weight = parse_whole(given, what, 1, limits.MAX_CYCLE, must_be_clear=True)
        if str(prize).strip().lower() == COLLECT:
            stoppers += weight
        elif (amount := parse_number(prize, "prize", must_be_clear=True)) < 0:
            raise OddsError(f"The prize {shown(prize)} is below 0. Correct it.")
        else:
            prizes[amount / bets] += weight
    if not any(prizes):
        raise OddsError("No prize is above 0. Add one.")
    return prizes, stoppers


def _plays(table: dict[str, Any], most: int) -> dict[int, int]:
    """By the count of the symbol."""
    if "picks" in table and "draws" in table:
        raise OddsError("Give draws, where a prize can come again, or picks, where it cannot. Remove one.")
    key = "picks" if "picks" in table else "draws"

    def parse(value: Any) -> int:
        return parse_whole(value, f"number of {key}", 1, limits.MAX_PLAYS)

    if isinstance(table.get(key), dict):
        if "count" in table:
            raise OddsError(f"{key} is given by count already. Remove the key count.")
        return by_count(table[key], key, most, parse)
    return {parse_whole(required(table, "count", "It", "3"), "count", 1, most): parse(table.get(key, 1))}


def _bonus(name: str, table: dict[str, Any], slot: Slot, symbols: set[str]) -> Bonus:
    symbol = known_symbol(required(table, "symbol", "It", '"wheel"'), {*symbols, *slot.groups}, "symbol")
    on_line = choice(table, "on", "window", "line") == "line"
    if on_line and not slot.lines:
        raise OddsError('A ways game has no lines. Write on = "window".')
    in_line_bets = choice(table, "pays_per", "total bet", "line bet") == "line bet"
    if in_line_bets and not (slot.line_bets or slot.lines):
        raise OddsError("The slot has no line bets. Give the prizes in total bets.")
    plays = _plays(table, len(slot.reels) * (1 if on_line else slot.rows))
    prizes, stoppers = _prizes(table, (slot.line_bets or len(slot.lines)) if in_line_bets else 1)
    count = prizes.total() + stoppers
    if "picks" not in table and stoppers:
        raise OddsError(f"{COLLECT} ends a pick game. Give picks, as the most that can be made.")
    if "picks" in table and not max(plays.values()) <= count <= limits.MAX_ITEMS:
        raise OddsError(
            f"There are {count:,} items to pick from, as a weight is a number of copies. It needs one for each of the "
            f"{max(plays.values())} picks, and the limit is {limits.MAX_ITEMS}."
        )
    return Bonus(name, slot.members(symbol), plays, dict(prizes), on_line, "picks" in table, stoppers)


def read_bonuses(file: dict[str, Any], slot: Slot, symbols: set[str]) -> tuple[Bonus, ...]:
    """`[bonuses]` and `[jackpots]` have the same keys. `slot` has its reels, lines and groups."""
    bonuses: dict[str, Bonus] = {}
    for section in ("bonuses", "jackpots"):
        for name, value in by_symbol(file, section).items():
            where = f"[{section}.{name}]"
            if name in _KEYS and not isinstance(value, dict):
                raise OddsError(
                    f"Each entry of [{section}] needs a name. Head its keys like [{section}.wheel]."
                )
            if name in bonuses:
                raise OddsError(f"{where} has the name of a bonus. Give it another.")
            table = table_of(value, where, _KEYS)
            with at(where):
                bonuses[name] = _bonus(name, table, slot, symbols)
    if len(bonuses) > limits.MAX_BONUSES:
        raise OddsError(
            f"There are {len(bonuses)} bonuses and jackpots, and the limit is {limits.MAX_BONUSES}."
        )
    return tuple(bonuses.values())
