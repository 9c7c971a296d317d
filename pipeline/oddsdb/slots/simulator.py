"""Plays whole rounds of a slot: the paid spin or the purchase, and every free spin that follows."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from oddsdb.core.game import Player
from oddsdb.slots.expectation import SlotCounter
from oddsdb.slots.machine import Machine
from oddsdb.slots.rules import BUY, Slot

# A round has no last spin, so its sum could overflow an integer. Floats are exact up to 2**53 steps.
Steps = NDArray[np.float64]
RoundPlayer = Callable[[np.random.Generator, int], Steps]

# Spins drawn at once.
_BATCH = 2**15
_ENDLESS = 2**62


def round_player(slot: Slot, wager: str) -> RoundPlayer:
    """It gives the steps that each round wins before `max_win`."""
    paid, free, feature = Machine(slot), Machine(slot.games[-1]), slot.free_spins
    bought = feature.purchase.spins if wager == BUY and feature and feature.purchase else 0
    max_spins = feature.max_spins if feature and feature.max_spins else _ENDLESS

    def play_batch(random: np.random.Generator, rounds: int) -> Steps:
        won, played, awarded = np.zeros(rounds), np.zeros(rounds, np.int64), np.full(rounds, bought)
        if not bought:
            won[:], awarded[:] = paid.spin(random, rounds)
        while (owed := np.minimum(awarded, max_spins) - played).any():
            waiting = np.flatnonzero(owed)
            owners = np.repeat(waiting, np.minimum(owed[waiting], _BATCH // len(waiting)))
            steps, more = free.spin(random, len(owners))
            won += np.bincount(owners, steps, rounds)
            np.add.at(awarded, owners, more)
            np.add.at(played, owners, 1)
        return won

    def play(random: np.random.Generator, rounds: int) -> Steps:
        batches = [play_batch(random, min(_BATCH, rounds - start)) for start in range(0, rounds, _BATCH)]
        return np.concatenate([np.empty(0), *batches])

    return play


def player(slot: Slot, wager: str) -> Player:
    # It refuses free spins that never end.
    SlotCounter(slot).expectation(slot)
    play, purchase = round_player(slot, wager), slot.free_spins and slot.free_spins.purchase
    stake = slot.steps(purchase.price if wager == BUY and purchase else Fraction(1))
    return lambda random, rounds: (np.minimum(play(random, rounds), slot.cap or np.inf) - stake) / stake
