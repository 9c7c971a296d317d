"""Reads a slot's TOML file. docs/slots.md describes the format."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal

from oddsdb.core.errors import OddsError, at
from oddsdb.intake.toml_file import read_toml
from oddsdb.intake.values.typed import one_of, parse_number, parse_positive, parse_whole, shown, without_x
from oddsdb.slots import limits
from oddsdb.slots.file.bonuses import read_bonuses
from oddsdb.slots.file.checks import check_rules, lost_role_notes
from oddsdb.slots.file.strip_files import strips_of
from oddsdb.slots.file.strips import (
    parse_lines,
    parse_reels,
    repeated_line_notes,
    symbol_name,
    written_symbols,
)
from oddsdb.slots.file.values import (
    KEYS,
    by_count,
    by_symbol,
    choice,
    flag,
    known_symbol,
    known_symbols,
    required,
    switch,
    table_of,
)
from oddsdb.slots.file.wilds import read_stacking, read_wilds, require_no_stacking_needed
from oddsdb.slots.rules import FreeSpins, FullScreen, Pay, Purchase, Reels, Slot

_FREE_KEYS = (
    *("symbol", "spins", "retrigger", "retrigger_symbol", "multiplier", "max_spins", "buy"),
    *("reels", "pays", "scatters", "wilds"),
)


def _lines(file: dict[str, Any], reels: int, rows: int) -> tuple[tuple[int, ...], ...]:
    """No lines for a ways game."""
    ways = file.get("ways", False)
    if flag(ways) is None and str(ways).strip() != str(rows**reels):
        raise OddsError(f"ways must be true, false or this window's {rows**reels}, not {shown(ways)}.")
    if flag(ways) is not False:
        if "lines" in file:
            raise OddsError("A slot pays by lines or by ways. Remove one of the two keys.")
        return ()
    if "lines" not in file and rows > 1:
        raise OddsError('Give the paylines, like lines = ["2 2 2", "1 2 3"], or write ways = true.')
    return parse_lines(file.get("lines", [[1] * reels]), reels, rows)


def _line_bets(file: dict[str, Any], lines: int) -> int | None:
    """None if pays are multiples of the total bet."""
    refusal = 'Say what the pays are multiples of: pays_per = "line bet" or pays_per = "total bet".'
    if one_of(file.get("pays_per"), {"total bet": True, "line bet": False}, refusal):
        if "line_bets" in file:
            raise OddsError('line_bets has no effect with pays_per = "total bet". Remove it.')
        return None
    if not lines and "line_bets" not in file:
        raise OddsError("Say how many line bets (coins) a spin of this ways game costs, like line_bets = 25.")
    return parse_whole(file.get("line_bets", lines), "number of line_bets", 1, limits.MAX_STAKE)


def _spellings(file: dict[str, Any], strips: list[Any]) -> dict[str, str]:
    """For a slot that has been read. A dash is still called a blank."""
    keys = [key for section in ("groups", "bonuses", "jackpots") for key in file.get(section, {})]
    written = {symbol_name(key, "name"): key.strip() for key in keys} | written_symbols(strips)
    return {name: spelling for name, spelling in written.items() if spelling.strip("-–—_ ")}


def _groups(file: dict[str, Any], symbols: set[str]) -> dict[str, frozenset[str]]:
    groups = {}
    for name, members in by_symbol(file, "groups").items():
        if name in symbols:
            raise OddsError(f"[groups] {name} is also a symbol on the reels. Give the group another name.")
        groups[name] = known_symbols(members, symbols, f"[groups] {name}")
        if not groups[name]:
            raise OddsError(f"[groups] {name} is empty. List its symbols.")
    return groups


def _pays(
    table: dict[str, Any], key: str, slot: Slot, symbols: set[str], within: str = ""
) -> tuple[Pay, ...]:
    """In total bets. Those of scatters are given so, and they count in the whole window."""
    where, given = f"[{within}{key}]", by_symbol(table, key, within)
    most, bets = len(slot.reels), slot.line_bets or 1
    if key == "scatters":
        most, bets = len(slot.reels) * slot.rows, 1
        if len(given) > limits.MAX_SCATTERS:
            raise OddsError(f"{where} has {len(given)} entries, and the limit is {limits.MAX_SCATTERS}.")
    return tuple(
        Pay(
            name,
            slot.members(known_symbol(name, {*symbols, *slot.groups}, where)),
            by_count(prizes, f"{where} {name}", most, lambda value: parse_positive(value, "pay") / bets),
        )
        for name, prizes in given.items()
    )


def _total_bets(value: Any, what: str) -> Fraction:
    """A cap or a price, which may be written like "5,000x"."""
    amount, most = (
        parse_number(without_x(value), what, must_be_clear=True),
        limits.MAX_WIN // limits.MAX_STAKE,
    )
    if not 1 <= amount <= most:
        raise OddsError(f"The {what} {shown(value)} must be from 1 to {most:,} total bets.")
    return amount


def _spins(value: Any) -> int:
    return parse_whole(value, "number of spins", 1, limits.MAX_SPINS)


def _purchase(value: Any, awards: Mapping[int, int]) -> Purchase:
    where = "[free_spins] buy"
    table = table_of(value if isinstance(value, dict) else {"price": value}, where, ("price", "spins"))
    price = _total_bets(required(table, "price", where, "100"), "price of the free spins")
    usual = {spins for spins in awards.values() if spins}
    if "spins" not in table and len(usual) > 1:
        raise OddsError(
            f"{where} must say how many spins are bought, like buy = {{ price = 100, spins = {min(usual)} }}."
        )
    return Purchase(price, _spins(table.get("spins", min(usual))))


def _free_spins(table: dict[str, Any], reels: Reels | None, slot: Slot, symbols: set[str]) -> FreeSpins:
    """All but the feature's own wilds."""
    if missing := [key for key in ("symbol", "spins", "retrigger") if key not in table]:
        raise OddsError(
            f'[free_spins] needs the key {missing[0]!r}: write symbol = "star", spins = {{ 3 = 10 }} and '
            "retrigger = true or false."
        )
    if reels and len(reels) != len(slot.reels):
        raise OddsError(f"[free_spins] has {len(reels)} reels. Give {len(slot.reels)}, as in the paid spins.")

    def awards(key: str) -> dict[int, int]:
        return by_count(table[key], f"[free_spins] {key}", len(slot.reels) * slot.rows, _spins)

    def symbol(key: str, among: set[str]) -> str:
        return known_symbol(table[key], {*among, *slot.groups}, f"[free_spins] {key}")

    def whole(key: str, what: str, most: int) -> int | None:
        return parse_whole(table[key], what, 1, most) if key in table else None

    def own_pays(key: str) -> tuple[Pay, ...] | None:
        return _pays(table, key, slot, symbols, "free_spins.") if key in table else None

    again = flag(table["retrigger"])
    if again is False and "retrigger_symbol" in table:
        raise OddsError("[free_spins] has a retrigger_symbol, but retrigger is false. Remove one of the two.")
    return FreeSpins(
        symbol=symbol("symbol", {each for reel in slot.reels for each in reel.symbols}),
        spins=awards("spins"),
        retriggers={} if again is False else awards("spins" if again else "retrigger"),
        multiplier=whole("multiplier", "free spins' multiplier", limits.MAX_MULTIPLIER) or 1,
        reels=reels,
        pays=own_pays("pays"),
        scatters=own_pays("scatters"),
        retrigger_symbol=symbol("retrigger_symbol", symbols) if "retrigger_symbol" in table else None,
        max_spins=whole("max_spins", "max_spins", limits.MAX_ROUND_SPINS),
        purchase=_purchase(table["buy"], awards("spins")) if "buy" in table else None,
    )


