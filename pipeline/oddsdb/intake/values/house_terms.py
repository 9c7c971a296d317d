"""A house's terms as they are typed, in options or under [house]."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from oddsdb.core.errors import unknown
from oddsdb.core.terms import House, Rounding
from oddsdb.intake.values.typed import list_of, parse_positive, parse_whole

MAX_DECIMALS, MAX_STAKES = 12, 40


def _unless_none(parse: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """The word none lets an option switch a setting off."""
    return lambda value: None if value is None or str(value).strip().lower() == "none" else parse(value)


def parse_rounding(value: Any) -> Rounding:
    ways: dict[str, Rounding] = {"down": "down", "floor": "down", "nearest": "nearest"}
    if (word := str(value).strip().lower()) not in ways:
        raise unknown("rounding", word, ("down", "nearest"))
    return ways[word]


def _multiplier(value: Any) -> Fraction:
    return parse_positive(
        value.strip().strip("xX×") if isinstance(value, str) else value, "maximum multiplier"
    )


def parse_stake(value: Any) -> Fraction:
    return parse_positive(value, "stake")


# The fields of `House`.
TERMS: dict[str, Callable[[Any], Any]] = {
    "decimals": _unless_none(lambda value: parse_whole(value, "number of decimals", 0, MAX_DECIMALS)),
    "rounding": _unless_none(parse_rounding),
    "max_profit": _unless_none(lambda value: parse_positive(value, "maximum profit")),
    "max_payout": _unless_none(lambda value: parse_positive(value, "maximum payout")),
    "max_multiplier": _unless_none(_multiplier),
}
# The keys of [house] that say how bets are paid. Each is None until somebody sets it.
SETTINGS = {"stakes": _unless_none(list_of(parse_stake, MAX_STAKES)), **TERMS}


def with_options(settings: Mapping[str, Any], **options: Any) -> dict[str, Any]:
    """The parsed settings, with each option that was given in place of its key."""
    return {**settings, **{key: TERMS[key](value) for key, value in options.items() if value is not None}}


def house_of(settings: Mapping[str, Any]) -> House:
    return House(**{key: settings[key] for key in TERMS if settings.get(key) is not None})
