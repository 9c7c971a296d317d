"""What can be bet on a slot: the paid spin, and the purchase of free spins."""

from dataclasses import dataclass
from fractions import Fraction

from oddsdb.slots.expectation import Expectation
from oddsdb.slots.rules import BUY, SPIN, Slot


@dataclass(frozen=True)
class Wager:
    name: str
    # In total bets. The mean win is before `max_win`.
    price: Fraction
    mean: Fraction
    spins_a_round: Fraction
    bought_spins: int = 0


def wagers_of(slot: Slot, expected: Expectation) -> list[Wager]:
    spin = Wager(SPIN, Fraction(1), expected.returned, 1 + expected.free_spins_per_paid_spin)
    if not (slot.free_spins and (purchase := slot.free_spins.purchase)):
        return [spin]
    spins = expected.spins_played({purchase.spins: Fraction(1)})
    return [spin, Wager(BUY, purchase.price, expected.worth_of(spins), spins, bought_spins=purchase.spins)]
