"""Runs the published SQL over bets that are in no database, so that each formula has one definition."""

from collections.abc import Iterable, Sequence
from functools import cache

import polars as pl
from duckdb import DuckDBPyConnection
from jinja2 import Template

from oddsdb.core.bets import Bet
from oddsdb.core.chances import nearest_double
from oddsdb.runtime.interrupts import CONNECTIONS
from oddsdb.warehouse.frames import register
from oddsdb.warehouse.models.project import Project, parse_project
from oddsdb.warehouse.models.sql_files import our_files
from oddsdb.warehouse.reading.connections import in_memory

_MACROS = ("significant", "uncertain", "chance", "settled", "with_stake", "variance_of")
_BETS = pl.Schema({"bet_id": str, "game": str, "bet_name": str, "is_featured": bool, "method": str})
_OUTCOMES = pl.Schema({"bet_id": str, "game": str, "probability": float, "net_units": float})
# These bets belong to no built game.
_LABELS = ("game_label", "family", "variant", "wager", "rtp", "sort_order")


@cache
def _project() -> Project:
    """Our models and macros that hold for the bets of every game."""
    return parse_project(our_files(home="bets"))


def with_macros(names: Iterable[str]) -> DuckDBPyConnection:
    """An empty database with these of our private macros."""
    connection = in_memory()
    connection.execute("create schema raw")
    for name in names:
        connection.execute(f"create macro raw.{name}{_project().macros[name].sql}")
    return connection


@cache
def _database() -> DuckDBPyConnection:
    return with_macros(_MACROS)


@cache
def _query() -> str:
    """The two models, over the frames `given_bets` and `bet_outcomes`."""
    moments, metrics = (
        Template(_project().models[name].sql).render(ref=str) for name in ("bet_moments", "bet_metrics")
    )
    return f"""
        with bets as (select *, {", ".join(f"null as {label}" for label in _LABELS)} from given_bets),
        bet_moments as ({moments})
        select * exclude ({", ".join(_LABELS)}) from ({metrics}) order by bet_order"""


def bet_metrics(bets: Sequence[Bet], more_outcomes: pl.DataFrame | None = None) -> pl.DataFrame:
    """The rows that these bets would have in `bet_metrics`, without the labels and in the order given.

    Outcomes that are too many for objects come as a frame of `probability` and `net_units`, and go to the first bet.
    """
    named = ((bet.bet_id, bet.game, bet.name, bet.is_featured, bet.method) for bet in bets)
    listed = pl.DataFrame(named, _BETS, orient="row").with_columns(
        bet_order=pl.int_range(1, len(bets) + 1, dtype=pl.Int32)
    )
    figures = (
        (bet.bet_id, bet.game, nearest_double(outcome.probability), nearest_double(outcome.net_units))
        for bet in bets
        for outcome in bet.outcomes
    )
    outcomes = pl.DataFrame(figures, _OUTCOMES, orient="row")
    if more_outcomes is not None:
        more = more_outcomes.with_columns(bet_id=pl.lit(bets[0].bet_id), game=pl.lit(bets[0].game))
        outcomes = outcomes.vstack(more.select(_OUTCOMES.names()))
    # Only this cursor sees the frames, so calls can run side by side.
    with _database().cursor() as cursor:
        CONNECTIONS.add(cursor)
        cursor.execute("set enable_progress_bar = false")
        register(cursor, "given_bets", listed)
        register(cursor, "bet_outcomes", outcomes)
        # Most of the time goes into binding the query, which a relation would do twice.
        rows = cursor.execute(_query()).fetchall()
        schema = {name: listed.schema.get(name, float) for name, *_ in cursor.description}
    return pl.DataFrame(rows, schema, orient="row")
