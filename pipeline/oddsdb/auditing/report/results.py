"""The frame of an audit or of the monitor, as the page has it: each test's result, each game's sums, the finding."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import fsum
from typing import Any, Literal, NamedTuple

import polars as pl

from oddsdb.auditing.bad_rows import bad_rows_in_words
from oddsdb.auditing.catalogue import AuditedBet
from oddsdb.core.words import counted, first_few

Row = dict[str, Any]

_NAMED = 3
_NO_PROOF = "That does not rule out a fault too small to show in this many rounds."
_NO_TOTAL = (
    "Their total is not tested. A fault too small to show in the rounds of any one result is not ruled out."
)


@dataclass(frozen=True)
class Result:
    """One test. `row` is its row of an audit. Of the monitor it is the last of its `days`, with the sums of all.

    `name` is the house's, or "".
    """

    name: str
    subject: str
    groups: tuple[str, ...]
    row: Row
    days: pl.DataFrame | None = None

    @property
    def title(self) -> str:
        return f"{self.name} ({self.subject})" if self.name else self.subject

    @property
    def in_groups(self) -> str:
        return " · ".join(group or "(blank)" for group in self.groups)

    @property
    def is_alarm(self) -> bool:
        return bool(self.row["verdict"] != "ok")

    @property
    def raised(self) -> str | None:
        """The first day of the monitor's alarm, which stands from then on."""
        if self.days is None:
            return None
        return next(iter(self.days.filter(pl.col("verdict") != "ok")["day"]), None)

    def __str__(self) -> str:
        return f"{self.title} in {self.in_groups}" if self.groups else self.title


def sums(rows: Sequence[Row]) -> Row:
    """Returns are weighted by turnover. The theoretical one is unknown if any row's is."""
    played = [row for row in rows if row["turnover"]]
    turnover = fsum(row["turnover"] for row in played)
    added = {"rounds": sum(row["rounds"] for row in rows), "turnover": turnover}
    for column in ("actual_rtp", "return_to_player"):
        is_known = played and all(row[column] is not None for row in played)
        added[column] = fsum(row["turnover"] * row[column] for row in played) / turnover if is_known else None
    return added


def results_of(frame: pl.DataFrame, is_monitor: bool) -> list[Result]:
    keys = frame.columns[: frame.columns.index("day" if is_monitor else "rounds")]

    def result(row: Row, days: pl.DataFrame | None = None) -> Result:
        name, subject, *groups = [""] * (keys[0] != "name") + [row[key] or "" for key in keys]
        return Result(name, subject, tuple(groups), row, days)

    if not is_monitor:
        return list(map(result, frame.iter_rows(named=True)))
    found = []
    for days in frame.partition_by(keys, maintain_order=True):
        rows = days.to_dicts()
        found.append(result(rows[-1] | sums(rows), days))
    return found


def games_of(results: Sequence[Result], bets: Sequence[AuditedBet]) -> list[Row]:
    """A row for each of the house's names, and for each game of the rounds that have no name."""
    by_subject = {
        (bet.name, subject): bet
        for bet in bets
        for subject in (bet.game, bet.bet_id, bet.run and bet.run.name)
    }
    rows, ids, terms = defaultdict(list), defaultdict(list), {}
    for result in results:
        bet = by_subject[result.name, result.subject]
        rows[bet.name, "" if bet.name else bet.game].append(result.row)
    for bet in bets:
        key = bet.name, "" if bet.name else bet.game
        ids[key].append(bet.bet_id)
        terms[key] = str(bet.rules)
    return [
        {"title": "".join(key), "ids": ids[key], "terms": terms[key], **sums(own)}
        for key, own in rows.items()
    ]


class Finding(NamedTuple):
    tone: Literal["good", "alarm"]
    headline: str
    details: list[str]


def _fault(result: Result) -> str:
    is_low = result.row["verdict"] == "low"
    if result.row.get("losses") is not None:
        return f"{result} lost its steps {'more' if is_low else 'less'} often than chance allows"
    said = f"{result} paid {'less' if is_low else 'more'} than chance allows"
    began = result.row.get("fault_began")
    return f"{said}, most likely from {began} on" if began else said


def finding(results: Sequence[Result], frame: pl.DataFrame, last_day: str | None) -> Finding:
    """What the page opens with. `last_day` is the monitor's, if any. `results` come with the gravest first."""
    alarms = [result for result in results if result.is_alarm]
    when = f" as of {last_day}" if last_day else ""
    faults, details = [f"the log has {rows}" for rows in bad_rows_in_words(frame)], []
    if len(alarms) == 1:
        faults.insert(0, _fault(alarms[0]))
    elif alarms:
        faults.insert(0, f"{len(alarms):,} of {len(results):,} results are outside their limits")
        details.append(first_few([f"{result} is {result.row['verdict']}" for result in alarms], _NAMED) + ".")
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
