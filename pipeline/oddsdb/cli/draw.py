"""The command that ranks the holds of a video poker deal."""

from typing import Annotated

import typer

import oddsdb
from oddsdb.cli.options import Database, Format, Output, Overrides, Wild
from oddsdb.cli.printing import print_frame
from oddsdb.cli.terminal import TerminalProgress

app = typer.Typer()


@app.command()
def draw(
    cards: Annotated[
        list[str], typer.Argument(metavar="CARDS", help="The five cards dealt. A joker is Joker.")
    ],
    bet: Annotated[
        str, typer.Option(metavar="ID", help="A video poker bet's id, or a paytable's file.")
    ] = "video_poker/jacks_or_better/9_6",
    wild: Wild = None,
    overrides: Overrides = None,
    db: Database = None,
    output: Output = Format.TABLE,
) -> None:
    """Rank the 32 holds of a video poker deal.

    Example: oddsdb draw "Ks Qs Js 9s 4d" --bet video_poker/jacks_or_better/9_6
    """
    holds = oddsdb.draw(
        " ".join(cards), bet, wild=wild, overrides=overrides or (), db=db, progress=TerminalProgress()
    )
    print_frame(holds, output)
