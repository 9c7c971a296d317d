"""Best play of every deal, counted in integers. docs/video-poker.md works through the method.

Of holds with equal expected return, the one with the lower variance is played, and then the one that keeps more cards.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from math import lcm

import numpy as np
from numpy.typing import NDArray

from oddsdb.core.arrays import Array, Doubles, Ints
from oddsdb.core.bets import Outcome
from oddsdb.equipment.cards.draw_poker.deals import HOLDS, KEEP_ALL, Deals, all_deals
from oddsdb.equipment.cards.draw_poker.hands import Hand, Wild
from oddsdb.equipment.cards.draw_poker.machine import Machine
from oddsdb.equipment.cards.draw_poker.made_hands import Shapes, shapes_of, shows

_MOST_CARDS_FIRST = np.array(sorted(HOLDS, key=lambda hold: -hold.bit_count()))
# The totals of this many deals stay in the processor's cache.
_BATCH = 4096


@dataclass(frozen=True, eq=False)
class BestPlay:
    machine: Machine
    # The hold for each of `Deals.sets`.
    holds: NDArray[np.int8]
    # How often each of the machine's lines is the final hand, among equally likely deals and draws.
    combinations: tuple[int, ...]
    # Of the results of two hands that are drawn to one deal, each from its own copy of the remaining deck.
    covariance: float

    @property
    def outcomes(self) -> tuple[Outcome, ...]:
        total = sum(self.combinations)
        lines = zip(self.machine.lines.items(), self.combinations, strict=True)
        return tuple(Outcome(name, Fraction(count, total), pay - 1) for (name, pay), count in lines if count)


def _wild_order(machine: Machine) -> tuple[int, ...]:
    return tuple(sorted(range(len(machine.hands)), key=lambda line: -machine.pays[line]))


def _lines(cards: Shapes, hands: tuple[Hand, ...], wild_order: tuple[int, ...]) -> Ints:
    shown = [shows(cards, hand) for hand in hands]
    highest = np.select(shown, list(range(len(hands))), len(hands))
    best_paid = np.select([shown[line] for line in wild_order], wild_order, len(hands))
    return np.where(cards.wilds > 0, best_paid, highest)


def paid_lines(machine: Machine, sets: Ints) -> Ints:
    """The line that pays each set: the highest listed hand that it makes, or with a wild card the best paid."""
    return _lines(shapes_of(sets, machine.wild), machine.hands, _wild_order(machine))


@dataclass(frozen=True, eq=False)
class _Tally:
    """What the paytables of one game share, whatever they pay."""

    deals: Deals
    # The line of each deal as it stands.
    lines: Ints
    # For each class of held cards and each line, the five-card hands that contain those cards and make that line.
    containing: Ints

    def totals(self, pays: Array, places: slice | Ints, sums: Array) -> Array:
        """For each hold of these deals, the pays of all its draws, scaled to `common_draws`.

        `sums` is `containing @ pays`. It counts hands that take a discard back, and inclusion-exclusion removes them.
        """
        totals = np.concatenate([sums.take(self.deals.held_class[:, places]), pays[self.lines[places]][None]])
        for card in range(5):
            discarded, kept = totals.reshape(-1, 2, 1 << card, totals.shape[1]).swapaxes(0, 1)
            discarded -= kept
        totals *= (self.deals.common_draws // self.deals.draws)[:, None]
        return totals


@cache
def _dealt_shapes(wild: Wild, deck_size: int) -> Shapes:
    return shapes_of(all_deals(deck_size).sets, wild)


@lru_cache(maxsize=8)
def _tally(wild: Wild, deck_size: int, hands: tuple[Hand, ...], wild_order: tuple[int, ...]) -> _Tally:
    deals = all_deals(deck_size)
    lines = _lines(_dealt_shapes(wild, deck_size), hands, wild_order)
    counts = np.zeros((len(deals.class_sizes), len(hands) + 1), dtype=np.int64)
    for held in deals.held_class:
        np.add.at(counts.ravel(), held * counts.shape[1] + lines, deals.weights)
    return _Tally(deals, lines, counts // deals.class_sizes[:, None])


def _tally_of(machine: Machine) -> _Tally:
    order = _wild_order(machine) if machine.wild else tuple(range(len(machine.hands)))
    return _tally(machine.wild, machine.deck_size, machine.hands, order)


def _exact_array(numbers: list[int], deals: Deals) -> Array:
    """Python's own integers are slow, and are used only where totals could overflow."""
    return np.array(numbers, dtype=np.int64 if max(numbers) * deals.common_draws < 2**63 else object)


