"""The commands for hold'em equity and tournament prizes."""

from typing import Annotated

import typer

import oddsdb
from oddsdb.cli.options import Format, Output, option
from oddsdb.cli.printing import print_frame
from oddsdb.cli.terminal import TerminalProgress

app = typer.Typer()

UnreadDatabase = Annotated[
    str | None, typer.Option(hidden=True, help="Accepted as everywhere; no database is read.")
]


@app.command()
def equity(
    ranges: Annotated[
        list[str], typer.Argument(metavar="RANGE RANGE [RANGE]...", help="One for each player.")
    ],
    board: Annotated[str, option("CARDS", "Three to five cards, such as Ks9h4h.")] = "",
    dead: Annotated[str, option("CARDS", "Cards that are out of play.")] = "",
    outs: Annotated[
        bool, typer.Option("--outs", help="List the first player's clean and dirty outs.")
    ] = False,
    seed: Annotated[str, option("S", "For a spot that is too large to enumerate.")] = "0",
    db: UnreadDatabase = None,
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


@app.command()
def icm(
    stacks: Annotated[str, option("LIST", "Each player's chips.")],
    prizes: Annotated[str, option("LIST", "The prizes still to be won, first place first.")],
    calls: Annotated[
        bool, typer.Option("--calls", help="Add the equity needed to call each opponent's all-in.")
    ] = False,
    db: UnreadDatabase = None,
    output: Output = Format.TABLE,
) -> None:
    """Give each tournament stack's worth in prizes.

    The method is the Independent Chip Model.

    Example: oddsdb icm --stacks 150000,98750,45500,13250 --prizes 425,280,130,75
    """
    print_frame(oddsdb.icm(stacks, prizes, calls=calls, progress=TerminalProgress()), output)
