"""What an export says of itself, in its data package and on the workbook's first sheet."""

import json
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection

from oddsdb.delivery.game_choice import GameChoice
from oddsdb.delivery.seals import WORKBOOK_TITLE
from oddsdb.warehouse.settings.house import built_house_name


@dataclass(frozen=True)
class FrontMatter:
    title: str
    # By stage.
    settings: dict[str, Any]
    # Whether its figures are all as paid, so that it need not warn of the house's cap.
    is_as_paid: bool = False


def of_database(connection: DuckDBPyConnection, choice: GameChoice | None) -> FrontMatter:
    rows = connection.execute("select stage, settings from raw.oddsdb_stages order by stage").fetchall()
    other_games = set(filter(choice.rules_out, choice.labels)) if choice else set()
    settings = {stage: json.loads(text) for stage, text in rows if stage not in other_games}
    return FrontMatter(WORKBOOK_TITLE, settings)


def of_house(connection: DuckDBPyConnection) -> FrontMatter:
    """No settings, as they name other games. Each card has its own game's terms."""
    return FrontMatter(built_house_name(connection) or WORKBOOK_TITLE, {}, is_as_paid=True)
