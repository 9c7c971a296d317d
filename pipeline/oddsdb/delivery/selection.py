"""Which relations and rows a delivery takes: `--all`, `--featured`, `--exclude` and `--game`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from duckdb import DuckDBPyConnection

from oddsdb.core.errors import OddsError
from oddsdb.delivery.copy_descriptions import is_dictionary
from oddsdb.delivery.game_choice import EVERY_ROW, NO_ROW, GameChoice
from oddsdb.runtime.progress import note
from oddsdb.warehouse.models.project import load_project
from oddsdb.warehouse.reading.published import Relation, naming_failures

BETS = "bets"
BET_ID = "bet_id"
# A relation with more rows is bulk. One that names bets may also have so many for each featured bet.
_BULK_ROWS = 25_000
_BULK_ROWS_PER_BET = 50


@dataclass(frozen=True)
class Selection:
    names: Sequence[str] = ()
    all_bets: bool = False
    featured: bool = False
    exclude: Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.all_bets and self.featured:
            raise OddsError("--all takes every bet, and --featured only the featured ones. Leave out one.")


def is_bets(relation: Relation) -> bool:
    """Whether it is our list of bets, to which every `bet_id` refers."""
    return relation.name == BETS and not relation.is_users


def has_bet_id(relation: Relation) -> bool:
    return any(
        column.name.lower() == BET_ID and column.data_type.startswith(("VARCHAR", "ENUM"))
        for column in relation.columns
    )


def row_count(connection: DuckDBPyConnection, relation: Relation) -> int:
    with naming_failures(relation):
        return int(connection.execute(f"select count(*) from {relation.source}").fetchall()[0][0])


def _has_rows(connection: DuckDBPyConnection, relation: Relation, where: str = "true", over: int = 0) -> bool:
    query = f"select 1 from (from {relation.source}) where {where} limit 1 offset {over}"
    with naming_failures(relation):
        return bool(connection.execute(query).fetchall())


def _our_bets(connection: DuckDBPyConnection) -> str:
    """Where our `bets` is, as a user's relation may have its name."""
    displaced = connection.execute("""
        from duckdb_views()
        where database_name = current_database() and schema_name = 'raw' and view_name = 'oddsdb_displaced_bets'
    """).fetchall()
    return "raw.oddsdb_displaced_bets" if displaced else "main.bets"


def _names_bets(connection: DuckDBPyConnection, relation: Relation) -> bool:
    """A user's `bet_id` that matches no bet at all means something else, such as a ticket's number."""
    if not has_bet_id(relation) or is_bets(relation):
        return False
    if not relation.is_users or not _has_rows(connection, relation, "bet_id is not null"):
        return True
    return _has_rows(connection, relation, f"bet_id::varchar in (select bet_id from {_our_bets(connection)})")


def _featured_ids(connection: DuckDBPyConnection) -> str:
    return f"select bet_id from {_our_bets(connection)} where is_featured"


def _list_featured(connection: DuckDBPyConnection) -> None:
    connection.execute(f"create temp table if not exists oddsdb_featured as {_featured_ids(connection)}")


def _has_other_bets(connection: DuckDBPyConnection, relation: Relation) -> bool:
    """Whether a row names a bet that is not featured, once `_list_featured` has run."""
    return _has_rows(connection, relation, "bet_id::varchar not in (from temp.oddsdb_featured)")


def _cut_to_featured(connection: DuckDBPyConnection, relation: Relation) -> Relation:
    """Rows that name no bet stay, and all keep their order."""
    if not _names_bets(connection, relation):
        return relation
    relation = replace(relation, refers_to_bets=True)
    if relation.featured_only or not _has_other_bets(connection, relation):
        return relation
    source = (
        f"(from {relation.source}) where (bet_id is null or bet_id::varchar in ({_featured_ids(connection)}))"
    )
    return replace(relation, source=source, featured_only=True)


def _is_bulk(connection: DuckDBPyConnection, relation: Relation) -> bool:
    if is_bets(relation) or not _has_rows(connection, relation, over=_BULK_ROWS):
        return False
    if not relation.refers_to_bets:
        return True
    ((bets,),) = connection.execute("select count(*) from temp.oddsdb_featured").fetchall()
    return _has_rows(connection, relation, over=_BULK_ROWS_PER_BET * bets)


def note_incomplete_joins(
    connection: DuckDBPyConnection, relations: Sequence[Relation], selection: Selection
) -> None:
    """Without `--featured` or `--all`, some relations hold the featured bets and others every bet."""
    if selection.featured or not any(relation.featured_only for relation in relations):
        return
    _list_featured(connection)
    incomplete = [
        relation.name
        for relation in relations
        if not relation.featured_only
        and _names_bets(connection, relation)
        and _has_other_bets(connection, relation)
    ]
    if incomplete:
        note(
            f"A join on bet_id to the featured bets loses rows of {', '.join(incomplete)}. "
            "--featured or --all makes every join complete."
        )


def _note_bulk(names: Sequence[str]) -> None:
    if names:
        note(f"Left out as bulk tables: {', '.join(names)}. Name one to take it.")


def without_bulk_models(relations: Sequence[Relation]) -> list[Relation]:
    """Leaves out those of our models that are too long for a sheet, whichever bets are taken."""
    too_long = {model.name for model in load_project().models.values() if model.is_bulk}
    bulk = [relation.name for relation in relations if relation.name in too_long and not relation.is_users]
    _note_bulk(bulk)
    return [relation for relation in relations if relation.name not in bulk]


def narrowed(
    connection: DuckDBPyConnection, relations: Sequence[Relation], selection: Selection
) -> list[Relation]:
    """Applies `--featured`. A relation that is named is never bulk."""
    if not selection.featured:
        return list(relations)
    _list_featured(connection)
    cut = [_cut_to_featured(connection, relation) for relation in relations]
    bulk = [] if selection.names else [relation.name for relation in cut if _is_bulk(connection, relation)]
    _note_bulk(bulk)
    if empty := [each.name for each in cut if each.featured_only and not _has_rows(connection, each)]:
        note(f"Empty, for want of a featured bet: {', '.join(empty)}. --all takes every row.")
    return [relation for relation in cut if relation.name not in bulk]


def _of_games(connection: DuckDBPyConnection, relation: Relation, choice: GameChoice) -> Relation | None:
    columns = [column.name for column in relation.columns]
    if relation.is_users and not _names_bets(connection, relation):
        columns = [name for name in columns if name.lower() != BET_ID]
    condition = choice.condition(relation.name, columns)
    if condition is None or condition == NO_ROW:
        return None
    if condition != EVERY_ROW:
        relation = replace(relation, source=f"(from {relation.source}) where ({condition})")
    return relation if _has_rows(connection, relation) else None


def of_games(
    connection: DuckDBPyConnection, relations: Sequence[Relation], selection: Selection, choice: GameChoice
) -> list[Relation]:
    """Applies `--game`. A relation without a row of those games is left out, but for the data dictionary."""
    kept = []
    for relation in relations:
        if cut := relation if is_dictionary(relation) else _of_games(connection, relation, choice):
            kept.append(cut)
        elif selection.names:
            note(f"{relation.name} has nothing of the chosen games, and is left out.")
    return kept
