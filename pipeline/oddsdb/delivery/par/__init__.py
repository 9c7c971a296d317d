"""The PAR sheet of a user's game, as one HTML page or a workbook."""

from pathlib import Path

from oddsdb.core.errors import OddsError
from oddsdb.equipment.own_game import OwnGame


def require_par_name(path: Path) -> None:
    """Refuses a name that `write_par` cannot write to, before any work is spent."""
    if path.suffix.lower() not in (".html", ".htm", ".xlsx"):
        raise OddsError(f"Cannot tell the format of the PAR sheet {path}. End its name in .html or .xlsx.")
    try:
        if path.is_dir():
            raise OddsError(f"{path} is a folder. Name a file for the PAR sheet.")
        if blocking := next((parent for parent in path.parents if parent.is_file()), None):
            raise OddsError(f"{blocking} is a file, so it cannot hold the PAR sheet. Name another folder.")
    except OSError as error:
        raise OddsError(f"Cannot write to {path}: {error.strerror}. Choose another name.") from error


def write_par(game: OwnGame, path: Path) -> None:
    """The same game gives the same bytes. A failure leaves an earlier file whole."""
    require_par_name(path)
    from oddsdb.delivery.files import writing_into
    from oddsdb.delivery.par.figures import figures_of

    with writing_into(path.parent) as scratch:
        figures = figures_of(game.bets, game.unlumped)
        if path.suffix.lower() == ".xlsx":
            from oddsdb.delivery.par.spreadsheet import write_spreadsheet

            write_spreadsheet(game, figures, scratch / path.name)
        else:
            from oddsdb.delivery.par.page import page

            (scratch / path.name).write_bytes(page(game, figures))
