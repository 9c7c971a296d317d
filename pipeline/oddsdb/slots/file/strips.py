"""A slot's reel strips and paylines, as people type or paste them."""

import re
import unicodedata
from typing import Any

from oddsdb.core.errors import OddsError
from oddsdb.intake.values.typed import parse_whole, shown
from oddsdb.slots.limits import MAX_LINES, MAX_REELS, MAX_STOPS, MAX_WEIGHT
from oddsdb.slots.rules import Reel, Reels

BLANK = "blank"

_SPACES_AND_DASHES = re.compile(r"[\s\-–—]+")
_SPACED_COLON = re.compile(r" ?: ?")
_WORD = re.compile(r"[^\s,;]+")
# The weight in "cherry:1,000".
_GROUPED_WEIGHT = re.compile(r":\s*\d{1,3},\d{3}\b")


def symbol_name(value: Any, where: str) -> str:
    """Spelled as `plain_keys` spells a key, so that a strip and a pay agree. A dash is a blank.

    >>> symbol_name(" Red Seven", ""), symbol_name(7, ""), symbol_name("--", "")
    ('red_seven', '7', 'blank')
    """
    if isinstance(value, bool) or not isinstance(value, str | int) or not str(value).strip():
        raise OddsError(f"{where}: {shown(value)} is not the name of a symbol. Write a word in quotes.")
    name = _SPACES_AND_DASHES.sub("_", unicodedata.normalize("NFKC", str(value)).strip().lower())
    if len(name) > 40:
        raise OddsError(f"{where}: the symbol {shown(value)} has over 40 characters. Shorten it.")
    return BLANK if name == "_" else name


def items(value: Any, where: str) -> list[Any]:
    """A list, or the words of one string.

    >>> items("bar : 2, cherry;bell", "")
    ['bar:2', 'cherry', 'bell']
    """
    if isinstance(value, str):
        return _WORD.findall(_SPACED_COLON.sub(":", " ".join(value.split())))
    if not isinstance(value, list):
        raise OddsError(f"{where} must be a list or one string, not {shown(value)}.")
    return value


def symbol_and_weight(stop: Any) -> tuple[Any, Any]:
    """As written: `bar`, `bar:4` or `["bar", 4]`."""
    if isinstance(stop, list) and len(stop) == 2:
        return stop[0], stop[1]
    return stop.rpartition(":")[::2] if isinstance(stop, str) and ":" in stop else (stop, "1")


def written_symbols(strips: Any) -> dict[str, str]:
    """How these strips, which `parse_reels` accepts, write each symbol.

    >>> written_symbols(["BAR:2 -", ["Red Seven"]])
    {'bar': 'BAR', 'blank': '-', 'red_seven': 'Red Seven'}
    """
    written = (str(symbol_and_weight(stop)[0]).strip() for strip in strips for stop in items(strip, "reels"))
    return {symbol_name(symbol, "reels"): symbol for symbol in written}


def _stop(value: Any, where: str) -> tuple[str, int]:
    symbol, weight = symbol_and_weight(value)
    name = symbol_name(symbol, where)
    return name, parse_whole(weight, f"weight of {name!r} on {where}", 1, MAX_WEIGHT, must_be_clear=True)


def _reel(value: Any, where: str, rows: int) -> Reel:
    if isinstance(value, str) and (grouped := _GROUPED_WEIGHT.search(value)):
        raise OddsError(
            f"{where}: a comma parts two stops, so write the weight {grouped[0][1:]} without one."
        )
    stops = items(value, where)
    if not rows <= len(stops) <= MAX_STOPS:
        raise OddsError(
            f"{where} has {len(stops):,} stops. It needs at least one for each of the {rows} rows, "
            f"and the limit is {MAX_STOPS:,}."
        )
    symbols, weights = zip(*(_stop(stop, where) for stop in stops), strict=True)
    return Reel(symbols, weights)


def parse_reels(value: Any, rows: int, prefix: str = "") -> Reels:
    if not isinstance(value, list) or not value:
        raise OddsError(f'{prefix}reels must list one strip for each reel, like ["A B C", "B C A", "C A B"].')
    if len(value) > MAX_REELS:
        raise OddsError(f"{prefix}reels lists {len(value):,} strips, and the limit is {MAX_REELS} reels.")
    return tuple(_reel(strip, f"{prefix}reel {number}", rows) for number, strip in enumerate(value, 1))


def _line(value: Any, number: int, reels: int, rows: int) -> tuple[int, ...]:
    if isinstance(value, int | str) and str(value).strip().isdecimal():
        value = list(str(value).strip())
    places = items(value.replace("-", " ") if isinstance(value, str) else value, f"Line {number}")
    if len(places) != reels:
        raise OddsError(f"Line {number} names {len(places)} rows. Give one for each of the {reels} reels.")
    try:
        return tuple(parse_whole(place, "row", 1, rows) - 1 for place in places)
    except OddsError as error:
        raise OddsError(f"Line {number}: {error} The top row is 1.") from error


def parse_lines(value: Any, reels: int, rows: int) -> tuple[tuple[int, ...], ...]:
    """Each is its row on every reel: `[1, 2, 3]`, `"1 2 3"`, `"1-2-3"` or `"123"`."""
    if not isinstance(value, list) or not value:
        raise OddsError('lines must list each line as its row on every reel, like ["2 2 2", "1 2 3"].')
    if len(value) > MAX_LINES:
        raise OddsError(f"There are {len(value):,} lines, and the limit is {MAX_LINES}.")
    return tuple(_line(line, number, reels, rows) for number, line in enumerate(value, 1))


def repeated_line_notes(lines: tuple[tuple[int, ...], ...]) -> list[str]:
    return [
        f"Line {place + 1} repeats line {lines.index(line) + 1}. Both are bet and paid; remove one if that is a slip."
        for place, line in enumerate(lines)
        if lines.index(line) < place
    ]
