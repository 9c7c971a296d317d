"""Audits logs of played rounds against the exact odds of their bets."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any, TextIO

import numpy as np
import polars as pl

from oddsdb.auditing.bad_rows import BadRows
from oddsdb.auditing.catalogue import Catalogue
from oddsdb.auditing.log.columns import FIELD, LogOptions
from oddsdb.auditing.log.keys import LogKeys
from oddsdb.auditing.log.rounds import Log
from oddsdb.auditing.payouts.explanations import explaining_options
from oddsdb.auditing.payouts.rules import USUAL_DECIMALS, Caps, PayoutRules, decimals_shown
from oddsdb.auditing.tally import Tally, tally_logs
from oddsdb.auditing.verdicts import ask_whether_steps_were_taken, verdicts
from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError
from oddsdb.core.sqltext import literal
from oddsdb.core.terms import House, Terms
from oddsdb.delivery.files import writing_file
from oddsdb.intake.tables.frames import Frame
from oddsdb.intake.tables.sources import Source, TableFile, file_source, frame_source
from oddsdb.intake.tables.sql_numbers import NumberReader
from oddsdb.intake.tables.streams import Stream
from oddsdb.intake.values.dates import parse_order
from oddsdb.intake.values.house_terms import TERMS, house_of, parse_stake
from oddsdb.intake.values.numbers import LARGEST, SMALLEST, parse_mark
from oddsdb.intake.values.typed import Number, parse_number, several, shown
from oddsdb.paytables.options import PlayedStakes
from oddsdb.pricing.resolver import played_at, resolving
from oddsdb.pricing.sources import BetSource, as_source
from oddsdb.runtime.paths import StrPath, user_path
from oddsdb.runtime.progress import SILENT, Progress, note, with_notes
from oddsdb.warehouse.reading.connections import in_memory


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


def _flat_stake(stake: Number | None, house: House) -> Fraction | None:
    if house.max_multiplier is not None and house.max_multiplier < 1:
        raise OddsError(
            f"A maximum multiplier of {decimal_text(house.max_multiplier)} is below the stake. Give 1 or more."
        )
    flat = None if stake is None else Terms(parse_stake(stake), house).stake
    if flat and not SMALLEST <= flat <= LARGEST:
        raise OddsError(f"The stake {shown(stake)} is outside {SMALLEST:g} to {LARGEST:g}. Use another unit.")
    return flat


def _payout_rules(settings: Mapping[str, Any], given: Mapping[str, Any], logs: Sequence[Log]) -> PayoutRules:
    """From the `settings`, which include the options that were `given`. Without decimals there, the logs show them."""
    house, stake = house_of(settings), logs[0].options.stake
    decimals = house.decimals
    if decimals is None:
        queries = (f"select stake, payout from {log.sample} where payout <> 0" for log in logs)
        wins = (np.reshape(logs[0].run(query), (-1, 2)) for query in queries)
        decimals = max(decimals_shown(amounts, noise=1e-13) for amounts in wins)
    caps = Caps(replace(house, decimals=None))
    rules = PayoutRules(decimals, settings["rounding"] or "unknown", caps)
    in_force = [key for key in TERMS if settings[key] is not None]
    if stake or in_force:
        staked = f"a stake of {decimal_text(stake)}, " if stake else ""
        from_settings = ", ".join(key for key in in_force if given[key] is None)
        note(f"Terms: {staked}{rules}." + (f" From the settings: {from_settings}." if from_settings else ""))
    if house.decimals is None and decimals != USUAL_DECIMALS[0]:
        note(f"The amounts show {decimals} decimals. If the currency has others, give --decimals.")
    return rules


def _check_first_rows(logs: Sequence[Log], catalogue: Catalogue) -> None:
    """An operator's `bet_id` is often the number of the round, which is refused before millions are grouped."""
    for log in (log for log in logs if log.options.bet is None):
        first = log.run(f"select {log.key_texts()[0]} from {log.sample} where k0 is not null limit 1")
        LogKeys(log, first).bets(catalogue.place_of)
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


