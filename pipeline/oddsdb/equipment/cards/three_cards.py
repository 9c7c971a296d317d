"""The strength of three-card poker hands, for whole arrays of them.

Three cards make a straight less often than a flush, and three of a kind less often still, so they rank in that order.
A strength compares as hands do. It is a number in base 13: the category, then the ranks that settle a tie.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

CATEGORIES = ("high_card", "pair", "flush", "straight", "three_of_a_kind", "straight_flush")
HIGH_CARD, PAIR, FLUSH, STRAIGHT, TRIPS, STRAIGHT_FLUSH = range(6)
ACE = 12


def strength(cards: NDArray[Any]) -> NDArray[np.int64]:
    """The strength of each row of three different cards."""
    low, middle, high = np.sort(cards // 4).astype(np.int64).T
    is_flush = (cards % 4 == cards[:, :1] % 4).all(axis=1)
    has_pair = (middle == low) | (middle == high)
    is_ace_low = (low == 0) & (middle == 1) & (high == ACE)
    is_straight = ~has_pair & ((high - low == 2) | is_ace_low)
    category = np.select(
        [is_straight & is_flush, low == high, is_straight, is_flush, has_pair],
        [STRAIGHT_FLUSH, TRIPS, STRAIGHT, FLUSH, PAIR],
        HIGH_CARD,
    )
    # The middle card is always one of a pair, and it orders the straights, with A-2-3 as the lowest.
    tie_break = np.select(
        [is_ace_low, is_straight, has_pair],
        [0, middle, 13 * middle + (low + high - middle)],
        13 * (13 * high + middle) + low,
    )
    strengths: NDArray[np.int64] = category * 13**3 + tie_break
    return strengths


def category(strengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """Each strength's place in CATEGORIES."""
    return strengths // 13**3
