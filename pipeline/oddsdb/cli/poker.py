"""The commands for poker hands, equity and tournament prizes."""

from typing import Annotated, Any

import typer

import oddsdb
from oddsdb.cli.options import SET, Format, Output, Passed, option, taking
from oddsdb.cli.printing import print_frame
from oddsdb.cli.terminal import TerminalProgress

app = typer.Typer()

_SPOT = (
    Passed("board", "CARDS", "Three to five cards, such as Ks9h4h.", ""),
    Passed("dead", "CARDS", "Cards that are out of play.", ""),
    Passed("game", "NAME", "holdem, omaha or short_deck. Default: holdem, or omaha for four hole cards."),
    SET,
    Passed("db", "PATH", "The database whose short deck rule holds, unless the settings state one."),
)


@app.command()
@taking(Passed("draws", None, "Break the range down: top pair, set, flush draw, gutshot and so on."), *_SPOT)
def hands(
    hand: Annotated[
        str, typer.Argument(metavar="RANGE", help="A hand such as AhKh, or a range such as QQ+,AKs.")
    ],
    output: Output = Format.TABLE,
    **options: Any,
) -> None:
    """Give what a poker hand or range makes by each street.

    Example: oddsdb hands AhKh --board Qh7h2c
    """
    rows = oddsdb.hands(hand, progress=TerminalProgress(), **options)
    # A reader is spared the rows that cannot happen. A program gets the same rows for every hand.
    print_frame(rows.filter(rows["probability"] > 0) if output is Format.TABLE else rows, output)


@app.command()
@taking(*_SPOT)
def equity(
    ranges: Annotated[
        list[str], typer.Argument(metavar="RANGE RANGE [RANGE]...", help="One for each player.")
    ],
    outs: Annotated[
        bool, typer.Option("--outs", help="List the first player's clean and dirty outs.")
    ] = False,
    seed: Annotated[str, option("S", "For a spot that is too large to enumerate.")] = "0",
    output: Output = Format.TABLE,
    **spot: Any,
) -> None:
    """Give the all-in equity of two to nine poker hands or ranges.

    Example: oddsdb equity AhKh QQ+,AKs --board Ks9h4h
    """
    if outs:
        print_frame(oddsdb.outs(ranges, progress=TerminalProgress(), **spot), output)
    else:
        print_frame(oddsdb.equity(ranges, seed=seed, progress=TerminalProgress(), **spot), output)


@app.command()
def icm(
    stacks: Annotated[str, option("LIST", "Each player's chips.")],
    prizes: Annotated[str, option("LIST", "The prizes still to be won, first place first.")],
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
