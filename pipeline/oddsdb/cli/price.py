"""The command that prices bets and files."""

from pathlib import Path
from typing import Annotated, Any

import typer

import oddsdb
from oddsdb.cli.options import Database, Format, Output, Wild, with_bet_options
from oddsdb.cli.printing import print_frame
from oddsdb.cli.terminal import TerminalProgress, say

app = typer.Typer()

# What a table of several stakes or cases shows, so that it fits a screen. CSV and JSON have every column.
_SIDE_BY_SIDE = (
    "bet_id",
    "case",
    "stake",
    "return_to_player",
    "house_edge",
    "rounding_edge",
    "cap_edge",
    "std_dev",
    "method",
)


def _column(what: str) -> Any:
    return typer.Option(metavar="NAME", help=f"The column of {what}.")


@app.command()
@with_bet_options
def price(
    file: Annotated[
        list[str],
        typer.Argument(metavar="BET...", help="Bets' ids, paytables (CSV, TSV, xlsx) and slots (TOML)."),
    ],
    stake: Annotated[
        list[str] | None,
        typer.Option(metavar="S", help="What the player stakes, in money. Repeatable."),
    ] = None,
    par: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a PAR sheet: .html or .xlsx.")
    ] = None,
    target_rtp: Annotated[
        str | None, typer.Option(metavar="RTP", help="Find edits to a slot's strips that give this return.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the tuned slot to this new file.")
    ] = None,
    bet_column: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Split the file into bets by this column. Repeatable."),
    ] = None,
    keno: Annotated[
        str | None,
        typer.Option(metavar="DRAWN/BALLS", help="Rows are picks, hits and payouts of this keno game."),
    ] = None,
    plinko: Annotated[
        bool, typer.Option("--plinko", help="Rows are the buckets of a plinko board, in order.")
    ] = False,
    video_poker: Annotated[
        bool, typer.Option("--video-poker", help="Rows are video poker hands and their pays.")
    ] = False,
    wild: Wild = None,
    lookup_table: Annotated[
        bool, typer.Option("--lookup-table", help="Rows are an id, a weight and a payout in hundredths.")
    ] = False,
    total_weight: Annotated[
        str | None, typer.Option(metavar="N", help="The weight of all outcomes. What is not listed loses.")
    ] = None,
    skip_row: Annotated[
        list[str] | None, typer.Option(metavar="N", help="Leave this row out, such as a total. Repeatable.")
    ] = None,
    outcome_row: Annotated[
        list[str] | None,
        typer.Option(metavar="N", help="This row looks like a total, and is none. Repeatable."),
    ] = None,
    probability_column: Annotated[str | None, _column("probabilities")] = None,
    weight_column: Annotated[str | None, _column("weights")] = None,
    multiplier_column: Annotated[str | None, _column("payouts that include the stake")] = None,
    net_column: Annotated[str | None, _column("payouts without the stake")] = None,
    outcome_column: Annotated[str | None, _column("the outcomes' names")] = None,
    picks_column: Annotated[str | None, _column("keno picks")] = None,
    hits_column: Annotated[str | None, _column("keno hits")] = None,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="The worksheet to read.")] = None,
    decimal_mark: Annotated[
        str | None, typer.Option(metavar="point|comma", help="Decides numbers such as 1,000.")
    ] = None,
    game: Annotated[
        str | None, typer.Option(metavar="NAME", help="The game's name. Default: the file's.")
    ] = None,
    db: Database = None,
    output: Output = Format.TABLE,
    **options: Any,
) -> None:
    """Give the exact odds of bets, paytables and slots, side by side.

    Example: oddsdb price wheel.csv --bet-column risk --par wheel.html

    Example: oddsdb price limbo/0.99/1.05 --stake 0.10 --stake 1 --decimals 2

    Example: oddsdb price slot.toml --target-rtp 96% --out tuned.toml
    """
    metrics = oddsdb.price(
        file,
        par=par,
        target_rtp=target_rtp,
        out=out,
        db=db,
        progress=TerminalProgress(),
        bet_columns=bet_column,
        keno=keno,
        plinko=plinko,
        video_poker=video_poker,
        wild=wild,
        lookup_table=lookup_table,
        stake=stake,
        total_weight=total_weight,
        skip_rows=skip_row,
        outcome_rows=outcome_row,
        probability_column=probability_column,
        weight_column=weight_column,
        multiplier_column=multiplier_column,
        net_column=net_column,
        outcome_column=outcome_column,
        picks_column=picks_column,
        hits_column=hits_column,
        sheet=sheet,
        decimal_mark=decimal_mark,
        game=game,
        **options,
    )
    if output is Format.TABLE and metrics.height > 1 and {"case", "stake"} & set(metrics.columns):
        metrics = metrics.select(name for name in _SIDE_BY_SIDE if name in metrics.columns)
    print_frame(metrics, output)
    if par or out:
        say(f"Wrote {par or out}.")
