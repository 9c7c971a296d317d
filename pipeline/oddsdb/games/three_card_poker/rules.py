"""The player antes, sees three cards, and folds or adds an equal play bet. The dealer needs queen high.

If the dealer has less, the ante wins and the play bet pushes. Otherwise the higher hand takes both bets. A straight or
better that is played earns a bonus on the ante, whatever the dealer holds.

Pair Plus is paid by the player's cards alone.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import partial
from math import comb
from typing import Any

import numpy as np

from oddsdb.core.arrays import Doubles, Random
from oddsdb.equipment.cards.deck import RANKS, card_name, deal
from oddsdb.equipment.solved_wager import Ending, Solution, odds_label
from oddsdb.games.three_card_poker.showdowns import (
    CATEGORIES,
    DEALER_HANDS,
    QUEEN_HIGH,
    RESULTS,
    Showdown,
    category,
    keys_of,
    showdowns,
    strength,
)

Lines = Mapping[str, Fraction]
FOLD = Ending("fold", Fraction(-1))


def settle(kind: str, result: str, pays: Lines) -> Ending:
    """A hand of this category that was played."""
    net: dict[str, Fraction | int] = {
        "dealer_does_not_qualify": pays["ante"],
        "win": pays["ante"] + pays["play"],
        "tie": 0,
        "lose": -2,
    }
    # A bonus has no stake of its own, so one that is set to lose is simply not paid.
    bonus = max(pays.get(f"bonus_{kind}", Fraction(0)), Fraction(0))
    return Ending(f"{result}_with_{kind}" if bonus else result, net[result] + bonus, wagered_units=2)


def solve_ante(pays: Lines) -> Solution:
    settled = {kind: {result: settle(kind, result, pays) for result in RESULTS} for kind in CATEGORIES}
    endings: Counter[Ending] = Counter()
    values, played = [], []
    for hand in showdowns():
        ways = {settled[hand.category][result]: count for result, count in hand.results.items()}
        value = Fraction(sum(ending.net_units * count for ending, count in ways.items()), DEALER_HANDS)
        values.append(value)
        # Where playing and folding are of equal value, the hand is played.
        if value >= FOLD.net_units:
            played.append(hand.key)
        else:
            ways = {FOLD: DEALER_HANDS}
        endings.update({ending: hand.combinations * count for ending, count in ways.items()})
    nets = np.array(
        [[float(ending.net_units) for ending in by_result.values()] for by_result in settled.values()]
    )

    def play(random: Random, rounds: int) -> Doubles:
        cards = deal(1, 6, random, rounds)
        player, dealer = strength(cards[:, :3]), strength(cards[:, 3:])
        result = np.select([dealer < QUEEN_HIGH, player > dealer, player == dealer], [0, 1, 2], 3)
        return np.where(np.isin(keys_of(cards[:, :3]), played), nets[category(player), result], -1.0)

    label = " and ".join(dict.fromkeys(odds_label(pays[line]) for line in ("ante", "play")))
    if (bonus := max(net for line, net in pays.items() if line.startswith("bonus"))) > 0:
        label += f" plus up to {odds_label(bonus)}"
    return Solution(endings, play, label, partial(_choice_rows, showdowns(), values))


def _choice_rows(hands: list[Showdown], values: list[Fraction]) -> Iterator[dict[str, Any]]:
    for order, (hand, value) in enumerate(zip(hands, values, strict=True), 1):
        yield {
            "seen_cards": " ".join(map(card_name, hand.cards)),
            "seen_ranks": "".join(RANKS[card // 4] for card in hand.cards),
            "holding": hand.category,
            "combinations": hand.combinations,
            "probability": hand.combinations / comb(52, 3),
            "best_choice": "play" if value >= FOLD.net_units else "fold",
            "best_ev_units": max(value, FOLD.net_units),
            "play_ev_units": value,
            "seen_order": order,
        }


def solve_pair_plus(pays: Lines) -> Solution:
    settled = {kind: Ending(kind, pays.get(kind, Fraction(-1))) for kind in CATEGORIES}
    endings: Counter[Ending] = Counter()
    for hand in showdowns():
        endings[settled[hand.category]] += hand.combinations
    nets = np.array([float(ending.net_units) for ending in settled.values()])

    def play(random: Random, rounds: int) -> Doubles:
        return nets[category(strength(deal(1, 3, random, rounds)))]

    return Solution(endings, play, f"up to {odds_label(max(pays.values()))}")
