"""The command for the cost of a bonus."""

from typing import Annotated, Any

import typer

import oddsdb
from oddsdb.cli.options import Database, Format, Output, with_bet_options
from oddsdb.cli.printing import print_frame
from oddsdb.cli.terminal import TerminalProgress

app = typer.Typer()


@app.command()
@with_bet_options
def bonus(
    bonus: Annotated[str, typer.Option(metavar="A", help="The money that the house adds.")],
    bets: Annotated[
        list[str] | None,
        typer.Argument(metavar="BET...", help="Bets' ids, built or not, or files of one bet."),
    ] = None,
    deposit: Annotated[str, typer.Option(metavar="A", help="The player's own money.")] = "0",
    wagering: Annotated[str, typer.Option(metavar="X", help="How many times it must be staked.")] = "35",
    on: Annotated[
        str, typer.Option(metavar="bonus|total", help="What must be staked: the bonus, or the deposit too.")
    ] = "bonus",
    stake: Annotated[str | None, typer.Option(metavar="S", help="The flat stake. Default: 1.")] = None,
    weight: Annotated[str, typer.Option(metavar="W", help="The share of a stake that counts.")] = "100%",
    max_cashout: Annotated[
        str | None, typer.Option(metavar="A", help="The most that can be cashed out, the deposit included.")
    ] = None,
    featured: Annotated[
        bool, typer.Option("--featured", help="Rank all featured bets by their cost.")
    ] = False,
    db: Database = None,
    output: Output = Format.TABLE,
    **options: Any,
) -> None:
    """Give what a bonus with a wagering requirement costs the house.

    Example: oddsdb bonus roulette/european/red --deposit 100 --bonus 100 --wagering 35 --stake 5
    """
    found = oddsdb.bonus(
        bets or (),
        bonus=bonus,
        deposit=deposit,
        wagering=wagering,
        on=on,
        stake=stake,
        weight=weight,
        max_cashout=max_cashout,
        featured=featured,
        db=db,
        progress=TerminalProgress(),
        **options,
    )
    print_frame(found, output)
