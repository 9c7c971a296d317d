"""Deals rounds from a shuffled shoe and settles them by the rules. Of the analysis it takes only the strategy."""

from typing import NamedTuple

import numpy as np

from oddsdb.core.arrays import Doubles, Flags, Ints
from oddsdb.core.game import Player
from oddsdb.games.blackjack.hands import ACE, SEVEN, TEN, all_hands
from oddsdb.games.blackjack.kernels import DOUBLE, HIT, SPLIT, SURRENDER, Actions
from oddsdb.games.blackjack.round_solver import Solution
from oddsdb.games.blackjack.rules import MAX_HANDS
from oddsdb.runtime.jit import kernel

SPADES = 0
# The strategies for split hands stand at their card, and that for the hand as dealt after them.
_AS_DEALT = 10
# Totals of hands that are settled before the dealer plays.
_LOST, _WON = -1, 99


class Felt(NamedTuple):
    """The rules that the dealer applies."""

    is_infinite: bool
    hits_soft_17: bool
    blackjack_pays: float
    peeks: bool
    loses_all: bool
    twenty_one_wins: bool
    pays_bonuses: bool
    super_bonus: float
    doubled_ace_is_one: bool


class Strategies(NamedTuple):
    child: Ints
    has_suits: Flags
    actions: Actions
    rescues: Flags
    split_limits: Ints


@kernel
def _best(hard: int, has_ace: bool) -> int:
    return hard + 10 if has_ace and hard <= 11 else hard


@kernel
def _twenty_one_pays(felt: Felt, size: int, first: int, second: int, last: int, may_be_super: bool) -> float:
    """For a 21 that was not doubled."""
    if not felt.pays_bonuses:
        return 1.0
    if size >= 5:
        return 1.5 if size == 5 else 2.0 if size == 6 else 3.0
    if size != 3 or min(first, second, last) // 4 < SEVEN - 1 or max(first, second, last) // 4 > SEVEN + 1:
        return 1.0
    if first % 4 != second % 4 or first % 4 != last % 4:
        return 1.5
    if may_be_super and felt.super_bonus and first // 4 == second // 4:
        return felt.super_bonus
    return 3.0 if first % 4 == SPADES else 2.0


@kernel
def _play_rounds(rng: np.random.Generator, rounds: int, shoe: Ints, felt: Felt, play: Strategies) -> Doubles:
    nets, dealt = np.zeros(rounds), np.zeros(1, np.int64)
    firsts, totals = np.zeros(MAX_HANDS, np.int64), np.zeros(MAX_HANDS, np.int64)
    stakes, prizes = np.zeros(MAX_HANDS), np.zeros(MAX_HANDS)
    child, has_suits, actions, rescues, split_limits = play

    # Inner functions are inlined. Calls that take arrays would cost more than the game.
    def draw() -> int:
        """One step of a Fisher-Yates shuffle. A card is 4 × its value + its suit."""
        top = dealt[0]
        pick = top + int(rng.random() * (len(shoe) - top))
        card: int = shoe[pick]
        shoe[pick], shoe[top] = shoe[top], card
        dealt[0] += not felt.is_infinite
        return card

    def place_of(first: int, second: int) -> int:
        place: int = child[first // 4, second // 4]
        is_suited = has_suits[place] and first % 4 == second % 4
        return place + (0 if not is_suited else 2 if first % 4 == SPADES else 1)

    for n in range(rounds):
        dealt[0] = 0
        firsts[0], up = draw(), draw() // 4
        second, hole = draw(), draw() // 4
        pair, has_blackjack = firsts[0] // 4, min(up, hole) == ACE and max(up, hole) == TEN
        if min(pair, second // 4) == ACE and max(pair, second // 4) == TEN:
            nets[n] = felt.blackjack_pays if felt.twenty_one_wins or not has_blackjack else 0.0
            continue
        opening = actions[_AS_DEALT, place_of(firsts[0], second), up]
        if opening == SURRENDER or (has_blackjack and felt.peeks):
            nets[n] = -1.0 if has_blackjack else -0.5
            continue
        hands, hand, strategy = 1, 0, _AS_DEALT
        if opening == SPLIT:
            firsts[1], hands, strategy = second, 2, pair

        while hand < hands:
            if opening == SPLIT:
                second = draw()
                if second // 4 == pair and hands < split_limits[pair, up]:
                    firsts[hands] = second
                    hands += 1
                    continue
            place, size, card = place_of(firsts[hand], second), 2, second
            hard, has_ace = pair + second // 4 + 2, min(pair, second // 4) == ACE
            action, is_rescued = actions[strategy, place, up], False
            while action == HIT or action == DOUBLE:  # noqa: SIM109
                card = draw()
                has_ace = card // 4 == ACE or (has_ace and not (action == DOUBLE and felt.doubled_ace_is_one))
                hard, size = hard + card // 4 + 1, size + 1
                if action == DOUBLE or hard > 21:
                    is_rescued = action == DOUBLE and hard <= 21 and rescues[strategy, place, up, card // 4]
                    break
                place = child[place, card // 4]
                action = actions[strategy, place, up]
            totals[hand] = _LOST if hard > 21 or is_rescued else _best(hard, has_ace)
            prizes[hand] = stakes[hand] = 2.0 if action == DOUBLE and not is_rescued else 1.0
            if totals[hand] == 21:
                if action != DOUBLE:
                    may_be_super = up == SEVEN and opening != SPLIT
                    prizes[hand] = _twenty_one_pays(felt, size, firsts[hand], second, card, may_be_super)
                totals[hand] = _WON if felt.twenty_one_wins else 21
            hand += 1

        hard, has_ace = up + hole + 2, min(up, hole) == ACE
        while _best(hard, has_ace) < 17 or (felt.hits_soft_17 and has_ace and hard == 7):
            card = draw() // 4
            hard, has_ace = hard + card + 1, has_ace or card == ACE
        dealer = 0 if hard > 21 else _best(hard, has_ace)
        for hand in range(hands):
            if has_blackjack and _LOST < totals[hand] < _WON:
                nets[n] -= stakes[hand] if felt.loses_all else 1.0
            elif totals[hand] != dealer:
                nets[n] += prizes[hand] if totals[hand] > dealer else -stakes[hand]
    return nets


def player(solution: Solution) -> Player:
    rules, hands = solution.game.rules, all_hands()
    felt = Felt(
        is_infinite=rules.decks is None,
        hits_soft_17=rules.dealer_hits_soft_17,
        blackjack_pays=float(rules.blackjack_pays),
        peeks=rules.hole_card == "peek",
        loses_all=rules.hole_card == "lose_all",
        twenty_one_wins=rules.twenty_one_wins,
        pays_bonuses=rules.pays_bonuses,
        super_bonus=float(rules.super_bonus_units),
        doubled_ace_is_one=rules.doubled_ace_is_one,
    )
    splits = solution.splits
    strategies = [splits[card].strategy if splits else solution.strategy for card in range(10)]
    play = Strategies(
        child=hands.child,
        has_suits=np.append(hands.suits[1:] == 1, False) & rules.pays_bonuses,
        actions=np.stack([*(strategy.actions for strategy in strategies), solution.actions]),
        rescues=np.stack([strategy.rescues for strategy in (*strategies, solution.strategy)]),
        split_limits=np.array([splits[card].limits if splits else np.ones(10, int) for card in range(10)]),
    )
    shoe = np.array([4 * value + n % 4 for value, count in enumerate(rules.shoe) for n in range(count)])
    return lambda rng, rounds: _play_rounds(rng, rounds, shoe.copy(), felt, play)
