"""A table of a PAR sheet, and how each kind of column reads on the page and in the workbook."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from oddsdb.core.chances import Notation
from oddsdb.core.digits import HUGE, fixed, percent, readable


def times(payout: Fraction | float) -> str:
    return f"×{with_minus(readable(payout, 6))}"


# Each kind of column, with its number format in a workbook and its text on the page. Chances have a `Notation`.
_KINDS: dict[str, tuple[str, Callable[[Any], str]]] = {
    "text": ("@", str),
    "fraction": ("@", str),
    "method": ("@", str),
    "whole": ("#,##0", "{:,}".format),
    "number": ("#,##0.00#######", lambda value: readable(value, 9)),
    "money": ("#,##0.00", lambda value: readable(value, 2)),
    "payout": ("#,##0.00#######", times),
    "decimal": ("#,##0.0000", lambda value: fixed(value, 4)),
    "percent": ("0.0000%", percent),
    "one in": ("#,##0.00", lambda value: fixed(value, 2)),
}


def with_minus(number: str) -> str:
    """A line may break after a hyphen, but not after a minus sign."""
    return "−" + number[1:] if number.startswith("-") else number


@dataclass(frozen=True)
class ParColumn:
    """A column of chances has one notation, which fits the smallest unless one is given."""

    heading: str
    # "chance", or one of _KINDS.
    kind: str
    values: Sequence[Any]
    notation: Notation | None = None

    def _notation(self) -> Notation:
        return self.notation or Notation.fitting(self.values)

    def cell_formats(self) -> list[str]:
        """The number format of each value in a workbook."""
        if self.kind == "chance":
            return list(map(self._notation().cell_format, (value or 0 for value in self.values)))
        usual = _KINDS[self.kind][0]
        if self.kind == "one in":
            return ["0.00000E+00" if (value or 0) >= HUGE else usual for value in self.values]
        return [usual] * len(self.values)

    def texts(self) -> list[str]:
        """Each value as the page shows it."""
        show = self._notation().text if self.kind == "chance" else _KINDS[self.kind][1]
        return [
            (value or "") if value is None or isinstance(value, str) else with_minus(show(value))
            for value in self.values
        ]


@dataclass(frozen=True)
class ParTable:
    title: str
    explanation: str
    columns: list[ParColumn]
    # Whether the last row sums the others.
    has_total: bool = False
    # Whether it is for formulas to read, and too long for paper.
    is_bulk: bool = False
    # How many of its last columns are for filters, and too wide for paper.
    unprinted_columns: int = 0

    @property
    def row_count(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    def without(self, heading: str) -> "ParTable":
        return replace(self, columns=[column for column in self.columns if column.heading != heading])

    def row_texts(self) -> list[tuple[str, ...]]:
        return list(zip(*(column.texts() for column in self.columns), strict=True))
