"""Runs the published SQL over bets that are in no database, so that each formula has one definition."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import polars as pl

from oddsdb.core.bets import Bet
from oddsdb.warehouse.build.loader import Loader, StageWriter
from oddsdb.warehouse.catalog import BET_GAMES, Catalog, State
from oddsdb.warehouse.models.project import parse_project
from oddsdb.warehouse.models.runner import run_models
from oddsdb.warehouse.models.sql_files import our_files
from oddsdb.warehouse.reading.connections import in_memory
from oddsdb.warehouse.stored_bets import join_games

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


def _metrics(write: Callable[[StageWriter], None]) -> pl.DataFrame:
    project = parse_project(our_files(home="bets"))
    project = replace(
        project,
        models={name: project.models[name] for name in _MODELS},
        macros={name: project.macros[name] for name in _MACROS},
    )
    with in_memory() as connection:
        catalog = Catalog(connection, State())
        with Loader(catalog) as loader:
            write(StageWriter(loader, "scratch", has_bets=True))
        join_games(catalog, ["scratch"])
        catalog.create(BET_GAMES, _UNLABELLED)
        run_models(catalog, project, {}, set())
        figures = "* exclude (game_label, family, variant, wager, rtp, sort_order)"
        return pl.DataFrame(connection.sql(f"select {figures} from bet_metrics order by bet_order"))
