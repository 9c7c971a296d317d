"""Reads a slot's TOML file. docs/slots.md describes the format."""

import unicodedata
from collections.abc import Callable, Collection
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Any

from oddsdb.core.errors import OddsError, unknown
from oddsdb.games.own_games.slots import limits
from oddsdb.games.own_games.slots.rules import STACKINGS, FreeSpins, Pay, Prize, Reels, Slot, Wild
from oddsdb.games.own_games.slots.strip_files import named_file, read_strips
from oddsdb.games.own_games.slots.strips import (
    BLANK,
    items,
    parse_lines,
    parse_reels,
    repeated_line_notes,
    symbol_name,
)
from oddsdb.intake.toml_file import plain_keys, read_toml
from oddsdb.intake.values import parse_positive, parse_whole, shown

_KEYS = (
    *("name", "rows", "reels", "lines", "ways", "pays_per", "line_bets", "blanks"),
    *("wilds", "groups", "pays", "pays_anywhere", "scatters", "free_spins"),
)


def _table(value: Any, where: str, known: Collection[str] | None = None) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise OddsError(f"{where} must be a table of keys and values, not {shown(value)}.")
    table = plain_keys(value, where)
    for key in table:
        if known is not None and key not in known:
            if key in _KEYS:
                raise OddsError(f"{where}: the key {key!r} belongs above the first [section]. Move it up.")
            raise OddsError(f"{where}: {unknown('key', key, known)}")
    return table


def _by_symbol(file: dict[str, Any], section: str) -> dict[str, Any]:
    table = _table(file.get(section, {}), f"[{section}]")
    if len(table) > limits.MAX_SYMBOLS:
        raise OddsError(f"[{section}] has {len(table):,} entries, and the limit is {limits.MAX_SYMBOLS}.")
    named = {symbol_name(key, f"[{section}]"): value for key, value in table.items()}
    if len(named) < len(table):
        raise OddsError(f"[{section}] gives one symbol in two spellings. Keep one.")
    return named


def _known(value: Any, known: Collection[str], where: str) -> str:
    if (name := symbol_name(value, where)) in known:
        return name
    if name in _KEYS:
        raise OddsError(f"{where}: the key {name!r} belongs above the first [section]. Move it up.")
    raise OddsError(f"{where}: {unknown('symbol', name, sorted(known))}")


def _symbols(value: Any, known: Collection[str], where: str) -> frozenset[str]:
    return frozenset(_known(item, known, where) for item in items(value, where))


def _flag(value: Any) -> bool | None:
    return {"true": True, "yes": True, "false": False, "no": False}.get(str(value).strip().lower())


def _by_count(value: Any, where: str, most: int, parse: Callable[[Any], Prize]) -> dict[int, Prize]:
    if not isinstance(value, dict) or not value:
        raise OddsError(f"{where} must give its prizes by count, like {{ 3 = 10, 4 = 50 }}.")
    try:
        prizes = {parse_whole(count, "count", 1, most): parse(prize) for count, prize in value.items()}
    except OddsError as error:
        raise OddsError(f"{where}: {error}") from error
    if len(prizes) < len(value):
        raise OddsError(f"{where} gives one count twice. Keep one.")
    for fewer, more in pairwise(sorted(prizes)):
        if prizes[more] < prizes[fewer]:
            raise OddsError(f"{where} gives less for {more} than for {fewer}. Correct one of them.")
    return dict(sorted(prizes.items()))


def _lines(file: dict[str, Any], reels: int, rows: int) -> tuple[tuple[int, ...], ...]:
    """No lines for a ways game."""
    ways = file.get("ways", False)
    if _flag(ways) is None and str(ways).strip() != str(rows**reels):
        raise OddsError(f"ways must be true, false or this window's {rows**reels}, not {shown(ways)}.")
    if _flag(ways) is not False:
        if "lines" in file:
            raise OddsError("A slot pays by lines or by ways. Remove one of the two keys.")
        return ()
    if "lines" not in file and rows > 1:
        raise OddsError('Give the paylines, like lines = ["2 2 2", "1 2 3"], or write ways = true.')
    return parse_lines(file.get("lines", [[1] * reels]), reels, rows)


def _line_bets(file: dict[str, Any], lines: int) -> int | None:
    """None if pays are multiples of the total bet."""
    unit = " ".join(str(file.get("pays_per", "")).lower().replace("_", " ").replace("-", " ").split())
    if unit not in ("line bet", "total bet"):
        raise OddsError(
            'Say what the pays are multiples of: pays_per = "line bet" or pays_per = "total bet".'
        )
    if unit == "total bet":
        if "line_bets" in file:
            raise OddsError('line_bets has no effect with pays_per = "total bet". Remove it.')
        return None
    if not lines and "line_bets" not in file:
        raise OddsError("Say how many line bets (coins) a spin of this ways game costs, like line_bets = 25.")
    return parse_whole(file.get("line_bets", lines), "number of line_bets", 1, limits.MAX_STAKE)


