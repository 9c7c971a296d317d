"""The command that checks the tables against play."""

from typing import Annotated, Any

import typer

import oddsdb
from oddsdb.cli.options import BetId, Database, Format, Output, with_bet_options
from oddsdb.cli.printing import print_frame
from oddsdb.cli.terminal import TerminalProgress

app = typer.Typer()


@app.command()
@with_bet_options
def simulate(
    bet_id: BetId,
    rounds: Annotated[str, typer.Option(metavar="N", help="How many rounds to play.")] = "1000000",
    seed: Annotated[str, typer.Option(metavar="S", help="The same seed gives the same rounds.")] = "0",
    stake: Annotated[str | None, typer.Option(metavar="S", help="The stake, in money.")] = None,
    db: Database = None,
    output: Output = Format.TABLE,
    **options: Any,
) -> None:
    """Play a bet by its rules, and show observed against exact.

    Example: oddsdb simulate hilo/per_call/0.99/run/12-10-9 --rounds 1000000 --seed 7
    """
    figures = oddsdb.simulate(
        bet_id,
        rounds=rounds,
        seed=seed,
        stake=stake,
        db=db,
        progress=TerminalProgress(),
        **options,
    )
    print_frame(figures, output)