def _best_holds(tally: _Tally, whole_pays: list[int]) -> tuple[Ints, Doubles]:
    """Each deal's best hold, and that hold's total."""
    pays = _exact_array(whole_pays, tally.deals)
    squares = _exact_array([pay**2 for pay in whole_pays], tally.deals)
    pay_sums, square_sums = tally.containing @ pays, tally.containing @ squares
    count = len(tally.lines)
    holds, values = np.empty(count, dtype=np.int64), np.empty(count)
    for start in range(0, count, _BATCH):
        batch = slice(start, start + _BATCH)
        totals = tally.totals(pays, batch, pay_sums)
        values[batch] = best = totals.max(axis=0)
        is_best = totals == best
        holds[batch] = is_best.argmax(axis=0)
        if len(tied := np.flatnonzero(is_best.sum(axis=0) > 1)):
            spreads = tally.totals(squares, start + tied, square_sums)
            spreads[~is_best[:, tied]] = spreads.max() + 1
            holds[start + tied] = _MOST_CARDS_FIRST[spreads[_MOST_CARDS_FIRST].argmin(axis=0)]
    return holds, values


def _final_hands(tally: _Tally, holds: Ints) -> tuple[int, ...]:
    """The same inclusion-exclusion for the chosen holds, gathered by class before it meets the lines."""
    deals = tally.deals
    by_class = np.zeros(len(deals.class_sizes), dtype=np.int64)
    by_line = np.zeros(tally.containing.shape[1], dtype=np.int64)
    for hold, draws in zip(HOLDS, deals.draws, strict=True):
        places = np.flatnonzero(holds == hold)
        weights = deals.weights[places] * (deals.common_draws // draws)
        for wider in (other for other in HOLDS if other & hold == hold):
            signed = weights * (-1) ** (wider ^ hold).bit_count()
            if wider == KEEP_ALL:
                np.add.at(by_line, tally.lines[places], signed)
            else:
                np.add.at(by_class, deals.held_class[wider][places], signed)
    return tuple((by_line + by_class @ tally.containing).tolist())


@lru_cache(maxsize=32)
def best_play(machine: Machine) -> BestPlay:
    tally = _tally_of(machine)
    unit = lcm(*(pay.denominator for pay in machine.pays))
    holds, totals = _best_holds(tally, [int(pay * unit) for pay in machine.lines.values()])
    # Given the deal two hands are independent, so their covariance is the variance of the deal's expected return.
    returns = totals / float(unit * tally.deals.common_draws)
    chances = tally.deals.weights / tally.deals.weights.sum()
    covariance = np.sum(chances * (returns - np.sum(chances * returns)) ** 2)
    return BestPlay(machine, holds.astype(np.int8), _final_hands(tally, holds), float(covariance))


def draws_by_line(machine: Machine, place: int) -> Ints:
    """For each hold of the deal at this place in `Deals.sets`, how many of its draws end on each line."""
    tally = _tally_of(machine)
    deals, one_line = tally.deals, np.eye(len(machine.lines), dtype=np.int64)
    scaled = [tally.totals(pays, slice(place, place + 1), tally.containing @ pays) for pays in one_line]
    counts: Ints = np.hstack(scaled) // (deals.common_draws // deals.draws)[:, None]
    return counts
