"""Audits logs of played rounds against the exact odds of their bets."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from fractions import Fraction
from io import IOBase
from pathlib import Path
from typing import Any, TextIO

import polars as pl
from duckdb import DuckDBPyConnection

from oddsdb.auditing.bad_rows import BadRows
from oddsdb.auditing.catalogue import Catalogue
from oddsdb.auditing.house import UNKNOWN_ROUNDING, audit_terms
from oddsdb.auditing.log.cells import fineness_for
from oddsdb.auditing.log.columns import FIELD, LogOptions
from oddsdb.auditing.log.rounds import Log
from oddsdb.auditing.payouts.explanations import explaining_options
from oddsdb.auditing.payouts.rounding import USUAL_DECIMALS, Coin, decimals_shown
from oddsdb.auditing.step_readings import ask_if_it_decides, parse_steps, require_ids_of_rows, require_steps
from oddsdb.auditing.tally import Tally, bet_places
from oddsdb.auditing.verdicts import verdicts
from oddsdb.core.errors import OddsError, first_line
from oddsdb.core.sqltext import literal
from oddsdb.delivery.files import writing_file
from oddsdb.intake.tables.frames import as_polars
from oddsdb.intake.tables.sources import file_source, frame_source
from oddsdb.intake.tables.sql_numbers import NumberReader
from oddsdb.intake.tables.streams import Stream
from oddsdb.intake.values.dates import parse_order
from oddsdb.intake.values.numbers import parse_mark
from oddsdb.intake.values.typed import Number, parse_number, shown
from oddsdb.pricing.bet_finder import BetFinder, bet_finder, names_a_file
from oddsdb.runtime.paths import StrPath, real_path, user_path
from oddsdb.runtime.progress import SILENT, Progress, with_notes
from oddsdb.warehouse.reading.connections import in_memory

# A pandas frame is one too.
LogInput = StrPath | pl.DataFrame | pl.LazyFrame


def _input(log: object) -> Path | pl.DataFrame:
    if isinstance(log, str | os.PathLike):
        return user_path(log)
    if (frame := as_polars(log)) is None:
        raise OddsError(
            f"A log must be a path, or a Polars or pandas frame, and not {type(log).__name__}. "
            "Make a frame of rows with polars.DataFrame(rows)."
        )
    return frame


def _real(path: Path) -> Path:
    try:
        return real_path(path)
    except OSError as error:
        raise OddsError(
            f"Cannot open {path}: {first_line(error)}. Mend the link, or name another file."
        ) from error


def _inputs(logs: object, bad_rows: Path | None) -> list[Path | pl.DataFrame]:
    if (frame := as_polars(logs)) is not None:
        given: list[object] = [frame]
    elif isinstance(logs, Iterable) and not isinstance(logs, str | bytes | Mapping | IOBase):
        given = list(logs)
    else:
        given = [logs]
    inputs = list(map(_input, given))
    if not inputs:
        raise OddsError("There is no log to audit. Name a CSV, JSON, xlsx or Parquet file.")
    frames = [id(log) for log in given if not isinstance(log, str | os.PathLike)]
    if len(set(frames)) < len(frames):
        raise OddsError("A frame is given twice, and its rounds would count twice. Give it once.")
    seen = set()
    for path in (log for log in inputs if isinstance(log, Path)):
        if (real := _real(path)) in seen:
            raise OddsError(f"{path} is named twice, and its rounds would count twice. Name it once.")
        seen.add(real)
    if bad_rows and (bad_rows.is_dir() or bad_rows.suffix.lower() not in (".csv", ".txt")):
        raise OddsError(
            f"--bad-rows writes a CSV file, and {bad_rows} is none. Name one such as bad-rows.csv."
        )
    return inputs


def _stream(
    connection: DuckDBPyConnection, log: Path | pl.DataFrame, number: int, options: LogOptions, folder: Path
) -> Stream:
    plain = folder / f"{number}.plain"
    source = file_source(log, plain) if isinstance(log, Path) else frame_source(log, f"Frame {number}", plain)
    return Stream(connection, source, options.roles(), options.sheet, folder / f"{number}.csv")


def _require_one_way_to_bets(bet: StrPath | None, template: str | None, column: str | None) -> None:
    if sum(option is not None for option in (bet, template, column)) > 1:
        raise OddsError("Give only one of --bet, --bet-template and --bet-column.")
    # A file's name may hold braces. Unlike `Path.is_file`, this takes a name of any length.
    is_file = bet and os.path.isfile(user_path(bet))  # noqa: PTH113
    if isinstance(bet, str) and not is_file and (not bet.strip() or FIELD.search(bet)):
        raise OddsError(
            f"--bet takes one id or a file, and {shown(bet)} is neither. For ids from columns use --bet-template."
        )
    if template is not None and (not FIELD.search(template) or {"{", "}"} & set(FIELD.sub("", template))):
        raise OddsError(
            f"The template {shown(template)} must name columns in braces, as in 'limbo/0.99/{{target}}'."
        )


def parse_alpha(value: Number) -> float:
    if not 1e-30 <= (alpha := parse_number(value, "alpha")) <= 0.5:
        raise OddsError(
            f"The alpha {shown(value)} must be above 0 and at most 0.5. Write it like 0.05 or 5%."
        )
    return float(alpha)


@contextmanager
def _workspace() -> Iterator[tuple[DuckDBPyConnection, Path]]:
    """What does not fit in DuckDB's share of memory goes to a temporary folder."""
    with tempfile.TemporaryDirectory(prefix="oddsdb-audit-") as folder, in_memory() as connection:
        connection.execute(f"""
            set memory_limit = '1GB';
            set temp_directory = {literal(Path(folder, "spill"))};
            set global timezone = 'UTC'""")
        try:
            yield connection, Path(folder)
        finally:
            # After Ctrl-C the query runs on, and closing would wait for it.
            connection.interrupt()


