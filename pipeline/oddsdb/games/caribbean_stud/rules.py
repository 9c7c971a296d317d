"""The player antes, sees five cards and one of the dealer's five, and folds or raises by two antes.

The dealer needs ace-king or better. With less, the ante wins and the raise pushes. Otherwise the higher hand takes both
bets, and the player's raise is paid by the player's hand. Equal hands push.
"""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from math import lcm
from typing import Any

import numpy as np

from oddsdb.core.arrays import Array, Doubles, Flags, Random
from oddsdb.core.wagers import Pays
from oddsdb.equipment.cards.deck import RANKS, deal
from oddsdb.equipment.cards.evaluator import CATEGORIES, CATEGORY_SHIFT, MASK_COUNTS, strength
from oddsdb.equipment.solved_wager import Ending, Solution, odds_label
from oddsdb.games.caribbean_stud.showdowns import ACE_KING, HOLE_CARDS, RESULTS, Views, keys_of, views

RAISE = 2
FOLD = Ending("fold", Fraction(-1))


def settle(category: str, result: str, pays: Pays) -> Ending:
    """A hand of this category that was raised."""
    net = {
        "dealer_does_not_qualify": pays("ante"),
        "win": pays("ante") + RAISE * pays(category),
        "tie": Fraction(0),
        "lose": Fraction(-1 - RAISE),
    }
    return Ending(f"win_with_{category}" if result == "win" else result, net[result], 1 + RAISE)


def _raises(results: Array, endings: list[Ending]) -> Flags:
    """Whether raising is worth at least as much as folding. It compares whole numbers, so equal means equal."""
    gains = [ending.net_units - FOLD.net_units for ending in endings]
    denominator = lcm(*(gain.denominator for gain in gains))
    whole = [int(gain * denominator) for gain in gains]
    fits = max(map(abs, whole)) * HOLE_CARDS < 2**63
    return np.asarray(results @ np.array(whole, np.int64 if fits else object) >= 0)


def solve(pays: Pays) -> Solution:
    seen = views()
    settled = [[settle(category, result, pays) for result in RESULTS] for category in CATEGORIES]
    raises = np.empty(seen.deals.shape, bool)
    endings: Counter[Ending] = Counter()
    for category, by_result in enumerate(settled):
        rows = seen.categories == category
        results, deals = seen.results[rows], seen.deals[rows]
        raises[rows] = raised = _raises(results, by_result)
        endings[FOLD] += HOLE_CARDS * int(deals[~raised].sum())
        endings.update(dict(zip(by_result, (deals[raised] @ results[raised]).tolist(), strict=True)))
    nets, keys = np.array([[float(ending.net_units) for ending in row] for row in settled]), seen.keys

    def play(random: Random, rounds: int) -> Doubles:
        cards = deal(1, 10, random, rounds)
        hands, upcards = cards[:, :5], cards[:, 5]
        player, dealer = strength(hands), strength(cards[:, 5:])
        has_raised = raises[np.searchsorted(keys, keys_of(hands, upcards, player)), upcards // 4]
        result = np.select([dealer < ACE_KING, player > dealer, player == dealer], [0, 1, 2], 3)
        return np.where(has_raised, nets[player >> CATEGORY_SHIFT, result], -1.0)

    label = f"{odds_label(pays('ante'))} and up to {odds_label(max(map(pays, CATEGORIES)))}"
    return Solution(endings, play, label, partial(_choice_rows, seen, raises, nets))


def _spelled(counts: list[int]) -> str:
    """
    >>> _spelled([2, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1])
    'AK822'
    """
    return "".join(rank * count for rank, count in zip(RANKS, counts, strict=True))[::-1]


def _choice_rows(seen: Views, raises: Flags, nets: Doubles) -> Iterator[dict[str, Any]]:
    """A row for each hand. Its lists run over the upcard's ranks, and add up all views of the hand."""
    values = np.einsum("vur,vr->vu", seen.results, nets[seen.categories]) / HOLE_CARDS
    starts = np.unique(seen.strengths, return_index=True)[1]
    deals, raised, raise_sums, best_sums = (
        np.add.reduceat(seen.deals * each, starts)
        for each in (1, raises, values, np.where(raises, values, -1.0))
    )
    ends, categories = [*starts[1:], len(values)], seen.categories
    for hand, (start, end) in enumerate(zip(starts, ends, strict=True)):
        raise_in_suit = [""] * 13
        for rank in np.flatnonzero((raised[hand] > 0) & (raised[hand] < deals[hand])):
            masks = seen.in_suit[start:end][raises[start:end, rank] & (seen.deals[start:end, rank] > 0)]
            spelled = map(_spelled, MASK_COUNTS[masks[::-1]].tolist())
            raise_in_suit[rank] = " ".join(ranks or "none" for ranks in spelled)
        yield {
            "seen_ranks": _spelled(seen.ranks[start].tolist()),
            "holding": CATEGORIES[categories[start]],
            "seen_order": len(starts) - hand,
            "deals": deals[hand].tolist(),
            "raised_deals": raised[hand].tolist(),
            "raise_sums": raise_sums[hand].tolist(),
            "best_sums": best_sums[hand].tolist(),
            "raise_in_suit": raise_in_suit,
        }
