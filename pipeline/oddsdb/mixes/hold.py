"""The theoretical win of a mix of bets, its true band, and the verdict on an actual win."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Unpack

import numpy as np
import polars as pl

from oddsdb.auditing.options import parse_alpha
from oddsdb.auditing.payouts.rules import USUAL_DECIMALS, decimals_shown
from oddsdb.auditing.verdicts import name_columns, natural_order
from oddsdb.core.bets import require_true_prizes
from oddsdb.core.chances import rounded_chance
from oddsdb.core.digits import significant
from oddsdb.core.errors import OddsError, at
from oddsdb.core.house_games import HouseGame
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
from oddsdb.mixes.remarks import remarks
from oddsdb.mixes.reported_rows import MAX_ROUNDS, is_played, reported_row
from oddsdb.mixes.unknown_names import require_known_names
from oddsdb.mixes.verdicts import Verdict, verdicts
from oddsdb.mixes.win_columns import RESULTS
from oddsdb.paytables.options import PlayedStakes
from oddsdb.pricing.jackpots import at_stake
from oddsdb.pricing.resolver import BetOptions, Resolver, resolving
from oddsdb.pricing.sources import BetSource, as_source
from oddsdb.runtime.paths import StrPath
from oddsdb.runtime.progress import SILENT, Progress, note, with_notes
from oddsdb.runtime.threads import in_parallel

Groups = tuple[str | None, ...]
_LONG_BYTES = 30_000
# These are NULL for a handle alone.
_BAND = ("rounds", "win_std_dev", *PERCENTILES, "loss_probability")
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
        **dict.fromkeys(("lower_win", "upper_win"), pl.Float64),
    }
)


class _Line(NamedTuple):
    """A row of the result. `name` is the house's for the bet."""

    bet_id: str
    name: str | None
    groups: Groups
    pool: Pool


def _located(row: MixRow, folder: Path) -> StrPath:
    """A file is looked for beside the mix first."""
    beside = folder / row.bet
    return beside if not row.game and os.path.isfile(beside) else row.bet  # noqa: PTH113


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
    houses = {name: resolver.house_for(sources.get(name, "")) for name in {row.bet for row in rows}}
    if any(house.cashback for house in houses.values()):
        note("Cashback is left out, since a game's win does not include it. Give wins before cashback.")
    houses = {name: house.without_cashback for name, house in houses.items()}
    played = []
    stakes_by_bet: dict[str, list[Fraction]] = defaultdict(list)
    for row in rows:
        with at(row.place):
            if reported := reported_row(row, flat_stakes, max_stake, houses[row.bet].max_payout):
                played.append((row, reported))
                if reported.has_rounds:
                    stakes_by_bet[row.bet].append(reported.stakes.mean)
    rounds = sum(reported.stakes.rounds for _, reported in played)
    if not 0 < rounds <= MAX_ROUNDS:
        raise OddsError(f"The mix has {rounds:,} rounds. Give from 1 to {MAX_ROUNDS:,}.")
    decimals = _decimals(rows, min(reported.stakes.mean for _, reported in played))

    @cache
    def house_bet(name: str, stake: Fraction | None = None) -> HouseBet:
        if not name:
            raise OddsError("The bet id is missing. Fill it in, or remove the row.")
        game = resolver.house_game(sources[name])
        bet, _ = resolver.one(sources[name], PlayedStakes((stake,) if stake else tuple(stakes_by_bet[name])))
        shares = resolver.finder.of_house(game) if game and len(game.bets) > 1 else []
        parts = [at_stake(part.bet, stake) if stake else part.bet for part, _ in shares]
        for each in (bet, *parts):
            require_true_prizes(each)
        return HouseBet(bet, houses[name], decimals, game, parts)

    priced: dict[Groups, list[PricedRow]] = defaultdict(list)
    for row, reported in played:
        with at(row.place):
            bet = house_bet(row.bet)
            if bet.bet.jackpot or any(part.bet.jackpot for part in bet.parts):
                if not reported.has_rounds:
                    raise OddsError(
                        f"The jackpot of {row.bet} is money, so its worth depends on the stake. Give the row its "
                        "stake or its rounds."
                    )
                bet = house_bet(row.bet, reported.stakes.mean)
            priced[row.groups].append(PricedRow.of(reported, bet, row.figures.get("stake")))
    return priced


def _pools(priced: Mapping[Groups, list[PricedRow]]) -> list[_Line]:
    """The last is the whole mix."""
    lines: list[_Line] = []
    ordered = sorted(priced, key=lambda groups: natural_order(list(map(str, groups))))
    for groups in ordered:
        by_bet = defaultdict(list)
        for row in priced[groups]:
            by_bet[row.bet.bet.bet_id, row.bet.game.name if row.bet.game else None].append(row)
        lines += [_Line(bet_id, name, groups, Pool(own)) for (bet_id, name), own in by_bet.items()]
        # The total of one bet is the same pool, and so no test of its own.
        lines.append(_Line(TOTAL, None, groups, Pool(priced[groups]) if len(by_bet) > 1 else lines[-1].pool))
    if len(ordered) > 1:
        everything = [row for groups in ordered for row in priced[groups]]
        lines.append(_Line(TOTAL, None, (None,) * len(ordered[0]), Pool(everything)))
    return lines