@contextmanager
def _written(path: Path | None) -> Iterator[TextIO | None]:
    with ExitStack() as stack:
        scratch = stack.enter_context(writing_file(path)) if path else None
        yield (
            stack.enter_context(scratch.open("w", encoding="utf-8", errors="replace", newline=""))
            if scratch
            else None
        )


def _try_first_bet(log: Log, catalogue: Catalogue) -> None:
    """An operator's `bet_id` is often the number of the round, which is refused before millions are grouped."""
    if log.options.bet is None:
        found = log.sample(
            lambda rounds: f"select {log.key_texts()[0]} from {rounds} where k0 is not null limit 1"
        )
        bet_places(log, list(found), catalogue)


def _ask_about_prizes(finder: BetFinder, bet: StrPath, reading: Mapping[str, Any], tally: Tally) -> None:
    """Before most wins are called impossible, has the paytable's reader ask whether its bare payouts are money."""
    classes = tally.classes.filter(pl.col("lowest_stakes") != 1).sort("rounds")
    paid = (tally.classes["rounds"] - tally.classes["losses"]).sum()
    if classes.height and 2 * tally.impossible.total() > paid:
        usual_stake = Fraction(f"{classes['lowest_stakes'][-1]:.15g}")
        finder.offer_in(bet, logged_stakes=[usual_stake], **reading)


def _note_likely_causes(tally: Tally, catalogue: Catalogue, coin: Coin, progress: Progress) -> None:
    bets = [catalogue.bets[place] for (place, _), line in tally.lines.items() if tally.impossible[line]]
    for lumped in (bet for bet in catalogue.bets if bet.is_lumped):
        checked = "checked only against the cap" if coin.caps else "not checked one by one"
        progress.note(f"{lumped.bet_id} lists its payouts in lumps, so its rows are {checked}.")
    count = tally.impossible.total()
    # No cap or rounding explains a round that goes against its bust.
    has_busts = any(log.due_by_bust() for log in tally.places)
    if count and not has_busts and (options := explaining_options(tally.places, catalogue.bets, coin)):
        rows = "the impossible row" if count == 1 else f"all {count:,} impossible rows"
        progress.note(
            f"{' or '.join(options)} would explain {rows}. Give that only if it is the house's rule."
        )
    elif deep := next((bet for bet in bets if bet.multipliers[0] < 0), None):
        progress.note(
            f"{deep.bet_id} can lose more than its stake. Log the first stake, and as the payout that stake plus "
            "the round's net result, which may be below 0."
        )
    elif count > max(tally.classes["rounds"].sum() / 100, 5):
        progress.note(
            "So many impossible rows often mean a wrong bet id, a payout column without the stake (see "
            "--profit-column), or other --decimals or --rounding."
        )


