"""The commands for what one player can cost the house: through a refund of losses, and at the table limit."""

from typing import Annotated, Any

import typer

import oddsdb
from oddsdb.cli.options import BetId, Database, Format, Output, with_bet_options
from oddsdb.cli.printing import print_frame
from oddsdb.cli.terminal import TerminalProgress

app = typer.Typer()


@app.command()
@with_bet_options
def rebate(
    bet_id: BetId,
    share: Annotated[str, typer.Option(metavar="R", help="The share of a session's loss that is refunded.")],
    stake: Annotated[str | None, typer.Option(metavar="S", help="The flat stake, in money.")] = None,
    db: Database = None,
    output: Output = Format.TABLE,
    **options: Any,
) -> None:
    """Give the most that a refund of losses can cost a session.

    Example: oddsdb rebate limbo/0.99/2.00 --share 20%
    """
    found = oddsdb.rebate(bet_id, share=share, stake=stake, db=db, progress=TerminalProgress(), **options)
    print_frame(found, output)


@app.command()
@with_bet_options
def limits(
    bet_id: Annotated[list[str], typer.Argument(metavar="BET...", help="Bets' ids, or files of one bet.")],
    bank: Annotated[str, typer.Option(metavar="B", help="The money that the house can lose.")],
    risk: Annotated[
        str, typer.Option(metavar="R", help="The accepted chance that the bank is ruined.")
    ] = "1%",
    rounds: Annotated[
        str | None, typer.Option(metavar="N", help="Count ruin within this many rounds. Default: for ever.")
    ] = None,
    stake: Annotated[
        str | None, typer.Option(metavar="S", help="As --prizes-for, where a paytable says that it is money.")
    ] = None,
    db: Database = None,
    output: Output = Format.TABLE,
    **options: Any,
) -> None:
    """Give the largest stake for a bank, and its Kelly stake.

    Example: oddsdb limits limbo/0.99/500.00 --bank 2000000 --risk 1%
    """
    found = oddsdb.limits(
        bet_id,
        bank=bank,
        risk=risk,
        rounds=rounds,
        stake=stake,
        db=db,
        progress=TerminalProgress(),
        **options,
    )
    print_frame(found, output)
