"""How to read a game's file: the options of `oddsdb price`, which are also the keys of a file in the settings."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from oddsdb.core.errors import OddsError, unknown
from oddsdb.core.jackpots import meter_in_stakes
from oddsdb.equipment.cards.draw_poker.hands import Wild, parse_wild
from oddsdb.intake.tables.headers import words_of
from oddsdb.intake.values.numbers import Mark, parse_mark
from oddsdb.intake.values.typed import (
    one_of,
    parse_number,
    parse_positive,
    parse_switch,
    parse_whole,
    several,
    shown,
)

Basis = Literal["for-one", "to-one"]
# A chance of 1:25 is one in 25, or one win against 25 losses.
ColonOdds = Literal["one-in", "against"]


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
    colon_odds: ColonOdds | None = None
    # The money in the meter of a progressive jackpot.
    jackpot: Fraction | None = None
    played: PlayedStakes = NOT_PLAYED

    def jackpot_stake(self, prizes_for: Fraction) -> Fraction:
        """The stake that is played, or else the one that the table's other prizes are for."""
        return next(iter(self.played.stakes), None) or self.stake or self.prizes_for or prizes_for

    def meter(self, prizes_for: Fraction) -> Fraction:
        """The jackpot in stakes."""
        return meter_in_stakes(self.jackpot or Fraction(0), self.jackpot_stake(prizes_for))


def _text(value: Any) -> str:
    if not isinstance(value, str | int) or isinstance(value, bool) or not str(value).strip():
        raise OddsError(f"{shown(value)} is not a name. Write it in quotes.")
    return str(value).strip()


def _basis(value: Any) -> Basis:
    bases: dict[str, Basis] = {"for": "for-one", "to": "to-one"}
    refusal = f"Pays are for-one (the stake included) or to-one (without it), not {shown(value)}."
    return one_of(re.sub(r" (one|1)$", "", words_of(str(value))), bases, refusal)


def _colon_odds(value: Any) -> ColonOdds:
    ways: dict[str, ColonOdds] = {"one in": "one-in", "1 in": "one-in", "against": "against"}
    refusal = f"Odds of 1:25 are one-in (1 in 25) or against (1 in 26), not {shown(value)}."
    return one_of(words_of(str(value)), ways, refusal)


def _rows(value: Any) -> tuple[int, ...]:
    return tuple(parse_whole(row, "row", 1, 10**7) for row in several(value))


def parse_jackpot(value: Any, what: str = "jackpot") -> Fraction:
    amount = parse_number(value, what, "250000 or 250k")
    if amount < 0 or "%" in str(value):
        raise OddsError(f"The {what} {shown(value)} must be an amount of money, from 0.")
    return amount


def no_jackpot_in(file: object) -> str:
    return (
        f"{file} has no prize that depends on --jackpot. Write 'jackpot' or '10% of jackpot' in place of a "
        "payout, or leave the option out."
    )


_KEYS = [name for name in Options.__dataclass_fields__ if name != "played"]
_PARSERS: dict[str, Callable[[Any], Any]] = dict.fromkeys(_KEYS, _text) | {
    "bet_columns": lambda value: tuple(dict.fromkeys(map(_text, several(value)))),
    "pays": _basis,
    "prizes_for": lambda value: parse_positive(value, "stake of the prizes"),
    "stake": lambda value: parse_positive(value, "stake"),
    "total_weight": lambda value: parse_positive(value, "total weight"),
    "jackpot": parse_jackpot,
    **dict.fromkeys(("rest_loses", "lookup_table", "plinko", "video_poker"), parse_switch),
    "wild": parse_wild,
    "colon_odds": _colon_odds,
    "decimal_mark": parse_mark,
    "skip_rows": _rows,
    "outcome_rows": _rows,
}
_GIVEN_CHANCES = ("probability_column", "weight_column", "total_weight")
_RIVALS = (
    ("multiplier_column", "net_column"),
    ("probability_column", "weight_column"),
    *(("plinko", other) for other in ("keno", *_GIVEN_CHANCES, "rest_loses")),
    *(("keno", other) for other in _GIVEN_CHANCES),
)
_FOR_ANY_TABLE = ("game", "sheet", "decimal_mark", "multiplier_column", "skip_rows")
# The further options that each of these kinds of table takes.
_TAKEN_BY = {
    "video_poker": ("wild", "pays", "prizes_for", "stake", "rest_loses", "jackpot"),
    "lookup_table": ("weight_column",),
}
# On the command line they are repeated, and named in the singular.
_LISTS = ("bet_columns", "skip_rows", "outcome_rows")


def _option(key: str) -> str:
    return "--" + (key[:-1] if key in _LISTS else key).replace("_", "-")


def parse_options(given: Mapping[str, Any]) -> Options:
    values = {}
    for name, value in given.items():
        key = f"{name}s" if f"{name}s" in _LISTS else name
        if key not in _PARSERS:
            raise unknown("option", name, _PARSERS)
        if value is not None:
            values[key] = _PARSERS[key](value)
    for pair in _RIVALS:
        if all(values.get(key) for key in pair):
            raise OddsError(f"Give {_option(pair[0])} or {_option(pair[1])}, not both.")
    if values.get("wild") and not values.get("video_poker"):
        raise OddsError("--wild is for a video poker paytable. Add --video-poker.")
    for kind, taken in _TAKEN_BY.items():
        for key, value in values.items():
            if values.get(kind) and value and key not in (kind, *taken, *_FOR_ANY_TABLE):
                raise OddsError(f"{_option(key)} does not apply to {_option(kind)}. Leave it out.")
    return Options(**values)
