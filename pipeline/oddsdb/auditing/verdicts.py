"""The result of an audit: a row for each of the house's names, each bet or game, and each group."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from math import fsum
from typing import Any

import polars as pl

from oddsdb.auditing.catalogue import AuditedBet, Catalogue
from oddsdb.auditing.payouts.limits import Judgement, judge
from oddsdb.auditing.survival_rates import Played, Survived, judge_survival
from oddsdb.auditing.tally import Tally
from oddsdb.core.digits import significant
from oddsdb.core.errors import OddsError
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


def _said(names: Names) -> str:
    return " ".join(names).strip()


def _tests(tallies: Iterable[Tally], pool: bool) -> dict[Names, list[Tally]]:
    """The tallies behind each row of the result, in its order.

    The tests share alpha equally. That is Bonferroni's way, which holds even where red and black share a spin.
    """
    tests = defaultdict(list)
    for tally in tallies:
        tests[(*_subject(tally.bet, pool), *tally.groups)].append(tally)
    return {names: tests[names] for names in sorted(tests, key=lambda names: (natural_order(names), names))}


def _batches(tests: Mapping[Names, list[Tally]]) -> Iterator[dict[Names, list[Tally]]]:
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
    return float(f"{fsum(amounts):.14g}")


def _ratio(value: float) -> float:
    """Adding 0.0 turns -0.0 into 0.0."""
    return round(value, 8) + 0.0


def _figures(tallies: Sequence[Tally], found: Judgement | Survived) -> dict[str, Any]:
    turnover = _added(tally.turnover for tally in tallies)
    verified = [tally.mismatched_rows for tally in tallies if tally.mismatched_rows is not None]
    figures = {
        "rounds": sum(int(tally.play.rounds.sum()) for tally in tallies),
        "turnover": turnover,
        "actual_rtp": _ratio(_added(tally.payout for tally in tallies) / turnover),
        "p_value": significant(found.p_value, 6),
        "verdict": found.verdict,
        "impossible_rows": sum(tally.impossible_rows for tally in tallies),
        "mismatched_rows": sum(verified) if verified else None,
    }
    if isinstance(found, Survived):
        # A lost round does not show where it would have stopped. So its return is known only if all stops have one.
        returns = {None if tally.withheld else _ratio(tally.bet.return_to_player) for tally in tallies}
        return figures | {
            "return_to_player": returns.pop() if len(returns) == 1 else None,
            "method": "bounded",
            "losses": found.losses,
            "expected_losses": round(found.expected_losses, 2),
        }
    due = fsum(tally.turnover * tally.bet.return_to_player - tally.withheld for tally in tallies)
    is_exact = all(tally.bet.is_exact and not tally.bet.extra_edge for tally in tallies)
    return figures | {
        "return_to_player": _ratio(due / turnover),
        "lower_rtp": _ratio(found.lower_payout / turnover),
        "upper_rtp": _ratio(found.upper_payout / turnover),
        "method": found.method if is_exact else "approximate",
    }


def _judged_by_steps(tests: Mapping[Names, list[Tally]], alpha: float) -> dict[Names, Survived]:
    """Those of the tests whose bets have a `run`."""
    runs = {
        names: [Played(t.bet.run, t.stake_levels, t.play.rounds, t.losses) for t in tallies if t.bet.run]
        for names, tallies in tests.items()
    }
    return {names: judge_survival(played, alpha / len(tests)) for names, played in runs.items() if played}


def verdicts(tallies: Sequence[Tally], by: Sequence[str], *, pool: bool, alpha: float) -> pl.DataFrame:
    """Bets with a `run` are judged by their steps, and the others by what they paid.

    The column `name` is there only if some round has one.
    """
    tests = _tests(tallies, pool)
    survived = _judged_by_steps(tests, alpha)
    for names in [names for names, each in survived.items() if each.verdict != "ok"][:_NOTED]:
        note(f"{_said(names)}: {survived[names].where}.")

    def judged_by_payout(batch: Mapping[Names, list[Tally]]) -> dict[Names, Judgement]:
        paid = [([t.play for t in own], _added(t.payout for t in own)) for own in batch.values()]
        # A name has one set of terms.
        bet = next(iter(batch.values()))[0].bet
        judged = judge(paid, bet.rules, alpha / len(tests), len(tests), bet.extra_edge)
        return dict(zip(batch, judged, strict=True))

    found: dict[Names, Judgement | Survived] = {**survived}
    others = {names: own for names, own in tests.items() if names not in survived}
    for judged in in_parallel(judged_by_payout, _batches(others)):
        found |= judged
    columns = FIGURES | LOSSES if survived else FIGURES
    first = 0 if any(name for name, *_ in tests) else 1
    rows = [
        (names[0] or None, *names[1:], *map(_figures(own, found[names]).get, columns))[first:]
        for names, own in tests.items()
    ]
    heading, *headings = ("name", "game" if pool else "bet_id", *by)[first:]
    return pl.DataFrame(rows, name_columns(heading, headings, columns) | columns, orient="row")


def ask_whether_steps_were_taken(
    planned: pl.DataFrame, tallies: Sequence[Tally], catalogue: Catalogue, *, pool: bool, alpha: float
) -> None:
    """Refuses a result whose alarm would be gone if the log had the steps taken. Only the user can say which it has."""
    if (planned["verdict"] == "ok").all():
        return
    results = zip(_tests(tallies, pool), planned["verdict"], strict=True)
    alarming = {names[:2] for names, verdict in results if verdict != "ok"}
    runs = {bet.bet_id: run for bet in catalogue.bets if (run := catalogue.run_of(bet.bet_id))}
    open_runs = {run.name for run in runs.values() if not run.has_one_reading}
    open_bets = [bet for bet in catalogue.bets if bet.bet_id in runs and runs[bet.bet_id].name in open_runs]
    if not (in_question := alarming & {_subject(bet, pool) for bet in open_bets}):
        return
    first = _said(min(in_question))
    choice = (
        "Give --steps planned if each row has the cash-out that was fixed before the round, or --steps taken if a "
        "lost row has the step that lost it."
    )
    as_taken = [replace(tally, bet=replace(tally.bet, run=runs.get(tally.bet.bet_id))) for tally in tallies]
    if any(found.verdict != "ok" for found in _judged_by_steps(_tests(as_taken, pool), alpha).values()):
        note(f"The steps are read as planned. Read as taken, they raise an alarm too. {choice}")
    elif alarming - in_question or any(tally.impossible_rows or tally.mismatched_rows for tally in tallies):
        note(f"The steps are read as planned. Read as taken, {first} would be ok. {choice}")
    else:
        raise OddsError(
            f"{first} raises an alarm if its steps were planned, and none if they were taken. {choice}"
        )
