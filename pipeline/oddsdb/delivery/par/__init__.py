"""The PAR sheet of a user's game, as one HTML page or a workbook."""

from collections.abc import Mapping
from pathlib import Path

from oddsdb.core.errors import OddsError
from oddsdb.delivery.files import reserve_file, writing_file
from oddsdb.delivery.html_page import HTML_SUFFIXES
from oddsdb.delivery.par.figures import figures_of
from oddsdb.delivery.par.page import page
from oddsdb.delivery.par.spreadsheet import write_spreadsheet
from oddsdb.equipment.own_game import OwnGame
from oddsdb.pricing.paid_bets import PricedBet


def require_par_name(path: Path) -> None:
    """Refuses a name that `write_par` cannot write to, before any work is spent."""
    if path.suffix.lower() not in (*HTML_SUFFIXES, ".xlsx"):
        raise OddsError(f"Cannot tell the format of the PAR sheet {path}. End its name in .html or .xlsx.")
    reserve_file(path)


def write_par(game: OwnGame, path: Path, priced: Mapping[str, PricedBet] | None = None) -> None:
    """The same game gives the same bytes. A failure leaves an earlier file whole.

    `priced` has, by bet id, the terms and the jackpot behind each bet.
    """
    require_par_name(path)
    with writing_file(path) as scratch:
        figures = figures_of(game.bets, game.unlumped, priced or {})
        if path.suffix.lower() == ".xlsx":
            write_spreadsheet(game, figures, scratch)
        else:
            scratch.write_bytes(page(game, figures))
