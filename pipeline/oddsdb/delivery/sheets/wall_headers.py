"""The opening comment of a wall sheet's SQL, which says how to show it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase

from oddsdb.core.errors import CheckError
from oddsdb.delivery.file_names import WALL_PREFIX

_KEYS = (
    "title",
    "subtitle",
    "description",
    "terms",
    "rules",
    "bets",
    "notes",
    "two_lines",
    "tab",
    "legend",
    "signs",
    "split",
    "show",
    "optional",
    "format",
    "colour",
    "covers",
    "pays",
    "best_play",
)
_FIELD = re.compile(r"\{(\w+)\}")
# What a header may put in braces besides a column.
_PHRASES = {"listed_odds": "Listed odds, before any rounding to the currency or cap on the payout."}


@dataclass(frozen=True)
class Header:
    """`subtitle`, `terms`, `rules` and `tab` may name columns in braces, filled in from a card's first row."""

    title: str
    subtitle: str
    description: str
    terms: tuple[str, ...]
    # For people only: what the figures assume, and the column with the id of each row's bet, whose rules are added.
    rules: tuple[str, ...]
    bets: str | None
    # For the workbook: the columns that are printed as notes below the table, patterns of those whose first word
    # has a line to itself, and the name of a card's worksheet.
    notes: tuple[str, ...]
    two_lines: tuple[str, ...]
    tab: str
    # What each sign or word on a card means.
    legend: Mapping[str, str]
    # The column that lists, for each row, the signs of the legend that it needs. None means all.
    signs: str | None
    split: str | None
    # The columns that people see, in their order. None named means all.
    show: tuple[str, ...]
    # The columns that are left out if no row has a value in them.
    optional: tuple[str, ...]
    # Number formats by a pattern of the column's name, and backgrounds by a pattern of the cell's text.
    formats: Mapping[str, str]
    colours: Mapping[str, str]
    # The columns of payouts, as multiples of the stake that include it. The house's cap marks those that it cuts.
    pays: tuple[str, ...]
    # The column with the id of the bet whose best play the card shows.
    best_play: str | None

    @property
    def states_cap(self) -> bool:
        return bool(self.pays or self.best_play) or any("{listed_odds}" in line for line in self.terms)

    @property
    def fields(self) -> list[str]:
        named = _FIELD.findall(" ".join([self.subtitle, *self.terms, *self.rules, self.tab]))
        return [name for name in dict.fromkeys(named) if name not in _PHRASES]

    @property
    def columns(self) -> list[str]:
        """Those that the sheet's query must have."""
        return [
            *self.fields,
            *self.show,
            *self.pays,
            *self.optional,
            *self.notes,
            *filter(None, [self.signs, self.best_play, self.bets]),
        ]

    def legend_for(self, signs: list[str | None] | None) -> Mapping[str, str]:
        """The legend of a card whose rows have these values in the column of signs."""
        if signs is None:
            return self.legend
        used = _items(list(filter(None, signs)))
        return {sign: meaning for sign, meaning in self.legend.items() if sign in used}


def filled(text: str, values: Mapping[str, str | None]) -> str:
    """
    >>> filled("Rules: {rules}{extra}", {"rules": "6 decks", "extra": None})
    'Rules: 6 decks'
    """
    known = {**values, **_PHRASES}
    return _FIELD.sub(lambda field: known[field[1]] or "", text).strip()


def heading(column: str) -> str:
    return column[0].upper() + column[1:].replace("_", " ")


def first_match(patterns: Mapping[str, str], text: str) -> str | None:
    return next((value for pattern, value in patterns.items() if fnmatchcase(text, pattern)), None)


def _lines(text: str) -> dict[str, list[str]]:
    """`-- key: value` lines. An indented line continues the one above, and a line with no key describes the sheet."""
    lines: dict[str, list[str]] = {key: [] for key in _KEYS}
    for line in re.sub(r"\n--  +", " ", text.lstrip()).splitlines():
        if not line.startswith("--"):
            break
        keyed = re.match(r"--\s*(\w+):(.*)", line)
        key, value = (keyed[1].lower(), keyed[2]) if keyed else ("description", line.removeprefix("--"))
        lines.setdefault(key, []).append(value.strip())
    return lines


def _items(lines: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (item.strip() for line in lines for item in line.split(",")))))


def _by_pattern(lines: list[str]) -> dict[str, str]:
    """
    >>> _by_pattern(["*_edge, chance = 0.00%"])
    {'*_edge': '0.00%', 'chance': '0.00%'}
    """
    pairs = (line.partition("=") for line in lines)
    return {pattern.strip(): value.strip() for patterns, _, value in pairs for pattern in patterns.split(",")}


def covered_games(text: str) -> tuple[str, ...]:
    """The games that need no bet card, as this sheet shows their bets."""
    return _items(_lines(text)["covers"])


def read_header(name: str, text: str) -> Header:
    lines = _lines(text)
    for key in lines:
        if key not in _KEYS:
            raise CheckError(f"The header of {name} has the key {key!r}. Use {', '.join(_KEYS)}.")
    legend = {}
    for line in lines["legend"]:
        sign, _, meaning = map(str.strip, line.partition("="))
        if not sign or not meaning:
            raise CheckError(
                f"The header of {name} has the legend {line!r}. Write it like `legend: H = Hit`."
            )
        legend[sign] = meaning
    return Header(
        title=next(iter(lines["title"]), None) or heading(name.removeprefix(WALL_PREFIX)),
        subtitle=" ".join(lines["subtitle"]),
        description=" ".join(lines["description"]),
        terms=tuple(lines["terms"]),
        rules=tuple(lines["rules"]),
        bets=next(iter(lines["bets"]), None),
        notes=_items(lines["notes"]),
        two_lines=_items(lines["two_lines"]),
        tab=" ".join(lines["tab"]),
        legend=legend,
        signs=next(iter(lines["signs"]), None),
        split=next(iter(lines["split"]), None),
        show=_items(lines["show"]),
        optional=_items(lines["optional"]),
        formats=_by_pattern(lines["format"]),
        colours=_by_pattern(lines["colour"]),
        pays=_items(lines["pays"]),
        best_play=next(iter(lines["best_play"]), None),
    )
