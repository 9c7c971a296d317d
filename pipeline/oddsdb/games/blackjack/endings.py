"""The ways in which a player's hand can end, what each pays, and which actions a hand may take."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from oddsdb.core.arrays import Doubles, Flags, Ints
from oddsdb.games.blackjack.dealer import BLACKJACK, BUST
from oddsdb.games.blackjack.hands import ACE, BONUS_HANDS, SEVEN, all_hands
from oddsdb.games.blackjack.kernels import BUSTED, DOUBLED_BUSTED, ENDINGS, RESCUED, RESULT_COUNT, SURRENDERED
from oddsdb.games.blackjack.rules import Rules

# Endings 0 to 5 stand on 16 or less, 17, ... 21. The next six are the same after a double.
DOUBLED, NATURAL, BONUS, SUPER_BONUS = 6, 16, 17, 20
# For a 21 of five, six and more cards, and for 6-7-8 or 7-7-7 mixed, suited and in spades.
BONUSES = (Fraction(3, 2), Fraction(2), Fraction(3))
DOUBLING_TOTALS = {"9_to_11": (9, 10, 11), "10_to_11": (10, 11), "none": ()}


def stake_of(ending: int) -> int:
    return 2 if DOUBLED <= ending < BUSTED or ending in (DOUBLED_BUSTED, RESCUED) else 1


def net_of(rules: Rules, ending: int, result: int) -> Fraction:
    """One hand's net units against one result of the dealer."""
    stake = stake_of(ending)
    total = 16 + ending % DOUBLED if ending < BUSTED else 21
    if ending == NATURAL:
        return rules.blackjack_pays if result != BLACKJACK or rules.twenty_one_wins else Fraction(0)
    if result == BLACKJACK and (rules.hole_card == "peek" or ending == SURRENDERED):
        return Fraction(-1)
    if ending in (BUSTED, DOUBLED_BUSTED, SURRENDERED, RESCUED):
        return Fraction(-stake, 2 if ending in (SURRENDERED, RESCUED) else 1)
    beats_the_dealer = result == BUST or (result != BLACKJACK and total > 17 + result)
    if beats_the_dealer or (total == 21 and rules.twenty_one_wins):
        if ending == SUPER_BONUS:
            return Fraction(rules.super_bonus_units)
        return BONUSES[ending - BONUS] if ending >= BONUS else Fraction(stake)
    if result == BLACKJACK:
        return Fraction(-stake if rules.hole_card == "lose_all" else -1)
    return Fraction(-stake if total < 17 + result else 0)


@dataclass(frozen=True)
class Payoffs:
    """By ending and result. After a peek no hand is played against a blackjack, so `in_play` has 0 there."""

    nets: list[list[Fraction]]
    in_play: Doubles
    staked_in_play: Doubles


def payoffs(rules: Rules) -> Payoffs:
    nets = [[net_of(rules, ending, result) for result in range(RESULT_COUNT)] for ending in range(ENDINGS)]
    is_played = (np.arange(RESULT_COUNT) != BLACKJACK) | (rules.hole_card != "peek")
    stakes = np.outer([stake_of(ending) for ending in range(ENDINGS)], is_played).astype(float)
    return Payoffs(nets, np.array(nets, dtype=float) * is_played, stakes)


def standing_endings(rules: Rules, is_split: bool) -> Ints:
    """By hand and upcard."""
    hands = all_hands()
    endings = np.repeat(np.maximum(hands.total - 16, 0)[:, None], 10, axis=1)
    if not is_split:
        endings[(hands.total == 21) & (hands.size == 2)] = NATURAL
    if rules.pays_bonuses:
        is_long = (hands.total == 21) & (hands.size >= 5)
        endings[is_long] = BONUS + np.minimum(hands.size[is_long, None] - 5, 2)
        for first in map(hands.cards.index, BONUS_HANDS):
            endings[first : first + 3] = BONUS + np.arange(3)[:, None]
        if rules.super_bonus_units and not is_split:
            endings[(hands.counts[:, SEVEN] == 3) & (hands.suits > 0), SEVEN] = SUPER_BONUS
    return endings


def doubled_endings(rules: Rules) -> Ints:
    """By hand and the card that it doubles with, where that is no bust."""
    hands, totals = all_hands(), all_hands().total[all_hands().child]
    if rules.doubled_ace_is_one:
        totals = hands.hard[:, None] + np.arange(1, 11)
        totals[:, ACE] += 10 * (totals[:, ACE] <= 11)
    endings: Ints = DOUBLED + np.clip(totals - 16, 0, 5)
    return endings


def allowed_actions(rules: Rules, split_card: int | None) -> Flags:
    """By hand: whether it may stand, hit, double and surrender. Every 21 stands."""
    hands, is_split = all_hands(), split_card is not None
    may_hit = (hands.total < 21) & (split_card != ACE or rules.hit_split_aces)
    may_double = may_hit & (not is_split or rules.double_after_split)
    if rules.double_on != "any_cards":
        may_double &= hands.size == 2
    if rules.double_on in DOUBLING_TOTALS:
        totals = hands.hard if rules.doubled_ace_is_one else hands.total
        may_double &= np.isin(totals, DOUBLING_TOTALS[rules.double_on])
    may_surrender = may_hit & (hands.size == 2) & (rules.late_surrender and not is_split)
    return np.stack([hands.size > 0, may_hit, may_double, may_surrender], axis=1)
