"""The result of an audit: a row for each of the house's names, each bet or game, and each group."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from math import fsum
from typing import Any

import polars as pl

from oddsdb.auditing.catalogue import AuditedBet
from oddsdb.auditing.options import AuditOptions
from oddsdb.auditing.payouts.limits import Judgement, judge
from oddsdb.auditing.survival_rates import Played, Survived, judge_survival
from oddsdb.auditing.tally import Tally
from oddsdb.core.digits import significant
from oddsdb.runtime.progress import note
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
# An entry is a class of stake and an outcome.
_BATCH_ENTRIES, _BATCHES = 10_000, 64
_NOTED = 5

# A test's name in the house or "", its bet or game, and its groups.
Names = tuple[str, ...]
Tests = Mapping[Names, list[Tally]]


def natural_order(names: Sequence[str]) -> list[list[Any]]:
    """Sorts limbo/0.99/2.00 before limbo/0.99/10.00."""
    parts = map(_NUMBER.split, names)
    return [[float(part) if n % 2 else part for n, part in enumerate(split)] for split in parts]


def name_columns(first: str, by: Iterable[str], figures: Collection[str]) -> dict[str, Any]:
    """The columns that say whose row it is. A group never takes the name of one of our columns."""
    names = [first]
    for name in by:
        while name in names or name in figures:
            name += "_group"
        names.append(name)
    return dict.fromkeys(names, pl.String)


def _subject(bet: AuditedBet, pool: bool) -> Names:
    return bet.name, bet.game if pool else bet.run.name if bet.run else bet.bet_id


def in_words(names: Names) -> str:
    return " ".join(names).strip()


def tests_of(tallies: Iterable[Tally], pool: bool) -> dict[Names, list[Tally]]:
    """The tallies behind each row of the result, in its order.

    The tests share alpha equally. That is Bonferroni's way, which holds even where red and black share a spin.
    """
    tests = defaultdict(list)
    for tally in tallies:
        tests[(*_subject(tally.bet, pool), *tally.groups)].append(tally)
    return {names: tests[names] for names in sorted(tests, key=lambda names: (natural_order(names), names))}


def _batches(tests: Tests) -> Iterator[dict[Names, list[Tally]]]:
    """Runs of tests of one name that are small in memory, and enough of them to keep the cores busy."""
    for _, of_one_name in groupby(tests, key=lambda names: names[0]):
        batch, entries = {}, 0
        for names in of_one_name:
            batch[names] = tests[names]
            entries += sum(len(tally.losses) * len(tally.bet.multipliers) for tally in tests[names])
            if entries > _BATCH_ENTRIES or len(batch) * _BATCHES > len(tests):
                yield batch
                batch, entries = {}, 0
        if batch:
            yield batch


def _added(amounts: Iterable[float]) -> float:
    return significant(fsum(amounts), 14)


def rounded_rtp(value: float) -> float:
    """Adding 0.0 turns -0.0 into 0.0."""
    return round(value, 8) + 0.0


def _return_due(tallies: Sequence[Tally], turnover: float) -> float | None:
    if any(tally.bet.run for tally in tallies):
        # A lost round does not show where it would have stopped. So its return is known only if all stops have one.
        returns = {None if tally.withheld else rounded_rtp(tally.bet.return_to_player) for tally in tallies}
        return returns.pop() if len(returns) == 1 else None
    return rounded_rtp(fsum(t.turnover * t.bet.return_to_player - t.withheld for t in tallies) / turnover)


def observed(tallies: Sequence[Tally]) -> dict[str, Any]:
    """The figures that take no test."""
    turnover = _added(tally.turnover for tally in tallies)
    verified = [tally.mismatched_rows for tally in tallies if tally.mismatched_rows is not None]
    return {
        "rounds": sum(int(tally.play.rounds.sum()) for tally in tallies),
        "turnover": turnover,
        "actual_rtp": rounded_rtp(_added(tally.payout for tally in tallies) / turnover),
        "return_to_player": _return_due(tallies, turnover),
        "impossible_rows": sum(tally.impossible_rows for tally in tallies),
        "mismatched_rows": sum(verified) if verified else None,
    }


def _figures(tallies: Sequence[Tally], found: Judgement | Survived) -> dict[str, Any]:
    figures = observed(tallies)
    figures.update(p_value=significant(found.p_value, 6), verdict=found.verdict)
    if isinstance(found, Survived):
        expected = round(found.expected_losses, 2)
        return figures | {"method": "bounded", "losses": found.losses, "expected_losses": expected}
    is_exact = all(tally.bet.is_exact and not tally.bet.extra_edge for tally in tallies)
    return figures | {
        "lower_rtp": rounded_rtp(found.lower_payout / figures["turnover"]),
        "upper_rtp": rounded_rtp(found.upper_payout / figures["turnover"]),
        "method": found.method if is_exact else "approximate",
    }


def judged(tests: Tests, alpha: float, among: int) -> dict[Names, Judgement | Survived]:
    """Bets with a `run` are judged by their steps, and the others by what they paid. `among` tests share alpha."""
    found: dict[Names, Judgement | Survived] = {}
    for names, own in tests.items():
        if played := [Played(t.bet.run, t.stake_levels, t.play.rounds, t.losses) for t in own if t.bet.run]:
            found[names] = judge_survival(played, alpha / among)

    def by_payout(batch: Tests) -> dict[Names, Judgement]:
        paid = [([t.play for t in own], _added(t.payout for t in own)) for own in batch.values()]
        # A name has one set of terms.
        bet = next(iter(batch.values()))[0].bet
        return dict(zip(batch, judge(paid, bet.rules, alpha / among, among, bet.extra_edge), strict=True))

    others = {names: own for names, own in tests.items() if names not in found}
    for batch in in_parallel(by_payout, _batches(others)):
        found |= batch
    return found


def would_be_ok(own: Tests, among: Tests, alpha: float) -> bool:
    return all(found.verdict == "ok" for found in judged(own, alpha, len(among)).values())


def result_frame(
    rows: Sequence[tuple[Any, ...]], by: Sequence[str], figures: dict[str, Any], *, pool: bool
) -> pl.DataFrame:
    """A row has a test's names and then its figures. The column `name` is there only if some round has one."""
    first = 0 if any(row[0] for row in rows) else 1
    heading, *headings = ("name", "game" if pool else "bet_id", *by)[first:]
    cells = [(name or None, *rest)[first:] for name, *rest in rows]
    return pl.DataFrame(cells, name_columns(heading, headings, figures) | figures, orient="row")


def verdicts(tallies: Sequence[Tally], options: AuditOptions) -> pl.DataFrame:
    tests = tests_of(tallies, options.pool)
    found = judged(tests, options.alpha, len(tests))
    survived = {names: each for names, each in found.items() if isinstance(each, Survived)}
    for names in [names for names, each in survived.items() if each.verdict != "ok"][:_NOTED]:
        note(f"{in_words(names)}: {survived[names].where}.")
    columns = FIGURES | LOSSES if survived else FIGURES
    rows = [(*names, *map(_figures(own, found[names]).get, columns)) for names, own in tests.items()]
    return result_frame(rows, options.by, columns, pool=options.pool)
