"""A progressive jackpot: a meter of money, of which some outcomes win a share."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING

from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError

if TYPE_CHECKING:
    from oddsdb.core.bets import Bet

# In stakes, like any other payout's limit.
MAX_METER = 10**12
# Ends the name of a bet whose meter nobody gave, so that no sheet shows its figures as the whole game's.
EMPTY = " (empty jackpot)"


@dataclass(frozen=True)
class Jackpot:
    """The meter is money, so a bet's outcomes hold for one `amount` and one `stake`. An amount of 0 was not given."""

    # By the outcome's name.
    shares: Mapping[str, Fraction] = field(hash=False)
    amount: Fraction
    stake: Fraction
    # Whether a winner also gets the stake back, as in a table of pays "to 1".
    keeps_stake: bool
    # For a game with choices: the bet under best play for a meter of so many stakes.
    solve: Callable[[Fraction], Bet] | None = field(default=None, compare=False, repr=False)

    @property
    def meter(self) -> Fraction:
        """In stakes."""
        return self.amount / self.stake

    def payout(self, outcome: str) -> Fraction:
        """In stakes, the stake included."""
        return self.shares[outcome] * self.meter + self.keeps_stake

    def as_text(self) -> str:
        return json.dumps([dict(self.shares), self.amount, self.stake, self.keeps_stake], default=str)

    @staticmethod
    def from_text(text: str) -> Jackpot:
        shares, amount, stake, keeps_stake = json.loads(text)
        by_outcome = {name: Fraction(share) for name, share in shares.items()}
        return Jackpot(by_outcome, Fraction(amount), Fraction(stake), keeps_stake)


def meter_in_stakes(amount: Fraction, stake: Fraction) -> Fraction:
    if amount > MAX_METER * stake:
        raise OddsError(f"The jackpot is over the limit of {MAX_METER:,} stakes. Check it and the stake.")
    return amount / stake


def share_name(share: Fraction) -> str:
    """
    >>> share_name(Fraction(1)), share_name(Fraction(1, 40)), share_name(Fraction(1, 3))
    ('jackpot', '2.5% of jackpot', '1/3 of jackpot')
    """
    percent = decimal_text(100 * share)
    part = str(share) if "/" in percent else f"{percent}%"
    return "jackpot" if share == 1 else f"{part} of jackpot"


def has_frozen_play(bet: Bet) -> bool:
    """Whether its best play depends on the meter, and cannot be solved again. So it is with a stored bet."""
    return bet.jackpot is not None and bet.has_best_play and not bet.jackpot.solve


def at_meter(bet: Bet, amount: Fraction, stake: Fraction) -> Bet:
    """A bet with a jackpot, when the meter holds `amount` and the player stakes `stake`."""
    assert bet.jackpot
    jackpot = replace(bet.jackpot, amount=amount, stake=stake)
    if meter_in_stakes(amount, stake) == bet.jackpot.meter:
        return replace(bet, jackpot=jackpot)
    if has_frozen_play(bet):
        raise OddsError(
            f"The play of {bet.bet_id} is solved for its jackpot at a stake of {decimal_text(bet.jackpot.stake)}. "
            "For another stake, give the paytable's file, or change `stake` in its entry under [own_games]."
        )
    if jackpot.solve:
        solved = jackpot.solve(jackpot.meter)
        return replace(
            bet, outcomes=solved.outcomes, solve_again=solved.solve_again, rules=solved.rules, jackpot=jackpot
        )
    outcomes = tuple(
        replace(outcome, net_units=jackpot.payout(outcome.name) - 1)
        if outcome.name in jackpot.shares
        else outcome
        for outcome in bet.outcomes
    )
    return replace(bet, outcomes=outcomes, jackpot=jackpot)


def meter_note(subject: str, amount: Fraction, stake: Fraction) -> str:
    at_stake = f"at a stake of {decimal_text(stake)}"
    if amount:
        return f"{subject}: the figures are for a jackpot that stands at {decimal_text(amount)}, {at_stake}."
    return (
        f"{subject}: the figures are those of an empty meter, {at_stake}. Give the jackpot with --jackpot, or "
        "as `jackpot` in the file's entry under [own_games]."
    )
