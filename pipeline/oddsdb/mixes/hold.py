"""The theoretical win of a mix of bets, its true band, and the verdict on an actual win."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import polars as pl

from oddsdb.auditing.audit import parse_alpha
from oddsdb.auditing.payouts.rules import USUAL_DECIMALS, decimals_shown
from oddsdb.auditing.verdicts import name_columns, natural_order
from oddsdb.core.bets import require_true_prizes
from oddsdb.core.chances import rounded_chance
from oddsdb.core.digits import significant
from oddsdb.core.errors import OddsError, at
from oddsdb.delivery.html_page import reserved_report
from oddsdb.intake.tables.frames import Frame
from oddsdb.intake.tables.sources import Source
from oddsdb.intake.values.dates import parse_order
from oddsdb.intake.values.numbers import parse_mark
from oddsdb.intake.values.typed import Number, parse_positive, several
from oddsdb.mixes.columns import parse_headings
from oddsdb.mixes.page import write_page
from oddsdb.mixes.pools import PERCENTILES, TOTAL, HouseBet, Pool, PricedRow
from oddsdb.mixes.reader import MixOptions, MixRow, read_mix
from oddsdb.mixes.reported_rows import ASSUMED_MEANS, ASSUMED_ROUNDS, MAX_ROUNDS, reported_row
from oddsdb.mixes.verdicts import MOST_FAR_ROWS, Verdict, verdicts
from oddsdb.mixes.win_columns import RESULTS
from oddsdb.paytables.options import PlayedStakes
from oddsdb.pricing.resolver import BetOptions, Resolver, resolving
from oddsdb.pricing.sources import BetSource, as_source
from oddsdb.runtime.paths import StrPath
from oddsdb.runtime.progress import SILENT, Progress, note, with_notes
from oddsdb.runtime.threads import in_parallel

Groups = tuple[str | None, ...]
_LONG_BYTES = 30_000
# Rounding gets a remark if it could move the win by this many deviations.
_NOTICEABLE = 0.05
# Those after `method` appear only where some row has them.
COLUMNS = pl.Schema(
    {
        "rounds": pl.Int64,
        **dict.fromkeys(("turnover", "theoretical_win", "win_std_dev", *PERCENTILES), pl.Float64),
        "loss_probability": pl.Float64,
        "method": pl.String,
        "actual_win": pl.Float64,
        "p_value": pl.Float64,
        "verdict": pl.String,
        **dict.fromkeys(("drop", "theoretical_hold", "hold"), pl.Float64),
        "file_row": pl.String,
        "to_settle": pl.String,
    }
)


def _located(name: str, folder: Path) -> StrPath:
    """A file is looked for beside the mix first."""
    beside = folder / name
    return beside if name and os.path.isfile(beside) else name  # noqa: PTH113


def _decimals(rows: Sequence[MixRow], least_stake: Fraction) -> int:
    """Those that the sums of money show, and enough for the least stake to be a coin."""
    names = ("stake", "turnover", *RESULTS)
    amounts = [float(row.figures[name]) for row in rows for name in names if name in row.figures]
    shown = decimals_shown(np.reshape(amounts, (-1, 1)), noise=1e-11)
    return next((n for n in USUAL_DECIMALS if n >= shown and least_stake * 10**n >= 1), USUAL_DECIMALS[-1])


def _priced_rows(
    rows: Sequence[MixRow],
    resolver: Resolver,
    sources: Mapping[str, BetSource],
    flat_stakes: bool,
    max_stake: Fraction | None,
) -> dict[Groups, list[PricedRow]]:
    played, stakes_by_bet = [], defaultdict(list)
    for row in rows:
        with at(row.place):
            if reported := reported_row(row, flat_stakes, max_stake, resolver.house.max_payout):
                played.append((row, reported))
                stakes_by_bet[row.bet].append(reported.stakes.mean)
    rounds = sum(reported.stakes.rounds for _, reported in played)
    if not 0 < rounds <= MAX_ROUNDS:
        raise OddsError(f"The mix has {rounds:,} rounds. Give from 1 to {MAX_ROUNDS:,}.")
    decimals = _decimals(rows, min(map(min, stakes_by_bet.values())))

    @cache
    def house_bet(name: str) -> HouseBet:
        if not name:
            raise OddsError("The bet id is missing. Fill it in, or remove the row.")
        bet, _ = resolver.one(sources[name], PlayedStakes(tuple(stakes_by_bet[name])))
        require_true_prizes(bet)
        return HouseBet(bet, resolver.house, decimals)

    priced: dict[Groups, list[PricedRow]] = defaultdict(list)
    for row, reported in played:
        with at(row.place):
            priced[row.groups].append(PricedRow.of(reported, house_bet(row.bet), row.figures.get("stake")))
    return priced


def _pools(priced: Mapping[Groups, list[PricedRow]]) -> list[tuple[Groups, Pool]]:
    """The bet id and groups of each row of the result, with its rounds. The last is the whole mix."""
    pools: list[tuple[Groups, Pool]] = []
    ordered = sorted(priced, key=lambda groups: natural_order(list(map(str, groups))))
    for groups in ordered:
        by_bet = defaultdict(list)
        for row in priced[groups]:
            by_bet[row.bet.bet.bet_id].append(row)
        pools += [((bet_id, *groups), Pool(own)) for bet_id, own in by_bet.items()]
        # The total of one bet is the same pool, and so no test of its own.
        pools.append(((TOTAL, *groups), Pool(priced[groups]) if len(by_bet) > 1 else pools[-1][1]))
    if len(ordered) > 1:
        everything = [row for groups in ordered for row in priced[groups]]
        pools.append(((TOTAL, *[None] * len(ordered[0])), Pool(everything)))
    return pools


def _figures(pool: Pool, judged: Verdict | None) -> dict[str, Any]:
    """The columns that the pool has, and the `resolution` of its distribution."""
    total, extra = pool.total(), pool.extra_win
    row: dict[str, Any] = {
        "rounds": pool.rounds,
        "turnover": float(pool.turnover),
        "theoretical_win": significant(pool.theoretical_win, 14),
        "win_std_dev": significant(pool.std_dev, 12),
        **{name: significant(total.percentile(chance) + extra, 14) for name, chance in PERCENTILES.items()},
        "loss_probability": rounded_chance(total.below(-extra), 10),
    }
    is_exact = total.method == "exact" and pool.is_fully_known and all(paid.is_exact for paid in pool.played)
    row |= {"method": "exact" if is_exact else "approximate", "resolution": total.resolution}
    if judged and pool.win is not None:
        row |= {
            "actual_win": float(pool.win),
            "p_value": significant(judged.p_value, 6),
            "verdict": judged.verdict,
        }
    if judged and judged.to_settle:
        row["to_settle"] = judged.to_settle
    if pool.drop is not None:
        row["drop"] = float(pool.drop)
    if pool.drop:
        row["theoretical_hold"] = significant(pool.theoretical_win / pool.drop, 12)
    if pool.drop and pool.win is not None:
        row["hold"] = significant(pool.win / pool.drop, 12)
    return row


def _results(
    pools: Sequence[tuple[Groups, Pool]],
    headings: Collection[str],
    judged: Mapping[Pool, Verdict],
    far: Collection[Pool],
) -> Iterator[dict[str, Any]]:
    """A row of the file that is `far` out follows the row of its bet."""
    distinct = list(dict.fromkeys([*(pool for _, pool in pools), *far]))
    found = dict(
        zip(distinct, in_parallel(lambda pool: _figures(pool, judged.get(pool)), distinct), strict=True)
    )
    far_rows = {pool.rows[0]: found[pool] for pool in far}
    for names, pool in pools:
        named = dict(zip(headings, names, strict=True))
        yield named | found[pool]
        for row in pool.rows:
            if row in far_rows:
                yield named | far_rows.pop(row) | {"file_row": row.reported.name}


def _rounding_remark(whole: Pool) -> list[str]:
    """Only where the house states no rounding, and one could matter."""
    bet = whole.rows[0].bet
    played = whole.played.items()
    spread = whole.rounding(1) + sum(
        (staked.most.mean - staked.least.mean) * staked.stake * n for staked, n in played
    )
    if bet.house.decimals is not None or spread <= _NOTICEABLE * whole.std_dev:
        return []
    return [
        f"The verdicts allow for payouts rounded down or to the nearest at {bet.decimals} decimals. The other figures "
        "take them as not rounded. If you know the house's way, give --decimals and --rounding."
    ]


def _remarks(whole: Pool, resolution: float, far_rows: int) -> list[str]:
    """What the reader must know to trust the figures."""
    reports, remarks = [row.reported for row in whole.rows], []
    if any(report.stakes.std_dev is None for report in reports):
        remarks.append(
            "Turnover over rounds is only a mean stake. The figures take every round at that stake, and uneven "
            "stakes widen the band. Give their deviation in a stake_std_dev column, or --flat-stakes if all were equal."
        )
    if any(report.stakes.is_limit_assumed and report.win is not None for report in reports):
        remarks.append(
            f"The verdicts assume that no stake was above {ASSUMED_MEANS:,} times its row's mean stake. Beyond "
            f"{ASSUMED_ROUNDS:,} rounds in a row, that grows with their square root. "
            "Give the true limit with --max-stake."
        )
    if any(report.win is not None for report in reports):
        remarks += _rounding_remark(whole)
    if far_rows == MOST_FAR_ROWS:
        remarks.append(f"Only {far_rows} of the file's rows that are far out are listed. There may be more.")
    if any(report.stakes.std_dev for report in reports):
        remarks.append(
            "Uneven stakes are taken as two stakes with the given mean and deviation, so their percentiles are "
            "approximate."
        )
    if any(report.extra_edge for report in reports):
        remarks.append(
            "The extra edge moves the distribution by its share of the turnover, and keeps its shape."
        )
    for what, missing in (
        ("actual win", sum(report.win is None for report in reports)),
        ("drop", sum(report.drop is None for report in reports)),
    ):
        if 0 < missing < len(reports):
            remarks.append(
                f"The {what} is missing in {missing:,} of {len(reports):,} rows, and so in their totals."
            )
    if error := significant(resolution, 2):
        remarks.append(
            f"Some totals were worked out on a coarser grid, which moves them by about {error:,.15g} in money. They "
            "are labelled approximate. The theoretical win and the deviation use no grid."
        )
    return remarks


def _is_long(source: Source) -> bool:
    """Whether the work is worth reporting step by step."""
    if isinstance(source, Path):
        return os.path.isfile(source) and source.stat().st_size > _LONG_BYTES  # noqa: PTH113
    return source.estimated_size() > _LONG_BYTES


@with_notes
def hold(
    file: StrPath | Frame,
    *,
    by: str | Iterable[str] = (),
    alpha: Number = 0.05,
    flat_stakes: bool = False,
    max_stake: Number | None = None,
    report: StrPath | None = None,
    columns: Mapping[str, str] | Sequence[str] = (),
    sheet: str | None = None,
    decimal_mark: str | None = None,
    date_order: str | None = None,
    db: StrPath | None = None,
    progress: Progress = SILENT,
    **options: Unpack[BetOptions],
) -> pl.DataFrame:
    """A row for each bet of the mix and one for their `total`, in money from the house's side.

    `file` is a path, or a Polars or pandas frame. `columns` maps our names to its headings, where they differ.
    An alarm raises nothing. It is a `verdict` of "low" or "high". A row of the file that is far out by itself gets
    a row too, in which `file_row` names it. Leave such rows out of sums.
    """
    source, level = as_source(file, "A mix"), parse_alpha(alpha)
    limit = None if max_stake is None else parse_positive(max_stake, "maximum stake")
    page = None if report is None else reserved_report(report)
    groups = tuple(dict.fromkeys(several(by)))
    reading = MixOptions(
        parse_headings(columns), groups, sheet, parse_mark(decimal_mark), parse_order(date_order)
    )
    steps = progress if _is_long(source) else SILENT
    with steps.step("reading"):
        rows = read_mix(source, reading)
    folder = source.parent if isinstance(source, Path) else Path()
    names = list(dict.fromkeys(row.bet for row in rows if row.bet))
    with (
        steps.step("pricing"),
        resolving([_located(name, folder) for name in names], db, options) as resolver,
    ):
        sources = dict(zip(names, resolver.sources, strict=True))
        pools = _pools(_priced_rows(rows, resolver, sources, flat_stakes, limit))
    if resolver.house.changes_payouts:
        note(f"Terms: {resolver.house}.")

    whole, headings = pools[-1][1], name_columns("bet_id", groups, COLUMNS)
    with steps.step("verdicts"):
        judged, far = verdicts(list(dict.fromkeys(pool for _, pool in pools)), level)
    with steps.step("bands"):
        results = list(_results(pools, headings, judged | far, far))
    filled = {name: kind for name, kind in COLUMNS.items() if any(name in row for row in results)}
    frame = pl.DataFrame(results, schema=headings | filled)

    remarks = _remarks(whole, max(row["resolution"] for row in results), len(far))
    for remark in remarks:
        note(remark)
    if page:
        title = source.name if isinstance(source, Path) else "a mix"
        write_page(page, title, frame, whole, level, [f"Terms: {resolver.house}.", *remarks])
    return frame
