"""The commands for the house's questions: hold, bonuses, rebates and table limits."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import oddsdb
from oddsdb.cli.options import (
    ALPHA,
    DB,
    PAYTABLE,
    PLAY,
    REQUIRED,
    SET,
    STAKE,
    TERMS,
    Bets,
    Format,
    Output,
    Passed,
    taking,
    taking_bets,
)
from oddsdb.cli.printing import Figure, print_frame, print_rows
from oddsdb.cli.terminal import TerminalProgress, say

if TYPE_CHECKING:
    import polars as pl

app = typer.Typer()

# The result is too wide for a screen, so people get it in parts.
_HOLD_TABLES = (
    ("rounds", "turnover", "theoretical_win", "win_std_dev", "loss_probability", "method"),
    ("win_p01", "win_p05", "win_p50", "win_p95", "win_p99"),
    ("drop", "theoretical_hold", "hold"),
    ("actual_win", "difference", "lower_win", "upper_win", "p_value", "verdict"),
)


def _print_hold(result: "pl.DataFrame") -> None:
    from oddsdb.mixes.phrases import figure, group_columns, money_decimals, shown_rows

    rows, groups, decimals = shown_rows(result), group_columns(result), money_decimals(result)
    bet = "name" if "name" in rows[0] else "bet_id"
    far = ["file_row"] if "file_row" in rows[0] else []

    def cells(row: dict[str, Any], names: list[str]) -> list[str | None]:
        figures = (
            row[name] if isinstance(row[name], str | None) else Figure(figure(name, row[name], decimals))
            for name in names
        )
        return [row["bet"], *map(row["groups"].get, groups), *figures]

    parts = (
        [name for name in part if any(row.get(name) is not None for row in rows)] for part in _HOLD_TABLES
    )
    for number, shown in enumerate(filter(None, parts)):
        if number:
            print()
        print_rows([bet, *groups, *far, *shown], (cells(row, far + shown) for row in rows), Format.TABLE)


def _say_findings(result: "pl.DataFrame") -> None:
    from oddsdb.mixes.findings import findings
    from oddsdb.mixes.verdicts import ALARMS

    if "to_settle" in result.columns:
        say("Note: The p-value of an unclear win holds only for the stakes and games that the band assumes.")
    for _, headline, details in findings(result):
        say(("\n  " if details[1:] else " ").join([headline, *details]))
    if "verdict" in result.columns and (alarms := result.filter(result["verdict"].is_in(ALARMS))).height:
        if (alarms["method"] == "exact").any():
            say("Note: This takes the stakes as flat. If they are averages, head their column mean_stake.")
        raise typer.Exit(1)


@app.command()
@taking(
    Passed(
        "by", "NAME", "Split by a column, or day, week, month, quarter or year. Repeatable.", repeats=True
    ),
    Passed("report", "FILE", "Write an HTML page: the verdicts, and where to look."),
    ALPHA,
    Passed("flat_stakes", None, "All rounds of a row had its mean stake."),
    Passed("max_stake", "S", "The table limit, which no stake was above."),
    Passed(
        "columns",
        "NAME=HEADING",
        "Say which column is which: 'win=Net'. Repeatable.",
        repeats=True,
        flag="--column",
    ),
    SET,
    *PLAY,
    *TERMS,
    *PAYTABLE,
    DB,
)
def hold(
    file: Annotated[
        Path,
        typer.Argument(help="A table of bet ids or the house's names, with rounds or hours, and stakes."),
    ],
    output: Output = Format.TABLE,
    **options: Any,
) -> None:
    """Give the win that a mix of bets should bring the house. Exits with 1 on an alarm.

    Example: oddsdb hold march.csv --by pit --report march.html
    """
    result = oddsdb.hold(file, progress=TerminalProgress(), **options)
    if output is Format.TABLE:
        _print_hold(result)
    else:
        print_frame(result, output)
    if report := options.get("report"):
        say(f"Wrote {report}.")
    _say_findings(result)


@app.command()
@taking_bets(
    Passed("bonus", "A", "The money that the house adds.", REQUIRED),
    Passed("deposit", "A", "The player's own money.", "0"),
    Passed("wagering", "X", "How many times it must be staked.", "35"),
    Passed("on", "bonus|total", "What must be staked: the bonus, or the deposit too.", "bonus"),
    STAKE,
    Passed("weight", "W", "The share of a stake that counts.", "100%"),
    Passed("max_cashout", "A", "The most that can be cashed out, the deposit included."),
    Passed("sticky", None, "The bonus is taken back at cash-out."),
    Passed("featured", None, "Rank all featured bets by their cost."),
)
def bonus(
    bets: Annotated[
        list[str] | None,
        typer.Argument(metavar="BET...", help="Bets' ids, built or not, or files of one bet."),
    ] = None,
    output: Output = Format.TABLE,
    **options: Any,
) -> None:
    """Give what a bonus with a wagering requirement costs the house.

    Example: oddsdb bonus roulette/european/red --deposit 100 --bonus 100 --wagering 35 --stake 5
    """
    print_frame(oddsdb.bonus(bets or (), progress=TerminalProgress(), **options), output)


@app.command()
@taking_bets(Passed("share", "R", "The share of a session's loss that is refunded.", REQUIRED), STAKE)
def rebate(bet_id: Bets, output: Output = Format.TABLE, **options: Any) -> None:
    """Give the most that a refund of losses can cost a session.

    Example: oddsdb rebate limbo/0.99/2.00 --share 20%
    """
    print_frame(oddsdb.rebate(bet_id, progress=TerminalProgress(), **options), output)


@app.command()
@taking_bets(
    Passed("bank", "B", "The money that the house can lose.", REQUIRED),
    Passed("risk", "R", "The accepted chance that the bank is ruined.", "1%"),
    Passed("rounds", "N", "Count ruin within this many rounds. Default: for ever."),
    Passed("stake", "S", "As --prizes-for, where a paytable says that it is money."),
)
def limits(bet_id: Bets, output: Output = Format.TABLE, **options: Any) -> None:
    """Give the largest stake for a bank, and its Kelly stake.

    Example: oddsdb limits limbo/0.99/500.00 --bank 2000000 --risk 1%
    """
    print_frame(oddsdb.limits(bet_id, progress=TerminalProgress(), **options), output)
