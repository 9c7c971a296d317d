"""The result of an audit: a row for each bet or game, and each group."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import fsum
from typing import Any

import numpy as np
import polars as pl

from oddsdb.auditing.catalogue import AuditedBet
from oddsdb.auditing.payouts.limits import Judgement, Play, judge_each, level_per_test
from oddsdb.auditing.payouts.rounding import Coin
from oddsdb.auditing.survival_rates import Played, Survived, judge_survival
from oddsdb.auditing.tally import Tally
from oddsdb.runtime.progress import SILENT, Progress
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
# With the steps taken, these follow.
LOSSES = {"losses": pl.Int64, "expected_losses": pl.Float64}
# 2 or 0.99. The group makes `split` keep the numbers, at the odd places.
_NUMBER = re.compile(r"([0-9]+(?:\.[0-9]+)?)")
_PLAY = ("rounds", "stake_sums", "stake_squares", "lowest_stakes", "highest_stakes")
# An entry is a class of stake and an outcome.
_BATCH_ENTRIES = 10_000
_BATCHES = 64
_NOTED = 5

# A test's bet or game, and its groups.
Names = tuple[str, ...]


def natural_order(names: Sequence[str]) -> list[list[Any]]:
    """Sorts limbo/0.99/2.00 before limbo/0.99/10.00."""
    parts = map(_NUMBER.split, names)
    return [[float(part) if n % 2 else part for n, part in enumerate(split)] for split in parts]


def _headings(first: str, by: Sequence[str], figures: Mapping[str, Any]) -> list[str]:
    """A group never takes the name of one of our columns."""
    names = [first]
    for name in by:
        while name in names or name in figures:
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


def name_of_test(bet: AuditedBet, pool: bool) -> str:
    return bet.game if pool else bet.run.name if bet.run else bet.bet_id


class _Tests:
    """`lines` has the lines of the tally that each test judges, with their bets, in the order of the result."""

    def __init__(self, tally: Tally, bets: Sequence[AuditedBet], pool: bool) -> None:
        lines: dict[Names, list[tuple[int, AuditedBet]]] = defaultdict(list)
        for (place, groups), line in tally.lines.items():
            lines[(name_of_test(bets[place], pool), *groups)].append((line, bets[place]))
        self.lines = {names: lines[names] for names in sorted(lines, key=lambda n: (natural_order(n), n))}
        self._tally = tally
        self._classes = {column.name: column.to_numpy() for column in tally.classes}
        self._edges = np.searchsorted(self._classes["line"], np.arange(len(tally.lines) + 1)).tolist()
        self._sums = {
            name: np.add.reduceat(self._classes[name], self._edges[:-1]).tolist()
            for name in ("rounds", "stake_sums", "payout")
        }

    def _of_line(self, line: int, *columns: str) -> list[Any]:
        return [self._classes[name][self._edges[line] : self._edges[line + 1]] for name in columns]

    def added(self, column: str, names: Names) -> float:
        return float(f"{fsum(self._sums[column][line] for line, _ in self.lines[names]):.14g}")

    def entries(self, names: Names) -> int:
        edges = self._edges
        return sum((edges[line + 1] - edges[line]) * len(bet.multipliers) for line, bet in self.lines[names])

    def plays(self, names: Names) -> list[Play]:
        return [Play(bet.steps, *self._of_line(line, *_PLAY)) for line, bet in self.lines[names]]

    def runs(self, names: Names) -> Iterator[Played]:
        for line, bet in self.lines[names]:
            classes, rounds, losses = self._of_line(line, "stake_class", "rounds", "losses")
            if bet.run:
                yield Played(bet.run, classes // self._tally.fineness, rounds, losses)

    def _counted(self, names: Names) -> dict[str, Any]:
        tally, lines = self._tally, [line for line, _ in self.lines[names]]
        recomputed = [tally.mismatched[line] for line in lines if line in tally.mismatched]
        turnover = self.added("stake_sums", names)
        return {
            "rounds": sum(self._sums["rounds"][line] for line in lines),
            "turnover": turnover,
            "actual_rtp": _ratio(self.added("payout", names) / turnover),
            "impossible_rows": sum(tally.impossible[line] for line in lines),
            "mismatched_rows": sum(recomputed) if recomputed else None,
        }

    def payout_figures(self, names: Names, found: Judgement) -> dict[str, Any]:
        counted, played = self._counted(names), self.lines[names]
        due = fsum(
            self._sums["stake_sums"][line] * bet.return_to_player - self._tally.withheld.get(line, 0)
            for line, bet in played
        )
        return counted | {
            "return_to_player": _ratio(due / counted["turnover"]),
            "lower_rtp": _ratio(found.lower_payout / counted["turnover"]),
            "upper_rtp": _ratio(found.upper_payout / counted["turnover"]),
            "p_value": float(f"{found.p_value:.6g}"),
            "verdict": found.verdict,
            "method": found.method if all(bet.has_true_shape for _, bet in played) else "approximate",
        }

    def survival_figures(self, names: Names, found: Survived) -> dict[str, Any]:
        """A lost round does not show where it would have stopped. So its return is known only if all stops have one."""
        returns = {
            None if self._tally.withheld.get(line) else _ratio(bet.return_to_player)
            for line, bet in self.lines[names]
        }
        return self._counted(names) | {
            "return_to_player": returns.pop() if len(returns) == 1 else None,
            "p_value": float(f"{found.p_value:.6g}"),
            "verdict": found.verdict,
            "method": "bounded",
            "losses": found.losses,
            "expected_losses": round(found.expected_losses, 2),
        }


def survival_verdicts(
    tally: Tally, bets: Sequence[AuditedBet], *, pool: bool, alpha: float
) -> dict[Names, str]:
    """Only those of the steps taken, as `verdicts` would give them."""
    tests = _Tests(tally, bets, pool)
    level = level_per_test(alpha, len(tests.lines))
    runs = {names: list(tests.runs(names)) for names in tests.lines}
    return {names: judge_survival(played, level).verdict for names, played in runs.items() if played}


def verdicts(
    tally: Tally,
    bets: Sequence[AuditedBet],
    by: Sequence[str],
    *,
    pool: bool,
    alpha: float,
    coin: Coin,
    progress: Progress = SILENT,
) -> pl.DataFrame:
    """Bets with a `run` are judged by their steps, and the others by what they paid."""
    tests = _Tests(tally, bets, pool)
    level = level_per_test(alpha, len(tests.lines))

    def paid_figures(batch: Sequence[Names]) -> dict[Names, dict[str, Any]]:
        found = judge_each(
            [(tests.plays(names), tests.added("payout", names)) for names in batch],
            alpha=level,
            decimals=coin.decimals,
            rounding=coin.rounding,
            tests=len(tests.lines),
            caps=coin.caps,
        )
        return {names: tests.payout_figures(names, each) for names, each in zip(batch, found, strict=True)}

    survived = {
        names: judge_survival(tests.runs(names), level)
        for names, played in tests.lines.items()
        if any(bet.run for _, bet in played)
    }
    for names in [names for names, found in survived.items() if found.verdict != "ok"][:_NOTED]:
        progress.note(f"{' '.join(names)}: {survived[names].where}.")
    figures = {names: tests.survival_figures(names, found) for names, found in survived.items()}
    entries = {names: tests.entries(names) for names in tests.lines if names not in survived}
    for batch in in_parallel(paid_figures, _batches(entries)):
        figures |= batch
    columns = FIGURES | LOSSES if survived else FIGURES
    headings = dict.fromkeys(_headings("game" if pool else "bet_id", by, columns), pl.String)
    rows = [(*names, *map(figures[names].get, columns)) for names in tests.lines]
    return pl.DataFrame(rows, schema=headings | columns, orient="row")
