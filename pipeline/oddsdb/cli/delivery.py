"""Commands that get the odds out of the database."""

from pathlib import Path
from typing import Annotated

import typer

import oddsdb
from oddsdb.cli.options import AllBets, Database
from oddsdb.cli.terminal import TerminalProgress, say
from oddsdb.paths import DEFAULT_SHEETS

app = typer.Typer()


@app.command()
def export(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="Tables and views. Default: all.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write into.")] = DEFAULT_SHEETS,
    all_bets: AllBets = False,
    db: Database = None,
) -> None:
    """Write odds sheets.

    Example: oddsdb export hilo_buttons bet_metrics --out sheets
    """
    files = oddsdb.export(names or (), out=out, db=db, all_bets=all_bets, progress=TerminalProgress())
    say(f"Wrote {len(files)} file{'s' * (len(files) != 1)} to {out}.")
    if not all_bets:
        say("Sheets that span all games hold the featured bets. --all takes every bet.")
