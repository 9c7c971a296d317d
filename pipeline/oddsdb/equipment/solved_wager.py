"""Wagers in which the player has choices, so that the best play depends on the payouts."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from oddsdb.core.bets import Bet, Outcome
from oddsdb.core.game import Offer, Player, on_first_round
from oddsdb.core.wagers import Pays, RawRows
from oddsdb.intake.values.payouts import payout_text


class Ending(NamedTuple):
    """One way a round can end, with all the money that was at risk by then."""

    name: str
    net_units: Fraction
    wagered_units: int = 1


@dataclass(frozen=True)
class Solution:
    """A wager under the best play for one paytable."""

    # Counts on any scale.
    endings: Mapping[Ending, int | Fraction]
    # Deals cards and follows the strategy. It never draws from `endings`.
    play: Player
    payout_label: str
    # The wager's rows of `raw.<game>_choices`, which only a build needs.
    choices: Callable[[], Iterable[Mapping[str, Any]]] = tuple


@dataclass(frozen=True)
class SolvedWager:
    """It stands in `table_game` where a `Wager` does, and is solved anew for the payouts in the settings."""

    # The bet's id without its game.
    path: str
    name: str
    wager_label: str
    # The lines of the paytable that can pay it.
    lines: Sequence[str]
    solve: Callable[[Pays], Solution]
    # A side bet is one chip, and leaves the player no choice.
    is_side_bet: bool = False
    variant: str | None = None
    variant_label: str | None = None
    # Solving takes seconds, so the odds are read from the database where it has them for these payouts.
    is_slow: bool = False
    # How it is played. Its bet's rules go on to list the payouts, if it has several.
    rules: str = ""

    def _bet(self, game: str, solution: Solution, pays: Pays) -> Bet:
        total = sum(solution.endings.values())
        endings = sorted(solution.endings.items(), key=lambda item: (-item[0].net_units, item[0].name))
        return Bet(
            f"{game}/{self.path}",
            self.name,
            tuple(Outcome(end.name, Fraction(ways, total), end.net_units) for end, ways in endings if ways),
            variant=self.variant,
            wager=self.path.rpartition("/")[2],
            is_paid_in_parts=not self.is_side_bet,
            has_best_play=not self.is_side_bet,
            variant_label=self.variant_label,
            wager_label=self.wager_label,
            payout_label=solution.payout_label,
            rules=with_payouts(self.rules, self.lines, pays) or None,
            is_side_bet=self.is_side_bet,
        )

    def listed(self, game: str, pays: Pays) -> tuple[Bet, RawRows]:
        solution = self.solve(pays)
        wagered = sum(ending.wagered_units * ways for ending, ways in solution.endings.items())
        facts = {"average_wager_units": Fraction(wagered, sum(solution.endings.values()))}
        return self._bet(game, solution, pays), {"wagers": [facts], "choices": solution.choices()}

    def offer(self, game: str, pays: Pays) -> Offer:
        if self.is_slow:
            return Offer(play=on_first_round(lambda: self.solve(pays).play))
        solution = self.solve(pays)
        return Offer(self._bet(game, solution, pays), solution.play)


def with_payouts(rules: str, lines: Sequence[str], pays: Pays) -> str:
    """A bet's rules, and then what each of its lines pays. A single line is left to the payout's label.

    >>> with_payouts("One deck.", ["full_house", "flush"], {"full_house": Fraction(3), "flush": Fraction(3, 2)}.get)
    'One deck. Payouts: full house (3 to 1), flush (3 to 2).'
    """
    payouts = ", ".join(f"{line.replace('_', ' ')} ({odds_label(pays(line))})" for line in lines)
    return f"{rules} Payouts: {payouts}.".lstrip() if len(lines) > 1 else rules


def odds_label(net_units: Fraction) -> str:
    """
    >>> [odds_label(Fraction(net)) for net in ("1000", "3/2", "0", "-1/2", "-1")]
    ['1,000 to 1', '3 to 2', 'push', '1 for 2', 'nothing']
    """
    if net_units > 0:
        return f"{net_units.numerator:,} to {net_units.denominator:,}"
    if net_units in (0, -1):
        return "nothing" if net_units else "push"
    return payout_text(net_units)
