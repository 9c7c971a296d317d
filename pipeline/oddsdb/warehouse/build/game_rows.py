"""The rows of `raw.oddsdb_games`: each game in the file, with its labels and whose it is."""

from collections.abc import Sequence

from oddsdb.core.errors import OddsError
from oddsdb.core.game import label_of
from oddsdb.core.sqltext import identifier
from oddsdb.warehouse.build.stage_plan import PlannedStage
from oddsdb.warehouse.catalog import BET_GAMES, GAMES, Catalog, Stored, StoredGame
from oddsdb.warehouse.plugins.known_games import Lineup


def _prefixes(catalog: Catalog, step: PlannedStage) -> set[str]:
    if not step.stage.has_bets:
        return set()
    table = identifier("raw", f"{step.stage.name}_bets")
    return {
        game.lower() for (game,) in catalog.connection.sql(f"select distinct game from {table}").fetchall()
    }


def list_bet_games(catalog: Catalog) -> None:
    """Creates the view of the games that have bets, each spelled as its ids spell it."""
    catalog.create(
        BET_GAMES,
        f"""as select spelled.game, listed.* exclude (game)
        from (select distinct game from raw.bets) as spelled
        join {GAMES.key} as listed on lower(spelled.game) = listed.game""",
    )


def game_rows(
    catalog: Catalog, plan: Sequence[PlannedStage], lineup: Lineup, before: Stored, project_id: str
) -> list[StoredGame]:
    """Refuses two games whose ids start alike."""
    rows = [row for row in before.games if row.stage in lineup.absent]
    for step in plan:
        if not (found := lineup.games.get(step.stage.name)):
            continue
        game = found.game
        for prefix in sorted(_prefixes(catalog, step) | (set() if game.locate else {game.name})):
            label = game.label if prefix == game.name else label_of(prefix)
            origin = "file" if game.locate and not found.is_users else found.origin
            labels = label, game.family, game.summary
            rows.append(StoredGame(prefix, *labels, game.name, origin, project_id, game.headline_variant))
    owners = {name: name for name in lineup.games}
    for row in rows:
        if owners.setdefault(row.game, row.stage) != row.stage:
            raise OddsError(
                f"The games {owners[row.game]} and {row.stage} both have ids that start with {row.game}/. "
                "Start yours with a name of its own. Nothing was changed."
            )
    return sorted(rows, key=lambda row: row.game)
