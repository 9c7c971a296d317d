"""Cards, two-card combos and their 169 classes, written as players write them.

A card is the number 4 × rank + suit, with rank 0 for a deuce and suit 0 for clubs. The higher number is
written first, which puts a pair in the order s, h, d, c.
"""

RANKS = "23456789TJQKA"
SUITS = "cdhs"
DECK = range(52)

Combo = tuple[int, int]


def card_name(card: int) -> str:
    return RANKS[card // 4] + SUITS[card % 4]


def combo_name(combo: Combo) -> str:
    """
    >>> combo_name((50, 29))
    'Ah9d'
    """
    return card_name(combo[0]) + card_name(combo[1])


def kind_of(combo: Combo) -> str:
    high, low = combo
    return "pair" if high // 4 == low // 4 else "suited" if high % 4 == low % 4 else "offsuit"


def hand_name(combo: Combo) -> str:
    """
    >>> hand_name((50, 29)), hand_name((51, 50))
    ('A9o', 'AA')
    """
    suffix = {"pair": "", "suited": "s", "offsuit": "o"}[kind_of(combo)]
    return RANKS[combo[0] // 4] + RANKS[combo[1] // 4] + suffix


def _chart_order(combo: Combo) -> tuple[int, int, bool, int, int]:
    high, low = combo
    return -(high // 4), -(low // 4), kind_of(combo) != "suited", -high, -low


# AA, AKs, AKo, AQs, ... 22, with the combos of a class next to each other.
COMBOS: tuple[Combo, ...] = tuple(sorted(((a, b) for a in DECK for b in range(a)), key=_chart_order))
HANDS = tuple(dict.fromkeys(map(hand_name, COMBOS)))
