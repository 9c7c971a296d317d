"""The stages of [house]: the terms of `stake_metrics`, the bets that a house features, and its games."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError
from oddsdb.core.game import Settings, Table
from oddsdb.core.stage import Inputs, Section, Stage
from oddsdb.core.terms import Terms
from oddsdb.equipment.packaged import packaged
from oddsdb.intake.values.house_entries import parse_entries, parse_text
from oddsdb.intake.values.house_terms import SETTINGS, house_of
from oddsdb.intake.values.typed import list_of, shown

# The largest that bet_at_stake takes.
MAX_STAKE = 10**12
_CAPS = ("max_profit", "max_payout", "max_multiplier")


def table_terms(settings: Settings) -> list[Terms]:
    """Where the settings are silent the table has its own defaults, which no command shares."""
    defaults, house = packaged("house", "stake_metrics"), house_of(settings)
    if house.decimals is None:
        house = replace(house, decimals=defaults["decimals"])
    if settings["stakes"]:
        if max(settings["stakes"]) > MAX_STAKE:
            raise OddsError(f"A stake is above {MAX_STAKE:,}, which is the limit of stake_metrics. Lower it.")
        return [Terms(stake, house) for stake in settings["stakes"]]
    fitting = []
    for stake in defaults["stakes"]:
        # A default stake that the currency or a cap rules out is no mistake of the user's.
        with suppress(OddsError):
            fitting.append(Terms(Fraction(stake), house))
    if not fitting:
        raise OddsError("None of the default stakes fits these terms. Give your own, like stakes = [0.01].")
    return fitting


def _check(settings: Settings) -> None:
    table_terms(settings)


def _tables(inputs: Inputs) -> Iterator[Table]:
    import polars as pl

    rows = [
        {
            "stake": decimal_text(terms.stake),
            "decimals": terms.house.decimals,
            "rounding": terms.house.rounding,
            **{name: (cap := getattr(terms.house, name)) and float(cap) for name in _CAPS},
            "cashback": float(terms.house.cashback or 0),
        }
        for terms in table_terms(inputs.settings)
    ]
    columns = {"stake": str, "decimals": int, "rounding": str} | dict.fromkeys((*_CAPS, "cashback"), float)
    yield Table("oddsdb_house_terms", pl.DataFrame(rows, columns))


HOUSE = Stage(
    name="house",
    summary="The stakes, rounding and caps of stake_metrics",
    run=_tables,
    section=Section("house", parsers=SETTINGS, check=_check),
    comes_with_bets=True,
)


def _pattern(value: Any) -> str:
    if not isinstance(value, str) or not value.strip(" /"):
        raise OddsError(
            f'{shown(value)} is no id or pattern. Write it like "limbo/0.99/500.00" or "*/ladder/7x?".'
        )
    return value.strip(" /").lower()


# It has no tables. The build marks the bets when it joins the games.
FEATURED = Stage(
    name="featured",
    summary="The bets that the settings add to the featured ones",
    run=lambda inputs: (),
    section=Section(
        "house", parsers={"featured": lambda value: list_of(_pattern, 200)(value) if value else ()}
    ),
    comes_with_bets=True,
)

# It is in a database only if it has a name or games. warehouse/build/house_bets.py does its work.
# Games and stages share their names, so the prefix leaves `house_games` to a user's game.
HOUSE_GAMES = Stage(
    name="oddsdb_house",
    summary="The games that the settings list under the house's own names",
    run=lambda inputs: (),
    section=Section(
        "house",
        parsers={"name": lambda value: None if value is None else parse_text(value), "games": parse_entries},
    ),
    needs=(HOUSE.name,),
    reads_bets=True,
    comes_with_bets=True,
    adds_bets=True,
)
