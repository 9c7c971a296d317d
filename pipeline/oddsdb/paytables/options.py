"""How to read a game's file: the options of `oddsdb price`, which are also the keys of a file in the settings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from oddsdb.core.errors import OddsError, unknown
from oddsdb.equipment.cards.draw_poker.hands import Wild, parse_wild
from oddsdb.intake.tables.headers import words_of
from oddsdb.intake.values.numbers import Mark, parse_mark
from oddsdb.intake.values.typed import parse_positive, parse_switch, parse_whole, shown

Basis = Literal["for-one", "to-one"]


class PlayedStakes(NamedTuple):
    """The stakes at which a command plays the bet. They are no option of the file."""

    stakes: tuple[Fraction, ...] = ()
    # True of `--stake`. A log or a mix has whatever stakes players chose.
    may_be_for_prizes: bool = False


NOT_PLAYED = PlayedStakes()


@dataclass(frozen=True)
class Options:
    game: str | None = None
    bet_columns: tuple[str, ...] = ()
    outcome_column: str | None = None
    probability_column: str | None = None
    weight_column: str | None = None
    multiplier_column: str | None = None
    net_column: str | None = None
    picks_column: str | None = None
    hits_column: str | None = None
    pays: Basis | None = None
    prizes_for: Fraction | None = None
    # In the settings, the stake of this file's game. It serves as `prizes_for` unless the payouts are multiples.
    stake: Fraction | None = None
    total_weight: Fraction | None = None
    rest_loses: bool = False
    keno: str | None = None
    sheet: str | None = None
    decimal_mark: Mark | None = None
    lookup_table: bool = False
    plinko: bool = False
    skip_rows: tuple[int, ...] = ()
    outcome_rows: tuple[int, ...] = ()
    video_poker: bool = False
    wild: Wild = None
    played: PlayedStakes = NOT_PLAYED


def _text(value: Any) -> str:
    if not isinstance(value, str | int) or isinstance(value, bool) or not str(value).strip():
        raise OddsError(f"{shown(value)} is not a name. Write it in quotes.")
    return str(value).strip()


def _texts(value: Any) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(_text, value if isinstance(value, list | tuple) else [value])))


def _rows(value: Any) -> tuple[int, ...]:
    return tuple(
        parse_whole(row, "row", 1, 10**7) for row in (value if isinstance(value, list | tuple) else [value])
    )


def _basis(value: Any) -> Basis:
    bases: dict[str, Basis] = {"for": "for-one", "to": "to-one"}
    first, _, rest = words_of(str(value)).partition(" ")
    if first not in bases or rest not in ("", "one", "1"):
        raise OddsError(f"Pays are for-one (the stake included) or to-one (without it), not {shown(value)}.")
    return bases[first]


_KEYS = [name for name in Options.__dataclass_fields__ if name != "played"]
_PARSERS: dict[str, Callable[[Any], Any]] = dict.fromkeys(_KEYS, _text) | {
    "bet_columns": _texts,
    "pays": _basis,
    "prizes_for": lambda value: parse_positive(value, "stake of the prizes"),
    "stake": lambda value: parse_positive(value, "stake"),
    "total_weight": lambda value: parse_positive(value, "total weight"),
    "rest_loses": parse_switch,
    "lookup_table": parse_switch,
    "plinko": parse_switch,
    "video_poker": parse_switch,
    "wild": parse_wild,
    "decimal_mark": parse_mark,
    "skip_rows": _rows,
    "outcome_rows": _rows,
}
_RIVALS = (
    ("multiplier_column", "net_column"),
    ("probability_column", "weight_column"),
    *(
        ("plinko", other)
        for other in ("keno", "probability_column", "weight_column", "total_weight", "rest_loses")
    ),
    *(("keno", other) for other in ("probability_column", "weight_column", "total_weight")),
)
_FOR_VIDEO_POKER = (
    "video_poker",
    "wild",
    "game",
    "multiplier_column",
    "pays",
    "prizes_for",
    "stake",
    "sheet",
    "decimal_mark",
    "skip_rows",
    "rest_loses",
)


def parse_options(given: Mapping[str, Any]) -> Options:
    values = {}
    for name, value in given.items():
        key = f"{name}s" if name in ("bet_column", "skip_row", "outcome_row") else name
        if key not in _PARSERS:
            raise unknown("option", name, _PARSERS)
        if value is not None:
            values[key] = _PARSERS[key](value)
    for pair in _RIVALS:
        if all(values.get(key) for key in pair):
            raise OddsError(f"Give --{pair[0]} or --{pair[1]}, not both.".replace("_", "-"))
    if values.get("wild") and not values.get("video_poker"):
        raise OddsError("--wild is for a video poker paytable. Add --video-poker.")
    if values.get("video_poker"):
        for key in (key for key, value in values.items() if value and key not in _FOR_VIDEO_POKER):
            option = key.replace("_", "-").replace("columns", "column").replace("rows", "row")
            raise OddsError(f"--{option} does not apply to --video-poker. Leave it out.")
    return Options(**values)
