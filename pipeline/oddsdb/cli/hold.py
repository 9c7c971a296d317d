"""The command for what a mix of bets should win for the house."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import oddsdb
from oddsdb.cli.options import (
    Alpha,
    By,
    Database,
    DateOrder,
    DecimalMark,
    Format,
    Output,
    Sheet,
    option,
    with_bet_options,
)
from oddsdb.cli.printing import Figure, print_frame, print_rows
from oddsdb.cli.terminal import TerminalProgress, say

if TYPE_CHECKING:
    import polars as pl

app = typer.Typer()

# The result is too wide for a screen, so people get it in parts.
_PARTS = (
    ("rounds", "turnover", "theoretical_win", "win_std_dev", "loss_probability", "method"),
    ("win_p01", "win_p05", "win_p50", "win_p95", "win_p99"),
    ("actual_win", "p_value", "verdict", "drop", "theoretical_hold", "hold"),
)


def _print_parts(result: "pl.DataFrame") -> None:
    from oddsdb.mixes.phrases import names, written

    rows = [
        {name: text if isinstance(row[name], str | None) else Figure(text) for name, text in texts.items()}
        for row, texts in zip(result.iter_rows(named=True), written(result), strict=True)
    ]
    for number, part in enumerate(_PARTS):
        if shown := [name for name in part if name in result.columns]:
            if number:
                print()
            columns = [*names(result), *shown]
            print_rows(columns, ([row[name] for name in columns] for row in rows), Format.TABLE)


def _say_findings(result: "pl.DataFrame") -> None:
    from oddsdb.mixes.phrases import findings
    from oddsdb.mixes.verdicts import ALARMS

    for heading, text in findings(result):
        say(f"{heading}: {text}" if text else f"{heading}.")
    if (alarms := result.filter(result["verdict"].is_in(ALARMS))).height:
        if (alarms["method"] == "exact").any():
            say("Note: This takes the stakes as flat. If they are averages, head their column mean_stake.")
        raise typer.Exit(1)


@app.command()
@with_bet_options
def hold(
    file: Annotated[Path, typer.Argument(help="A table of bet_id, rounds, and stake or turnover.")],
    by: By = None,
    report: Annotated[Path | None, option("FILE", "Write an HTML page with the distribution.")] = None,
    alpha: Alpha = "0.05",
    flat_stakes: Annotated[
        bool, typer.Option("--flat-stakes", help="All rounds of a row had its mean stake.")
    ] = False,
    max_stake: Annotated[str | None, option("S", "The table limit, which no stake was above.")] = None,
    column: Annotated[
        list[str] | None, option("NAME=HEADING", "Say which column is which: 'win=Net'. Repeatable.")
    ] = None,
    sheet: Sheet = None,
    decimal_mark: DecimalMark = None,
    date_order: DateOrder = None,
    db: Database = None,
    output: Output = Format.TABLE,
    **options: Any,
) -> None:
    """Give the win that a mix of bets should bring the house. Exits with 1 on an alarm.

    Example: oddsdb hold march.csv --by pit --report march.html
    """
    result = oddsdb.hold(
        file,
        by=by or (),
        report=report,
        alpha=alpha,
        flat_stakes=flat_stakes,
        max_stake=max_stake,
        columns=column or (),
        sheet=sheet,
        decimal_mark=decimal_mark,
        date_order=date_order,
        db=db,
        progress=TerminalProgress(),
        **options,
    )
    if output is Format.TABLE:
        _print_parts(result)
    else:
        print_frame(result, output)
    if report:
        say(f"Wrote {report}.")
    if "verdict" in result.columns:
        _say_findings(result)
