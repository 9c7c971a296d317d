"""The command that ranks the holds of a video poker deal."""

from typing import Annotated, Any

import typer

import oddsdb
from oddsdb.cli.options import Database, Format, Output, Wild, with_bet_options
from oddsdb.cli.printing import print_frame
from oddsdb.cli.terminal import TerminalProgress

app = typer.Typer()


@app.command()
@with_bet_options
def draw(
    cards: Annotated[
        list[str], typer.Argument(metavar="CARDS", help="The five cards dealt. A joker is Joker.")
    ],
    bet: Annotated[
        str, typer.Option(metavar="ID", help="A video poker bet's id, or a paytable's file.")
    ] = "video_poker/jacks_or_better/9_6",
    wild: Wild = None,
    stake: Annotated[str | None, typer.Option(metavar="S", help="The stake, in money.")] = None,
    db: Database = None,
    output: Output = Format.TABLE,
    **options: Any,
) -> None:
    """Rank the 32 holds of a video poker deal.

    Example: oddsdb draw "Ks Qs Js 9s 4d" --bet video_poker/jacks_or_better/9_6
    """
    holds = oddsdb.draw(
        " ".join(cards), bet, wild=wild, stake=stake, db=db, progress=TerminalProgress(), **options
    )
    print_frame(holds, output)
