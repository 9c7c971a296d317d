"""Trips is paid by the best five of the player's seven cards, whatever the dealer holds, and even after a fold."""

from collections.abc import Mapping
from fractions import Fraction

import numpy as np

from oddsdb.core.arrays import Doubles, Random
from oddsdb.equipment.cards.deck import deal
from oddsdb.equipment.cards.evaluator import CATEGORIES, CATEGORY_SHIFT, strength
from oddsdb.equipment.cards.frequencies import count_categories
from oddsdb.equipment.solved_wager import Ending, Solution, odds_label


def solve_trips(pays: Mapping[str, Fraction]) -> Solution:
    settled = {hand: Ending(hand, pays.get(f"trips_{hand}", Fraction(-1))) for hand in CATEGORIES}
    nets = np.array([float(ending.net_units) for ending in settled.values()])

    def play(random: Random, rounds: int) -> Doubles:
        won: Doubles = nets[strength(deal(1, 7, random, rounds)) >> CATEGORY_SHIFT]
        return won

    endings = {settled[hand]: count for hand, count in count_categories(7).items()}
    return Solution(endings, play, f"up to {odds_label(max(pays.values()))}")
