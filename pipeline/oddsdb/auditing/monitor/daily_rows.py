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
from oddsdb.auditing.options import AuditOptions
from oddsdb.auditing.tally import Tally, joined
from oddsdb.auditing.verdicts import Names, Tests, observed, result_frame, rounded_rtp, tests_of
from oddsdb.core.arrays import Doubles, Ints
from oddsdb.core.digits import significant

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


def _histories(tests: Tests) -> dict[Names, Days]:
    histories: dict[Names, Days] = defaultdict(dict)
    for names, tallies in tests.items():
        histories[names[:-1]][names[-1]] = tallies
    return histories


def _numbers(days: Iterable[str]) -> Ints:
    return np.array([date.fromisoformat(day).toordinal() for day in days])


def _log_ratios(days: Days) -> tuple[Doubles, Doubles]:
    """As `by_lowest_level` gives them. All days of a bet are worked out together."""
    by_bet = defaultdict(list)
    for place, tallies in enumerate(days.values()):
        for tally in tallies:
            by_bet[tally.bet.bet_id].append((place, tally))

    def of_bet(placed: Sequence[tuple[int, Tally]]) -> tuple[Ints, Ints, Doubles]:
        places, own = zip(*placed, strict=True)
        levels, losses, sums = joined(own, "stake_levels", "losses", "multiplier_sums")
        rounds, lowest, highest = joined(own, "play.rounds", "play.lowest_stakes", "play.highest_stakes")
        of_class = np.repeat(places, [len(tally.losses) for tally in own])
        if (bet := own[0].bet).run:
            return of_class, levels, survival_log_ratios(bet.run, rounds, losses)
        return of_class, levels, payout_log_ratios(bet, rounds, sums, lowest, highest)

    played = np.unique(np.concatenate([t.stake_levels for tallies in days.values() for t in tallies]))
    return by_lowest_level(len(days), played, map(of_bet, by_bet.values()))


def _rolling_returns(days: Days, numbers: Ints) -> Iterator[float]:
    paid = [fsum(tally.payout for tally in tallies) for tallies in days.values()]
    staked = [fsum(tally.turnover for tally in tallies) for tallies in days.values()]
    for end, start in enumerate(numbers.searchsorted(numbers - ROLLING_DAYS, "right").tolist(), 1):
        yield rounded_rtp(fsum(paid[start:end]) / fsum(staked[start:end]))


def _method(tallies: Sequence[Tally]) -> str:
    bets = [tally.bet for tally in tallies if not tally.bet.run]
    return "approximate" if any(not b.is_exact or b.is_lumped or b.extra_edge for b in bets) else "bounded"


def _rows(days: Days, first_days: Ints, alpha: float) -> Iterator[dict[str, Any]]:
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


def _first_days(histories: Mapping[Names, Days]) -> Ints:
    return np.sort(_numbers(next(iter(days)) for days in histories.values()))


def would_stay_ok(own: Tests, among: Tests, alpha: float) -> bool:
    first_days = _first_days(_histories(among))
    return all(
        row["verdict"] == "ok" for days in _histories(own).values() for row in _rows(days, first_days, alpha)
    )


def daily_rows(tallies: Sequence[Tally], options: AuditOptions) -> pl.DataFrame:
    """In the order of `tests_of`."""
    tests = tests_of(tallies, options.pool)
    histories = _histories(tests)
    first_days = _first_days(histories)
    found = {
        (*names, row["day"]): tuple(row[column] for column in FIGURES)
        for names, days in histories.items()
        for row in _rows(days, first_days, options.alpha)
    }
    rows = [(*names[:-1], *found[names]) for names in tests]
    return result_frame(rows, options.by[:-1], FIGURES, pool=options.pool)
