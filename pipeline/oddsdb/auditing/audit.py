"""Audits logs of played rounds against the exact odds of their bets."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import date
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import TextIO

import numpy as np
import polars as pl

from oddsdb.auditing.bad_rows import NOTED, BadRows
from oddsdb.auditing.catalogue import Catalogue, only_bet
from oddsdb.auditing.log.columns import FIELD, LogOptions, require_template
from oddsdb.auditing.log.keys import LogKeys
from oddsdb.auditing.log.rounds import Log
from oddsdb.auditing.log.unknown_names import require_known_names
from oddsdb.auditing.monitor.daily_rows import daily_rows, groups_by_day, parse_since, would_stay_ok
from oddsdb.auditing.monitor.faults import CLASS_WIDTH
from oddsdb.auditing.payouts.explanations import explaining_terms
from oddsdb.auditing.report.page import MOST_BAD_ROWS, write_page
from oddsdb.auditing.report.scope import log_file, require_no_seed_groups
from oddsdb.auditing.step_readings import ask_how_steps_were_logged
from oddsdb.auditing.tally import Tally, tally_logs
from oddsdb.auditing.terms import TermsInForce
from oddsdb.auditing.verdicts import verdicts, would_be_ok
from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError, at
from oddsdb.core.sqltext import literal
from oddsdb.core.words import counted
from oddsdb.delivery.files import writing_file
from oddsdb.delivery.html_page import reserved_report
from oddsdb.intake.tables.frames import Frame
from oddsdb.intake.tables.sources import Source, TableFile, file_source, frame_source
from oddsdb.intake.tables.sql_numbers import NumberReader
from oddsdb.intake.tables.streams import Stream
from oddsdb.intake.values.dates import parse_order
from oddsdb.intake.values.house_terms import parse_stake
from oddsdb.intake.values.numbers import LARGEST, SMALLEST, parse_mark
from oddsdb.intake.values.typed import Number, parse_number, several, shown
from oddsdb.paytables.options import NOT_PLAYED, PlayedStakes
from oddsdb.pricing.jackpots import at_stake
from oddsdb.pricing.resolver import Resolver, played_at, resolving
from oddsdb.pricing.sources import BetSource, as_source
from oddsdb.runtime.paths import StrPath, user_path
from oddsdb.runtime.progress import SILENT, Progress, note, with_notes
from oddsdb.warehouse.plugins.bet_finder import Listed
from oddsdb.warehouse.reading.connections import in_memory

# Each takes some readings of the log.
_GAMES_EXPLAINED = 5


def _log_sources(logs: object) -> list[Source]:
    given = several(logs)
    sources = [as_source(log, "A log") for log in given]
    if not sources:
        raise OddsError("There is no log to audit. Name a CSV, JSON, xlsx or Parquet file.")
    seen = set()
    for log, source in zip(given, sources, strict=True):
        # A frame of another library is converted anew each time.
        if (same := os.path.realpath(source) if isinstance(source, Path) else id(log)) in seen:
            name = source if isinstance(source, Path) else "A frame"
            raise OddsError(f"{name} is given twice, and its rounds would count twice. Give it once.")
        seen.add(same)
    return sources


def _plain_file(source: Source, number: int, folder: str) -> TableFile:
    copy = Path(folder, f"{number}.plain")
    return (
        file_source(source, copy)
        if isinstance(source, Path)
        else frame_source(source, f"Frame {number}", copy)
    )


@contextmanager
def _opened(sources: Sequence[Source], options: LogOptions) -> Iterator[list[Log]]:
    """The logs share one connection. What does not fit in its memory goes to a temporary folder."""
    with tempfile.TemporaryDirectory(prefix="oddsdb-audit-") as folder, in_memory() as connection:
        connection.execute(f"""
            set memory_limit = '1GB';
            set temp_directory = {literal(Path(folder, "spill"))};
            set global timezone = 'UTC'""")
        numbers, logs = NumberReader(connection), []
        try:
            for n, source in enumerate(sources, 1):
                stream = Stream(
                    connection, _plain_file(source, n, folder), options.roles(), options.sheet, folder
                )
                logs.append(Log(stream, options, numbers))
            yield logs
        finally:
            # After Ctrl-C the query runs on, and closing would wait for it.
            connection.interrupt()


def _require_one_way_to_bets(bets: Sequence[BetSource], template: str | None, column: str | None) -> None:
    if len(bets) + (template is not None) + (column is not None) > 1:
        raise OddsError("Give only one of --bet, --bet-template and --bet-column, and to --bet only one bet.")
    if bets and isinstance(bet := bets[0], str) and (not bet.strip() or FIELD.search(bet)):
        raise OddsError(
            f"--bet takes one id or a file, and {shown(bet)} is neither. For ids from columns use --bet-template."
        )
    if template is not None:
        require_template(template)


def _with_bets(
    resolver: Resolver, options: LogOptions, stake: Number | None
) -> tuple[LogOptions, Listed | None]:
    """The options with what `--bet` and the house's games add, and the one bet of all rounds if there is one."""
    if not resolver.sources:
        # A mistake in the settings does not stop a log of ids.
        with suppress(OddsError):
            options = replace(options, games={} if options.bet else resolver.house_games)
        return options, None
    (source,) = resolver.sources
    if game := resolver.house_game(source):
        options = replace(options, name=game.name, games=resolver.house_games)
        if game.template:
            with at(game.name):
                require_template(game.template)
            return replace(options, bet=game.template), None
    elif options.stake_column is not None and not isinstance(source, str):
        # The log has the stakes played, so --stake can only be the one that the prizes are for.
        options = replace(options, stake=None)
    played = NOT_PLAYED if stake is None else played_at(stake)
    listed = only_bet(resolver, game) if game else resolver.one(source, played)
    return replace(options, bet=listed.bet.bet_id), listed


