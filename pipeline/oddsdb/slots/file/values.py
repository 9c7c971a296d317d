"""The kinds of value in a slot's file: tables, symbols, switches and prizes by count."""

import re
from collections.abc import Callable, Collection
from itertools import pairwise
from typing import Any

from oddsdb.core.errors import OddsError, at, unknown
from oddsdb.intake.toml_file import plain_keys
from oddsdb.intake.values.typed import SWITCH, one_of, parse_whole, shown
from oddsdb.slots import limits
from oddsdb.slots.file.strips import items, symbol_name
from oddsdb.slots.rules import Prize

KEYS = (
    *("name", "rows", "reels", "lines", "ways", "pays_per", "line_bets", "blanks"),
    *("both_ways", "wilds_alone", "stacking", "max_win"),
    *("wilds", "groups", "pays", "pays_anywhere", "scatters"),
    *("free_spins", "full_screen", "bonuses", "jackpots"),
)
_ZERO = re.compile(r"0+(\.0*)?")


def table_of(value: Any, where: str, known: Collection[str] | None = None) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise OddsError(f"{where} must be a table of keys and values, not {shown(value)}.")
    table = plain_keys(value, where)
    for key in table:
        if known is not None and key not in known:
            if key in KEYS:
                raise OddsError(f"{where}: the key {key!r} belongs above the first [section]. Move it up.")
            raise OddsError(f"{where}: {unknown('key', key, known)}")
    return table


def by_symbol(file: dict[str, Any], key: str, within: str = "") -> dict[str, Any]:
    """`within` is the section that holds the table, with a dot after it."""
    section = within + key
    table = table_of(file.get(key, {}), f"[{section}]")
    if len(table) > limits.MAX_SYMBOLS:
        raise OddsError(f"[{section}] has {len(table):,} entries, and the limit is {limits.MAX_SYMBOLS}.")
    named = {symbol_name(key, f"[{section}]"): value for key, value in table.items()}
    if len(named) < len(table):
        raise OddsError(f"[{section}] gives one symbol in two spellings. Keep one.")
    return named


def known_symbol(value: Any, known: Collection[str], where: str) -> str:
    if (name := symbol_name(value, where)) in known:
        return name
    if name in KEYS:
        raise OddsError(f"{where}: the key {name!r} belongs above the first [section]. Move it up.")
    raise OddsError(f"{where}: {unknown('symbol', name, sorted(known))}")


def known_symbols(value: Any, known: Collection[str], where: str) -> frozenset[str]:
    return frozenset(known_symbol(item, known, where) for item in items(value, where))


def flag(value: Any) -> bool | None:
    return SWITCH.get(str(value).strip().lower())


def switch(table: dict[str, Any], key: str, where: str) -> bool:
    """False if the key is left out."""
    value = table.get(key, False)
    return one_of(value, SWITCH, f"{where}: {key} must be true or false, not {shown(value)}.")


def choice(table: dict[str, Any], key: str, usual: str, other: str) -> str:
    """One of two phrases. It is the `usual` one if the key is left out."""
    value = table.get(key, usual)
    refusal = f'{key} must be "{usual}" or "{other}", not {shown(value)}.'
    return one_of(value, {usual: usual, other: other}, refusal)


def by_count(value: Any, where: str, most: int, parse: Callable[[Any], Prize]) -> dict[int, Prize]:
    """A 0 that follows a prize is kept, since it ends the pay. Any other says nothing, and is dropped."""
    if not isinstance(value, dict) or not value:
        raise OddsError(f"{where} must give its prizes by count, like {{ 3 = 10, 4 = 50 }}.")
    with at(where):
        prizes: dict[int, Any] = {
            parse_whole(count, "count", 1, most): 0 if _ZERO.fullmatch(str(prize).strip()) else parse(prize)
            for count, prize in value.items()
        }
    if len(prizes) < len(value):
        raise OddsError(f"{where} gives one count twice. Keep one.")
    paying = sorted(count for count, prize in prizes.items() if prize)
    for fewer, more in pairwise(paying):
        if prizes[more] < prizes[fewer]:
            raise OddsError(f"{where} gives less for {more} than for {fewer}. Correct one of them.")
    if not paying:
        raise OddsError(
            f"{where} gives nothing above 0. Remove it; a symbol that never pays belongs in blanks."
        )
    after_a_prize = {more for fewer, more in pairwise(sorted(prizes)) if prizes[fewer]}
    return {count: prize for count, prize in sorted(prizes.items()) if prize or count in after_a_prize}


def required(table: dict[str, Any], key: str, where: str, example: str) -> Any:
    if key not in table:
        raise OddsError(f"{where} needs the key {key!r}, like {key} = {example}.")
    return table[key]
