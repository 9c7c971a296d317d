"""Exact odds of games of chance, in one DuckDB database.

The names in `__all__` are the public API. Every submodule is internal and may change.
"""

# Nothing is imported here, not even `typing`: until `cli.main` runs, Ctrl-C would print a traceback.
TYPE_CHECKING = False

if TYPE_CHECKING:
    from typing import Any

    from oddsdb.analysis.bonus import bonus
    from oddsdb.analysis.diff.compare import diff
    from oddsdb.analysis.draw import draw
    from oddsdb.analysis.limits import limits
    from oddsdb.analysis.poker import equity, hands, outs
    from oddsdb.analysis.price import price
    from oddsdb.analysis.rebate import rebate
    from oddsdb.analysis.ruin import ruin
    from oddsdb.analysis.session import session
    from oddsdb.analysis.simulation import simulate
    from oddsdb.analysis.verify import verify, verify_limbo
    from oddsdb.auditing.audit import audit
    from oddsdb.core.bets import Bet, Outcome, win_or_lose
    from oddsdb.core.charts import Chart, Page, Selector
    from oddsdb.core.errors import CheckError, OddsError
    from oddsdb.core.game import Game, Offer, Settings, Table
    from oddsdb.core.seeds import GameScheme, Replay, Scheme, SeedDraw
    from oddsdb.core.wagers import LOSE, PUSH, Draw, Wager, equally_likely, wins_if
    from oddsdb.delivery.book.book import report
    from oddsdb.delivery.dashboard.bundle import dashboard
    from oddsdb.delivery.publish.run import publish
    from oddsdb.delivery.sheets.export import export
    from oddsdb.equipment.table_game import table_game
    from oddsdb.games.poker.prize_equity import icm
    from oddsdb.mixes.hold import hold
    from oddsdb.warehouse.build.run import build
    from oddsdb.warehouse.reading.connections import engine
    from oddsdb.warehouse.reading.describe import describe
    from oddsdb.warehouse.reading.inspection import check, stages
    from oddsdb.warehouse.reading.queries import query
    from oddsdb.warehouse.settings.starter import init

__version__ = "0.2.0"

__all__ = [
    "LOSE",
    "PUSH",
    "Bet",
    "Chart",
    "CheckError",
    "Draw",
    "Game",
    "GameScheme",
    "OddsError",
    "Offer",
    "Outcome",
    "Page",
    "Replay",
    "Scheme",
    "SeedDraw",
    "Selector",
    "Settings",
    "Table",
    "Wager",
    "audit",
    "bonus",
    "build",
    "check",
    "dashboard",
    "describe",
    "diff",
    "draw",
    "engine",
    "equally_likely",
    "equity",
    "export",
    "hands",
    "hold",
    "icm",
    "init",
    "limits",
    "outs",
    "price",
    "publish",
    "query",
    "rebate",
    "report",
    "ruin",
    "session",
    "simulate",
    "stages",
    "table_game",
    "verify",
    "verify_limbo",
    "win_or_lose",
    "wins_if",
]

# Resolved on first use, so that `oddsdb --help` loads no database or array library.
_EXPORTS = {
    "analysis.bonus": ["bonus"],
    "analysis.diff.compare": ["diff"],
    "analysis.draw": ["draw"],
    "analysis.poker": ["equity", "hands", "outs"],
    "analysis.price": ["price"],
    "analysis.limits": ["limits"],
    "analysis.rebate": ["rebate"],
    "analysis.ruin": ["ruin"],
    "analysis.session": ["session"],
    "analysis.simulation": ["simulate"],
    "auditing.audit": ["audit"],
    "core.bets": ["Bet", "Outcome", "win_or_lose"],
    "core.charts": ["Chart", "Page", "Selector"],
    "core.errors": ["CheckError", "OddsError"],
    "core.game": ["Game", "Offer", "Settings", "Table"],
    "core.wagers": ["Draw", "LOSE", "PUSH", "Wager", "equally_likely", "wins_if"],
    "delivery.dashboard.bundle": ["dashboard"],
    "delivery.sheets.export": ["export"],
    "delivery.publish.run": ["publish"],
    "delivery.book.book": ["report"],
    "equipment.table_game": ["table_game"],
    "analysis.verify": ["verify", "verify_limbo"],
    "core.seeds": ["GameScheme", "Replay", "Scheme", "SeedDraw"],
    "games.poker.prize_equity": ["icm"],
    "mixes.hold": ["hold"],
    "warehouse.build.run": ["build"],
    "warehouse.reading.connections": ["engine"],
    "warehouse.reading.queries": ["query"],
    "warehouse.reading.describe": ["describe"],
    "warehouse.reading.inspection": ["check", "stages"],
    "warehouse.settings.starter": ["init"],
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}


def __getattr__(name: str) -> "Any":
    from importlib import import_module

    if name not in _HOMES:
        raise AttributeError(f"module 'oddsdb' has no attribute {name!r}")
    return getattr(import_module(f"oddsdb.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
