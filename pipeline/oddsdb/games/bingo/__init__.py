"""Bingo: one card of 5 by 5 with a free centre, and 75 balls. How many calls does a pattern take?

The calls come in random order, so it does not matter which 24 numbers the card has.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import comb
from typing import Any

from oddsdb.core.game import Game, Settings, Table
from oddsdb.equipment.packaged import packaged
from oddsdb.intake.values.typed import list_of, parse_whole

Squares = frozenset[tuple[int, int]]

BALLS, SIDE, FREE = 75, range(5), (2, 2)
MAX_CARDS, MAX_VALUES = 1_000_000, 50

# A pattern is complete when every square of any one of its shapes is marked.
PATTERNS: dict[str, list[Squares]] = {
    "line": [
        *(frozenset((row, column) for column in SIDE) for row in SIDE),
        *(frozenset((row, column) for row in SIDE) for column in SIDE),
        frozenset((n, n) for n in SIDE),
        frozenset((n, 4 - n) for n in SIDE),
    ],
    "corners": [frozenset(product((0, 4), (0, 4)))],
    "blackout": [frozenset(product(SIDE, SIDE))],
}


def complete_by(shapes: Sequence[Squares]) -> list[Fraction]:
    """The chance that a shape is complete after 0, 1, ... 75 calls, by inclusion and exclusion."""
    unions: list[tuple[Squares, int]] = [(frozenset(), -1)]
    for shape in shapes:
        unions += [(squares | shape, -sign) for squares, sign in unions]
    signs: Counter[int] = Counter()
    for squares, sign in unions[1:]:
        signs[len(squares - {FREE})] += sign
    return [
        sum((sign * Fraction(comb(calls, n), comb(BALLS, n)) for n, sign in signs.items()), Fraction(0))
        for calls in range(BALLS + 1)
    ]


def _calls() -> Iterator[dict[str, Any]]:
    for pattern, shapes in PATTERNS.items():
        done = complete_by(shapes)
        for calls in range(1, BALLS + 1):
            yield {
                "pattern": pattern,
                "balls_drawn": calls,
                "probability": done[calls] - done[calls - 1],
                "probability_fraction": str(done[calls] - done[calls - 1]),
                "cumulative_probability": done[calls],
                "cumulative_probability_fraction": str(done[calls]),
            }


def _tables(settings: Settings) -> Iterator[Table]:
    yield Table("bingo_chances", list(_calls()))
    halls = product(settings["players"], settings["cards"])
    yield Table("bingo_halls", [{"bingo_players": n, "bingo_cards": m} for n, m in halls])


GAME = Game(
    name="bingo",
    summary="Bingo: calls to complete a pattern, and shares of the pot",
    tables=_tables,
    family="lottery",
    defaults=packaged("bingo"),
    parsers={
        "cards": list_of(lambda value: parse_whole(value, "number of cards", 1, MAX_CARDS), MAX_VALUES),
        "players": list_of(lambda value: parse_whole(value, "number of players", 1, MAX_CARDS), MAX_VALUES),
    },
)
