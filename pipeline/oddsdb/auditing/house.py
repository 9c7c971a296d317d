"""The terms that an audit judges by: its options, then the settings under [house], then its own defaults."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, get_args

from oddsdb.auditing.log.stake_and_payout import LARGEST, SMALLEST
from oddsdb.auditing.payouts.caps import Caps
from oddsdb.auditing.payouts.limits import Rounding
from oddsdb.auditing.payouts.rounding import Coin
from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError
from oddsdb.core.terms import House, Terms
from oddsdb.intake.values.house_terms import TERMS, house_of, parse_stake, with_options
from oddsdb.intake.values.typed import Number, shown
from oddsdb.runtime.paths import StrPath
from oddsdb.warehouse.settings.house import house_settings

_WAYS = {"down": "down", "nearest": "to the nearest", "unknown": "down or to the nearest"}


class _NotGiven(str):
    """A default that gives way to the settings."""


UNKNOWN_ROUNDING = _NotGiven("unknown")


@dataclass(frozen=True)
class AuditTerms:
    """`stake` is for a log without stakes. `decimals` is None if the log is to show them."""

    stake: Fraction | None
    decimals: int | None
    rounding: Rounding
    caps: Caps
    from_settings: tuple[str, ...]

    @property
    def has_any(self) -> bool:
        return bool(self.stake or self.caps) or self.decimals is not None or self.rounding != "unknown"

    def said(self, coin: Coin) -> str:
        stake = f"a stake of {decimal_text(self.stake)}, " if self.stake else ""
        rounding = f"payouts rounded {_WAYS[coin.rounding]} at {coin.decimals} decimals"
        origin = f" From the settings: {', '.join(self.from_settings)}." if self.from_settings else ""
        return f"Terms: {stake}{rounding}, {self.caps.house if self.caps else 'no cap'}.{origin}"


def _rounding(value: object) -> Rounding:
    """The other commands' `floor` and `none` are understood too."""
    ways: dict[str, Rounding] = {way: way for way in get_args(Rounding)} | {
        "floor": "down",
        "none": "unknown",
    }
    if (word := str(value).strip().lower()) not in ways:
        raise OddsError(f"The rounding {shown(value)} must be down, nearest or unknown.")
    return ways[word]


def audit_terms(db: StrPath | None, stake: Number | None, rounding: str | None, **options: Any) -> AuditTerms:
    """`options` are the other fields of `House`, each None unless it was given."""
    settings = house_settings(db)
    given = {**options, "rounding": None if rounding is UNKNOWN_ROUNDING else rounding}
    house = house_of(with_options(settings, **options))
    if house.max_multiplier is not None and house.max_multiplier < 1:
        raise OddsError(
            f"A maximum multiplier of {decimal_text(house.max_multiplier)} is below the stake. Give 1 or more."
        )
    flat = None if stake is None else Terms(parse_stake(stake), house).stake
    if flat and not SMALLEST <= flat <= LARGEST:
        raise OddsError(f"The stake {shown(stake)} is outside {SMALLEST:g} to {LARGEST:g}. Use another unit.")
    return AuditTerms(
        stake=flat,
        decimals=house.decimals,
        rounding=_rounding(settings["rounding"] if given["rounding"] is None else rounding),
        caps=Caps(replace(house, decimals=None, rounding=House.rounding)),
        from_settings=tuple(key for key in TERMS if given[key] is None and settings[key] is not None),
    )