def _full_screen(value: Any, slot: Slot, symbols: set[str]) -> FullScreen:
    where = "[full_screen]"
    keys = ("symbols", "multiplier", "from_left", "wilds_count")
    table = table_of(value if isinstance(value, dict) else {"multiplier": value}, where, keys)

    def parse(times: Any) -> int:
        return parse_whole(times, "multiplier of a full screen", 2, limits.MAX_MULTIPLIER)

    times = required(table, "multiplier", where, "2")
    reels = len(slot.reels)
    multipliers = by_count(times, where, reels, parse) if isinstance(times, dict) else {reels: parse(times)}
    if 0 in multipliers.values():
        raise OddsError(
            f"{where} has a multiplier of 0 for more reels than a higher one. Remove or correct it."
        )
    pays = (pay for game in slot.games for pay in (*game.pays, *game.pays_anywhere))
    paying = frozenset(symbol for pay in pays for symbol in pay.symbols)
    return FullScreen(
        known_symbols(table["symbols"], symbols, where) if "symbols" in table else paying,
        multipliers,
        switch(table, "from_left", where),
        switch(table, "wilds_count", where),
    )


def _both_ways(value: Any) -> Literal["both", "best"] | None:
    if str(value).strip().lower() == "best":
        return "best"
    if (is_on := flag(value)) is None:
        raise OddsError(f'both_ways must be true, false or "best", not {shown(value)}.')
    return "both" if is_on else None


