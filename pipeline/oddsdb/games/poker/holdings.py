"""What one hand or range holds on a board and makes by each later street, as rows."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate
from typing import Any

import numpy as np
import polars as pl

from oddsdb.core.arrays import Ints
from oddsdb.core.chances import nearest_double, rounded_chance
from oddsdb.core.digits import significant
from oddsdb.equipment.cards.deck import COMBOS, Combo
from oddsdb.equipment.cards.evaluator import CATEGORIES
from oddsdb.equipment.cards.frequencies import categories_by_hand
from oddsdb.equipment.cards.strength_tables import CARDS
from oddsdb.games.poker.draws import Boards, events, ranks_by_suit
from oddsdb.games.poker.omaha.spots import omaha_categories
from oddsdb.games.poker.showdowns import Spot
from oddsdb.games.poker.typed_spots import OmahaSpot

# By the number of cards on the board.
STREETS = {3: "flop", 4: "turn", 5: "river"}
_DIGITS = 13

# Deals, each counted with the weight of its combo.
Counts = dict[str, Fraction]


def _weighted(spot: Spot, counts: Ints) -> list[Fraction]:
    """Sums `counts[combo, column]` over the range."""
    (weights,) = spot.weights
    by_weight = {Fraction(weight): counts[weights == weight].sum(axis=0).tolist() for weight in set(weights)}
    return [
        sum((weight * sums[column] for weight, sums in by_weight.items()), Fraction())
        for column in range(counts.shape[1])
    ]


def _chance(count: Fraction, deals: Fraction) -> float:
    return rounded_chance(nearest_double(count / deals), _DIGITS)


def _as_counted(spot: Spot | OmahaSpot, count: Fraction, deals: Fraction) -> dict[str, float]:
    if isinstance(spot, Spot) and spot.is_weighted:
        return {"combinations": significant(count, _DIGITS), "deals": significant(deals, _DIGITS)}
    return {"combinations": int(count), "deals": int(deals)}


def _categories(spot: Spot | OmahaSpot, board_cards: int) -> Counts:
    """From the weakest up, once the board has so many cards."""
    if isinstance(spot, OmahaSpot):
        counted = omaha_categories(spot.hands[0], spot.board, spot.dead, board_cards)
        return {category: Fraction(counted[category]) for category in CATEGORIES}
    hands = np.array([[*hole, *spot.board] for hole in CARDS[spot.combos[0]]])
    counts = categories_by_hand(2 + board_cards, hands, spot.dead, spot.deck)
    return dict(zip(spot.deck.categories, _weighted(spot, counts), strict=True))


def _street_rows(spot: Spot | OmahaSpot, board_cards: int) -> Iterator[dict[str, Any]]:
    counts = dict(reversed(_categories(spot, board_cards).items()))
    deals = sum(counts.values(), Fraction())
    for (category, count), or_better in zip(counts.items(), accumulate(counts.values()), strict=True):
        yield {
            "street": STREETS[board_cards],
            "category": category,
            "probability": _chance(count, deals),
            "cumulative_probability": _chance(or_better, deals),
            **_as_counted(spot, count, deals),
        }


def category_rows(spot: Spot | OmahaSpot) -> pl.DataFrame:
    streets = (cards for cards in STREETS if cards >= len(spot.board))
    return pl.DataFrame([row for cards in streets for row in _street_rows(spot, cards)])


def _events_by_combo(spot: Spot, boards: Boards) -> list[dict[str, int]]:
    """Combos that differ by a swap of suits, which leaves the board and the dead cards alone, are counted once."""
    on_board, dead = (ranks_by_suit(np.array(cards, dtype=int)).tolist() for cards in (spot.board, spot.dead))

    def shape(combo: Combo) -> tuple[tuple[int, int, int], ...]:
        return tuple(sorted(zip(ranks_by_suit(np.array(combo)).tolist(), on_board, dead, strict=True)))

    combos = [COMBOS[index] for index in spot.combos[0]]
    shapes = [shape(combo) for combo in combos]
    counted = {
        each: {event: int(np.count_nonzero(has)) for event, has in events(combo, boards, spot.deck).items()}
        for each, combo in dict(zip(shapes, combos, strict=True)).items()
    }
    return [counted[each] for each in shapes]


def event_rows(spot: Spot) -> pl.DataFrame:
    """On the spot's board, or else over all flops."""
    boards = Boards.of(np.array([spot.board])) if spot.board else Boards.flops(spot.dead)
    by_combo = _events_by_combo(spot, boards)
    totals = _weighted(spot, np.array([list(each.values()) for each in by_combo]))
    counts: Counts = dict(zip(by_combo[0], totals, strict=True))
    deals = sum((counts[category] for category in CATEGORIES), Fraction())
    return pl.DataFrame(
        {
            "street": STREETS[boards.size],
            "event": event,
            "is_made_category": event in CATEGORIES,
            "probability": _chance(count, deals),
            **_as_counted(spot, count, deals),
        }
        for event, count in counts.items()
    )