@with_notes
def audit(
    logs: LogInput | Iterable[LogInput],
    *,
    bet: StrPath | None = None,
    bet_template: str | None = None,
    by: str | Iterable[str] = (),
    pool: bool = False,
    alpha: Number = 0.05,
    stake: Number | None = None,
    decimals: int | str | None = None,
    rounding: str = UNKNOWN_ROUNDING,
    max_profit: Number | None = None,
    max_payout: Number | None = None,
    max_multiplier: Number | None = None,
    rest_loses: bool = False,
    pays: str | None = None,
    prizes_for: Number | None = None,
    steps: str | None = None,
    scheme: str | None = None,
    bad_rows: StrPath | None = None,
    stake_column: str | None = None,
    payout_column: str | None = None,
    profit_column: str | None = None,
    missing_is_loss: bool = False,
    keep_totals: bool = False,
    bet_column: str | None = None,
    bust_column: str | None = None,
    time_column: str | None = None,
    sheet: str | None = None,
    decimal_mark: str | None = None,
    date_order: str | None = None,
    db: StrPath | None = None,
    progress: Progress = SILENT,
) -> pl.DataFrame:
    """One row per bet, or with `pool` per game, and per group. A log is a path, or a Polars or pandas frame.

    An alarm raises nothing. It is a `verdict` other than "ok", or any `impossible_rows` or `mismatched_rows`.
    `bet` is an id, or a paytable or slot file of one bet. Terms that are not given come from the settings.
    `steps` is "planned" or "taken", for games that the player may stop at any step.
    `scheme` says how seeds give results, or is "none". Without it, the one that fits is found.
    """
    listed = user_path(bad_rows) if bad_rows else None
    inputs, level = _inputs(logs, listed), parse_alpha(alpha)
    named = None if scheme is None else str(scheme).strip().lower()
    caps = {"max_profit": max_profit, "max_payout": max_payout, "max_multiplier": max_multiplier}
    terms = audit_terms(db, stake, rounding, decimals=decimals, **caps)
    _require_one_way_to_bets(bet, bet_template, bet_column)
    is_taken = parse_steps(steps) == "taken"
    if bust_column is not None and not (is_taken and bet_template):
        raise OddsError(
            "--bust-column is for a log of the steps taken. Give --steps taken and --bet-template."
        )
    reading = {"rest_loses": rest_loses, "pays": pays, "prizes_for": prizes_for}
    if bet is None and (rest_loses or pays or prizes_for is not None):
        raise OddsError("--rest-loses, --pays and --prizes-for are for a paytable. Name it with --bet FILE.")
    if profit_column is not None and (payout_column is not None or not profit_column.strip()):
        raise OddsError("Name one column, with either --payout-column or --profit-column.")
    given_stake = terms.stake
    if stake_column is not None and bet and names_a_file(bet):
        # The log has the stakes played, so --stake can only be the one that the prizes are for.
        terms = replace(terms, stake=None)
    options = LogOptions(
        bet=bet_template,
        stake=terms.stake,
        stake_column=stake_column,
        payout_column=payout_column,
        profit_column=profit_column,
        missing_is_loss=missing_is_loss,
        keep_totals=keep_totals,
        bet_column=bet_column,
        steps_taken=is_taken,
        bust_column=bust_column,
        time_column=time_column,
        by=tuple(dict.fromkeys([by] if isinstance(by, str) else by)),
        sheet=sheet,
        decimal_mark=parse_mark(decimal_mark),
        date_order=parse_order(date_order),
    )
    with bet_finder(db) as finder, _written(listed) as file:
        catalogue = Catalogue(finder, is_taken)
        if bet:
            bet_id = catalogue.id_of(bet, stake=given_stake, **reading)
            options = replace(options, bet=bet_id)
            if is_taken:
                require_ids_of_rows(catalogue, bet_id)
        with _workspace() as (connection, folder):
            numbers = NumberReader(connection)
            opened = [
                Log(_stream(connection, log, number, options, folder), options, numbers)
                for number, log in enumerate(inputs, 1)
            ]
            for log in opened:
                _try_first_bet(log, catalogue)
            if len(currencies := sorted({sign for log in opened for sign in log.currencies})) > 1:
                progress.note(
                    f"The stakes are in {' and '.join(currencies[:5])}, and are added up as they stand. "
                    "Audit each currency on its own."
                )
            places = max(map(decimals_shown, opened)) if terms.decimals is None else terms.decimals
            coin = Coin(places, terms.rounding, terms.caps)
            if terms.has_any:
                progress.note(terms.said(coin))
            if terms.decimals is None and coin.decimals != USUAL_DECIMALS[0]:
                progress.note(
                    f"The amounts show {coin.decimals} decimals. If the currency has others, give --decimals."
                )
            fineness = fineness_for(opened)
            tally = Tally(
                catalogue, coin, fineness, named, BadRows(connection, coin, file, progress), progress
            )
            for log in opened:
                tally.add(log)
            if is_taken:
                require_steps(catalogue)
            if bet and not given_stake:
                _ask_about_prizes(finder, bet, reading, tally)
            _note_likely_causes(tally, catalogue, coin, progress)
        result = verdicts(
            tally, catalogue.bets, options.by, pool=pool, alpha=level, coin=coin, progress=progress
        )
        if steps is None:
            ask_if_it_decides(result, tally, catalogue, pool=pool, alpha=level, progress=progress)
    return result
