"""The settings of a stage without bets, for a command that works out the same figures as its tables."""

from oddsdb.core.errors import OddsError
from oddsdb.core.game import Settings
from oddsdb.core.stage import Stage
from oddsdb.runtime.paths import StrPath, database_path
from oddsdb.runtime.progress import note
from oddsdb.warehouse.catalog import Stored
from oddsdb.warehouse.plugins.known_games import games_for_reading, require_known
from oddsdb.warehouse.reading.connections import existing, stored_in
from oddsdb.warehouse.settings.file import read_settings, stored_settings
from oddsdb.warehouse.settings.overrides import Overrides


def _stored(db: StrPath | None, is_needed: bool) -> Stored:
    """No database has to exist, unless one was named."""
    try:
        return stored_in(existing(db) if db else None)
    except OddsError:
        if is_needed:
            raise
        return Stored()


def settings_in_force(stage: Stage, db: StrPath | None, overrides: Overrides) -> tuple[Settings, str]:
    """Those of `--set` or the settings file, else those that the stage was built with; and in words, which."""
    file = read_settings(overrides=overrides)
    stored = _stored(db, is_needed=bool(db) or not (overrides or file.given(stage)))
    require_known(file, games_for_reading(stored, overrides))
    stated = file.settings_of(stage)
    if overrides:
        return stated, "as --set says"
    built = stored_settings(stage, stored.stages) if stage.name in stored.stages else None
    if not file.given(stage):
        return (built, f"as {database_path(db)} was built") if built else (stated, "by default")
    if built and built != stated:
        note(
            f"The tables in {database_path(db)} were built with other settings than {file.path} has under "
            f"[{stage.name}]. `oddsdb build {stage.name}` renews them."
        )
    return stated, f"as {file.path} says"
