"""The result of an audit: a row for each bet or game, and each group."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import fsum
from typing import Any

import numpy as np
import polars as pl

from oddsdb.auditing.catalogue import AuditedBet
from oddsdb.auditing.payouts import Judgement, Play, judge_each, level_per_test
from oddsdb.auditing.rounding import Coin
from oddsdb.auditing.tally import Tally
from oddsdb.runtime.threads import in_parallel

FIGURES = {
    "rounds": pl.Int64,
    "turnover": pl.Float64,
    "actual_rtp": pl.Float64,
    "return_to_player": pl.Float64,
    "lower_rtp": pl.Float64,
    "upper_rtp": pl.Float64,
    "p_value": pl.Float64,
    "verdict": pl.String,
    "method": pl.String,
    "impossible_rows": pl.Int64,
    "mismatched_rows": pl.Int64,
}
# 2 or 0.99. The group makes `split` keep the numbers, at the odd places.
_NUMBER = re.compile(r"([0-9]+(?:\.[0-9]+)?)")
_PLAY = ("rounds", "stake_sums", "stake_squares", "lowest_stakes", "highest_stakes")
# An entry is a class of stake and an outcome.
_BATCH_ENTRIES = 10_000
_BATCHES = 64

# A test's bet or game, and its groups.
Names = tuple[str, ...]


def natural_order(names: Sequence[str]) -> list[list[Any]]:
    """Sorts limbo/0.99/2.00 before limbo/0.99/10.00."""
    parts = map(_NUMBER.split, names)
    return [[float(part) if n % 2 else part for n, part in enumerate(split)] for split in parts]


def _headings(first: str, by: Sequence[str]) -> list[str]:
    """A group never takes the name of one of our columns."""
    names = [first]
    for name in by:
        while name in names or name in FIGURES:
            name += "_group"
        names.append(name)
    return names


def _ratio(value: float) -> float:
    """Adding 0.0 turns -0.0 into 0.0."""
    return round(value, 8) + 0.0


def _batches(entries: Mapping[Names, int]) -> Iterator[list[Names]]:
    """Runs of tests that are small in memory, and enough of them to keep the cores busy."""
    batch, size = [], 0
    for names, count in entries.items():
        batch.append(names)
        size += count
        if size > _BATCH_ENTRIES or len(batch) * _BATCHES > len(entries):
            yield batch
            batch, size = [], 0
    yield batch


def verdicts(
    tally: Tally, bets: Sequence[AuditedBet], by: Sequence[str], *, pool: bool, alpha: float, coin: Coin
) -> pl.DataFrame:
    tests: dict[Names, list[tuple[int, AuditedBet]]] = defaultdict(list)
    for (place, groups), line in tally.lines.items():
        tests[(bets[place].game if pool else bets[place].bet_id, *groups)].append((line, bets[place]))
    edges = np.searchsorted(tally.classes["line"].to_numpy(), np.arange(len(tally.lines) + 1)).tolist()
    arrays = [tally.classes[name].to_numpy() for name in _PLAY]
    rounds, turnovers, payouts = (
        np.add.reduceat(tally.classes[name].to_numpy(), edges[:-1]).tolist()
        for name in ("rounds", "stake_sums", "payout")
    )
    level = level_per_test(alpha, len(tests))

    def added(sums: Sequence[float], names: Names) -> float:
        return float(f"{fsum(sums[line] for line, _ in tests[names]):.14g}")

    def play(line: int, bet: AuditedBet) -> Play:
        return Play(bet.steps, *(array[edges[line] : edges[line + 1]] for array in arrays))

    def row(names: Names, payout: float, found: Judgement) -> tuple[Any, ...]:
        played, turnover = tests[names], added(turnovers, names)
        lines = [line for line, _ in played]
        due = fsum(
            turnovers[line] * bet.return_to_player - tally.withheld.get(line, 0) for line, bet in played
        )
        recomputed = [tally.mismatched[line] for line in lines if line in tally.mismatched]
        return (
            *names,
            sum(rounds[line] for line in lines),
            turnover,
            *(_ratio(paid / turnover) for paid in (payout, due, found.lower_payout, found.upper_payout)),
            float(f"{found.p_value:.6g}"),
            found.verdict,
            found.method if all(bet.has_true_shape for _, bet in played) else "approximate",
            sum(tally.impossible[line] for line in lines),
            sum(recomputed) if recomputed else None,
        )

    def rows_of(batch: Sequence[Names]) -> list[tuple[Any, ...]]:
        paid = [([play(*each) for each in tests[names]], added(payouts, names)) for names in batch]
        found = judge_each(
            paid,
            alpha=level,
            decimals=coin.decimals,
            rounding=coin.rounding,
            tests=len(tests),
            caps=coin.caps,
        )
        return list(map(row, batch, (payout for _, payout in paid), found))

    entries = {
        names: sum((edges[line + 1] - edges[line]) * len(bet.multipliers) for line, bet in tests[names])
        for names in sorted(tests, key=lambda names: (natural_order(names), names))
    }
    rows = [each for batch in in_parallel(rows_of, _batches(entries)) for each in batch]
    headings = _headings("game" if pool else "bet_id", by)
    return pl.DataFrame(rows, schema={**dict.fromkeys(headings, pl.String), **FIGURES}, orient="row")
