"""The command that tests logs of real play against the odds."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import oddsdb
from oddsdb.cli.options import (
    CAPS,
    PAYTABLE,
    PLAY,
    Alpha,
    Database,
    Format,
    Output,
    Passed,
    option,
    taking,
)
from oddsdb.cli.printing import print_frame
from oddsdb.cli.terminal import TerminalProgress, say
from oddsdb.core.words import counted

if TYPE_CHECKING:
    import polars as pl

app = typer.Typer()

_NAMED = 3
_FEW_ROUNDS = 1000


def _standing_alarms(result: "pl.DataFrame") -> list[str]:
    """The monitor's, the earliest first."""
    names = result.columns[: result.columns.index("day")]
    raised = result.filter(result["verdict"] != "ok").sort("day", maintain_order=True)
    first = raised.unique(names, keep="first", maintain_order=True).select(
        *names, "verdict", "day", "fault_began"
    )
    alarms = [
        f"{' '.join(filter(None, name))} has been {verdict} since {day}. The fault most likely began on {began}."
        for *name, verdict, day, began in first.head(_NAMED).iter_rows()
    ]
    if first.height > _NAMED:
        alarms.append(f"{first.height:,} alarms stand in all.")
    return alarms


def _alarms(result: "pl.DataFrame", bad_rows: Path | None, monitor: bool) -> list[str]:
    from oddsdb.auditing.bad_rows import PROBLEMS

    alarms = []
    if monitor:
        alarms += _standing_alarms(result)
    elif (outside := result.filter(result["verdict"] != "ok").sort("p_value", maintain_order=True)).height:
        names = outside.select(*result.columns[: result.columns.index("rounds")], "verdict").head(_NAMED)
        worst = "; ".join(
            f"{' '.join(filter(None, name))} is {verdict}" for *name, verdict in names.iter_rows()
        )
        alarms.append(
            f"Outside the limits in {outside.height:,} of {counted(result.height, 'test')}: {worst}"
            f"{'; ...' if outside.height > _NAMED else '.'}"
        )
    where = f"They are listed in {bad_rows}." if bad_rows else "--bad-rows FILE lists them all."
    for problem, what in PROBLEMS.items():
        if count := int(result[f"{problem}_rows"].sum()):
            alarms.append(f"{counted(count, 'row')} {what}. {where}")
    return alarms


@app.command()
@taking(
    Passed("bet", "ID|NAME|FILE", "The bet of all rows: an id, a game of the house, a paytable or a slot."),
    Passed("bet_template", "TEXT", "Ids from columns: 'limbo/0.99/{target}'."),
    Passed("stake", "S", "The stake of every round, if the log has none."),
    Passed("decimals", "N", "The currency's decimals. Default: as the log shows."),
    Passed("rounding", "down|nearest|unknown", "How payouts are rounded. Default: unknown."),
    *CAPS,
    *PAYTABLE,
    Passed(
        "steps", "planned|taken", "With a cash-out: whether a lost row has the goal, or the step that lost."
    ),
    Passed("scheme", "NAME", "How seeds give results, such as stake, or none. Default: the one that fits."),
    Passed("stake_column", "NAME", "The column of stakes."),
    Passed("payout_column", "NAME", "The column of payouts, stake included."),
    Passed("profit_column", "NAME", "In place of payouts: payout less stake."),
    Passed("missing_is_loss", None, "An empty, NA or - payout or profit is a lost stake."),
    Passed("keep_totals", None, "Rows that look like totals are rounds."),
    Passed("bet_column", "NAME", "The column of bet ids, or of the house's names."),
    Passed("bust_column", "NAME", "With --steps taken: where lost rounds ended."),
    Passed("time_column", "NAME", "The column of times."),
    *PLAY,
)
def audit(
    logs: Annotated[
        list[Path],
        typer.Argument(metavar="LOG...", help="CSV, TSV, JSON, xlsx or Parquet, or gzip of one."),
    ],
    by: Annotated[
        list[str] | None,
        option("NAME", "Split by a column, day, week, month, quarter, year or stake_band. Repeatable."),
    ] = None,
    pool: Annotated[bool, typer.Option("--pool", help="One verdict for each game, not each bet.")] = False,
    alpha: Alpha = "0.05",
    monitor: Annotated[
        bool,
        typer.Option("--monitor", help="A verdict for each day. --alpha is then for a year of daily looks."),
    ] = False,
    since: Annotated[
        str | None, option("DAY", "With --monitor: start afresh on this day, as after a repair.")
    ] = None,
    bad_rows: Annotated[Path | None, option("FILE", "Write every bad row to this CSV file.")] = None,
    report: Annotated[Path | None, option("FILE", "Write an HTML page to hand in.")] = None,
    db: Database = None,
    output: Output = Format.TABLE,
    **options: Any,
) -> None:
    """Test whether logged rounds paid what their bets should. Exits with 1 on an alarm.

    Example: oddsdb audit log.csv --bet-template 'limbo/0.99/{target}' --pool --by month
    """
    given = {name: value for name, value in options.items() if value is not None}
    result = oddsdb.audit(
        logs,
        by=by or (),
        pool=pool,
        alpha=alpha,
        monitor=monitor,
        since=since,
        bad_rows=bad_rows,
        report=report,
        db=db,
        progress=TerminalProgress(),
        **given,
    )
    print_frame(result, output)
    if report:
        say(f"Wrote {report}.")
    if (
        not (pool or monitor)
        and result["bet_id"].n_unique() >= 20
        and (result["rounds"] < _FEW_ROUNDS).sum() > result.height / 2
    ):
        say(
            f"Note: Most bets have under {_FEW_ROUNDS:,} rounds, which prove little. --pool judges whole games."
        )
    alarms = _alarms(result, bad_rows, monitor)
    for alarm in alarms:
        say(f"Alarm: {alarm}")
    if alarms:
        raise typer.Exit(1)
    say(f"No alarm in {counted(int(result['rounds'].sum()), 'round')}.")
