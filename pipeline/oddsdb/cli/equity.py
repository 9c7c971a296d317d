"""The command for hold'em equity."""

from typing import Annotated

import typer

import oddsdb
from oddsdb.cli.options import Format, Output
from oddsdb.cli.printing import print_frame
from oddsdb.cli.terminal import TerminalProgress

app = typer.Typer()


@app.command()
def equity(
    ranges: Annotated[
        list[str], typer.Argument(metavar="RANGE RANGE [RANGE]...", help="One for each player.")
    ],
    board: Annotated[str, typer.Option(metavar="CARDS", help="Three to five cards, such as Ks9h4h.")] = "",
    dead: Annotated[str, typer.Option(metavar="CARDS", help="Cards that are out of play.")] = "",
    outs: Annotated[
        bool, typer.Option("--outs", help="List the first player's clean and dirty outs.")
    ] = False,
    seed: Annotated[str, typer.Option(metavar="S", help="For a spot that is too large to enumerate.")] = "0",
    db: Annotated[
        str | None, typer.Option(hidden=True, help="Accepted as everywhere; no database is read.")
    ] = None,
    output: Output = Format.TABLE,
) -> None:
    """Give the all-in equity of two to nine hold'em hands or ranges.

    Example: oddsdb equity AhKh QQ+,AKs --board Ks9h4h
    """
    if outs:
        print_frame(oddsdb.outs(ranges, board=board, dead=dead, progress=TerminalProgress()), output)
    else:
        print_frame(
            oddsdb.equity(ranges, board=board, dead=dead, seed=seed, progress=TerminalProgress()), output
        )
