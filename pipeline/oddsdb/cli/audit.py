"""The command that tests logs of real play against the odds."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import oddsdb
from oddsdb.cli.options import ALPHA, CAPS, DB, PAYTABLE, PLAY, Format, Output, Passed, taking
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
    first = raised.unique(names, keep="first", maintain_order=True)[*names, "verdict", "day", "fault_began"]
    alarms = [
        f"{' '.join(filter(None, name))} has been {verdict} since {day}. The fault most likely began on {began}."
        for *name, verdict, day, began in first.head(_NAMED).rows()
    ]
    return [*alarms, f"{first.height:,} alarms stand in all."] if first.height > _NAMED else alarms


def _outside_the_limits(result: "pl.DataFrame") -> list[str]:
    outside = result.filter(result["verdict"] != "ok").sort("p_value", maintain_order=True)
    if outside.is_empty():
        return []
    worst = outside[*result.columns[: result.columns.index("rounds")], "verdict"].head(_NAMED).rows()
    named = "; ".join(f"{' '.join(filter(None, name))} is {verdict}" for *name, verdict in worst)
    end = "; ..." if outside.height > _NAMED else "."
    return [f"Outside the limits in {outside.height:,} of {counted(result.height, 'test')}: {named}{end}"]


def _has_many_thin_bets(result: "pl.DataFrame") -> bool:
    return result["bet_id"].n_unique() >= 20 and (result["rounds"] < _FEW_ROUNDS).sum() > result.height / 2


@app.command()
@taking(
    Passed(
        "by",
        "NAME",
        "Split by a column, day, week, month, quarter, year or stake_band. Repeatable.",
        repeats=True,
    ),
    Passed("pool", None, "One verdict for each game, not each bet."),
    ALPHA,
    Passed("monitor", None, "A verdict for each day. --alpha is then for a year of daily looks."),
    Passed("since", "DAY", "With --monitor: start afresh on this day, as after a repair."),
    Passed("bad_rows", "FILE", "Write every bad row to this CSV file."),
    Passed("report", "FILE", "Write an HTML page to hand in."),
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
    DB,
)
def audit(
    logs: Annotated[
        list[Path], typer.Argument(metavar="LOG...", help="CSV, TSV, JSON, xlsx or Parquet, or gzip of one.")
    ],
    output: Output = Format.TABLE,
    **options: Any,
) -> None:
    """Test whether logged rounds paid what their bets should. Exits with 1 on an alarm.

    Example: oddsdb audit log.csv --bet-template 'limbo/0.99/{target}' --pool --by month
    """
    from oddsdb.auditing.bad_rows import bad_rows_in_words

    result = oddsdb.audit(logs, progress=TerminalProgress(), **options)
    print_frame(result, output)
    if report := options.get("report"):
        say(f"Wrote {report}.")
    if not (options["pool"] or options["monitor"]) and _has_many_thin_bets(result):
        say(
            f"Note: Most bets have under {_FEW_ROUNDS:,} rounds, which prove little. --pool judges whole games."
        )
    file = options.get("bad_rows")
    where = f"They are listed in {file}." if file else "--bad-rows FILE lists them all."
    alarms = _standing_alarms(result) if options["monitor"] else _outside_the_limits(result)
    alarms += [f"{rows}. {where}" for rows in bad_rows_in_words(result)]
    for alarm in alarms:
        say(f"Alarm: {alarm}")
    if alarms:
        raise typer.Exit(1)
    say(f"No alarm in {counted(int(result['rounds'].sum()), 'round')}.")
