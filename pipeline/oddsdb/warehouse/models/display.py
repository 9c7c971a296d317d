"""How a column is shown: its number format, whether to sum it, and which column sorts it.

Published names follow conventions, so most columns are known by their name. A glossary adds the rest under `_display`.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

from oddsdb.core.errors import unknown

CHANCE_FORMAT = "0.0000##%"
AMOUNT_FORMAT = "#,##0.00##"
_WHOLE = "#,##0"


@dataclass(frozen=True)
class Display:
    """Keys of `formats` and items of `summable` are names, or patterns with `*`. The first format that fits counts."""

    formats: Mapping[str, str] = field(default_factory=dict)
    summable: tuple[str, ...] = ()
    # The columns that may sort one. A relation's first of them does.
    sorted_by: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @classmethod
    def parse(cls, section: Mapping[str, Any]) -> Display:
        """In a glossary, `formats` lists the columns of each format."""
        if strangers := section.keys() - {"formats", "summable", "sorted_by"}:
            raise unknown("key", str(min(strangers)), ("formats", "summable", "sorted_by"))
        formats = section.get("formats", {})
        return cls(
            {name: str(number_format) for number_format, names in formats.items() for name in _listed(names)},
            _listed(section.get("summable", [])),
            {name: _listed(sorters) for name, sorters in section.get("sorted_by", {}).items()},
        )

    def before(self, other: Display) -> Display:
        """Both together. Where they differ, this one holds."""
        added = {name: each for name, each in other.formats.items() if name not in self.formats}
        return Display(
            {**self.formats, **added}, self.summable + other.summable, {**other.sorted_by, **self.sorted_by}
        )

    def named_format(self, name: str) -> str | None:
        return next((each for pattern, each in self.formats.items() if fnmatchcase(name, pattern)), None)

    def format_of(self, name: str, data_type: str) -> str | None:
        if data_type.endswith(("INT", "INTEGER")):
            return self.formats.get(name, _WHOLE)
        return (self.named_format(name) or "General") if _is_number(data_type) else None

    def is_summable(self, name: str, data_type: str) -> bool:
        return _is_number(data_type) and any(fnmatchcase(name, pattern) for pattern in self.summable)

    def sort_column(self, name: str, columns: Collection[str]) -> str | None:
        return next(
            (each for each in (f"{name}_order", *self.sorted_by.get(name, ())) if each in columns), None
        )


def _listed(names: object) -> tuple[str, ...]:
    return tuple(map(str, names if isinstance(names, list) else [names]))


def _is_number(data_type: str) -> bool:
    return bool(re.fullmatch(r"\w*INT(EGER)?|DOUBLE|FLOAT|DECIMAL\(.*\)", data_type))


_BET_ORDERS = ("sort_order", "bet_order")

CONVENTIONS = Display(
    formats={
        **dict.fromkeys(("*probability", "ruin_lower", "ruin_upper", "ruin_normal_approx"), CHANCE_FORMAT),
        **dict.fromkeys(
            ("*_edge", "house_edge_*", "*equity", "return_to_player", "return_contribution"), "0.0000%"
        ),
        **dict.fromkeys(("*rtp", "accepted_risk", "cashback"), "0.0###%"),
        **dict.fromkeys(("*_share", "*_frequency"), "0.00%"),
        **dict.fromkeys(
            ("*multiplier", "*one_in", "target", "*_units", "stake", "max_payout"), AMOUNT_FORMAT
        ),
        **dict.fromkeys(("free_bet_value", "match_play_value", "dead_chip_value"), "#,##0.0000"),
        "*_rounds": "#,##0.0",
        **dict.fromkeys(("std_dev", "variance", "skewness", "volatility_index_90"), "#,##0.0000"),
    },
    summable=("probability", "return_contribution", "combinations"),
    sorted_by={
        **dict.fromkeys(
            ("bet_id", "bet_name", "variant", "variant_label", "wager", "wager_label"), _BET_ORDERS
        ),
        **dict.fromkeys(("game", "game_label", "family", "family_label"), ("game_order", "sort_order")),
        "column_name": ("column_order",),
    },
)
