"""A house's terms turn a bet into money: its payouts are rounded to the currency's decimals, and then capped.

Cashback comes on top, and is no part of a payout. Bankrolls and edges count it. Prizes, logs and a table's win do not.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import floor
from typing import Literal

from oddsdb.core.bets import Bet
from oddsdb.core.decimals import decimal_text, percent_text
from oddsdb.core.errors import OddsError

Rounding = Literal["down", "nearest"]

_ROUNDED_WHOLE = "A round's total is rounded once, and a house may round each chip, hand or line by itself."
_OUTDATED_PLAY = (
    "The play is the one that is best without a cap, and under the cap other play may return more."
)


@dataclass(frozen=True, kw_only=True)
class House:
    """The terms that hold at every stake. `max_profit` and `max_payout` are money, without and with the stake."""

    decimals: int | None = None
    rounding: Rounding = "down"
    max_profit: Fraction | None = None
    max_payout: Fraction | None = None
    max_multiplier: Fraction | None = None
    # The share of each round's first stake that comes back, however the round ends. It is neither rounded nor capped.
    cashback: Fraction | None = None

    @property
    def has_cap(self) -> bool:
        return (self.max_profit, self.max_payout, self.max_multiplier) != (None, None, None)

    @property
    def changes_payouts(self) -> bool:
        return self.has_cap or self.decimals is not None

    @property
    def changes_results(self) -> bool:
        return self.changes_payouts or bool(self.cashback)

    @property
    def without_cashback(self) -> "House":
        return replace(self, cashback=None)

    def cap(self, stake: Fraction) -> Fraction | None:
        """The most that a round at this stake pays, the stake included."""
        caps = (
            None if self.max_profit is None else stake + self.max_profit,
            self.max_payout,
            None if self.max_multiplier is None else stake * self.max_multiplier,
        )
        return min((cap for cap in caps if cap is not None), default=None)

    def rounded(self, amount: Fraction) -> Fraction:
        """
        >>> [str(House(decimals=2, rounding=way).rounded(Fraction("0.105"))) for way in ("down", "nearest")]
        ['1/10', '11/100']
        """
        if self.decimals is None:
            return amount
        coins = amount * 10**self.decimals + (Fraction(1, 2) if self.rounding == "nearest" else 0)
        return Fraction(floor(coins), 10**self.decimals)

    def __str__(self) -> str:
        way = "down" if self.rounding == "down" else "to the nearest"
        parts = [] if self.decimals is None else [f"payouts rounded {way} at {self.decimals} decimals"]
        caps = {"profit": self.max_profit, "payout": self.max_payout, "multiplier": self.max_multiplier}
        parts += [f"a maximum {name} of {decimal_text(cap)}" for name, cap in caps.items() if cap is not None]
        parts += [f"cashback of {percent_text(self.cashback)}"] if self.cashback else []
        return ", ".join(parts) or "no rounding and no cap"


@dataclass(frozen=True)
class Terms:
    """One stake at one house."""

    stake: Fraction = Fraction(1)
    house: House = House()

    def __post_init__(self) -> None:
        stake, cap = decimal_text(self.stake), self.house.cap(self.stake)
        if self.house.rounded(self.stake) != self.stake:
            raise OddsError(
                f"The stake {stake} is finer than a currency of {self.house.decimals} decimals. "
                "Change the stake, or raise --decimals."
            )
        if cap is not None and cap < self.stake:
            raise OddsError(
                f"A payout is capped at {decimal_text(cap)}, which is below the stake of {stake}. "
                "Raise the cap, or lower the stake."
            )

    def payout(self, multiplier: Fraction) -> Fraction:
        """The money that a round pays, the stake included. A round is rounded and capped as a whole."""
        amount, cap = self.house.rounded(self.stake * multiplier), self.house.cap(self.stake)
        return amount if cap is None else min(amount, cap)

    def net_units(self, net_units: Fraction) -> Fraction:
        return self.payout(1 + net_units) / self.stake - 1

    @property
    def without_cashback(self) -> "Terms":
        return replace(self, house=self.house.without_cashback)

    def with_cashback(self, paid_net: Fraction) -> Fraction:
        """What a round adds to the player's balance, in stakes."""
        return paid_net + (self.house.cashback or 0)

    def credited(self, paid: Bet) -> Bet:
        """A bet as `paid`, with cashback in each result. Every choice earns the same, so the best play stays."""
        if not self.house.cashback:
            return paid
        outcomes = tuple(replace(o, net_units=self.with_cashback(o.net_units)) for o in paid.outcomes)
        return replace(paid, outcomes=outcomes, solve_again=None)

    def paid(self, bet: Bet) -> Bet:
        """The bet as this house pays it, with its play solved for those pays where the game can do that."""
        if not self.house.changes_payouts:
            return bet
        outcomes = tuple(replace(o, net_units=self.net_units(o.net_units)) for o in bet.outcomes)
        if bet.solve_again and outcomes != bet.outcomes:
            outcomes = bet.solve_again(self.net_units).outcomes
        doubts = [_ROUNDED_WHOLE] if self.rounds_parts(bet) else []
        doubts += [_OUTDATED_PLAY] if self.outdates_play(bet) else []
        return replace(
            bet,
            outcomes=outcomes,
            solve_again=None,
            method="approximate" if bet.method == "exact" and doubts else bet.method,
            method_reason=" ".join(filter(None, [bet.method_reason, *doubts])) or None,
            has_exact_edge=bet.has_exact_edge and outcomes == bet.outcomes,
        )

    def rounds_parts(self, bet: Bet) -> bool:
        """Whether it could matter that a house may round each chip or hand by itself."""
        return bet.is_paid_in_parts and self.rounds_any(bet)

    def outdates_play(self, bet: Bet) -> bool:
        """Whether the cap cuts a prize of a bet whose play stays as it was solved without the cap."""
        cap = self.house.cap(self.stake)
        if cap is None or not bet.has_best_play or bet.solve_again:
            return False
        return self.house.rounded(self.stake * (1 + max(o.net_units for o in bet.outcomes))) > cap

    def rounds_any(self, bet: Bet) -> bool:
        amounts = (self.stake * (1 + outcome.net_units) for outcome in bet.outcomes)
        return any(self.house.rounded(amount) != amount for amount in amounts)

    def added_edges(self, bet: Bet) -> tuple[Fraction, Fraction]:
        """What rounding adds to the bet's edge, and what the cap then adds."""
        uncapped = Terms(self.stake, House(decimals=self.house.decimals, rounding=self.house.rounding))
        rounded = uncapped.paid(bet).house_edge
        return rounded - bet.house_edge, self.paid(bet).house_edge - rounded

    def __str__(self) -> str:
        return f"a stake of {decimal_text(self.stake)}, {self.house}"
