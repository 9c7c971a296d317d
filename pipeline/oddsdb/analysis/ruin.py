"""The risk of any bet, for any numbers."""

from bisect import bisect_left
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from math import ceil
from typing import Unpack

import polars as pl

from oddsdb.analysis.bankrolls import MAX_UNITS, bankroll_and_goal, note_raises
from oddsdb.core.chances import chance_text
from oddsdb.core.errors import OddsError
from oddsdb.intake.values.typed import Number, parse_number, parse_whole, shown
from oddsdb.pricing.paid_bets import Staked, stacked
from oddsdb.pricing.resolver import BetOptions, staked_bets
from oddsdb.pricing.sources import Bets
from oddsdb.risk.walks.lifetime import bankrolls_around, lifetime_ruin, ruinous_falls
from oddsdb.risk.walks.steps import Ruin, Steps
from oddsdb.risk.walks.to_goal import ruin_before_goal
from oddsdb.risk.walks.within import MAX_ROUNDS, ruin_within
from oddsdb.runtime.paths import StrPath
from oddsdb.runtime.progress import SILENT, Progress, note, with_notes

_SCHEMA = {
    "bet_id": str,
    "stake": float,
    "bankroll": float,
    "bankroll_units": float,
    "goal_units": float,
    "rounds": int,
    **dict.fromkeys(("ruin_probability", "ruin_lower", "ruin_upper", "expected_rounds"), float),
    "method": str,
}


def _least_bankroll(
    solve: Callable[[Fraction], Ruin], risk: Fraction, goal: Fraction | None, first_tried: tuple[int, int]
) -> Fraction:
    """The smallest whole bankroll whose ruin is surely no more than `risk`. Ruin falls as the bankroll rises.

    The search starts in the range `first_tried`, below which no bankroll may suffice.
    """

    def suffices(units: int) -> bool:
        return solve(Fraction(units)).upper <= risk * (1 + 1e-11)

    most = MAX_UNITS if goal is None else ceil(goal) - 1
    low, high = (min(units, most) for units in first_tried)
    while not suffices(high):
        if high >= most:
            raise OddsError(
                f"No bankroll of up to {most:,} units meets that risk: at {most:,} ruin has the chance "
                f"{chance_text(solve(Fraction(most)).upper)}. Accept more risk, or limit the --rounds."
            )
        low, high = high + 1, min(4 * high, most)
    return Fraction(low + bisect_left(range(low, high), True, key=suffices))


def _expected_balance(
    steps: Steps, bankroll: Fraction, expected_rounds: float | None, is_limited: bool
) -> Fraction | None:
    """In units, when play stops. None if it may never stop, or if the walk was not solved exactly.

    `is_limited` says that a goal or a number of rounds stops play, as well as ruin.
    """
    if not is_limited and steps.mean <= 0 and steps.nets[0] < 0:
        shortest, longest = ruinous_falls(steps, bankroll)
        if shortest == longest:
            return bankroll - shortest
    if is_limited and steps.mean == 0 and steps.moving:
        return bankroll
    if expected_rounds is None:
        return None
    # Wald's identity. Where nearly all is lost the sum cancels, so the solver's noise is rounded away first.
    change = Fraction(f"{steps.mean * expected_rounds:.10g}")
    lowest = min(bankroll, 1 + steps.nets[0])
    return max(bankroll + change, lowest)


def _row(
    found: Staked, bankroll: Number | None, goal: Number | None, rounds: int | str | None, risk: Number | None
) -> pl.DataFrame:
    bet, unit = found.bet, found.terms.stake
    units, target = bankroll_and_goal(bankroll, goal, unit)
    horizon = None if rounds is None else parse_whole(rounds, "number of rounds", 1, MAX_ROUNDS)
    if units is None and target is not None and target <= 1:
        raise OddsError(f"The goal {shown(goal)} must be above one stake: it is a balance, not a profit.")
    steps = Steps.of(bet)

    @cache
    def solve(units: Fraction) -> Ruin:
        if horizon is not None:
            walked = ruin_within(steps, [units], [horizon], target)[0][0]
        elif target is not None:
            walked = ruin_before_goal(steps, units, target)
        else:
            walked = lifetime_ruin(steps, units)
        return walked.qualified(steps, units, target, horizon)

    is_limited = horizon is not None or target is not None
    is_certain = not is_limited and steps.mean <= 0 and steps.nets[0] < 0
    why = "against a house edge" if steps.mean else "even in a fair game"
    certainty = f"With neither --goal nor --rounds, ruin is certain {why}, whatever the bankroll."
    if units is None:
        accepted = parse_number(risk, "risk")
        if not 0 < accepted < 1:
            raise OddsError(f"The risk {shown(risk)} must lie between 0 and 1. Write it like 0.01 or 1%.")
        if is_certain:
            raise OddsError(f"{certainty} Give one of them.")
        has_formula = not is_limited and steps.nets[0] < 0
        first_tried = bankrolls_around(steps, accepted) if has_formula else (1, 1)
        units = _least_bankroll(solve, accepted, target, first_tried)
    elif is_certain:
        note(certainty)

    solved = solve(units)
    row = {
        "bet_id": bet.bet_id,
        "stake": float(unit),
        "bankroll": float(units * unit),
        "bankroll_units": float(units),
        "goal_units": None if target is None else float(target),
        "rounds": horizon,
        **solved.columns(),
    }
    if solved.may_be_short_of_a_raise:
        note_raises(bet)
    if not solved.is_solved:
        note("The exact walk is past the limit on work. The truth lies between ruin_lower and ruin_upper.")
    if bet.method != "exact":
        row["method"] = bet.method
    balance = _expected_balance(steps, units, solved.expected_rounds, is_limited)
    return found.labelled(pl.DataFrame([row], schema=_SCHEMA)).with_columns(
        expected_balance=pl.lit(None if balance is None else float(balance * unit), pl.Float64)
    )


@with_notes
def ruin(
    bet_id: Bets,
    *,
    bankroll: Number | None = None,
    goal: Number | None = None,
    rounds: int | str | None = None,
    stake: Number | None = None,
    risk: Number | None = None,
    db: StrPath | None = None,
    progress: Progress = SILENT,
    **options: Unpack[BetOptions],
) -> pl.DataFrame:
    """A row for each bet, with `ruin_probability`, `expected_rounds` and `expected_balance`.

    `ruin_probability` is null where `ruin_lower` and `ruin_upper` are over a point apart.
    `bankroll`, `goal`, `stake` and `expected_balance` share a currency.
    With `risk` in place of `bankroll`, the row is that of the smallest whole `bankroll_units` that meets it.
    """
    if (bankroll is None) == (risk is None):
        raise OddsError("Give either --bankroll, or --risk to find the bankroll.")
    return stacked(
        _row(found, bankroll, goal, rounds, risk) for found in staked_bets(bet_id, stake, db, options)
    )