def _at_logged_stake(listed: Listed, resolver: Resolver, log: Log, stake: Number | None) -> Listed:
    """A jackpot is money, and is counted in the stake of the first round."""
    if not (listed.bet.jackpot and listed.bet.jackpot.amount):
        return listed
    logged = log.run(f"select stake from {log.sample} where stake > 0 limit 1")
    first = tuple(Fraction(f"{amount:.15g}") for (amount,) in logged)
    if stake is None:
        return resolver.one(resolver.sources[0], PlayedStakes(first))
    return listed._replace(bet=at_stake(listed.bet, next(iter(first), None)))


def _require_use_for_busts(options: LogOptions) -> None:
    templates = (
        {options.name: options.bet} if options.bet else {g.name: g.template for g in options.games.values()}
    )
    has_use = any(
        FIELD.search(text or "") and options.has_steps_taken(name) for name, text in templates.items()
    )
    if options.bust_column is not None and not has_use:
        raise OddsError(
            "--bust-column is for a log of the steps taken. Give --steps taken, and --bet-template or a game of "
            "the house that has a template."
        )


def parse_alpha(value: Number) -> float:
    if not 1e-30 <= (alpha := parse_number(value, "alpha")) <= 0.5:
        raise OddsError(
            f"The alpha {shown(value)} must be above 0 and at most 0.5. Write it like 0.05 or 5%."
        )
    return float(alpha)


@contextmanager
def _bad_rows_file(name: StrPath | None) -> Iterator[TextIO | None]:
    if not name:
        yield None
        return
    if (path := user_path(name)).is_dir() or path.suffix.lower() not in (".csv", ".txt"):
        raise OddsError(f"--bad-rows writes a CSV file, and {path} is none. Name one such as bad-rows.csv.")
    with writing_file(path) as draft, draft.open("w", encoding="utf-8", errors="replace", newline="") as file:
        yield file


def _word(value: object) -> str | None:
    return None if value is None else str(value).strip().lower()


def _rounding_option(value: object) -> str | None:
    """As the other commands would have it. Where they round nothing, an audit does not know the rounding."""
    if (word := _word(value)) not in (None, "down", "floor", "nearest", "unknown", "none"):
        raise OddsError(f"The rounding {shown(value)} must be down, nearest or unknown.")
    return "none" if word == "unknown" else word


def _flat_stake(stake: Number | None) -> Fraction | None:
    flat = None if stake is None else parse_stake(stake)
    if flat and not SMALLEST <= flat <= LARGEST:
        raise OddsError(f"The stake {shown(stake)} is outside {SMALLEST:g} to {LARGEST:g}. Use another unit.")
    return flat


def _check_first_rows(logs: Sequence[Log], catalogue: Catalogue) -> None:
    """An operator's `bet_id` is often the number of the round, which is refused before millions are grouped."""
    for log in (log for log in logs if log.options.bet is None and not log.names.spellings):
        first = log.run(f"select {log.key_texts()[0]} from {log.sample} where k0 is not null limit 1")
        try:
            LogKeys(log, first).bets(catalogue.place_of)
        except OddsError:
            require_known_names(log, log.sample, logs)
            raise
    if len(currencies := sorted({sign for log in logs for sign in log.currencies})) > 1:
        note(
            f"The stakes are in {' and '.join(currencies[:5])}, and are added up as they stand. "
            "Audit each currency on its own."
        )


