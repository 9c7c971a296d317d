"""A slow evaluator that follows the rule book. Cards are numbers: 4 * rank + suit."""

from collections import Counter
from functools import cache
from itertools import combinations

SHAPES = {(4, 1): 7, (3, 2): 6, (3, 1, 1): 3, (2, 2, 1): 2, (2, 1, 1, 1): 1}


def cards(text):
    return ["23456789TJQKA".index(text[i]) * 4 + "cdhs".index(text[i + 1]) for i in range(0, len(text), 2)]


def five_card_value(hand):
    """(category from 0 for high card to 9 for a royal flush, the ranks that break ties)."""
    return _value(tuple(sorted([card // 4 for card in hand])), len({card % 4 for card in hand}) == 1)


@cache
def _value(held, flush):
    groups = sorted(((n, rank) for rank, n in Counter(held).items()), reverse=True)
    shape, ranks = zip(*groups, strict=True)
    if shape in SHAPES:
        return SHAPES[shape], ranks
    if ranks == (12, 3, 2, 1, 0):
        ranks = (3, 2, 1, 0, -1)
    straight = ranks[0] - ranks[4] == 4
    if straight and flush:
        return (9 if ranks[0] == 12 else 8), ranks
    return (5 if flush else 4 if straight else 0), ranks


def short_deck_value(hand, trips_beat_straight):
    """(place from the weakest category, the ranks that break ties, the category as numbered above)."""
    category, ranks = five_card_value(hand)
    if ranks == (12, 7, 6, 5, 4):
        category, ranks = (8 if category == 5 else 4), (7, 6, 5, 4, 3)
    swaps = {5: 6, 6: 5, 3: 4, 4: 3} if trips_beat_straight else {5: 6, 6: 5}
    return swaps.get(category, category), ranks, category


def best_short_deck_value(hand, trips_beat_straight):
    return max(short_deck_value(five, trips_beat_straight) for five in combinations(hand, 5))


def best_omaha_value(hole, board):
    return max(
        five_card_value(two + three) for two in combinations(hole, 2) for three in combinations(board, 3)
    )


def best_value(hand):
    return max(map(five_card_value, combinations(hand, 5)))
