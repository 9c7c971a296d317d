"""Reads the working folder's settings as a build would, without building."""

from oddsdb.warehouse.catalog import Stored
from oddsdb.warehouse.plugins.known_games import known_games, require_known
from oddsdb.warehouse.settings.file import read_settings


def todays_settings():
    file = read_settings()
    known = known_games(file, Stored())
    require_known(file, known)
    return {name: file.settings_of(stage) for name, stage in known.stages.items()}
