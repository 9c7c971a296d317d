"""A bet is an exact distribution of outcomes. This is all that shared code knows of any game."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Literal, NamedTuple

from oddsdb.core.decimals import sum_of_products
from oddsdb.core.errors import OddsError

if TYPE_CHECKING:
    import polars as pl

    from oddsdb.core.game import Player
    from oddsdb.core.jackpots import Jackpot

Method = Literal["exact", "bounded", "approximate", "simulated"]

# Starts the name of an outcome that stands for several payouts near its own.
LUMP = "about x"
_LOST = Fraction(-1)


@dataclass(frozen=True)
class Outcome:
    """One way a round can end. `net_units` excludes the stake: a lost stake is -1, a push 0."""

    name: str
    probability: Fraction
    net_units: Fraction


class SolvedPlay(NamedTuple):
    """The best play for some pays: how its rounds end, and a player who follows it."""

    outcomes: tuple[Outcome, ...]
    play: Player


@dataclass(frozen=True)
class Bet:
    """One stake, played one way. The id's first segment names the game."""

    bet_id: str
    name: str
    outcomes: tuple[Outcome, ...]
    is_featured: bool = True
    method: Method = "exact"
    # Labels, so that nobody has to parse an id: the wheel, shoe, rule set or rounding rule; the bet's name on its
    # table; and the configured return.
    variant: str | None = None
    wager: str | None = None
    rtp: Fraction | None = None
    # Whether a round is settled as several chips, hands or lines.
    is_paid_in_parts: bool = False
    # The variant, the wager and the payout as a reader writes them. Left out, `featured_bets` words them itself.
    variant_label: str | None = None
    wager_label: str | None = None
    payout_label: str | None = None
    # Whether the player has choices, which were solved for these pays. Under a cap, other choices can be better.
    has_best_play: bool = False
    # Solves those choices for other pays. It is given a function from each net result to the one that is paid.
    solve_again: Callable[[Callable[[Fraction], Fraction]], SolvedPlay] | None = field(
        default=None, compare=False, repr=False
    )
    # Whether only its edge and deviation are known. Its outcomes are then made up, and are never shown or tested.
    is_stand_in: bool = False
    # If some outcomes win a share of a progressive meter.
    jackpot: Jackpot | None = None
    # What its figures assume and its name does not say, in whole sentences.
    rules: str | None = None
    # Why `method` is not exact, in whole sentences.
    method_reason: str | None = None
    # Whether its edge and return are exact although `method` is not.
    has_exact_edge: bool = False
    # Whether it is an optional bet beside the main bets of a game.
    is_side_bet: bool = False
    # For a search: its name with abbreviations spelled out, if it has any, and what else players call it.
    full_name: str | None = None
    synonyms: tuple[str, ...] = ()

    @property
    def game(self) -> str:
        return self.bet_id.partition("/")[0]

    @property
    def house_edge_method(self) -> Method:
        return "exact" if self.has_exact_edge else self.method

    @property
    def is_lumped(self) -> bool:
        """Whether it can pay amounts that it does not list."""
        return self.method != "exact" and any(outcome.name.startswith(LUMP) for outcome in self.outcomes)

    @property
    def house_edge(self) -> Fraction:
        """For rules that choose between bets. Published edges come from the `bet_metrics` view."""
        return -sum_of_products((o.probability, o.net_units) for o in self.outcomes)


@dataclass(frozen=True)
class BetFrames:
    """Many exact bets of one game, as frames of integers instead of objects.

    `bets` has `bet_id`, `bet_name`, `is_featured` and `wager`. `outcomes` has `bet` (the row number in `bets`),
    `outcome`, `probability_numerator`, `probability_denominator`, `net_numerator` and `net_denominator`.
    Fractions need not be reduced; their terms must stay below 2**53.
    """

    game: str
    bets: pl.DataFrame
    outcomes: pl.DataFrame
    variant: str | None = None
    rtp: Fraction | None = None
    # Stored with the featured bets only, since a million copies would slow the build.
    rules: str | None = None


def require_true_prizes(bet: Bet) -> None:
    """For a verdict on real play. A sample can miss a jackpot, and an honest game that paid it would be accused."""
    if bet.jackpot and not bet.jackpot.amount:
        raise OddsError(
            f"{bet.bet_id} pays a jackpot whose amount is not known, so real play cannot be judged by it. Give the "
            "meter with --jackpot beside the paytable's file, or as `jackpot` in its entry under [own_games]."
        )
    if bet.method == "simulated" and bet.is_lumped:
        raise OddsError(
            f"The payouts of {bet.bet_id} are simulated and may miss rare prizes, so real play cannot be judged by "
            "them. Compare the actual return with the one that `oddsdb price` gives."
        )


def win_or_lose(
    chance: Fraction, payout: Fraction, win: str = "win", lose: str = "lose"
) -> tuple[Outcome, ...]:
    """The outcomes of a bet that pays `payout` (stake included) or nothing."""
    outcomes = (Outcome(win, chance, payout - 1), Outcome(lose, 1 - chance, _LOST))
    return tuple(outcome for outcome in outcomes if outcome.probability)
