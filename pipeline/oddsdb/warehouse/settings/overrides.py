"""`--set KEY=VALUE`: settings that hold for one call."""

import tomllib
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

from oddsdb.core.errors import OddsError
from oddsdb.core.words import snake_case
from oddsdb.intake.values.typed import several, shown

# As a function takes them: "baccarat.payouts.tie=9 to 1", several such, or a mapping from keys to values.
Given = str | Iterable[str] | Mapping[str, Any]
# Each key's parts, the section first, and its value.
Overrides = Mapping[tuple[str, ...], Any]


def _value(text: str) -> Any:
    """A list, a table or quoted text is TOML. Anything else is left as it was typed, for the key's own parser."""
    if not text.startswith(("[", "{", '"', "'")):
        return text
    try:
        return tomllib.loads(f"value = {text}", parse_float=Decimal)["value"]
    except (ValueError, RecursionError) as error:
        raise OddsError(
            f'--set: {shown(text)} is not valid TOML. Write a list like [0.97, "98%"].'
        ) from error


def _pair(text: str) -> tuple[str, Any]:
    key, _, value = str(text).partition("=")
    if not value.strip():
        raise OddsError(
            f"--set {shown(text)} has no value. Write it like --set 'baccarat.payouts.tie=9 to 1'."
        )
    return key, _value(value.strip())


def parse_overrides(given: Given) -> dict[tuple[str, ...], Any]:
    """
    >>> parse_overrides(["Sic-Bo.payouts.small = 2 to 1", "baccarat.decks=[1, 8]"])
    {('sic_bo', 'payouts', 'small'): '2 to 1', ('baccarat', 'decks'): [1, 8]}
    """
    pairs = given.items() if isinstance(given, Mapping) else map(_pair, several(given))
    overrides = {}
    for key, value in pairs:
        parts = tuple(snake_case(part.strip(" \"'")) for part in str(key).split("."))
        if len(parts) < 2 or not all(parts):
            raise OddsError(f"--set {shown(key)} names no setting. Give its section and key, like hilo.rtp.")
        if parts in overrides:
            raise OddsError(f"--set gives {'.'.join(parts)} twice. Keep one.")
        overrides[parts] = value
    return overrides


def replaced(table: Any, path: tuple[str, ...], value: Any) -> Any:
    """A copy of nested tables with one value replaced. A table of payouts keys its lines as `a/b`, not by nesting."""
    if not path:
        return value
    table = table if isinstance(table, dict) else {}
    key, rest = ("/".join(path), ()) if "/".join(path) in table else (path[0], path[1:])
    return {**table, key: replaced(table.get(key), rest, value)}
