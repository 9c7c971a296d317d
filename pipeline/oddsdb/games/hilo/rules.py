"""The rule card of hi-lo.

Every card is uniform over 13 ranks, ace low, and suits never matter. The player calls the next card,
and may cash out after any right call. A wrong call loses the stake.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import prod

from oddsdb.core.bets import Bet, Outcome
from oddsdb.core.decimals import decimal_text, floor_to, percent_text

CARDS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
CARD_NAMES = {"A": "ace", "J": "jack", "Q": "queen", "K": "king"}
ACE, KING = 1, 13
RANKS = range(ACE, KING + 1)
# A call is known by its number of winning ranks. No button wins on all 13.
CALLS = range(1, 13)
# The first two floor their multipliers, and the others do not. Only the last charges the rtp on every call.
ROUNDINGS = ("per_call", "once", "unrounded", "compounding")
FLOORED = ROUNDINGS[:2]
ROUNDING_LABELS = {
    "per_call": "Rounded on every call",
    "once": "Rounded once",
    "unrounded": "Not rounded",
    "compounding": "RTP charged on every call",
}
_CARD_RULES = (
    "All 13 ranks are equally likely on every draw, and the ace is low. A tie wins both calls on 2 to queen. "
    'On an ace or a king, a tie loses the call "higher or same" or "lower or same", and wins only the call "same".'
)
_ROUNDING_RULES = {
    "per_call": "Per call means that each call's fair multiplier is rounded down to 2 decimals, and so is the payout, "
    "which is their product times the RTP.",
    "once": "Once means that only the payout is rounded, down to 4 decimals. It is the product of the calls' fair "
    "multipliers times the RTP.",
    "unrounded": "Unrounded means that the payout is the product of the calls' fair multipliers times the RTP.",
    "compounding": "Compounding means that each call multiplies the payout by its fair multiplier times the RTP.",
}
# The skips that the `once` engine allows in a run.
SKIP_ALLOWANCE = 52


@dataclass(frozen=True)
class Button:
    rank: int
    name: str
    wins_on: range

    @property
    def card(self) -> str:
        return CARDS[self.rank - 1]

    @property
    def winning_ranks(self) -> int:
        return len(self.wins_on)


def buttons_on(rank: int) -> tuple[Button, Button]:
    """The two buttons of a card, the upper one first."""
    same = Button(rank, "same", range(rank, rank + 1))
    if rank == ACE:
        return Button(rank, "higher_or_same", range(ACE + 1, KING + 1)), same
    if rank == KING:
        return same, Button(rank, "lower_or_same", range(ACE, KING))
    return (
        Button(rank, "higher_or_same", range(rank, KING + 1)),
        Button(rank, "lower_or_same", range(ACE, rank + 1)),
    )


BUTTONS = tuple(button for rank in RANKS for button in buttons_on(rank))


def chance(calls: Sequence[int]) -> Fraction:
    """The chance that all these calls are right."""
    return Fraction(prod(calls), len(RANKS) ** len(calls))


@dataclass(frozen=True)
class Pricing:
    """A rounding rule and a configured return: all that decides what a run pays.

    >>> Pricing("per_call", Fraction("0.99")).payout([12]), Pricing("once", Fraction("0.99")).payout([12])
    (Fraction(53, 50), Fraction(429, 400))
    """

    rounding: str
    rtp: Fraction

    @property
    def decimals(self) -> int:
        return 2 if self.rounding == "per_call" else 4

    def step(self, winning_ranks: int) -> Fraction:
        """What a right call multiplies the run by."""
        fair = Fraction(len(RANKS), winning_ranks)
        return floor_to(fair, 2) if self.rounding == "per_call" else fair

    def shown_step(self, winning_ranks: int) -> Fraction:
        """What a button shows once a run is under way."""
        if self.rounding in FLOORED:
            return floor_to(self.step(winning_ranks), self.decimals)
        return self.step(winning_ranks) * (self.rtp if self.rounding == "compounding" else 1)

    def ticks(self, top: int, bottom: int, calls: int) -> int | Fraction:
        """What a run with steps of product top / bottom pays, in last decimals."""
        rtp = self.rtp**calls if self.rounding == "compounding" else self.rtp
        top, bottom = top * rtp.numerator * 10**self.decimals, bottom * rtp.denominator
        return top // bottom if self.rounding in FLOORED else Fraction(top, bottom)

    def cash_out(self, product: Fraction, calls: int) -> Fraction:
        return Fraction(self.ticks(product.numerator, product.denominator, calls), 10**self.decimals)

    def payout(self, calls: Sequence[int]) -> Fraction:
        return self.cash_out(prod(map(self.step, calls), start=Fraction(1)), len(calls))

    def bet_id(self, *parts: object) -> str:
        return "/".join([self._id_prefix, *map(str, parts)])

    def bet(self, path: str, what: str, outcomes: tuple[Outcome, ...], play: str = "") -> Bet:
        """`path` ends the id, and `what` says the same in words. `play` says how a run gets its calls."""
        return Bet(
            self.bet_id(path),
            f"Hi-lo {what} ({self._label})",
            outcomes,
            is_featured=False,
            variant=self.rounding,
            wager=path,
            rtp=self.rtp,
            variant_label=ROUNDING_LABELS[self.rounding],
            wager_label=what[0].upper() + what[1:],
            rules=f"{_CARD_RULES} {_ROUNDING_RULES[self.rounding]} {play}".rstrip(),
        )

    @cached_property
    def _id_prefix(self) -> str:
        return f"hilo/{self.rounding}/{decimal_text(self.rtp)}"

    @cached_property
    def _label(self) -> str:
        return f"{percent_text(self.rtp)}, {self.rounding.replace('_', ' ')}"
