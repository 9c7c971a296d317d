"""Audits logs of played rounds against the exact odds of their bets."""

from collections.abc import Iterable, Sequence
from datetime import date

import numpy as np
import polars as pl

from oddsdb.auditing.bad_rows import NOTED, BadRows, bad_rows_file
from oddsdb.auditing.catalogue import Catalogue
from oddsdb.auditing.given_bet import (
    ask_whether_prizes_are_money,
    at_logged_stake,
    require_use_for_busts,
    with_bets,
)
from oddsdb.auditing.log.keys import LogKeys
from oddsdb.auditing.log.opening import log_sources, open_logs
from oddsdb.auditing.log.rounds import Log
from oddsdb.auditing.log.unknown_names import require_known_names
from oddsdb.auditing.monitor.daily_rows import daily_rows
from oddsdb.auditing.options import (
    AuditOptions,
    groups_by_day,
    lower_case,
    parse_alpha,
    parse_flat_stake,
    parse_rounding,
    parse_since,
    parse_steps,
)
from oddsdb.auditing.payouts.explanations import note_likely_causes
from oddsdb.auditing.report.page import MOST_BAD_ROWS, write_page
from oddsdb.auditing.report.scope import log_file, require_no_seed_groups
from oddsdb.auditing.step_readings import ask_how_steps_were_logged
from oddsdb.auditing.tally import Tally, tally_logs
from oddsdb.auditing.terms import TermsInForce
from oddsdb.auditing.verdicts import verdicts
from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError
from oddsdb.core.words import counted
from oddsdb.delivery.html_page import reserved_report
from oddsdb.intake.tables.frames import Frame
from oddsdb.intake.values.dates import parse_order
from oddsdb.intake.values.numbers import parse_mark
from oddsdb.intake.values.typed import Number, several
from oddsdb.pricing.resolver import resolving
from oddsdb.runtime.paths import StrPath
from oddsdb.runtime.progress import SILENT, Progress, note, with_notes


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


def _note_allowances(tallies: Sequence[Tally]) -> None:
    for bet in (tally.bet for tally in tallies):
        if bet.is_lumped:
            checked = "checked only against the cap" if bet.rules.caps else "not checked one by one"
            note(f"{bet.bet_id} lists its payouts in lumps, so its rows are {checked}.")
        if bet.extra_edge and not bet.run:
            note(f"The limits of {bet.name} allow for its extra edge of {100 * bet.extra_edge:.6g}%.")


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
    sources, groups = log_sources(logs), tuple(dict.fromkeys(several(by)))
    page = None if report is None else reserved_report(report)
    caps = {"max_profit": max_profit, "max_payout": max_payout, "max_multiplier": max_multiplier}
    terms = {"decimals": decimals, "rounding": parse_rounding(rounding), **caps}
    reading = {"rest_loses": rest_loses, "pays": pays, "prizes_for": prizes_for, "jackpot": jackpot}
    if bet is None and (rest_loses or pays or prizes_for is not None or jackpot is not None):
        raise OddsError(
            "--rest-loses, --pays, --prizes-for and --jackpot are for a paytable. Name it with --bet FILE."
        )
    if profit_column is not None and (payout_column is not None or not profit_column.strip()):
        raise OddsError("Name one column, with either --payout-column or --profit-column.")
    options = AuditOptions(
        alpha=parse_alpha(alpha),
        pool=pool,
        monitor=monitor,
        since=parse_since(since, monitor),
        scheme=lower_case(scheme),
        bet=bet_template,
        stake=parse_flat_stake(stake),
        stake_column=stake_column,
        payout_column=payout_column,
        profit_column=profit_column,
        missing_is_loss=missing_is_loss,
        keep_totals=keep_totals,
        bet_column=bet_column,
        steps=parse_steps(steps),
        bust_column=bust_column,
        time_column=time_column,
        by=groups_by_day(groups) if monitor else groups,
        sheet=sheet,
        decimal_mark=parse_mark(decimal_mark),
        date_order=parse_order(date_order),
    )
    with resolving(bet, db, terms | reading) as resolver, bad_rows_file(bad_rows) as file:
        options, listed = with_bets(resolver, options, stake)
        require_use_for_busts(options)
        with open_logs(sources, options) as opened:
            if page:
                require_no_seed_groups(opened)
            catalogue = Catalogue(resolver, TermsInForce(resolver, terms, opened), options)
            if listed:
                catalogue.enter(options.name, at_logged_stake(listed, resolver, opened[0], stake))
            _check_first_rows(opened, catalogue)
            listing = BadRows(opened[0], file, MOST_BAD_ROWS if page else NOTED)
            tallies = tally_logs(opened, catalogue, listing)
            catalogue.require_steps()
            if listed and stake is None:
                ask_whether_prizes_are_money(resolver, tallies)
            _require_jackpots_as_given(tallies)
            _note_allowances(tallies)
            note_likely_causes(tallies, opened)
            files = list(map(log_file, opened)) if page else []
        result = daily_rows(tallies, options) if monitor else verdicts(tallies, options)
        ask_how_steps_were_logged(result, tallies, catalogue)
    if page:
        write_page(page, result, files, catalogue, listing)
    return result
