"""The bets that `featured` under [house] adds to every featured table, sheet and chart."""

from collections.abc import Sequence
from contextlib import suppress

from oddsdb.core.errors import OddsError
from oddsdb.core.sqltext import literal
from oddsdb.runtime.progress import note
from oddsdb.warehouse.build.changes import Work
from oddsdb.warehouse.catalog import Catalog, Owned
from oddsdb.warehouse.stored_bets import all_rows_of

ADDED = Owned("raw", "oddsdb_featured", "table")
# Each one has its ruin solved, and a row on several charts.
MOST_ADDED = 1_000


def _as_built(pattern: str, work: Work) -> str:
    """An id may be written as commands take it, such as limbo/99%/500."""
    step = next((step for step in work.plan if step.stage.name == pattern.partition("/")[0]), None)
    game = step and step.stage.game
    if step and game and game.read_id and not {"*", "?"} & set(pattern):
        with suppress(OddsError):
            if (offer := game.read_id(pattern, step.settings)) and offer.bet:
                return offer.bet.bet_id.lower()
    return pattern


def _matches_nothing(pattern: str, work: Work) -> None:
    """That is a mistake, unless its game is yet to be built or the pattern is left from an earlier build."""
    game = pattern.partition("/")[0]
    is_unbuilt = game in work.lineup.games and game not in work.stages_with_bets
    if is_unbuilt or not work.has_todays_featured:
        note(f"[house] featured: {pattern} matches no bet that is built.")
        return
    raise OddsError(
        f"[house] featured: {pattern[:80]!r} matches no built bet. Correct it, or build its setting too. "
        "`bets` lists the ids, and * stands for any text."
    )


def added_ids(catalog: Catalog, work: Work) -> Sequence[str]:
    """The matching bets that their games do not feature already. They are also stored, for the bet card."""
    bets, added = all_rows_of("bets", work.stages_with_bets), dict[str, None]()
    for pattern in work.featured:
        glob = _as_built(pattern, work).replace("[", "[[]")
        found = catalog.connection.sql(f"""
            select bet_id, is_featured from ({bets}) where lower(bet_id) glob {literal(glob)}
            order by is_featured limit {MOST_ADDED + 1}""").fetchall()
        if not found:
            _matches_nothing(pattern, work)
        added |= {bet_id: None for bet_id, is_featured in found if not is_featured}
        if len(added) > MOST_ADDED:
            raise OddsError(
                f"[house] featured: with {pattern[:80]!r} it adds over {MOST_ADDED:,} bets, which is the limit. "
                "Narrow the pattern."
            )
    catalog.create(ADDED, "(bet_id varchar)")
    catalog.insert(ADDED, [(bet_id,) for bet_id in sorted(added)])
    return sorted(added)