def _with_wilds(slot: Slot, file: dict[str, Any], free: dict[str, Any], symbols: set[str]) -> Slot:
    slot = replace(slot, wilds=read_wilds(file, symbols, slot))
    if slot.free_spins and "wilds" in free:
        wilds = read_wilds(free, symbols, slot.games[-1], "free_spins.")
        slot = replace(slot, free_spins=replace(slot.free_spins, wilds=wilds))
    return slot


def _slot(file: dict[str, Any], path: Path) -> Slot:
    """The window comes first, since the pays and features are read against it."""
    for key in ("reels", "rows"):
        if key not in file:
            raise OddsError(f"A slot needs the key {key!r}, above the first [section].")
    if isinstance(name := file.get("name", ""), dict | list):
        raise OddsError('The name must be text, like name = "Lucky Bars".')
    rows = parse_whole(file["rows"], "number of rows", 1, limits.MAX_ROWS)
    strips = strips_of(file["reels"], path.parent, rows)
    reels = parse_reels(strips, rows)
    lines = _lines(file, len(reels), rows)
    free = table_of(file.get("free_spins", {}), "[free_spins]", _FREE_KEYS)
    free_strips = strips_of(free["reels"], path.parent, rows) if "reels" in free else []
    free_reels = parse_reels(free_strips, rows, "[free_spins] ") if "reels" in free else None
    symbols = {symbol for reel in (*reels, *(free_reels or ())) for symbol in reel.symbols}
    if len(symbols) > limits.MAX_SYMBOLS:
        raise OddsError(f"The reels have {len(symbols):,} symbols, and the limit is {limits.MAX_SYMBOLS}.")
    slot = Slot(
        name=" ".join(str(name).split())[:200] or path.stem,
        rows=rows,
        reels=reels,
        lines=lines,
        pays=(),
        line_bets=_line_bets(file, len(lines)),
        wilds_pay_as_symbols=choice(file, "wilds_alone", "best pay", "own pay") == "best pay",
        both_ways=_both_ways(file.get("both_ways", False)),
        max_win=_total_bets(file["max_win"], "max_win") if "max_win" in file else None,
        groups=_groups(file, symbols),
        notes=tuple(repeated_line_notes(lines)),
    )
    slot = replace(
        slot,
        pays=_pays(file, "pays", slot, symbols),
        pays_anywhere=_pays(file, "pays_anywhere", slot, symbols),
        scatters=_pays(file, "scatters", slot, symbols),
        free_spins=_free_spins(free, free_reels, slot, symbols) if "free_spins" in file else None,
        bonuses=read_bonuses(file, slot, symbols),
    )
    if "full_screen" in file:
        slot = replace(slot, full_screen=_full_screen(file["full_screen"], slot, symbols))
    slot = _with_wilds(slot, file, free, symbols)
    check_rules(slot, known_symbols(file.get("blanks", []), symbols, "blanks"))
    limits.check_size(slot)
    if stacking := read_stacking([file, free]):
        slot = replace(slot, stacking=stacking)
    else:
        require_no_stacking_needed(slot)
    spellings = _spellings(file, [*free_strips, *strips])
    return replace(slot, spellings=spellings, notes=(*slot.notes, *lost_role_notes(slot)))


def read_slot(path: Path) -> Slot:
    """Refuses, before anything is counted, a file that is unclear or past a limit."""
    file = table_of(read_toml(path), str(path), KEYS)
    with at(path):
        return _slot(file, path)
