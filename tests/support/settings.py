"""Reads the working folder's settings as a build would, without building."""

from oddsdb.warehouse.catalog import Stored
from oddsdb.warehouse.plugins.known_games import line_up, require_known
from oddsdb.warehouse.settings.file import read_settings


def todays_settings():
    file = read_settings()
    lineup = line_up(file, Stored())
    require_known(file, lineup)
    return {name: file.settings_of(stage) for name, stage in lineup.stages.items()}