def _note_likely_causes(tallies: Sequence[Tally], logs: Sequence[Log], rules: PayoutRules) -> None:
    for lumped in (tally.bet for tally in tallies if tally.bet.is_lumped):
        checked = "checked only against the cap" if rules.caps else "not checked one by one"
        note(f"{lumped.bet_id} lists its payouts in lumps, so its rows are {checked}.")
    if not (count := sum(tally.impossible_rows for tally in tallies)):
        return
    # No cap or rounding explains a round that goes against its bust.
    if not any(log.due_by_bust() for log in logs) and (options := explaining_options(logs, rules)):
        rows = "the impossible row" if count == 1 else f"all {count:,} impossible rows"
        note(f"{' or '.join(options)} would explain {rows}. Give that only if it is the house's rule.")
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


@with_notes
def audit(
    logs: StrPath | Frame | Iterable[StrPath | Frame],
    *,
    bet: StrPath | Frame | None = None,
    bet_template: str | None = None,
    by: str | Iterable[str] = (),
    pool: bool = False,
    alpha: Number = 0.05,
    stake: Number | None = None,
    decimals: int | str | None = None,
    rounding: str | None = None,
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
    `bet` is an id, or a file or a frame of one bet. Terms that are not given come from the settings.
    `steps` is "planned" or "taken", for games that the player may stop at any step.
    `scheme` says how seeds give results, or is "none". Without it, the one that fits is found.
    """
    sources, level = _log_sources(logs), parse_alpha(alpha)
    caps = {"max_profit": max_profit, "max_payout": max_payout, "max_multiplier": max_multiplier}
    terms = {"decimals": decimals, "rounding": _rounding_option(rounding), **caps}
    if _word(steps) not in (None, "planned", "taken"):
        raise OddsError(f"--steps {shown(steps)} must be planned or taken.")
    is_taken = _word(steps) == "taken"
    if bust_column is not None and not (is_taken and bet_template):
        raise OddsError(
            "--bust-column is for a log of the steps taken. Give --steps taken and --bet-template."
        )
    reading = {"rest_loses": rest_loses, "pays": pays, "prizes_for": prizes_for}
    if bet is None and (rest_loses or pays or prizes_for is not None):
        raise OddsError("--rest-loses, --pays and --prizes-for are for a paytable. Name it with --bet FILE.")
    if profit_column is not None and (payout_column is not None or not profit_column.strip()):
        raise OddsError("Name one column, with either --payout-column or --profit-column.")
    options = LogOptions(
        bet=bet_template,
        stake_column=stake_column,
        payout_column=payout_column,
        profit_column=profit_column,
        missing_is_loss=missing_is_loss,
        keep_totals=keep_totals,
        bet_column=bet_column,
        steps_taken=is_taken,
        bust_column=bust_column,
        time_column=time_column,
        by=tuple(dict.fromkeys(several(by))),
        sheet=sheet,
        decimal_mark=parse_mark(decimal_mark),
        date_order=parse_order(date_order),
    )
    with resolving(bet, db, terms | reading) as resolver, _bad_rows_file(bad_rows) as file:
        _require_one_way_to_bets(resolver.sources, bet_template, bet_column)
        catalogue = Catalogue(resolver, is_taken)
        options = replace(options, stake=_flat_stake(stake, house_of(resolver.settings)))
        for source in resolver.sources:
            options = replace(options, bet=catalogue.id_of(source, played_at(stake)))
            if stake_column is not None and not isinstance(source, str):
                # The log has the stakes played, so --stake can only be the one that the prizes are for.
                options = replace(options, stake=None)
        with _opened(sources, options) as opened:
            _check_first_rows(opened, catalogue)
            rules = _payout_rules(resolver.settings, terms, opened)
            listing = BadRows(opened[0].stream.connection, rules, file)
            tallies = tally_logs(opened, catalogue, rules, _word(scheme), listing)
            catalogue.require_steps()
            if bet is not None and stake is None and (usual := _stake_if_most_wins_are_impossible(tallies)):
                # Given the stakes played, a paytable's reader asks whether its bare payouts are money.
                resolver.one(resolver.sources[0], PlayedStakes((usual,)))
            _note_likely_causes(tallies, opened, rules)
        result = verdicts(tallies, options.by, rules, pool=pool, alpha=level)
        if steps is None:
            ask_whether_steps_were_taken(result, tallies, catalogue, pool=pool, alpha=level)
    return result
