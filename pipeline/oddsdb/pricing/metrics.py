"""Runs the published SQL over bets that are in no database, so that each formula has one definition."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache

import polars as pl

from oddsdb.core.bets import Bet
from oddsdb.runtime.interrupts import CONNECTIONS
from oddsdb.warehouse.build.loader import Loader, StageWriter
from oddsdb.warehouse.catalog import BET_GAMES, Catalog, Inventory
from oddsdb.warehouse.models.project import parse_project
from oddsdb.warehouse.models.runner import run_models
from oddsdb.warehouse.models.sql_files import our_files
from oddsdb.warehouse.reading.connections import in_memory
from oddsdb.warehouse.stored_bets import join_games

_STAGE = "priced"
_MODELS = ("bet_games", "bets", "bet_outcomes", "bet_moments", "bet_metrics")
_MACROS = ("significant", "uncertain", "chance", "settled", "with_stake", "variance_of", "family_order")
# These bets belong to no built game.
_UNLABELLED = (
    "as select distinct game, game as game_label, 'own' as family, null as headline_variant from raw.bets"
)


def bet_metrics(bets: Iterable[Bet]) -> pl.DataFrame:
    """The rows that these bets would have in `bet_metrics`, without the labels and in the order given."""
    return _metrics(lambda writer: writer.write(bets))


def large_bet_metrics(bet: Bet, outcomes: pl.DataFrame) -> pl.DataFrame:
    """The row of one bet whose outcomes are a frame of `probability` and `net_units`, too many for objects."""
    return _metrics(lambda writer: writer.write_unnamed(bet, outcomes))


@cache
def _empty_database() -> Catalog:
    """The models as views over empty tables. Making them takes several times as long as using them."""
    project = parse_project(our_files(home="bets"))
    project = replace(
        project,
        models={name: replace(project.models[name], kind="view") for name in _MODELS},
        macros={name: project.macros[name] for name in _MACROS},
    )
    catalog = Catalog(in_memory(), Inventory())
    with Loader(catalog) as loader:
        StageWriter(loader, _STAGE).create_bet_tables()
    join_games(catalog, [_STAGE])
    catalog.create(BET_GAMES, _UNLABELLED)
    run_models(catalog, project, {}, set())
    return catalog


def _metrics(write: Callable[[StageWriter], None]) -> pl.DataFrame:
    empty = _empty_database()
    with empty.connection.cursor() as cursor:
        CONNECTIONS.add(cursor)
        # It is never committed, so no other call sees these bets.
        cursor.execute("set enable_progress_bar = false; begin")
        with Loader(Catalog(cursor, Inventory(ours=empty.ours))) as loader:
            write(StageWriter(loader, _STAGE))
        figures = "* exclude (game_label, family, variant, wager, rtp, sort_order)"
        return pl.DataFrame(cursor.sql(f"select {figures} from bet_metrics order by bet_order"))
