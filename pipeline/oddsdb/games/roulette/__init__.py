"""Roulette. The French wheel is the European one with la partage: on zero, even-money bets lose only half.

Bets of one kind have the same odds wherever they lie, so each kind is listed once.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial

from oddsdb.core.arrays import Array
from oddsdb.core.game import Settings
from oddsdb.core.seeds import Numbers, Results, SeedDraw
from oddsdb.core.wagers import LOSE, Pays, Result, Wager, equally_likely
from oddsdb.core.words import counted
from oddsdb.equipment.packaged import packaged
from oddsdb.equipment.schemes import STAKE
from oddsdb.equipment.table_game import table_game

DOUBLE_ZERO = 37
WHEELS = {"european": range(37), "american": range(38), "french": range(37)}

RED = (1, 3, 5, 7, 9, 12, 14, 16, 18, 19, 21, 23, 25, 27, 30, 32, 34, 36)
EVEN_MONEY = {
    "red": RED,
    "black": tuple(n for n in range(1, 37) if n not in RED),
    "odd": tuple(range(1, 37, 2)),
    "even": tuple(range(2, 37, 2)),
    "low": tuple(range(1, 19)),
    "high": tuple(range(19, 37)),
}
ON_EVERY_WHEEL = {
    "straight_up": (17,),
    "split": (17, 20),
    "street": (16, 17, 18),
    "trio": (0, 1, 2),
    "corner": (16, 17, 19, 20),
    "six_line": (16, 17, 18, 19, 20, 21),
    "dozen": tuple(range(1, 13)),
    "column": tuple(range(1, 37, 3)),
    "snake": (1, 5, 9, 12, 14, 16, 19, 23, 27, 30, 32, 34),
    **EVEN_MONEY,
}
SINGLE_ZERO = {"first_four": (0, 1, 2, 3)}
AMERICAN = {"row": (0, DOUBLE_ZERO), "top_line": (0, DOUBLE_ZERO, 1, 2, 3)}

# Called bets on a single-zero wheel: the numbers under each chip. All chips together are the stake.
Chips = tuple[tuple[int, ...], ...]
CALLED: dict[str, Chips] = {
    "voisins": (*[(0, 2, 3), (25, 26, 28, 29)] * 2, (4, 7), (12, 15), (18, 21), (19, 22), (32, 35)),
    "tiers": ((5, 8), (10, 11), (13, 16), (23, 24), (27, 30), (33, 36)),
    "orphelins": ((1,), (6, 9), (14, 17), (17, 20), (31, 34)),
    "jeu_zero": ((0, 3), (12, 15), (26,), (32, 35)),
    "neighbours": ((3,), (26,), (0,), (32,), (15,)),
    "finale_of_four": ((4,), (14,), (24,), (34,)),
    "finale_of_three": ((7,), (17,), (27,)),
}
CHIP_LINES = {1: "straight_up", 2: "split", 3: "trio", 4: "corner"}

SYNONYMS = {
    "straight_up": ("single number",),
    "corner": ("square",),
    "six_line": ("double street",),
    "low": ("1 to 18", "1-18"),
    "high": ("19 to 36", "19-36"),
    "first_four": ("basket",),
    "top_line": ("basket", "five number"),
    "voisins": ("voisins du zero",),
    "tiers": ("tiers du cylindre",),
    "orphelins": ("orphans",),
    "neighbours": ("neighbors",),
}

# The id of any other bet does not say where its chips lay, so its rounds cannot be recomputed.
ON_FIXED_NUMBERS = {*EVEN_MONEY, "snake", "first_four", "voisins", "tiers", "orphelins", "jeu_zero"}


def _pocket(numbers: Numbers) -> Array:
    """Of a single-zero wheel."""
    return (numbers[..., 0] * 37).astype(int)


SEEDED = SeedDraw(STAKE, 1, lambda numbers: str(_pocket(numbers)))


def _settle(wheel: str, kind: str, numbers: tuple[int, ...], pocket: int, pays: Pays) -> Result:
    if pocket in numbers:
        return "win", pays(kind)
    if pocket == 0 and wheel == "french" and kind in EVEN_MONEY:
        return "half_back", Fraction(-1, 2)
    return LOSE


def _settle_called(chips: Chips, pocket: int, pays: Pays) -> Result:
    lines = [CHIP_LINES[len(numbers)] for numbers in chips if pocket in numbers]
    if not lines:
        return LOSE
    name = lines[0] if len(lines) == 1 else f"two_{lines[0]}s"
    return name, sum((1 + pays(line) for line in lines), Fraction(0)) / len(chips) - 1


def _rules(wheel: str, kind: str, covered: int, chips: int) -> str:
    zeros = "a zero and a double zero" if wheel == "american" else "a single zero"
    rules = f"The wheel has {len(WHEELS[wheel])} pockets, with {zeros}. The bet covers {counted(covered, 'number')}."
    if wheel == "french" and kind in EVEN_MONEY:
        return f"{rules} On zero it loses only half its stake (la partage)."
    return f"{rules} Its {chips} equal chips together are the stake." if chips > 1 else rules


def wagers(settings: Settings) -> Iterator[Wager[int]]:
    for wheel, pockets in WHEELS.items():
        spin, is_american = equally_likely(pockets), wheel == "american"
        seeded_spin = replace(spin, seeded=(SEEDED, _pocket), place_of_result=lambda drawn: drawn.astype(int))
        placed = ON_EVERY_WHEEL | (AMERICAN if is_american else SINGLE_ZERO)
        layout = {kind: (partial(_settle, wheel, kind, on), len(on), 1) for kind, on in placed.items()}
        for kind, chips in {} if is_american else CALLED.items():
            layout[kind] = partial(_settle_called, chips), len(set().union(*chips)), len(chips)
        for kind, (settle, covered, count) in layout.items():
            facts = {"wheel": wheel, "wager": kind, "pockets": len(pockets)}
            yield Wager(
                f"{wheel}/{kind}",
                f"{wheel.title()} roulette: {kind.replace('_', ' ')}",
                seeded_spin if kind in ON_FIXED_NUMBERS and not is_american else spin,
                settle,
                facts | {"numbers_covered": covered, "chips": count},
                variant=wheel,
                is_paid_in_parts=count > 1,
                rules=_rules(wheel, kind, covered, count),
                synonyms=(*SYNONYMS.get(kind, ()), "double zero" if is_american else "single zero"),
            )


GAME = table_game(
    "roulette",
    "Roulette: European, American and French wheels",
    wagers,
    payouts=packaged("roulette", "paytable"),
    family="table",
    draws=lambda options: [SEEDED],
    results=Results("pocket", decimals=0, highest=36),
)
