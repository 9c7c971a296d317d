"""The result of `audit` as one HTML file, with no script and nothing to fetch."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

import polars as pl

from oddsdb.auditing.bad_rows import PROBLEMS, BadRows
from oddsdb.auditing.catalogue import Catalogue
from oddsdb.auditing.report.charts import Timeline, strip
from oddsdb.auditing.report.results import Result, finding, games_of, results_of, sums
from oddsdb.auditing.report.scope import LogFile, without_folders
from oddsdb.core.decimals import decimal_text
from oddsdb.core.digits import decimals_for, fixed, percent, readable
from oddsdb.core.errors import OddsError
from oddsdb.core.words import counted, first_few
from oddsdb.delivery.html_page import REPORT_STYLE, write_html
from oddsdb.pricing.resolver import Resolver
from oddsdb.runtime.inputs import inputs_so_far
from oddsdb.runtime.progress import notes_so_far

_TEMPLATE = Path(__file__).parent / "template" / "audit.html"
# A page that is handed in stays short enough to print. It says what it leaves out.
MOST_BAD_ROWS, _MOST_RESULTS, _MOST_ALARMS, _MOST_CHARTS = 50, 100, 200, 12
_RETURNS = ("actual_rtp", "return_to_player", "lower_rtp", "upper_rtp", "rolling_rtp")


def _gravest_first(result: Result) -> tuple[bool, float, float]:
    row = result.row
    strength = row.get("p_value", 0) - row.get("evidence", 0) if result.is_alarm else 0
    return not result.is_alarm, strength, -row["turnover"]


def _returns(row: dict[str, float | None]) -> dict[str, str]:
    """With enough decimals to tell an actual return from a limit that it has passed."""
    known = {column: value for column in _RETURNS if (value := row.get(column)) is not None}
    actual, low, high = (known.get(column, 0) for column in ("actual_rtp", "lower_rtp", "upper_rtp"))
    passed = min(max(actual, low), high) if "lower_rtp" in known else actual
    decimals = next((n for n in range(2, 7) if percent(actual, n) != percent(passed, n)), 2)
    return {column: percent(known[column], decimals) if column in known else "–" for column in _RETURNS}


def _period(days: Collection[object]) -> str:
    ordered = sorted(set(map(str, days)))
    return " to ".join(dict.fromkeys(ordered[:1] + ordered[-1:]))


def _house_name(resolver: Resolver) -> str | None:
    """A mistake in the settings does not stop a log of ids."""
    with suppress(OddsError):
        return resolver.name_and_games["name"] or None
    return None


def write_page(
    path: Path, frame: pl.DataFrame, files: Sequence[LogFile], catalogue: Catalogue, listing: BadRows
) -> None:
    """`frame` is the audit's or the monitor's. A failure leaves an earlier file as it was."""
    options, bets, is_monitor = catalogue.options, catalogue.bets, catalogue.options.monitor
    results = results_of(frame, is_monitor)
    ranked = sorted(results, key=_gravest_first)
    shown = set(map(id, ranked[:_MOST_RESULTS]))
    last_day = str(frame["day"].max()) if is_monitor else None
    logged = [day for file in files for day in file.days] if all(file.days for file in files) else []
    # The page has tables of the terms and of the bad rows.
    in_tables = ("Terms:", "Terms of ", *(f"{bad.place}: " for bad in listing.kept))
    write_html(
        path,
        _TEMPLATE,
        styles=[REPORT_STYLE],
        filters={
            "count": readable,
            "counted": counted,
            "first_few": first_few,
            "money": lambda amount: fixed(amount, min(decimals_for(amount, 2), 12)),
            "period": _period,
            "private": without_folders(inputs_so_far()),
            "returns": _returns,
            "strip": strip,
            "timeline": Timeline,
        },
        house_name=_house_name(catalogue.resolver),
        finding=finding(ranked, frame, last_day),
        is_monitor=is_monitor,
        since=options.since,
        period=_period(frame["day"].unique().to_list() if is_monitor else logged),
        files=files,
        total=sums([result.row for result in results]),
        games=games_of(results, bets),
        groups=options.by[:-1] if is_monitor else options.by,
        stake=options.stake and decimal_text(options.stake),
        result_count=len(results),
        results=[result for result in results if id(result) in shown],
        alarmed=[result for result in ranked if result.is_alarm],
        most_alarms=_MOST_ALARMS,
        charted=ranked[:_MOST_CHARTS],
        bad_rows=listing.kept,
        bad_row_count=sum(int(frame[f"{problem}_rows"].sum()) for problem in PROBLEMS),
        methods=set(frame["method"]),
        has_lumps=any(bet.is_lumped for bet in bets),
        has_steps=any(bet.run for bet in bets),
        alpha=f"{readable(100 * options.alpha)}%",
        notes=[note for note in notes_so_far() if not note.startswith(in_tables)],
    )
