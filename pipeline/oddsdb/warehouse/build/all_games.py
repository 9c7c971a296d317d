"""The raw relations that span all games: their bets, the further bets that the house features, and the games."""

from collections.abc import Iterator
from contextlib import suppress

from oddsdb.core.errors import OddsError
from oddsdb.core.game import Game
from oddsdb.core.sqltext import identifier, literal
from oddsdb.core.words import label_of
from oddsdb.intake.values.typed import several
from oddsdb.risk.house import FEATURED, HOUSE_GAMES
from oddsdb.runtime.progress import note
from oddsdb.warehouse.build.plan import BuildPlan
from oddsdb.warehouse.catalog import BET_GAMES, GAMES, Catalog, Name, Owned, StoredGame
from oddsdb.warehouse.settings.file import overrides_of
from oddsdb.warehouse.stored_bets import BETS, all_rows_of, join_games

ADDED = Owned("raw", "oddsdb_featured", "table")
# Each one has its ruin solved, and a row on several charts.
MOST_ADDED = 1_000


def _as_built(pattern: str, plan: BuildPlan) -> str:
    """An id may be written as commands take it, such as limbo/99%/500."""
    step = plan.steps.get(pattern.partition("/")[0])
    game = step and step.stage.game
    if step and game and game.read_id and not {"*", "?"} & set(pattern):
        with suppress(OddsError):
            if (offer := game.read_id(pattern, step.settings)) and offer.bet:
                return offer.bet.bet_id.lower()
    return pattern


def _matches_nothing(pattern: str, plan: BuildPlan) -> None:
    """That is a mistake, unless its game is yet to be built or the pattern is left from an earlier build."""
    game = pattern.partition("/")[0]
    is_unbuilt = game in plan.known.games and game not in plan.stages_with_bets
    is_todays = plan.file.given(FEATURED) or overrides_of(FEATURED, plan.file.overrides)
    if is_todays and not is_unbuilt:
        raise OddsError(
            f"[house] featured: {pattern[:80]!r} matches no built bet. Correct it, or build its setting too. "
            "`bets` lists the ids, and * stands for any text."
        )
    note(f"[house] featured: {pattern} matches no bet that is built.")


def _added_ids(catalog: Catalog, plan: BuildPlan) -> list[str]:
    """The bets that [house] lists under `featured` or `games`, and that their games do not feature already."""
    bets, added = all_rows_of("bets", plan.stages_with_bets), set[str]()
    step = plan.steps.get(FEATURED.name)
    for pattern in step.settings["featured"] if step else ():
        glob = _as_built(pattern, plan).replace("[", "[[]")
        found = catalog.connection.sql(f"""
            select bet_id, is_featured from ({bets}) where lower(bet_id) glob {literal(glob)}
            order by is_featured limit {MOST_ADDED + 1}""").fetchall()
        if not found:
            _matches_nothing(pattern, plan)
        added |= {bet_id for bet_id, is_featured in found if not is_featured}
        if len(added) > MOST_ADDED:
            raise OddsError(
                f"[house] featured: with {pattern[:80]!r} it adds over {MOST_ADDED:,} bets, which is the limit. "
                "Narrow the pattern."
            )
    if HOUSE_GAMES.name in plan.steps:
        offered = f"select bet_id from ({bets}) semi join raw.oddsdb_house_games using (bet_id) where not is_featured"
        added |= {bet_id for (bet_id,) in catalog.connection.sql(offered).fetchall()}
    return sorted(added)


def join_all_bets(catalog: Catalog, plan: BuildPlan) -> None:
    """Once in a build, after the last game has run. The added ids are also stored, for the bet card."""
    if BETS.key not in catalog.ours:
        added = _added_ids(catalog, plan)
        catalog.create_table(ADDED, {"bet_id": "varchar"}, [(bet_id,) for bet_id in added])
        join_games(catalog, plan.stages_with_bets, added)


def list_bet_games(catalog: Catalog) -> None:
    """Creates the view of the games that have bets, each spelled as its ids spell it."""
    catalog.create(
        BET_GAMES,
        f"""as select spelled.game, listed.* exclude (game)
        from (select distinct game from raw.bets) as spelled
        join {GAMES.key} as listed on lower(spelled.game) = listed.game""",
    )


def _games_in(catalog: Catalog, stage: str) -> list[str]:
    """The first parts of the ids of a stage's bets."""
    query = f"select distinct game from {identifier('raw', f'{stage}_bets')}"
    return [game for (game,) in catalog.connection.execute(query).fetchall()]


def _synonyms(game: Game) -> str | None:
    return "; ".join(map(str, several(game.synonyms))) or None


def _unbuilt_with_bets(catalog: Catalog, plan: BuildPlan) -> Iterator[StoredGame]:
    """The games of which the file has only the house's bets."""
    stage = HOUSE_GAMES.name
    # While that stage itself runs, it has no table yet.
    for name in _games_in(catalog, stage) if Name("raw", f"{stage}_bets") in catalog.ours else ():
        if name in plan.known.games and name not in plan.steps:
            game = plan.known.games[name].game
            labels = game.label, game.family, "The house's own bets"
            yield StoredGame(name, *labels, stage, "oddsdb", synonyms=_synonyms(game))


def game_rows(catalog: Catalog, plan: BuildPlan) -> list[StoredGame]:
    """Each game in the file, with its labels and whose it is. Refuses two games whose ids start alike."""
    rows = [row for row in plan.old.stored.games if row.stage in plan.known.absent]
    for name in filter(plan.known.games.__contains__, plan.steps):
        found = plan.known.games[name]
        game, prefixes = found.game, set() if found.game.locate else {name}
        if game.bets:
            prefixes.update(map(str.lower, _games_in(catalog, name)))
        origin = "file" if game.locate and not found.is_users else found.origin
        for prefix in sorted(prefixes):
            labels = game.label if prefix == name else label_of(prefix), game.family, game.summary
            owner = name, origin, plan.file.project_id
            rows.append(StoredGame(prefix, *labels, *owner, game.headline_variant, _synonyms(game)))
    owners = {name: name for name in plan.known.games}
    for row in rows:
        if owners.setdefault(row.game, row.stage) != row.stage:
            raise OddsError(
                f"The games {owners[row.game]} and {row.stage} both have ids that start with {row.game}/. "
                "Start yours with a name of its own. Nothing was changed."
            )
    return sorted([*rows, *_unbuilt_with_bets(catalog, plan)], key=lambda row: row.game)
