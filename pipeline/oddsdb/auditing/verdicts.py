"""The result of an audit: a row for each bet or game, and each group."""

import re
from collections import defaultdict
from collections.abc import Sequence
from math import fsum
from typing import Any

import numpy as np
import polars as pl

from oddsdb.auditing.catalogue import AuditedBet
from oddsdb.auditing.payouts import Judgement, Play, judge_each, level_per_test
from oddsdb.auditing.rounding import Coin
from oddsdb.auditing.tally import Tally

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
_PLAY = ("rounds", "stake_sums", "stake_squares", "lowest_stakes", "highest_stakes")


def _natural(names: Sequence[str]) -> list[list[Any]]:
    """Sorts limbo/0.99/2.00 before limbo/0.99/10.00."""
    parts = (re.split(r"([0-9]+(?:\.[0-9]+)?)", name) for name in names)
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
    return round(value, 8) + 0.0


def verdicts(
    tally: Tally, bets: Sequence[AuditedBet], by: Sequence[str], *, pool: bool, alpha: float, coin: Coin
) -> pl.DataFrame:
    tests: dict[tuple[str, ...], list[tuple[int, AuditedBet]]] = defaultdict(list)
    for (place, groups), line in tally.lines.items():
        tests[(bets[place].game if pool else bets[place].bet_id, *groups)].append((line, bets[place]))
    edges = np.searchsorted(tally.classes["line"].to_numpy(), np.arange(len(tally.lines) + 1)).tolist()
    arrays = [tally.classes[name].to_numpy() for name in _PLAY]
    rounds, turnovers, payouts = (
        np.add.reduceat(tally.classes[name].to_numpy(), edges[:-1]).tolist()
        for name in ("rounds", "stake_sums", "payout")
    )
    ordered = sorted(tests, key=lambda names: (_natural(names), names))

    def added(sums: Sequence[float], names: tuple[str, ...]) -> float:
        return float(f"{fsum(sums[line] for line, _ in tests[names]):.14g}")

    def play(line: int, bet: AuditedBet) -> Play:
        return Play(bet.steps, *(array[edges[line] : edges[line + 1]] for array in arrays))

    paid = [([play(*each) for each in tests[names]], added(payouts, names)) for names in ordered]
    level = level_per_test(alpha, len(tests))
    judged = judge_each(paid, alpha=level, decimals=coin.decimals, rounding=coin.rounding, tests=len(tests))

    def row(names: tuple[str, ...], payout: float, found: Judgement) -> tuple[Any, ...]:
        played, turnover = tests[names], added(turnovers, names)
        lines = [line for line, _ in played]
        due = fsum(turnovers[line] * bet.return_to_player for line, bet in played)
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

    rows = list(map(row, ordered, (payout for _, payout in paid), judged))
    headings = _headings("game" if pool else "bet_id", by)
    return pl.DataFrame(rows, schema={**dict.fromkeys(headings, pl.String), **FIGURES}, orient="row")