def _stake_if_most_wins_are_impossible(tallies: Sequence[Tally]) -> Fraction | None:
    """The commonest stake other than 1."""
    rounds = np.concatenate([tally.play.rounds for tally in tallies])
    stakes = np.concatenate([tally.play.lowest_stakes for tally in tallies])
    wins = rounds.sum() - sum(tally.losses.sum() for tally in tallies)
    if (stakes == 1).all() or 2 * sum(tally.impossible_rows for tally in tallies) <= wins:
        return None
    return Fraction(f"{stakes[np.where(stakes == 1, 0, rounds).argmax()]:.15g}")


def _require_jackpots_as_given(tallies: Sequence[Tally]) -> None:
    """A meter moves, and is money. Rounds that do not fit the one amount and stake are no evidence against a game."""
    for tally in tallies:
        if not (jackpot := tally.bet.jackpot):
            continue
        stakes = np.concatenate([tally.play.lowest_stakes, tally.play.highest_stakes])
        if len(others := stakes[~np.isclose(stakes, float(jackpot.stake), rtol=1e-9, atol=0)]):
            raise OddsError(
                f"The jackpot of {tally.bet} is money, counted at a stake of {decimal_text(jackpot.stake)}, and the "
                f"log has a stake of {others[0]:.15g}. Audit each stake by itself, and name the bet with --bet."
            )
        if tally.impossible_rows:
            raise OddsError(
                f"{tally.bet} cannot produce the payout of {counted(tally.impossible_rows, 'row')} at a jackpot of "
                f"{decimal_text(jackpot.amount)}, but the meter may have stood elsewhere. Audit the rounds up to "
                "each jackpot by themselves, with its amount as --jackpot. To list the rows, write the jackpot "
                "into the paytable as a number."
            )


def _note_likely_cause(name: str, tallies: Sequence[Tally], logs: Sequence[Log]) -> None:
    """Of the impossible rows among the tallies of one name."""
    count, bet = sum(tally.impossible_rows for tally in tallies), tallies[0].bet
    game = logs[0].options.game(name)
    # No cap or rounding explains a round that goes against its bust.
    if not any(log.reads_busts(name) for log in logs) and (terms := explaining_terms(logs, name, bet.rules)):
        rows = "the impossible row" if count == 1 else f"all {count:,} impossible rows"
        whose = f"For {name}, the setting " * bool(name)
        note(f"{whose}{' or '.join(terms)} would explain {rows}. Give that only if it is the house's rule.")
    elif deep := [tally.bet for tally in tallies if tally.impossible_rows and tally.bet.multipliers[0] < 0]:
        note(
            f"{deep[0].bet_id} can lose more than its stake. Log the first stake, and as the payout that stake plus "
            "the round's net result, which may be below 0."
        )
    elif count > max(sum(tally.play.rounds.sum() for tally in tallies) / 100, 5):
        note(
            "So many impossible rows often mean a wrong bet id, a payout column without the stake (see "
            "--profit-column), or other --decimals or --rounding."
        )
        if game and not game.template and len({tally.bet.bet_id for tally in tallies}) == 1:
            note(f"Every round of {name} is judged as {bet.bet_id}. If players choose, give it a template.")


def _note_allowances_and_causes(tallies: Sequence[Tally], logs: Sequence[Log]) -> None:
    for bet in (tally.bet for tally in tallies):
        if bet.is_lumped:
            checked = "checked only against the cap" if bet.rules.caps else "not checked one by one"
            note(f"{bet.bet_id} lists its payouts in lumps, so its rows are {checked}.")
        if bet.extra_edge and not bet.run:
            note(f"The limits of {bet.name} allow for its extra edge of {100 * bet.extra_edge:.6g}%.")
    for name in sorted({tally.bet.name for tally in tallies if tally.impossible_rows})[:_GAMES_EXPLAINED]:
        _note_likely_cause(name, [tally for tally in tallies if tally.bet.name == name], logs)


def _house_name(resolver: Resolver) -> str | None:
    """A mistake in the settings does not stop a log of ids."""
    with suppress(OddsError):
        return resolver.name_and_games["name"] or None
    return None


