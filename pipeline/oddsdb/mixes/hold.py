"""The theoretical win of a mix of bets, its true band, and the verdict on an actual win."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, Unpack

import polars as pl

from oddsdb.analysis.money import BetOptions, Lookup, as_paid, looking_up
from oddsdb.auditing.audit import parse_alpha
from oddsdb.auditing.verdicts import natural_order
from oddsdb.core.bets import Bet, require_true_prizes
from oddsdb.core.errors import OddsError
from oddsdb.core.terms import Terms
from oddsdb.intake.dates import parse_order
from oddsdb.intake.frames import Frame, as_polars
from oddsdb.intake.layout import Source
from oddsdb.intake.mix_columns import parse_headings
from oddsdb.intake.mixes import MixOptions, MixRow, at, read_mix
from oddsdb.intake.numbers import parse_mark
from oddsdb.intake.values import Number, parse_positive
from oddsdb.mixes.figures import COLUMNS, TOTAL, figures_of
from oddsdb.mixes.lines import ASSUMED_MEANS, ASSUMED_SHARE, MAX_ROUNDS, Line, line_of
from oddsdb.mixes.page import require_page_name, write_page
from oddsdb.mixes.pools import Entry, Paid, Pool
from oddsdb.mixes.verdicts import verdicts
from oddsdb.risk.steps import Steps
from oddsdb.runtime.paths import StrPath, user_path
from oddsdb.runtime.progress import SILENT, Progress, note, with_notes
from oddsdb.runtime.threads import in_parallel
from oddsdb.warehouse.bet_finder import names_a_file

Groups = tuple[str | None, ...]


def _source(file: object) -> Source:
    if isinstance(file, str | os.PathLike):
        return user_path(file)
    if (frame := as_polars(file)) is None:
        raise OddsError(
            f"A mix must be a path, or a Polars or pandas frame, and not {type(file).__name__}. "
            "Make a frame of rows with polars.DataFrame(rows)."
        )
    return frame


class _Bets:
    """Finds each bet once, and prices it once at each stake."""

    def __init__(self, lookup: Lookup, folder: Path) -> None:
        self._lookup, self._folder = lookup, folder
        self._listed, self._paid = cache(self._find), cache(self._price)

    def _find(self, name: str) -> Bet:
        if not name:
            raise OddsError("The bet id is missing. Fill it in, or remove the row.")
        if "/" in name and not names_a_file(name):
            return self._lookup.finder.find(name)
        beside = self._folder / name
        return self._lookup.listed(beside if os.path.isfile(beside) else name)[0]  # noqa: PTH113

    def _price(self, name: str, stake: Fraction, is_stated: bool) -> Paid:
        bet, house = self._listed(name), self._lookup.house
        require_true_prizes(bet)
        if is_stated:
            paid, terms = as_paid(bet, stake, house)
        else:
            # A mean need not be a whole coin, so it is paid at the rate of the nearest stake that is.
            coin = Fraction(0) if house.decimals is None else Fraction(1, 10**house.decimals)
            terms = Terms(max(replace(house, rounding="nearest").rounded(stake), coin), house)
            paid = terms.paid(bet)
        return Paid(Steps.of(paid), stake, paid.method == "exact" and terms.stake == stake)

    def entry(self, row: MixRow, line: Line) -> Entry:
        name, stated = row.bet, row.figures.get("stake")
        played = [(self._paid(name, stake, stake == stated), n) for stake, n in line.stakes.likely()]
        return Entry(line, self._listed(name), self._lookup.house, played)


def _entries(
    rows: Sequence[MixRow],
    bets: _Bets,
    flat_stakes: bool,
    max_stake: Fraction | None,
    max_payout: Fraction | None,
) -> dict[Groups, list[Entry]]:
    entries: dict[Groups, list[Entry]] = defaultdict(list)
    for row in rows:
        with at(row.place):
            if line := line_of(row, flat_stakes, max_stake, max_payout):
                entries[row.groups].append(bets.entry(row, line))
    rounds = sum(entry.line.stakes.rounds for group in entries.values() for entry in group)
    if not 0 < rounds <= MAX_ROUNDS:
        raise OddsError(f"The mix has {rounds:,} rounds. Give from 1 to {MAX_ROUNDS:,}.")
    return entries


def _pools(entries: Mapping[Groups, list[Entry]]) -> list[tuple[Groups, Pool]]:
    """Each row's bet id and groups, with its rounds. The last is the whole mix."""
    rows: list[tuple[Groups, Pool]] = []
    ordered = sorted(entries, key=lambda groups: natural_order(list(map(str, groups))))
    for groups in ordered:
        by_bet = defaultdict(list)
        for entry in entries[groups]:
            by_bet[entry.bet.bet_id].append(entry)
        rows += [((bet_id, *groups), Pool(tuple(own))) for bet_id, own in by_bet.items()]
        rows.append(((TOTAL, *groups), Pool(tuple(entries[groups]))))
    if len(ordered) > 1:
        everything = tuple(entry for groups in ordered for entry in entries[groups])
        rows.append(((TOTAL, *[None] * len(ordered[0])), Pool(everything)))
    return rows


def _remarks(whole: Pool, resolution: float) -> list[str]:
    """What the reader must know to trust the figures."""
    lines, remarks = [entry.line for entry in whole.entries], []
    if any(line.stakes.std_dev is None for line in lines):
        remarks.append(
            "Turnover over rounds is only a mean stake. The figures take every round at that stake, and uneven "
            "stakes widen the band. Give their deviation in a stake_std_dev column, or --flat-stakes if all were equal."
        )
    if any(line.stakes.is_limit_assumed and line.win is not None for line in lines):
        remarks.append(
            f"The verdicts assume that no stake was above {ASSUMED_MEANS:,} times its row's mean stake, or "
            f"{float(ASSUMED_SHARE):.0%} of the row's turnover if that is more. Give the true limit with --max-stake."
        )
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
    An alarm raises nothing. It is a `verdict` of "low" or "high".
    """
    source, level = _source(file), parse_alpha(alpha)
    limit = None if max_stake is None else parse_positive(max_stake, "maximum stake")
    page = None if report is None else require_page_name(user_path(report))
    groups = tuple(dict.fromkeys([by] if isinstance(by, str) else by))
    reading = MixOptions(
        parse_headings(columns), groups, sheet, parse_mark(decimal_mark), parse_order(date_order)
    )
    rows = read_mix(source, reading)
    with looking_up(db, options) as lookup:
        bets = _Bets(lookup, source.parent if isinstance(source, Path) else Path())
        pools = _pools(_entries(rows, bets, flat_stakes, limit, lookup.house.max_payout))
    if lookup.house.changes_payouts:
        note(f"Terms: {lookup.house}.")

    distinct, whole = list(dict.fromkeys(pool for _, pool in pools)), pools[-1][1]
    judged = verdicts(distinct, level)
    found = dict(
        zip(distinct, in_parallel(lambda pool: figures_of(pool, judged.get(pool)), distinct), strict=True)
    )
    headings = _headings(groups)
    results: list[dict[str, Any]] = [
        dict(zip(headings, names, strict=True)) | found[pool] for names, pool in pools
    ]
    filled = {name: kind for name, kind in COLUMNS.items() if any(name in row for row in results)}
    frame = pl.DataFrame(results, schema={**dict.fromkeys(headings, pl.String), **filled})

    remarks = _remarks(whole, max(row["resolution"] for row in results))
    for remark in remarks:
        note(remark)
    if page:
        title = source.name if isinstance(source, Path) else "a mix"
        write_page(page, title, frame, whole, level, [f"Terms: {lookup.house}.", *remarks])
    return frame
