"""Solves the play from the river back to the first two cards, and counts how all deals then end.

Values are whole numbers: net units times the payouts' common denominator, summed over all cards still to come. Where
two choices are of equal value, the player checks before the river and bets on it.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from math import comb, lcm
from typing import Any, NamedTuple

import numpy as np

from oddsdb.core.arrays import Doubles, Flags, Ints, Random
from oddsdb.core.errors import OddsError
from oddsdb.equipment.cards.deck import COMBOS, HANDS, deal
from oddsdb.equipment.cards.evaluator import CARD_BITS, CATEGORIES, CATEGORY_SHIFT, HIGH_CARD, strength
from oddsdb.equipment.cards.strength_tables import COMBO_OF, HAND_OF
from oddsdb.equipment.solved_wager import Ending, Solution, odds_label
from oddsdb.games.ultimate_texas_holdem import rules
from oddsdb.games.ultimate_texas_holdem.kinds import board_kinds, flops, hand_kinds
from oddsdb.games.ultimate_texas_holdem.rules import (
    BEFORE_FLOP,
    FOLD,
    ON_FLOP,
    ON_RIVER,
    PLAY_BETS,
    RESULTS,
    Lines,
)
from oddsdb.games.ultimate_texas_holdem.runouts import deals_on_the_river, sum_over_runouts
from oddsdb.games.ultimate_texas_holdem.showdowns import DEALER_HANDS, Showdowns, count_showdowns

# The flops, runouts and dealer's hands that can go with one combo.
DEALS_PER_COMBO = comb(50, 3) * comb(47, 2) * DEALER_HANDS
# Below this, a round's net as a whole number can be summed over all runouts and dealer's hands in 64 bits.
LARGEST_NET = 10**12
_COMBOS_OF: list[int] = np.bincount(HAND_OF).tolist()


class FirstChoice(NamedTuple):
    """The expected net units of one of the 169 starting hands."""

    raised: Fraction
    checked: Fraction

    @property
    def raises(self) -> bool:
        return self.raised > self.checked


@dataclass(frozen=True)
class Strategy:
    first_choices: list[FirstChoice]
    # Whether a player who has checked so far bets: by `[flop, combo]`, and by `[board, hand]`.
    on_flop: Flags
    on_river: Flags

    @property
    def before_flop(self) -> Flags:
        """By combo."""
        return np.array([choice.raises for choice in self.first_choices])[HAND_OF]

    def play_bets(self, holes: Ints, boards: Ints) -> Ints:
        """For rows of two and five cards, with the flop first. A fold is 0."""
        combos = COMBO_OF[holes[:, 0], holes[:, 1]]
        kinds, suits = board_kinds().find(CARD_BITS[boards].sum(axis=1))
        bets = [
            self.before_flop[combos],
            self.on_flop[flops().find(boards[:, :3], holes)],
            self.on_river[kinds, hand_kinds().of_combo[suits, combos]],
        ]
        return np.select(bets, PLAY_BETS)


def _settled(play_bet: int, pays: Lines) -> list[list[Ending]]:
    return [[rules.settle(hand, result, play_bet, pays) for result in RESULTS] for hand in CATEGORIES]


def _whole_nets(pays: Lines) -> tuple[int, dict[int, Ints]]:
    """The payouts' common denominator, and for each play bet the nets `[category, result]` times that."""
    scale = lcm(*(net.denominator for net in pays.values()))
    nets = {
        bet: [[int(end.net_units * scale) for end in row] for row in _settled(bet, pays)] for bet in PLAY_BETS
    }
    if max(abs(net) for row in nets[BEFORE_FLOP] for net in row) > LARGEST_NET:
        raise OddsError(
            "These payouts of Ultimate Texas Hold'em are too large or too fine to solve exactly. Write them with "
            'fewer digits, like "3 to 2".'
        )
    return scale, {bet: np.array(rows) for bet, rows in nets.items()}


def _means_by_hand(sums: Ints, scale: int) -> list[Fraction]:
    """From sums `[flop, combo]` to each starting hand's mean in antes."""
    # The totals can pass 64 bits, so the high and the low halves are added apart.
    high, low = ((flops().copies @ half).tolist() for half in np.divmod(sums, 2**32))
    totals = [0] * len(HANDS)
    for combo, hand in enumerate(HAND_OF):
        totals[hand] += high[combo] * 2**32 + low[combo]
    return [
        Fraction(total, scale * DEALS_PER_COMBO * combos)
        for total, combos in zip(totals, _COMBOS_OF, strict=True)
    ]


