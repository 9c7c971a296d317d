"""The work of the stage `oddsdb_house`: which bets the house's names stand for, and those that no game has built."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

import polars as pl

from oddsdb.core.bets import Bet
from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError, at
from oddsdb.core.game import Item, Settings, Table
from oddsdb.core.house_games import HouseGame
from oddsdb.core.terms import House, Terms
from oddsdb.intake.values.house_entries import house_games
from oddsdb.intake.values.house_terms import house_of
from oddsdb.risk.house import HOUSE, HOUSE_GAMES, MAX_STAKE
from oddsdb.runtime.progress import note
from oddsdb.warehouse.build.plan import BuildPlan
from oddsdb.warehouse.catalog import Catalog, Stored
from oddsdb.warehouse.plugins.bet_finder import BetFinder, Building
from oddsdb.warehouse.stored_bets import BETS, OUTCOMES, join_games

# Each one has its ruin solved, and a row on several charts.
MOST_BETS = 2_000
_FIGURES = ("share", "stake", "rounds_per_hour", "extra_edge", "edge", "std_dev")
_CAPS = ("max_profit", "max_payout", "max_multiplier")
_COLUMNS = {
    **dict.fromkeys(("name", "bet_id", "paid_stake", "rounding"), str),
    "decimals": int,
    **dict.fromkeys((*_FIGURES, *_CAPS, "cashback"), float),
}


def _terms(game: HouseGame, settings: Settings) -> Terms:
    if (stake := game.stake or Fraction(1)) > MAX_STAKE:
        raise OddsError(f"The stake is above the limit of {MAX_STAKE:,}. Lower it.")
    house = house_of({**settings, **game.terms})
    if game.is_stand_in:
        house = House(cashback=house.cashback)
    terms = Terms(stake, house)
    if not game.stake and (house.decimals, house.max_profit, house.max_payout) != (None, None, None):
        note(
            f"{game.name} has no stake, so its rounding and caps are those at a stake of 1.", kind="no stake"
        )
    return terms


def _row(game: HouseGame, terms: Terms, bet: Bet | None, share: Fraction | None) -> dict[str, Any]:
    figures = {**vars(game), **vars(terms.house), "share": share}
    return {
        "name": game.name,
        "bet_id": bet and bet.bet_id,
        "paid_stake": decimal_text(terms.stake),
        "rounding": terms.house.rounding,
        "decimals": terms.house.decimals,
        **{key: None if figures[key] is None else float(figures[key]) for key in (*_FIGURES, *_CAPS)},
        "cashback": float(terms.house.cashback or 0),
    }


def _offers(
    games: Mapping[str, HouseGame], finder: BetFinder, settings: Settings
) -> Iterator[tuple[dict[str, Any], Bet | None]]:
    usual = settings["stakes"][0] if len(settings["stakes"] or ()) == 1 else None
    for game in (replace(game, stake=game.stake or usual) for game in games.values()):
        with at(f"[house] games: {game.name!r}"):
            terms = _terms(game, settings)
            if game.is_stand_in:
                yield _row(game, terms, None, None), None
            for (bet, _), share in finder.of_house(game):
                if game.stake and bet.jackpot and bet.jackpot.amount and bet.jackpot.stake != game.stake:
                    raise OddsError(
                        f"Its jackpot is built for a stake of {decimal_text(bet.jackpot.stake)}. Give its file "
                        f"stake = {decimal_text(game.stake)} under [own_games], and prizes_for = 1 if its other "
                        "payouts are multiples of the stake."
                    )
                yield _row(game, terms, bet, share), bet


def house_items(catalog: Catalog, plan: BuildPlan, stored: Stored) -> list[Item]:
    """Once all games have run. `stored` describes the new file."""
    join_games(catalog, [name for name in plan.stages_with_bets if name != HOUSE_GAMES.name])
    building = Building(replace(plan.known, stored=stored.stages), stored, plan.file)
    finder = BetFinder(lambda: catalog.connection, building=building)
    games = house_games(plan.steps[HOUSE_GAMES.name].settings["games"])
    offers = list(_offers(games, finder, plan.steps[HOUSE.name].settings))
    bets = {bet.bet_id: bet for _, bet in offers if bet}
    if len(bets) > MOST_BETS:
        raise OddsError(
            f"[house] games: they have {len(bets):,} bets, and the limit is {MOST_BETS:,}. Narrow a pattern."
        )
    found = catalog.connection.execute(
        "select bet_id from raw.bets where bet_id in (select unnest(?))", [list(bets)]
    )
    built = {bet_id for (bet_id,) in found.fetchall()}
    catalog.drop([catalog.ours[view.key] for view in (BETS, OUTCOMES)])
    rows = pl.DataFrame([row for row, _ in offers], _COLUMNS).with_row_index("house_order", 1)
    return [Table("oddsdb_house_games", rows), *(bet for bet_id, bet in bets.items() if bet_id not in built)]
