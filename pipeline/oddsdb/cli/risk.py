"""The command for the risk of one bet."""

from typing import Annotated, Any

import typer

import oddsdb
from oddsdb.cli.options import BetId, Database, Format, Output, with_bet_options
from oddsdb.cli.printing import print_frame
from oddsdb.cli.terminal import TerminalProgress

app = typer.Typer()


@app.command()
@with_bet_options
def ruin(
    context: typer.Context,
    bet_id: BetId,
    bankroll: Annotated[str | None, typer.Option(metavar="B", help="The balance at the start.")] = None,
    goal: Annotated[str | None, typer.Option(metavar="G", help="Stop at this balance or above.")] = None,
    rounds: Annotated[str | None, typer.Option(metavar="N", help="Stop after this many rounds.")] = None,
    stake: Annotated[
        str, typer.Option(metavar="S", help="The flat stake, in the bankroll's currency.")
    ] = "1",
    risk: Annotated[
        str | None,
        typer.Option(metavar="R", help="Find the smallest bankroll with at most this risk, such as 1%."),
    ] = None,
    db: Database = None,
    output: Output = Format.TABLE,
    **options: Any,
) -> None:
    """Give a bet's risk of ruin, or the bankroll for a risk.

    Example: oddsdb ruin limbo/0.99/100.00 --bankroll 100 --rounds 1000
    """
    from oddsdb.pricing.resolver import UNIT_STAKE

    is_default = getattr(context.get_parameter_source("stake"), "name", "") == "DEFAULT"
    found = oddsdb.ruin(
        bet_id,
        bankroll=bankroll,
        goal=goal,
        rounds=rounds,
        stake=UNIT_STAKE if is_default else stake,
        risk=risk,
        db=db,
        progress=TerminalProgress(),
        **options,
    )
    print_frame(found, output)
