"""Video poker one hand at a time: each wild card tries every card, and each hold every draw."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement

RANKS = "23456789TJQKA"
DECK = [rank + suit for rank in RANKS for suit in "cdhs"]


@cache
def _names(ranks, is_flush, wilds):
    """Every line that these five ranks could be called, the highest first."""
    (top, most), *rest = Counter(ranks).most_common()
    text = "".join(sorted(ranks, key=RANKS.index))
    is_straight = text in RANKS or text == "2345A"
    kicker, second = rest[0] if rest else ("", 0)
    made = {
        "wild_royal_flush" if wilds else "royal_flush": is_flush and text == "TJQKA",
        "four_deuces": wilds == 4,
        "five_of_a_kind": most == 5,
        "straight_flush": is_flush and is_straight,
        "four_aces_with_2_to_4": most == 4 and top == "A" and kicker in "234",
        "four_2s_to_4s_with_ace_to_4": most == 4 and top in "234" and kicker in "A234",
        "four_aces": most == 4 and top == "A",
        "four_2s_to_4s": most == 4 and top in "234",
        "four_5s_to_kings": most == 4 and top not in "A234",
        "four_of_a_kind": most == 4,
        "full_house": (most, second) == (3, 2),
        "flush": is_flush,
        "straight": is_straight,
        "three_of_a_kind": most == 3,
        "two_pair": (most, second) == (2, 2),
        "kings_or_better": most == 2 and top in "KA",
        "jacks_or_better": most == 2 and top in "JQKA",
    }
    return [name for name, is_made in made.items() if is_made]


@cache
def _pay(ranks, is_flush, pays):
    wilds, lines = 5 - len(ranks), dict(pays)
    readings = (
        _names(tuple(sorted(ranks + more)), is_flush, wilds)
        for more in combinations_with_replacement(RANKS, wilds)
    )
    return max(next((lines[name] for name in names if name in lines), 0) for names in readings)


def pay(cards, pays, wild):
    """`pays` is a tuple of lines and their pays."""
    natural = [card for card in cards if card != "Joker" and not (wild == "deuces" and card[0] == "2")]
    return _pay(tuple(sorted([card[0] for card in natural])), len({card[1] for card in natural}) == 1, pays)


def expected_return(dealt, held, pays, wild):
    left = [card for card in DECK + ["Joker"] * (wild == "joker") if card not in dealt]
    paid = [pay([*held, *drawn], pays, wild) for drawn in combinations(left, 5 - len(held))]
    return Fraction(sum(paid), len(paid))
