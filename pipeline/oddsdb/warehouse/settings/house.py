"""The terms and games under [house]: those that a command starts from, and those that a database was built with."""

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

import duckdb

from oddsdb import risk
from oddsdb.core.errors import OddsError
from oddsdb.core.game import Settings
from oddsdb.core.terms import House
from oddsdb.intake.values.house_terms import house_of
from oddsdb.risk.house import HOUSE, HOUSE_GAMES
from oddsdb.runtime.paths import StrPath
from oddsdb.runtime.progress import note
from oddsdb.warehouse.catalog import raw_tables, read_stored
from oddsdb.warehouse.reading.connections import stored_in
from oddsdb.warehouse.settings.file import overridden, parse_settings, read_settings, stored_settings
from oddsdb.warehouse.settings.overrides import Overrides


@dataclass(frozen=True)
class BuiltTerms:
    """What [house] stated, for the database's macros, cards and book, and the top stake of `stake_metrics`."""

    house: House
    top_stake: Fraction


def built_terms(connection: duckdb.DuckDBPyConnection) -> BuiltTerms | None:
    """None where the stage `house` is not built."""
    if "oddsdb_house_terms" not in raw_tables(connection):
        return None
    stakes = connection.execute("select stake from raw.oddsdb_house_terms").fetchall()
    stated = stored_settings(HOUSE, read_stored(connection).stages)
    return BuiltTerms(house_of(stated), max(Fraction(stake) for (stake,) in stakes))


def built_house_name(connection: duckdb.DuckDBPyConnection) -> str | None:
    name: str | None = stored_settings(HOUSE_GAMES, read_stored(connection).stages)["name"]
    return name


def name_and_games(db: StrPath | None) -> Settings:
    """Those of the settings file if it has [house], else those that the database was built with."""
    if HOUSE.name in (file := read_settings()).sections:
        return file.settings_of(HOUSE_GAMES)
    return stored_settings(HOUSE_GAMES, stored_in(db).stages)


def _without_overrides(db: StrPath | None) -> Settings:
    try:
        file = read_settings()
    except OddsError as error:
        # Most questions need no setting, and must not fail for one.
        note(f"No terms are taken from the settings. {error}")
    else:
        if HOUSE.name in file.sections:
            house_only = replace(file, sections={HOUSE.name: file.sections[HOUSE.name]})
            house_only.require_known(risk.STAGES)
            return file.settings_of(HOUSE)
    with suppress(OddsError):
        settings = stored_settings(HOUSE, stored_in(db).stages)
        if keys := [key for key, value in settings.items() if value is not None]:
            note(
                f"The database was built with these settings under [house], which hold unless you give "
                f"others: {', '.join(keys)}. `oddsdb build house` resets them."
            )
        return settings
    return parse_settings(HOUSE, {}, "The defaults")


def house_settings(db: StrPath | None, overrides: Overrides | None = None) -> Settings:
    """Those of the settings file if it has [house], else those that the database was built with."""
    return overridden(HOUSE, _without_overrides(db), overrides or {})
