"""Rows as the book stores them, and which of them it keeps when they do not all fit."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby, pairwise
from typing import Any

from oddsdb.core.charts import Selector


@dataclass(frozen=True)
class QueryResult:
    columns: list[str]
    rows: list[tuple[Any, ...]]

    def column(self, name: str) -> list[Any]:
        place = self.columns.index(name)
        return [row[place] for row in self.rows]

    def where(self, is_kept: Iterable[bool]) -> "QueryResult":
        return replace(self, rows=[row for row, kept in zip(self.rows, is_kept, strict=True) if kept])


def _cell(value: Any) -> Any:
    """JSON has no decimals, and no NaN or infinity."""
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    return [_cell(each) for each in value] if isinstance(value, list | tuple) else value


def _steps(places: list[int]) -> list[int | list[int]]:
    """How far each place lies from the last. A step that repeats is written once, with its count.

    >>> _steps([0, 1, 2, 3, 0])
    [0, [1, 3], -3]
    """
    runs = [(step, len(list(run))) for step, run in groupby(b - a for a, b in pairwise([0, *places]))]
    return [step if count == 1 else [step, count] for step, count in runs]


def _packed_column(values: list[Any]) -> dict[str, list[Any]]:
    """A column as its distinct values and the steps through them, if that is shorter."""
    cells = [_cell(value) for value in values]
    if any(isinstance(cell, list | dict) for cell in cells):
        return {"values": cells}
    places = {value: place for place, value in enumerate(dict.fromkeys(cells))}
    if len(places) > 0.7 * len(cells):
        return {"values": cells}
    return {"values": list(places), "steps": _steps([places[cell] for cell in cells])}


def packed(result: QueryResult) -> dict[str, Any]:
    return {name: _packed_column(result.column(name)) for name in result.columns}


def _fitting(groups: Iterable[Any], sizes: Mapping[Any, int], room: int) -> set[Any]:
    """The first groups, up to the one that fills the room."""
    kept = set()
    for group in groups:
        if room > 0:
            kept.add(group)
            room -= sizes[group]
    return kept


def first_choices(result: QueryResult, selectors: Iterable[Selector], most: int) -> QueryResult:
    """At most about `most` rows: those of the default choices first, and no choice in part."""
    if len(result.rows) <= most:
        return result
    chosen = [(result.columns.index(s.column), s.default) for s in selectors if not s.everything]
    choices = [tuple(row[place] for place, _ in chosen) for row in result.rows]
    sizes = Counter(choices)

    def departures(choice: tuple[Any, ...]) -> list[bool]:
        return [value != default for value, (_, default) in zip(choice, chosen, strict=True)]

    kept = _fitting(sorted(sizes, key=departures), sizes, most)
    return replace(result, rows=result.where(choice in kept for choice in choices).rows[: 2 * most])


def first_bets(results: Mapping[str, QueryResult], most: int) -> dict[str, QueryResult]:
    """About `most` rows of a widget's queries that have a `bet_id`. A bet is kept whole or not at all."""
    ids = {name: result.column("bet_id") for name, result in results.items() if "bet_id" in result.columns}
    sizes = Counter(bet_id for column in ids.values() for bet_id in column)
    kept = _fitting(sizes, sizes, most)
    return {
        name: result.where(bet_id in kept for bet_id in ids[name]) if name in ids else result
        for name, result in results.items()
    }
