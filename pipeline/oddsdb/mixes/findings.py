"""The result of `hold` in a few sentences: whether the total is in band, and where to look."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import polars as pl

from oddsdb.core.digits import significant
from oddsdb.core.words import first_few
from oddsdb.mixes.phrases import Row, money_in_brief, shown_rows, whole_of
from oddsdb.mixes.verdicts import ALARMS

Money = Callable[[float], str]

# A finding names this many rows.
_NAMED = 5
_LARGEST_GAPS = 3
# Many tests share alpha, so a total can be within its limits and still be rare. It is called so up to this p-value.
_UNUSUAL = 0.05
_NO_ALARM = "What the file leaves open, such as uneven stakes, could explain that, so it is no alarm."


class Finding(NamedTuple):
    tone: Literal["good", "plain", "doubtful", "alarm"]
    headline: str
    details: Sequence[str] = ()


def is_unusual(total: Row) -> bool:
    return total.get("verdict") == "ok" and total["p_value"] <= _UNUSUAL


def _one_time_in(row: Row) -> str:
    """How often a win is as far out on its own side. An alarm's p-value may be only a bound."""
    if (times := 2 / row["p_value"]) > 1e6:
        return "less than 1 time in a million"
    about = "no more than about" if row["verdict"] in ALARMS else "about"
    return f"{about} 1 time in {significant(times, 2):,.0f}"


def _side(row: Row) -> Literal["low", "high"]:
    """A skewed win is often below its mean without being low, so the limits or the median decide."""
    if row["verdict"] == "ok":
        return "low" if row["actual_win"] < row["win_p50"] else "high"
    return "low" if row["actual_win"] < row["lower_win"] else "high"


def _against(row: Row, money: Money, in_brief: bool = False) -> str:
    text = f"{money(row['actual_win'])} against {money(row['theoretical_win'])} expected."
    if in_brief or not row.get("verdict"):
        return text
    text += f" The limits are {money(row['lower_win'])} to {money(row['upper_win'])}."
    if row["verdict"] in ALARMS or is_unusual(row):
        text += f" A win this {_side(row)} comes by chance {_one_time_in(row)}."
    return text


def _without_verdict(total: Row, money: Money) -> Finding:
    if total.get("actual_win") is None:
        detail = f"The house should win {money(total['theoretical_win'])}."
        if total["rounds"]:
            detail += (
                f" Nine times in ten it wins from {money(total['win_p05'])} to {money(total['win_p95'])}."
            )
        return Finding("plain", "No verdict on the total, whose actual win is not given.", [detail])
    why = (
        "a game's edge is still to be filled in"
        if total["rounds"]
        else "some of the play has a handle and no rounds"
    )
    return Finding(
        "plain", f"No verdict on the total, since {why}.", [f"The house won {_against(total, money)}"]
    )


def _largest_gaps(rows: Sequence[Row], total: Row, money: Money) -> list[str]:
    """Where a total's gap comes from, though those rows may be in band."""
    bets = [row for row in rows if not (row["is_total"] or row.get("file_row") or row is total)]
    alike = [row for row in bets if row["difference"] * total["difference"] > 0]
    largest = sorted(alike, key=lambda row: -abs(row["difference"]))[:_LARGEST_GAPS]
    listed = "; ".join(f"{_names(row)[0]} by {money(abs(row['difference']))}" for row in largest)
    side = "above" if total["difference"] > 0 else "below"
    return [f"Furthest {side} expected: {listed}."] if largest else []


def _of_the_total(rows: Sequence[Row], total: Row, money: Money) -> Finding:
    if not total.get("verdict"):
        return _without_verdict(total, money)
    details, side = [f"The house won {_against(total, money)}"], _side(total)
    if total["verdict"] == "ok" and not is_unusual(total):
        return Finding("good", "The total is in band.", details)
    details += _largest_gaps(rows, total, money)
    if total["verdict"] == "ok":
        return Finding("doubtful", f"The total is unusually {side}, though within its limits.", details)
    if total["verdict"] == "unclear":
        advice = f"{_NO_ALARM} To settle it, {total['to_settle']}"
        return Finding("doubtful", f"Not settled: The total looks {side}.", [*details, advice])
    return Finding("alarm", f"Alarm: The total is {side}.", details)


def _names(row: Row) -> tuple[str, str]:
    """A short one and a full one, such as "table BJ-03" and "table BJ-03 (Blackjack)"."""
    group = ", ".join(f"{heading} {cell or '(blank)'}" for heading, cell in row["groups"].items())
    if row["is_total"]:
        return (f"{group} as a whole",) * 2
    if row.get("file_row"):
        return row["file_row"], f"{row['file_row']} of {row['bet']}" + (f" in {group}" if group else "")
    full = f"{group} ({row['bet']})" if group else row["bet"]
    return group if row["is_whole_group"] and group else full, full


def _listed(rows: Sequence[Row], verb: str, money: Money) -> tuple[str, list[str]]:
    """The rows' names in one phrase, and a sentence on each of the first. Several get a brief one."""
    sentences = [
        f"The win of {_names(row)[1]} {verb} {_side(row)}: {_against(row, money, len(rows) > 1)}"
        for row in rows[:_NAMED]
    ]
    return first_few([_names(row)[0] for row in rows], _NAMED), sentences


def findings(result: pl.DataFrame) -> list[Finding]:
    """That on the total comes first. There is "No alarm" only if all verdicts are `ok`."""
    rows, money = shown_rows(result), money_in_brief(result)
    total = whole_of(rows)
    found = [_of_the_total(rows, total, money)]
    # The narrowest come first, since they say where to look.
    judged = sorted(
        (row for row in rows if row.get("verdict") and row is not total),
        key=lambda row: (not row.get("file_row"), row["is_total"], row["p_value"]),
    )
    if alarms := [row for row in judged if row["verdict"] in ALARMS]:
        names, sentences = _listed(alarms, "is", money)
        found.append(Finding("alarm", f"Alarm: Look at {names}.", sentences))
    if unclear := [row for row in judged if row["verdict"] == "unclear"]:
        names, sentences = _listed(unclear, "looks", money)
        advice = f"{_NO_ALARM} To settle {'the first' if unclear[1:] else 'it'}, {unclear[0]['to_settle']}"
        found.append(Finding("doubtful", f"Not settled: Check {names}.", [*sentences, advice]))
    if {row.get("verdict") for row in rows} - {None} == {"ok"}:
        found.append(Finding("plain", "No alarm."))
    return found