def _reels(value: Any, rows: int, folder: Path, prefix: str = "") -> Reels:
    file = named_file(value, folder)
    return parse_reels(read_strips(file) if file else value, rows, prefix)


def _free_spins(value: Any, reels: Reels, rows: int, folder: Path) -> FreeSpins:
    table = _table(value, "[free_spins]", ("symbol", "spins", "retrigger", "multiplier", "reels"))
    if missing := [key for key in ("symbol", "spins", "retrigger") if key not in table]:
        raise OddsError(
            f'[free_spins] needs the key {missing[0]!r}: write symbol = "star", spins = {{ 3 = 10 }} and '
            "retrigger = true or false."
        )

    def awards(key: str) -> dict[int, int]:
        return _by_count(
            table[key],
            f"[free_spins] {key}",
            len(reels) * rows,
            lambda spins: parse_whole(spins, "number of spins", 1, limits.MAX_SPINS),
        )

    own = _reels(table["reels"], rows, folder, "[free_spins] ") if "reels" in table else reels
    if len(own) != len(reels):
        raise OddsError(f"[free_spins] has {len(own)} reels. Give {len(reels)}, as in the paid spins.")
    again = _flag(table["retrigger"])
    return FreeSpins(
        symbol=_known(table["symbol"], {s for reel in reels for s in reel.symbols}, "[free_spins] symbol"),
        spins=awards("spins"),
        retriggers={} if again is False else awards("spins" if again else "retrigger"),
        multiplier=parse_whole(
            table.get("multiplier", 1), "free spins' multiplier", 1, limits.MAX_MULTIPLIER
        ),
        reels=own,
    )


def _groups(file: dict[str, Any], symbols: set[str]) -> dict[str, frozenset[str]]:
    groups = {}
    for name, members in _by_symbol(file, "groups").items():
        if name in symbols:
            raise OddsError(f"[groups] {name} is also a symbol on the reels. Give the group another name.")
        groups[name] = _symbols(members, symbols, f"[groups] {name}")
        if not groups[name]:
            raise OddsError(f"[groups] {name} is empty. List its symbols.")
    return groups


def _wilds(file: dict[str, Any], symbols: set[str], scattered: set[str]) -> dict[str, Wild]:
    given, wilds = _by_symbol(file, "wilds"), {}
    ordinary = frozenset(symbols - scattered - given.keys() - {BLANK})
    for name, value in given.items():
        where = f"[wilds] {_known(name, symbols, '[wilds]')}"
        rule = value if isinstance(value, dict) else {"replaces": value}
        rule = _table(rule, where, ("replaces", "except", "multiplier", "stacking", "expands"))
        listed = rule.get("replaces", "all")
        is_all = listed is True or unicodedata.normalize("NFKC", str(listed)).strip().lower() == "all"
        replaces = ordinary if is_all else _symbols(listed, symbols, where)
        if strays := replaces & scattered:
            raise OddsError(
                f"{where}: a wild that stands in for the scatter {min(strays)!r} is not modelled."
            )
        if (expands := _flag(rule.get("expands", False))) is None:
            raise OddsError(f"{where}: expands must be true or false, not {shown(rule['expands'])}.")
        wilds[name] = Wild(
            replaces - _symbols(rule.get("except", []), symbols, where),
            parse_whole(rule.get("multiplier", 1), f"multiplier of {name!r}", 1, limits.MAX_MULTIPLIER),
            expands,
        )
    return wilds


def _stacking(file: dict[str, Any]) -> str | None:
    """None if no wild says. Wilds meet in one win, so all must agree."""
    rules = (_table(rule, "[wilds]") for rule in _by_symbol(file, "wilds").values() if isinstance(rule, dict))
    given = {str(rule["stacking"]).strip().lower() for rule in rules if "stacking" in rule}
    if strangers := given - STACKINGS.keys():
        raise OddsError(f"[wilds]: {unknown('stacking', min(strangers), STACKINGS)}")
    if len(given) > 1:
        raise OddsError(f"[wilds] has the stackings {' and '.join(sorted(given))}. Give all wilds the same.")
    return next(iter(given), None)


def _stacking_notes(wilds: dict[str, Wild], strips: list[Reels]) -> list[str]:
    """For a file that does not say, if two multiplying wilds can meet."""
    boosting = {name for name, wild in wilds.items() if wild.multiplier > 1}
    if all(sum(not boosting.isdisjoint(reel.symbols) for reel in reels) < 2 for reels in strips):
        return []
    return [
        "Where several wilds stand in, their multipliers are multiplied. Many games apply one only once. "
        'Say which on the wild: stacking = "once", "add" or "multiply".'
    ]


