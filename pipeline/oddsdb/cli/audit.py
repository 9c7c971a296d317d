"""The command that tests logs of real play against the odds."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import oddsdb
from oddsdb.cli.options import (
    Alpha,
    By,
    Database,
    DateOrder,
    DecimalMark,
    Format,
    MaxMultiplier,
    MaxPayout,
    MaxProfit,
    Output,
    Pays,
    PrizesFor,
    RestLoses,
    Sheet,
    option,
)
from oddsdb.cli.printing import print_frame
from oddsdb.cli.terminal import TerminalProgress, say

if TYPE_CHECKING:
    import polars as pl

app = typer.Typer()

_NAMED = 3
_FEW_ROUNDS = 1000


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _alarms(result: pl.DataFrame, bad_rows: Path | None) -> list[str]:
    alarms = []
    if (outside := result.filter(result["verdict"] != "ok").sort("p_value", maintain_order=True)).height:
        names = outside.select(*result.columns[: result.columns.index("rounds")], "verdict").head(_NAMED)
        worst = "; ".join(f"{' '.join(name)} is {verdict}" for *name, verdict in names.iter_rows())
        alarms.append(
            f"Outside the limits in {outside.height:,} of {_counted(result.height, 'test')}: {worst}"
            f"{'; ...' if outside.height > _NAMED else '.'}"
        )
    where = f"They are listed in {bad_rows}." if bad_rows else "--bad-rows FILE lists them all."
    for column, what in (
        ("impossible_rows", "with a payout that the bet cannot produce"),
        ("mismatched_rows", "that the seeds do not bear out"),
    ):
        if count := int(result[column].sum()):
            alarms.append(f"{_counted(count, 'row')} {what}. {where}")
    return alarms


@app.command()
def audit(
    context: typer.Context,
    logs: Annotated[
        list[Path],
        typer.Argument(metavar="LOG...", help="CSV, TSV, JSON, xlsx or Parquet, or gzip of one."),
    ],
    bet: Annotated[
        str | None, option("ID|FILE", "The one bet of all rows, or its paytable or slot file.")
    ] = None,
    bet_template: Annotated[str | None, option("TEXT", "Ids from columns: 'limbo/0.99/{target}'.")] = None,
    by: By = None,
    pool: Annotated[bool, typer.Option("--pool", help="One verdict for each game, not each bet.")] = False,
    alpha: Alpha = "0.05",
    stake: Annotated[str | None, option("S", "The stake of every round, if the log has none.")] = None,
    decimals: Annotated[
        str | None, option("N", "The currency's decimals. Default: as the log shows.")
    ] = None,
    rounding: Annotated[str, option("down|nearest|unknown", "How payouts are rounded.")] = "unknown",
    max_profit: MaxProfit = None,
    max_payout: MaxPayout = None,
    max_multiplier: MaxMultiplier = None,
    rest_loses: RestLoses = False,
    pays: Pays = None,
    prizes_for: PrizesFor = None,
    steps: Annotated[
        str | None,
        option(
            "planned|taken",
            "In games with a cash-out: whether a lost row has the goal, or the step that lost.",
        ),
    ] = None,
    scheme: Annotated[
        str | None,
        option("NAME", "How seeds give results: stake, betkyo or none. Default: the one that fits."),
    ] = None,
    bad_rows: Annotated[Path | None, option("FILE", "Write every bad row to this CSV file.")] = None,
    stake_column: Annotated[str | None, option("NAME", "The column of stakes.")] = None,
    payout_column: Annotated[str | None, option("NAME", "The column of payouts, stake included.")] = None,
    profit_column: Annotated[str | None, option("NAME", "In place of payouts: payout less stake.")] = None,
    missing_is_loss: Annotated[
        bool, typer.Option("--missing-is-loss", help="An empty, NA or - payout or profit is a lost stake.")
    ] = False,
    keep_totals: Annotated[
        bool, typer.Option("--keep-totals", help="Rows that look like totals are rounds.")
    ] = False,
    bet_column: Annotated[str | None, option("NAME", "The column of bet ids.")] = None,
    bust_column: Annotated[str | None, option("NAME", "With --steps taken: where lost rounds ended.")] = None,
    time_column: Annotated[str | None, option("NAME", "The column of times.")] = None,
    sheet: Sheet = None,
    decimal_mark: DecimalMark = None,
    date_order: DateOrder = None,
    db: Database = None,
    output: Output = Format.TABLE,
) -> None:
    """Test whether logged rounds paid what their bets should. Exits with 1 on an alarm.

    Example: oddsdb audit log.csv --bet-template 'limbo/0.99/{target}' --pool --by month
    """
    from oddsdb.auditing.house import UNKNOWN_ROUNDING

    source = context.get_parameter_source("rounding")
    result = oddsdb.audit(
        logs,
        bet=bet,
        bet_template=bet_template,
        by=by or (),
        pool=pool,
        alpha=alpha,
        stake=stake,
        decimals=decimals,
        rounding=UNKNOWN_ROUNDING if source and source.name == "DEFAULT" else rounding,
        max_profit=max_profit,
        max_payout=max_payout,
        max_multiplier=max_multiplier,
        rest_loses=rest_loses,
        pays=pays,
        prizes_for=prizes_for,
        steps=steps,
        scheme=scheme,
        bad_rows=bad_rows,
        stake_column=stake_column,
        payout_column=payout_column,
        profit_column=profit_column,
        missing_is_loss=missing_is_loss,
        keep_totals=keep_totals,
        bet_column=bet_column,
        bust_column=bust_column,
        time_column=time_column,
        sheet=sheet,
        decimal_mark=decimal_mark,
        date_order=date_order,
        db=db,
        progress=TerminalProgress(),
    )
    print_frame(result, output)
    if (
        not pool
        and result["bet_id"].n_unique() >= 20
        and (result["rounds"] < _FEW_ROUNDS).sum() > result.height / 2
    ):
        say(
            f"Note: Most bets have under {_FEW_ROUNDS:,} rounds, which prove little. --pool judges whole games."
        )
    alarms = _alarms(result, bad_rows)
    for alarm in alarms:
        say(f"Alarm: {alarm}")
    if alarms:
        raise typer.Exit(1)
    say(f"No alarm in {_counted(int(result['rounds'].sum()), 'round')}.")
