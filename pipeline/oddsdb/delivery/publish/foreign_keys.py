"""Which tables of a copy have a foreign key from `bet_id` to `bets`.

Only a `bets` of featured bets is referred to: with every bet, a refill would check millions of rows one by one.
"""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from oddsdb.delivery.publish.target import Target
from oddsdb.delivery.selection import BET_ID, BETS, Selection, is_bets
from oddsdb.warehouse.reading.published import FEATURED_REMARK, Relation, naming_failures


def _may_refer(relation: Relation) -> bool:
    return any(column.name == BET_ID for column in relation.columns)


def _bets_are_featured(target: Target, new_bets: Relation | None) -> bool:
    if new_bets:
        return is_bets(new_bets) and new_bets.featured_only
    return BETS in target.ours() and target.comment(BETS).endswith(FEATURED_REMARK)


def tables_to_link(
    source: DuckDBPyConnection, target: Target, relations: Sequence[Relation], selection: Selection
) -> set[str]:
    """`--featured` adds foreign keys. One that is there stays while it holds, unless the whole copy changes kind."""
    new = {relation.name: relation for relation in relations}
    if not (selection.featured or selection.names) or not _bets_are_featured(target, new.get(BETS)):
        return set()

    def bet_ids(name: str) -> set[str]:
        if name not in new:
            return target.bet_ids(name)
        with naming_failures(new[name]):
            query = f"select distinct bet_id from (from {new[name].source}) where bet_id is not null"
            return {bet_id for (bet_id,) in source.execute(query).fetchall()}

    wanted = target.linked() | {relation.name for relation in relations if relation.refers_to_bets}
    wanted -= {relation.name for relation in relations if not _may_refer(relation)}
    bets = bet_ids(BETS) if wanted else set()
    return {name for name in wanted if bet_ids(name) <= bets}
