"""Deals real cards to best play: one hand for `draw`, and many for `simulate`."""

import numpy as np

from oddsdb.core.arrays import Doubles, Ints, Random
from oddsdb.core.game import Player
from oddsdb.equipment.cards.draw_poker.best_play import best_play, draws_by_line, paid_lines
from oddsdb.equipment.cards.draw_poker.deals import HOLDS, JOKER, all_deals
from oddsdb.equipment.cards.draw_poker.machine import Machine
from oddsdb.equipment.cards.evaluator import suit_masks


def _as_sets(cards: Ints) -> Ints:
    sets: Ints = (1 << cards).sum(axis=1)
    return sets


def _look_up(dealt: Ints, deck_size: int) -> tuple[Ints, Ints]:
    """For rows of five cards: the place of each row's class in `Deals.sets`, and each card's bit in a hold."""
    masks = suit_masks(_as_sets(dealt)).T
    new_suits = np.argsort(np.argsort(-masks, axis=1), axis=1)
    suits = np.take_along_axis(new_suits, dealt // 13 % 4, axis=1)
    renamed = np.where(dealt == JOKER, JOKER, 13 * suits + dealt % 13)
    bits = np.argsort(np.argsort(renamed, axis=1), axis=1)
    return np.searchsorted(all_deals(deck_size).sets, _as_sets(renamed)), bits


def holds_of(machine: Machine, cards: list[int]) -> dict[tuple[int, ...], list[int]]:
    """For each choice of cards to keep, the draws that end on each line. Cards are numbered as in `deck.py`."""
    dealt = [JOKER if card == JOKER else 13 * (card % 4) + card // 4 for card in cards]
    (place,), (bits,) = _look_up(np.array([dealt]), machine.deck_size)
    counts = draws_by_line(machine, place).tolist()
    return {
        tuple(card for card, bit in zip(cards, bits, strict=True) if hold >> bit & 1): counts[hold]
        for hold in HOLDS
    }


def _top_ten(deck_size: int, random: Random, rounds: int) -> Ints:
    """The first ten cards of shuffled decks, by as many steps of a Fisher-Yates shuffle."""
    decks, rows = np.tile(np.arange(deck_size, dtype=np.int8), (rounds, 1)), np.arange(rounds)
    for top in range(10):
        other = random.integers(top, deck_size, size=rounds)
        decks[rows, top], decks[rows, other] = decks[rows, other], decks[rows, top]
    return decks[:, :10].astype(np.int64)


def player_of(machine: Machine) -> Player:
    holds = best_play(machine).holds
    nets = np.array([float(pay - 1) for pay in machine.lines.values()])

    def play(random: Random, rounds: int) -> Doubles:
        dealt, replacements = np.hsplit(_top_ten(machine.deck_size, random, rounds), 2)
        places, bits = _look_up(dealt, machine.deck_size)
        final = np.where(holds[places, None] >> bits & 1, dealt, replacements)
        return nets[paid_lines(machine, _as_sets(final))]

    return play
