"""The sentence that the page opens with."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import polars as pl

from oddsdb.auditing.bad_rows import PROBLEMS
from oddsdb.auditing.report.results import Result
from oddsdb.core.words import counted, first_few

_NAMED = 3
_NO_PROOF = "That does not rule out a fault too small to show in this many rounds."
_NO_TOTAL = (
    "Their total is not tested. A fault too small to show in the rounds of any one result is not ruled out."
)


class Finding(NamedTuple):
    tone: Literal["good", "alarm"]
    headline: str
    details: list[str]


def _named(results: Sequence[Result]) -> str:
    return first_few([f"{result} is {result.row['verdict']}" for result in results], _NAMED) + "."


def _fault(result: Result) -> str:
    is_low = result.row["verdict"] == "low"
    if result.row.get("losses") is not None:
        return f"{result} lost its steps {'more' if is_low else 'less'} often than chance allows"
    said = f"{result} paid {'less' if is_low else 'more'} than chance allows"
    began = result.row.get("fault_began")
    return f"{said}, most likely from {began} on" if began else said


def _bad_rows(frame: pl.DataFrame) -> list[str]:
    counts = {what: int(frame[f"{problem}_rows"].sum()) for problem, what in PROBLEMS.items()}
    return [f"the log has {counted(count, 'row')} {what}" for what, count in counts.items() if count]


def finding(results: Sequence[Result], frame: pl.DataFrame, last_day: str | None) -> Finding:
    """`last_day` is the monitor's, and None for a single look. `results` come with the gravest first."""
    alarms = [result for result in results if result.is_alarm]
    when = f" as of {last_day}" if last_day else ""
    faults, details = _bad_rows(frame), []
    if len(alarms) == 1:
        faults.insert(0, _fault(alarms[0]))
    elif alarms:
        faults.insert(0, f"{len(alarms):,} of {len(results):,} results are outside their limits")
        details.append(_named(alarms))
    elif faults:
        details.append("Every return is within its limits all the same.")
    if faults:
        return Finding("alarm", f"Alarm{when}: {', and '.join(faults)}.", details)
    rounds = counted(int(frame["rounds"].sum()), "round")
    who = f"{results[0]} is" if len(results) == 1 else f"each of the {len(results):,} results is"
    up_to = f" up to {last_day}" if last_day else ""
    return Finding(
        "good",
        f"No alarm in {rounds}{up_to}: {who} within the limits of an honest game.",
        [_NO_TOTAL if results[1:] else _NO_PROOF],
    )
