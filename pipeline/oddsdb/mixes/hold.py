"""The theoretical win of a mix of bets, its true band, and the verdict on an actual win."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, Unpack

import polars as pl

from oddsdb.auditing.audit import parse_alpha
from oddsdb.auditing.verdicts import natural_order
from oddsdb.core.bets import require_true_prizes
from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.frames import Frame
from oddsdb.intake.tables.sources import Source
from oddsdb.intake.tables.table import at
from oddsdb.intake.values.dates import parse_order
from oddsdb.intake.values.numbers import parse_mark
from oddsdb.intake.values.typed import Number, parse_positive
from oddsdb.mixes.columns import parse_headings
from oddsdb.mixes.figures import COLUMNS, TOTAL, figures_of
from oddsdb.mixes.lines import ASSUMED_MEANS, ASSUMED_ROUNDS, MAX_ROUNDS, Line, line_of
from oddsdb.mixes.page import require_page_name, write_page
from oddsdb.mixes.pays import HouseBet, decimals_shown
from oddsdb.mixes.pools import Entry, Pool
from oddsdb.mixes.reader import MixOptions, MixRow, read_mix
from oddsdb.mixes.verdicts import MOST_FAR_ROWS, Verdict, verdicts
from oddsdb.paytables.options import PlayedStakes
from oddsdb.pricing.resolver import BetOptions, Resolver, resolving
from oddsdb.pricing.sources import BetSource, as_source
from oddsdb.runtime.paths import StrPath, user_path
from oddsdb.runtime.progress import SILENT, Progress, note, with_notes
from oddsdb.runtime.threads import in_parallel

Groups = tuple[str | None, ...]
_LONG_BYTES = 30_000
# Rounding gets a remark if it could move the win by this many deviations.
_NOTICEABLE = 0.05


def _located(name: str, folder: Path) -> StrPath:
    """A file is looked for beside the mix first."""
    beside = folder / name
    return beside if name and os.path.isfile(beside) else name  # noqa: PTH113


def _house_bets(
    lines: Sequence[tuple[MixRow, Line]], resolver: Resolver, sources: Mapping[str, BetSource], decimals: int
) -> dict[str, HouseBet]:
    """By the name that the rows give it."""
    rows_of = defaultdict(list)
    for row, line in lines:
        rows_of[row.bet].append((row.place, line.stakes.mean))
    bets = {}
    for name, own in rows_of.items():
        places, stakes = zip(*own, strict=True)
        with at(places[0]):
            if not name:
                raise OddsError("The bet id is missing. Fill it in, or remove the row.")
            bet, _ = resolver.one(sources[name], PlayedStakes(stakes))
            require_true_prizes(bet)
            bets[name] = HouseBet(bet, resolver.house, decimals)
    return bets


def _entries(
    rows: Sequence[MixRow],
    resolver: Resolver,
    sources: Mapping[str, BetSource],
    flat_stakes: bool,
    max_stake: Fraction | None,
) -> dict[Groups, list[Entry]]:
    lines = []
    for row in rows:
        with at(row.place):
            if line := line_of(row, flat_stakes, max_stake, resolver.house.max_payout):
                lines.append((row, line))
    rounds = sum(line.stakes.rounds for _, line in lines)
    if not 0 < rounds <= MAX_ROUNDS:
        raise OddsError(f"The mix has {rounds:,} rounds. Give from 1 to {MAX_ROUNDS:,}.")
    decimals = decimals_shown(rows, min(line.stakes.mean for _, line in lines))
    bets = _house_bets(lines, resolver, sources, decimals)
    entries: dict[Groups, list[Entry]] = defaultdict(list)
    for row, line in lines:
        with at(row.place):
            entries[row.groups].append(Entry.of(line, bets[row.bet], row.figures.get("stake")))
    return entries


def _pools(entries: Mapping[Groups, list[Entry]]) -> list[tuple[Groups, Pool]]:
    """Each row's bet id and groups, with its rounds. The last is the whole mix. Equal rows share a pool."""
    rows: list[tuple[Groups, Pool]] = []
    ordered = sorted(entries, key=lambda groups: natural_order(list(map(str, groups))))
    for groups in ordered:
        by_bet = defaultdict(list)
        for entry in entries[groups]:
            by_bet[entry.bet.bet.bet_id].append(entry)
        rows += [((bet_id, *groups), Pool(own)) for bet_id, own in by_bet.items()]
        rows.append(((TOTAL, *groups), Pool(entries[groups]) if len(by_bet) > 1 else rows[-1][1]))
    if len(ordered) > 1:
        everything = [entry for groups in ordered for entry in entries[groups]]
        rows.append(((TOTAL, *[None] * len(ordered[0])), Pool(everything)))
    return rows