def _figures(pool: Pool, judged: Verdict | None) -> dict[str, Any]:
    """The columns that the pool has, and the `resolution` of its distribution."""
    row: dict[str, Any] = dict.fromkeys(_BAND) | {"resolution": 0.0}
    row |= {"turnover": float(pool.turnover), "theoretical_win": significant(pool.theoretical_win, 14)}
    is_exact = pool.is_fully_known and all(paid.is_exact for paid in pool.played)
    if pool.has_rounds:
        total, extra = pool.total(), pool.extra_win
        row |= {
            "rounds": pool.rounds,
            "win_std_dev": significant(pool.std_dev, 12),
            **{name: significant(total.percentile(level) + extra, 14) for name, level in PERCENTILES.items()},
            "loss_probability": rounded_chance(total.below(-extra), 10),
            "resolution": total.resolution,
        }
        is_exact = is_exact and total.method == "exact"
    row["method"] = "exact" if is_exact else "approximate"
    if pool.win is not None:
        row["actual_win"] = float(pool.win)
    if judged:
        lower, upper = (significant(limit, 14) for limit in judged.limits)
        p_value = significant(judged.p_value, 6)
        row |= {"p_value": p_value, "verdict": judged.verdict, "lower_win": lower, "upper_win": upper}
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
    lines: Sequence[_Line],
    headings: Collection[str],
    judged: Mapping[Pool, Verdict],
    far: Collection[Pool],
) -> Iterator[dict[str, Any]]:
    """A row of the file that is `far` out follows the row of its bet."""
    distinct = list(dict.fromkeys([*(line.pool for line in lines), *far]))
    figures = in_parallel(lambda pool: _figures(pool, judged.get(pool)), distinct)
    found = dict(zip(distinct, figures, strict=True))
    far_rows = {pool.rows[0]: found[pool] for pool in far}
    for bet_id, name, groups, pool in lines:
        named = dict(zip(headings, (bet_id, *groups), strict=True)) | ({"name": name} if name else {})
        yield named | found[pool]
        for row in pool.rows:
            if row in far_rows:
                yield named | far_rows.pop(row) | {"file_row": row.reported.name}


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
    A bet may be one of the house's names, which the result then has in `name`.
    An alarm raises nothing. It is a `verdict` of "low" or "high". A row of the file that is far out by itself gets
    a row too, in which `file_row` names it. Leave such rows out of sums.
    """
    source, level = as_source(file, "A mix"), parse_alpha(alpha)
    limit = None if max_stake is None else parse_positive(max_stake, "maximum stake")
    page = None if report is None else reserved_report(report)
    groups = tuple(dict.fromkeys(several(by)))
    games: Mapping[str, HouseGame] = {}
    house_name = None
    # A mistake in the settings does not stop a mix of ids. It is raised again for the first name.
    with resolving(None, db, options) as resolver, suppress(OddsError):
        games, house_name = resolver.house_games, resolver.name_and_games["name"]
    reading = MixOptions(
        parse_headings(columns), games, groups, sheet, parse_mark(decimal_mark), parse_order(date_order)
    )
    steps = progress if _is_long(source) else SILENT
    with steps.step("reading"):
        rows = read_mix(source, reading)
    folder, title = (source.parent, source.name) if isinstance(source, Path) else (Path(), "a mix")
    by_bet = {row.bet: row for row in rows if row.bet and is_played(row)}
    with (
        steps.step("pricing"),
        resolving([_located(row, folder) for row in by_bet.values()], db, options) as resolver,
    ):
        sources = dict(zip(by_bet, resolver.sources, strict=True))
        require_known_names(resolver)
        lines = _pools(_priced_rows(rows, resolver, sources, flat_stakes, limit))

    whole = lines[-1].pool
    schema = COLUMNS | ({"name": pl.String} if any(line.name for line in lines) else {})
    headings = name_columns("bet_id", groups, schema)
    with steps.step("verdicts"):
        judged, far = verdicts(list(dict.fromkeys(line.pool for line in lines)), level)
    with steps.step("bands"):
        results = list(_results(lines, headings, judged | far, far))
    filled = {name: kind for name, kind in schema.items() if any(name in row for row in results)}
    frame = pl.DataFrame(results, schema=headings | filled)

    resolution = max(row["resolution"] for row in results)
    said = remarks(whole, resolver.house.without_cashback, resolution, len(far))
    for remark in said:
        note(remark)
    if page:
        write_page(page, house_name, title, frame, whole, level, said)
    return frame
