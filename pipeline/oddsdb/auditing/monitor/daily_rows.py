"""The monitor's result: a row for each test and day. A day is the last of a tally's groups."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from math import fsum
from typing import Any

import numpy as np
import polars as pl

from oddsdb.auditing.monitor.evidence import by_lowest_level, starting_weights, watch
from oddsdb.auditing.monitor.faults import payout_log_ratios, survival_log_ratios
from oddsdb.auditing.tally import Tally
from oddsdb.auditing.verdicts import Names, Tests, observed, result_frame, tests_of
from oddsdb.core.digits import significant
from oddsdb.core.errors import OddsError
from oddsdb.intake.values.dates import PERIODS
from oddsdb.intake.values.typed import shown
from oddsdb.risk.totals.summands import Doubles, Wholes

FIGURES = {
    "day": pl.String,
    "rounds": pl.Int64,
    "turnover": pl.Float64,
    "actual_rtp": pl.Float64,
    "rolling_rtp": pl.Float64,
    "return_to_player": pl.Float64,
    "evidence": pl.Float64,
    "verdict": pl.String,
    "fault_began": pl.String,
    "impossible_rows": pl.Int64,
    "mismatched_rows": pl.Int64,
    "method": pl.String,
}
ROLLING_DAYS = 30

# One test's tallies on each of its days, which rise.
Days = dict[str, list[Tally]]


def groups_by_day(by: Sequence[str]) -> tuple[str, ...]:
    periods = {name: word for name in by if (word := str(name).strip().lower()) in PERIODS}
    if longer := [name for name, word in periods.items() if word != "day"]:
        raise OddsError(f"--monitor follows each game from day to day. Leave out --by {longer[0]}.")
    return (*(name for name in by if name not in periods), "day")


def parse_since(value: date | str | None, monitor: bool) -> str:
    """As YYYY-MM-DD, or "", which comes before every day."""
    if value is None:
        return ""
    if not monitor:
        raise OddsError("--since is the day on which the monitor starts afresh. Give --monitor too.")
    try:
        return (value if isinstance(value, date) else date.fromisoformat(str(value).strip())).isoformat()[:10]
    except ValueError:
        raise OddsError(f"--since {shown(value)} is no day. Write it like 2026-03-31.") from None


def _histories(tests: Tests) -> dict[Names, Days]:
    histories: dict[Names, Days] = defaultdict(dict)
    for names, tallies in tests.items():
        histories[names[:-1]][names[-1]] = tallies
    return histories


def _numbers(days: Iterable[str]) -> Wholes:
    return np.array([date.fromisoformat(day).toordinal() for day in days])


def _log_ratios(days: Days) -> tuple[Doubles, Doubles]:
    """As `by_lowest_level` gives them. All days of a bet are worked out together."""
    by_bet = defaultdict(list)
    for place, tallies in enumerate(days.values()):
        for tally in tallies:
            by_bet[tally.bet.bet_id].append((place, tally))

    def of_bet(placed: Sequence[tuple[int, Tally]]) -> tuple[Wholes, Wholes, Doubles]:
        classes = [
            (
                t.stake_levels,
                t.losses,
                t.play.rounds,
                t.multiplier_sums,
                t.play.lowest_stakes,
                t.play.highest_stakes,
            )
            for _, t in placed
        ]
        levels, losses, rounds, sums, lowest, highest = map(np.concatenate, zip(*classes, strict=True))
        places = np.repeat([place for place, _ in placed], [len(tally.losses) for _, tally in placed])
        if (bet := placed[0][1].bet).run:
            return places, levels, survival_log_ratios(bet.run, rounds, losses)
        return places, levels, payout_log_ratios(bet, rounds, sums, lowest, highest)

    played = np.unique(np.concatenate([t.stake_levels for tallies in days.values() for t in tallies]))
    return by_lowest_level(len(days), played, map(of_bet, by_bet.values()))


def _rolling_returns(days: Days, numbers: Wholes) -> Iterator[float]:
    paid = [fsum(tally.payout for tally in tallies) for tallies in days.values()]
    staked = [fsum(tally.turnover for tally in tallies) for tallies in days.values()]
    for end, start in enumerate(numbers.searchsorted(numbers - ROLLING_DAYS, "right").tolist(), 1):
        yield round(fsum(paid[start:end]) / fsum(staked[start:end]), 8) + 0.0


def _method(tallies: Sequence[Tally]) -> str:
    bets = [tally.bet for tally in tallies if not tally.bet.run]
    return "approximate" if any(not b.is_exact or b.is_lumped or b.extra_edge for b in bets) else "bounded"


def _rows(days: Days, first_days: Wholes, alpha: float) -> Iterator[dict[str, Any]]:
    texts, numbers = list(days), _numbers(days)
    evidence, alarm = watch(numbers, starting_weights(numbers, first_days, alpha), *_log_ratios(days))
    for place, (day, rolling) in enumerate(zip(texts, _rolling_returns(days, numbers), strict=True)):
        standing = alarm if alarm and place >= alarm.raised else None
        strength = significant(float(evidence[place]), 4)
        yield observed(days[day]) | {
            "day": day,
            "rolling_rtp": rolling,
            # Rounding must not lift it to the level of an alarm.
            "evidence": strength if standing else min(strength, 0.9999),
            "verdict": standing.verdict if standing else "ok",
            "fault_began": texts[standing.began] if standing else None,
            "method": _method(days[day]),
        }


def _first_days(histories: Mapping[Names, Days]) -> Wholes:
    return np.sort(_numbers(next(iter(days)) for days in histories.values()))


def would_stay_ok(own: Tests, among: Tests, alpha: float) -> bool:
    first_days = _first_days(_histories(among))
    return all(
        row["verdict"] == "ok" for days in _histories(own).values() for row in _rows(days, first_days, alpha)
    )


def daily_rows(tallies: Sequence[Tally], by: Sequence[str], *, pool: bool, alpha: float) -> pl.DataFrame:
    """In the order of `tests_of`. `by` ends with the day."""
    tests = tests_of(tallies, pool)
    histories = _histories(tests)
    first_days = _first_days(histories)
    found = {
        (*names, row["day"]): tuple(row[column] for column in FIGURES)
        for names, days in histories.items()
        for row in _rows(days, first_days, alpha)
    }
    return result_frame([(*names[:-1], *found[names]) for names in tests], by[:-1], FIGURES, pool=pool)
