"""What can be bet on a slot: the paid spin, and the purchase of free spins."""

from dataclasses import dataclass
from fractions import Fraction

from oddsdb.games.own_games.slots.expectation import Expectation
from oddsdb.games.own_games.slots.rules import BUY, SPIN, Slot


@dataclass(frozen=True)
class Wager:
    name: str
    # In total bets. The mean win is before `max_win`.
    price: Fraction
    mean: Fraction
    spins_a_round: Fraction
    bought_spins: int = 0


def wagers_of(slot: Slot, expected: Expectation) -> list[Wager]:
    spin = Wager(SPIN, Fraction(1), expected.returned, 1 + expected.spins_played(expected.paid.awards))
    if not (slot.free_spins and (purchase := slot.free_spins.purchase)):
        return [spin]
    award = {purchase.spins: Fraction(1)}
    mean, spins = expected.of_free_spins(award), expected.spins_played(award)
    return [spin, Wager(BUY, purchase.price, mean, spins, bought_spins=purchase.spins)]
