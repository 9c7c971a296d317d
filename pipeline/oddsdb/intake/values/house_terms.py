"""A house's terms as they are typed, in options or under [house]."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from oddsdb.core.decimals import Percentage, decimal_text, percent_text
from oddsdb.core.errors import OddsError, unknown
from oddsdb.core.terms import House, Rounding
from oddsdb.intake.values.typed import list_of, parse_number, parse_positive, parse_whole, shown, without_x

MAX_DECIMALS, MAX_STAKES = 12, 40
# Bare cashback above this may well be a percentage that lost its sign.
_LARGEST_BARE_CASHBACK = Fraction(1, 20)


def _unless_none(parse: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """The word none lets an option switch a setting off."""
    return lambda value: None if value is None or str(value).strip().lower() == "none" else parse(value)


def parse_rounding(value: Any) -> Rounding:
    ways: dict[str, Rounding] = {"down": "down", "floor": "down", "nearest": "nearest"}
    if (word := str(value).strip().lower()) not in ways:
        raise unknown("rounding", word, ("down", "nearest"))
    return ways[word]


def _multiplier(value: Any) -> Fraction:
    return parse_positive(without_x(value), "maximum multiplier")


def _cashback(value: Any) -> Percentage | None:
    share = parse_number(value, "cashback", "1% or 0.01")
    if share > _LARGEST_BARE_CASHBACK and "%" not in str(value) and not isinstance(value, Percentage):
        whole = f' or "{percent_text(share)}"' if share < 1 else ""
        raise OddsError(
            f'The cashback {shown(value)} may be a percentage. Write "{decimal_text(share)}%"{whole}.'
        )
    if not 0 <= share < 1 or (share * 10**6).denominator > 1:
        raise OddsError(
            f"The cashback {shown(value)} must be from 0 to below 100%, in steps of 0.0001%. Write it like 0.25%."
        )
    return Percentage(share) or None


def parse_stake(value: Any) -> Fraction:
    return parse_positive(value, "stake")


PAYOUT_TERMS: dict[str, Callable[[Any], Any]] = {
    "decimals": _unless_none(lambda value: parse_whole(value, "number of decimals", 0, MAX_DECIMALS)),
    "rounding": _unless_none(parse_rounding),
    "max_profit": _unless_none(lambda value: parse_positive(value, "maximum profit")),
    "max_payout": _unless_none(lambda value: parse_positive(value, "maximum payout")),
    "max_multiplier": _unless_none(_multiplier),
}
# The fields of `House`.
TERMS = {**PAYOUT_TERMS, "cashback": _unless_none(_cashback)}
# The keys of [house] that say how bets are paid. Each is None until somebody sets it.
SETTINGS = {"stakes": _unless_none(list_of(parse_stake, MAX_STAKES)), **TERMS}


def with_options(settings: Mapping[str, Any], **options: Any) -> dict[str, Any]:
    """The parsed settings, with each option that was given in place of its key."""
    return {**settings, **{key: TERMS[key](value) for key, value in options.items() if value is not None}}


def house_of(settings: Mapping[str, Any]) -> House:
    return House(**{key: settings[key] for key in TERMS if settings.get(key) is not None})