def _check_expanding(slot: Slot, strips: list[Reels]) -> None:
    for reel in (reel for reels in strips for reel in reels):
        if (
            len(names := sorted(n for n, wild in slot.wilds.items() if wild.expands and n in reel.symbols))
            > 1
        ):
            raise OddsError(
                f"{names[0]!r} and {names[1]!r} expand on one reel, which is not modelled. Keep one there."
            )


def _check_ways(slot: Slot, strips: list[Reels]) -> None:
    """Makers differ on how these pay, so no rule is guessed."""
    if slot.pays_anywhere:
        raise OddsError("[pays_anywhere] needs lines. In a ways game, move these pays to [scatters].")
    for pay in slot.pays:
        if pay.symbols != {pay.name} or pay.name in slot.wilds:
            raise OddsError(f"[pays] {pay.name}: ways pays of a group or a wild are not modelled. Remove it.")
    if first := {symbol for reels in strips for symbol in reels[0].symbols} & slot.wilds.keys():
        raise OddsError(f"The wild {min(first)!r} is on reel 1, which is not modelled for ways. Take it off.")


def _check_roles(slot: Slot, file: dict[str, Any], strips: list[Reels], symbols: set[str]) -> None:
    """A symbol that does nothing is most likely misspelled."""
    tables = (*slot.pays, *slot.pays_anywhere, *slot.scatters)
    if not tables:
        raise OddsError("Nothing pays. Add [pays], with entries like seven = { 3 = 100 }.")
    used = {BLANK, *slot.wilds, *_symbols(file.get("blanks", []), symbols, "blanks")}
    used.update(*(pay.symbols for pay in tables), [slot.free_spins.symbol] if slot.free_spins else [])
    for prefix, reels in zip(("", "[free_spins] "), strips, strict=False):
        for number, reel in enumerate(reels, 1):
            if idle := set(reel.symbols) - used:
                raise OddsError(
                    f"{prefix}reel {number}: {unknown('symbol', min(idle), sorted(used), listed=False)} "
                    "Give it a pay, or list it in blanks."
                )


def _slot(file: dict[str, Any], path: Path) -> Slot:
    for key in ("reels", "rows"):
        if key not in file:
            raise OddsError(f"A slot needs the key {key!r}, above the first [section].")
    rows = parse_whole(file["rows"], "number of rows", 1, limits.MAX_ROWS)
    reels = _reels(file["reels"], rows, path.parent)
    lines = _lines(file, len(reels), rows)
    line_bets = _line_bets(file, len(lines))
    feature = _free_spins(file["free_spins"], reels, rows, path.parent) if "free_spins" in file else None
    strips = [reels, feature.reels] if feature else [reels]
    symbols = {symbol for each in strips for reel in each for symbol in reel.symbols}
    if len(symbols) > limits.MAX_SYMBOLS:
        raise OddsError(f"The reels have {len(symbols):,} symbols, and the limit is {limits.MAX_SYMBOLS}.")
    members = {symbol: frozenset([symbol]) for symbol in symbols} | _groups(file, symbols)

    def pays(section: str, most: int, bets: int | None) -> tuple[Pay, ...]:
        def prize(value: Any) -> Fraction:
            return parse_positive(value, "pay") / (bets or 1)

        return tuple(
            Pay(
                name,
                members[_known(name, members, f"[{section}]")],
                _by_count(by, f"[{section}] {name}", most, prize),
            )
            for name, by in _by_symbol(file, section).items()
        )

    scatters = pays("scatters", len(reels) * rows, None)
    if len(scatters) > limits.MAX_SCATTERS:
        raise OddsError(f"[scatters] has {len(scatters)} entries, and the limit is {limits.MAX_SCATTERS}.")
    scattered = {symbol for pay in scatters for symbol in pay.symbols} | (
        {feature.symbol} if feature else set()
    )
    if isinstance(name := file.get("name", ""), dict | list):
        raise OddsError('The name must be text, like name = "Lucky Bars".')
    wilds, stacking = _wilds(file, symbols, scattered), _stacking(file)
    slot = Slot(
        name=" ".join(str(name).split())[:200] or path.stem,
        rows=rows,
        reels=reels,
        lines=lines,
        pays=pays("pays", len(reels), line_bets),
        pays_anywhere=pays("pays_anywhere", len(reels), line_bets),
        scatters=scatters,
        wilds=wilds,
        free_spins=feature,
        line_bets=line_bets,
        stacking=stacking or "multiply",
        notes=(*repeated_line_notes(lines), *([] if stacking else _stacking_notes(wilds, strips))),
    )
    _check_roles(slot, file, strips, symbols)
    _check_expanding(slot, strips)
    if not lines:
        _check_ways(slot, strips)
    limits.check_size(slot)
    return slot


def read_slot(path: Path) -> Slot:
    """Refuses, before anything is counted, a file that is unclear or past a limit."""
    file = _table(read_toml(path), str(path), _KEYS)
    try:
        return _slot(file, path)
    except OddsError as error:
        raise OddsError(f"{path}: {error}") from error
