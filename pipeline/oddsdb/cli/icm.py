"""The command for tournament prize equity."""

from typing import Annotated

import typer

import oddsdb
from oddsdb.cli.options import Format, Output
from oddsdb.cli.printing import print_frame
from oddsdb.cli.terminal import TerminalProgress

app = typer.Typer()


@app.command()
def icm(
    stacks: Annotated[str, typer.Option(metavar="LIST", help="Each player's chips.")],
    prizes: Annotated[
        str, typer.Option(metavar="LIST", help="The prizes still to be won, first place first.")
    ],
    calls: Annotated[
        bool, typer.Option("--calls", help="Add the equity needed to call each opponent's all-in.")
    ] = False,
    db: Annotated[
        str | None, typer.Option(hidden=True, help="Accepted as everywhere; no database is read.")
    ] = None,
    output: Output = Format.TABLE,
) -> None:
    """Give each tournament stack's worth in prizes.

    The method is the Independent Chip Model.

    Example: oddsdb icm --stacks 150000,98750,45500,13250 --prizes 425,280,130,75
    """
    print_frame(oddsdb.icm(stacks, prizes, calls=calls, progress=TerminalProgress()), output)