@with_notes
def audit(
    logs: StrPath | Frame | Iterable[StrPath | Frame],
    *,
    bet: StrPath | Frame | None = None,
    bet_template: str | None = None,
    by: str | Iterable[str] = (),
    pool: bool = False,
    alpha: Number = 0.05,
    monitor: bool = False,
    since: date | str | None = None,
    stake: Number | None = None,
    decimals: int | str | None = None,
    rounding: str | None = None,
    max_profit: Number | None = None,
    max_payout: Number | None = None,
    max_multiplier: Number | None = None,
    rest_loses: bool = False,
    pays: str | None = None,
    prizes_for: Number | None = None,
    jackpot: Number | None = None,
    steps: str | None = None,
    scheme: str | None = None,
    bad_rows: StrPath | None = None,
    report: StrPath | None = None,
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
    `bet` is an id, one of the house's names, or a file or a frame of one bet. Without it, a column of the log may
    hold those names, and the result then starts with `name`. Terms that are not given come from the settings.
    `steps` is "planned" or "taken", for games that the player may stop at any step and that lack that key.
    `scheme` says how seeds give results, or is "none". Without it, the one that fits is found.
    With `monitor` there is a row for each day too, from `since` on, and `alpha` holds for a year of daily looks.
    `report` names an HTML file, which gets the result as a page to hand in.
    """
    sources, level = _log_sources(logs), parse_alpha(alpha)
    page = None if report is None else reserved_report(report)
    groups, first_day = tuple(dict.fromkeys(several(by))), parse_since(since, monitor)
    caps = {"max_profit": max_profit, "max_payout": max_payout, "max_multiplier": max_multiplier}
    terms = {"decimals": decimals, "rounding": _rounding_option(rounding), **caps}
    if _word(steps) not in (None, "planned", "taken"):
        raise OddsError(f"--steps {shown(steps)} must be planned or taken.")
    reading = {"rest_loses": rest_loses, "pays": pays, "prizes_for": prizes_for, "jackpot": jackpot}
    if bet is None and (rest_loses or pays or prizes_for is not None or jackpot is not None):
        raise OddsError(
            "--rest-loses, --pays, --prizes-for and --jackpot are for a paytable. Name it with --bet FILE."
        )
    if profit_column is not None and (payout_column is not None or not profit_column.strip()):
        raise OddsError("Name one column, with either --payout-column or --profit-column.")
    options = LogOptions(
        bet=bet_template,
        stake=_flat_stake(stake),
        stake_column=stake_column,
        payout_column=payout_column,
        profit_column=profit_column,
        missing_is_loss=missing_is_loss,
        keep_totals=keep_totals,
        bet_column=bet_column,
        steps=_word(steps),
        bust_column=bust_column,
        time_column=time_column,
        by=groups_by_day(groups) if monitor else groups,
        monitor=monitor,
        sheet=sheet,
        decimal_mark=parse_mark(decimal_mark),
        date_order=parse_order(date_order),
    )
    with resolving(bet, db, terms | reading) as resolver, _bad_rows_file(bad_rows) as file:
        _require_one_way_to_bets(resolver.sources, bet_template, bet_column)
        options, listed = _with_bets(resolver, options, stake)
        _require_use_for_busts(options)
        with _opened(sources, options) as opened:
            if page:
                require_no_seed_groups(opened)
            catalogue = Catalogue(resolver, TermsInForce(resolver, terms, opened), options)
            if listed:
                catalogue.enter(options.name, _at_logged_stake(listed, resolver, opened[0], stake))
            _check_first_rows(opened, catalogue)
            listing = BadRows(
                opened[0].stream.connection, file, bool(options.games), MOST_BAD_ROWS if page else NOTED
            )
            tallies = tally_logs(
                opened, catalogue, _word(scheme), listing, CLASS_WIDTH if monitor else None, first_day
            )
            catalogue.require_steps()
            if listed and stake is None and (usual := _stake_if_most_wins_are_impossible(tallies)):
                # Given the stakes played, a paytable's reader asks whether its bare payouts are money.
                resolver.one(resolver.sources[0], PlayedStakes((usual,)))
            _require_jackpots_as_given(tallies)
            _note_allowances_and_causes(tallies, opened)
            files = list(map(log_file, opened)) if page else []
        rows_of, are_ok = (daily_rows, would_stay_ok) if monitor else (verdicts, would_be_ok)
        result = rows_of(tallies, options.by, pool=pool, alpha=level)
        ask_how_steps_were_logged(result, tallies, catalogue, pool=pool, are_ok=partial(are_ok, alpha=level))
    if page:
        write_page(
            page,
            result,
            files,
            catalogue,
            listing,
            house_name=_house_name(resolver),
            alpha=level,
            since=first_day,
        )
    return result