def best_strategy(showdowns: Showdowns, pays: Lines) -> Strategy:
    scale, nets = _whole_nets(pays)
    raised_before_flop = sum_over_runouts(showdowns.values(nets[BEFORE_FLOP]))
    raised_on_flop = sum_over_runouts(showdowns.values(nets[ON_FLOP]))

    river, folded = showdowns.values(nets[ON_RIVER]), int(FOLD.net_units) * scale * DEALER_HANDS
    on_river = river >= folded
    checked_on_flop = sum_over_runouts(np.maximum(river, folded, out=river))
    checked_before_flop = np.maximum(raised_on_flop, checked_on_flop)

    first = map(
        FirstChoice, _means_by_hand(raised_before_flop, scale), _means_by_hand(checked_before_flop, scale)
    )
    return Strategy(list(first), raised_on_flop > checked_on_flop, on_river)


def _endings(showdowns: Showdowns, strategy: Strategy, pays: Lines) -> Counter[Ending]:
    raised = np.tile(strategy.before_flop, (len(strategy.on_flop), 1))
    tallies = {
        BEFORE_FLOP: showdowns.tally(deals_on_the_river(raised)),
        ON_FLOP: showdowns.tally(deals_on_the_river(~raised & strategy.on_flop)),
    }
    checked = deals_on_the_river(~raised & ~strategy.on_flop)
    endings = Counter({FOLD: int(checked.sum(where=~strategy.on_river, dtype=np.int64)) * DEALER_HANDS})
    tallies[ON_RIVER] = showdowns.tally(np.multiply(checked, strategy.on_river, out=checked))
    for play_bet, tally in tallies.items():
        for settled, counts in zip(_settled(play_bet, pays), tally.tolist(), strict=True):
            endings.update(dict(zip(settled, counts, strict=True)))
    return endings


def _play(strategy: Strategy, pays: Lines, random: Random, rounds: int) -> Doubles:
    holes, boards, dealers = np.split(deal(1, 9, random, rounds), [2, 7], axis=1)
    play_bets = strategy.play_bets(holes, boards)
    player, dealer = (strength(np.hstack([cards, boards])) for cards in (holes, dealers))
    qualifies = dealer >> CATEGORY_SHIFT > HIGH_CARD
    result = np.select(
        [player == dealer, player > dealer],
        [rules.TIE, np.where(qualifies, rules.WIN, rules.WIN_NO_QUALIFIER)],
        np.where(qualifies, rules.LOSE, rules.LOSE_NO_QUALIFIER),
    )
    nets = np.full((BEFORE_FLOP + 1, len(CATEGORIES), len(RESULTS)), float(FOLD.net_units))
    for bet in PLAY_BETS:
        nets[bet] = [[float(ending.net_units) for ending in row] for row in _settled(bet, pays)]
    won: Doubles = nets[play_bets, player >> CATEGORY_SHIFT, result]
    return won


def _choice_rows(strategy: Strategy) -> Iterator[dict[str, Any]]:
    for place, choice in enumerate(strategy.first_choices):
        yield {
            "hand": HANDS[place],
            "combos": _COMBOS_OF[place],
            "probability": Fraction(_COMBOS_OF[place], len(COMBOS)),
            "best_choice": "raise_4x" if choice.raises else "check",
            "best_ev_units": max(choice),
            "raise_4x_ev_units": choice.raised,
            "check_ev_units": choice.checked,
            "hand_order": place + 1,
        }


@lru_cache(maxsize=2)
def solve(lines: tuple[tuple[str, Fraction], ...]) -> Solution:
    """Cached, so that a command that both prices and plays the bet solves it once."""
    pays = dict(lines)
    # Payouts that cannot be solved are refused before anything is counted.
    _whole_nets(pays)
    showdowns = count_showdowns()
    strategy = best_strategy(showdowns, pays)
    label = " and ".join(dict.fromkeys(odds_label(pays[line]) for line in ("ante", "play")))
    if (blind := max(net for line, net in lines if line.startswith("blind"))) > 0:
        label += f", blind up to {odds_label(blind)}"
    endings = _endings(showdowns, strategy, pays)
    return Solution(endings, partial(_play, strategy, pays), label, partial(_choice_rows, strategy))
