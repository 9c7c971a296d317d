"""What happens to a bankroll in one session, for any bets side by side."""

from fractions import Fraction
from functools import cache
from math import floor
from typing import Any, Unpack

import polars as pl

from oddsdb.analysis.bankrolls import bankroll_and_goal, note_raises
from oddsdb.analysis.session_page import write_page
from oddsdb.core.decimals import decimal_text
from oddsdb.core.digits import significant
from oddsdb.core.errors import OddsError
from oddsdb.delivery.html_page import reserved_report
from oddsdb.intake.values.typed import Number, parse_positive, parse_whole, shown
from oddsdb.pricing.paid_bets import Staked, stacked
from oddsdb.pricing.resolver import BetOptions, staked_bets
from oddsdb.pricing.sources import Bets
from oddsdb.risk.sessions import PUBLISHED_LEVELS, Ending, Session
from oddsdb.risk.walks.steps import Steps, TooLargeError
from oddsdb.risk.walks.within import MAX_ROUNDS
from oddsdb.runtime.paths import StrPath
from oddsdb.runtime.progress import SILENT, Progress, note, with_notes

_PERCENTILES = {f"result_p{round(100 * level):02d}": level for level in PUBLISHED_LEVELS}
_SCHEMA = {
    "bet_id": str,
    **dict.fromkeys(("stake", "bankroll", "goal"), float),
    "rounds": int,
    **dict.fromkeys(("ruin_probability", "goal_probability", "ahead_probability"), float),
    **dict.fromkeys(("expected_rounds", "expected_result", *_PERCENTILES), float),
    "method": str,
}


def _rounds(rounds: Number | None, hours: Number | None, pace: Fraction | None) -> int:
    if (rounds is None) == (hours is None):
        raise OddsError("Give either --rounds, or --hours with --rounds-per-hour.")
    if rounds is not None:
        return parse_whole(rounds, "number of rounds", 1, MAX_ROUNDS)
    if pace is None:
        raise OddsError("--hours needs the pace of play. Add --rounds-per-hour.")
    exactly = parse_positive(hours, "number of hours") * pace
    played = f"{shown(hours)} hours at {decimal_text(pace)} rounds an hour"
    if not 1 <= exactly <= MAX_ROUNDS:
        raise OddsError(f"{played} must come to between 1 and {MAX_ROUNDS:,} rounds.")
    if exactly.denominator != 1:
        note(f"{played} leave time for {floor(exactly):,} whole rounds.")
    return floor(exactly)


def _pace(found: Staked, given: Fraction | None) -> Fraction | None:
    return given or (found.game.rounds_per_hour if found.game else None)


def _cost_per_hour(found: Staked, pace: Fraction) -> float:
    """As in the table house_games."""
    extra_edge = found.game.extra_edge if found.game else None
    if extra_edge:
        note(
            "A game's extra_edge counts in cost_per_hour alone. The other figures are for play without mistakes."
        )
    return significant(found.terms.stake * pace * (found.bet.house_edge + (extra_edge or 0)), 12)


def _question(found: Staked, bankroll: Number | None, goal: Number | None, rounds: int) -> Session:
    start, target = bankroll_and_goal(bankroll, goal, found.terms.stake)
    return Session(Steps.of(found.bet), rounds, start, target and target - (start or 0))


def _method(found: Staked, asked: Session, ending: Ending) -> str:
    """Each reason for `approximate` gets a note."""
    if asked.may_be_short_of_a_raise:
        note_raises(found.bet)
    if not ending.is_exact:
        note(
            f"The exact session of {found.bet.bet_id} is past the limit on work. Its payouts are spread over a "
            "coarser grid with the same RTP, and the figures are labelled approximate.",
            kind="grid",
        )
    is_exact = ending.is_exact and not asked.may_be_short_of_a_raise
    return "approximate" if found.bet.method == "exact" and not is_exact else found.bet.method


def _row(found: Staked, asked: Session, ending: Ending, pace: Fraction | None) -> pl.DataFrame:
    stake = found.terms.stake
    row: dict[str, Any] = {
        "bet_id": found.bet.bet_id,
        "stake": float(stake),
        "bankroll": asked.bankroll and float(stake * asked.bankroll),
        "goal": asked.to_goal and float(stake * ((asked.bankroll or 0) + asked.to_goal)),
        "rounds": asked.rounds,
        "ruin_probability": ending.ruin,
        "goal_probability": ending.goal if asked.to_goal else None,
        "ahead_probability": ending.ahead,
        "expected_rounds": significant(ending.expected_rounds, 10),
        # Wald's identity: every round played moves the expected balance by the bet's mean.
        "expected_result": significant(stake * asked.steps.mean * ending.expected_rounds, 10),
        **{name: significant(stake * ending.percentiles[level], 12) for name, level in _PERCENTILES.items()},
        "method": _method(found, asked, ending),
    }
    frame = pl.DataFrame([row], schema=_SCHEMA)
    if pace := _pace(found, pace):
        frame = frame.with_columns(cost_per_hour=_cost_per_hour(found, pace))
    return found.labelled(frame)


@with_notes
def session(
    bet_id: Bets,
    *,
    bankroll: Number | None = None,
    stake: Number | None = None,
    rounds: Number | None = None,
    hours: Number | None = None,
    rounds_per_hour: Number | None = None,
    goal: Number | None = None,
    report: StrPath | None = None,
    db: StrPath | None = None,
    progress: Progress = SILENT,
    **options: Unpack[BetOptions],
) -> pl.DataFrame:
    """A row for each bet, with the columns of the macro `session_odds`, in money from the player's side.

    Play stops below one stake, at the `goal`, or after the rounds. Without a `bankroll` the money is unlimited, and
    the balance starts at 0. `rounds_per_hour` adds `cost_per_hour`, the expected loss in an hour of play.
    """
    pace = None if rounds_per_hour is None else parse_positive(rounds_per_hour, "pace")
    page = None if report is None else reserved_report(report)
    bets = staked_bets(bet_id, stake, db, options)
    questions = [
        _question(found, bankroll, goal, _rounds(rounds, hours, _pace(found, pace))) for found in bets
    ]
    if bankroll is None:
        profit = "" if goal is None else " The balance starts at 0, so the goal is a profit."
        note(f"With no --bankroll the money is unlimited, and every round can be played.{profit}")

    # Bets with the same distribution are solved once.
    ending_of, solved = cache(Session.ending), []
    for found, asked in zip(bets, questions, strict=True):
        try:
            solved.append((found, asked, ending_of(asked)))
        except TooLargeError as error:
            raise TooLargeError(f"{found.bet.bet_id}: {error}") from error
    result = stacked(_row(*each, pace) for each in solved)
    if page:
        write_page(page, result, solved)
    return result
