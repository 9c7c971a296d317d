"""A bankroll and a goal, in stakes."""

from fractions import Fraction

from oddsdb.core.bets import Bet
from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError
from oddsdb.intake.values.typed import Number, parse_positive, shown
from oddsdb.runtime.progress import note

MAX_UNITS = 10**9


def _units(amount: Number | None, what: str, stake: Fraction) -> Fraction | None:
    units = None if amount is None else parse_positive(amount, what) / stake
    if units is not None and units > MAX_UNITS:
        raise OddsError(f"The {what} {shown(amount)} is past the limit of {MAX_UNITS:,} stakes.")
    return units


def bankroll_and_goal(
    bankroll: Number | None, goal: Number | None, stake: Fraction
) -> tuple[Fraction | None, Fraction | None]:
    """From money to stakes."""
    start, target = _units(bankroll, "bankroll", stake), _units(goal, "goal", stake)
    if start is not None and start < 1:
        raise OddsError(
            f"The bankroll {shown(bankroll)} is less than one stake of {decimal_text(stake)}. Raise it."
        )
    if start is not None and target is not None and target <= start:
        raise OddsError(f"The goal {shown(goal)} must be above the bankroll: it is a balance, not a profit.")
    return start, target


def note_raises(bet: Bet) -> None:
    worst = min(outcome.net_units for outcome in bet.outcomes if outcome.probability)
    note(
        f"A round of {bet.bet_id} can lose {float(-worst):g} stakes. The player is taken to make every raise, even "
        "one that the balance would not cover, so the figures are labelled approximate.",
        kind="raises",
    )