def _results(
    pools: Sequence[tuple[Groups, Pool]],
    headings: Sequence[str],
    judged: Mapping[Pool, Verdict],
    far: Collection[Pool],
) -> Iterator[dict[str, Any]]:
    """A row of the file that is `far` out follows the row of its bet."""
    distinct = list(dict.fromkeys([*(pool for _, pool in pools), *far]))
    found = dict(
        zip(distinct, in_parallel(lambda pool: figures_of(pool, judged.get(pool)), distinct), strict=True)
    )
    far_rows = {pool.entries[0]: found[pool] for pool in far}
    for names, pool in pools:
        named = dict(zip(headings, names, strict=True))
        yield named | found[pool]
        for entry in pool.entries:
            if entry in far_rows:
                yield named | far_rows.pop(entry) | {"file_row": entry.line.name}


def _rounding_remark(whole: Pool) -> list[str]:
    """Only where the house states no rounding, and one could matter."""
    bet = whole.entries[0].bet
    played = whole.played.items()
    spread = whole.rounding(1) + sum(
        (paid.most.mean - paid.least.mean) * paid.stake * n for paid, n in played
    )
    if bet.house.decimals is not None or spread <= _NOTICEABLE * whole.std_dev:
        return []
    return [
        f"The verdicts allow for payouts rounded down or to the nearest at {bet.decimals} decimals. The other figures "
        "take them as not rounded. If you know the house's way, give --decimals and --rounding."
    ]


def _remarks(whole: Pool, resolution: float, far_rows: int) -> list[str]:
    """What the reader must know to trust the figures."""
    lines, remarks = [entry.line for entry in whole.entries], []
    if any(line.stakes.std_dev is None for line in lines):
        remarks.append(
            "Turnover over rounds is only a mean stake. The figures take every round at that stake, and uneven "
            "stakes widen the band. Give their deviation in a stake_std_dev column, or --flat-stakes if all were equal."
        )
    if any(line.stakes.is_limit_assumed and line.win is not None for line in lines):
        remarks.append(
            f"The verdicts assume that no stake was above {ASSUMED_MEANS:,} times its row's mean stake. Beyond "
            f"{ASSUMED_ROUNDS:,} rounds in a row, that grows with their square root. "
            "Give the true limit with --max-stake."
        )
    if any(line.win is not None for line in lines):
        remarks += _rounding_remark(whole)
    if far_rows == MOST_FAR_ROWS:
        remarks.append(f"Only {far_rows} of the file's rows that are far out are listed. There may be more.")
    if any(line.stakes.std_dev for line in lines):
        remarks.append(
            "Uneven stakes are taken as two stakes with the given mean and deviation, so their percentiles are "
            "approximate."
        )
    if any(line.extra_edge for line in lines):
        remarks.append(
            "The extra edge moves the distribution by its share of the turnover, and keeps its shape."
        )
    for what, missing in (
        ("actual win", sum(line.win is None for line in lines)),
        ("drop", sum(line.drop is None for line in lines)),
    ):
        if 0 < missing < len(lines):
            remarks.append(
                f"The {what} is missing in {missing:,} of {len(lines):,} rows, and so in their totals."
            )
    if blur := float(f"{resolution:.2g}"):
        remarks.append(
            f"Some totals were worked out on a coarser grid, which blurs them by about {blur:,.15g} in money. They are "
            "labelled approximate. The theoretical win and the deviation use no grid."
        )
    return remarks


def _is_long(source: Source) -> bool:
    """Whether the work is worth reporting step by step."""
    if isinstance(source, Path):
        return os.path.isfile(source) and source.stat().st_size > _LONG_BYTES  # noqa: PTH113
    return source.estimated_size() > _LONG_BYTES


def _headings(by: Iterable[str]) -> list[str]:
    """A group never takes the name of one of our columns."""
    names = ["bet_id"]
    for name in by:
        while name in names or name in COLUMNS:
            name += "_group"
        names.append(name)
    return names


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
    page = None if report is None else require_page_name(user_path(report))
    groups = tuple(dict.fromkeys([by] if isinstance(by, str) else by))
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
        pools = _pools(_entries(rows, resolver, sources, flat_stakes, limit))
    if resolver.house.changes_payouts:
        note(f"Terms: {resolver.house}.")

    whole, headings = pools[-1][1], _headings(groups)
    with steps.step("verdicts"):
        judged, far = verdicts(list(dict.fromkeys(pool for _, pool in pools)), level)
    with steps.step("bands"):
        results = list(_results(pools, headings, judged | far, far))
    filled = {name: kind for name, kind in COLUMNS.items() if any(name in row for row in results)}
    frame = pl.DataFrame(results, schema={**dict.fromkeys(headings, pl.String), **filled})

    remarks = _remarks(whole, max(row["resolution"] for row in results), len(far))
    for remark in remarks:
        note(remark)
    if page:
        title = source.name if isinstance(source, Path) else "a mix"
        write_page(page, title, frame, whole, level, [f"Terms: {resolver.house}.", *remarks])
    return frame
